"""The glass in a phone photo of a sheet: off the table, square on, and clear of its label.

GrabCut (Rother and others, 2004) grows the middle of the photo. The result counts as a sheet only
if it is four-sided with a real edge along its sides, so a photo that is all glass stays whole.
"""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats
from inkglass.glass.library.colours import lab_from_srgb

_WORKING_SIDE = 160
_INSET = 0.035  # of the sheet, to lose its rough edge and its shadow


def shrunk(image: Bytes, side: int) -> Bytes:
    scale = min(1.0, side / max(image.shape))
    size = [max(1, round(length * scale)) for length in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _find_corners(small: Bytes) -> Floats | None:
    """(4, 2) corners of the sheet, clockwise from the top left."""
    height, width = small.shape[:2]
    marks = np.full((height, width), cv2.GC_PR_BGD, np.uint8)
    marks[height // 4 : -height // 4, width // 4 : -width // 4] = cv2.GC_PR_FGD
    marks[height * 2 // 5 : height * 3 // 5, width * 2 // 5 : width * 3 // 5] = cv2.GC_FGD
    cv2.setRNGSeed(1)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(small, marks, (0, 0, 0, 0), models[0], models[1], 4, cv2.GC_INIT_WITH_MASK)
    outline = max(
        cv2.findContours(marks & 1, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0],
        key=cv2.contourArea,
    )
    if len(cv2.convexHull(outline)) < 4:
        return None
    corners = cv2.approxPolyN(outline.astype(np.float32), 4, ensure_convex=True).reshape(-1, 2)
    area = cv2.contourArea(corners)
    if len(corners) != 4 or area < 0.06 * marks.size or cv2.contourArea(outline) < 0.8 * area:
        return None
    centre = corners.mean(axis=0)
    corners = corners[np.argsort(np.arctan2(*(corners - centre).T[::-1]))]

    lab, edges = lab_from_srgb(small), 0
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        outward = (end - start)[::-1] * [1, -1] / np.linalg.norm(end - start)
        along = np.linspace(start, end, 24)[2:-2]
        points = np.rint([along + 2.5 * outward, along - 2.5 * outward]).astype(int)
        framed = ((points >= 0) & (points < [width, height])).all(axis=(0, 2))
        if framed.mean() > 0.5:
            outside, inside = lab[points[:, framed, 1], points[:, framed, 0]]
            if np.quantile(np.linalg.norm(outside - inside, axis=1), 0.35) < 7:
                return None
            edges += 1
    # A table is more like itself than it is like the sheet, which a band of the glass is not.
    within = cv2.fillConvexPoly(np.zeros_like(marks), np.rint(corners).astype(np.int32), (1,)) > 0
    if not edges or within.mean() > 0.97:
        return None
    table = np.median(lab[~within], axis=0)
    own, sheet = (
        np.median(np.linalg.norm(lab[part] - table, axis=1)) for part in (~within, within)
    )
    return np.asarray(corners) if sheet > 1.8 * own else None


def _squared_up(photo: Bytes) -> tuple[Bytes, float]:
    """The sheet seen square on, and the share of its width and height that this shows."""
    small = shrunk(photo, _WORKING_SIDE)
    corners = _find_corners(small)
    if corners is None:
        return photo, 1.0
    corners = (corners + 0.5) * photo.shape[1] / small.shape[1] - 0.5
    sides = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    size = np.array([sides[0] + sides[2], sides[1] + sides[3]]) / 2
    square = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - _INSET) * size
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), square.astype(np.float32))
    kept = 1 - 2 * _INSET
    flat = cv2.warpPerspective(
        photo, warp, (size * kept).astype(int), None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT
    )
    return np.asarray(flat, np.uint8), kept


def _clear_of_labels(sheet: Bytes) -> Bytes:
    """A label is an oblong that is unlike the glass. The largest part beside it is kept."""
    lab = lab_from_srgb(shrunk(sheet, _WORKING_SIDE))
    apart = np.linalg.norm(lab - np.median(lab, axis=(0, 1)), axis=2)
    unlike = (apart > max(12, 3 * np.median(apart))).view(np.uint8)
    solid = cv2.morphologyEx(unlike, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    step = np.linalg.norm(cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((5, 5))), axis=2)
    height, width = apart.shape
    box = 0, 0, width, height
    for blob in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        area, rim = cv2.contourArea(blob), blob.reshape(-1, 2)
        oblong = area > 0.88 * np.prod(cv2.minAreaRect(blob)[1]) and area > 0.006 * apart.size
        if (
            oblong
            and np.median(step[rim[:, 1], rim[:, 0]]) > 0.7 * apart[rim[:, 1], rim[:, 0]].mean()
        ):
            (x0, y0), (x1, y1) = rim.min(axis=0) - 3, rim.max(axis=0) + 4
            left, top, right, bottom = box
            parts = [
                (left, top, min(x0, right), bottom),
                (left, top, right, min(y0, bottom)),
                (max(x1, left), top, right, bottom),
                (left, max(y1, top), right, bottom),
            ]
            best = max(parts, key=lambda part: (part[2] - part[0]) * (part[3] - part[1]))
            if min(best[2] - best[0], best[3] - best[1]) > 0.2 * min(height, width):
                box = best
    left, top, right, bottom = np.multiply(box, sheet.shape[1::-1] * 2) // ((width, height) * 2)
    return sheet[top:bottom, left:right]


def _without_glare(sheet: Bytes) -> Bytes:
    """A lamp or a window mirrored in the sheet is white, in glass that is nowhere else like it."""
    small = shrunk(sheet, 2 * _WORKING_SIDE)
    lab = lab_from_srgb(small)
    usual = np.median(lab, axis=(0, 1))
    apart = np.linalg.norm(lab - usual, axis=2)
    stray = (apart > max(12, 1.6 * np.quantile(apart, 0.8))) & (lab[..., 0] > usual[0] + 6)
    spots = cv2.dilate(stray.view(np.uint8), np.ones((5, 5), np.uint8))
    _, blobs, boxes, _ = cv2.connectedComponentsWithStats(spots)
    white = blobs[stray & (small.min(axis=2) > 225) & (apart > 35)]
    short = (boxes[:, 2:4] < 0.45 * np.array(small.shape[1::-1])).all(axis=1)  # unlike a streak
    glare = np.isin(blobs, white[short[white]]).view(np.uint8)
    if not glare.any():
        return sheet
    size = sheet.shape[1::-1]
    filled = cv2.resize(cv2.inpaint(small, glare, 4, cv2.INPAINT_TELEA), size)
    share = cv2.resize(cv2.blur(glare.astype(np.float32), (3, 3)), size)
    return np.asarray(
        cv2.blendLinear(filled, np.ascontiguousarray(sheet), share, 1 - share), np.uint8
    )


def _grain_runs_down(sheet: Bytes) -> bool:
    lab = lab_from_srgb(shrunk(sheet, _WORKING_SIDE))
    down, across = (np.abs(np.diff(lab, axis=axis)).mean() for axis in (0, 1))
    return bool(across > 1.05 * down)


def crop_to_glass(photo: Bytes) -> tuple[Bytes, tuple[float, float]]:
    """Bare glass with its grain running across, and the whole sheet's size in the same pixels."""
    sheet, kept = _squared_up(photo)
    glass = _without_glare(_clear_of_labels(sheet))
    size = sheet.shape[1] / kept, sheet.shape[0] / kept
    return (np.rot90(glass), size[::-1]) if _grain_runs_down(glass) else (glass, size)
