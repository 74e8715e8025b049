"""The eyes, nose and mouth of a head that is faced squarely.

Each is the best match near its usual place: the nose's tip stands out, the mouth is a level
valley, and an eye is a pit at its inner corner beside a ball. Where there is colour, irises and
the line of the lips are also dark.
"""

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.cleaning.head_pose import Head
from inkglass.ink.cleaning.relief import Relief, blur
from inkglass.ink.cleaning.shell import Shell

_PIXELS_PER_UNIT = 50


def find_landmarks(shell: Shell, albedo: Floats | None, head: Head) -> Floats | None:
    """(4, 3) as in `Mesh.landmarks`, or None if one of them is off the surface."""
    tones = None if albedo is None else albedo**0.45
    relief = Relief.of(shell, tones, head.frame, (1.2, 2.0), _PIXELS_PER_UNIT, reach=1.2)
    x, y = np.meshgrid(relief.xs, relief.ys)

    def stands_out(image: Floats | None, fine: float, coarse: float) -> Floats:
        if image is None:
            return np.zeros(x.shape)
        narrow, wide = (blur(image, sigma * _PIXELS_PER_UNIT) for sigma in (fine, coarse))
        return np.nan_to_num(narrow - wide)

    def best(evidence: Floats, at: tuple[float, float], spread: tuple[float, float]) -> Floats:
        usual = np.exp(-(((x - at[0]) / spread[0]) ** 2 + ((y - at[1]) / spread[1]) ** 2) / 2)
        peak = np.argmax((np.maximum(evidence, 0) + 1e-3) * usual)
        return np.array([x.flat[peak], y.flat[peak]])

    def both_sides(evidence: Floats) -> Floats:
        return (evidence + evidence[:, ::-1]) / 2

    shape = 0.0 if head.in_photo else 1.0
    nose = best(shape * stands_out(relief.heights, 0.05, 0.3), (0, -0.55), (0.1, 0.6))
    hollow = -shape * stands_out(relief.heights, 0.04, 0.1)
    under_nose = best(hollow, (0, nose[1] - 0.2), (0.01, 0.1))
    pit = best(-shape * both_sides(stands_out(relief.heights, 0.03, 0.15)), (0.27, 0), (0.08, 0.2))
    ball = shape * both_sides(stands_out(relief.heights, 0.06, 0.16))
    eye = best(ball + 0.02, (pit[0] + 0.22, pit[1]), (0.06, 0.06))
    iris = -stands_out(relief.tones, 0.045, 0.11)
    eyes = [eye * (-1, 1), eye]
    if iris.any():
        dark = best(both_sides(iris), (eye[0], eye[1] - 0.02), (0.12, 0.12))
        darkest = [best(iris, (side * dark[0], dark[1]), (0.1, 0.06)) for side in (-1, 1)]
        if min(relief.sample(iris.astype(np.float32), *place)[0] for place in darkest) > 0.025:
            eyes = darkest

    groove = -shape * stands_out(relief.heights, 0.015, 0.06) - 0.15 * stands_out(
        relief.tones, 0.015, 0.06
    )
    level = groove[:, np.abs(relief.xs) < 0.28].mean(axis=1, keepdims=True)
    # The furrow under the lips can be deeper than the line between them, which has a lip each side.
    lip = round(0.12 * _PIXELS_PER_UNIT)
    level -= np.maximum(np.roll(level, lip), np.roll(level, -lip))
    usual = 0.8 * (under_nose[1] - 0.35) + 0.2 * (eye[1] - 1.1)
    mouth = best(np.broadcast_to(level, x.shape), (0, usual), (0.01, 0.11 if shape else 0.16))
    mouth = best(groove, (0, mouth[1]), (0.01, 0.04))

    flat = np.array([*eyes, nose, mouth])
    if head.in_photo:  # It was not faced squarely, so its middle is where the eyes say.
        flat[2:, 0] = flat[:2, 0].mean()
    heights = relief.sample(blur(relief.heights, 0.5), flat[:, 0], flat[:, 1])
    return None if np.isnan(heights).any() else head.frame.world(np.column_stack([flat, heights]))
