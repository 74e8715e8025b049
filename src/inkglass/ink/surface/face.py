"""The eyelids and lips of a face, fitted to its relief and colour around the landmarks.

Scanners lose eyes: they are wet, lashed and often a hole. So an almond of ordinary proportions is
moved and stretched to follow whatever grooves and dark lines there are, and stays ordinary where
there are none. Lengths here are in eye spans, the distance between the two eyes.
"""

from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.surface.patch import Patch, gaussian
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import ease

IRIS_RADIUS = 0.092


@dataclass(frozen=True)
class Almond:
    """Two arcs between two corners, in a patch's coordinates. x runs outward from the nose."""

    x: float
    y: float
    half_width: float
    rise: float
    drop: float
    slant: float = 0.0

    def arc(self, across: Floats, upper: bool) -> Floats:
        """The arc's y at `across`, from -1 at the inner corner to 1 at the outer."""
        return _arc(across, self.y, self.rise if upper else -self.drop, self.slant)

    def depth_inside(self, x: Floats, y: Floats) -> Floats:
        """Roughly the distance to the outline; negative outside."""
        across = (x - self.x) / self.half_width
        between = np.minimum(self.arc(across, True) - y, y - self.arc(across, False))
        return np.asarray(np.minimum(between, (1 - np.abs(across)) * self.half_width))


def _arc(
    across: Floats, y: Floats | float, height: Floats | float, slant: Floats | float
) -> Floats:
    # An upper lid peaks towards the nose, and a lower lid dips towards the ear.
    bulge = np.maximum(1 - across**2, 0) ** 0.9 * (1 - 0.18 * np.sign(height) * across)
    return np.asarray(y + slant * across + height * bulge)


@dataclass(frozen=True, eq=False)
class Eye:
    patch: Patch
    lids: Almond
    iris: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Mouth:
    patch: Patch
    half_width: float
    y: float
    smile: float
    """How far the corners are above the middle."""
    upper_lip: float
    lower_lip: float
    """Heights, in the middle."""

    def parting(self, across: Floats) -> Floats:
        return self.y + self.smile * across**2


@dataclass(frozen=True, eq=False)
class Face:
    eyes: tuple[Eye, Eye]
    eyes_open: bool
    mouth: Mouth


def fit_face(surface: Surface) -> Face:
    """For a surface that has landmarks."""
    mesh, landmarks = surface.mesh, surface.mesh.landmarks
    assert landmarks is not None
    span = float(np.linalg.norm(landmarks[1] - landmarks[0]))
    one, other = (Patch(mesh, landmarks[n], span, (0.4, 0.3), 2 * n - 1) for n in range(2))
    lids, is_open = _fit_lids([one, other])
    gaze = _fit_gaze([one, other], lids)
    eyes = [Eye(each, lids, (lids.x + each.outward * gaze[0], gaze[1])) for each in (one, other)]
    return Face(
        (eyes[0], eyes[1]),
        is_open,
        _fit_mouth(Patch(mesh, landmarks[3], span, (0.6, 0.36), 1)),
    )


def _fit_lids(patches: list[Patch]) -> tuple[Almond, bool]:
    """One almond for both eyes, since mismatched eyes look far worse than slightly wrong ones."""
    ranges = [
        np.linspace(-0.06, 0.06, 5),
        np.linspace(-0.11, 0.07, 13),
        np.linspace(0.2, 0.26, 3),
        np.linspace(-0.01, 0.03, 3),
    ]
    x, y, half_width, slant = (axis.reshape(-1, 1, 1) for axis in np.meshgrid(*ranges))
    across = np.linspace(-0.85, 0.85, 13)
    grooves = np.mean([np.tanh(patch.grooves / 25) for patch in patches], axis=0)
    dark_lines = np.mean([np.tanh(patch.dark_lines / 25) for patch in patches], axis=0)
    lightness = np.mean([patch.lightness for patch in patches], axis=0)
    # Where there is colour, the iris says best where the eye is: a dark spot with lighter sides.
    spots = np.tanh(200 * gaussian(lightness, (3, 8), (0, 2)))
    lower_edges = np.tanh(-12 * gaussian(lightness, (2, 4), (1, 0)))

    def along(image: Floats, heights: Floats) -> Floats:
        arcs = _arc(across, y, heights[:, None], slant)
        return np.asarray(patches[0].read(image, x + half_width * across, arcs).mean(axis=-1))

    rises, drops = np.linspace(0.06, 0.13, 8), np.linspace(0.03, 0.1, 8)
    upper, lower = along(grooves + dark_lines, rises), along(grooves + lower_edges, -drops)
    upper_score = upper - ((rises - 0.095) / 0.09) ** 2
    lower_score = lower - ((drops - 0.058) / 0.09) ** 2
    unusual = (x / 0.2) ** 2 + ((y + 0.015) / 0.16) ** 2
    unusual = unusual + ((half_width - 0.225) / 0.12) ** 2 + ((slant - 0.01) / 0.1) ** 2
    unusual -= 1.5 * patches[0].read(spots, x, y + 0.01)
    best = np.argmax(upper_score.max(axis=1) + lower_score.max(axis=1) - unusual.ravel())
    rise, drop = upper_score[best].argmax(), lower_score[best].argmax()
    # A shut eye has one seam low down, and a smooth lid where the upper lashes would be.
    is_shut = upper[best, rise] < 0.06 and lower.max() > 0.25
    lids = Almond(
        x.flat[best],
        y.flat[best],
        half_width.flat[best],
        rises[rise],
        drops[drop],
        slant.flat[best],
    )
    return lids, not is_shut


