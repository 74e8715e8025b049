"""Line art and flat art, whose drawn lines become seams rather than pieces."""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask


def disc(radius: float) -> Bytes:
    side = 2 * max(1, round(radius)) + 1
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)), np.uint8)


def is_drawing(luv: Floats, edges: Floats) -> bool:
    """Whether a picture is flat colours that meet in sharp edges, with no shading or texture."""
    sharp = cv2.dilate((edges > 5).view(np.uint8), disc(3))
    textured = cv2.morphologyEx(sharp, cv2.MORPH_OPEN, np.ones((25, 25), np.uint8))
    shaded = np.count_nonzero((edges > 0.45) & (sharp == 0))
    flat = np.rint(luv[::2, ::2][sharp[::2, ::2] == 0] / 6).astype(int) + 32
    shares = np.sort(np.bincount(flat @ [4096, 64, 1]))[::-1] / max(1, len(flat))
    return bool(
        shaded < 0.15 * sharp.sum()
        and textured.sum() < 0.5 * sharp.sum()
        and shares[:12].sum() > 0.93
    )


def ink_of(luv: Floats, widest: float) -> Mask:
    """The drawn lines: whatever is much darker than both its sides, and at most `widest` pixels."""
    lightness = luv[..., 0].astype(np.uint8)
    paper = cv2.morphologyEx(lightness, cv2.MORPH_CLOSE, disc(widest / 2))
    greyish = np.hypot(luv[..., 1], luv[..., 2]) < 45
    return np.asarray((paper - lightness > 8 + 0.2 * paper) & greyish)
