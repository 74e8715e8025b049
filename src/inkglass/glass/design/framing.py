"""Which part of the photo a panel shows, and how large it is."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Bytes, Floats
from inkglass.errors import InkglassError
from inkglass.faces import Face
from inkglass.glass.design.regions import depth_within
from inkglass.glass.design.rules import LIMB_RADIUS, limit_scale
from inkglass.glass.design.segmentation import with_area
from inkglass.glass.design.settings import SIDE_RANGE_MM, DesignSettings, side_mm, sides_mm
from inkglass.glass.panel import Box

DEFAULT_SIDE_MM = 500.0


def cropped(image: NDArray[Any], box: Box) -> NDArray[Any]:
    """`box` is in fractions of the image. At least one pixel remains."""
    left, top, right, bottom = np.rint(np.multiply(box, image.shape[1::-1] * 2)).astype(int)
    left, top = min(left, image.shape[1] - 1), min(top, image.shape[0] - 1)
    return image[top : max(bottom, top + 1), left : max(right, left + 1)]


def as_box(sides: Floats) -> Box:
    left, top, right, bottom = np.ravel(sides).tolist()
    return left, top, right, bottom


def nested(inner: Box, outer: Box) -> Box:
    """A box in fractions of `outer`, in the units of `outer` itself."""
    corner, far = np.reshape(outer, (2, 2))
    return as_box(corner + np.reshape(inner, (2, 2)) * (far - corner))


def within(inner: Box, outer: Box) -> Box:
    """A box in the units of `outer`, in fractions of it."""
    corner, far = np.reshape(outer, (2, 2))
    return as_box((np.reshape(inner, (2, 2)) - corner) / (far - corner))


def face_within(face: Face, box: Box, width: float = 1, height: float = 1) -> Face:
    """A face in the coordinates that run from 0 to `width` and `height` across `box`."""
    across, down = width / (box[2] - box[0]), height / (box[3] - box[1])
    left, top = (face.left - box[0]) * across, (face.top - box[1]) * down
    return replace(face, left=left, top=top, width=face.width * across, height=face.height * down)


def frame_cutout(cutout: Bytes, settings: DesignSettings) -> tuple[Box, tuple[float, float]]:
    """The box round as much of a suncatcher's subject as can be glass, and its finished size."""
    left, top, width, height = cv2.boundingRect(cutout)
    limb_mm = LIMB_RADIUS * limit_scale(settings.limits)
    limb = limb_mm * width / finished_size(width / height, settings, whole=True)[0]
    core = depth_within(cutout > 0) > limb
    count, parts = cv2.connectedComponents(core.view(np.uint8))
    if count > 1:
        far = parts != np.bincount(parts[core]).argmax()
        body = cv2.distanceTransform(far.view(np.uint8), cv2.DIST_L2, 5) <= limb + 1
        left, top, width, height = cv2.boundingRect(cutout * body)
    box = np.array([left, top, left + width, top + height]) / (cutout.shape[::-1] * 2)
    return as_box(box), finished_size(width / height, settings, whole=True)


def frame_photo(
    photo: Bytes, faces: list[Face], subject: Bytes | None, settings: DesignSettings
) -> tuple[Box, tuple[float, float]]:
    """The largest box of the panel's proportions, round what matters, and the finished size."""
    aspect = photo.shape[1] / photo.shape[0]
    size_mm = finished_size(aspect, settings, whole=False)
    kept = np.minimum(1, (size_mm[0] / size_mm[1] / aspect) ** np.array([1, -1]))
    if kept.min() > 0.999:
        return (0.0, 0.0, 1.0, 1.0), size_mm
    corner = np.clip(_centre_of_interest(photo, faces, subject, kept) - kept / 2, 0, 1 - kept)
    return as_box(np.array([corner, corner + kept])), size_mm


def finished_size(aspect: float, settings: DesignSettings, whole: bool) -> tuple[float, float]:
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
            f"this picture would make a panel of {width:.3g} by {height:.4g} mm, and a side must "
            "be from 20 mm to 5 m: choose another width, or a panel size to crop it to"
        )
    return width, height


def _centre_of_interest(
    photo: Bytes, faces: list[Face], mask: Bytes | None, kept: Floats
) -> Floats:
    """Where a window of the `kept` fractions holds most faces, subject or colourful detail."""
    if mask is None:
        small = with_area(photo, 40_000).astype(np.float32)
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
