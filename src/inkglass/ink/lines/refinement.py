"""Point clustering and smoothing (section 3.3), and keeping lines clear of each other.

Clusters gather round a representative point. The paper's transitive clusters would swallow a whole
line on a mesh whose edges are shorter than the cluster radius.
"""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.vectors import dot, minus, row
from inkglass.jit import kernel


def representatives(positions: Floats, radius: float, groups: Ints | None = None) -> Ints:
    """For each of (P, 3) points, the first earlier representative within `radius`, or itself.

    With (P,) `groups`, a point is represented only by a point of another group.
    """
    leaders = np.arange(len(positions), dtype=np.int32)
    if radius > 0:
        buckets = np.full(1 << (2 * len(positions)).bit_length(), -1, np.int32)
        groups = leaders.copy() if groups is None else groups.astype(np.int32)
        _follow(positions, groups, radius, buckets, np.empty_like(leaders), leaders)
    return leaders


def smooth(starts: Ints, values: Floats, movable: Mask, rounds: int) -> Floats:
    """Equation 10 on (P, C) values, forward and then backward. Ends stay where they are."""
    smoothed = values.copy()
    _average(starts, movable, rounds, smoothed)
    return smoothed


@kernel
def _follow(
    positions: Floats, groups: Ints, radius: float, buckets: Ints, links: Ints, leaders: Ints
) -> None:
    per_cell, first_corner = 0.5 / radius, 8
    for point in range(len(positions)):
        here = row(positions, point)
        # Shifted to be positive, so that truncation rounds down.
        x, y, z = (here[0] + 64) * per_cell, (here[1] + 64) * per_cell, (here[2] + 64) * per_cell
        if groups[point] != groups[0]:  # Until now, there was no other group to search.
            first_corner = 0
        for corner in range(first_corner, 9):
            if corner < 8:
                i, j = int(x + (corner & 1) - 0.5), int(y + (corner >> 1 & 1) - 0.5)
                k = int(z + (corner >> 2) - 0.5)
            else:
                i, j, k = int(x), int(y), int(z)
            bucket = (i * 73856093 + j * 19349663 + k * 83492791) & (len(buckets) - 1)
            other = buckets[bucket]
            if corner == 8 and leaders[point] == point:
                links[point], buckets[bucket] = other, point
            while other >= 0 and corner < 8:
                offset = minus(row(positions, other), here)
                if dot(offset, offset) < radius * radius and groups[other] != groups[point]:
                    leaders[point] = min(leaders[point], other)
                other = links[other]


@kernel
def _average(starts: Ints, movable: Mask, rounds: int, values: Floats) -> None:
    for path in range(len(starts) - 1):
        first, last = starts[path], starts[path + 1] - 1
        for sweep in range(2 * rounds):
            for step in range(1, last - first):
                point = last - step if sweep & 1 else first + step
                for k in range(values.shape[1] if movable[point] else 0):
                    total = values[point - 1, k] + values[point, k] + values[point + 1, k]
                    values[point, k] = total / np.float32(3)
