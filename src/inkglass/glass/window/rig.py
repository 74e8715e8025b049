"""From `Lighting` to the numbers and textures that any back end draws with."""

from typing import NamedTuple

import numpy as np

from inkglass.arrays import Bytes
from inkglass.glass.window.optics import LIGHT_RANGE, F, Rig
from inkglass.glass.window.scenes import Scene
from inkglass.glass.window.settings import Finish, Lighting

EYE_DISTANCE = 1.6  # times the panel's longer side
METALS: dict[Finish, tuple[float, float, float]] = {
    "lead": (0.22, 0.24, 0.28),
    "black": (0.1, 0.096, 0.096),
    "silver": (0.72, 0.72, 0.7),
    "copper": (0.6, 0.27, 0.14),
}

# A tight halo, which eats into the lead, and a wide one, in pixels of the window's overview.
_TAPS = np.arange(-12, 13)
_HALOS = np.exp(-0.5 * (_TAPS / np.array([[0.9], [5.0]])) ** 2)
GLOW_WEIGHTS = (np.array([0.45, 0.55]) @ (_HALOS / _HALOS.sum(axis=1, keepdims=True))).astype(F)

Box = tuple[float, float, float, float]
"""Left, top, width and height, in the units of `optics`."""


class Shot(NamedTuple):
    """One drawing pass: a part of the picture, from the maps of a part of the panel."""

    rig: Rig
    scene: Scene
    colour: Bytes
    surface: Bytes
    maps_box: Box
    picture_box: Box
    width: int
    height: int


def sun_angles(lighting: Lighting, scene: Scene) -> tuple[float, float]:
    azimuth, elevation = lighting.sun_azimuth, lighting.sun_elevation
    return (
        scene.sun_azimuth if azimuth is None else azimuth,
        scene.sun_elevation if elevation is None else elevation,
    )


def build_rig(lighting: Lighting, scene: Scene, size: tuple[int, int], finish: Finish) -> Rig:
    """`size` is that of the whole picture in pixels, and `finish` the panel's own."""
    angles = np.radians([lighting.yaw, lighting.pitch, *sun_angles(lighting, scene)])
    sin_yaw, sin_pitch, sin_azimuth, sin_elevation = np.sin(angles)
    cos_yaw, cos_pitch, cos_azimuth, cos_elevation = np.cos(angles)
    back = np.array([sin_yaw * cos_pitch, -sin_pitch, cos_yaw * cos_pitch])
    half_size = np.array(size) / (2 * max(size))
    # Stand back until the nearest corner is in the picture.
    widen = 1 / (1 - np.hypot(*half_size) * np.hypot(*back[:2]) / EYE_DISTANCE)
    values = Rig(
        eye=EYE_DISTANCE * back,
        right=widen * np.array([cos_yaw, 0, -sin_yaw]),
        down=widen * np.array([sin_yaw * sin_pitch, cos_pitch, cos_yaw * sin_pitch]),
        half_size=half_size,
        pixel=widen / max(size),
        sun=(sin_azimuth * cos_elevation, -sin_elevation, -cos_azimuth * cos_elevation),
        sun_colour=scene.sun_colour,
        daylight=scene.daylight,
        room_light=scene.room_light,
        metal=METALS[lighting.finish or finish],
        gloss=lighting.gloss,
        surround=lighting.surround,
        exposure=0.92 * 2**lighting.exposure,
        bloom=0.028 * lighting.bloom,
    )
    return Rig._make(tuple(v) if v.ndim else v[()] for v in (np.array(v, F) for v in values))


def glow_rig(rig: Rig) -> Rig:
    """The same, dimmed so that highlights survive in the small picture that becomes the bloom."""
    return rig._replace(exposure=rig.exposure / LIGHT_RANGE, bloom=F(0))
