"""The photo laid on the panel: its size, crop and outline, and the scale that we design at."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely import Polygon

from inkglass.arrays import Bytes, Floats, Mask
from inkglass.errors import InkglassError
from inkglass.glass.design.segmentation import PAPER_PIXELS, on_white, resized
from inkglass.glass.design.settings import SIDE_RANGE_MM, DesignSettings, side_mm, sides_mm

DEFAULT_SIDE_MM = 500.0


@dataclass(frozen=True)
class Canvas:
    photo: Bytes
    """(H, W, 3) at the working size. It covers the panel's rectangle."""
    size_mm: tuple[float, float]


def lay_out(image: Bytes, settings: DesignSettings) -> Canvas:
    height, width = image.shape[:2]
    scale = (
        side_mm(settings.width) / width if settings.width else DEFAULT_SIDE_MM / max(width, height)
    )
    shrink = np.sqrt(width * height / PAPER_PIXELS)
    photo = resized(on_white(image), max(1, round(width / shrink)), max(1, round(height / shrink)))
    return Canvas(photo, (width * scale, height * scale))
