"""Vitreous paint and foil overlays, laid on baked glass."""

from typing import Any

import cv2
import numpy as np
import shapely
from shapely import MultiPolygon

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.library.texels import normal_levels, packed, unpacked
from inkglass.glass.panel import PAINT_COLOUR, Paint, Wash
from inkglass.glass.window.grid import Grid
from inkglass.jit import inlined, kernel

F = np.float32
_SUPERSAMPLING = 4
_OVERLAY_BEVEL_MM = 0.4


def _coverage(shapes: MultiPolygon, grid: Grid) -> Bytes:
    """(H, W) shares of each pixel, out of 255."""
    covered = np.zeros((len(grid.y_mm), len(grid.x_mm)), np.uint8)
    # OpenCV fills every pixel that an outline touches, which this takes back.
    inset_mm = 0.45 * grid.step_mm[0] / _SUPERSAMPLING
    polygons = shapely.get_parts(shapely.buffer(shapely.get_parts(shapes), -inset_mm, quad_segs=2))
    for polygon in polygons[~shapely.is_empty(polygons)]:
        if crop := grid.crop(polygon.bounds):
            corner_mm, (height, width) = grid.part(crop).corner_mm, covered[crop].shape
            rings = [
                (shapely.get_coordinates(ring) - corner_mm) / grid.step_mm + 0.5
                for ring in shapely.get_rings(polygon)
            ]
            points = [np.rint(16 * (_SUPERSAMPLING * r - 0.5)).astype(np.int32) for r in rings]
            fine = np.zeros((height * _SUPERSAMPLING, width * _SUPERSAMPLING), np.uint8)
            cv2.fillPoly(fine, points, (255,), shift=4)
            own = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
            covered[crop] = cv2.add(covered[crop], own).reshape(height, width)
    return covered


def _fitted(wash: Wash, step_mm: float) -> Bytes:
    """The wash's opacity, with no detail that is finer than a pixel."""
    left, top, right, bottom = wash.box_mm
    pixels = np.ceil(np.divide([right - left, bottom - top], step_mm)).astype(int)
    if pixels[0] >= wash.opacity.shape[1]:
        return wash.opacity
    size = np.minimum(pixels, wash.opacity.shape[::-1])
    return np.asarray(cv2.resize(wash.opacity, size, interpolation=cv2.INTER_AREA), np.uint8)


@inlined
def _dimmed(level: Any, opacity: Any, passed: Any) -> Any:
    return np.int32(F(255) * level * np.sqrt(F(1) + (passed - F(1)) * opacity) + F(0.5))


@kernel
def _fire(colour: Ints, top: int, left: int, opacities: Bytes, passed: Floats) -> None:
    """Paint takes light away, and its matt surface scatters what is left."""
    red_passed, green_passed, blue_passed = passed[0], passed[1], passed[2]
    for row in range(opacities.shape[0]):
        for column in range(opacities.shape[1]):
            opacity = F(opacities[row, column]) * F(1 / 255)
            place = np.uint64(top + row), np.uint64(left + column)
            red, green, blue, opal = unpacked(colour[place])
            opal += (F(1) - opal) * min(F(2) * opacity, F(1))
            colour[place] = (
                _dimmed(red, opacity, red_passed)
                | _dimmed(green, opacity, green_passed) << 8
                | _dimmed(blue, opacity, blue_passed) << 16
                | np.int32(F(255) * opal + F(0.5)) << 24
            )


class PaintLayers:
    """A panel's paint made ready for one grid, to be laid a band of rows at a time."""

    def __init__(self, paint: Paint, grid: Grid) -> None:
        self._grid = grid
        self._washes = [(wash, _fitted(wash, grid.step_mm[0])) for wash in paint.washes]
        self._trace = None if paint.trace.is_empty else _coverage(paint.trace, grid)

    def lay(self, rows: slice, colour: Bytes) -> None:
        band, texels = self._grid.part((rows, slice(None))), packed(colour[rows])
        for wash, opacity in self._washes:
            if crop := band.crop(wash.box_mm):
                laid = band.part(crop).sample(
                    opacity, wash.box_mm, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT
                )
                passed = linear_from_srgb(np.array(wash.colour))
                _fire(texels, crop[0].start, crop[1].start, laid, passed)
        if self._trace is not None and self._trace[rows].any():
            _fire(texels, 0, 0, self._trace[rows], linear_from_srgb(np.array(PAINT_COLOUR)))


def lay_overlays(overlays: MultiPolygon, grid: Grid, colour: Bytes, surface: Bytes) -> None:
    for shape in shapely.get_parts(overlays):
        if not (crop := grid.crop(shape.bounds, 2)):
            continue
        covered = _coverage(shape, grid.part(crop)) / F(255)
        bevel = _OVERLAY_BEVEL_MM / grid.step_mm[0]
        height = cv2.GaussianBlur(covered, (0, 0), bevel)
        for axis in (0, 1):
            slope = -0.25 * bevel * cv2.Sobel(height, -1, 1 - axis, axis)
            level = normal_levels(np.clip(slope, -0.7, 0.7))
            surface[crop][..., axis] = np.where(covered > 0.5, level, surface[crop][..., axis])
        surface[crop][..., 2] = np.maximum(surface[crop][..., 2], 255 * covered)
        colour[crop][..., 3] = colour[crop][..., 3] * (1 - covered) + 150 * covered
