"""How much of a head to keep, how finely, and how the drawing fades out.

Lengths are in a head's frame: from the bridge of the nose, in distances between the pupils.
"""

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.cleaning.relief import Frame
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.vectors import ease, lengths

# The centre's y and z; the reach sideways, down, up and in depth; the share of that which fades.
_CROPS = {
    "face": ((-0.35, -0.1), (1.3, 1.65, 1.55, 1.25), 0.2),
    "head": ((0.0, -1.1), (2.35, 3.0, 3.8, 3.4), 0.24),
    "bust": ((-1.0, -1.1), (4.4, 4.2, 4.8, 4.0), 0.25),
}
_BORDER_BAND = 0.06  # Of the subject's size.


def subject_size(shell: Shell, head: Frame | None) -> float:
    """The height of a head and neck, or the size of an object."""
    return shell.size if head is None else 4.6 * head.scale


def crop_depth(points: Floats, head: Frame, crop: str) -> Floats:
    """How far inside the crop each point is: 0 at its edge, and 1 where the fading ends."""
    if crop == "none":
        return np.full(len(points), np.inf, np.float32)
    centre, (side, down, up, deep), band = _CROPS[crop]
    x, y, z = (head.local(points) - np.array([0, *centre], np.float32)).T
    if crop == "head":  # Room above the jaw for hair and hats, and none below it for shoulders.
        above_jaw = ease(y, -1.5, 0)
        x, z = x / (1 + 0.35 * above_jaw), z / (1 + 0.15 * above_jaw)
    reach = np.sqrt((x / side) ** 2 + (y / np.where(y < 0, down, up)) ** 2 + (z / deep) ** 2)
    depth: Floats = ((1 - reach) / band).astype(np.float32)
    return depth


def faceness(points: Floats, head: Frame) -> Floats:
    """1 on the features, easing to 0 towards the ears, the hair and the neck."""
    local = head.local(points)
    local -= np.array([0, -0.45, 0], np.float32)
    local /= np.array([0.95, 1.2, 1.1], np.float32)
    return ease(lengths(local), 1.6, 0.9)


def edge_spacing(points: Floats, head: Frame | None) -> Floats:
    """Edges on the face are half as long as elsewhere."""
    return np.ones(len(points), np.float32) if head is None else 1 - 0.5 * faceness(points, head)


def presence(shell: Shell, head: Frame | None, crop: str, ragged: bool, fade: float) -> Floats:
    strength = np.ones(len(shell.vertices), np.float32)
    if not fade:
        return strength
    if head is not None:
        strength *= ease(crop_depth(shell.vertices, head, crop), 0.1, 0.1 + fade)
    border = shell.touching(shell.twins < 0)
    if ragged and border.any() and not border.all():
        band = fade * _BORDER_BAND * subject_size(shell, head)
        inwards = shell.neighbours.distances(shell.vertices, border, 1.3 * band) / band
        # Smoothing keeps the border's teeth out of the fade.
        inwards = np.minimum(shell.neighbours.smooth(inwards, 30), 2 * inwards)
        if head is not None:
            inwards *= 1 + 2 * faceness(shell.vertices, head)
        strength *= ease(inwards / min(1, inwards.max()), 0.13, 1)  # A narrow scan still shows.
    return strength
