"""The pen-and-ink and hatching shaders (section 4.1): tone as strokes that lie on the surface.

Both ask for a share of ink at each vertex. The view keeps as many of the nested streamlines as
gives the wanted spacing on the page, and their width makes up the tone. A pen of one width keeps
as many as make up the tone instead.
"""

import math

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.drawing import Kind, Strokes
from inkglass.ink.polylines import runs
from inkglass.ink.randomness import draws
from inkglass.ink.strokes.canvas import UNIT, Canvas, make_strokes
from inkglass.ink.strokes.settings import Hatching
from inkglass.ink.strokes.shading import towards_lamp
from inkglass.ink.surface.streamlines import trace_streamlines
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import dot, ease, row, units
from inkglass.jit import device, kernel
from inkglass.threads import map_in_threads

_DARKEST = 0.9  # the share of paper that the darkest tone covers
_FIRST_MARK = 0.05  # the share of ink at which a layer's strokes begin
_FIRST_PLOTTED = 0.12
_SHADOW_DEGREES = 42
_LAYER_BITS = 24


def tone(canvas: Canvas) -> Strokes:
    return hatch_tone(canvas, canvas.darkness, canvas.style.tone, Kind.TONE)


def hatch(canvas: Canvas) -> Strokes:
    sight, settings = canvas.sight, canvas.style.hatch
    surface = sight.surface
    seeds = canvas.lines.vertices
    _, distance = surface.topology.spread(surface.mesh.vertices, seeds, 1 << 20, settings.reach)
    nearness = surface.topology.blur(1 - distance / np.float32(settings.reach), 0.005)
    amount = ease(nearness, 0, 0.5) * (0.15 + 0.75 * canvas.darkness)
    return hatch_tone(canvas, amount * (1 - highlight(canvas)), settings, Kind.HATCH)


def highlight(canvas: Canvas) -> Floats:
    """(V,) 1 where the surface mirrors the lamp into the eye."""
    sight = canvas.sight
    halfway = towards_lamp(sight, canvas.style.light) + sight.camera.camera_from_model[2]
    return ease(sight.surface.curvature.normals @ units(halfway[None])[0], 0.86, 0.95)


def hatch_tone(canvas: Canvas, darkness: Floats, settings: Hatching, kind: Kind) -> Strokes:
    """Layers of strokes that make up a (V,) `darkness` from 0 to 1."""
    sight = canvas.sight
    darkness = darkness * sight.surface.mesh.presence * (sight.facing > -0.1)
    covers = _layer_covers(darkness, sight.surface, settings)
    laid = map_in_threads(lambda n: _lay(canvas, settings, n, covers[n]), range(len(covers)))
    numbers, breaks, positions, normals, drifted, widths = map(
        np.concatenate, zip(*laid, strict=True)
    )
    starts = np.append(np.flatnonzero(breaks), len(breaks))
    starts, seen = runs(starts, sight.sees(positions, normals))
    positions = positions.take(seen, 0)
    points = sight.camera.page_points(drifted.take(seen, 0))
    numbers = numbers.take(seen[starts[:-1]])
    return make_strokes(
        starts, kind, points, positions, widths.take(seen), settings.opacity, numbers
    )


def _layer_covers(darkness: Floats, surface: Surface, settings: Hatching) -> Floats:
    """Share out the ink, so that each layer starts where those before it have done their part."""
    inked = np.flatnonzero(darkness > _FIRST_MARK / 25)
    dark = darkness.take(inked)
    density = -np.log(1 - _DARKEST * dark * (0.45 + 0.55 * dark))
    crossing = surface.once(_crossing, settings.bend).take(inked)
    covers = np.zeros((len(settings.angles), len(darkness)), np.float32)
    for layer, degrees in enumerate(settings.angles):
        own = density
        if layer < len(settings.angles) - 1:
            own = density - crossing * np.maximum(0.72 * density - 0.19, 0)
            own *= surface.once(_open_lines, degrees, settings.bend).take(inked)
        covers[layer][inked] = (1 - np.exp(-own)) * np.float32(settings.weight)
        density = density - own
    return covers


def _across(degrees: float, bend: float) -> tuple[float, float, float]:
    """The normal of a layer's planes.

    All layers' planes share an axis that points into the usual shadow, where they cross squarely.
    """
    angle = math.radians(degrees)
    return -math.sin(angle), math.cos(angle), bend * math.cos(angle - math.radians(_SHADOW_DEGREES))


def _alignment(surface: Surface, direction: Floats) -> Floats:
    unit: Floats = units(np.array([direction], np.float32))[0]
    return np.abs(surface.curvature.normals @ unit)


def _crossing(surface: Surface, bend: float) -> Floats:
    """(V,) 1 where layers cross well, and 0 where they would run together and shimmer."""
    return ease(_alignment(surface, np.cross(_across(0, bend), _across(90, bend))), 0.1, 0.35)


def _open_lines(surface: Surface, degrees: float, bend: float) -> Floats:
    """(V,) 0 where a layer's planes graze the surface, and its lines would close into rings."""
    return ease(_alignment(surface, np.array(_across(degrees, bend))), 0.93, 0.84)


