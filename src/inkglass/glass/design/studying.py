"""Looking at a photo or a drawing, to make a `Scene` of it."""

import pickle
from dataclasses import replace

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.faces import Face
from inkglass.glass.design.animals import Pets, find_muzzles
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.contours import outlined, unshaded
from inkglass.glass.design.details import (
    Spot,
    find_eyes,
    is_pattern,
    spot_candidates,
    telling,
)
from inkglass.glass.design.drawings import ink_of, is_drawing, is_uncoloured, tints
from inkglass.glass.design.portraits import face_mask, small_faces, unmarked
from inkglass.glass.design.regions import absorb_small, connected, means, totals
from inkglass.glass.design.retouching import with_paint_lifted, with_rosette, with_sun
from inkglass.glass.design.rosettes import find_rosette
from inkglass.glass.design.scene import DRAWN_EDGE, Scene
from inkglass.glass.design.segmentation import PAPER_PIXELS, edges_of, mean_shift, to_luv
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.subject import alone, bodies, find_subject, focus_of
from inkglass.glass.design.sun import find_sun
from inkglass.glass.design.tidying import UNCLAIMED, without_threads
from inkglass.threads import both

_INTRICATE = np.float32(25)
_LARGEST_SPOT = 7.5  # its radius, in design lengths
_MOST_MUZZLE_RIVALS = 10
_WIDEST_PAINTED = 30.0  # design lengths of black
_NARROWEST_CUT = 7.0  # design lengths of a coloured stroke
_SHADE_STEPS = np.array([1, 1.4, 1.4], np.float32)  # in colour radii

_last: dict[bytes, Scene] = {}


def study(canvas: Canvas, settings: DesignSettings) -> Scene:
    """The last scene is remembered, since people try several counts and styles on one photo."""
    key = pickle.dumps(
        (
            canvas,
            settings.spatial_radius,
            settings.colour_radius,
            settings.min_region,
            settings.paint,
        )
    )
    scene = _last.get(key) or _study(canvas, settings)
    _last.clear()
    _last[key] = scene
    return scene


def _study(canvas: Canvas, settings: DesignSettings) -> Scene:
    luv = to_luv(canvas.photo)
    edges = edges_of(luv)
    if is_drawing(luv, edges):
        scene = _study_drawing(canvas, settings, luv, edges)
    else:
        scene = _study_photo(canvas, settings)
    if canvas.intricate is None:
        return scene
    importance = np.where(canvas.intricate, _INTRICATE, scene.importance)
    return replace(scene, importance=importance)


def _study_drawing(canvas: Canvas, settings: DesignSettings, luv: Floats, edges: Floats) -> Scene:
    colours, labels = _small_regions(canvas.photo, True, canvas.labels, settings)
    if canvas.marked is not None:
        subject = find_subject(labels, luv, edges, edges, canvas.marked)[0]
    else:
        subject = _off_the_paper(labels, colours) if canvas.cutout is None else canvas.cutout
    faces = tuple(face for face in canvas.faces if np.isinf(face.score))
    pieces = _face_pieces(luv, faces)
    subject = subject | (pieces > 0)
    widest = canvas.pixels(_WIDEST_PAINTED) * settings.paint
    ink = ink_of(luv, widest, canvas.pixels(_NARROWEST_CUT)) & (pieces == 0)
    radius = np.full(labels.shape, canvas.pixels(1.2))
    labels = without_threads(
        np.where(ink, UNCLAIMED, connected(np.where(ink, UNCLAIMED, labels))), radius, 4
    )
    sums = totals(labels, np.dstack([canvas.photo * ~ink[..., None], ~ink]))
    palette = np.rint(sums[:, 1:4] / np.maximum(sums[:, 4:], 1)).astype(np.uint8)
    if is_uncoloured(palette, sums[:, 0]):
        palette, ground = tints(labels, subject)
        subject = subject & ~ground[labels]
    colours, edges = to_luv(palette[None])[0][labels], np.maximum(edges, DRAWN_EDGE * ink)
    importance = np.where(subject, 1, 0.07).astype(np.float32)
    pets = Pets.of([], subject, 1)
    return Scene(
        palette[labels],
        colours,
        labels,
        edges,
        subject,
        importance,
        faces,
        pieces,
        pets,
        pets.unbroken,
        ink=ink,
    )


