"""The photo laid on the panel: its size and crop, and the scale at which we design.

Design lengths are millimetres on a stand-in panel, scaled so that its narrowest piece is 6 mm wide
or more and its average piece at most 60 mm across. So one set of constants suits every size.
"""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.errors import InkglassError
from inkglass.faces import Face
from inkglass.files.images import ImageSource, read_image
from inkglass.glass.design.portraits import SEARCH_PIXELS, large_faces
from inkglass.glass.design.regions import resize_labels
from inkglass.glass.design.segmentation import PAPER_PIXELS, on_white, resized
from inkglass.glass.design.settings import (
    CUTTING_LIMITS,
    SIDE_RANGE_MM,
    DesignSettings,
    face_box,
    side_mm,
    sides_mm,
)

DEFAULT_SIDE_MM = 500.0
DETAIL_PIXELS = 520_000


@dataclass(frozen=True)
class Canvas:
    size_mm: tuple[float, float]
    scale: float
    """Millimetres in one design length."""
    photo: Bytes
    """(H, W, 3) at the working size. It covers the panel's rectangle, as do the other images."""
    detail: Bytes
    """A larger copy, to paint from."""
    cutout: Mask | None
    """The subject, if transparency surrounds it."""
    faces: tuple[Face, ...]
    """In working pixels. The user's marks have an infinite score."""
    marked: Mask | None
    """The user's rough mask of the subject."""
    labels: Ints | None
    """The user's own regions."""

    @property
    def size(self) -> Floats:
        """Width and height in design lengths."""
        return np.divide(self.size_mm, self.scale)

    @property
    def pixel(self) -> Floats:
        """A working pixel's width and height in design lengths."""
        return self.size / self.photo.shape[1::-1]

    def pixels(self, length: float) -> float:
        return length / float(self.pixel.mean())


def read_mask(source: ImageSource | Mask) -> Bytes:
    """255 on the subject: the opaque part of the image, or whichever tone the margin is not."""
    image = read_image(source, enough_pixels=200_000)  # type: ignore[arg-type]
    if image.shape[2] == 4:
        marked = image[..., 3] > image[..., 3].max() // 2
    else:
        level = on_white(image).max(axis=2)
        marked = level > (int(level.min()) + int(level.max())) // 2
        if marked[0].mean() + marked[:, 0].mean() + marked[:, -1].mean() > 2.4:
            marked = ~marked
    if not marked.any():
        raise InkglassError("the subject mask marks nothing: paint the subject white on black")
    return marked.astype(np.uint8) * np.uint8(255)


def lay_out(image: Bytes, settings: DesignSettings, mask: Bytes | None = None, labels: Ints | None = None) -> Canvas:
    """Fit an RGB or RGBA `image` to the panel. `mask` is the user's subject, 255 where it is."""
    whole, cutout = on_white(image), _cutout(image)
    photo = _with_area(whole, min(DETAIL_PIXELS, whole[..., 0].size))
    faces = _faces(photo, settings)
    crop = (0.0, 0.0, 1.0, 1.0)
    if cutout is not None and settings.shape == "auto":
        left, top, width, height = cv2.boundingRect(cutout)
        crop = _box(np.array([left, top, left + width, top + height]) / (cutout.shape[::-1] * 2))
        size_mm = _finished_size(width / height, settings, whole=True)
    else:
        aspect = image.shape[1] / image.shape[0]
        size_mm = _finished_size(aspect, settings, whole=False)
        kept = np.minimum(1, (size_mm[0] / size_mm[1] / aspect) ** np.array([1, -1]))
        if kept.min() < 0.999:
            centre = _centre_of_interest(photo, faces, cutout if mask is None else mask, kept)
            corner = np.clip(centre - kept / 2, 0, 1 - kept)
            crop = _box(np.concatenate([corner, corner + kept]))

    area_mm2 = size_mm[0] * size_mm[1]
    scale = max(limit_scale(settings), np.sqrt(area_mm2 / settings.pieces) / 60)
    scale = min(scale, max(limit_scale(settings), max(size_mm) / 300))
    pixels = np.clip(area_mm2 / scale**2 / 0.9**2, 150_000, 2_000_000)
    pixels = min(pixels, 200_000 * max(1, settings.pieces / 250))
    pixels = PAPER_PIXELS if settings.method == "paper" else pixels
    width, height = (max(8, round(side * np.sqrt(pixels / area_mm2))) for side in size_mm)
    detail = cropped(photo, crop)
    if detail.shape[1] < 1.3 * width:
        detail = resized(cropped(whole, crop), round(1.5 * width), round(1.5 * height))
    across, down = width / (crop[2] - crop[0]), height / (crop[3] - crop[1])
    faces = [
        Face((f.left - crop[0]) * across, (f.top - crop[1]) * down, f.width * across,
             f.height * down, f.score)
        for f in faces
    ]  # fmt: skip
    faces = [f for f in faces if 0 < f.at(0.5, 0.5)[0] < width and 0 < f.at(0.5, 0.5)[1] < height]
    solid, marked = (m if m is None else resized(cropped(m, crop), width, height) > 127 for m in (cutout, mask))
    if labels is not None:
        small = resize_labels(cropped(labels, crop), width, height)
        labels = np.unique(small, return_inverse=True)[1].reshape(small.shape)
    working = resized(detail, width, height)
    return Canvas(size_mm, float(scale), working, detail, solid, tuple(faces), marked, labels)


