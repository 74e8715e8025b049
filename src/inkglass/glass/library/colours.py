"""Colour spaces for choosing glass.

"Lab" here is Oklab (Ottosson, 2020), in which raising chroma keeps the hue. Lightness runs from 0
to 100, and a and b are weighted double, since a wrong hue spoils a window more than a wrong tone.
"""

import numpy as np

from inkglass.arrays import Bytes, Floats, Ints

_CONES_FROM_LINEAR = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ],
    np.float32,
).T
_LAB_FROM_CONES = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ],
    np.float32,
).T * np.array([100, 200, 200], np.float32)
_LINEAR_FROM_CONES = np.linalg.inv(_CONES_FROM_LINEAR)
_CONES_FROM_LAB = np.linalg.inv(_LAB_FROM_CONES)

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)


def linear_from_srgb(srgb: Ints) -> Floats:
    return _LINEAR[srgb]


def srgb_from_linear(linear: Floats) -> Bytes:
    linear = np.clip(linear, 0, 1)
    encoded = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * encoded), np.uint8)


def lab_from_linear(linear: Floats) -> Floats:
    cones = np.cbrt(linear.reshape(-1, 3) @ _CONES_FROM_LINEAR)
    return np.reshape(cones @ _LAB_FROM_CONES, linear.shape)


def lab_from_srgb(srgb: Ints) -> Floats:
    return lab_from_linear(linear_from_srgb(srgb))


def linear_from_lab(lab: Floats) -> Floats:
    """Colours outside sRGB give up chroma, and keep their lightness and hue."""
    lightness = np.clip(lab.reshape(-1, 3)[:, :1], 0, 100)
    grey, tint = lightness * _CONES_FROM_LAB[0], lab.reshape(-1, 3)[:, 1:] @ _CONES_FROM_LAB[1:]

    def with_chroma(share: Floats) -> Floats:
        cones = grey + share * tint
        return np.asarray(cones * cones * cones @ _LINEAR_FROM_CONES)

    share = np.zeros_like(lightness)
    for step in 0.5 ** np.arange(7, dtype=np.float32):
        tried = np.minimum(share + step, 1)
        fits = np.abs(with_chroma(tried) - 0.5).max(axis=1, keepdims=True) <= 0.503
        share = np.where(fits, tried, share)
    return np.clip(with_chroma(share), 0, 1).reshape(lab.shape)


def polar(lab: Floats) -> tuple[Floats, Floats, Floats]:
    """Lightness, chroma and hue in degrees: red is 29, yellow 110, green 142 and blue 264."""
    hue = np.degrees(np.arctan2(lab[..., 2], lab[..., 1])) % 360
    return lab[..., 0], np.hypot(lab[..., 1], lab[..., 2]), hue


def from_polar(lightness: Floats, chroma: Floats, hue: Floats) -> Floats:
    angle = np.radians(hue)
    return np.stack([lightness, chroma * np.cos(angle), chroma * np.sin(angle)], axis=-1)


_NAMES = {
    "white": "f6f5f0", "ivory": "f7efd2", "cream": "f3e2ae", "pearl grey": "cfd0d2",
    "grey": "8c8c8c", "charcoal": "454547", "black": "161616", "slate": "5f7185",
    "taupe": "8f8070", "sand": "d2bc8f", "peach": "f5c19c", "tan": "c4905f", "blush": "f2cdc8",
    "chestnut": "8a4b2a", "brown": "694a30", "umber": "40291b", "rust": "b5501e",
    "coral": "f57a62", "scarlet": "ee2a14", "ruby": "b5101f", "garnet": "6b1220",
    "rose": "ea6f98", "pink": "f7a8c4", "old rose": "b87c80", "cranberry": "c21e63",
    "magenta": "e02cc4", "orchid": "d585e0", "plum": "6e2a63", "purple": "8428b8",
    "mauve": "9a7ba5", "lavender": "bfb0ea", "violet": "6a45e0", "indigo": "32228a",
    "navy": "16244d", "cobalt": "1439d6", "sapphire": "1a56a8", "azure": "2a8cf0",
    "cornflower": "7c9aec", "sky blue": "86c8f2", "ice blue": "cfe8f5", "steel blue": "5c8cb0",
    "turquoise": "22c3d1", "aqua": "7fedde", "teal": "12807f", "petrol": "14495a",
    "jade": "2fb585", "mint": "b2eec0", "emerald": "12913f", "forest green": "17502a",
    "leaf green": "55ad2e", "spring green": "55e862", "lime": "aadd2c", "sage": "94ab84",
    "moss": "55702a", "olive": "86822a", "lemon": "f6ee4c", "straw": "dcd37e",
    "gold": "f2c21b", "honey": "cf9f36", "amber": "eb9612", "orange": "f77412",
}  # fmt: skip
_NAMED_LAB = lab_from_srgb(np.array([list(bytes.fromhex(code)) for code in _NAMES.values()]))


def colour_name(srgb: tuple[int, int, int]) -> str:
    offsets = lab_from_srgb(np.array(srgb)) - _NAMED_LAB
    nearest = int(np.argmin((offsets**2).sum(axis=1)))
    name, lighter = list(_NAMES)[nearest], offsets[nearest, 0]
    if abs(lighter) < 5 or name in ("white", "black"):
        return name
    return f"{'light' if lighter > 0 else 'deep'} {name}"
