"""A small pet's face for those without a kiln, drawn as pattern books do.

Traced from the photo, its features would be specks. So the eyes, the bridge of the nose and the
whisker pads are set shapes in glass, and the pupils, nose, mouth and whiskers are overlays.
Outlines are complex, in working pixels, and their sizes are in spans between the eyes.
"""

import numpy as np
from numpy.typing import NDArray
from shapely import Geometry, LineString, Polygon

from inkglass.glass.design.animals import Muzzle

Outline = NDArray[np.complex128]

_LEAST_SPAN = 36.0  # design lengths, for an eye that can be cut
_TURN = np.exp(2j * np.pi * np.arange(32) / 32)
_ALMOND = _TURN.real + 0.68j * _TURN.imag * (0.5 + 0.5 * np.abs(_TURN.imag))
_SLANTS = np.exp([0.25j, -0.25j])


def has_room_for_glass(muzzle: Muzzle, length: float) -> bool:
    """`length` is a design length in pixels."""
    return abs(muzzle.span) > _LEAST_SPAN * length


def eyes_of(muzzle: Muzzle, size: float = 0.27) -> list[Outline]:
    pairs = zip(muzzle.eyes, _SLANTS, strict=True)
    return [eye.place + muzzle.span * size * slant * _ALMOND for eye, slant in pairs]


def bridge_of(muzzle: Muzzle) -> Outline:
    """A blaze from the brow down to the nose, which the eyes' inner corners touch."""
    left, right = (
        [
            muzzle.at(0.14 * side, -0.45),
            muzzle.at(0.28 * side, 0.04),
            muzzle.nose + 0.16 * side * muzzle.span,
        ]
        for side in (-1, 1)
    )
    return np.array([muzzle.at(0, -0.8), *right, *left[::-1]])


def pads_of(muzzle: Muzzle) -> Outline:
    return np.asarray(muzzle.nose + muzzle.span * (0.11j + 0.44 * _TURN.real + 0.3j * _TURN.imag))


def overlays_of(muzzle: Muzzle, glass_eyes: bool, mm: float, thinnest_mm: float) -> list[Geometry]:
    """In millimetres, of which a working pixel is `mm`."""

    def polygon(outline: Outline) -> Polygon:
        return Polygon(mm * np.column_stack([outline.real, outline.imag]))

    def stroke(line: Outline) -> Geometry:
        points = mm * (muzzle.nose + muzzle.span * line)
        return LineString(np.column_stack([points.real, points.imag])).buffer(0.4 * thinnest_mm)

    eyes: list[Geometry]
    if glass_eyes:
        pupil = muzzle.span * (0.08 * _TURN.real + 0.11j * _TURN.imag)
        eyes = [polygon(eye.place + pupil) for eye in muzzle.eyes]
    else:
        eyes = [
            polygon(outline) - polygon(eye.place + muzzle.span * 0.04 * (_TURN - 1 - 1j))
            for eye, outline in zip(muzzle.eyes, eyes_of(muzzle, 0.19), strict=True)
        ]
    nose = polygon(muzzle.nose + muzzle.span * np.array([-0.12 - 0.07j, 0.12 - 0.07j, 0.08j]))
    lip = 0.11 * np.exp(1j * np.linspace(-0.3, 2.1, 12)) - 0.105 + 0.09j
    along = np.linspace(0.3, 0.95, 8)
    whiskers = [along + 1j * (0.1 + rise * along + 0.12 * along**2) for rise in (-0.22, 0.0)]
    lines = [lip, *whiskers] if glass_eyes else [lip]
    return [*eyes, nose, *(stroke(side) for line in lines for side in (line, -line.conj()))]
