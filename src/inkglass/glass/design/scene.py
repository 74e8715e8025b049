"""What a designer sees in a photo before drawing: its subject, faces, edges and flow."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.faces import Face
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.details import Spot, find_spots, without_spots
from inkglass.glass.design.drawings import ink_of, is_drawing
from inkglass.glass.design.portraits import face_mask, small_faces
from inkglass.glass.design.regions import absorb_small, connected, means
from inkglass.glass.design.segmentation import PAPER_PIXELS, mean_shift, to_luv
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.subject import find_subject, focus_of
from inkglass.glass.design.tidying import UNCLAIMED, filled

INTRICATE = 4.0


@dataclass(frozen=True)
class Scene:
    """Every array is (H, W) or (H, W, 3), at the canvas's working size."""

    photo: Bytes
    """Without the spots."""
    colours: Floats
    """Luv, with texture flattened by the mean shift."""
    labels: Ints
    """Many small regions."""
    edges: Floats
    """Luv units a pixel."""
    subject: Mask
    importance: Floats
    """From near 0 in blurred background to about 1 on the subject."""
    faces: tuple[Face, ...]
    face_pieces: Ints
    """1 for the first face's piece, and so on, and 0 elsewhere."""
    spots: tuple[Spot, ...]
    ink: Mask | None
    """The lines, if this is a drawing."""


def study(canvas: Canvas, settings: DesignSettings) -> Scene:
    rough, given = canvas.marked, canvas.labels
    height, width = canvas.photo.shape[:2]
    luv = to_luv(canvas.photo)
    coarseness = np.sqrt(height * width / PAPER_PIXELS)
    radius = max(1, round(settings.spatial_radius * min(1, coarseness)))
    colours = mean_shift(luv, radius, settings.colour_radius)
    if given is None:
        labels = connected(colours, settings.colour_radius / 2)
        labels = absorb_small(labels, colours, settings.min_region * coarseness**2)
    else:
        labels = connected(given)
    edges = _edges(luv)
    ink = ink_of(luv, 0.03 * max(height, width)) if is_drawing(luv, edges) else None
    focus = focus_of(canvas.detail, width, height)
    faces = canvas.faces if ink is None else tuple(f for f in canvas.faces if np.isinf(f.score))

    if rough is None and canvas.cutout is not None:
        subject = canvas.cutout
    elif rough is None and ink is not None:
        subject = _off_the_paper(labels, colours)
    else:
        subject = find_subject(labels, luv, focus, faces, rough)
        faces = faces or tuple(small_faces(canvas.detail, subject))
    face_pieces = np.zeros(labels.shape, np.int32)
    for number, face in reversed(list(enumerate(faces, 1))):
        face_pieces[face_mask(luv, face)] = number
    subject = subject | (face_pieces > 0)

    where = subject & (cv2.dilate((face_pieces > 0).view(np.uint8), np.ones((15, 15))) == 0)
    largest = 0.022 * np.sqrt(labels.size) if settings.paint else canvas.pixels(5)
    spots = [] if ink is not None else find_spots(luv[..., 0], where, canvas.pixels(1.8), largest)
    photo = without_spots(canvas.photo, spots)
    lifted = (photo != canvas.photo).any(axis=2)
    if lifted.any():
        colours[lifted] = to_luv(photo[lifted][None])[0]
        edges[lifted] = 0
        labels = connected(filled(np.where(lifted, UNCLAIMED, labels)))

    sharp = means(labels, np.minimum(focus / 2.5, 1))[:, 0]
    importance = np.where(subject, 1, (0.05 + 0.25 * sharp)[labels]).astype(np.float32)
    if canvas.intricate is not None:
        importance[canvas.intricate] = INTRICATE
        subject = subject | canvas.intricate
    return Scene(
        photo, colours, labels, edges, subject, importance, faces, face_pieces, tuple(spots), ink
    )


def _edges(luv: Floats) -> Floats:
    soft = cv2.GaussianBlur(luv, (3, 3), 0)
    dx, dy = (cv2.Sobel(soft, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    return np.asarray(np.sqrt(cv2.transform(dx * dx + dy * dy, np.array([[1, 0.5, 0.5]]))))


def _off_the_paper(labels: Ints, colours: Floats) -> Mask:
    """All of a drawing but the regions of its margin's colour that reach the margin."""
    margin = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    palette = means(labels, colours)
    paper = np.linalg.norm(palette - palette[np.bincount(margin).argmax()], axis=1) < 8
    return np.asarray(~(paper & np.isin(np.arange(len(palette)), margin))[labels])
