"""The paper's smooth outlines: vertex reduction (Douglas and Peucker 1973), then Béziers.

The paper's tolerance has no unit; ours is a length. Each seam is reduced once, between junctions,
so that neighbours agree, and less where the full tolerance would make two seams cross.
"""

import numpy as np
import shapely

from inkglass.arrays import Floats
from inkglass.glass.panel import flatten


def reduce_seams(lines: list[Floats], exact: list[bool], tolerance: float) -> list[Floats]:
    """Polylines that meet only at their ends, as (3n + 1, 2) Bézier chains that do the same.

    Those marked `exact` keep their corners.
    """
    tolerances = np.where(exact, 0, float(tolerance))
    curves = [
        _polygonal(line) if keep else _smooth(line, tolerance)
        for line, keep in zip(lines, exact, strict=True)
    ]
    while len(guilty := [n for n in _colliding(curves) if tolerances[n] > 0]):
        for n in guilty:
            tolerances[n] = tolerances[n] / 2 if tolerances[n] > tolerance / 3 else 0
            curves[n] = _smooth(lines[n], tolerances[n])
    return curves


def _reduced(line: Floats, tolerance: float) -> Floats:
    return shapely.get_coordinates(shapely.simplify(shapely.linestrings(line), tolerance))


def _polygonal(line: Floats) -> Floats:
    line = _reduced(line, 1e-6)
    thirds = np.linspace(line[:-1], line[1:], 3, endpoint=False, axis=1)
    return np.concatenate([thirds.reshape(-1, 2), line[-1:]])


def _smooth(line: Floats, tolerance: float) -> Floats:
    """A curve through the ends and the middles of the reduced sides, tangent to each side."""
    if tolerance:
        line = _reduced(line, tolerance)
    if len(line) == 2:
        return _polygonal(line)
    knots = np.concatenate([line[:1], (line[1:-2] + line[2:-1]) / 2, line[-1:]])
    handles = [(ends + 2 * line[1:-1]) / 3 for ends in (knots[:-1], knots[1:])]
    return np.concatenate([np.stack([knots[:-1], *handles], axis=1).reshape(-1, 2), line[-1:]])


def _colliding(curves: list[Floats]) -> list[int]:
    lines = np.array([shapely.linestrings(flatten(curve)) for curve in curves])
    first, second = shapely.STRtree(lines).query(lines, "intersects")
    first, second = first[first < second], second[first < second]
    crossing = ~shapely.touches(lines[first], lines[second])
    closed = shapely.is_closed(lines)
    crossing &= ~(closed[first] | closed[second]) | (
        shapely.get_num_coordinates(shapely.intersection(lines[first], lines[second])) > 1
    )
    knotted = np.flatnonzero(~shapely.is_simple(lines))
    return sorted({*first[crossing], *second[crossing], *knotted})
