"""The sun, which a photo shows as a shapeless glare and a window as a golden disc."""

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.glass.design.regions import depth_within

SUN_COLOUR, GLOW_COLOUR = (255, 196, 60), (255, 205, 140)
_RING = np.exp(2j * np.pi * np.arange(24) / 24)


def find_sun(lightness: Floats) -> Mask | None:
    """A disc on the one compact burnt-out patch of an (H, W) picture, if it glows above dark land.

    The horizon hides its share of the disc.
    """
    height, width = lightness.shape
    side = np.sqrt(lightness.size)
    soft = cv2.blur(lightness, (5, 5))
    burnt = soft > 98.5
    radius = float(depth_within(burnt, 3).max())
    if not 0.015 * side < radius < 0.12 * side or burnt.sum() > 3 * np.pi * radius**2:
        return None
    y, x = np.argwhere(burnt).mean(axis=0)
    places = complex(x, y) + radius * np.outer([2, 3.2, 6], _RING)
    rows, columns = (
        places.imag.astype(int).clip(0, height - 1),
        places.real.astype(int).clip(0, width - 1),
    )
    near, middle, far = soft[rows, columns]
    glowing = (near > 80) & (middle > 65) & (near > middle + 0.5) & (near > far + 8)
    over_land = np.median(soft[min(height - 1, int(y + 3 * radius)) :]) < 60
    if glowing.mean() < 0.35 or not over_land or not burnt[int(y), int(x)]:
        return None
    down, across = np.ogrid[:height, :width]
    return np.asarray(
        (np.hypot(across - x, down - y) < max(1.5 * radius, 0.075 * side)) & (soft > 78)
    )