def limit_scale(settings: DesignSettings) -> float:
    """How much coarser the cutting limits are than those for hand cutting."""
    return max(CUTTING_LIMITS[settings.limits].width_mm, 4) / 6


def cropped(image: NDArray[Any], crop: tuple[float, float, float, float]) -> NDArray[Any]:
    left, top, right, bottom = np.rint(np.multiply(crop, image.shape[1::-1] * 2)).astype(int)
    left, top = min(left, image.shape[1] - 1), min(top, image.shape[0] - 1)
    return image[top : max(bottom, top + 1), left : max(right, left + 1)]


def _box(sides: Floats) -> tuple[float, float, float, float]:
    left, top, right, bottom = sides.tolist()
    return left, top, right, bottom


def _with_area(image: Bytes, pixels: float) -> Bytes:
    factor = np.sqrt(pixels / (image.shape[0] * image.shape[1]))
    return resized(image, *(max(1, round(side * factor)) for side in image.shape[1::-1]))


def _finished_size(aspect: float, settings: DesignSettings, whole: bool) -> tuple[float, float]:
    """A subject that must stay `whole` is made to fit within the requested size."""
    aspect = 1.0 if settings.shape == "round" else aspect
    if settings.panel:
        width, height = sides_mm(settings.panel)
        if not whole and settings.shape != "round":
            return width, height
        width = min(width, height * aspect)
    else:
        width = side_mm(settings.width) if settings.width else DEFAULT_SIDE_MM * min(1, aspect)
    height = width / aspect
    if min(width, height) < SIDE_RANGE_MM[0] or height > SIDE_RANGE_MM[1]:
        raise InkglassError(
            f"this picture would make a panel of {width:.3g} by {height:.4g} mm, and a side must be "
            "from 20 mm to 5 m: choose another width, or a panel size to crop it to"
        )
    return width, height


def _cutout(image: Bytes) -> Bytes | None:
    """255 within the opaque parts, if transparency lies round them and they could be one panel."""
    if image.shape[2] == 3:
        return None
    opaque = (image[..., 3] > 127).astype(np.uint8)
    outlines, _ = cv2.findContours(opaque, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    areas = np.array([cv2.contourArea(outline) for outline in outlines])
    if areas.max() <= 0.9 * areas.sum() or areas.max() < 0.02 * opaque.size:
        return None
    filled = np.zeros_like(opaque)
    cv2.drawContours(filled, outlines, int(areas.argmax()), 255, cv2.FILLED)
    return None if np.count_nonzero(filled) > 0.995 * filled.size else filled


def _faces(photo: Bytes, settings: DesignSettings) -> list[Face]:
    """In fractions of the photo: the user's marks, then found faces that they do not cover."""
    if settings.method == "paper":
        return []
    boxes = [face_box(box) for box in settings.face]
    faces = [Face(x, y, right - x, bottom - y, np.inf) for x, y, right, bottom in boxes]
    small = _with_area(photo, SEARCH_PIXELS)
    height, width = small.shape[:2]
    for f in large_faces(small):
        face = Face(f.left / width, f.top / height, f.width / width, f.height / height, f.score)
        x, y = face.at(0.5, 0.5)
        if not any(left < x < right and top < y < bottom for left, top, right, bottom in boxes):
            faces.append(face)
    return faces


def _centre_of_interest(photo: Bytes, faces: list[Face], mask: Bytes | None, kept: Floats) -> Floats:
    """Where a window of the `kept` fractions holds most faces, subject or colourful detail."""
    if mask is None:
        small = _with_area(photo, 40_000).astype(np.float32)
        sharp = np.abs(small - cv2.GaussianBlur(small, (0, 0), 1)).sum(axis=2)
        unusual = np.abs(small - np.median(small, axis=(0, 1))).sum(axis=2)
        interest = cv2.GaussianBlur(sharp, (0, 0), 4) * unusual
    else:
        interest = mask.astype(np.float32)
    interest = cv2.resize(interest, (100, 100), interpolation=cv2.INTER_AREA) + 1e-6
    along = (np.arange(100) + 0.5) / 100
    centre = []
    for axis in (0, 1):
        profile = interest.sum(axis=axis) * (1.2 - np.abs(along - 0.5))
        profile /= profile.sum()
        for face in faces:
            profile[np.clip(int(100 * face.at(0.5, 0.8)[axis]), 0, 99)] += 2
        window = np.maximum(0, 1 - (2 * (along[:, None] - along) / kept[axis]) ** 2)
        centre.append(along[np.argmax(window @ profile)])
    return np.array(centre)
