"""The random fields from which all generated glass is made.

Streaky glass is a stirred ladle rolled flat, and is seen through its whole thickness. A boundary
between two colours therefore looks sharp where it stands upright in the sheet, and fades where it
lies flat. A plate sums many such veils once, so that a pixel pays for one look-up, not for each.
"""

from functools import cache

import cv2
import numpy as np

from inkglass.arrays import Floats

SIDE = 512
FLOW, CLOUDS, VEILS, RIBBONS, SPOTS, BLOOMS, SWELL, DIMPLES, GRIT = range(9)

_CYCLES = np.hypot(np.fft.fftfreq(SIDE, 1 / SIDE)[:, None], np.fft.rfftfreq(SIDE, 1 / SIDE)).astype(
    np.float32
)


def _standard(field: Floats) -> Floats:
    return np.asarray((field - field.mean()) / field.std())


def _noise(random: np.random.Generator, lowest: float, highest: float, falloff: float) -> Floats:
    """Periodic noise with power between two frequencies, in cycles across the plate."""
    band = _CYCLES**2 / (_CYCLES**2 + lowest**2) ** (1 + falloff / 2)
    band *= np.exp(-np.minimum((_CYCLES / highest) ** 2, 30))
    phase = random.random(_CYCLES.shape, np.float32) * np.float32(2 * np.pi)
    return _standard(np.fft.irfft2(band * (np.cos(phase) + np.complex64(1j) * np.sin(phase))))


def _moved(field: Floats, random: np.random.Generator) -> Floats:
    """A copy that is as good as independent, for the price of a shift."""
    down, across, flip = (random.random(3) * SIDE).astype(int)
    return np.roll(field[:: 1 if flip % 2 else -1], (down, across), (0, 1))


def _stirred(field: Floats, push_x: Floats, push_y: Floats) -> Floats:
    steps = np.arange(SIDE, dtype=np.float32)
    x, y = steps + push_x, steps[:, None] + push_y
    return np.asarray(cv2.remap(field, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP))


def _layers(random: np.random.Generator, fold: Floats, tilt: Floats) -> tuple[Floats, Floats]:
    """Overlaid veils, which step from one colour to another, and thin ribbons seen edge on."""
    veils, ribbons = np.zeros((2, SIDE, SIDE), np.float32)
    blur, strength = 0.035 + 0.55 * tilt * tilt, np.maximum(tilt + 0.3, 0)
    for _ in range(7):
        across = (_moved(fold, random) + (random.random() - 0.5)) / _moved(blur, random)
        edge_on = 1 / (1 + across * across)
        veils += across * np.sqrt(edge_on)
        ribbons += edge_on * _moved(strength, random)
    return _standard(veils), _standard(ribbons)


def _slopes(height: Floats) -> tuple[Floats, Floats]:
    across, down = (np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (1, 0))
    return across / across.std(), down / across.std()


def _dimples(random: np.random.Generator) -> Floats:
    """Close-packed hollows, 48 across the plate, as a hammered roller leaves them."""
    rows, columns = np.mgrid[:56, :48] + 0.62 * random.random((2, 56, 48))
    columns += np.arange(56)[:, None] % 2 / 2
    clear = np.ones((SIDE, SIDE), np.uint8)
    clear[(rows * SIDE / 56).astype(int) % SIDE, (columns * SIDE / 48).astype(int) % SIDE] = 0
    distance = cv2.distanceTransform(np.pad(clear, 16, "wrap"), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(cv2.GaussianBlur(distance**2, (0, 0), 1.1), np.float32)[16:-16, 16:-16]


def _blooms(random: np.random.Generator, push: Floats) -> Floats:
    """Spots that crowd and run together, as crystals grow in ring mottle glass."""
    nuclei = np.zeros((SIDE, SIDE), np.float32)
    rows, columns = (np.mgrid[:48, :48] + 0.85 * random.random((2, 48, 48))) * (SIDE / 48)
    nuclei[rows.astype(int), columns.astype(int)] = random.random((48, 48)) ** 1.5
    grown = np.asarray(cv2.GaussianBlur(np.pad(nuclei, 16, "wrap"), (0, 0), 2.9), np.float32)
    grown = _stirred(grown[16:-16, 16:-16], 1.5 * push, 1.5 * _moved(push, random))
    return _standard(np.sqrt(grown + 1e-3))


@cache
def plates() -> Floats:
    """(9, (SIDE + 1)², 2) periodic fields of unit variance. The last three are slopes.

    The first row and column come again at the end, so that a look-up never has to wrap.
    """
    random = np.random.default_rng(1848)
    flow, clouds = _noise(random, 3, 22, 2.6), _noise(random, 5, 110, 1.95)
    spots, swell = _noise(random, 30, 26, 0), _noise(random, 45, 60, 1.5)
    fold = _stirred(_noise(random, 4, 60, 2.5), 9 * _moved(flow, random), 9 * _moved(flow, random))
    veils, ribbons = _layers(random, fold, _moved(flow, random))
    dimples = _dimples(random)
    grit = np.logaddexp(0, 2 * swell) - 0.9 * _standard(_stirred(dimples, 2 * spots, 2 * spots.T))

    def twice(field: Floats) -> tuple[Floats, Floats]:
        return field, _moved(field.T, random)

    pairs = (
        twice(flow),
        twice(_standard(clouds + 0.8 * veils[::-1])),
        twice(_standard(veils + 0.3 * ribbons)),
        (veils, _standard(ribbons - 0.4 * veils)),
        (spots, _moved(flow, random)),
        (_blooms(random, spots + 0.5 * swell), _moved(flow, random)),
        _slopes(swell),
        _slopes(dimples),
        _slopes(grit),
    )
    fields = np.empty((len(pairs), SIDE + 1, SIDE + 1, 2), np.float32)
    for plate, (first, second) in zip(fields, pairs, strict=True):
        plate[:-1, :-1, 0], plate[:-1, :-1, 1] = first, second
    fields[:, -1], fields[:, :, -1] = fields[:, 0], fields[:, :, 0]
    fields[:, -1, -1] = fields[:, 0, 0]
    return fields.reshape(len(pairs), -1, 2)


def first_field(plate: int) -> Floats:
    """(SIDE, SIDE): a plate's first field."""
    return plates()[plate, :, 0].reshape(SIDE + 1, SIDE + 1)[:-1, :-1]
