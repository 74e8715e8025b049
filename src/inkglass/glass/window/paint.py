"""Vitreous paint and foil overlays, laid on baked glass."""

from typing import NamedTuple

import cv2
import numpy as np
import shapely
from shapely import MultiPolygon

from inkglass.arrays import Bytes, Floats
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.library.texture import normal_levels
from inkglass.glass.panel import PAINT_COLOUR, Paint, Wash

_SUPERSAMPLING = 4
_OVERLAY_BEVEL_MM = 0.4
Crop = tuple[slice, slice]


class Grid(NamedTuple):
    """Pixel centres on the panel, in millimetres."""

    x_mm: Floats
    y_mm: Floats
    step_mm: tuple[float, float]

    def crop(self, box_mm: tuple[float, ...] | Floats, margin_mm: float = 0) -> Crop | None:
        """The pixels that a left, top, right and bottom touch, if any."""
        left, top, right, bottom = box_mm
        pad = margin_mm + max(self.step_mm)
        rows = np.searchsorted(self.y_mm, [top - pad, bottom + pad])
        columns = np.searchsorted(self.x_mm, [left - pad, right + pad])
        return (slice(*rows), slice(*columns)) if np.ptp(rows) and np.ptp(columns) else None

    def corner_mm(self, crop: Crop) -> Floats:
        """The centre of a crop's first pixel."""
        return np.array([self.x_mm[crop[1].start], self.y_mm[crop[0].start]], float)


def _coverage(shapes: MultiPolygon, grid: Grid, crop: Crop) -> Floats:
    height, width = (part.stop - part.start for part in crop)
    fine = np.zeros((height * _SUPERSAMPLING, width * _SUPERSAMPLING), np.uint8)
    # OpenCV fills every pixel that an outline touches, which this takes back.
    thinned = shapely.buffer(shapely.get_parts(shapes), -0.45 * grid.step_mm[0] / _SUPERSAMPLING)
    for polygon in shapely.get_parts(thinned):
        rings = [
            ((shapely.get_coordinates(ring) - grid.corner_mm(crop)) / grid.step_mm + 0.5)
            for ring in shapely.get_rings(polygon)
        ]
        points = [np.rint(16 * (_SUPERSAMPLING * ring - 0.5)).astype(np.int32) for ring in rings]
        cv2.fillPoly(fine, points, (255,), shift=4)
    return np.asarray(cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)) / np.float32(
        255
    )


def _wash_opacity(wash: Wash, grid: Grid, crop: Crop) -> Floats:
    left, top, right, bottom = wash.box_mm
    per_mm = np.array(wash.opacity.shape[::-1]) / [right - left, bottom - top]
    scale = per_mm * grid.step_mm
    opacity = wash.opacity / np.float32(255)
    if scale[0] > 1.5:
        opacity = np.asarray(cv2.GaussianBlur(opacity, (0, 0), 0.4 * scale[0]))
    source = np.column_stack([np.diag(scale), (grid.corner_mm(crop) - [left, top]) * per_mm - 0.5])
    size = crop[1].stop - crop[1].start, crop[0].stop - crop[0].start
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return np.clip(cv2.warpAffine(opacity, source, size, flags=flags), 0, 1)


def _fire(texels: Bytes, opacity: Floats, colour: tuple[int, int, int]) -> None:
    """Paint takes light away, and its matt surface scatters what is left."""
    for channel, passed in enumerate(linear_from_srgb(np.array(colour))):
        texels[..., channel] = texels[..., channel] * np.sqrt(1 + (passed - 1) * opacity) + 0.5
    texels[..., 3] = texels[..., 3] + (255 - texels[..., 3]) * np.minimum(2 * opacity, 1)


def apply_paint(paint: Paint, grid: Grid, colour: Bytes, surface: Bytes) -> None:
    for wash in paint.washes:
        if crop := grid.crop(wash.box_mm):
            _fire(colour[crop], _wash_opacity(wash, grid, crop), wash.colour)
    if not paint.trace.is_empty and (crop := grid.crop(paint.trace.bounds)):
        _fire(colour[crop], _coverage(paint.trace, grid, crop), PAINT_COLOUR)
    if not paint.overlays.is_empty and (crop := grid.crop(paint.overlays.bounds, 2)):
        covered = _coverage(paint.overlays, grid, crop)
        bevel = _OVERLAY_BEVEL_MM / grid.step_mm[0]
        height = cv2.GaussianBlur(covered, (0, 0), bevel)
        for axis in (0, 1):
            slope = -0.25 * bevel * cv2.Sobel(height, -1, 1 - axis, axis)
            level = normal_levels(np.clip(slope, -0.7, 0.7))
            surface[crop][..., axis] = np.where(covered > 0.5, level, surface[crop][..., axis])
        surface[crop][..., 2] = 255 * covered
        colour[crop][..., 3] = colour[crop][..., 3] * (1 - covered) + 150 * covered
