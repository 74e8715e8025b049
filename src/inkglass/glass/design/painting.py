"""The paint layer: faces, and small telling details that are too fine for a piece of their own.

As on a real window, the features are traced in opaque line and shaded with a thin wash (after Doyle
and Mould, "Painted Stained Glass"). The wash is the photo's darkness relative to the glass under
it. The trace is the floor of its deepest valleys. Without a kiln, the trace alone is made bold
enough to cut from copper sheet.
"""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.faces import Face
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.details import Spot
from inkglass.glass.design.segmentation import resized
from inkglass.glass.panel import Paint, Wash

_FACE_PIXELS = 230
_SPOT_PIXELS = 16
_SHADING_COLOUR = (52, 24, 12)
_ROUGE_COLOUR = (214, 52, 72)
_THINNEST_OVERLAY_MM = 1.2


@dataclass(frozen=True)
class _Patch:
    """Part of the photo, enlarged to a standard size."""

    box_mm: tuple[float, float, float, float]
    lab: Floats
    labels: Ints

    @staticmethod
    def of(canvas: Canvas, labels: Ints, box: Floats, zoom: float) -> "_Patch":
        """`box` is in working pixels, and `zoom` is how many of ours go to one of them."""
        size = np.array(labels.shape[::-1] * 2)
        ratio = np.array(canvas.detail.shape[1::-1] * 2) / size
        left, top, right, bottom = sides = np.rint(np.clip(box, 0, size) * ratio).astype(int)
        box = sides / ratio
        width, height = np.maximum(2, np.rint((box[2:] - box[:2]) * zoom)).astype(int)
        colours = resized(canvas.detail[top:bottom, left:right], width, height)
        columns, rows = (
            (box[axis] + (np.arange(n) + 0.5) * (box[axis + 2] - box[axis]) / n).astype(int)
            for axis, n in enumerate((width, height))
        )
        lab = cv2.cvtColor(colours, cv2.COLOR_RGB2Lab) * np.float32([100 / 255, 1, 1])
        x0, y0, x1, y1 = (box / size * (canvas.size_mm * 2)).tolist()
        return _Patch((x0, y0, x1, y1), lab, labels[rows][:, columns])

    def wash(self, opacity: Floats, colour: tuple[int, int, int]) -> Wash:
        return Wash(self.box_mm, np.rint(255 * np.clip(opacity, 0, 1)).astype(np.uint8), colour)

    def shapes(self, depth: Floats, least_pixels: float) -> list[Polygon]:
        """Where `depth` is positive, in millimetres."""
        fine = cv2.resize(depth.astype(np.float32), None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC) > 0
        contours, family = cv2.findContours(fine.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        corner = np.array(self.box_mm[:2])
        step = (self.box_mm[2:] - corner) / fine.shape[::-1]
        rings: dict[int, list[Floats]] = {}
        for number, contour in enumerate(contours):
            parent = family[0, number, 3]
            if cv2.contourArea(contour) > 9 * (least_pixels if parent < 0 else 1.5):
                ring = contour[:, 0] + 0.5
                ring = sum(np.roll(ring, shift, axis=0) for shift in range(-2, 3)) / 5
                if parent < 0 or parent in rings:
                    rings.setdefault(number if parent < 0 else parent, []).append(corner + ring * step)
        return [Polygon(shell, holes).simplify(0.3 * step[0]).buffer(0) for shell, *holes in rings.values()]


def paint_panel(
    canvas: Canvas,
    labels: Ints,
    faces: list[tuple[Face, Ints]],
    spots: list[Spot],
    kiln: bool,
) -> Paint:
    """`labels` are the pieces, at the working size. Each face comes with the numbers of its own."""
    painted = [_paint_face(canvas, labels, face, pieces, kiln) for face, pieces in faces if len(pieces)]
    painted += [_paint_spot(canvas, labels, spot, kiln) for spot in spots]
    shapes = shapely.union_all([shape for each, _ in painted for shape in each])
    if kiln:
        return Paint(_polygons(shapes), tuple(wash for _, washes in painted for wash in washes))
    half = _THINNEST_OVERLAY_MM / 2
    bold = shapes.buffer(0.8 * half).buffer(-1.4 * half).buffer(half).simplify(0.05)
    return Paint(overlays=_polygons(bold))


def _polygons(shapes: shapely.Geometry) -> MultiPolygon:
    return MultiPolygon([p for p in shapely.get_parts(shapes) if isinstance(p, Polygon) and p.area])


def _blur(image: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma), np.float32)


