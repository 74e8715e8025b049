"""The calm, deliberate lines that cross a flat or blurred background."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Floats, Ints
from inkglass.glass.design.network import Place, resampled, rolled

Places = NDArray[np.complex128]

_QUARRY_ANGLE = np.radians(56)


@dataclass(frozen=True)
class Guide:
    """A curve that lies `across` from an axis, at each distance `along` it. Points are complex."""

    origin: complex
    axis: complex
    along: Floats
    across: Floats

    def chords(self, points: Floats, rings: list[Ints]) -> Iterator[tuple[Place, Place, Floats]]:
        """Each stretch within a face: the nodes nearest its ends, and its polyline."""
        crossings = []
        for number, ring in enumerate(rings):
            local = (points[ring].view(complex)[:, 0] - self.origin) / self.axis
            height = local.imag - np.interp(local.real, self.along, self.across)
            following = rolled(np.arange(len(ring)))
            for i in np.flatnonzero((height > 0) != (height[following] > 0)).tolist():
                j = int(following[i])
                share = height[i] / (height[i] - height[j])
                along = local[i].real + share * (local[j] - local[i]).real
                crossings.append((along, height[i] <= 0, (number, i if share < 0.5 else j)))
        crossings.sort()
        for (start, _, first), (end, _, last) in zip(crossings[::2], crossings[1::2], strict=True):
            if end - start > 5:
                along = np.linspace(start, end, 3 + int((end - start) / 2))
                local = along + 1j * np.interp(along, self.along, self.across)
                line = (self.origin + local * self.axis).view(float).reshape(-1, 2)
                yield first, last, resampled(line)


@dataclass(frozen=True)
class Background:
    style: str
    size: Floats
    centre: complex
    """Of the subject."""
    axis: complex
    """The way that flowing lines run."""
    phase: float

    def directions(self, places: Places) -> Floats:
        """The angle of the lines at complex `places`."""
        if self.style == "rays":
            return np.angle(places - self.centre)
        if self.style == "diamonds":
            return np.full(places.shape, _QUARRY_ANGLE)
        local = (places - self.centre) / self.axis
        wave = self._wave(local)
        slope = (self._wave(local + 1) - wave) / (1 - self._wave(local + 1j) + wave)
        return np.asarray(np.angle(self.axis) + np.arctan(slope))

    def guides(self, piece_area: float) -> list[Guide]:
        """Lines that would leave pieces of about this area."""
        reach = float(np.hypot(*self.size))
        ends, level = np.array([-reach, reach]), np.zeros(2)
        if self.style == "rays":
            count = int(np.clip(self.size.prod() / piece_area / 2.6, 3, 60))
            angles = (np.arange(count) + 0.5) * np.pi / count
            return [Guide(self.centre, np.exp(1j * angle), ends, level) for angle in angles]
        if self.style == "diamonds":
            spacing = np.sqrt(1.25 * piece_area * np.sin(2 * _QUARRY_ANGLE))
            return [
                Guide(complex(*self.size / 2), np.exp(1j * angle), ends, level + offset)
                for angle in (_QUARRY_ANGLE, -_QUARRY_ANGLE)
                for offset in spacing * np.arange(-(reach // spacing // 2) - 1, reach / spacing / 2)
            ]
        spacing = np.sqrt(piece_area / 2.2)
        offsets = spacing * (np.arange(-(reach // spacing), reach / spacing) + 0.5)[:, None]
        along = np.arange(-reach, reach, 4.0)
        across = offsets + 0 * along
        for _ in range(14):
            across = offsets + self._wave(along + 1j * across)
        return [Guide(self.centre, self.axis, along, line) for line in across]

    def _wave(self, local: Places) -> Floats:
        """A swell whose phase drifts across the lines, so that they gather and spread."""
        length = 0.85 * np.sqrt(self.size.prod())
        turn = 2 * np.pi / length * (0.85 * local.real + 1.1 * local.imag) + self.phase
        return np.asarray(0.07 * length * np.sin(turn))
