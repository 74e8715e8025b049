"""What a designer sees in a photo before drawing: its subject, faces, edges and flow."""

import pickle
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.faces import Face
from inkglass.glass.design.animals import Pets, find_muzzles
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.details import (
    Spot,
    eyes_among,
    seat,
    spot_candidates,
    telling,
    without_markings,
)
from inkglass.glass.design.drawings import ink_of, is_drawing, is_uncoloured, tints
from inkglass.glass.design.portraits import face_mask, small_faces
from inkglass.glass.design.regions import absorb_small, connected, means, totals
from inkglass.glass.design.segmentation import PAPER_PIXELS, edges_of, mean_shift, to_luv
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.subject import alone, bodies, find_subject, focus_of
from inkglass.glass.design.sun import SUN_COLOUR, find_sun
from inkglass.glass.design.tidying import UNCLAIMED, without_threads
from inkglass.threads import both

_INTRICATE = np.float32(25)
_LARGEST_SPOT, _SEAT = 7.5, 4.0  # design lengths: its radius, and the glass left round it
_INK_EDGE = np.float32(30)
_SHADE_STEPS = np.array([1, 1.4, 1.4], np.float32)  # in colour radii


@dataclass(frozen=True)
class Scene:
    """Every array is (H, W) or (H, W, 3), at the canvas's working size."""

    photo: Bytes
    """Without what will be painted."""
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
    pets: Pets
    unbroken: Mask
    """What no seam should cross."""
    spots: tuple[Spot, ...] = ()
    sun: Mask | None = None
    ink: Mask | None = None
    """The lines, if this is a drawing."""


_last: dict[bytes, Scene] = {}


def study(canvas: Canvas, settings: DesignSettings) -> Scene:
    """The last scene is remembered, since people try several counts and styles on one photo."""
    key = pickle.dumps(
        (canvas, settings.spatial_radius, settings.colour_radius, settings.min_region)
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
    importance = np.where(subject, 1, 0.07).astype(np.float32)
    ink = ink_of(luv) & (pieces == 0)
    radius = np.full(labels.shape, canvas.pixels(1.2))
    labels = without_threads(
        np.where(ink, UNCLAIMED, connected(np.where(ink, UNCLAIMED, labels))), radius, 4
    )
    sums = totals(labels, np.dstack([canvas.photo * ~ink[..., None], ~ink]))
    palette = np.rint(sums[:, 1:4] / np.maximum(sums[:, 4:], 1)).astype(np.uint8)
    if is_uncoloured(palette, sums[:, 0]):
        palette = tints(labels, subject)
    colours, edges = to_luv(palette[None])[0][labels], np.maximum(edges, _INK_EDGE * ink)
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
    luv = to_luv(curve[canvas.photo])
    edges, focus, faces = edges_of(luv), focus_of(canvas.detail, width, height), canvas.faces
    colours, labels = _small_regions(curve[canvas.photo], False, canvas.labels, settings)

    def subject_given(prior: Floats) -> tuple[Mask, Floats]:
        if canvas.marked is None and canvas.cutout is not None:
            return canvas.cutout, canvas.cutout.astype(np.float32)
        return find_subject(labels, luv, focus, prior, canvas.marked)

    side = np.sqrt(labels.size)
    found, candidates = both(
        lambda: subject_given(bodies(faces, width, height) + alone(canvas.lone, width, height)),
        lambda: spot_candidates(luv[..., 0], canvas.pixels(1.8), 0.05 * side),
    )
    subject, prominence = found
    faces = faces or tuple(small_faces(canvas.detail, subject))
    eyes = [] if faces else telling(candidates, prominence * subject, 0.8, 10)
    if muzzles := find_muzzles(luv, subject, eyes):
        distance = np.min([muzzle.distances(labels.shape) for muzzle in muzzles], axis=0)
        subject, prominence = subject_given(np.clip(4.5 * (1.7 - distance), 0, 2.5))
    pets = Pets.of(muzzles, subject, canvas.pixels(1))
    sharp = means(labels, np.minimum(focus / 2.5, 1))[:, 0]
    behind = (0.04 + 0.22 * sharp)[labels] + 0.3 * prominence**2
    behind *= 0.15 if faces else 1  # Nothing behind a portrait should compete with it.
    faces += pets.eye_pieces
    pieces = _face_pieces(luv, faces)
    subject = subject | (pieces > 0)
    importance = np.where(subject, 0.3 + 0.9 * prominence**2, behind).astype(np.float32)

    off_faces = cv2.dilate(((pieces > 0) | (pets.share > 0)).view(np.uint8), np.ones((15, 15))) == 0
    small = [spot for spot in candidates if spot.radius <= canvas.pixels(_LARGEST_SPOT)]
    likely = telling(small, prominence * (subject & off_faces), 1.8, 0 if muzzles else 10)
    # Beside a person, a dark disc with no highlight is a button or a gap, not an eye.
    spots = tuple(s for s in eyes_among(likely, luv[..., 0]) if s.glint is not None or not faces)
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
        scene = _with_sun(scene, sun)
    return _with_paint_lifted(scene, curve, canvas.pixels(1))


def _with_sun(scene: Scene, sun: Mask) -> Scene:
    gold = np.array([[SUN_COLOUR]], np.uint8)
    return replace(
        scene,
        photo=np.where(sun[..., None], gold, scene.photo),
        colours=np.where(sun[..., None], to_luv(gold), scene.colours),
        labels=connected(np.where(sun, -1, scene.labels)),
        edges=np.maximum(scene.edges, _INK_EDGE * sun),
        subject=scene.subject | sun,
        importance=np.maximum(scene.importance, sun),
        unbroken=scene.unbroken | sun,
        sun=sun,
    )


def _with_paint_lifted(scene: Scene, curve: Bytes, length: float) -> Scene:
    """What will be painted leaves the picture, so that no seam goes round it or through it."""
    if not scene.spots and not scene.pets.muzzles:
        return scene
    photo, colours, labels = scene.photo.copy(), scene.colours.copy(), scene.labels.copy()
    edges, unbroken = scene.edges.copy(), scene.unbroken.copy()
    if (share := scene.pets.painted * (scene.face_pieces == 0)).any():
        photo = without_markings(photo, share, unbroken, 5 * length)
        colours[share > 0] = to_luv(curve[photo[share > 0]][None])[0]
        labels[unbroken] = labels.max() + 1
        edges *= 1 - 0.8 * share
    for spot in scene.spots:
        mask, source = seat(spot, _SEAT * length, labels, colours)
        mask &= scene.subject
        mask[source] = True
        photo[mask], colours[mask], labels[mask] = photo[source], colours[source], labels[source]
        edges[mask], unbroken[mask] = 0, True
    return replace(
        scene,
        photo=photo,
        colours=colours,
        labels=connected(labels),
        edges=edges,
        unbroken=unbroken,
    )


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
