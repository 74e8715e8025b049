"""Painting a face so that the person can be recognised.

The wash is the photo's darkness relative to the glass under it, brushed along the face's own forms
in a few coats. The trace is the floor of its deepest valleys about the eyes, nose and mouth, and a
tapering stroke for each long crease.
"""

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.faces import Face
from inkglass.glass.design.contours import combed, grain_of
from inkglass.glass.design.easel import Brushwork, Easel, blur

_FACE_PIXELS = 230
_MAT = 0.17  # A painter builds up shade in coats, each about this dark.
_SHADING_COLOUR = (52, 24, 12)
_ROUGE_COLOUR = (214, 52, 72)


def paint_likeness(easel: Easel, glass: Mask, face: Face, kiln: bool) -> Brushwork:
    """`glass` is (H, W), at the working size, and true on the face's pieces."""
    left, top, width, height = cv2.boundingRect(glass.view(np.uint8))
    zoom = _FACE_PIXELS / max(width, 0.7 * height)
    patch = easel.patch(np.array([left - 2, top - 2, left + width + 2, top + height + 2]), zoom)
    inside, lab = patch.sample(glass), patch.lab
    cover = np.clip(3 * blur(inside, max(1, zoom)) - 0.5, 0, 1)
    light = unsmoothed = lab[..., 0] + 6
    for _ in range(2):
        light = np.asarray(cv2.bilateralFilter(light, 7, 7, 3), np.float32)
    columns, rows = patch.places

    def near(across: float, down: float, wide: float, tall: float) -> Floats:
        x, y = face.at(across, down)
        offsets = (columns - x) / (wide * face.width), (rows - y) / (tall * face.height)
        return np.asarray(np.exp(-(np.hypot(*offsets) ** 4)), np.float32)

    if not face.loose:
        mouth = near(0.5, 0.75, 0.26, 0.14)
        eyes = np.maximum(near(0.29, 0.25, 0.23, 0.2), near(0.71, 0.25, 0.23, 0.2))
        features = np.maximum.reduce([eyes, near(0.5, 0.56, 0.18, 0.12), mouth])
    else:
        mouth = features = near(0.5, 0.55, 0.42, 0.4)
    clear_of_lead = np.clip(4 * blur(inside, 4) - 3, 0, 1)
    features = features * clear_of_lead

    way = grain_of(light, 3.5)
    brushed = combed(light, *way, (1, 2.5, 5))[-1]
    light = brushed + 0.8 * features * (light - brushed)

    # Half of the broad shadow goes, since side light would otherwise blacken a cheek.
    broad = cv2.blur(light * inside, (61, 61)) / (cv2.blur(inside, (61, 61)) + 1e-4) + 1e-3
    levelled = light / np.sqrt(broad)
    shade = 1 - levelled / np.percentile(levelled[inside > 0], 85)
    shade -= 0.9 * _MAT / (2 * np.pi) * np.sin(2 * np.pi * shade / _MAT)
    valley = 1 - blur(light, 0.8 if kiln else 1.3) / blur(light, 4 if kiln else 6)
    depth = valley * features
    floor = max(0.07, np.percentile(depth[inside > 0], 96.5 if kiln else 94.5))
    trace = patch.shapes(depth - floor, 12 if kiln else 45)

    if kiln and not face.loose:
        fine = 1 - blur(unsmoothed, 0.9) / blur(unsmoothed, 2.6)
        crease = combed(fine, *way, (1, 2.5, 4))[-1] * clear_of_lead
        trace += patch.shapes(crease - max(0.035, np.percentile(crease[inside > 0], 93)), 14)

    redness = blur(lab[..., 1] - 0.5 * lab[..., 2], 1)
    rouge = (redness - np.percentile(redness[inside > 0], 70) - 2) / 22 * mouth
    opacity = (1 - np.clip(1 - shade - 0.6 * valley * features, 0, 1) ** 1.9) * 0.93
    washes = [patch.wash(opacity * cover, _SHADING_COLOUR)]
    if rouge.max() > 0.25:
        washes.append(patch.wash(np.minimum(rouge, 0.75) * cover, _ROUGE_COLOUR))
    return Brushwork(trace, washes)
