"""Faces in the photo, and the outline of each one's piece of glass.

The outline is the closed path round the features that best follows edges and the limit of the
skin's colour, near the oval that a face's box implies: dynamic programming in polar coordinates.
"""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask
from inkglass.faces import Face, find_faces

SEARCH_PIXELS = 260_000
_SPOKES, _STEPS = 48, 36
_CLEAR = 0.3
_MIDDLE, _RADII = 0.40, (0.47, 0.63)  # a face's oval, in fractions of the detector's box


def large_faces(photo: Bytes) -> list[Face]:
    """Clear faces, and doubtful ones that are large and the colour of skin, as old faces are."""
    found = [face for face in find_faces(photo, least_score=-0.5) if _credible(face, photo)]
    # Part of a face that lies on its side can pass for a doubtful upright one.
    if found and found[0].score < _CLEAR:
        return _sideways_faces(photo) or found
    return found


def _credible(face: Face, photo: Bytes) -> bool:
    (left, top), (right, bottom) = np.maximum(0, [face.at(0.2, 0.2), face.at(0.8, 0.8)]).astype(int)
    red, green, blue = np.moveaxis(photo[top:bottom, left:right] + 1.0, 2, 0)
    skin = (green < 0.93 * red) & (green > 0.45 * red)
    skin &= (blue < 1.08 * green) & (blue > 0.5 * green)
    if skin.sum() <= 0.6 * skin.size:
        return face.score > _CLEAR
    return face.score > 0 or face.width >= 0.3 * min(photo.shape[:2])


def _sideways_faces(photo: Bytes) -> list[Face]:
    height, width = photo.shape[:2]
    faces = []
    for turns in (1, -1):
        for face in find_faces(np.rot90(photo, turns), least_score=_CLEAR):
            across, down = face.at(0.5, _MIDDLE)
            x, y = (width - down, across) if turns == 1 else (down, height - across)
            wide, tall = _RADII[1] * face.height, _RADII[0] * face.width
            faces.append(Face(x - wide, y - tall, 2 * wide, 2 * tall, face.score, loose=True))
    return faces


def small_faces(detail: Bytes, subject: Mask) -> list[Face]:
    """Faces too small for `large_faces`, from a closer look at the top of the (H, W) `subject`."""
    left, top, width, height = cv2.boundingRect(subject.view(np.uint8))
    height = min(height, round(0.8 * width))
    zoom = min(
        np.sqrt(SEARCH_PIXELS / max(1, width * height)), np.sqrt(4 * SEARCH_PIXELS / subject.size)
    )
    if min(width, height) * zoom < 80 or zoom**2 * subject.size < 1.8 * SEARCH_PIXELS:
        return []
    ratio = detail.shape[1] / subject.shape[1]
    part = detail[
        round(top * ratio) : round((top + height) * ratio),
        round(left * ratio) : round((left + width) * ratio),
    ]
    closer = np.asarray(cv2.resize(part, (round(width * zoom), round(height * zoom))), np.uint8)
    return [
        Face(left + f.left / zoom, top + f.top / zoom, f.width / zoom, f.height / zoom, f.score)
        for f in find_faces(closer, least_score=0.4)
    ]


def unmarked(found: Iterable[Face], marked: Sequence[Face]) -> tuple[Face, ...]:
    """The found faces whose middles lie in none of the user's marks."""

    def is_marked(x: float, y: float) -> bool:
        return any(0 < x - f.left < f.width and 0 < y - f.top < f.height for f in marked)

    return tuple(face for face in found if not is_marked(*face.at(0.5, 0.5)))


def face_mask(luv: Floats, face: Face) -> Mask:
    """The face in an (H, W, 3) Luv picture. It is convex, so it can always be cut."""
    centre = np.array(face.at(0.5, 0.5 if face.loose else _MIDDLE))
    radii = np.array([face.width, face.height]) * ([0.5, 0.5] if face.loose else _RADII)
    angles = np.linspace(0, 2 * np.pi, _SPOKES, endpoint=False)
    spokes = np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii
    reach = np.linspace(0.3, 1.3, _STEPS)
    places = (centre + spokes[:, None] * reach[:, None]).astype(np.float32)
    soft = cv2.GaussianBlur(luv, (0, 0), max(0.7, face.width / 110))
    seen = cv2.remap(soft, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    inner = seen[:, : _STEPS // 4].reshape(-1, 3)
    unlike = np.linalg.norm(
        (seen - np.median(inner, axis=0)) / (np.add(inner.std(axis=0), [8, 4, 4])), axis=2
    )
    skin = np.cumsum(np.clip(1.9 - unlike, -1.5, 0.45), axis=1)
    edge = np.linalg.norm(np.gradient(seen, axis=1), axis=2)
    gain = 0.35 * skin + 2.2 * edge / (edge + 4) - 14 * (reach - 0.98) ** 2
    gain[:, reach < 0.72] = -1e3
    # Whatever lies beyond a bold edge above the brows is hair or a hat, even if it is straw.
    bold = np.clip(edge / 6 - 1, 0, 1) * (reach > 0.7) * (np.sin(angles) < -0.7)[:, None]
    gain[:, 3:] -= 0.8 * np.cumsum(bold, axis=1)[:, :-3]

    jump = 0.22 * (np.arange(_STEPS)[:, None] - np.arange(_STEPS)) ** 2
    total, came_from = np.zeros(_STEPS), []
    for spoke in range(2 * _SPOKES):  # Twice round, so that the middle lap all but closes.
        options = total - jump
        came_from.append(options.argmax(axis=1))
        total = options.max(axis=1) + gain[spoke % _SPOKES]
    path = [int(total.argmax())]
    for choices in came_from[:0:-1]:
        path.append(int(choices[path[-1]]))
    lap = np.arange(_SPOKES // 2, 3 * _SPOKES // 2)
    outline = places[lap % _SPOKES, np.array(path[::-1])[lap]]
    outline = (np.roll(outline, 1, axis=0) + 2 * outline + np.roll(outline, -1, axis=0)) / 4
    mask = np.zeros(luv.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(np.rint(outline * 16).astype(np.int32)), 1, shift=4)
    return mask > 0
