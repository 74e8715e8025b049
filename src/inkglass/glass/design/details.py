"""Small telling details, such as an eye: round dark spots on the subject that stand alone.

They are peaks of the determinant of the Hessian over scale, kept if they are darker than nearly all
of the ring round them. They are lifted out of the picture before it is divided, so that no seam
goes round or through them, and painted back afterwards.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask

_MOST_SPOTS = 6
_RING = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True)
class Spot:
    """In working pixels."""

    x: float
    y: float
    radius: float
    score: float

    @property
    def place(self) -> complex:
        return complex(self.x, self.y)


def spot_candidates(lightness: Floats, smallest: float, largest: float) -> list[Spot]:
    """The spots of an (H, W) picture with radii in this range of pixels, most striking first."""
    level = np.sqrt(lightness + np.float32(6))
    found: list[Spot] = []
    for radius in np.geomspace(
        smallest, largest, 2 + int(2.2 * np.log(max(1, largest / smallest)))
    ):
        shrink = max(1.0, radius / 2.2)
        size = [max(3, round(side / shrink)) for side in level.shape[::-1]]
        small = cv2.resize(level, size, interpolation=cv2.INTER_AREA)
        sigma = radius / shrink / np.sqrt(2)
        soft = cv2.GaussianBlur(small, (0, 0), sigma)
        xx, yy, xy = (
            cv2.Sobel(soft, cv2.CV_32F, *o, scale=sigma**2 / 4) for o in ((2, 0), (0, 2), (1, 1))
        )
        strength = np.sqrt(np.maximum(xx * yy - xy * xy, 0)) * (xx > 0)
        rows, columns = np.nonzero(
            (strength > 0.2) & (strength == cv2.dilate(strength, np.ones((5, 5))))
        )
        ring = (columns + 1j * rows)[:, None] + _RING * 1.9 * radius / shrink
        around = cv2.GaussianBlur(small, (3, 3), 0)[
            np.clip(np.rint(ring.imag), 0, size[1] - 1).astype(int),
            np.clip(np.rint(ring.real), 0, size[0] - 1).astype(int),
        ]
        depth = np.sort(around, axis=1)[:, 3] - soft[rows, columns]
        scores = strength[rows, columns] * depth * (radius / smallest) ** 0.3
        xs, ys = (columns + 0.5) * level.shape[1] / size[0], (rows + 0.5) * level.shape[0] / size[1]
        good = np.column_stack([xs, ys, scores])[scores > 0.1].tolist()
        found += [Spot(x, y, radius, score) for x, y, score in good]
    return sorted(found, key=lambda spot: -spot.score)


def apart(candidates: list[Spot], most: int) -> list[Spot]:
    """The first few that do not overlap."""
    spots: list[Spot] = []
    for spot in candidates:
        if len(spots) == most:
            break
        if all(abs(spot.place - s.place) > 1.5 * (spot.radius + s.radius) for s in spots):
            spots.append(spot)
    return spots


def find_spots(lightness: Floats, where: Mask, smallest: float, largest: float) -> list[Spot]:
    found = [s for s in spot_candidates(lightness, smallest, largest) if where[int(s.y), int(s.x)]]
    return apart([s for s in found if s.score > max(0.22, 0.3 * found[0].score)], _MOST_SPOTS)


def without_spots(photo: Bytes, spots: list[Spot]) -> Bytes:
    photo = photo.copy()
    for spot in spots:
        reach = round(2.5 * spot.radius) + 2
        left, top = max(0, round(spot.x) - reach), max(0, round(spot.y) - reach)
        part = photo[top : round(spot.y) + reach, left : round(spot.x) + reach]
        rows, columns = np.ogrid[: part.shape[0], : part.shape[1]]
        hole = (
            np.hypot(columns + left + 0.5 - spot.x, rows + top + 0.5 - spot.y) < 1.7 * spot.radius
        )
        part[:] = cv2.inpaint(part, hole.view(np.uint8), 3, cv2.INPAINT_TELEA)
    return photo
