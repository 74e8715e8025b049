"""Strokes as filled outlines, for formats whose pens have one width and one opacity.

A stroke becomes a ribbon: a row of ribs across it, with extra ribs that round its ends and its
corners. The ribbon is cut wherever its opacity passes from one step to the next, and each length is
one polygon, filled by the non-zero rule. Neighbours share a rib, so nothing is inked twice.
"""

from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.drawing import Strokes

GRID = 40_000
"""Outlines have whole coordinates, this many to the page unit."""
OPACITY_STEPS = 20

_TOLERANCE = 2.5 / GRID
_WIDTH_STRICTNESS = 2.0  # An error in width changes the tone; one in position does not.
_CORNER_RADIANS = 0.5


@dataclass(frozen=True, eq=False)
class Outlines:
    """N closed polygons, faintest first: polygon i has the points ``starts[i]:starts[i + 1]``."""

    starts: Ints
    """(N + 1,)"""
    points: Ints
    """(P, 2) on the `GRID`."""
    opacities: Floats
    """(N,)"""


def outline_strokes(strokes: Strokes) -> Outlines:
    """The polygons that, each filled at its opacity and in any order, paint `strokes`."""
    if len(strokes.starts) < 2:
        return Outlines(np.zeros(1, np.int64), np.zeros((0, 2), np.int64), np.zeros(0))
    first = np.zeros(len(strokes.points), bool)
    first[strokes.starts[:-1]] = True
    radii = strokes.widths.astype(np.float64) / 2
    steps = np.clip(strokes.opacities, 0, 1).astype(np.float64) * OPACITY_STEPS
    shape = np.column_stack([strokes.points, radii * _WIDTH_STRICTNESS, steps * 2 * _TOLERANCE])
    kept = _needed_points(shape, first | np.roll(first, -1))
    ribs, source = _ribs(shape[kept, :2], radii[kept], first[kept])
    stroke = (np.cumsum(first) - 1)[kept][source]
    return _cut_at_steps(ribs, steps[kept][source], stroke)


def _expand(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of the given sizes: each member's group, and its place within that group."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def _needed_points(shape: Floats, ends: Mask) -> Mask:
    """Douglas-Peucker on every stroke at once, in as many dimensions as `shape` has columns."""
    kept = ends.copy()
    undecided = np.flatnonzero(~ends)
    while len(undecided):
        anchors = np.flatnonzero(kept)
        span = np.searchsorted(anchors, undecided)
        start = shape[anchors[span - 1]]
        chord, offset = shape[anchors[span]] - start, shape[undecided] - start
        along = np.einsum("ij,ij->i", offset, chord) / (np.einsum("ij,ij->i", chord, chord) + 1e-30)
        offset -= np.clip(along, 0, 1)[:, None] * chord
        error = np.einsum("ij,ij->i", offset, offset)
        opens = np.diff(span, prepend=0) > 0
        worst = np.maximum.reduceat(error, np.flatnonzero(opens))[np.cumsum(opens) - 1]
        too_far = worst > _TOLERANCE**2
        farthest = np.flatnonzero(too_far & (error == worst))
        kept[undecided[farthest[np.diff(span[farthest], prepend=0) > 0]]] = True
        undecided = undecided[too_far & ~kept[undecided]]
    return kept


def _ribs(points: Floats, radii: Floats, first: Mask) -> tuple[Floats, Ints]:
    """(R, 2, 2) left and right ends of each rib, and (R,) the point that each belongs to."""
    last = np.roll(first, -1)
    step = np.diff(points, axis=0, append=points[-1:])
    leaving = np.arctan2(step[:, 1], step[:, 0])
    arriving = np.where(first, leaving, np.roll(leaving, 1))
    turn = np.where(last, 0, (leaving - arriving + np.pi) % (2 * np.pi) - np.pi)
    corner = np.abs(turn) > _CORNER_RADIANS
    chord_angle = np.sqrt(4 * _TOLERANCE / np.maximum(radii, _TOLERANCE))
    arc = np.where(first | last, np.pi / 2, np.abs(turn) * corner)
    chords = np.ceil(arc / chord_angle).astype(np.int64)
    source, place = _expand(chords + 1 + 2 * corner)

    first, last, corner, turn = first[source], last[source], corner[source], turn[source]
    swept = np.clip((place - corner) / np.maximum(chords[source], 1), 0, 1)
    heading = arriving[source] + turn * np.where(corner, swept, 0.5)
    spread = np.pi / 2 * np.where(first, 2 - swept, np.where(last, 1 - swept, 1))
    angles = heading[:, None] + spread[:, None] * [-1, 1]
    # The fan at a corner opens on the outside only: inside, it would wind backwards and erase ink.
    fan = corner & (place > 0) & (place < chords[source] + 2)
    reach = radii[source, None] * ~(fan[:, None] & (turn[:, None] * [-1, 1] > 0))
    offsets = reach[..., None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return points[source, None] + offsets, source


def _cut_at_steps(ribs: Floats, steps: Floats, stroke: Ints) -> Outlines:
    level = np.rint(steps).astype(np.int64)
    following = np.arange(len(ribs)) + (np.diff(stroke, append=-1) == 0)
    change = level[following] - level
    # Each crossing adds its rib twice: once to end a polygon, and once to begin the next.
    rib, place = _expand(1 + 2 * np.abs(change))
    sign = np.sign(change)[rib]
    crossing = level[rib] + sign * ((place + 1) // 2 - 0.5)
    rise = np.where(place > 0, (steps[following] - steps)[rib], np.inf)
    share = ((crossing - steps[rib]) / rise)[:, None, None]
    ribs = ribs[rib] + share * (ribs[following[rib]] - ribs[rib])
    level, stroke = level[rib] + sign * (place // 2), stroke[rib]

    opens = np.flatnonzero((np.diff(stroke, prepend=-1) != 0) | (np.diff(level, prepend=-1) != 0))
    lengths = np.diff(opens, append=len(ribs))
    order = np.argsort(level[opens], kind="stable")
    order = order[level[opens[order]] > 0]
    opens, lengths = opens[order], lengths[order]
    polygon, place = _expand(2 * lengths)
    returning = place >= lengths[polygon]
    along = np.where(returning, 2 * lengths[polygon] - 1 - place, place)
    points = np.rint(ribs[opens[polygon] + along, returning.astype(int)] * GRID).astype(np.int64)
    moved = (place == 0) | (points != np.roll(points, 1, axis=0)).any(axis=1)
    starts = np.searchsorted(polygon[moved], np.arange(len(opens) + 1))
    return Outlines(starts, points[moved], level[opens] / OPACITY_STEPS)
