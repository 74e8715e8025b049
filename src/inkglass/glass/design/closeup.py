"""Closing in on a lone subject that is too small for glass to show.

A patch is novel if it is sharp and nothing in the picture's margin looks like it. When one small,
bold shape holds nearly all the novelty, the rest is blur or more of the same, and can be spared.
"""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats
from inkglass.glass.design.drawings import disc, is_drawing
from inkglass.glass.design.easel import blur
from inkglass.glass.design.framing import as_box, cropped
from inkglass.glass.design.segmentation import edges_of, slopes, to_luv, with_area
from inkglass.glass.design.subject import focus_of
from inkglass.glass.design.sun import find_sun
from inkglass.glass.panel import Box

_PIXELS, _FOCUS_PIXELS = 30_000, 180_000
_PATCHES = np.s_[1::3, 1::3]
_MARGIN = 0.1
_ORDINARY = 10.0  # Luv units between patches of one texture
_MOST_SPARED = 0.35  # the mean novelty of what is left out
_ROOM = 2.7  # a close-up's side over its subject's
_CLOSEST, _WIDEST = 0.3, 0.8  # of the frame's side


def lone_subject(photo: Bytes) -> Box | None:
    """The box round it, in fractions of the photo."""
    if photo[..., 0].size < _FOCUS_PIXELS or max(photo.shape[:2]) > 4 * min(photo.shape[:2]):
        return None
    luv, finer = to_luv(with_area(photo, _PIXELS)), with_area(photo, _FOCUS_PIXELS)
    focus = blur(focus_of(finer, luv.shape[1], luv.shape[0]), 1.4)
    sharp = focus[_PATCHES] / (np.quantile(focus[_PATCHES], 0.995) + 1e-3)
    novelty = _novelty(luv, focus) * np.minimum(2 * sharp, 1)
    striking = cv2.blur(novelty * _boldness(luv)[_PATCHES], (3, 3))
    if striking.max() < _ORDINARY:
        return None
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(_shapes(striking / striking.max()))
    part = int(parts.flat[striking.argmax()])
    corner, size = boxes[part, :4].reshape(2, 2) / striking.shape[::-1]
    subject = as_box(np.array([corner, corner + size]))

    # A photographer who blurs most of a picture has already said where to look.
    needed = 0.72 if (sharp < 0.12).mean() > 0.5 else 0.9
    if (striking[parts == part] ** 2).sum() < needed * (striking**2).sum():
        return None
    if (kept := close_up((0, 0, 1, 1), subject)) is None:
        return None
    spared = np.ones(novelty.shape, bool)
    cropped(spared, kept)[:] = False
    if novelty[spared].mean() > _MOST_SPARED or find_sun(luv[..., 0]) is not None:
        return None
    return None if is_drawing(luv := to_luv(finer), edges_of(luv)) else subject


def close_up(frame: Box, subject: Box, aspect: float = 1) -> Box | None:
    """A smaller box round the `subject`, unless that fills the `frame` well.

    It keeps the frame's proportions or, given their `aspect`, comes as near to a square as it can.
    """
    (near, far), (first, last) = np.reshape([frame, subject], (2, 2, 2))
    needed = _ROOM * (last - first) / (far - near)
    share = max(_CLOSEST, needed.max())
    if share > _WIDEST:
        return None
    size = np.maximum(needed, share * np.minimum(1, [1 / aspect, aspect])) * (far - near)
    # The subject keeps its place in the frame, as far as it can with a margin round it.
    middle = (first + last) / 2
    corner = middle - size * np.clip((middle - near) / (far - near), 0.36, 0.64)
    corner = np.clip(corner, 0, 1 - size)
    return as_box(np.array([corner, corner + size]))


def _shapes(striking: Floats) -> Bytes:
    """1 where `striking` is high, or else fairly high round a broad shape and not just a line."""
    faint = (striking > 0.06).astype(np.uint8)
    outlines, _ = cv2.findContours(faint, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(faint, outlines, -1, 1, cv2.FILLED)
    broad = cv2.morphologyEx(faint, cv2.MORPH_OPEN, disc(3)) > 0
    return np.asarray(broad | (striking > 0.2), np.uint8)


def _novelty(luv: Floats, focus: Floats) -> Floats:
    """How much further each patch is from its nearest in the margin than is ordinary."""
    colours, block = luv * np.array([0.8, 1.2, 1.2], np.float32), np.ones((5, 5), np.uint8)
    extremes = (0.6 * each(colours, block) for each in (cv2.dilate, cv2.erode))
    patches = np.dstack([cv2.blur(colours, (3, 3)), *extremes, 8 * np.log(focus + 0.5)])[_PATCHES]
    down, across = np.ceil(_MARGIN * np.array(patches.shape[:2])).astype(int)
    margin = np.ones(patches.shape[:2], bool)
    margin[down:-down, across:-across] = False
    inner, outer = patches[~margin], patches[margin]
    squared = ((outer**2).sum(axis=1) - 2 * inner @ outer.T).min(axis=1) + (inner**2).sum(axis=1)
    novelty = np.zeros(margin.shape, np.float32)
    novelty[~margin] = np.sqrt(np.maximum(squared, _ORDINARY**2)) - _ORDINARY
    return novelty


def _boldness(luv: Floats) -> Floats:
    """About 1 at a shape with contrast on several sides, and 0 along a horizon or a trunk."""
    dx, dy = slopes(blur(luv, 1.3))
    xx, xy, yy = (
        blur(np.einsum("ijk,ijk->ij", *pair), 4) for pair in ((dx, dx), (dx, dy), (dy, dy))
    )
    lesser = (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)  # the structure tensor's eigenvalue
    return np.asarray(np.minimum(np.sqrt(np.maximum(lesser, 0)) / 4, 1))
