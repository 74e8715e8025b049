"""Changes that a designer makes to a scene: plainer shapes, and room for what will be painted."""

from dataclasses import replace

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask
from inkglass.glass.design import snouts
from inkglass.glass.design.contours import unshaded
from inkglass.glass.design.details import seat, without_markings
from inkglass.glass.design.regions import connected
from inkglass.glass.design.rosettes import Rosette, stalk_of
from inkglass.glass.design.scene import DRAWN_EDGE, Scene
from inkglass.glass.design.segmentation import to_luv
from inkglass.glass.design.sun import GLOW_COLOUR, SUN_COLOUR

_IRIS = np.array([185, 165, 65])  # Gold suits a cat or a dog.
_STALK = np.array([150, 165, 70])
_SEAT = 4.0  # design lengths of glass left round a spot


def with_sun(scene: Scene, sun: Mask) -> Scene:
    """A golden disc, and a glow on the land that covers the colours of lens flare."""
    y, x = (float(each.mean()) for each in np.nonzero(sun))
    rows, columns = np.indices(sun.shape, np.float32)
    radii = np.hypot(columns - x, rows - y) / np.sqrt(sun.sum() / np.pi)
    glow = (np.clip(4 - radii, 0, 1) * (rows > y)).astype(np.float32)[..., None]
    warm = scene.photo.max(axis=2, keepdims=True) * (np.array(GLOW_COLOUR, np.float32) / 255)
    photo = (scene.photo + glow * (warm - scene.photo)).astype(np.uint8)
    colours = scene.colours + glow * (to_luv(photo) - scene.colours) * np.array([0, 1, 1], "f4")
    glowing = replace(scene, photo=photo, colours=colours, sun=sun)
    return _with_shapes(glowing, sun, np.array(SUN_COLOUR))


def with_rosette(scene: Scene, rosette: Rosette, length: float) -> Scene:
    shape = scene.subject.shape
    head, hub = rosette.head.covers(shape), rosette.hub.covers(shape)
    light = np.quantile(scene.photo[head], 0.85, axis=0)
    if light.min() > 0.5 * light.max():  # Pale down is white, whatever light it stands in.
        light = 235 - 0.4 * (light.max() - light)
    middle = np.median(scene.photo[hub], axis=0)
    bare = replace(scene, subject=head, importance=np.minimum(scene.importance, 0.3), spots=())
    bare = _with_shapes(bare, head, light)
    inner = rosette.head.covers(shape, 0.95)
    bare = replace(bare, unbroken=head & ~inner, edges=np.where(inner, 0, bare.edges))
    for echo in rosette.echoes:
        stalk = stalk_of(echo, shape, length) & ~head
        bare = _with_shapes(bare, stalk, _STALK)
    for echo in rosette.echoes:
        bare = _with_shapes(bare, echo.covers(shape), 0.9 * light)
    return replace(_with_shapes(bare, hub, middle), rosette=rosette)


def with_snouts(scene: Scene, length: float) -> Scene:
    """Faces in glass for the small pets whose features would otherwise be painted."""
    for muzzle in scene.pets.muzzles:
        face = muzzle.features(scene.subject.shape) & scene.pets.unbroken
        if not face.any() or not snouts.has_room_for_glass(muzzle, length):
            continue
        fur, edges = np.median(scene.photo[face], axis=0), scene.edges
        shapes = [
            (snouts.bridge_of(muzzle), 0.8 * fur + 55),
            (snouts.pads_of(muzzle), 0.6 * fur + 105),
        ]
        scene = replace(scene, unbroken=scene.unbroken & ~face)
        for outline, colour in shapes + [(eye, _IRIS) for eye in snouts.eyes_of(muzzle)]:
            corners = np.rint(outline.view(float).reshape(-1, 2) - 0.5).astype(np.int32)
            shape = cv2.fillPoly(np.zeros(face.shape, np.uint8), [corners], 1) > 0
            edges = edges * ~shape
            cv2.polylines(edges, [corners], True, float(DRAWN_EDGE))
            scene = replace(_with_shapes(scene, shape, colour), edges=edges)
    return scene


def flooded(scene: Scene, shapes: Mask, colour: Floats | Bytes) -> Scene:
    """Each of the `shapes` as one region of one colour."""
    glass = np.array([[colour]], np.uint8)
    return replace(
        scene,
        photo=np.where(shapes[..., None], glass, scene.photo),
        colours=np.where(shapes[..., None], to_luv(glass), scene.colours),
        labels=connected(np.where(shapes, -1, scene.labels)),
    )


def _with_shapes(scene: Scene, shapes: Mask, colour: Floats) -> Scene:
    """Plain shapes of our own, each to be one piece."""
    return replace(
        flooded(scene, shapes, colour),
        edges=np.maximum(scene.edges, DRAWN_EDGE * shapes),
        subject=scene.subject | shapes,
        importance=np.maximum(scene.importance, shapes),
        unbroken=scene.unbroken | shapes,
    )


def with_paint_lifted(scene: Scene, curve: Bytes, length: float) -> Scene:
    """What will be painted leaves the picture, so that no seam goes round it or through it."""
    if not scene.spots and not scene.pets.muzzles:
        return scene
    photo, colours, labels = scene.photo.copy(), scene.colours.copy(), scene.labels.copy()
    edges, unbroken = scene.edges.copy(), scene.unbroken.copy()
    if (share := scene.pets.painted * (scene.face_pieces == 0)).any():
        photo = without_markings(photo, share, unbroken, 5 * length)
        colours[share > 0] = unshaded(to_luv(curve[photo[share > 0]][None]))[0]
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
