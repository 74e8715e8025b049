"""Items gathered by a small whole-number key, in linear time."""

import numpy as np

from inkglass.arrays import Ints
from inkglass.jit import kernel


def group_by(keys: Ints, key_count: int) -> tuple[Ints, Ints]:
    """A counting sort: where each key's group starts, and the items in order."""
    starts, order = np.zeros(key_count + 2, np.uint32), np.empty(len(keys), np.uint32)
    _count_and_place(keys, starts[2:], starts[1:], order)
    return starts[:-1], order


@kernel
def _count_and_place(keys: Ints, counts: Ints, cursors: Ints, order: Ints) -> None:
    for key in keys:
        counts[key] += 1
    for later in range(1, len(counts)):
        counts[later] += counts[later - 1]
    for item in range(len(keys)):
        order[cursors[keys[item]]] = item
        cursors[keys[item]] += 1