def _fit_gaze(patches: list[Patch], lids: Almond) -> tuple[float, float]:
    """How far towards +x both irises have moved, by where the colour is darkest, and their y."""
    shifts = np.linspace(-0.08, 0.08, 17)
    y = lids.y + 0.62 * (lids.rise - lids.drop) + 0.004
    lightness = np.zeros(len(shifts))
    for patch in patches:
        blurred = gaussian(patch.lightness, (2, 5))
        lightness += patch.read(blurred, lids.x + patch.outward * shifts, np.array(y - 0.02))
    return float(shifts[np.argmin(lightness + (shifts / 0.1) ** 2)]), y


def _fit_mouth(patch: Patch) -> Mouth:
    y, smile = (axis.reshape(-1, 1) for axis in np.meshgrid(*[np.linspace(-0.08, 0.08, 17)] * 2))
    x = np.linspace(-0.34, 0.34, 21)
    seam = np.tanh(patch.grooves / 30) + 0.5 * np.tanh(patch.dark_lines / 25)
    scores = patch.read(seam, x, y + smile * (x / 0.4) ** 2).mean(axis=1)
    best = np.argmax(scores - (y[:, 0] / 0.25) ** 2 - (smile[:, 0] / 0.3) ** 2)
    level, curve = y.flat[best], smile.flat[best] / 0.4**2
    widths = np.linspace(0.32, 0.5, 19)
    beside = sum(patch.read(seam, side * widths, level + curve * widths**2) for side in (-1, 1)) / 2
    half_width = float(widths[np.argmax(np.cumsum(beside - 0.45 * max(scores[best], 0.2)))])

    def lip(sign: int, usual: float) -> float:
        """To where the lip rolls over into skin, or its colour ends."""
        heights = usual * np.linspace(0.85, 1.3, 10)[:, None]
        rim = gaussian(patch.lightness, (2, 2), (1, 0)) * sign * 8 - patch.grooves / 25
        found = patch.read(rim, x[6:-6], level + sign * heights).mean(axis=1)
        return float(heights[np.argmax(found - 3 * (heights[:, 0] / usual - 1) ** 2), 0])

    return Mouth(patch, half_width, level, curve * half_width**2, lip(1, 0.115), lip(-1, 0.15))


def eye_clearance(surface: Surface) -> Floats:
    """(V,) how far each vertex is outside the nearer eye's lids. The crease above an eye is worth
    keeping and the lashes below it are not, so distances above count for more."""
    clearance = np.ones(len(surface.mesh.vertices), np.float32)
    for eye in surface.once(fit_face).eyes:
        x, y, z = eye.patch.local(surface.mesh.vertices).T
        outside = -eye.lids.depth_inside(x, y) * np.where(y > eye.lids.y, 2, 0.55)
        outside = np.maximum(outside, 1.5 * (np.abs(x - eye.lids.x) - eye.lids.half_width))
        np.minimum(clearance, outside, out=clearance, where=z > -0.5)
    return clearance


def eye_tone(surface: Surface) -> Floats:
    """(V,) the share of the tone that is left in and around drawn eyes. An iris has its own."""
    clearance = surface.once(eye_clearance)
    share: Floats = 0.35 + 0.4 * ease(clearance, 0, 0.03) + 0.25 * ease(clearance, 0.05, 0.12)
    inside = np.flatnonzero(clearance < 0)
    for eye in surface.once(fit_face).eyes:
        x, y, _ = eye.patch.local(surface.mesh.vertices[inside]).T
        share[inside] *= ease(np.hypot(x - eye.iris[0], y - eye.iris[1]) / IRIS_RADIUS, 0.8, 1.2)
    return share
