"""Lightening and darkening pieces, so that the subject has form and stands out from its ground."""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.regions import totals


def emphasis(colours: Floats, owner: Ints, subject: Mask, face: Mask) -> Floats:
    """Factors on the (N, 3) `colours` of the pieces that `owner` numbers from 1.

    A piece averages its highlights and shadows away, so we part it further from its neighbours.
    """
    rows, columns = np.indices(owner.shape) / np.sqrt(owner.size)
    sums = totals(owner, np.dstack([columns, rows, subject, face]), len(colours))
    sums[0] = 0
    area, mean = sums[:, 0], sums[:, 1:] / np.maximum(sums[:, :1], 1)
    place, within, plain = mean[:, 0] + 1j * mean[:, 1], mean[:, 2] > 0.5, mean[:, 3] < 0.5
    if not (members := np.flatnonzero(within)).size:
        return np.ones((len(colours), 1))
    members = members[:: 1 + len(members) // 400]
    distance = np.abs(place[:, None] - place[members]) ** 2
    level = np.log(colours.mean(axis=1) + 40)

    def nearby(values: Floats, reach: float) -> Floats:
        weights = np.sqrt(area[members]) / (distance + reach**2) ** 3
        return np.asarray(weights @ values[members] / weights.sum(axis=1, keepdims=True))

    modelling = np.clip(0.55 * (level - nearby(level[:, None], 0.16)[:, 0]), -0.14, 0.14)
    beside = nearby(colours, 0.2)
    alike = np.clip(1.5 - np.linalg.norm(colours - beside, axis=1) / 45, 0, 1) * ~within
    alike *= np.exp(-distance.min(axis=1) / 0.6**2)
    lighter = np.average(level - np.log(beside.mean(axis=1) + 40), weights=alike * area + 1e-9) > 0
    away = 0.25 if lighter and np.average(level, weights=alike * area + 1e-9) < 5 else -0.25
    apart = (away * alike)[:, None]
    if not face.any():
        ground = area * ~within
        apart = apart + _backlight(colours, nearby(colours, 0.04).mean(axis=1), ground)
        around = np.exp(nearby(np.log(colours.max(axis=1, keepdims=True) + 8), 0.1)[:, 0])
        modelling += _lift(colours, place, ground, around)
    return np.asarray(np.exp(np.where(within[:, None], (modelling * plain)[:, None], apart)))


def _backlight(colours: Floats, beside: Floats, ground: Floats) -> Floats:
    """The logarithms of (N, 3) gains for dark ground, if the subject `beside` it is as dark.

    Shadows gain most, and take the ground's own hue, so that they do not pass for the subject.
    """
    own = colours.mean(axis=1)
    lost = np.clip(2 - (beside + 10) / (own + 10), 0, 1) * np.clip((120 - own) / 50, 0, 1)
    need = np.clip(8 * np.average(lost, weights=ground + 1e-9) - 2.6, 0, 1)
    gain = need * np.clip(np.log(125 / (own + 5)), 0, 1.2) * np.clip((150 - beside) / 60, 0.2, 1)
    hues = np.log((colours + 2) / (own[:, None] + 2))
    usual = np.average(hues, axis=0, weights=ground * lost + 1e-9)
    return np.asarray(gain[:, None] + np.clip(2 * gain - 1, 0, 1)[:, None] * (usual - hues))


def _lift(colours: Floats, place: Floats, ground: Floats, around: Floats) -> Floats:
    """The logarithm of a gain. Seams vanish in dark glass, most of all against a dark ground.

    Black stays nearly black. `ground` is each piece's area of that, and `around` the brightness of
    the subject near it.
    """
    behind = np.flatnonzero(ground)[:: 1 + len(ground) // 400]
    weights = np.sqrt(ground[behind]) / (np.abs(place[:, None] - place[behind]) ** 2 + 0.15**2) ** 3
    backdrop = weights @ colours[behind].mean(axis=1) / (weights.sum(axis=1) + 1e-9)
    brightest = colours.max(axis=1)
    lacking = np.clip(np.log(170 / np.sqrt(around * (brightest + 8))), 0, 1.3)
    coloured = np.clip(4 * np.ptp(colours, axis=1) / (brightest + 20) - 0.5, 0, 1)
    return np.asarray(lacking * np.clip((140 - backdrop) / 55, 0.4, 1) * (0.2 + 0.5 * coloured))
