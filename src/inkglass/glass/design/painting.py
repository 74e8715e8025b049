"""The paint layer: faces, and telling details that are too fine for a piece of their own.

As on a real window, features are traced in opaque line and shaded with a thin wash (after Doyle and
Mould, "Painted Stained Glass"). Without a kiln, the trace alone is made bold enough to cut from
copper sheet.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely
from shapely import Polygon

from inkglass.arrays import Ints, Mask
from inkglass.errors import InkglassError
from inkglass.faces import Face
from inkglass.glass.design.animals import Muzzle
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.details import Spot
from inkglass.glass.design.easel import Brushwork, Easel, polygons_of
from inkglass.glass.design.likeness import paint_likeness
from inkglass.glass.design.markings import paint_ink, paint_markings, paint_tips
from inkglass.glass.design.regions import means
from inkglass.glass.design.scene import Scene
from inkglass.glass.design.snouts import has_room_for_glass, overlays_of
from inkglass.glass.panel import Box, Paint, Panel

_SMALLEST_SPOT_MM = 1.6
_THINNEST_OVERLAY_MM = 1.2


def paint_panel(
    canvas: Canvas, scene: Scene, labels: Ints, of_face: Ints, border: Mask, kiln: bool
) -> Paint:
    """`labels` are the pieces, at the working size. `of_face` is each one's face, from 1."""
    easel = Easel(canvas.detail, labels.shape[::-1], canvas.size_mm)
    faces = np.append(of_face, 0)[labels]
    work = [
        paint_likeness(easel, faces == number, face, kiln)
        for number, face in enumerate(scene.faces, 1)
        if number in of_face
    ]
    work += [_paint_spot(easel, spot) for spot in scene.spots]
    work += [
        _paint_muzzle(easel, muzzle, labels >= 0, canvas.pixels(1), kiln)
        for muzzle in scene.pets.muzzles
    ]
    bare = np.append(border | (of_face > 0), True)[labels]
    if scene.ink is not None:
        work.append(paint_ink(easel, labels, scene.ink & ~bare, kiln))
    else:
        glazed = (means(labels + 1, scene.subject)[:, 0] > 0.4)[labels + 1] & (labels >= 0)
        if kiln and glazed.any() and not scene.people:
            work.append(paint_tips(easel, glazed, bare))
        interest = np.sqrt(scene.importance.clip(0, 1)) * (scene.subject & glazed & ~bare)
        echoes = scene.rosette.echoes if scene.rosette else ()
        work += [_paint_spokes(easel, echo) for echo in echoes if glazed[int(echo.y), int(echo.x)]]
        for spot in scene.spots + echoes:
            interest[spot.covers(labels.shape, 1.5)] = 0
        pet = scene.pets.share * ~bare
        work.append(
            paint_markings(easel, labels, interest * (1 - pet), np.maximum(interest, pet), kiln)
        )
    return _with_work(Paint(), work, kiln)


def paint_face(panel: Panel, box_mm: Box, kiln: bool = True) -> Panel:
    """Paint the face that fills a box, a pet's too, from the panel's photo. No seam moves.

    Paint that was there already makes way for it. Without a `kiln` it becomes foil overlays.
    """
    if panel.photo is None:
        raise InkglassError("this panel holds no photo to paint from")
    height, width = panel.photo.shape[:2]
    left, top, right, bottom = np.multiply(
        box_mm, (width / panel.width_mm, height / panel.height_mm) * 2
    )
    face = Face.marked(left, top, right - left, bottom - top)
    oval = np.zeros((height, width), np.uint8)
    if min(face.width, face.height) >= 4:
        cv2.ellipse(oval, (face.at(0.5, 0.5), (face.width, face.height), 0), 1, cv2.FILLED)
    if not oval.any():
        raise InkglassError("the face's box is too small, or lies outside the panel")
    easel = Easel(panel.photo, (width, height), (panel.width_mm, panel.height_mm))
    cleared = _cleared(panel.paint, box_mm)
    return replace(
        panel, paint=_with_work(cleared, [paint_likeness(easel, oval > 0, face, kiln)], kiln)
    )


