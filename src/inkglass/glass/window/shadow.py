"""The soft shadow that the metal on the back of a window throws into its glass.

Light reaches a piece's edge aslant and through more glass, so the edge is darker and deeper in
colour, and the middle seems to glow.
"""

import functools
from typing import Any, NamedTuple

import cv2
import numpy as np

from inkglass.arrays import Bytes, Ints
from inkglass.glass.library.texels import packed, unpacked
from inkglass.glass.panel import Panel
from inkglass.glass.window.grid import Grid
from inkglass.jit import inlined, kernel

F = np.float32
_SPREAD_MM = 3.0
_MOST_TEXELS = 1500


class Shade(NamedTuple):
    depth: Bytes
    box_mm: tuple[float, float, float, float]


@functools.lru_cache(1)  # One panel is baked at several sizes, or in tiles.
def shade_of(panel: Panel) -> Shade:
    """Of the whole panel and at its own scale, so that it is the same in any tile at any size."""
    extent = np.array([panel.width_mm, panel.height_mm])
    texel_mm = max(1.0, extent.max() / _MOST_TEXELS)
    width, height = np.ceil(extent / texel_mm).astype(int).tolist()
    metal = np.zeros((height, width), np.uint8)
    for on_edge, side_mm in (False, panel.metal.seam_width_mm), (True, panel.metal.edge_width_mm):
        lines = [
            np.rint(16 * (seam.polyline / texel_mm - 0.5)).astype(np.int32)
            for seam in panel.seams
            if seam.is_edge == on_edge and side_mm > 0
        ]
        thickness = max(1, round(side_mm * (1 + on_edge) / texel_mm - 0.5))
        cv2.polylines(metal, lines, False, (255,), thickness, cv2.LINE_AA, shift=4)
    near = cv2.GaussianBlur(metal, (0, 0), _SPREAD_MM / texel_mm)
    # Among small pieces the shadows would add up, and dim the very part that matters most.
    crowding = cv2.blur(near, (2 * round(3 * _SPREAD_MM / texel_mm) + 1,) * 2)
    depth = np.asarray(cv2.addWeighted(near, 1.25, crowding, -0.8, 0), np.uint8)
    return Shade(depth, (0, 0, width * texel_mm, height * texel_mm))


@inlined
def _deepened(level: Any, depth: Any) -> Any:
    return np.int32(F(255) * level * (F(1) - depth * (F(0.8) - F(0.62) * level)) + F(0.5))


@kernel
def _deepen(depths: Bytes, colour: Ints) -> None:
    for row in range(colour.shape[0]):
        for column in range(colour.shape[1]):
            depth = min(F(depths[row, column]) * F(1 / 255), F(0.5))
            red, green, blue, _ = unpacked(colour[row, column])
            colour[row, column] = (
                _deepened(red, depth)
                | _deepened(green, depth) << 8
                | _deepened(blue, depth) << 16
                | colour[row, column] & np.uint32(0xFF000000)
            )


def cast(shade: Shade, grid: Grid, colour: Bytes) -> None:
    _deepen(grid.sample(*shade, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE), packed(colour))
