"""The order and direction in which to draw lines, so that the pen travels little between them.

The nearest free end is taken next, and then 2-opt (Croes 1958) reverses any stretch of the route
that shortens it. Both look only at each end's few nearest neighbours.
"""

import numpy as np
from scipy.spatial import KDTree

from inkglass.arrays import Floats, Ints, Mask
from inkglass.jit import device, kernel

_NEIGHBOURS = 16
_PASSES = 12


def route(ends: Floats) -> Ints:
    """For (N, 2, 2) pairs of end points, the end by which to enter each line in turn, as
    2 * line + side. The route begins near the origin."""
    points = np.ascontiguousarray(ends, np.float64).reshape(-1, 2)
    entries = np.zeros(len(ends), np.int64)
    if len(ends):
        _, nearest = KDTree(points).query(points, min(_NEIGHBOURS, len(points)))
        entries[0] = np.hypot(*points.T).argmin()
        _take_nearest(points, np.asarray(nearest), np.zeros(len(ends), bool), entries)
        _untangle(points, np.asarray(nearest), np.argsort(entries), entries)
    return entries


@device
def _gap(points: Floats, first: int, second: int) -> float:
    x, y = points[first, 0] - points[second, 0], points[first, 1] - points[second, 1]
    distance: float = np.sqrt(x * x + y * y)
    return distance


@kernel
def _take_nearest(points: Floats, nearest: Ints, drawn: Mask, entries: Ints) -> None:
    for step in range(1, len(entries)):
        drawn[entries[step - 1] >> 1] = True
        pen = entries[step - 1] ^ 1
        best = -1
        for end in nearest[pen]:
            if not drawn[end >> 1]:
                best = end
                break
        if best < 0:
            least = np.inf
            for end in range(len(points)):
                if not drawn[end >> 1] and _gap(points, pen, end) < least:
                    best, least = end, _gap(points, pen, end)
        entries[step] = best


@kernel
def _untangle(points: Floats, nearest: Ints, step_of: Ints, entries: Ints) -> None:
    """Move number i leads to the line drawn at step i. Two ends that both begin a move, or both
    finish one, come to be joined if the steps between those moves are reversed."""
    count = len(entries)
    for _ in range(_PASSES):
        for end in range(len(points)):
            for other in nearest[end]:
                first, second = step_of[end >> 1], step_of[other >> 1]
                leaves = entries[first] != end
                if first == second or leaves != (entries[second] != other):
                    continue
                low, high = min(first, second) + leaves, max(first, second) + leaves
                if low == 0:
                    continue
                before, last = entries[low - 1] ^ 1, entries[high - 1] ^ 1
                gain = _gap(points, before, entries[low]) - _gap(points, before, last)
                if high < count:
                    gain += _gap(points, last, entries[high])
                    gain -= _gap(points, entries[low], entries[high])
                if gain > 1e-9:
                    for a in range(low, (low + high + 1) // 2):
                        b = low + high - 1 - a
                        entries[a], entries[b] = entries[b] ^ 1, entries[a] ^ 1
                        step_of[entries[a] >> 1], step_of[entries[b] >> 1] = a, b
