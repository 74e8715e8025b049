"""Small telling details, such as an eye: round dark spots on the subject that stand alone.

They are peaks of the determinant of the Hessian over scale, kept if they are darker than nearly all
of the ring round them. They are lifted out of the picture before it is divided, so that no seam
goes round or through them, and painted back afterwards.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask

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
        depth = np.sort(around, axis=1)[:, 1:5].mean(axis=1) - soft[rows, columns]
        scores = strength[rows, columns] * depth * (radius / smallest) ** 0.3
        xs, ys = (columns + 0.5) * level.shape[1] / size[0], (rows + 0.5) * level.shape[0] / size[1]
        good = np.column_stack([xs, ys, scores])[scores > 0.1].tolist()
        found += [Spot(x, y, radius, score) for x, y, score in good]
    return sorted(found, key=lambda spot: -spot.score)


def telling(candidates: list[Spot], interest: Floats, margin: float, most: int) -> list[Spot]:
    """The best few that lie `margin` radii within the part where (H, W) `interest` is above 0."""
    room = cv2.distanceTransform((interest > 0).view(np.uint8), cv2.DIST_L2, 3)
    found = [
        replace(spot, score=spot.score * float(interest[int(spot.y), int(spot.x)]))
        for spot in candidates
        if room[int(spot.y), int(spot.x)] > margin * spot.radius
    ]
    found.sort(key=lambda spot: -spot.score)
    spots: list[Spot] = []
    for spot in found:
        if len(spots) == most or spot.score < max(0.2, 0.25 * found[0].score):
            break
        if all(abs(spot.place - s.place) > 1.1 * (spot.radius + s.radius) for s in spots):
            spots.append(spot)
    return spots


def without_spots(photo: Bytes, spots: tuple[Spot, ...]) -> Bytes:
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


def without_markings(photo: Bytes, share: Floats, even: Mask, radius: float) -> Bytes:
    """Where (H, W) `share` is 1, what is dark and under `radius` takes the colour round it.

    The part that is `even` becomes one colour.
    """
    left, top, width, height = cv2.boundingRect((share > 0).view(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    part, share = photo[box].astype(np.float32), share[box][..., None]
    weight = (part.mean(axis=2, keepdims=True) / 255 + 0.05) ** 3 * (share > 0)
    weighted = np.dstack([part * weight, weight])
    soft = cv2.GaussianBlur(weighted, (0, 0), radius)
    if even.any():
        soft[even[box]] = weighted[even[box]].mean(axis=0)
    photo = photo.copy()
    photo[box] = part + share * (soft[..., :3] / (soft[..., 3:] + 1e-9) - part)
    return photo