def _cleared(paint: Paint, box_mm: Box) -> Paint:
    """Without what lies in the oval that fills a box."""
    near, far = np.reshape(box_mm, (2, 2))
    centre, radii = (near + far) / 2, (far - near) / 2
    oval = shapely.transform(shapely.Point(0, 0).buffer(1), lambda points: centre + points * radii)
    washes = []
    for wash in paint.washes:
        x, y = (
            (np.linspace(wash.box_mm[axis], wash.box_mm[axis + 2], n) - centre[axis]) / radii[axis]
            for axis, n in enumerate(wash.opacity.shape[::-1])
        )
        if (opacity := wash.opacity * (np.hypot(x, y[:, None]) > 1)).any():
            washes.append(replace(wash, opacity=opacity))
    return Paint(polygons_of(paint.trace - oval), tuple(washes), polygons_of(paint.overlays - oval))


def _with_work(paint: Paint, work: Sequence[Brushwork], kiln: bool) -> Paint:
    shapes = [shape for each in work for shape in each.trace]
    if kiln:
        washes = tuple(wash for each in work for wash in each.washes if wash.opacity.any())
        trace = polygons_of(shapely.disjoint_subset_union_all([*paint.trace.geoms, *shapes]))
        return replace(paint, trace=trace, washes=paint.washes + washes)
    half = _THINNEST_OVERLAY_MM / 2
    bold = shapely.union_all(shapes).buffer(0.8 * half).buffer(-1.4 * half).buffer(half)
    return replace(paint, overlays=polygons_of(paint.overlays | bold.simplify(0.05)))


def _paint_muzzle(
    easel: Easel, muzzle: Muzzle, glazed: Mask, length: float, kiln: bool
) -> Brushwork:
    """Only the trace. Traced shapes make poor overlays, so a small face gets drawn ones instead."""
    within = (muzzle.distances(glazed.shape) < 1.1) & glazed
    if not within.any():
        return Brushwork([], [])
    mm = easel.size_mm[0] / easel.size[0]
    if kiln or muzzle.eye_pieces(length):
        return Brushwork(paint_likeness(easel, within, muzzle.face, kiln).trace, [])
    overlays = overlays_of(muzzle, has_room_for_glass(muzzle, length), mm, _THINNEST_OVERLAY_MM)
    return Brushwork(list(polygons_of(overlays).geoms), [])


def _paint_spokes(easel: Easel, disc: Spot) -> Brushwork:
    """A dot, and strokes that taper away from it."""
    mm = easel.size_mm[0] / easel.size[0]
    centre, radius = disc.place * mm, disc.radius * mm
    count = int(np.clip(0.8 * radius, 8, 18))
    turns = np.exp(2j * np.pi * (np.arange(count) + 0.3) / count)
    stroke = radius * np.array([0.3, 0.45, 0.82, 0.45]) + np.array([0, 0.5j, 0, -0.5j])
    strokes = (centre + np.outer(turns, stroke)).view(float).reshape(count, -1, 2)
    dot = shapely.Point(centre.real, centre.imag).buffer(0.17 * radius)
    return Brushwork(list(polygons_of([dot, *map(Polygon, strokes)]).geoms), [])


def _paint_spot(easel: Easel, spot: Spot) -> Brushwork:
    mm = easel.size_mm[0] / easel.size[0]
    radius = max(spot.radius * mm, _SMALLEST_SPOT_MM)
    disc = shapely.Point(spot.x * mm, spot.y * mm).buffer(radius)
    if spot.glint is None:
        return Brushwork(list(polygons_of(disc).geoms), [])
    glint = spot.place * mm + radius * spot.glint
    return Brushwork(
        list(polygons_of(disc - shapely.Point(glint.real, glint.imag).buffer(0.27 * radius)).geoms),
        [],
    )
