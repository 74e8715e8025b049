"""The features of the sample head, as a relief seen from the front.

Millimetres, for the half at +x. y is 0 at the pupils and z is 0 at the ear canal.
"""

import numpy as np

from inkglass.arrays import Floats
from inkglass.demo.clay import bell, curve, join, trim
from inkglass.ink.vectors import ease

PUPIL = 31.5, 0.6
MOUTH_Y = -66.0
_IRIS_RADIUS = 5.9
_INNER_CORNER_X, _OUTER_CORNER_X = 16.5, 46.5
_MOUTH_CORNER_X = 24.5


def model_face(x: Floats, y: Floats, blank: Floats) -> Floats:
    """The depth z of the finished face, from that of the `blank` head."""
    depth = blank + _planes(x, y) + _lips(x, y)
    return _nose_bridge(x, y, _eye(x, y, depth))


def _mound(
    x: Floats, y: Floats, centre: tuple[float, float], spread: tuple[float, float], slant: float = 0
) -> Floats:
    """A soft swelling and its mirror image, so that the halves meet without a crease."""
    left, right = (
        bell(side, centre[0], spread[0])
        * bell(y - slant * (side - centre[0]), centre[1], spread[1])
        for side in (-x, x)
    )
    return left + right


def _brow_y(x: Floats) -> Floats:
    return curve(x, {0: 16, 12: 17.5, 26: 20.8, 41: 22, 52: 18, 62: 10})


def _planes(x: Floats, y: Floats) -> Floats:
    brow = bell(y, _brow_y(x), 8) * _mound(x, 0 * y, (36, 0), (22, 1))
    relief: Floats = (
        1.2 * brow
        - 7.5 * _mound(x, y, (23, 1.5), (15, 13))  # eye socket
        - 5.0 * _mound(x, y, (45, 1), (14, 12))
        - 2.0 * _mound(x, y, (20, -18), (16, 18))  # beside the nose
        + 1.6 * _mound(x, y, (46, -24), (18, 16), 0.3)  # cheekbone
        + 3.0 * _mound(x, y, (35, -36), (17, 21), -0.3)  # cheek
        - 2.4 * _mound(x, y, (17, -43), (6, 9))  # seat of the nose's wing
        - 2.4 * _mound(x, y, (24, MOUTH_Y + 1), (6, 6))  # corner of the mouth
        - 1.0 * _mound(x, y, (17, -80), (10, 7), 0.3)
        + 2.2 * _mound(x, y, (7, -96), (15, 11))  # chin
    )
    return relief


def _eyelids(x: Floats) -> tuple[Floats, Floats]:
    """The y of the upper and the lower lid's edge. They cross at the eye's corners."""
    upper = curve(
        x,
        {
            8: -6,
            _INNER_CORNER_X: -1.6,
            21: 2.3,
            29: 5.6,
            37: 5.3,
            43: 2.8,
            _OUTER_CORNER_X: -0.2,
            56: -7,
        },
    )
    lower = curve(
        x, {8: 1, _INNER_CORNER_X: -1.9, 22: -3.6, 33: -5.5, 41: -3.9, _OUTER_CORNER_X: -0.4, 56: 7}
    )
    return upper, lower


def _eye_opening(x: Floats, y: Floats) -> Floats:
    """Distance outside the almond between the lids."""
    upper, lower = _eyelids(x)
    gap = trim(y - upper, lower - y, 1.0)
    beyond = np.maximum(np.maximum(x - _OUTER_CORNER_X, _INNER_CORNER_X - x), 0)
    distance: Floats = np.where(beyond > 0, np.hypot(1.25 * beyond, y - (upper + lower) / 2), gap)
    return np.maximum(distance, gap)


def _eye(x: Floats, y: Floats, depth: Floats) -> Floats:
    upper, _ = _eyelids(x)
    across, up = x - PUPIL[0], y - PUPIL[1]
    ball = 77.3 - 0.16 * across - 24 * (np.sqrt(1 + across**2 / 330 + up**2 / 300) - 1) + 0.08 * up
    from_pupil = np.hypot(across, up)
    iris = 0.35 * ease(from_pupil, _IRIS_RADIUS + 0.5, _IRIS_RADIUS - 0.5) + 1.0 * ease(
        from_pupil, 3, 1.2
    )
    outside = _eye_opening(x, y)
    above = ease(y, -3, 2)
    lid = ease(outside, -0.5, 0.9)
    eye = ball - iris * (1 - lid) + lid * (1.7 + 1.1 * above)
    crease = y - upper - 3.6
    fold = ease(crease, -0.6, 1.8) * bell(x, 33, 15) * above
    eye = eye + 1.7 * fold + 0.016 * np.maximum(outside, 0) ** 2 + 0.3 * np.maximum(outside - 3, 0)
    share = ease(outside, 10 + 5 * above, -1 + 2.5 * above)
    blended: Floats = depth + share * (eye - depth)
    return blended


