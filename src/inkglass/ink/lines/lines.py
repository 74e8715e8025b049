"""From a sight to long, smooth, visible line paths: section 3 of the paper from end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.drawing import Kind
from inkglass.ink.lines.chaining import chain
from inkglass.ink.lines.curves import Curves
from inkglass.ink.lines.extension import extend
from inkglass.ink.lines.refinement import representatives, smooth
from inkglass.ink.lines.settings import Chaining, LineSettings
from inkglass.ink.lines.sight import Sight
from inkglass.ink.lines.types import CERTAIN, LineType, chosen_types
from inkglass.ink.polylines import arc_lengths, per_point, runs
from inkglass.jit import kernel

_FAINTEST_PRESENCE = 0.05
_FACING_AWAY = -0.1
_LONGEST_BLINK = 0.006  # a line hidden for less than this has only grazed a facet


@dataclass(frozen=True, eq=False)
class Lines:
    """Packed paths of P points. Every array but `starts` has a row per point."""

    starts: Ints
    positions: Floats
    """(P, 3) in the model."""
    kinds: Ints
    strength: Floats
    """The evidence for the line, as a multiple of its type's threshold."""
    vertices: Ints
    """The nearest vertex, through which any field of the surface or the sight can be read."""

    def select(self, starts: Ints, points: Ints) -> Self:
        return type(self)(
            starts, *(getattr(self, field.name).take(points, 0) for field in fields(self)[1:])
        )

    def where(self, keep: Mask) -> Self:
        """Cut down to the runs of kept points."""
        return self.select(*runs(self.starts, keep))


def find_lines(
    sight: Sight,
    settings: LineSettings,
    more_types: Sequence[LineType] = (),
    where: Mask | None = None,
) -> Lines:
    """`where` (V,) keeps the lines off the other vertices."""
    metric = sight.camera.camera_from_model.T * np.array([1, 1, settings.depth], np.float32)
    lines = extract(sight, settings, more_types)
    if where is not None:
        lines = lines.where(where.take(lines.vertices))
    if settings.clearance:
        lines = _cleared(lines, settings.clearance, metric)
    return refine(lines, settings.chaining, metric)


def extract(sight: Sight, settings: LineSettings, more_types: Sequence[LineType] = ()) -> Lines:
    """The visible, extended feature lines, before chaining."""
    surface = sight.surface
    found = [line_type(sight, settings) for line_type in (*chosen_types(settings), *more_types)]
    if not found:
        nothing = np.zeros(0, np.int32)
        empty = np.zeros((0, 3), np.float32)
        return Lines(np.zeros(1, np.int32), empty, nothing, empty[:, 0], nothing)
    curves = Curves.joined([candidates.curves for candidates in found])
    counts = [len(candidates.strength) for candidates in found]
    kinds = np.repeat(np.array([candidates.kind for candidates in found], np.int32), counts)
    strength = np.concatenate([candidates.strength for candidates in found], dtype=np.float32)
    reliable = np.concatenate(
        [(each.strength >= 1) & (True if each.stable is None else each.stable) for each in found]
    )
    positions = curves.sample(surface.mesh.vertices)
    along, _ = arc_lengths(curves.starts, positions)
    facing = curves.sample(sight.facing)
    wanted = (strength > settings.weakest) & (facing > _FACING_AWAY)
    wanted |= strength >= CERTAIN
    wanted &= curves.sample(surface.mesh.presence) > _FAINTEST_PRESENCE
    wanted &= per_point(
        curves.starts, np.logical_or.reduceat(wanted & reliable, curves.starts[:-1])
    )
    visible = np.zeros_like(wanted)
    normals = curves.sample(surface.curvature.normals)
    visible[wanted] = sight.sees(positions[wanted], normals[wanted])
    hidden_for, sides = _gaps(curves.starts, along, visible)
    allowed = wanted & (visible | ((sides == 2) & (hidden_for < _LONGEST_BLINK)))
    # One type's evidence must not extend another's lines, nor a contour's any.
    kept = allowed & reliable
    for candidates, stop in zip(found, np.cumsum(counts), strict=True):
        own = slice(stop - len(candidates.strength), stop)
        limits = reliable[own], allowed[own], settings.rings, settings.reach
        kept[own] = extend(surface, candidates.curves, along[own], *limits)
    return Lines(curves.starts, positions, kinds, strength, curves.nearest_vertices()).where(kept)


def refine(lines: Lines, settings: Chaining, metric: Floats | None = None) -> Lines:
    """Chain, cluster and smooth the paths, and drop those that are too short.

    Gaps and lengths are measured between ``positions @ metric``.
    """
    metric = np.eye(3, dtype=np.float32) if metric is None else metric
    free = lines.kinds[lines.starts[:-1]] != Kind.CREASE
    lines = lines.select(*chain(lines.starts, lines.positions @ metric, free, settings))
    leaders = representatives(lines.positions, settings.cluster)
    distinct = np.diff(leaders, prepend=-1) != 0
    distinct[lines.starts[:-1]] = True
    starts = np.append(0, np.cumsum(distinct))[lines.starts].astype(np.int32)
    positions = lines.positions.take(leaders[distinct], 0)
    lines = lines.select(starts, np.flatnonzero(distinct))
    movable = (lines.kinds != Kind.CREASE) & (lines.kinds != Kind.BORDER)
    positions = smooth(starts, positions, movable, settings.smoothness)
    long_enough = per_point(starts, arc_lengths(starts, positions @ metric)[1] >= settings.shortest)
    smoothed = Lines(starts, positions, lines.kinds, lines.strength, lines.vertices)
    return smoothed.where(long_enough | (lines.kinds == Kind.CREASE))


def _gaps(starts: Ints, along: Floats, kept: Mask) -> tuple[Floats, Ints]:
    """For each point, the length of the gap between kept points that it lies in, and on how many
    sides of that gap its line has a kept point."""
    gaps, sides = np.zeros(len(kept), np.float32), np.full(len(kept), 2, np.int8)
    _measure_gaps(starts, along, kept, gaps, sides)
    return gaps, sides


@kernel
def _measure_gaps(starts: Ints, along: Floats, kept: Mask, gaps: Floats, sides: Ints) -> None:
    for line in range(len(starts) - 1):
        before, last = starts[line], starts[line + 1] - 1
        for after in range(before, last + 1):
            if kept[after] or after == last:
                for point in range(before + kept[before], after + 1 - kept[after]):
                    gaps[point] = along[after] - along[before]
                    sides[point] = int(kept[before]) + int(kept[after])
                before = after


def _cleared(lines: Lines, clearance: float, metric: Floats) -> Lines:
    """Drop what runs beside a line of an earlier type, but not what only meets or crosses one."""
    points = lines.positions @ metric
    alone = representatives(points, clearance, lines.kinds) == np.arange(len(points))
    alone |= lines.strength >= CERTAIN
    beside_for, sides = _gaps(lines.starts, arc_lengths(lines.starts, points)[0], alone)
    return lines.where(alone | (beside_for < 1.7 * clearance * sides))
