"""Brushing the masks that `design_panel` takes as `subject` and `detail`."""

from collections.abc import Sequence

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats
from inkglass.errors import InkglassError
from inkglass.glass.editing.planar_map import Point, as_points


def brush_mask(
    mask: Bytes, points: Sequence[Point] | Floats, radius: float, *, erase: bool = False
) -> Bytes:
    """A copy of an (H, W) mask, with 255 along a stroke, or 0 to `erase`.

    `points` are fractions of the width and height, and `radius` is a fraction of the longer side.
    """
    if not 0 < radius <= 1:
        raise InkglassError(f"a brush's radius is above 0 and at most 1, not {radius}")
    pixels = (as_points(points) * mask.shape[::-1]).astype(np.int32)
    width = max(1, round(2 * radius * max(mask.shape)))
    brushed = np.array(mask, np.uint8, order="C")
    cv2.polylines(brushed, [np.vstack([pixels[:1], pixels])], False, 0 if erase else 255, width)
    return brushed
