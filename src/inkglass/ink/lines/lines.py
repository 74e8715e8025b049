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


def find_lines(sight: Sight, settings: LineSettings, more_types: Sequence[LineType] = ()) -> Lines:
    return refine(extract(sight, settings, more_types), settings.chaining)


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
    wanted = (strength > settings.weakest) & (curves.sample(sight.facing) > _FACING_AWAY)
    wanted |= strength >= CERTAIN
    wanted &= curves.sample(surface.mesh.presence) > _FAINTEST_PRESENCE
    wanted &= per_point(
        curves.starts, np.logical_or.reduceat(wanted & reliable, curves.starts[:-1])
    )
    visible = np.zeros_like(wanted)
    visible[wanted] = sight.sees(
        positions[wanted], curves.sample(surface.curvature.normals)[wanted]
    )
    allowed = _without_blinks(curves.starts, along, visible) & wanted
    # One type's evidence must not extend another's lines, nor a contour's any.
    kept = allowed & reliable
    for candidates, stop in zip(found, np.cumsum(counts), strict=True):
        own = slice(stop - len(candidates.strength), stop)
        limits = reliable[own], allowed[own], settings.rings, settings.reach
        kept[own] = extend(surface, candidates.curves, along[own], *limits)
    lines = Lines(curves.starts, positions, kinds, strength, curves.nearest_vertices()).where(kept)
    return _cleared(lines, settings.clearance) if settings.clearance else lines


def refine(lines: Lines, settings: Chaining) -> Lines:
    """Chain, cluster and smooth the paths, and drop those that are too short."""
    lines = lines.select(
        *chain(
            lines.starts, lines.positions, lines.kinds[lines.starts[:-1]] != Kind.CREASE, settings
        )
    )
    leaders = representatives(lines.positions, settings.cluster)
    distinct = np.diff(leaders, prepend=-1) != 0
    distinct[lines.starts[:-1]] = True
    starts = np.append(0, np.cumsum(distinct))[lines.starts].astype(np.int32)
    positions = lines.positions.take(leaders[distinct], 0)
    lines = lines.select(starts, np.flatnonzero(distinct))
    movable = (lines.kinds != Kind.CREASE) & (lines.kinds != Kind.BORDER)
    positions = smooth(starts, positions, movable, settings.smoothness)
    long_enough = per_point(starts, arc_lengths(starts, positions)[1] >= settings.shortest)
    smoothed = Lines(starts, positions, lines.kinds, lines.strength, lines.vertices)
    return smoothed.where(long_enough | (lines.kinds == Kind.CREASE))


def _without_blinks(starts: Ints, along: Floats, visible: Mask) -> Mask:
    points = np.arange(len(visible))
    before = np.maximum.accumulate(np.where(visible, points, -1))
    after = np.minimum.accumulate(np.where(visible, points, len(points))[::-1])[::-1]
    enclosed = (before >= per_point(starts, starts[:-1])) & (after < per_point(starts, starts[1:]))
    gaps = along.take(after, mode="clip") - along.take(before, mode="clip")
    blinks: Mask = enclosed & (gaps < _LONGEST_BLINK)
    return visible | blinks


def _cleared(lines: Lines, clearance: float) -> Lines:
    """Drop what doubles a line of an earlier type."""
    alone = representatives(lines.positions, clearance, lines.kinds) == np.arange(len(lines.kinds))
    return lines.where(alone | (lines.strength >= CERTAIN))
