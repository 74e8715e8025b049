"""A round, soft subject with a distinct middle, such as a seed head or a pompom flower.

It has no edges within for seams to follow, so a designer draws a hub and spokes, and repeats it
smaller wherever the photo shows others, blurred, behind it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.glass.design.details import Spot, spot_candidates
from inkglass.glass.design.regions import depth_within

_HUB = 0.27  # of the radius
_LEAST_ROUNDNESS = 0.65  # the share of the subject within the largest circle that fits in it
_SOFT = 6.0  # Luv units a pixel
_MOST_ECHOES = 8
_STALK_WIDTH = 9.5  # design lengths


@dataclass(frozen=True)
class Rosette:
    head: Spot
    hub: Spot
    echoes: tuple[Spot, ...]


def find_rosette(luv: Floats, edges: Floats, subject: Mask, length: float) -> Rosette | None:
    """`length` is a design length in pixels."""
    depth = depth_within(subject)
    inner = float(depth.max())
    if inner < 25 * length or np.pi * inner**2 < _LEAST_ROUNDNESS * subject.sum():
        return None
    y, x = np.argwhere(depth > 0.3 * inner).mean(axis=0)
    head = Spot(x + 0.5, y + 0.5, (inner + np.sqrt(subject.sum() / np.pi)) / 2, 1)
    within = head.covers(subject.shape, 0.85)
    # Petals with edges of their own are better drawn as they are.
    if np.quantile(edges[within], 0.95) > _SOFT:
        return None
    unlike = np.linalg.norm(luv - np.median(luv[within], axis=0), axis=2)
    side = 1 + round(1.6 * _HUB * head.radius)
    standing = cv2.blur(unlike, (side, side)) * head.covers(subject.shape, 0.55)
    row, column = np.unravel_index(standing.argmax(), standing.shape)
    hub = Spot(column + 0.5, row + 0.5, _HUB * head.radius, float(standing.max()))
    central = abs(hub.place - head.place) < 0.4 * head.radius
    if not central or hub.score < max(12, 1.5 * np.median(unlike[within])):
        return None
    # A hub stands alone. Half of a two-coloured ball runs on to the rim.
    if np.quantile(unlike[within & ~hub.covers(subject.shape, 1.5)], 0.8) > 0.8 * hub.score:
        return None
    return Rosette(head, hub, _echoes(unlike, subject, head, length))


def stalk_of(head: Spot, shape: tuple[int, ...], length: float) -> Mask:
    """(H, W): a gently leaning stem from a `head` to the foot of the picture."""
    rows, columns = np.indices(shape, np.float32, sparse=True)
    below = (rows - head.y) / shape[0]
    middle = head.x - 0.12 * shape[0] * below**2
    return np.asarray((below > 0) & (np.abs(columns - middle) < _STALK_WIDTH / 2 * length))


def _echoes(unlike: Floats, subject: Mask, head: Spot, length: float) -> tuple[Spot, ...]:
    """Round patches that are nearer to the subject's colour than all about them."""
    room, gap = depth_within(~subject), 6 * length
    echoes: list[Spot] = []
    for spot in spot_candidates(unlike + 30, 9 * length, 0.5 * head.radius):
        radius = min(head.radius / 2, spot.radius + 4 * length)
        apart = all(abs(spot.place - e.place) > radius + e.radius + gap for e in echoes)
        if apart and room[int(spot.y), int(spot.x)] > radius + gap:
            echoes.append(Spot(spot.x, spot.y, radius, spot.score))
    return tuple(echoes[:_MOST_ECHOES])
