"""Painting what lies within the subject's pieces: eyes, stripes, veins, the line of a mouth.

A marking is darker than the picture on both sides of it, so a morphological closing finds it and
ignores the plain edges that seams already draw. It is combed along the picture's own flow, which
makes a brush stroke of it (after Kang and others, "Coherent line drawing", 2007). Only the most
telling strokes are traced. A wash takes each piece down from its lights to the picture's own shade.
"""

import cv2
import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.contours import combed, grain_of
from inkglass.glass.design.drawings import disc
from inkglass.glass.design.easel import Brushwork, Easel, blur
from inkglass.glass.design.regions import means

_PIXELS_ACROSS = 680  # the side of a square panel
_WIDEST = 8
_BOLD_MM, _STRAY_MM = 5.0, 2.5
_MOST_STROKES, _MOST_OVERLAYS = 60, 10
_SHADE_COLOUR = (40, 24, 16)


def paint_markings(
    easel: Easel, labels: Ints, traced: Floats, shaded: Floats, kiln: bool
) -> Brushwork:
    """`labels` are the pieces. `traced` and `shaded` say how strongly to do each, about 1 at most.
    All are (H, W), at the working size."""
    left, top, width, height = cv2.boundingRect((shaded > 0).view(np.uint8))
    if not width:
        return Brushwork([], [])
    zoom = _PIXELS_ACROSS / np.sqrt(labels.size)
    patch = easel.patch(np.array([left, top, left + width, top + height]), zoom)
    weight, seams = patch.sample(traced), patch.sample(_seams(labels))
    grey = cv2.cvtColor(patch.colours, cv2.COLOR_RGB2GRAY) * np.float32(0.86) + 35
    finer, light = combed(grey, *grain_of(grey, 2), (1, 2.5))
    pieces = patch.sample(labels + 1).astype(np.int32)
    mean, square = means(pieces, np.dstack([light, light * light])).T
    glass = (mean + 0.75 * np.sqrt(np.maximum(square - mean**2, 0))).astype(np.float32)[pieces]
    closed = cv2.morphologyEx(light.astype(np.uint8), cv2.MORPH_CLOSE, disc(_WIDEST))
    valley = np.maximum(
        1 - light / np.minimum(blur(closed.astype(np.float32), 1.5), 1.1 * glass), 0
    )
    # A dark line that a seam runs along is drawn already.
    drawn = cv2.dilate(blur(valley * seams, 2.5) / (blur(seams, 2.5) + 0.05), disc(2))
    valley = np.maximum(valley - drawn, 0)
    depth = valley * weight - 0.17 - 2.6 * cv2.blur(valley, (41, 41))

    count, strokes = cv2.connectedComponents((depth > 0).view(np.uint8), connectivity=4)
    on = strokes > 0
    area, force = (np.bincount(strokes[on], each, count) for each in (None, depth[on]))
    worth = force / np.maximum(area, 1) ** 0.3
    chosen = np.zeros(count, bool)
    chosen[np.argsort(-worth)[: _MOST_STROKES if kiln else _MOST_OVERLAYS]] = True
    chosen &= worth > (1.0 if kiln else 2.0)
    kept = cv2.dilate(chosen[strokes].view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    trace = patch.shapes(np.where(kept, depth, -0.1), 6)
    if not kiln:
        return Brushwork(trace, [])
    strength = patch.sample(shaded)
    passed = np.clip((finer - 20) / (glass - 20) + 0.04, 0.01, 1) ** (2.6 * strength)
    passed *= 1 - 1.2 * np.clip(valley - 0.04, 0, 0.3) * strength
    return Brushwork(trace, [patch.wash(np.minimum(1 - passed, 0.9), _SHADE_COLOUR)])


def paint_tips(easel: Easel, subject: Mask, bare: Mask) -> Brushwork:
    """Dark points, such as a beak's, that run on beyond the `subject`'s glass, being too fine."""
    left, top, width, height = cv2.boundingRect(subject.view(np.uint8))
    per_mm = easel.size[0] / easel.size_mm[0]
    reach = 0.06 * np.sqrt(subject.size)
    box = np.array([left, top, left + width, top + height]) + reach * np.array([-1, -1, 1, 1])
    patch = easel.patch(box, 1)
    beyond = cv2.distanceTransform((patch.sample(subject) == 0).view(np.uint8), cv2.DIST_L2, 3)
    light = cv2.cvtColor(patch.colours, cv2.COLOR_RGB2GRAY)
    around = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    depth = 0.62 - blur(light + np.float32(20), 0.6) / (around + np.float32(20))
    free = (beyond > 0) & (patch.sample(bare) == 0)
    count, parts = cv2.connectedComponents(((depth > 0) & free).view(np.uint8))
    area, near, far = (
        np.bincount(parts[where], minlength=count)
        for where in (parts > 0, (parts > 0) & (beyond < 3), (parts > 0) & (beyond > 4 * per_mm))
    )
    on_light = np.bincount(parts.ravel(), around.ravel(), count) > 100 * area
    tips = (near > 0) & (far > 0.3 * area) & (area > 6 * per_mm**2) & on_light
    kept = cv2.dilate(tips[parts].view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return Brushwork(patch.shapes(np.where(kept, depth + 0.08, -0.2), 3), [])


def paint_ink(easel: Easel, labels: Ints, ink: Mask, kiln: bool) -> Brushwork:
    """The lines of a drawing that no seam stands for.

    With a `kiln`, bold lines also keep their weight, and black keeps its shape on lighter glass.
    """
    patch = easel.patch(np.array([0, 0, *easel.size]), 1)
    per_mm = easel.size[0] / easel.size_mm[0]
    grey, pieces = patch.lab[..., 0], patch.sample(labels + 1).astype(np.int32)
    lines = patch.sample(ink) > 0
    lit, dark = means(pieces, np.dstack([(grey > 28) & ~lines, (grey <= 28) & ~lines])).T
    lines |= (grey < 18) & (pieces > 0) & kiln
    lines &= (lit >= dark)[pieces]  # On dark glass, paint is only a blot.
    seams = _seams(pieces).view(np.uint8)
    off_seams = cv2.distanceTransform(1 - seams, cv2.DIST_L2, 3) > _STRAY_MM * per_mm
    bold = cv2.morphologyEx(lines.view(np.uint8), cv2.MORPH_OPEN, disc(_BOLD_MM / 2 * per_mm)) > 0
    stray = cv2.dilate((lines & ~bold & off_seams).view(np.uint8), disc(_STRAY_MM * per_mm)) > 0
    kept = lines & (stray | (cv2.dilate(bold.view(np.uint8), disc(2)) > 0) & kiln)
    depth = blur(kept.astype(np.float32), 0.8) - 0.45
    return Brushwork(patch.shapes(depth, (14 if kiln else 40) * per_mm**2), [])


def _seams(labels: Ints) -> Mask:
    pieces, block = labels.astype(np.float32), np.ones((4, 4), np.uint8)
    return np.asarray(cv2.morphologyEx(pieces, cv2.MORPH_GRADIENT, block) > 0)
