"""The line types. Each finds candidate curves and says how strong the evidence is along them.

Occluding and suggestive contours are the paper's. Valleys and ridges (Ohtake et al. 2004), apparent
ridges (Judd et al. 2007), borders and creases are our additions, and pass through the same
extension and chaining.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.drawing import Kind
from inkglass.ink.lines.curves import Curves, along_edges, crests, zero_crossings
from inkglass.ink.lines.settings import LineSettings
from inkglass.ink.lines.sight import Sight
from inkglass.ink.surface.curvature import gradient
from inkglass.ink.surface.occlusion import openness
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import dots, lengths
from inkglass.jit import kernel

CERTAIN = 100.0
_USUAL_FACING = 0.65
_SLIT_OPENNESS = 0.2
_GRAZING = 0.25  # the facing below which apparent curvature only announces a contour


@dataclass(frozen=True, eq=False)
class Candidates:
    kind: Kind
    curves: Curves
    strength: Floats
    """(P,) the evidence, as a multiple of the type's threshold."""
    stable: Mask | None = None
    """(P,) False where the line is unreliable however strong it is."""


LineType = Callable[[Sight, LineSettings], Candidates]


def _certain(kind: Kind, curves: Curves) -> Candidates:
    return Candidates(kind, curves, np.full(len(curves.shares), CERTAIN, np.float32))


def contours(sight: Sight, _: LineSettings) -> Candidates:
    return _certain(Kind.CONTOUR, zero_crossings(sight.surface, sight.facing))


def borders(sight: Sight, _: LineSettings) -> Candidates:
    return _certain(Kind.BORDER, sight.surface.once(_border_curves))


def creases(sight: Sight, _: LineSettings) -> Candidates:
    return _certain(Kind.CREASE, sight.surface.once(_crease_curves))


def _border_curves(surface: Surface) -> Curves:
    return along_edges(surface, surface.borders)


def _crease_curves(surface: Surface) -> Curves:
    return along_edges(surface, surface.creases)


def suggestive_contours(sight: Sight, settings: LineSettings) -> Candidates:
    """Equations 1 and 2 give the curves, 3 their stability and 4 their strength."""
    threshold = settings.suggestive / settings.detail
    scale = np.float32(_USUAL_FACING**settings.grazing / threshold)
    strength = scale * sight.radial_slope / np.maximum(sight.facing, 0.12) ** settings.grazing
    wanted = (strength > settings.weakest) & (sight.facing > 0)
    curves = zero_crossings(sight.surface, sight.radial, wanted)
    facing = curves.sample(sight.facing)
    strength = np.minimum(curves.sample(strength), CERTAIN / 2) * (facing > 0)
    stable = facing < math.cos(math.radians(settings.suggestive_angle))
    return Candidates(Kind.SUGGESTIVE, curves, strength, stable)


def slits(sight: Sight, _: LineSettings) -> Candidates:
    return sight.surface.once(_slit_rims)


def _slit_rims(surface: Surface) -> Candidates:
    """Surfaces that pass through each other have no valley, but the sky goes out between them."""
    sky = surface.topology.blur(surface.once(openness), 0.002)
    curves = zero_crossings(surface, sky - np.float32(_SLIT_OPENNESS))
    steepness = lengths(gradient(sky, surface.topology, surface.gradient_weights))
    return Candidates(Kind.VALLEY, curves, curves.sample(steepness) / 15)


def valleys(sight: Sight, settings: LineSettings) -> Candidates:
    threshold = settings.valleys / settings.detail
    return sight.surface.once(_curvature_crests, Kind.VALLEY, threshold, settings.weakest)


def ridges(sight: Sight, settings: LineSettings) -> Candidates:
    threshold = settings.ridges / settings.detail
    return sight.surface.once(_curvature_crests, Kind.RIDGE, threshold, settings.weakest)


def _curvature_crests(surface: Surface, kind: Kind, threshold: float, weakest: float) -> Candidates:
    shape = surface.curvature
    first, second = shape.principal.T
    if kind == Kind.RIDGE:
        sharpness, other, directions = first, second, shape.first_direction
    else:
        sharpness, other, directions = -second, -first, shape.second_direction
    sharpness = np.ascontiguousarray(sharpness)
    slopes = dots(gradient(sharpness, surface.topology, surface.gradient_weights), directions)
    # A round bump or pit has no crest line, and neither has the middle of a saddle.
    strength = (sharpness - 0.5 * np.abs(other)) / np.float32(threshold)
    curves = crests(surface, slopes, directions, strength > weakest)
    return Candidates(kind, curves, curves.sample(strength))


def apparent_ridges(sight: Sight, settings: LineSettings) -> Candidates:
    surface, shape = sight.surface, sight.surface.curvature
    apparent, directions = np.empty_like(sight.facing), np.empty_like(shape.normals)
    frame = shape.principal, shape.first_direction, shape.second_direction
    _apparent_curvature(
        *frame, sight.facing, sight.first_share, sight.second_share, apparent, directions
    )
    slopes = dots(gradient(apparent, surface.topology, surface.gradient_weights), directions)
    strength = apparent * (sight.facing > _GRAZING) / (settings.apparent_ridges / settings.detail)
    curves = crests(surface, slopes, directions, strength > settings.weakest)
    return Candidates(Kind.APPARENT_RIDGE, curves, curves.sample(strength))


def chosen_types(settings: LineSettings) -> list[LineType]:
    """The types that `settings` switch on, most important first."""
    switches = [
        (creases, settings.contours),
        (contours, settings.contours),
        (borders, settings.contours),
        (slits, settings.slits),
        (valleys, settings.valleys),
        (suggestive_contours, settings.suggestive),
        (apparent_ridges, settings.apparent_ridges),
        (ridges, settings.ridges),
    ]
    return [line_type for line_type, switch in switches if switch]


@kernel
def _apparent_curvature(
    principal: Floats,
    first: Floats,
    second: Floats,
    facing: Floats,
    first_share: Floats,
    second_share: Floats,
    apparent: Floats,
    directions: Floats,
) -> None:
    """The larger singular value of the shape operator over the projection, and its direction."""
    for i in range(len(facing)):
        u, v, k1, k2 = first_share[i], second_share[i], principal[i, 0], principal[i, 1]
        stretch = np.float32(1) / max(facing[i], np.float32(0.1))
        along = (k1 * k1 * u * u + k2 * k2 * v * v) * stretch * stretch
        across = k1 * k1 * v * v + k2 * k2 * u * u
        mixed = (k2 * k2 - k1 * k1) * u * v * stretch
        skew = (along - across) * np.float32(0.5)
        radius = np.sqrt(skew * skew + mixed * mixed)
        apparent[i] = np.sqrt(across + skew + radius)
        cos, sin = (
            (skew + radius + np.float32(1e-9), mixed) if skew >= 0 else (mixed, radius - skew)
        )
        cos *= stretch
        norm = np.float32(1) / np.sqrt(cos * cos + sin * sin)
        a, b = (cos * u - sin * v) * norm, (cos * v + sin * u) * norm
        for k in range(3):
            directions[i, k] = a * first[i, k] + b * second[i, k]
