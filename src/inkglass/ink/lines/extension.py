"""Hysteresis: reliable stretches of a curve, extended through weaker ones (section 3.1).

The paper extends through k rings of triangles. Rings shrink on a dense mesh, so we can also extend
by a length, and stop where the evidence falls below a lower threshold.
"""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.lines.curves import Curves
from inkglass.ink.surface.surface import Surface
from inkglass.jit import kernel


def extend(
    surface: Surface,
    curves: Curves,
    along: Floats,
    reliable: Mask,
    allowed: Mask,
    rings: int,
    reach: float = 0,
) -> Mask:
    """The points to draw: the `reliable` ones, and `allowed` ones linked to them along a curve
    within `rings` rings of triangles or `reach` of arc length. `along` is each point's place."""
    kept = reliable & allowed
    if not (allowed & ~kept).any():
        return kept
    within = np.zeros(len(kept), bool)
    if rings:
        ring, _ = surface.topology.spread(surface.mesh.vertices, curves.ends[kept].ravel(), rings)
        # A triangle is in ring k if one of its vertices is in ring k - 1.
        within = ring.take(curves.ends[:, 0]) < rings
        within |= ring.take(curves.ends[:, 1]) < rings
    _grow(curves.starts, curves.ends, along, kept.copy(), allowed, within, reach, kept)
    return kept


@kernel
def _grow(
    starts: Ints,
    ends: Ints,
    along: Floats,
    reliable: Mask,
    allowed: Mask,
    within: Mask,
    reach: float,
    kept: Mask,
) -> None:
    for curve in range(len(starts) - 1):
        first, last = starts[curve], starts[curve + 1] - 1
        count = last - first + 1
        is_loop = ends[first, 0] == ends[last, 0] and ends[first, 1] == ends[last, 1]
        for backward in range(2):
            growing, travelled = False, 0.0
            previous = last if backward else first
            for step in range(2 * count if is_loop else count):
                point = last - step % count if backward else first + step % count
                if step != count:
                    travelled += abs(along[point] - along[previous])
                if reliable[point]:
                    growing, travelled = True, 0.0
                elif growing:
                    near = within[point] or within[previous] or travelled < reach
                    growing = allowed[point] and near
                    kept[point] |= growing
                previous = point