def _paint_face(
    canvas: Canvas, labels: Ints, face: Face, pieces: Ints, kiln: bool
) -> tuple[list[Polygon], list[Wash]]:
    left, top, width, height = cv2.boundingRect(np.isin(labels, pieces).view(np.uint8))
    box = np.array([left - 2, top - 2, left + width + 2, top + height + 2])
    zoom = _FACE_PIXELS / max(width, 0.7 * height)
    patch = _Patch.of(canvas, labels, box, zoom)
    inside = np.isin(patch.labels, pieces).astype(np.float32)
    cover = np.clip(3 * _blur(inside, max(1, zoom)) - 0.5, 0, 1)
    light = patch.lab[..., 0] + 6
    for _ in range(2):
        light = cv2.bilateralFilter(light, 7, 7, 3)

    rows, columns = np.ogrid[: light.shape[0], : light.shape[1]]
    corner = np.maximum(box[:2], 0)

    def near(across: float, down: float, wide: float, tall: float) -> Floats:
        x, y = (face.at(across, down) - corner) * zoom
        distance = ((columns - x) / (wide * face.width * zoom)) ** 2 + ((rows - y) / (tall * face.height * zoom)) ** 2
        return np.asarray(np.exp(-(distance**2)), np.float32)

    if np.isfinite(face.score):
        mouth = near(0.5, 0.75, 0.26, 0.14)
        features = np.maximum.reduce([near(0.29, 0.25, 0.23, 0.2), near(0.71, 0.25, 0.23, 0.2), near(0.5, 0.56, 0.18, 0.12), mouth])
    else:
        mouth = features = near(0.5, 0.55, 0.42, 0.4)
    features = features * np.clip(4 * _blur(inside, 4) - 3, 0, 1)

    # Half of the broad shadow goes, since side light would otherwise blacken a cheek.
    broad = cv2.blur(light * inside, (61, 61)) / (cv2.blur(inside, (61, 61)) + 1e-4) + 1e-3
    levelled = light / np.sqrt(broad)
    shade = 1 - levelled / np.percentile(levelled[inside > 0], 85)
    valley = 1 - _blur(light, 0.8 if kiln else 1.3) / _blur(light, 4 if kiln else 6)
    depth = valley * features
    floor = max(0.07, np.percentile(depth[inside > 0], 96.5 if kiln else 94.5))
    shapes = patch.shapes(depth - floor, 12 if kiln else 45)

    redness = _blur(patch.lab[..., 1] - 0.5 * patch.lab[..., 2], 1)
    rouge = (redness - np.percentile(redness[inside > 0], 70) - 2) / 22 * mouth
    opacity = (1 - np.clip(1 - shade - 0.6 * valley * features, 0, 1) ** 1.9) * 0.93
    washes = [patch.wash(opacity * cover, _SHADING_COLOUR)]
    if rouge.max() > 0.25:
        washes.append(patch.wash(np.minimum(rouge, 0.75) * cover, _ROUGE_COLOUR))
    return shapes, washes


def _paint_spot(canvas: Canvas, labels: Ints, spot: Spot, kiln: bool) -> tuple[list[Polygon], list[Wash]]:
    centre, reach = np.array([spot.x, spot.y] * 2), 2.3 * spot.radius
    zoom = _SPOT_PIXELS / spot.radius
    box = centre + np.array([-reach, -reach, reach, reach])
    patch = _Patch.of(canvas, labels, box, zoom)
    light = _blur(patch.lab[..., 0], 1) + 4
    rows, columns = np.ogrid[: light.shape[0], : light.shape[1]]
    x, y = (centre[:2] - np.maximum(box[:2], 0)) * zoom
    distance = np.hypot(columns - x, rows - y) / _SPOT_PIXELS
    fade = np.clip((2.2 - distance) / 0.7, 0, 1)
    bright, dark = np.percentile(light[distance < 2.2], 70), np.percentile(light[distance < 1], 8)
    shade = (bright - light) / max(bright - dark, 1)
    shapes = patch.shapes(shade * fade - (0.72 if kiln else 0.6), 30)
    return shapes, [patch.wash((shade - 0.15) * 1.1 * fade, (24, 18, 14))]
