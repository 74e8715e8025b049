"""How dark the drawing should be at each vertex.

The paper shades by the cosine to the light alone. We add a soft cast shadow, the darkening of
hollows and the scan's own colour, and leave the lit side as bare paper.
"""

import math

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.lines.sight import Sight
from inkglass.ink.strokes.settings import Light
from inkglass.ink.surface.occlusion import openness
from inkglass.ink.surface.shadows import cast_shadow
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import ease


def towards_lamp(sight: Sight, light: Light) -> Floats:
    """The unit direction in model space."""
    azimuth, elevation = math.radians(light.azimuth), math.radians(light.elevation)
    level = math.cos(elevation)
    in_camera = level * math.sin(azimuth), math.sin(elevation), level * math.cos(azimuth)
    return np.array(in_camera, np.float32) @ sight.camera.camera_from_model


def darkness(sight: Sight, light: Light) -> Floats:
    """(V,) from 0 for bare paper to 1 for the darkest tone."""
    surface, lamp = sight.surface, towards_lamp(sight, light)
    normals = surface.curvature.normals
    cosines = normals @ lamp
    direct = np.clip((cosines + 0.15) / 1.15, 0, 1)
    if light.shadows:
        shadow = cast_shadow(surface, lamp, (sight.facing > -0.2) & (direct > 0))
        direct *= 1 - 0.8 * light.shadows * shadow
    brightness = 0.8 * direct + 0.2 + 0.14 * np.maximum(sight.facing, 0)
    if light.occlusion:
        brightness *= surface.once(_hollows) ** np.float32(light.occlusion)
    if light.color and surface.mesh.albedo is not None:
        brightness *= surface.once(_relative_color) ** np.float32(light.color)
    return np.clip(1 - brightness * light.exposure, 0, 1)


def _hollows(surface: Surface) -> Floats:
    """Light left after the sky is hidden, and after grooves too fine for that to notice."""
    shape, topology = surface.curvature, surface.topology
    sky = topology.blur(surface.once(openness), 0.006)
    grooves = ease(-shape.principal.sum(axis=1), 0, 130)
    return (0.15 + 0.85 * sky) * (1 - 0.35 * grooves)


def _relative_color(surface: Surface) -> Floats:
    """Lightness against the subject's usual colour, so that skin of any shade is paper."""
    mesh = surface.mesh
    assert mesh.albedo is not None
    sample = mesh.presence >= 0.5 * mesh.presence.max()
    if mesh.landmarks is not None:
        left_eye, right_eye, nose, _ = mesh.landmarks
        sample = np.linalg.norm(mesh.vertices - nose, axis=1) <= np.linalg.norm(
            right_eye - left_eye
        )
    usual = np.percentile(mesh.albedo[sample], 65)
    relative: Floats = np.clip((mesh.albedo + 0.004) / np.float32(usual + 0.004), 0, 1.3)
    return relative ** np.float32(0.45)
