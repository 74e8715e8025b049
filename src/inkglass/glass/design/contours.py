"""The edges that a designer would draw: long ones, even thin lines within one colour.

Each gradient votes for its direction, and the votes are summed along the way that they point. So
the two sides of a rim or a plank add up, while gravel and leaves cancel out.
"""

import cv2
import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.glass.design.easel import blur
from inkglass.glass.design.regions import renumbered
from inkglass.glass.design.segmentation import edges_of, slopes

_CHANNEL_WEIGHTS = np.array([[1, 0.6, 0.6]], np.float32)


def outlined(luv: Floats) -> tuple[Floats, Ints]:
    """The strength of a picture's edges, in Luv units a pixel, and small regions that they part."""
    luv = unshaded(luv)
    edges = edges_of(luv)
    luv[..., 0] = luv[..., 0] / 2 + 20 * np.log(luv[..., 0] + 15)  # The eye sees into shadows.
    contours = _contours(luv)
    return 0.4 * edges + 1.6 * contours, basins(blur(contours + 0.15 * edges, 1))


def unshaded(luv: Floats) -> Floats:
    """With the colour that shade took away, which tells a dark thing from the shadow it casts."""
    gain = np.maximum(1, 65 / (luv[..., 0] + 12))
    return np.asarray(luv * cv2.merge([np.ones_like(gain), gain, gain]))


def _contours(luv: Floats) -> Floats:
    """(H, W) strength, in Luv units a pixel, above that of the surroundings."""
    dx, dy = slopes(luv)
    xx, xy, yy = (cv2.transform(a * b, _CHANNEL_WEIGHTS) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    size = np.sqrt(xx + yy) + 1e-3
    votes = blur(cv2.merge([(yy - xx) / size, -2 * xy / size]), 1)
    way = blur(votes, 2.5)
    strength = cv2.magnitude(*cv2.split(combed(votes, way[..., 0], way[..., 1], (2, 5, 9))[-1]))
    strength = np.minimum(strength, 1.3 * blur(size, 1))  # or a bold edge has a ghost beside it
    return np.asarray(np.maximum(strength - 0.6 * cv2.blur(strength, (15, 15)), 0))


def grain_of(grey: Floats, sigma: float) -> tuple[Floats, Floats]:
    """The way that a picture's edges run within about `sigma` pixels, as `combed` takes it."""
    dx, dy = slopes(grey, 1)
    return blur(dy * dy - dx * dx, sigma), blur(-2 * dx * dy, sigma)


def combed(image: Floats, cosine: Floats, sine: Floats, reaches: tuple[float, ...]) -> list[Floats]:
    """Blurred further with each reach, along the way that `cosine` and `sine` give at twice its
    angle."""
    across, down = cv2.polarToCart(np.ones_like(cosine), cv2.phase(cosine, sine) / 2)
    y, x = np.indices(cosine.shape, np.float32)
    stages: list[Floats] = []
    for reach in reaches:
        ahead, behind = (
            cv2.remap(
                image, x + r * across, y + r * down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
            for r in (reach, -reach)
        )
        image = (image + ahead + behind) / 3
        stages.append(image)
    return stages


def basins(height: Floats) -> Ints:
    """Labels from 0 for the pixels that drain to one hollow, so that borders run along ridges."""
    index = np.arange(height.size, dtype=np.int32).reshape(height.shape)
    drain, lowest = index.copy(), height.copy()
    right, left, down, up = np.s_[:, 1:], np.s_[:, :-1], np.s_[1:], np.s_[:-1]
    # A plain drains up and to the left.
    for here, there, lower in (
        (left, right, np.less),
        (up, down, np.less),
        (right, left, np.less_equal),
        (down, up, np.less_equal),
    ):
        np.copyto(drain[here], index[there], where=lower(height[there], lowest[here]))
        np.minimum(lowest[here], height[there], out=lowest[here])
    while not np.array_equal(further := drain.take(drain), drain):
        drain = further
    return renumbered(drain)
