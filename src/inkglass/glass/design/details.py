"""Small telling details, such as an eye: round dark spots on the subject that stand alone.

They are peaks of the determinant of the Hessian over scale, kept if they are darker than nearly all
of the ring round them. Those that prove to be discs are lifted out of the picture before it is
divided, so that no seam goes round or through them, and painted back afterwards.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Bytes, Floats, Ints, Mask

_MOST_EYES, _MOST_RIVALS = 3, 6
_CLEAR, _SURE = 1.3, 2.5  # scores
_SAMPLES = 8  # in a radius
_LEAST_STEP = 1.0  # in the square root of lightness
_RING = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True)
class Spot:
    """In working pixels."""

    x: float
    y: float
    radius: float
    score: float
    glint: complex | None = None
    """Where its highlight is, in radii from its centre."""

    @property
    def place(self) -> complex:
        return complex(self.x, self.y)

    def covers(self, shape: tuple[int, ...], radii: float = 1) -> Mask:
        rows, columns = np.indices(shape[:2], np.float32, sparse=True)
        return np.asarray(
            np.hypot(columns + 0.5 - self.x, rows + 0.5 - self.y) < radii * self.radius
        )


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


def is_pattern(spot: Spot, candidates: list[Spot], subject: Mask, most: int) -> bool:
    """Eyes come in ones and twos, but windows, rivets and a leopard's spots have many rivals."""
    own = next((c for c in candidates if abs(c.place - spot.place) < 1.5 * spot.radius), spot)
    alike = [
        c for c in candidates if c.score > 0.45 * own.score and 0.55 < c.radius / own.radius < 1.8
    ]
    return len(telling(alike, subject.astype(np.float32), 0.8, most + 1)) > most


def _as_disc(spot: Spot, lightness: Floats) -> Spot | None:
    """The circle that best fits a spot's edge, unless it has no such edge all round."""
    step, middle = spot.radius / _SAMPLES, 3 * _SAMPLES
    x, y = spot.x - 0.5 - middle * step, spot.y - 0.5 - middle * step
    flags, size = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, (2 * middle + 1,) * 2
    matrix = np.array([[step, 0, x], [0, step, y]])
    patch = cv2.warpAffine(lightness, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    level = np.sqrt(np.maximum(patch, 0) + 2)

    def at(places: NDArray[np.complex128]) -> Floats:
        return np.asarray(level[np.rint(places.imag).astype(int), np.rint(places.real).astype(int)])

    shifts = np.arange(-3, 4) + middle
    centres = (shifts + 1j * shifts[:, None]).reshape(-1, 1, 1)
    radii = _SAMPLES * np.geomspace(0.6, 1.5, 8)[:, None]
    inner, outer = (
        np.sort(at(np.asarray(centres + share * radii * _RING, complex))) for share in (0.72, 1.33)
    )
    steps = outer[..., 2:10].mean(axis=2) - inner[..., 8:14].mean(axis=2)
    centre, radius = np.unravel_index(steps.argmax(), steps.shape)
    within = np.outer([0, 0.25, 0.5], _RING)
    beyond = at(centres[centre, 0] + radii[radius] * 0.75 * _RING)
    levels = at(centres[centre, 0] + radii[radius] * within)
    shine = levels - np.maximum(beyond, np.median(levels))
    glint = complex(within.flat[shine.argmax()]) if shine.max() > _LEAST_STEP else None
    # Without a highlight it might be a nostril or a knot, unless it stands quite alone.
    alone = outer[centre, radius, 1] - inner[centre, radius, -3]
    if (alone if glint is None else steps.max()) < _LEAST_STEP * (1.3 if glint is None else 1):
        return None
    place = spot.place + step * (complex(centres[centre, 0, 0]) - middle * (1 + 1j))
    return Spot(
        place.real,
        place.imag,
        float(step * radii[radius, 0]),
        spot.score * float(steps.max()),
        glint,
    )


def find_eyes(
    candidates: list[Spot],
    lightness: Floats,
    interest: Floats,
    largest: float,
    only_glinting: bool,
    close_up: bool,
) -> tuple[Spot, ...]:
    """The few clearest discs where `interest` is above 0. A head in profile shows one eye, so they
    are far apart."""
    subject, side = interest > 0, np.sqrt(lightness.size)
    _, top, _, height = cv2.boundingRect(subject.view(np.uint8))
    # An eye in dark fur is faint, but it is where a head would be.
    head = top + height // 4
    interest = np.vstack([subject[:head], interest[head:]])
    likely = telling([spot for spot in candidates if spot.radius <= largest], interest, 1.8, 10)
    discs = list(filter(None, (_as_disc(spot, lightness) for spot in likely)))
    # In a close-up an eye is larger, and nearer the outline. Its highlight must vouch for it.
    large = [spot for spot in candidates if 0.6 * largest < spot.radius < 0.025 * side]
    for spot in telling(large, interest, 1.1, 2) if close_up else ():
        if (disc := _as_disc(spot, lightness)) and disc.glint is not None and disc.score > _SURE:
            discs.append(disc)
    eyes: list[Spot] = []
    for disc in sorted(discs, key=lambda disc: -disc.score):
        if only_glinting and disc.glint is None:
            continue
        least = 0.5 if disc.y < head else _CLEAR
        clear = disc.score > max(least, 0.3 * eyes[0].score if eyes else 0)
        apart = all(abs(disc.place - eye.place) > 0.15 * side for eye in eyes)
        if clear and apart and not is_pattern(disc, candidates, subject, _MOST_RIVALS):
            # Much of a large, faint disc is the dark fur round the eye.
            radius = min(disc.radius, max(0.6 * disc.radius, 0.4 * largest))
            eyes.append(disc if disc.score > _CLEAR else replace(disc, radius=radius))
    return tuple(eyes[:_MOST_EYES])


def seat(spot: Spot, margin: float, labels: Ints, colours: Floats) -> tuple[Mask, tuple[int, int]]:
    """The glass that a spot needs round it, and a pixel of the brightest region that it touches."""
    mask = spot.covers(labels.shape, 1 + margin / spot.radius)
    ring = spot.place + (spot.radius + margin) * _RING
    y = np.clip(ring.imag.astype(int), 0, labels.shape[0] - 1)
    x = np.clip(ring.real.astype(int), 0, labels.shape[1] - 1)
    light, u, v = np.moveaxis(colours[y, x], 1, 0)
    best = np.argsort(light + 0.4 * np.hypot(u, v))[-2]
    return mask, (int(y[best]), int(x[best]))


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
