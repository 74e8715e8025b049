"""What lies behind the window and in front of it, as two stereographic maps and a sun.

The sun is kept out of the maps, so that it can move and be as sharp as the glass makes it. The maps
are soft, as a scene is when the camera is focused on the glass.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats
from inkglass.errors import InkglassError
from inkglass.files.images import read_image
from inkglass.files.inputs import reading
from inkglass.glass.library import plates
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.window.optics import LIGHT_RANGE
from inkglass.limits import MAX_IMAGE_PIXELS, image_too_large

Light = tuple[float, float, float]
_SIDE = plates.SIDE
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_ROOM_LIGHT = (0.075, 0.073, 0.07)
_SUN_AZIMUTH = -10.0


class Scene(NamedTuple):
    behind: Bytes
    front: Bytes
    """(n, n, 4) texels that hold sqrt(light / LIGHT_RANGE)."""
    daylight: Light
    """The mean light on the back of the window, with which opal glass glows."""
    room_light: Light
    sun_colour: Light
    sun_azimuth: float
    sun_elevation: float


def _directions() -> tuple[Floats, Floats, Floats]:
    """The x, y and |z| that each texel looks along."""
    steps = (np.arange(_SIDE, dtype=np.float32) + 0.5) * (2 / _SIDE) - 1
    scale = 2 / (1 + steps**2 + steps[:, None] ** 2)
    return steps * scale, steps[:, None] * scale, np.maximum(scale - 1, 0)


def _texels(light: Floats) -> Bytes:
    levels = cv2.convertScaleAbs(np.sqrt(light / LIGHT_RANGE, dtype=np.float32), alpha=255)
    return np.asarray(cv2.cvtColor(levels, cv2.COLOR_RGB2RGBA), np.uint8)


def _blend(first: Floats | Light, second: Floats | Light, where: Floats) -> Floats:
    share = (0.5 + 0.5 * np.tanh(where, dtype=np.float32))[..., None]
    return np.asarray(first, np.float32) * (1 - share) + np.asarray(second, np.float32) * share


def _ahead(behind: Floats) -> Floats:
    """The mean of the part of a map that is seen through the window."""
    middle = slice(_SIDE * 3 // 8, _SIDE * 5 // 8)
    return np.asarray(behind[middle, middle].mean(axis=(0, 1)))


def _room(light: Light) -> Floats:
    """Dim walls, a paler ceiling, and the patchiness of furniture."""
    patches = plates.first_field(plates.FLOW)[::2, ::2]
    return (
        _blend((0.2,) * 3, (3,) * 3, 0.6 * patches - 2.5 * _directions()[1][::2, ::2] - 1.1) * light
    )


def _landscape(sky: Light, cloud: Light, shade: Light, leaf: Light, tree_line: float) -> Floats:
    """Sky seen over and through trees, out of focus. `tree_line` is the sine of their elevation."""
    spots, down = plates.first_field(plates.SPOTS), _directions()[1]
    clumps = np.asarray(cv2.resize(spots[128:384, 128:384], None, fx=2, fy=2), np.float32)
    heaven = _blend(sky, cloud, 0.7 * clumps[::-1].T + 0.4 * spots)
    trees = _blend(shade, leaf, 0.6 * spots.T - 0.6 * clumps.T)
    return _blend(heaven, trees, 4 * (down + tree_line) + 0.7 * clumps + 0.35 * spots[::-1])


def _scene(
    behind: Floats, sun: Light, elevation: float, room: Light = _ROOM_LIGHT, level: float = 1
) -> Scene:
    behind = behind * (level / (_ahead(behind) @ _LUMINANCE))
    # The eye adapts, so that opal glass looks whiter than the mean of the scene.
    daylight = tuple((0.45 * _ahead(behind) + 0.55 * level).tolist())
    return Scene(
        _texels(behind), _texels(_room(room)), daylight, room, sun, _SUN_AZIMUTH, elevation
    )


_EVEN = np.ones((_SIDE, _SIDE, 3), np.float32)
_BUILT_IN: dict[str, Callable[[], Scene]] = {
    "daylight": lambda: _scene(
        _landscape((0.7, 0.8, 1.0), (1.9, 1.86, 1.8), (0.17, 0.2, 0.14), (1.15, 1.2, 0.9), -0.05),
        (0.95, 0.88, 0.74),
        9,
    ),
    "garden": lambda: _scene(
        _landscape((0.8, 1.2, 2), (2.6, 2.6, 2.5), (0.06, 0.14, 0.05), (0.75, 1, 0.32), 0.1),
        (0.9, 0.82, 0.6),
        11,
    ),
    "sunset": lambda: _scene(
        _landscape((0.9, 0.55, 0.6), (2.4, 1.2, 0.4), (0.07, 0.04, 0.06), (0.4, 0.2, 0.12), -0.12),
        (1.7, 0.85, 0.25),
        1,
        room=(0.07, 0.06, 0.06),
        level=0.7,
    ),
    "lightbox": lambda: _scene(_EVEN, (0, 0, 0), 12, level=1.5),
    "night": lambda: _scene(
        _landscape((0.5, 0.8, 2), (0.9, 1.2, 2.4), (0.1, 0.1, 0.2), (0.3, 0.4, 0.6), 0),
        (0.015, 0.02, 0.03),
        12,
        room=(0.55, 0.49, 0.4),
        level=0.03,
    ),
}  # fmt: skip
SCENE_NAMES = tuple(_BUILT_IN)


def _read_panorama(source: str) -> Floats:
    """(512, 1024, 3) linear light."""
    if Path(source).suffix.lower() != ".hdr":
        light = linear_from_srgb(read_image(source, enough_pixels=2**20)[..., :3])
    else:
        with reading(source, "Radiance HDR file") as path:
            data = np.fromfile(path, np.uint8)
            size = re.search(rb"\n-Y (\d+) \+X (\d+)\n", data[:65536].tobytes())
            if size and int(size[1]) * int(size[2]) > MAX_IMAGE_PIXELS:
                raise image_too_large()
            cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
            decoded = (
                cv2.imdecode(data, cv2.IMREAD_COLOR_RGB | cv2.IMREAD_ANYDEPTH) if size else None
            )
            if decoded is None:
                raise InkglassError("not a Radiance HDR file, or cut off")
        light = np.minimum(decoded, 1e9, dtype=np.float32)
    if not 1.9 < light.shape[1] / light.shape[0] < 2.1:
        # An ordinary photo covers a sixth of the horizon, and is mirrored to fill the rest.
        rows = int(np.clip(170 * light.shape[0] / light.shape[1], 120, 512)) // 2 * 2
        light = np.asarray(cv2.resize(light, (170, rows), interpolation=cv2.INTER_AREA))
        return np.pad(light, ((256 - rows // 2,) * 2, (427, 427), (0, 0)), "symmetric")
    light = np.asarray(cv2.resize(light, (1024, 512), interpolation=cv2.INTER_AREA))
    brightest = cv2.GaussianBlur(light @ _LUMINANCE, (0, 0), 3)[:256].argmax() % 1024
    return np.roll(light, round(512 + _SUN_AZIMUTH * 1024 / 360) - brightest, axis=1)


def _from_panorama(source: str) -> Scene:
    panorama = _read_panorama(source) + 1e-6
    luminance = panorama @ _LUMINANCE
    sky = cv2.GaussianBlur(luminance, (0, 0), 3)[:256, 427:597]
    row, column = np.unravel_index(sky.argmax(), sky.shape)
    # What is far brighter than its surroundings is the sun, which the optics put back.
    ceiling = 1.5 * np.quantile(luminance[170:340, 427:597], 0.9)
    sunny = float(np.clip(np.log10(luminance[:256].max() / ceiling) / 2, 0.2, 1))
    clipped = cv2.GaussianBlur(panorama * np.minimum(1, ceiling / luminance)[..., None], (0, 0), 1)
    x, y, z = _directions()

    def half(sign: int) -> Floats:
        columns = np.arctan2(x, sign * z) * (512 / np.pi) + 511.5
        rows = np.clip(np.arcsin(y) * (512 / np.pi) + 255.5, 0, 511)
        light = cv2.remap(clipped, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        return np.asarray(light)

    behind, front = half(1), half(-1)
    tint = panorama[row, 427 + column] / panorama[row, 427 + column].max()
    scene = _scene(behind, tuple((sunny * tint).tolist()), float(90 - (row + 0.5) * 180 / 512))
    return scene._replace(
        # The sun's light is shared with the sky, so that a dull day is no darker than a fine one.
        daylight=tuple((np.array(scene.daylight) * (1.5 - 0.5 * sunny)).tolist()),
        front=_texels(front * (_ROOM_LIGHT[1] / front.mean())),
        sun_azimuth=float((column - 84.5) * 360 / 1024),
    )


@lru_cache(maxsize=8)
def _load(environment: str, _changed_ns: int) -> Scene:
    return _BUILT_IN[environment]() if environment in _BUILT_IN else _from_panorama(environment)


def load_scene(environment: str) -> Scene:
    """A built-in scene by name, or one made from a panorama or a photo."""
    if environment in _BUILT_IN:
        return _load(environment, 0)
    if not Path(environment).suffix:
        names = ", ".join(_BUILT_IN)
        raise InkglassError(f"'{environment}' is not one of {names}, or a .hdr or image file")
    with reading(environment, "environment") as path:
        changed_ns = path.stat().st_mtime_ns
    return _load(environment, changed_ns)
