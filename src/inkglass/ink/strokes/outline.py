"""Strokes along the line paths, with the paper's thickness and opacity control (section 4.2).

Thickness is the isophote distance (Goodwin, Vollick and Hertzmann 2007): how far, on the page, one
must go from the line before the surface turns to a given brightness under a headlight. Opacity is
the line's evidence, which for a suggestive contour is Dw kr. Lines that face the eye have no such
distance, so their evidence sets their thickness too.
"""

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.drawing import Kind, Strokes
from inkglass.ink.polylines import arc_lengths, per_point
from inkglass.ink.strokes.canvas import UNIT, Canvas, make_strokes
from inkglass.ink.vectors import ease
from inkglass.jit import kernel

_ISOPHOTE = 0.55
_BOLDEST_DISTANCE = 0.03  # model sizes


def isophote_distance(facing: Floats, radial: Floats, slope: Floats, isophote: float) -> Floats:
    """The distance across the page, in model sizes, until `facing` has risen to `isophote`.

    The surface's section is taken to turn by kr s + Dw kr s^2 / 2 over an arc s.
    """
    begin, end = np.arcsin(np.clip(facing, 0, isophote)), np.arcsin(np.float32(isophote))
    turn, radial = end - begin, np.abs(radial)
    arc = 2 * turn / (radial + np.sqrt(radial**2 + 2 * np.maximum(slope, 0) * turn) + 1e-6)
    distance: Floats = arc * np.sin((begin + end) / 2)
    return distance


def running_average(starts: Ints, values: Floats) -> Floats:
    """Equations 12 and 13: the i-th point back weighs 2^-(i+1), and the point itself the rest."""
    averaged = values.astype(np.float32)
    _run_average(starts, averaged)
    return averaged


def tapers(starts: Ints, points: Floats, length: float) -> Floats:
    """(P,) from 0 at the ends of open strokes to 1 at `length` from them, by arc length."""
    along, totals = arc_lengths(starts, points)
    gaps = np.abs(points[starts[:-1]] - points[starts[1:] - 1]).max(axis=1)
    spans = per_point(starts, np.where(gaps < 2 * UNIT, 0, np.minimum(length, totals / 2.5)))
    from_end = np.minimum(along, per_point(starts, totals) - along)
    ramp: Floats = np.minimum((from_end + 1e-7) / (spans + 1e-7), 1)
    return ramp * (2 - ramp)


def outline(canvas: Canvas) -> Strokes:
    lines, sight, settings = canvas.lines, canvas.sight, canvas.style.outline
    radial = (
        field.take(lines.vertices) for field in (sight.facing, sight.radial, sight.radial_slope)
    )
    facing, curvature, slope = radial
    distance = isophote_distance(facing, curvature, slope, _ISOPHOTE)
    evidence = ease(lines.strength, 0, 3)
    is_edge = (lines.kinds == Kind.CREASE) | (lines.kinds == Kind.BORDER)
    boldness = np.sqrt(np.minimum(distance / _BOLDEST_DISTANCE, 1))
    boldness = np.where(lines.kinds == Kind.SUGGESTIVE, 0.6 * boldness, boldness)
    boldness = np.where(lines.kinds >= Kind.VALLEY, 0.9 * evidence, boldness)
    boldness = np.where(lines.kinds == Kind.CONTOUR, 0.3 + 0.7 * boldness, boldness)
    boldness = np.where(is_edge, 0.6, boldness)
    widths = settings.thinnest + (1 - settings.thinnest) * running_average(lines.starts, boldness)
    opacities = settings.faintest + (1 - settings.faintest) * running_average(
        lines.starts, evidence
    )
    points = sight.camera.page_points(lines.positions)
    taper = np.where(is_edge, 1, tapers(lines.starts, points, settings.taper * UNIT))
    presence = running_average(lines.starts, sight.surface.mesh.presence.take(lines.vertices))
    widths *= settings.width * UNIT * (0.2 + 0.8 * taper) * np.sqrt(presence)
    widths *= 1 - settings.doubt * _doubt(canvas, points) * ~is_edge
    opacities *= ease(presence, 0, 0.4)
    kinds = np.minimum.reduceat(lines.kinds, lines.starts[:-1])
    return make_strokes(lines.starts, kinds, points, lines.positions, widths, opacities)


def _doubt(canvas: Canvas, points: Floats) -> Floats:
    """(P,) 1 on a line that is barely strong enough or barely long enough, and 0 on a sure one."""
    lines = canvas.lines
    shortest = canvas.style.lines.chaining.shortest * canvas.sight.camera.scale + 1e-9
    strong = ease(np.maximum.reduceat(lines.strength, lines.starts[:-1]), 1, 1.25)
    long = ease(arc_lengths(lines.starts, points)[1], 0.9 * shortest, 1.4 * shortest)
    return per_point(lines.starts, 1 - strong * long)


@kernel
def _run_average(starts: Ints, values: Floats) -> None:
    for stroke in range(len(starts) - 1):
        earlier = weight = 0.0
        for point in range(starts[stroke], starts[stroke + 1]):
            own = values[point]
            values[point] = (1 - weight) * own + earlier
            earlier, weight = own / 4 + earlier / 2, 1 / 4 + weight / 2
