"""The eyelids and lips of a face, fitted to its relief and colour around the landmarks.

Scanners lose eyes: they are wet, lashed and often a hole. So an almond of ordinary proportions is
moved and stretched to follow whatever grooves and dark lines there are, and stays ordinary where
there are none. Lengths here are in eye spans, the distance between the two eyes.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.interpolate import LinearNDInterpolator

from inkglass.arrays import Floats
from inkglass.ink.surface.occlusion import hidden
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import ease

IRIS_RADIUS = 0.092
_PIXEL = 0.008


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


class Patch:
    """The front view around one landmark, as images of depth, grooves and colour."""

    def __init__(self, surface: Surface, centre: Floats, span: float, half_size: Floats) -> None:
        self.centre, self.span, self._half_size = centre, span, half_size
        self.outward = -1.0 if centre[0] < np.mean(_landmarks(surface)[:2, 0]) - span / 4 else 1.0
        mesh = surface.mesh
        local = self.local(mesh.vertices)
        near = np.max(np.abs(local) - [*(half_size + 0.12), 0.8], axis=1) < 0
        lifted = mesh.vertices[near] + np.array([0, 0, 0.002], np.float32)
        near[near] = ~hidden(mesh.vertices, surface.topology.faces, lifted)
        lightness = np.zeros(len(local)) if mesh.albedo is None else np.log(mesh.albedo + 0.01)
        # The corners make the triangulation cover the patch, even across a hole.
        corners = np.array(list(itertools.product((-2, 2), repeat=2)))
        values = np.column_stack([local[:, 2], lightness])[near]
        values = np.vstack(
            [values, np.tile(np.median(values, axis=0) if near.any() else [0, 0], (4, 1))]
        )
        grid = np.meshgrid(*(np.arange(-half, half, _PIXEL) for half in half_size))
        images = LinearNDInterpolator(np.vstack([local[near, :2], corners]), values)(*grid)
        self.depth, self.lightness = images[..., 0], images[..., 1]
        self.grooves = ndimage.gaussian_filter(self.depth, (1.5, 3), order=(2, 0)) / _PIXEL**2
        self.dark_lines = ndimage.gaussian_filter(self.lightness, (2, 3), order=(2, 0)) * 300
        self._smooth_depth = ndimage.gaussian_filter(self.depth, 3.5)

    def local(self, positions: Floats) -> Floats:
        return np.asarray((positions - self.centre) / self.span * [self.outward, 1, 1])

    def read(self, image: Floats, x: Floats, y: Floats) -> Floats:
        rows, columns = np.broadcast_arrays(y + self._half_size[1], x + self._half_size[0])
        return ndimage.map_coordinates(
            image, np.array([rows, columns]) / _PIXEL, order=1, mode="nearest"
        )

    def on_surface(self, x: Floats, y: Floats) -> Floats:
        """(N, 3) model positions."""
        local = np.column_stack([self.outward * x, y, self.read(self._smooth_depth, x, y)])
        return np.asarray(self.centre + local * self.span, np.float32)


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


def _landmarks(surface: Surface) -> Floats:
    assert surface.mesh.landmarks is not None
    return surface.mesh.landmarks


def fit_face(surface: Surface) -> Face:
    """For a surface that has landmarks."""
    landmarks = _landmarks(surface)
    span = float(np.linalg.norm(landmarks[1] - landmarks[0]))
    one, other = (Patch(surface, eye, span, np.array([0.4, 0.3])) for eye in landmarks[:2])
    lids, is_open = _fit_lids([one, other])
    gaze = _fit_gaze([one, other], lids)
    eyes = [Eye(each, lids, (lids.x + each.outward * gaze[0], gaze[1])) for each in (one, other)]
    return Face(
        (eyes[0], eyes[1]),
        is_open,
        _fit_mouth(Patch(surface, landmarks[3], span, np.array([0.6, 0.36]))),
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
    spots = np.tanh(200 * ndimage.gaussian_filter(lightness, (3, 8), order=(0, 2)))
    lower_edges = np.tanh(-12 * ndimage.gaussian_filter(lightness, (2, 4), order=(1, 0)))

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
        blurred = ndimage.gaussian_filter(patch.lightness, (2, 5))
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
        rim = (
            ndimage.gaussian_filter(patch.lightness, 2, order=(1, 0)) * sign * 8
            - patch.grooves / 25
        )
        found = patch.read(rim, x[6:-6], level + sign * heights).mean(axis=1)
        return float(heights[np.argmax(found - 3 * (heights[:, 0] / usual - 1) ** 2), 0])

    return Mouth(patch, half_width, level, curve * half_width**2, lip(1, 0.115), lip(-1, 0.15))


def eye_clearance(surface: Surface) -> Floats:
    """(V,) how far each vertex is outside the nearer eye's lids. The crease above an eye is worth
    keeping and the lashes below it are not, so distances above count double."""
    clearance = np.ones(len(surface.mesh.vertices), np.float32)
    for eye in surface.once(fit_face).eyes:
        x, y, z = eye.patch.local(surface.mesh.vertices).T
        outside = -eye.lids.depth_inside(x, y) * np.where(y > eye.lids.y, 2, 1)
        np.minimum(clearance, outside, out=clearance, where=z > -0.5)
    return clearance
