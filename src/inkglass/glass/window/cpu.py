"""The optics as a Numba kernel.

A run of pixels goes through one step at a time, so that the arithmetic is vectorised and only the
texture look-ups are not. Texels stay packed as four bytes, and are filtered as a GPU filters them.
"""

from typing import Any

import cv2
import numpy as np
from PIL import Image

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.glass.library.texels import packed, unpacked
from inkglass.glass.window import optics
from inkglass.glass.window.bands import in_bands
from inkglass.glass.window.optics import F, Rays, Rig, larger, smaller
from inkglass.glass.window.rig import GLOW_WEIGHTS, Shot
from inkglass.jit import device, inlined, kernel

_RUN = 256
# Where each quantity starts in the two scratch arrays. Those of `Rays` come first.
_PANEL_X, _PANEL_Y, _MAP_U, _MAP_V, _PICTURE_U, _PICTURE_V = range(13 * _RUN, 19 * _RUN, _RUN)
_COLOUR, _SURFACE, _BEHIND, _FRONT, _GLOW, _X, _Y, _A, _B, _C, _D = range(0, 11 * _RUN, _RUN)
U32, U64 = np.uint32, np.uint64


@inlined
def _mixed(first: Any, second: Any, share: Any) -> Any:
    """Two texels, two bytes of each at a time; `share` is out of 256."""
    even, half, rest = U32(0x00FF00FF), U32(0x00800080), U32(U32(256) - share)
    low = U32((first & even) * rest + (second & even) * share + half)
    high = U32((first >> U32(8) & even) * rest + (second >> U32(8) & even) * share + half)
    return U32(low >> U32(8) & even | high & U32(0xFF00FF00))


@device
def _look_up(texture: Ints, work: Floats, at: Any, texels: Ints, into: Any, count: Any) -> None:
    """Bilinear, clamped to the edge. The u are at `at` in `work`, and the v one run further on."""
    height, width = F(256 * texture.shape[0]), F(256 * texture.shape[1])
    for i in range(count):
        x, y = work[U64(at + i)] * width - F(128), work[U64(at + i + _RUN)] * height - F(128)
        texels[_X + i] = np.int32(smaller(larger(x, F(0)), width - F(256)))
        texels[_Y + i] = np.int32(smaller(larger(y, F(0)), height - F(256)))
    for i in range(count):
        left, right = texels[_X + i] >> U32(8), texels[_X + i] + U32(255) >> U32(8)
        top, bottom = texels[_Y + i] >> U32(8), texels[_Y + i] + U32(255) >> U32(8)
        texels[_A + i], texels[_B + i] = texture[top, left], texture[top, right]
        texels[_C + i], texels[_D + i] = texture[bottom, left], texture[bottom, right]
    for i in range(count):
        across, down = U32(texels[_X + i] & U32(255)), U32(texels[_Y + i] & U32(255))
        upper = _mixed(texels[_A + i], texels[_B + i], across)
        texels[U64(into + i)] = _mixed(upper, _mixed(texels[_C + i], texels[_D + i], across), down)