def _study_photo(canvas: Canvas, settings: DesignSettings) -> Scene:
    height, width = canvas.photo.shape[:2]
    curve = _exposure(canvas.photo)
    exposed, length = curve[canvas.photo], canvas.pixels(1)
    luv = to_luv(exposed)
    colours, shades = _small_regions(exposed, False, canvas.labels, settings)
    focus = focus_of(canvas.detail, width, height)

    def subject_given(prior: Floats) -> tuple[Mask, Floats]:
        if canvas.marked is None and canvas.cutout is not None:
            return canvas.cutout, canvas.cutout.astype(np.float32)
        # A body's prior is bold but only roughly placed, and must not cut a shirt in two.
        return find_subject(shades, luv, focus, prior, canvas.marked, 3 if faces else 1)

    # A marked face may be one of several, so at first it says nothing of the subject.
    faces = tuple(face for face in canvas.faces if np.isfinite(face.score))
    (subject, prominence), (candidates, (edges, labels)) = both(
        lambda: subject_given(bodies(faces, width, height) + alone(canvas.lone, width, height)),
        lambda: (
            spot_candidates(luv[..., 0], 1.8 * length, 0.05 * np.sqrt(focus.size)),
            outlined(luv),
        ),
    )
    marked = tuple(face for face in canvas.faces if np.isinf(face.score))
    faces = marked + unmarked(faces or small_faces(canvas.detail, subject), marked)
    eyes = [] if faces else telling(candidates, prominence * subject, 0.8, 10)
    muzzles = [
        muzzle
        for muzzle in find_muzzles(luv, subject, eyes)
        if not any(is_pattern(eye, candidates, subject, _MOST_MUZZLE_RIVALS) for eye in muzzle.eyes)
    ]
    if marked:
        subject, prominence = subject_given(bodies(faces, width, height))
    elif muzzles:
        distance = np.min([muzzle.distances(labels.shape) for muzzle in muzzles], axis=0)
        subject, prominence = subject_given(np.clip(4.5 * (1.7 - distance), 0, 2.5))

    colours = unshaded(colours)
    if canvas.labels is None:
        least = settings.min_region * labels.size / PAPER_PIXELS
        labels = absorb_small(connected(2 * labels + subject), colours, least)
    else:
        labels = shades
    pets = Pets.of(muzzles, subject, length)
    sharp = means(labels, np.minimum(focus / 2.5, 1))[:, 0]
    behind = (0.04 + 0.22 * sharp)[labels] + 0.3 * prominence**2
    # Nothing behind a portrait or a close-up should compete with it.
    behind *= 0.15 if faces else 0.3 if canvas.lone else 1
    faces += pets.eye_pieces
    pieces = _face_pieces(luv, faces)
    subject = subject | (pieces > 0)
    importance = np.where(subject, 0.3 + 0.9 * prominence**2, behind).astype(np.float32)

    spots: tuple[Spot, ...] = ()
    if not muzzles:
        off_faces = cv2.dilate((pieces > 0).view(np.uint8), np.ones((15, 15))) == 0
        interest = prominence * (subject & off_faces)
        # Beside a person, a dark disc with no highlight is a button or a gap, not an eye.
        spots = find_eyes(
            candidates,
            luv[..., 0],
            interest,
            _LARGEST_SPOT * length,
            bool(faces),
            bool(canvas.lone),
        )
    scene = Scene(
        canvas.photo,
        colours,
        labels,
        edges,
        subject,
        importance,
        faces,
        pieces,
        pets,
        pets.unbroken,
        spots,
    )
    if not faces and (sun := find_sun(luv[..., 0])) is not None:
        scene = with_sun(scene, sun)
    elif not (faces or muzzles or canvas.labels is not None) and (
        rosette := find_rosette(luv, edges, subject, length)
    ):
        scene = with_rosette(scene, rosette, length)
    return with_paint_lifted(scene, curve, length)


def _face_pieces(luv: Floats, faces: tuple[Face, ...]) -> Ints:
    pieces = np.zeros(luv.shape[:2], np.int32)
    for number, face in reversed(list(enumerate(faces, 1))):
        pieces[face_mask(luv, face)] = number
    return pieces


def _exposure(photo: Bytes) -> Bytes:
    """A tone curve. Glass is lit from behind, so a dark photo's shapes will show more in it."""
    gamma = np.clip(np.log(0.5) / np.log((photo[::4, ::4].mean() + 1) / 257), 0.55, 1)
    return np.asarray(np.rint(255 * np.linspace(0, 1, 256) ** gamma), np.uint8)


def _small_regions(
    photo: Bytes, drawn: bool, given: Ints | None, settings: DesignSettings
) -> tuple[Floats, Ints]:
    """The mean shift's colours, and regions of them, unless the user has `given` some."""
    share = photo[..., 0].size / PAPER_PIXELS
    radius = max(1, round(settings.spatial_radius * min(1, np.sqrt(share))))
    if not drawn:  # Fur, whiskers and gravel are too fine for glass.
        photo = np.asarray(cv2.medianBlur(photo, 5), np.uint8)
    colours = mean_shift(to_luv(photo), radius, settings.colour_radius)
    if given is not None:
        return colours, connected(given)
    if drawn:
        labels = connected(colours, settings.colour_radius / 2)
    else:  # Joining like neighbours, as the paper does, would leak through every soft edge.
        labels = connected(np.rint(colours / (settings.colour_radius * _SHADE_STEPS)))
    return colours, absorb_small(labels, colours, settings.min_region * share)


def _off_the_paper(labels: Ints, colours: Floats) -> Mask:
    """All of a drawing but the regions of its margin's colour that reach the margin."""
    margin = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    palette = means(labels, colours)
    paper = np.linalg.norm(palette - palette[np.bincount(margin).argmax()], axis=1) < 8
    return np.asarray(~(paper & np.isin(np.arange(len(palette)), margin))[labels])
