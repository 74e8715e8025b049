"""Smooth polylines as few cubic Béziers, after Schneider (1990).

Knots are nodes of the polyline and neighbouring cubics share a tangent, except at its corners.
"""

import math

import numpy as np

from inkglass.arrays import Floats
from inkglass.jit import device, kernel

FIT_MM = 0.05
_CORNER_COSINE = math.cos(math.radians(24))


def fit_cubics(line: Floats, tolerance: float) -> Floats:
    """(3n + 1, 2) control points of a curve within `tolerance` of an evenly spaced polyline."""
    controls = np.empty((3 * len(line), 2))
    count = _fit(np.ascontiguousarray(line), tolerance, np.empty((len(line), 5)), controls)
    return controls[:count].copy()


@kernel
def _fit(line: Floats, tolerance: float, table: Floats, controls: Floats) -> int:
    """A row of `table` is the length so far, and the directions of arriving and of leaving."""
    last = len(line) - 1
    table[0, 0] = 0
    for i in range(last):
        dx, dy = line[i + 1, 0] - line[i, 0], line[i + 1, 1] - line[i, 1]
        length = math.sqrt(dx * dx + dy * dy) + 1e-12
        table[i + 1, 0] = table[i, 0] + length
        table[i, 3] = table[i + 1, 1] = dx / length
        table[i, 4] = table[i + 1, 2] = dy / length
    start = count = 0
    while start < last:
        stop = start + 1
        while (
            stop < last
            and table[stop, 1] * table[stop, 3] + table[stop, 2] * table[stop, 4] > _CORNER_COSINE
        ):
            stop += 1
        _round_directions(table, start, stop)
        while start < stop:
            good, bad = start + 1, stop + 1
            end = stop
            while good + 1 < bad:
                if _one_cubic(line, table, start, end, controls, count) <= tolerance:
                    good = end
                else:
                    bad = end
                end = (good + bad) // 2
            _one_cubic(line, table, start, good, controls, count)
            start, count = good, count + 3
    controls[count, 0], controls[count, 1] = line[last, 0], line[last, 1]
    return count + 1


@device
def _round_directions(table: Floats, start: int, stop: int) -> None:
    """Give each node of a smooth run one tangent. Those at its ends are mirrored from the next."""
    for i in range(start + 1, stop):
        x, y = table[i, 1] + table[i, 3], table[i, 2] + table[i, 4]
        norm = math.sqrt(x * x + y * y)
        table[i, 1] = table[i, 3] = x / norm
        table[i, 2] = table[i, 4] = y / norm
    if stop - start > 1:
        for node, at, inner in ((start, 3, start + 1), (stop, 1, stop - 1)):
            twice = 2 * (table[node, at] * table[inner, 1] + table[node, at + 1] * table[inner, 2])
            table[node, at] = twice * table[node, at] - table[inner, 1]
            table[node, at + 1] = twice * table[node, at + 1] - table[inner, 2]


@device
def _one_cubic(
    line: Floats, table: Floats, start: int, end: int, controls: Floats, at: int
) -> float:
    """Write the handles that fit best by least squares, and return the greatest miss."""
    length = table[end, 0] - table[start, 0]
    ax, ay, bx, by = table[start, 3], table[start, 4], -table[end, 1], -table[end, 2]
    x0, y0, cx, cy = (
        line[start, 0],
        line[start, 1],
        line[end, 0] - line[start, 0],
        line[end, 1] - line[start, 1],
    )
    aa = bb = 0.05
    ab, ar, br = 0.0, 0.05 * length / 3, 0.05 * length / 3
    for i in range(start + 1, end):
        t = (table[i, 0] - table[start, 0]) / length
        p, q, r = 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * (3 - 2 * t)
        rx, ry = line[i, 0] - x0 - r * cx, line[i, 1] - y0 - r * cy
        aa, bb, ab = aa + p * p, bb + q * q, ab + p * q * (ax * bx + ay * by)
        ar, br = ar + p * (ax * rx + ay * ry), br + q * (bx * rx + by * ry)
    a, b = (ar * bb - br * ab) / (aa * bb - ab * ab), (br * aa - ar * ab) / (aa * bb - ab * ab)
    controls[at, 0], controls[at, 1] = x0, y0
    controls[at + 1, 0], controls[at + 1, 1] = x0 + a * ax, y0 + a * ay
    controls[at + 2, 0], controls[at + 2, 1] = x0 + cx + b * bx, y0 + cy + b * by
    worst = 0.0 if min(a, b) > 0.15 * length else np.inf
    for i in range(start + 1, end):
        t = (table[i, 0] - table[start, 0]) / length
        p, q, r = 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * (3 - 2 * t)
        rx = line[i, 0] - x0 - r * cx - p * a * ax - q * b * bx
        ry = line[i, 1] - y0 - r * cy - p * a * ay - q * b * by
        across, along = rx * table[i, 4] - ry * table[i, 3], rx * table[i, 3] + ry * table[i, 4]
        worst = max(worst, abs(across) + 0.1 * abs(along))
    return worst