@kernel
def _light_rows(
    rig: Rig,
    textures: tuple[Ints, ...],
    picture_box: Floats,
    maps_box: Floats,
    head_on: bool,
    first_row: int,
    height: int,
    work: Floats,
    texels: Ints,
    band: Ints,
) -> None:
    colour, surface, behind, front, glow = textures
    width = band.shape[1]
    step_x, step_y = picture_box[2] / F(width), picture_box[3] / F(height)
    map_x, map_y, per_x, per_y = maps_box[0], maps_box[1], F(1) / maps_box[2], F(1) / maps_box[3]
    front_side = F(front.shape[0] - 0.01)
    for row in range(first_row, first_row + len(band)):
        y = picture_box[1] + (F(row) + F(0.5)) * step_y
        for start in range(0, width, _RUN):
            count = min(_RUN, width - start)
            left = picture_box[0] + (F(start) + F(0.5)) * step_x
            for i in range(count):
                x = left + F(np.int32(i)) * step_x
                panel_x, panel_y = optics.panel_position(rig, x, y)
                work[_PANEL_X + i], work[_PANEL_Y + i] = panel_x, panel_y
                work[_MAP_U + i] = (panel_x - map_x) * per_x
                work[_MAP_V + i] = (panel_y - map_y) * per_y
                work[_PICTURE_U + i] = F(0.5) + F(0.5) * x / rig.half_size[0]
                work[_PICTURE_V + i] = F(0.5) + F(0.5) * y / rig.half_size[1]
            if head_on:
                for i in range(count):
                    texels[_COLOUR + i] = colour[U64(row), U64(start + i)]
                    texels[_SURFACE + i] = surface[U64(row), U64(start + i)]
            else:
                _look_up(colour, work, U32(_MAP_U), texels, U32(_COLOUR), count)
                _look_up(surface, work, U32(_MAP_U), texels, U32(_SURFACE), count)

            for i in range(count):
                rays = optics.cast_rays(
                    rig, work[_PANEL_X + i], work[_PANEL_Y + i], unpacked(texels[_SURFACE + i])
                )
                work[i], work[i + _RUN], work[i + 2 * _RUN], work[i + 3 * _RUN] = rays[:4]
                work[i + 4 * _RUN], work[i + 5 * _RUN], work[i + 6 * _RUN] = rays[4:7]
                work[i + 7 * _RUN], work[i + 8 * _RUN], work[i + 9 * _RUN] = rays[7:10]
                work[i + 10 * _RUN], work[i + 11 * _RUN], work[i + 12 * _RUN] = rays[10:]

            _look_up(behind, work, U32(0), texels, U32(_BEHIND), count)
            for i in range(count):  # Reflections are faint, so the nearest texel will do.
                u, v = work[i + 2 * _RUN], work[i + 3 * _RUN]
                texels[_X + i] = np.int32(smaller(larger(u, F(0)), F(1)) * front_side)
                texels[_Y + i] = np.int32(smaller(larger(v, F(0)), F(1)) * front_side)
            for i in range(count):
                texels[_FRONT + i] = front[texels[_Y + i], texels[_X + i]]
            if rig.bloom > 0:
                _look_up(glow, work, U32(_PICTURE_U), texels, U32(_GLOW), count)

            for i in range(count):
                rays = Rays(
                    F(0), F(0), F(0), F(0),
                    work[i + 4 * _RUN], work[i + 5 * _RUN], work[i + 6 * _RUN],
                    work[i + 7 * _RUN], work[i + 8 * _RUN], work[i + 9 * _RUN],
                    work[i + 10 * _RUN], work[i + 11 * _RUN], work[i + 12 * _RUN],
                )  # fmt: skip
                light = optics.shade(
                    rig,
                    rays,
                    unpacked(texels[_COLOUR + i]),
                    unpacked(texels[_BEHIND + i])[:3],
                    unpacked(texels[_FRONT + i])[:3],
                )
                work[i], work[i + _RUN], work[i + 2 * _RUN] = light
            for i in range(count):
                light = work[i], work[i + _RUN], work[i + 2 * _RUN]
                red, green, blue = optics.tone(rig, light, unpacked(texels[_GLOW + i])[:3])
                band[U64(row - first_row), U64(start + i)] = (
                    np.int32(F(254.9) * red + F(0.3))
                    | np.int32(F(254.9) * green + F(0.3)) << 8
                    | np.int32(F(254.9) * blue + F(0.3)) << 16
                    | 255 << 24
                )


def _draw(shot: Shot, glow: Bytes) -> Image.Image:
    picture = Image.new("RGB", (shot.width, shot.height), None)
    maps = shot.colour, shot.surface, shot.scene.behind, shot.scene.front, glow
    textures, boxes = tuple(map(packed, maps)), np.array([shot.picture_box, shot.maps_box], F)
    head_on = shot.rig.eye[:2] == (0, 0) and shot.picture_box == shot.maps_box

    def draw_band(first: int, last: int) -> None:
        scratch = np.empty(19 * _RUN, F), np.zeros(11 * _RUN, U32)
        band, size = np.empty((last - first, shot.width), U32), (shot.width, last - first)
        _light_rows(
            shot.rig, textures, boxes[0], boxes[1], head_on, first, shot.height, *scratch, band
        )
        # Pillow keeps RGB in four bytes, so RGBA is pasted as it is, while it is in the cache.
        picture.paste(Image.frombuffer("RGBA", size, band, "raw", "RGBA", 0, 1), (0, first))

    in_bands(draw_band, shot.height)
    return picture


def draw(shot: Shot, small: Shot) -> Image.Image:
    """`small` is blurred for the bloom."""
    glow = np.zeros((1, 1, 4), np.uint8)
    if shot.rig.bloom > 0:
        light = np.square(np.asarray(_draw(small, glow).convert("RGBX")), dtype=F)
        blurred = cv2.sepFilter2D(
            light, -1, GLOW_WEIGHTS, GLOW_WEIGHTS, borderType=cv2.BORDER_REPLICATE
        )
        glow = np.asarray(cv2.convertScaleAbs(np.sqrt(blurred)), np.uint8)
    return _draw(shot, glow)
