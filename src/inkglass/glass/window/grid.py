"""The pixels that are being baked, as places on the panel."""

from typing import NamedTuple

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats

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
        first_row, last_row = self.y_mm.searchsorted([top - pad, bottom + pad]).tolist()
        first, last = self.x_mm.searchsorted([left - pad, right + pad]).tolist()
        return (
            np.s_[first_row:last_row, first:last] if first_row < last_row and first < last else None
        )

    def part(self, crop: Crop) -> "Grid":
        return Grid(self.x_mm[crop[1]], self.y_mm[crop[0]], self.step_mm)

    @property
    def corner_mm(self) -> Floats:
        """The centre of the first pixel."""
        return np.array([self.x_mm[0], self.y_mm[0]], float)

    def sample(self, image: Bytes, box_mm: tuple[float, ...], flags: int, border: int) -> Bytes:
        """An image that covers `box_mm`, at these pixels. `flags` and `border` are OpenCV's."""
        left, top, right, bottom = box_mm
        per_mm = np.array(image.shape[1::-1]) / [right - left, bottom - top]
        shift = (self.corner_mm - [left, top]) * per_mm - 0.5
        source = np.column_stack([np.diag(per_mm * self.step_mm), shift])
        size, flags = (len(self.x_mm), len(self.y_mm)), flags | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(image, source, size, None, flags, border), np.uint8)