def _lay(
    canvas: Canvas, settings: Hatching, layer: int, cover: Floats
) -> tuple[Ints, Mask, Floats, Floats, Floats, Floats]:
    """For each inked point: its stroke, whether a run starts there, its position and normal, where
    the hand puts it, and its width."""
    surface, camera = canvas.sight.surface, canvas.sight.camera
    spacing = settings.spacing * UNIT
    # The family depends on the model's size on the page but not on the pose, so strokes last.
    finest_spacing = max(spacing, 2 * (canvas.pen_width or 0)) * surface.span / 2
    across = _across(settings.angles[layer], settings.bend)
    family = surface.once(trace_streamlines, across, finest_spacing, settings.length * UNIT)
    chances = surface.once(_chances, len(family.levels), canvas.seed + 7 * layer)
    points = np.empty(len(family.shares), np.int32)
    strokes, (widths, drifts) = np.empty_like(points), np.empty((2, len(points)), np.float32)
    slopes = camera.camera_from_model @ family.across
    sizes = family.spacing * camera.scale, spacing, settings.finest * UNIT, canvas.pen_width or 0
    pen = np.array([*sizes, settings.looseness], np.float32)
    shape = family.starts, family.levels, family.ends, family.shares, family.progress
    view = family.normals, camera.camera_from_model, slopes
    count = _weigh(*shape, *view, cover, chances, pen, points, strokes, widths, drifts)
    breaks, placed = np.empty(count, bool), np.empty((3, count, 3), np.float32)
    _place(points, strokes, drifts, family.positions, family.normals, family.across, breaks, placed)
    positions, normals, drifted = placed
    numbers = strokes[:count] | layer << _LAYER_BITS
    return numbers, breaks, positions, normals, drifted, widths[:count]


def _chances(_: Surface, count: int, seed: int) -> Floats:
    return np.ascontiguousarray(2 * draws(np.arange(count), seed, 4).T - 1)


@device
def _step(value: float) -> float:
    ramp = min(max(value, 0.0), 1.0)
    return ramp * ramp * (3 - 2 * ramp)


@kernel
def _weigh(
    starts: Ints,
    levels: Ints,
    ends: Ints,
    shares: Floats,
    progress: Floats,
    normals: Floats,
    rotation: Floats,
    slopes: Floats,
    cover: Floats,
    chances: Floats,
    pen: Floats,
    points: Ints,
    strokes: Ints,
    widths: Floats,
    drifts: Floats,
) -> int:
    rise, spacing, finest, pen_width, looseness = pen[0], pen[1], pen[2], pen[3], pen[4]
    count = 0
    for stroke in range(len(levels)):
        begins_at = _FIRST_MARK * (1 + 0.9 * min(looseness, 1.0) * chances[stroke, 0])
        pressure = 1 + 0.25 * min(looseness, 1.5) * chances[stroke, 1]
        stride = 2 << levels[stroke]
        crowded = np.float32(0 if pen_width > 0 else (1.15 * spacing / (rise * stride)) ** 2)
        for point in range(np.uint64(starts[stroke]), np.uint64(starts[stroke + 1])):
            ink = cover[ends[point, 0]]
            ink += shares[point] * (cover[ends[point, 1]] - ink)
            if ink <= 0.4 * begins_at:
                continue
            normal = row(normals, point)
            facing = dot(normal, row(rotation, 2))
            x = slopes[0] * facing - slopes[2] * dot(normal, row(rotation, 0))
            y = slopes[1] * facing - slopes[2] * dot(normal, row(rotation, 1))
            steepness = x * x + y * y + np.float32(1e-6)
            if facing <= 0 or facing * facing < steepness * crowded:
                continue
            gap = rise * facing / np.sqrt(steepness)
            t = progress[point]
            if pen_width > 0:
                # Whole levels keep the spacing even. Sparser lines would read as wrinkles.
                inked = ink > _FIRST_PLOTTED and ink * gap * stride > 1.45 * pen_width
                width = pen_width if inked else 0.0
            else:
                wanted = min(gap / spacing, 1.0)
                share = _step((wanted * stride - 1.15) / 0.6)
                shown = 0.5
                while shown > wanted and shown > 0.01:
                    shown *= 0.5
                shown *= 1 + _step((wanted / shown - 1.15) / 0.6)
                width = max(ink * min(gap / shown, 1.6 * spacing), finest)
                swell = 1 + min(looseness, 1.0) * (_step(5 * min(t, 1 - t)) - 0.8)
                width *= share * pressure * swell * _step((ink / begins_at - 0.4) / 0.9)
            if width > 0:
                points[count], strokes[count], widths[count] = point, stroke, width
                slant = chances[stroke, 2] * (2 * t - 1) + 0.5 * chances[stroke, 3]
                drifts[count] = 0.3 * looseness * spacing * slant
                count += 1
    return count


@kernel
def _place(
    points: Ints,
    strokes: Ints,
    drifts: Floats,
    positions: Floats,
    normals: Floats,
    across: Floats,
    breaks: Mask,
    placed: Floats,
) -> None:
    before, stroke = -1, -1
    for at in range(len(breaks)):
        breaks[at] = (points[at] != before + 1) | (strokes[at] != stroke)
        before, stroke, point = points[at], strokes[at], np.uint32(points[at])
        for k in range(3):
            placed[0, at, k], placed[1, at, k] = positions[point, k], normals[point, k]
            placed[2, at, k] = positions[point, k] + drifts[at] * across[k]
