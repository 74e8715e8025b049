"""The photo as a glass painter uses it: enlarged patches, and shapes traced from them."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.design.framing import as_box
from inkglass.glass.design.segmentation import resized
from inkglass.glass.panel import Box, Wash


@dataclass(frozen=True)
class Brushwork:
    trace: list[Polygon]
    washes: list[Wash]


@dataclass(frozen=True)
class Patch:
    """Part of the photo, at a size of its own."""

    box: Box
    """In working pixels."""
    box_mm: Box
    colours: Bytes

    @property
    def lab(self) -> Floats:
        lab = cv2.cvtColor(self.colours, cv2.COLOR_RGB2Lab)
        return np.asarray(lab * np.array([100 / 255, 1, 1], np.float32), np.float32)

    @property
    def places(self) -> tuple[Floats, Floats]:
        """The x of each column, (1, W), and the y of each row, (H, 1), in working pixels."""
        x, y = (
            self.box[axis] + (np.arange(n) + 0.5) * (self.box[axis + 2] - self.box[axis]) / n
            for axis, n in enumerate(self.colours.shape[1::-1])
        )
        return x[None].astype(np.float32), y[:, None].astype(np.float32)

    def sample(self, image: Floats | Ints | Mask) -> Floats:
        """An (H, W) image of the working size, under each of our pixels."""
        x, y = self.places
        rows, columns = y[:, 0].astype(int), x[0].astype(int)
        return np.asarray(
            image.take(rows, 0, mode="clip").take(columns, 1, mode="clip"), np.float32
        )

    def wash(self, opacity: Floats, colour: tuple[int, int, int]) -> Wash:
        return Wash(self.box_mm, np.rint(255 * np.clip(opacity, 0, 1)).astype(np.uint8), colour)

    def shapes(self, depth: Floats, least_pixels: float) -> list[Polygon]:
        """Where `depth` is positive, in millimetres."""
        fine = cv2.resize(depth.astype(np.float32), None, fx=2, fy=2) > 0
        contours, family = cv2.findContours(
            fine.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE
        )
        corner = np.array(self.box_mm[:2])
        step = (self.box_mm[2:] - corner) / fine.shape[::-1]
        rings: dict[int, list[Floats]] = {}
        for number, contour in enumerate(contours):
            parent = int(family[0, number, 3])
            large = cv2.contourArea(contour) > 4 * (least_pixels if parent < 0 else 1.5)
            if large and (parent < 0 or parent in rings):
                ring = np.concatenate([contour[-3:, 0], contour[:, 0], contour[:3, 0]]) + 0.5
                ring = corner + step * cv2.GaussianBlur(ring, (1, 7), 0)[3:-3]
                rings.setdefault(number if parent < 0 else parent, []).append(ring)
        traced = [Polygon(shell, holes) for shell, *holes in rings.values()]
        return list(polygons_of(shapely.make_valid(shapely.simplify(traced, 0.2 * step[0]))).geoms)


@dataclass(frozen=True)
class Easel:
    photo: Bytes
    """(H, W, 3), covering the panel's rectangle, at any size."""
    size: tuple[int, int]
    """The width and height of that rectangle in working pixels."""
    size_mm: tuple[float, float]

    def patch(self, box: Floats, zoom: float) -> Patch:
        """`box` is in working pixels, and `zoom` is how many of the patch's go to one of them."""
        limits = np.array(self.photo.shape[1::-1])
        ratio = limits / self.size
        near = np.clip(np.floor(box[:2] * ratio), 0, limits - 1).astype(int)
        far = np.clip(np.ceil(box[2:] * ratio), near + 1, limits).astype(int)
        width, height = np.maximum(2, np.rint((far - near) / ratio * zoom)).astype(int).tolist()
        colours = resized(self.photo[near[1] : far[1], near[0] : far[0]], width, height)
        corners = np.array([near, far])
        return Patch(as_box(corners / ratio), as_box(corners / limits * self.size_mm), colours)


def blur(image: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma), np.float32)


def polygons_of(shapes: object) -> MultiPolygon:
    """The parts of some geometries that have area."""
    parts = shapely.get_parts(shapely.get_parts(np.asarray(shapes, object)))
    return MultiPolygon([part for part in parts if isinstance(part, Polygon) and part.area])
