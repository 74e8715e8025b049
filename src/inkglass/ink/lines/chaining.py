"""Joining the ends of paths that are near and aligned (section 3.2, equations 5 to 9).

The paper compares every path with every other. Ours arrive already chained through the mesh's
edges, and each end looks only at its few nearest, so the work is linear but for a tree's logarithm.
"""

import cv2
import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.lines.settings import Chaining
from inkglass.ink.polylines import link_segments, per_point, starts_of
from inkglass.ink.vectors import dot, dots, lengths, minus, row, units
from inkglass.jit import kernel

_NEIGHBOURS = 8
# FLANN's single k-d tree. SciPy's would add 0.3 s of imports.
_EXACT_TREE: dict[str, bool | int | float | str] = {"algorithm": 4}
_DIRECTION_SEGMENTS = 8  # later weights are under 1/256


def end_directions(starts: Ints, positions: Floats) -> Floats:
    """(2S, 3) unit vectors out of the first and last end of each path (equation 7)."""
    sums = np.zeros((2 * len(starts) - 2, 3), np.float32)
    _sum_directions(starts, positions, sums)
    return units(sums)


def join_score(distances: Floats, cosines: Floats, settings: Chaining) -> Floats:
    """The sum of equations 8 and 9."""
    near = settings.gap * settings.near_share
    for_distance = np.where(distances < near, settings.near_score, np.exp(1 - distances / near))
    aligned = cosines > settings.aligned
    return for_distance + np.where(aligned, settings.aligned_score, np.exp((1 + cosines) / 2))


def chain(starts: Ints, positions: Floats, free: Mask, settings: Chaining) -> tuple[Ints, Ints]:
    """Join the paths that are `free` (S,). Returns new starts, and the old points in new order."""
    tips = positions.take(np.column_stack([starts[:-1], starts[1:] - 1]).ravel(), 0)
    is_loop = (tips[0::2] == tips[1::2]).all(axis=1)
    open_ends = np.flatnonzero((free & ~is_loop).repeat(2))
    nodes = np.arange(len(tips), dtype=np.int32)
    if len(open_ends) > 2 and settings.gap:
        _marry(_ranked_pairs(tips, end_directions(starts, positions), open_ends, settings), nodes)
    chain_starts, _, exits = link_segments(nodes.reshape(-1, 2), len(nodes))
    exits = exits[exits >= 0]
    paths, backward = exits >> 1, exits & 1
    laid = starts_of(np.diff(starts)[paths])
    offsets = np.arange(laid[-1]) - per_point(laid, laid[:-1])
    first_points = np.where(backward, starts[paths + 1] - 1, starts[paths])
    order = per_point(laid, first_points) + offsets * per_point(laid, 1 - 2 * backward)
    return laid[chain_starts - np.arange(len(chain_starts))], order


def _ranked_pairs(tips: Floats, outward: Floats, open_ends: Ints, settings: Chaining) -> Ints:
    places = np.ascontiguousarray(tips[open_ends], np.float32)
    tree = cv2.flann.Index(places, _EXACT_TREE)
    found, squares = tree.knnSearch(places, min(_NEIGHBOURS, len(places)), params={"checks": -1})
    rows, columns = np.nonzero(np.asarray(squares) < settings.gap**2)
    one, other = open_ends[rows], open_ends[np.asarray(found, np.int32)[rows, columns]]
    gaps = tips[other] - tips[one]
    apart, cosines = lengths(gaps), -dots(outward[one], outward[other])
    scores = join_score(apart, cosines, settings)
    joinable = (scores >= settings.least_score) & (one >> 1 != other >> 1)
    if not settings.hairpins:
        onward = np.minimum(dots(gaps, outward[one]), -dots(gaps, outward[other]))
        joinable &= (cosines > 0.3) & (onward >= 0.5 * apart - settings.cluster)
    ranking = np.lexsort((apart[joinable], -scores[joinable]))
    return np.asarray(np.column_stack([one, other])[joinable][ranking])


@kernel
def _marry(pairs: Ints, nodes: Ints) -> None:
    """Give both ends of each pair one new node number, unless either is taken."""
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        if nodes[one] >= 0 and nodes[other] >= 0:
            nodes[one] = nodes[other] = ~one
    for end in range(len(nodes)):
        nodes[end] = max(nodes[end], ~nodes[end])


@kernel
def _sum_directions(starts: Ints, positions: Floats, sums: Floats) -> None:
    for end in range(len(sums)):
        first, last = starts[end >> 1], starts[(end >> 1) + 1] - 1
        tip, inward = (last, -1) if end & 1 else (first, 1)
        segments = min(last - first, _DIRECTION_SEGMENTS)
        for depth in range(segments):
            point = tip + inward * depth
            step = minus(row(positions, point), row(positions, point + inward))
            # The end segment takes the weight that the others leave.
            weight = 1 / (2 << depth) + (0 if depth else 1 / (1 << segments))
            weight /= max(np.sqrt(dot(step, step)), 1e-20)
            for k in range(3):
                sums[end, k] += weight * step[k]
