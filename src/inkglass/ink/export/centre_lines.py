"""What a pen of one width can draw of some strokes: their centre lines, and no line twice.

Strokes are sampled finely and laid down in order of importance. Where one runs along ink that is
already there, the pen lifts; crossing ink is fine. Lengths here are in pen widths.
"""

import itertools

import numpy as np
import shapely
from scipy.spatial import KDTree

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.drawing import Kind, Pen, Strokes
from inkglass.ink.export.route import route
from inkglass.ink.polylines import arc_lengths, neighbours, per_point, runs, starts_of

_STEP = 0.5
_CLEARANCE = 0.85
_PARALLEL_COSINE = 0.88
_SHORTEST = {Pen.OUTLINE: 0.9, Pen.HATCH: 2.9}
_LONGEST_JOIN = 1.5
_TOLERANCE = 0.08
_FAINTEST_INK = 0.0002  # width times opacity, in page units


def inked(strokes: Strokes, page: tuple[float, float]) -> Mask:
    """(P,) the points that lie on the page and are strong enough to be worth a pen's line."""
    on_page = ((strokes.points >= 0) & (strokes.points <= page)).all(axis=1)
    strong: Mask = on_page & (strokes.widths * strokes.opacities >= _FAINTEST_INK)
    return strong


def centre_lines(
    strokes: Strokes, page: tuple[float, float], pen_width: float
) -> dict[Pen, list[Floats]]:
    """Each pen's (N, 2) lines in page units, in the order and direction to draw them."""
    starts, shown = runs(strokes.starts, inked(strokes, page))
    source = per_point(strokes.starts, np.arange(len(strokes.kinds)))[shown[starts[:-1]]]
    starts, points = _resampled(starts, strokes.points[shown] / pen_width)
    kinds, pens, sizes = strokes.kinds[source], strokes.pens[source], np.diff(starts)
    order = np.lexsort((-sizes, kinds == Kind.SKETCH, kinds != Kind.FEATURE, pens))
    shortest = np.where(pens == Pen.HATCH, _SHORTEST[Pen.HATCH], _SHORTEST[Pen.OUTLINE])
    pen_at = per_point(starts, pens)
    starts, kept = runs(starts, _on_bare_paper(starts, points, order, shortest))
    layers: dict[Pen, list[Floats]] = {pen: [] for pen in Pen}
    for start, end in itertools.pairwise(starts):
        layers[Pen(pen_at[kept[start]])].append(points[kept[start:end]])
    return {
        pen: [_simplified(line) * pen_width for line in _routed(lines)]
        for pen, lines in layers.items()
        if lines
    }


def _resampled(starts: Ints, points: Floats) -> tuple[Ints, Floats]:
    """Even steps of `_STEP` or less."""
    if not len(points):
        return starts, points
    along, totals = arc_lengths(starts, points)
    steps = np.ceil(totals / _STEP).astype(int).clip(1)
    fine = starts_of(steps + 1)
    # The lines are put on one axis, with a gap between them, so that one interpolation does all.
    origins = np.cumsum(totals + 1.0, dtype=np.float64) - totals
    places = (np.arange(fine[-1]) - per_point(fine, fine[:-1])) * per_point(fine, totals / steps)
    wanted, known = places + per_point(fine, origins), along + per_point(starts, origins)
    wanted = np.minimum(wanted, per_point(fine, known[starts[1:] - 1]))
    return fine, np.column_stack([np.interp(wanted, known, axis) for axis in points.T])


def _on_bare_paper(starts: Ints, points: Floats, order: Ints, shortest: Floats) -> Mask:
    """(P,) the points to draw, if the lines go down in `order` and keep no run below `shortest`."""
    before, after = neighbours(starts)
    heading = np.exp(1j * np.angle((points[after] - points[before]) @ [1, 1j]))
    pairs = KDTree(points).query_pairs(_CLEARANCE, output_type="ndarray")
    rank = per_point(starts, np.argsort(order))
    first, second = pairs.T
    rivals = np.abs((heading[first] * heading[second].conj()).real) > _PARALLEL_COSINE
    own = rank[first] == rank[second]
    doubled_back = (heading[first] * heading[second].conj()).real < 0
    pairs = pairs[rivals & (~own | doubled_back | (second - first > 3 / _STEP))]
    pairs = np.where((rank[pairs[:, :1]] > rank[pairs[:, 1:]]), pairs[:, ::-1], pairs)
    earlier, later = pairs[np.argsort(pairs[:, 1])].T
    spans = np.searchsorted(later, starts)

    drawn = np.ones(len(points), bool)
    for line in order:
        contested = slice(spans[line], spans[line + 1])
        drawn[later[contested][drawn[earlier[contested]]]] = False
        stretch = drawn[starts[line] : starts[line + 1]]
        for start, end in np.flatnonzero(np.diff(stretch, prepend=False, append=False)).reshape(
            -1, 2
        ):
            if (end - start - 1) * _STEP < shortest[line]:
                stretch[start:end] = False
    return drawn


def _routed(lines: list[Floats]) -> list[Floats]:
    """In drawing order, joined where lifting the pen would leave almost no gap."""
    joined: list[list[Floats]] = []
    for entry in route(np.array([line[[0, -1]] for line in lines])):
        line = lines[entry >> 1][:: -1 if entry & 1 else 1]
        if joined and _runs_on(joined[-1][-1], line):
            joined[-1].append(line)
        else:
            joined.append([line])
    return [np.concatenate(parts) for parts in joined]


def _runs_on(first: Floats, second: Floats) -> bool:
    gap = second[0] - first[-1]
    ahead = min(gap @ (first[-1] - first[-2]), gap @ (second[1] - second[0]))
    distance = np.hypot(*gap)
    return bool(
        distance < _STEP / 2 or (distance < _LONGEST_JOIN and ahead > 0.7 * _STEP * distance)
    )


def _simplified(line: Floats) -> Floats:
    simple = shapely.simplify(shapely.linestrings(line), _TOLERANCE, preserve_topology=False)
    return shapely.get_coordinates(simple)
