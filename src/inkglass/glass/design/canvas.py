"""The photo laid on the panel: its size and crop, and the scale at which we design.

Design lengths are millimetres on a stand-in panel, scaled so that its narrowest piece is 6 mm wide
or more and its average piece at most 60 mm across. So one set of constants suits every size.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.errors import InkglassError
from inkglass.faces import Face
from inkglass.files.images import ImageSource, read_image
from inkglass.glass.design.closeup import close_up, lone_subject
from inkglass.glass.design.framing import (
    cropped,
    face_within,
    finished_size,
    frame_cutout,
    frame_photo,
    nested,
    within,
)
from inkglass.glass.design.portraits import SEARCH_PIXELS, large_faces, unmarked
from inkglass.glass.design.regions import resize_labels
from inkglass.glass.design.rules import limit_scale
from inkglass.glass.design.segmentation import PAPER_PIXELS, on_white, resized, with_area
from inkglass.glass.design.settings import DesignSettings, fractions
from inkglass.glass.panel import Box

DETAIL_PIXELS = 520_000


@dataclass(frozen=True)
class Marks:
    """What the user adds to a photo. Each is (H, W), of any size, and covers the whole photo."""

    subject: Bytes | None = None
    """255 on the subject, roughly."""
    intricate: Bytes | None = None
    """255 where more pieces are wanted."""
    labels: Ints | None = None
    """The user's own regions."""


@dataclass(frozen=True)
class Canvas:
    size_mm: tuple[float, float]
    photo_box: Box
    """What the panel shows, in fractions of the whole photo."""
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
    intricate: Mask | None
    """Where the user wants more pieces."""
    labels: Ints | None
    """The user's own regions."""
    lone: Box | None
    """The small subject that we closed in on, in fractions of the panel."""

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

    def pixels_at(self, points: Floats) -> tuple[Ints, Ints]:
        """The rows and columns nearest (N, 2) points in design lengths."""
        pixels = np.clip(points / self.pixel, 0, np.subtract(self.photo.shape[1::-1], 1)).astype(
            int
        )
        return pixels[:, 1], pixels[:, 0]


def read_mask(source: ImageSource | Mask) -> Bytes:
    """255 on what is marked: true values, the opaque part, or whichever tone the margin is not."""
    if isinstance(source, np.ndarray) and source.dtype == bool:
        return np.ascontiguousarray(read_image(source.astype(float))[..., 0])
    image = read_image(source, enough_pixels=200_000)  # type: ignore[arg-type]
    if image.shape[2] == 4:
        marked = image[..., 3] > image[..., 3].max() // 2
    else:
        level = image.max(axis=2)
        marked = level > (int(level.min()) + int(level.max())) // 2
        if marked[0].mean() + marked[:, 0].mean() + marked[:, -1].mean() > 2.4:
            marked = ~marked
    return np.where(marked, 255, 0).astype(np.uint8)


def lay_out(source: ImageSource, settings: DesignSettings, marks: Marks) -> Canvas:
    """Read a photo, and fit it and the user's marks to the panel."""
    if marks.subject is not None and not marks.subject.any():
        raise InkglassError("the subject mask marks nothing: paint the subject white on black")
    crop = fractions(settings.crop or "0,0,1,1")
    share = (crop[2] - crop[0]) * (crop[3] - crop[1])
    image = cropped(read_image(source, enough_pixels=round(DETAIL_PIXELS / share)), crop)
    whole, cutout = on_white(image), _cutout(image)
    photo = with_area(whole, min(DETAIL_PIXELS, whole[..., 0].size))
    faces, lone = _faces(photo, settings, crop), None
    if cutout is not None and settings.shape == "auto" and settings.method != "paper":
        frame, size_mm = frame_cutout(cutout, settings)
    else:
        subject = cutout if marks.subject is None else cropped(marks.subject, crop)
        frame, size_mm = frame_photo(whole, faces, subject, settings)
        if cutout is None and not (settings.crop or faces or settings.method == "paper"):
            frame, size_mm, lone = _closed_in(frame, size_mm, photo, settings, marks)
    shown = nested(frame, crop)

    scale, width, height = _working_size(size_mm, settings)
    detail = cropped(photo, frame)
    if lone:
        enough = (1.4 * width) * (1.4 * height) * photo.size / detail.size
        whole = on_white(read_image(source, enough_pixels=round(enough)))
    if detail.shape[1] < 1.3 * width:
        detail = resized(cropped(whole, frame), round(1.5 * width), round(1.5 * height))
    faces = [face_within(face, frame, width, height) for face in faces]
    faces = [f for f in faces if 0 < f.at(0.5, 0.5)[0] < width and 0 < f.at(0.5, 0.5)[1] < height]

    def fitted(mask: Bytes | None, box: Box) -> Mask | None:
        return None if mask is None else resized(cropped(mask, box), width, height) > 127

    labels = None
    if marks.labels is not None:
        small = resize_labels(cropped(marks.labels, shown), width, height)
        labels = np.unique(small, return_inverse=True)[1].reshape(small.shape)
    return Canvas(
        size_mm,
        shown,
        scale,
        resized(detail, width, height),
        detail,
        fitted(cutout, frame),
        tuple(faces),
        fitted(marks.subject, shown),
        fitted(marks.intricate, shown),
        labels,
        lone,
    )


def _closed_in(
    frame: Box, size_mm: tuple[float, float], photo: Bytes, settings: DesignSettings, marks: Marks
) -> tuple[Box, tuple[float, float], Box | None]:
    """A close-up, its finished size and the lone subject's place, if nothing marked is left out."""
    subject = lone_subject(photo) if marks.labels is None else None
    aspect = 1 if settings.panel else size_mm[0] / size_mm[1]
    if subject is None or (closer := close_up(frame, subject, aspect)) is None:
        return frame, size_mm, None
    masks = (mask for mask in (marks.subject, marks.intricate) if mask is not None)
    if any(cropped(mask, closer).sum() < 0.95 * mask.sum() for mask in masks):
        return frame, size_mm, None
    left, top, right, bottom = within(closer, frame)
    size_mm = finished_size(aspect * (right - left) / (bottom - top), settings, whole=False)
    return closer, size_mm, within(subject, closer)


def _working_size(size_mm: tuple[float, float], settings: DesignSettings) -> tuple[float, int, int]:
    """Millimetres in a design length, then the working photo's width and height."""
    area_mm2 = size_mm[0] * size_mm[1]
    roomy = min(np.sqrt(area_mm2 / settings.pieces) / 60, max(size_mm) / 300)
    scale = max(limit_scale(settings.limits), float(roomy))
    pixels = np.clip(area_mm2 / scale**2 / 0.9**2, 150_000, 2_000_000)
    pixels = min(pixels, 200_000 * max(1, settings.pieces / 250))
    pixels = PAPER_PIXELS if settings.method == "paper" else pixels
    width, height = (max(8, round(side * np.sqrt(pixels / area_mm2))) for side in size_mm)
    return scale, width, height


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


def _faces(photo: Bytes, settings: DesignSettings, crop: Box) -> list[Face]:
    """In fractions of the cropped photo: the user's marks, then found faces that they miss."""
    if settings.method == "paper":
        return []
    marked = [
        face_within(Face.marked(left, top, right - left, bottom - top), crop)
        for left, top, right, bottom in map(fractions, settings.face)
    ]
    small = with_area(photo, SEARCH_PIXELS)
    found = [face_within(f, (0, 0, small.shape[1], small.shape[0])) for f in large_faces(small)]
    return [*marked, *unmarked(found, marked)]
