"""Finding a pet's face, which the detector of human faces does not know.

It is two like dark spots side by side on the subject, in lighter fur of one colour, with a nose
below and between them. So only a face that is upright and looks towards the camera is found. That
is weak evidence, so such a face is not made one piece: it gets fewer seams and more paint.
"""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.faces import Face
from inkglass.glass.design.details import Spot

_MOST_TILT = np.radians(25)
# A face is sampled upright on a grid, with its eyes in row 6 and in columns 6 and 18.
_GRID = 12
_FUR_ROWS, _FUR_COLUMNS = (6, 2, 1, 1, 11, 11, 9), (12, 12, 6, 18, 6, 18, 12)


@dataclass(frozen=True)
class Muzzle:
    """Places are complex, in working pixels."""

    eyes: tuple[Spot, Spot]
    nose: complex
    score: float

    @property
    def span(self) -> complex:
        """From the eye on the picture's left to the other."""
        return self.eyes[1].place - self.eyes[0].place

    def at(self, across: float, down: float) -> complex:
        """In spans, from between the eyes."""
        return self.eyes[0].place + self.span * complex(0.5 + across, down)

    @property
    def face(self) -> Face:
        """The box that a user would mark."""
        middle, side = self.at(0, 0.25), 2 * abs(self.span)
        return Face.marked(middle.real - side / 2, middle.imag - 0.55 * side, side, side)

    def features(self, shape: tuple[int, ...]) -> Mask:
        """(H, W): round the eyes, nose and mouth."""
        corners = np.array([self.at(-0.55, 0), self.at(0.55, 0), self.nose + 0.12j * self.span])
        outline = np.rint(corners.view(float).reshape(-1, 2)).astype(np.int32)
        mask = np.zeros(shape[:2], np.uint8)
        cv2.fillConvexPoly(mask, outline, 1)
        cv2.polylines(mask, [outline], True, 1, max(1, round(0.66 * abs(self.span))))
        return mask > 0

    def eye_pieces(self, length: float) -> list[Face]:
        """A box round each eye, if they are large enough to be pieces of glass at that design
        `length`, in pixels."""
        pupil = max(eye.radius for eye in self.eyes)
        radius = float(np.clip(3.3 * pupil, 0.14 * abs(self.span), 0.22 * abs(self.span)))
        boxes = [
            Face.marked(eye.x - radius, eye.y - 0.85 * radius, 2 * radius, 1.7 * radius)
            for eye in self.eyes
        ]
        return boxes if radius >= 13 * length else []

    def distances(self, shape: tuple[int, ...]) -> Floats:
        """(H, W) distances from the middle of the face, in spans."""
        middle = (2 * self.at(0, 0) + self.nose) / 3
        rows, columns = np.indices(shape[:2], np.float32, sparse=True)
        return np.asarray(np.hypot(columns - middle.real, rows - middle.imag) / abs(self.span))


@dataclass(frozen=True)
class Pets:
    """How the faces of the pets in a picture are to be treated. Arrays are (H, W)."""

    muzzles: tuple[Muzzle, ...]
    eye_pieces: tuple[Face, ...]
    share: Floats
    """From 0 to 1: how far a pixel is on a face."""
    painted: Floats
    """From 0 to 1: how far paint stands in for seams. A large face has room for more pieces."""
    unbroken: Mask
    """The features of small faces, which no seam should cross."""

    @staticmethod
    def of(muzzles: list[Muzzle], subject: Mask, length: float) -> "Pets":
        """`length` is a design length in pixels."""
        share, painted = np.zeros((2, *subject.shape), np.float32)
        unbroken, eye_pieces = np.zeros(subject.shape, bool), list[Face]()
        for muzzle in muzzles:
            within = np.clip(3.5 * (1.25 - muzzle.distances(subject.shape)), 0, 1) * subject
            eyes = muzzle.eye_pieces(length)
            np.maximum(share, within, out=share)
            np.maximum(painted, within * (0.45 if eyes else 1), out=painted)
            eye_pieces += eyes
            if not eyes:
                unbroken |= muzzle.features(subject.shape) & subject
        return Pets(tuple(muzzles), tuple(eye_pieces), share, painted, unbroken)


def find_muzzles(luv: Floats, subject: Mask, spots: list[Spot]) -> list[Muzzle]:
    """The faces in an (H, W, 3) Luv picture, given the spots on its subject."""
    pairs = combinations(sorted(spots, key=lambda spot: spot.x), 2)
    judged = [_judged(luv, subject, *pair) for pair in pairs if _could_be_eyes(*pair)]
    found: list[Muzzle] = []
    for muzzle in sorted(judged, key=lambda m: -m.score * m.eyes[0].score * m.eyes[1].score):
        alone = all(abs(muzzle.nose - other.nose) > 2 * abs(other.span) for other in found)
        if muzzle.score > 0.85 and alone:
            # The corner of an eye can pair off better than its pupil does.
            left, right = (
                max(
                    (s for s in spots if abs(s.place - eye.place) < 0.4 * abs(muzzle.span)),
                    key=lambda s: s.score,
                )
                for eye in muzzle.eyes
            )
            found.append(Muzzle((left, right), muzzle.nose, muzzle.score))
    return found


def _could_be_eyes(left: Spot, right: Spot) -> bool:
    span = right.place - left.place
    small, large = sorted((left.radius, right.radius))
    level = abs(np.angle(span)) < _MOST_TILT
    return bool(level and large < 1.9 * small and 3.5 * large < abs(span) < 19 * small)


def _upright(image: Floats, left: complex, right: complex) -> Floats:
    step = (right - left) / _GRID / 4
    origin = left - step * 25.5 * (1 + 1j)
    matrix = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(image, matrix, (100, 96), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(fine, (25, 24), interpolation=cv2.INTER_AREA), np.float32)


def _judged(luv: Floats, subject: Mask, left: Spot, right: Spot) -> Muzzle:
    """The score is that of the weakest piece of evidence, each of which passes at 1."""
    face = _upright(luv, left.place, right.place)
    soft = cv2.blur(face, (3, 3))
    fur = soft[_FUR_ROWS, _FUR_COLUMNS]
    darker = np.sort(fur[:, 0])[1] - soft[6, [6, 18], 0].max()
    unevenness = fur.std(axis=0) @ np.array([1, 1.5, 1.5])
    # A nose is darker or redder than the whisker pads on both sides.
    nosiness = (soft @ np.array([-1, 1, -1]))[12:20]
    standing = nosiness[:, 10:15] - np.maximum(nosiness[:, 6:11], nosiness[:, 14:19])
    row, column = np.unravel_index(standing.argmax(), standing.shape)
    pattern = cv2.blur((face[..., 0] - cv2.blur(face[..., 0], (7, 7)))[1:20, 3:22], (3, 3))
    mirrored = (pattern * pattern[:, ::-1]).sum() / ((pattern**2).sum() + 1e-6)
    within = _upright(subject.astype(np.float32), left.place, right.place)[:17, 5:20].mean()
    evidence = darker / 6, standing.max() / 10, mirrored / 0.3, 30 / (unevenness + 1), within / 0.93
    nose = left.place + (right.place - left.place) * complex(column + 4, row + 6) / _GRID
    return Muzzle((left, right), nose, float(min(evidence)))