def _nose_bridge(x: Floats, y: Floats, depth: Floats) -> Floats:
    ridge = curve(
        y, {24: 87, 16: 88.5, 7: 88.3, -2: 91, -14: 98, -26: 105.6, -33: 107.3, -40: 100, -46: 87}
    )
    flank = curve(y, {24: 0.9, 14: 1.0, 4: 1.7, -12: 1.75, -30: 1.6, -46: 1.7})
    bridge = ridge - flank * (np.sqrt(x * x + 9**2) - 9) * 1.4
    return trim(
        depth,
        bridge - 30 * ease(y, 12, 60) - 40 * ease(y, -44, -60),
        curve(y, {24: 5, 10: 8, -15: 14, -32: 8, -46: 2}),
    )


def _lip_lines(x: Floats) -> tuple[Floats, Floats, Floats]:
    """The y of the cupid's bow, of the line between the lips and of the lower lip's edge."""
    x = np.hypot(x, 1.0)
    corner = _MOUTH_CORNER_X
    bow = curve(x, {0: 5.6, 2.5: 6.4, 5.5: 7.3, 11: 6.2, 18: 3.9, corner: 2.1})
    parting = curve(x, {0: -0.7, 3: -0.45, 8: 0.2, 15: 0, 20: 0.5, corner: 1.8})
    edge = curve(x, {0: -10.2, 6: -10, 13: -8.2, 19: -4.2, corner: 1.4})
    return MOUTH_Y + bow, MOUTH_Y + parting, MOUTH_Y + edge


def _lips(x: Floats, y: Floats) -> Floats:
    bow, parting, edge = _lip_lines(x)
    fullness = bell(x, 0, 19) * ease(x, _MOUTH_CORNER_X + 3, _MOUTH_CORNER_X - 8)
    rise = np.clip((y - parting) / (bow - parting), 0, 1)
    upper = (1.4 + 3.6 * (1 - (1 - rise) ** 2.4)) * np.exp(-np.maximum(y - bow, 0) / 12)
    fall = np.clip((parting - y) / (parting - edge), 0, 1)
    lower = (1.4 + 4.0 * np.sin(fall**0.85 * 2.4)) * np.exp(-np.maximum(edge - y, 0) / 4.5)
    groove = bell(y, parting, 1.1) * ease(x, _MOUTH_CORNER_X + 2, _MOUTH_CORNER_X - 1)
    column = ease(y, bow - 3, bow + 1) * ease(y, -43, -52)
    philtrum = column * (0.4 * bell(x, 5.4 - 0.12 * (y - bow), 2.8) - 0.6 * bell(x, 0, 3.4))
    relief: Floats = fullness * np.where(y > parting, upper, lower) - 1.3 * groove + philtrum
    return relief


def paint_face(x: Floats, y: Floats) -> Floats:
    """sRGB from 0 to 255 of the brows, eyes and lips on plain skin, with a last axis of three."""
    x = np.abs(x)
    outside = _eye_opening(x, y)
    eye = ease(outside, 0.3, -0.3)
    from_pupil = np.hypot(x - PUPIL[0], y - PUPIL[1])
    glint = ease(np.hypot(x - PUPIL[0], y - PUPIL[1] - 1.8), 1.2, 0.5)
    bow, _, edge = _lip_lines(x)
    brow_half = curve(x, {9: 1.8, 18: 2.2, 40: 1.7, 56: 0.5})
    brow = ease(np.abs(y - _brow_y(x) + 1.5), brow_half + 1, brow_half - 1)
    coats = [
        ((96, 72, 56), brow * ease(x, 9, 17) * ease(x, 58, 50)),
        ((204, 140, 130), ease(join(bow - y, y - edge, 0.5), -0.4, 0.6) * ease(x, 26, 23)),
        ((60, 44, 40), ease(outside, 1.5, 0.7) * ease(y, -2.5, 1)),
        ((244, 240, 234), eye),
        ((92, 84, 66), eye * ease(from_pupil, _IRIS_RADIUS + 0.4, _IRIS_RADIUS - 0.4)),
        ((20, 18, 18), eye * ease(from_pupil, 2.8, 2.0)),
        ((244, 240, 234), eye * glint),
    ]
    colour = np.array([228.0, 200.0, 180.0])
    for coat, cover in coats:
        colour = colour + cover[..., None] * (coat - colour)
    return colour
