"""Redrawing traced seams as a designer would: in long fair strokes that meet in true points.

At each junction the seams that best continue each other are joined into one stroke. Each stroke is
divided, by dynamic programming, into the fewest straight lines and arcs that follow it closely
enough. A sharp join between those is a point. One sparse least-squares solve then draws the whole
network near the arcs with as little bending as it can, except at the points.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations, pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.network import (
    OUTSIDE,
    SPACING,
    Chain,
    Network,
    Routes,
    resampled,
    respaced,
)
from inkglass.glass.design.outlines import Rim
from inkglass.jit import kernel

Looseness = Callable[[list[Chain]], Floats]
"""For each chain, about how far it may be moved, in design lengths."""

_SHORTEST_SEAM = 4.5
_ARC_COST = 26.0  # in nodes that miss by the looseness
_LONGEST_ARC = 220
_POINT_ANGLE = np.radians(48)
_HINGE_BOW = 0.03
_BLUNT_NODES = 4  # on each side of a tip
_MOST_SHARPENING = 7.0


def even_out(network: Network, rim: Rim, smoothing: int) -> None:
    """Space the nodes evenly, put the edge on the `rim`, and shrink very short seams to nothing."""
    chains, routes = network.chains()
    points = network.points
    ends = np.array([(chain.nodes[0], chain.nodes[-1]) for chain in chains])
    lines = [points[chain.nodes] for chain in chains]
    if smoothing:
        lines = [_smoothed(line, smoothing) for line in lines]

    rim_route = [n if n >= 0 else ~n for n in routes[OUTSIDE][0]]
    forward = [n >= 0 for n in routes[OUTSIDE][0]]
    stops = np.array([ends[n, 0 if on else 1] for n, on in zip(rim_route, forward, strict=True)])
    along = _in_order(rim.locate(points[stops]), rim.ring.length)
    points[stops] = rim.at(along)
    for n, on, end, start in zip(rim_route, forward, along, np.roll(along, -1), strict=True):
        lines[n] = rim.stretch(start, end)[:: -1 if on else 1]

    kept = _collapse_short(points, chains, routes, ends, lines, set(stops.tolist()))
    numbers = {old: new for new, old in enumerate(kept)}
    numbers |= {~old: ~new for old, new in numbers.items()}
    routes = {
        face: [[numbers[n] for n in route if n in numbers] for route in face_routes]
        for face, face_routes in routes.items()
    }
    for n in kept:
        if not chains[n].is_edge:
            lines[n][[0, -1]] = points[ends[n]]
            lines[n] = resampled(lines[n], 2 if ends[n, 0] != ends[n, 1] else 4)
    network.redraw(ends[kept], [lines[n] for n in kept], routes)


def _smoothed(line: Floats, rounds: int) -> Floats:
    for _ in range(rounds):
        line[1:-1] = (line[:-2] + line[1:-1] + line[2:]) / 3
    return line


def _in_order(along: Floats, length: float) -> Floats:
    """Places that run anticlockwise round a rim, nudged so that no two swap or coincide."""
    if len(along) > 1:
        gaps = (along - np.roll(along, -1) + 5) % length - 5
        gaps = np.maximum(gaps, 0.5)
        along = along[0] - (np.cumsum(gaps) - gaps) * length / gaps.sum()
    return along % length


def _collapse_short(
    points: Floats,
    chains: list[Chain],
    routes: Routes,
    ends: Ints,
    lines: list[Floats],
    rim: set[int],
) -> list[int]:
    """Make two junctions that nearly meet into one crossing. Returns the chains that remain."""
    faces_at: defaultdict[int, set[int]] = defaultdict(set)
    for chain, pair in zip(chains, ends.tolist(), strict=True):
        for junction in pair:
            faces_at[junction] |= {chain.left, chain.right}
    spans = np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1)
    gone, taken = set[int](), set[int]()
    for n in np.argsort(spans)[: np.count_nonzero(spans < _SHORTEST_SEAM)].tolist():
        keep, lose = sorted(ends[n].tolist(), key=lambda junction: junction not in rim)
        beside = {chains[n].left, chains[n].right}
        if lose in rim or {keep, lose} & taken or faces_at[keep] & faces_at[lose] != beside:
            continue
        if len(lines[n]) > 14 or any(len(route) < 3 for f in beside for route in routes[f]):
            continue
        if keep not in rim:
            points[keep] = (points[keep] + points[lose]) / 2
        ends[ends == lose] = keep
        taken |= {keep, lose}
        gone.add(n)
    return [n for n in range(len(chains)) if n not in gone]


def fair(network: Network, looseness: Looseness, hinge_length: float) -> None:
    """Redraw an evenly spaced network. Straight strokes from edge to edge are given a wave."""
    chains, routes = network.chains()
    points = network.points
    slack = looseness(chains)
    pinned = np.zeros(len(points), bool)
    pinned[np.concatenate(network.faces[OUTSIDE])] = True
    strokes = _strokes(points, chains, slack)
    if not strokes:
        return
    nodes, loose = (np.concatenate(parts) for parts in zip(*strokes, strict=True))
    bounds = np.cumsum([0, *(len(stroke) for stroke, _ in strokes)])
    targets, bends = np.empty((len(nodes), 2)), np.zeros(len(nodes))
    straight = np.zeros(len(nodes), bool)
    table = np.empty((len(nodes), 8))
    _fit_arcs(points[nodes], loose**-2.0, bounds, table, targets, bends, straight)
    for start, end in pairwise(bounds):
        if pinned[nodes[start]] and pinned[nodes[end - 1]]:
            _unhinge(targets[start:end], straight[start:end], hinge_length)

    inner = np.ones(len(nodes), bool)
    inner[bounds[:-1]] = inner[bounds[1:] - 1] = False
    _restore_points(targets, bends, inner, loose < 2)
    sharp = inner & (bends > _POINT_ANGLE + 0.3 * np.maximum(loose - 1, 0))
    stiffness = ((1.6 + 2.4 * loose) * np.where(straight, 1.6, 1) / SPACING) ** 4
    middles = np.flatnonzero(inner & ~sharp)
    triples = nodes[middles[:, None] + np.arange(-1, 2)]
    weights = np.where(inner, 1.0, 0.2) / loose**2
    bending = (stiffness * weights)[middles]
    network.points = _solve(points, pinned, nodes, targets, weights, triples, bending)

    is_point = np.zeros(len(points), bool)
    is_point[nodes[sharp]] = True
    lines = [network.points[chain.nodes] for chain in chains]
    for n, chain in enumerate(chains):
        if not chain.is_edge:
            lines[n] = respaced(lines[n], np.flatnonzero(is_point[chain.nodes[1:-1]]) + 1)
    network.redraw(np.array([chain.nodes[[0, -1]] for chain in chains]), lines, routes)


def _strokes(points: Floats, chains: list[Chain], slack: Floats) -> list[tuple[Ints, Floats]]:
    """The nodes of each stroke and their looseness. An end of chain n is named 2n or 2n + 1."""
    flat = points.view(complex)[:, 0]
    arriving = defaultdict(list)
    for n, chain in enumerate(chains):
        if not chain.is_edge:
            reach = min(len(chain.nodes) - 1, 6 + int(2 * slack[n]))
            for end, nodes in enumerate((chain.nodes, chain.nodes[::-1])):
                heading = complex(flat[nodes[reach]] - flat[nodes[0]])
                arriving[int(nodes[0])].append((2 * n + end, heading / (abs(heading) + 1e-9)))
    onward: dict[int, int] = {}
    for ends in arriving.values():
        offers = []
        for (a, one), (b, other) in combinations(ends, 2):
            turn = abs(np.angle(-one * other.conjugate()))
            if turn < np.radians(66):
                offers.append((turn + 0.55 * np.log(slack[a // 2] * slack[b // 2]), a, b))
        for _, a, b in sorted(offers):
            if a not in onward and b not in onward:
                onward[a], onward[b] = b, a
    starts = [end for ends in arriving.values() for end, _ in ends]
    strokes, drawn = [], set()
    for end in sorted(starts, key=onward.__contains__):
        parts: list[Ints] = []
        loose: list[Floats] = []
        while end >= 0 and end // 2 not in drawn:
            drawn.add(end // 2)
            parts.append(chains[end // 2].nodes[:: -1 if end % 2 else 1][bool(parts) :])
            loose.append(np.full(len(parts[-1]), slack[end // 2]))
            end = onward.get(end ^ 1, -1)
        if parts:
            strokes.append((np.concatenate(parts), np.concatenate(loose)))
    return strokes


def _unhinge(line: Floats, straight: Ints, hinge_length: float) -> None:
    chord = line[-1] - line[0]
    length = float(np.hypot(*chord))
    if length > hinge_length:
        across = np.array([-chord[1], chord[0]]) / length
        offsets = (line - line[0]) @ across
        wave = np.sin(np.linspace(0, 2 * np.pi, len(line)))
        lacking = max(0, _HINGE_BOW * length - np.ptp(offsets)) / 2
        line += np.outer(np.copysign(lacking, wave @ offsets) * wave, across)
        straight &= lacking == 0


def _restore_points(targets: Floats, bends: Floats, inner: Mask, crisp: Mask) -> None:
    """Tidying blunts a tip. Where two calm flanks end in a tight turn, draw them on to meet."""
    line = targets.view(complex)[:, 0]
    blunt, flank = _BLUNT_NODES, 2 * _BLUNT_NODES
    strokes_end = np.convolve(~inner, np.ones(2 * flank - 1), "full")[flank - 1 : 1 - flank] > 0
    tips = np.flatnonzero(crisp & ~strokes_end)
    first, before, after, last = (line[tips + step] for step in (-flank, -blunt, blunt, flank))
    arriving, leaving = (step / (np.abs(step) + 1e-9) for step in (before - first, last - after))
    turn = leaving * arriving.conj()
    reach = ((after - before).conj() * leaving).imag / (turn.imag + 1e-9)
    points = before + reach * arriving
    sag = sum(
        np.abs(((line[tips + side * (blunt + flank) // 2] - end) * heading.conj()).imag)
        for side, end, heading in ((-1, before, arriving), (1, after, leaving))
    )
    miss = np.abs(points - line[tips])
    fit = (turn.real < 0.3) & (reach > 0) & (sag < 0.3) & (miss < _MOST_SHARPENING)
    taken = np.zeros(len(line), bool)
    for n in np.flatnonzero(fit)[np.argsort(miss[fit])].tolist():
        span = np.s_[tips[n] - blunt : tips[n] + blunt + 1]
        if not taken[span].any():
            line[span] = np.interp(
                range(-blunt, blunt + 1), (-blunt, 0, blunt), (before[n], points[n], after[n])
            )
            taken[span], bends[span] = True, 0
            bends[tips[n]] = abs(np.angle(turn[n]))


def _solve(
    points: Floats,
    pinned: Ints,
    nodes: Ints,
    targets: Floats,
    weights: Floats,
    triples: Ints,
    bending: Floats,
) -> Floats:
    """Minimise the weighted squares of distances to targets and of second differences."""
    hold = np.bincount(nodes, weights, len(points)) + np.where(pinned, 1e9, 1e-9)
    pull: Floats = np.stack(
        [np.bincount(nodes, weights * t, len(points)) for t in targets.T], axis=1
    )
    pull = pull + np.where(pinned, 1e9, 1e-9)[:, None] * points
    entries = (np.sqrt(bending)[:, None] * [1, -2, 1]).ravel()
    rows = np.arange(0, triples.size + 1, 3)
    bend = sparse.csr_array((entries, triples.ravel(), rows), shape=(len(triples), len(points)))
    system = sparse.csc_array(bend.T @ bend + sparse.diags_array(hold))
    solved = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve(pull)
    return np.ascontiguousarray(np.where(pinned[:, None], points, solved))


@kernel
def _fit_arcs(
    points: Floats,
    weights: Floats,
    bounds: Ints,
    best: Floats,
    out: Floats,
    bends: Floats,
    straight: Ints,
) -> None:
    """Cover each stroke with lines and parabolas, fitted by discrete orthogonal polynomials.

    A row of `best` is the least cost of reaching that node, where its last arc starts, and that
    arc's three coefficients for x and for y.
    """
    for stroke in range(len(bounds) - 1):
        first, last = bounds[stroke], bounds[stroke + 1] - 1
        for node in range(first, last + 1):
            best[node, 0] = 0 if node == first else np.inf
        for start in range(first, last):
            x0 = x1 = x2 = y0 = y1 = y2 = squares = 0.0
            weight = weights[start]
            for end in range(start + 1, min(last, start + _LONGEST_ARC) + 1):
                t, n = float(end - start), end - start + 1.0
                x, y = points[end, 0] - points[start, 0], points[end, 1] - points[start, 1]
                x0, x1, x2 = x0 + x, x1 + x * t, x2 + x * t * t
                y0, y1, y2 = y0 + y, y1 + y * t, y2 + y * t * t
                squares += x * x + y * y
                weight += weights[end]
                middle, spread = t / 2, (n * n - 1) / 12
                linear, square = n * spread, n * spread * (n * n - 4) / 15 + 1e-9
                bx, by = (x1 - middle * x0) / linear, (y1 - middle * y0) / linear
                cx = (x2 - t * x1 + (middle * middle - spread) * x0) / square
                cy = (y2 - t * y1 + (middle * middle - spread) * y0) / square
                line = squares - (x0 * x0 + y0 * y0) / n - (bx * bx + by * by) * linear
                arc = (line - (cx * cx + cy * cy) * square) * weight / n + _ARC_COST
                if arc > 6 * _ARC_COST:
                    break
                line = line * weight / n + 0.8 * _ARC_COST
                if line < arc and n > 12:
                    arc, cx, cy = line, 0.0, 0.0
                if best[start, 0] + arc < best[end, 0] and (n > 3 or last - first < 3):
                    best[end, 0], best[end, 1] = best[start, 0] + arc, start
                    best[end, 2], best[end, 3], best[end, 4] = points[start, 0] + x0 / n, bx, cx
                    best[end, 5], best[end, 6], best[end, 7] = points[start, 1] + y0 / n, by, cy
        end, leaving = last, 0.0
        while end > first:
            start = int(best[end, 1])
            middle, spread = (end - start) / 2, (end - start) * (end - start + 2) / 12
            for node in range(start, end + 1):
                t = node - start - middle
                straight[node] = best[end, 4] == 0 and best[end, 7] == 0
                for axis in range(2):
                    at = 2 + 3 * axis
                    value = (
                        best[end, at] + best[end, at + 1] * t + best[end, at + 2] * (t * t - spread)
                    )
                    out[node, axis] = (value + out[node, axis]) / 2 if node == end < last else value
            bx, cx, by, cy = best[end, 3], best[end, 4], best[end, 6], best[end, 7]
            turn = abs(np.arctan2(by + 2 * middle * cy, bx + 2 * middle * cx) - leaving)
            bends[end] = min(turn, 2 * np.pi - turn)
            end, leaving = start, np.arctan2(by - 2 * middle * cy, bx - 2 * middle * cx)
