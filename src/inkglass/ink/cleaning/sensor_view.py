"""A scan from one side as its sensor saw it: a picture of heights with no gaps, and an outline.

Lengths are in cells, of which `CELLS_ACROSS` span the scan.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.cleaning.relief import Frame, Relief, axes_along, axes_facing, blur
from inkglass.ink.cleaning.shell import Shell, bounds
from inkglass.ink.vectors import ease, lengths, units

CELLS_ACROSS = 112
PIXELS = 3  # Across a cell.
_MARGIN = 6
_LEAST_TURN = 0.17  # The sine of the yaw from which a head's far side is taken from its near one.


@dataclass(frozen=True, eq=False)
class Sensor:
    """A place to look from, and the space in which its rays are parallel."""

    frame: Frame
    distance: float
    """From the frame's origin. Infinite for parallel rays."""
    near_side: float = 0
    """If x = 0 is a plane of symmetry, the sign of the side that was seen better."""

    @staticmethod
    def facing(shell: Shell, towards: Floats, place: Floats | None, head: Frame | None) -> "Sensor":
        """At `place`, or far away `towards`. It moves round to the front of a turned head."""
        origin, near_side = np.mean(bounds(shell.vertices), axis=0), 0.0
        towards = towards if place is None else units(place - origin)
        axes = axes_along(towards)
        if head and abs(yaw := towards @ head.axes[0]) > _LEAST_TURN:
            right = head.axes[0]
            front = units(towards - yaw * right + abs(yaw) * head.axes[2])
            axes, near_side = axes_facing(front, np.cross(front, right)), np.sign(yaw)
            origin = origin - ((origin - head.origin) @ right) * right
        frame = Frame(origin, axes, shell.size / CELLS_ACROSS)
        distance = np.inf if place is None else float(lengths(place - origin)) / frame.scale
        return Sensor(frame, max(distance, CELLS_ACROSS), near_side)

    def seen(self, points: Floats) -> Floats:
        local = self.frame.local(points)
        local[..., :2] /= np.maximum(1 - local[..., 2:] / self.distance, 0.1)
        return local

    def world(self, seen: Floats) -> Floats:
        local = seen.copy()
        local[..., :2] *= np.maximum(1 - local[..., 2:] / self.distance, 0.1)
        return self.frame.world(local)


@dataclass(frozen=True)
class Flaws:
    """The widest of each that is a scanner's fault and not the subject's shape, in scan sizes."""

    inlet: float
    hole: float
    wiggle: float


@dataclass(frozen=True, eq=False)
class SensorView:
    relief: Relief
    """With a height in every pixel."""
    seen: Mask
    """Where that was measured."""
    inwards: Floats
    """From the mended outline, and 0 outside it."""
    spacing: float
    """Between the scan's samples."""

    @staticmethod
    def of(shell: Shell, sensor: Sensor, flaws: Flaws) -> "SensorView | None":
        """None if the scan is too thin to have an inside."""
        flat = shell.moved(sensor.seen(shell.vertices))
        flat = flat.compact(flat.face_normals[:, 2] > 0.08)[0]
        if not len(flat.faces):
            return None
        half = np.ceil(np.abs(bounds(flat.vertices)).max(axis=0)) + _MARGIN
        here = Frame(np.zeros(3), np.eye(3), 1)
        heights = Relief.of(flat, None, here, (half[0], half[1]), PIXELS).heights
        if sensor.near_side:
            heights = _with_mirror_image(heights, sensor.near_side)
        spacing = float(np.median(shell.lengths[::7])) / sensor.frame.scale
        inwards = distance_to(~_outline(np.isfinite(heights), flaws, spacing))
        seen = np.isfinite(heights) & (inwards > spacing)  # A sensor is least sure at the rim.
        if inwards.max() < 3 * max(spacing, 1) or not seen.any():
            return None
        heights = blur(_filled(heights, seen), max(0.4, 0.35 * spacing * PIXELS))
        return SensorView(Relief(heights, None, PIXELS), seen, inwards, spacing)

    def at(self, image: Floats, points: Floats) -> Floats:
        """0 outside the image."""
        return np.nan_to_num(self.relief.sample(image, points[:, 0], points[:, 1]))

    def slopes(self, sigma: float) -> Floats:
        return np.asarray(
            np.hypot(*np.gradient(blur(self.relief.heights, sigma * PIXELS) * PIXELS))
        )

    def lowest_within(self, reach: float) -> Floats:
        heights = np.where(self.inwards > 0, self.relief.heights, self.relief.heights.max())
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(reach * PIXELS) + 1,) * 2)
        return np.asarray(cv2.erode(heights, disc), np.float32)


def sight_line(shell: Shell) -> Floats | None:
    """The direction from which all of a surface can be seen, if there is one."""
    mean = shell.areas @ shell.face_normals / shell.areas.sum()
    if lengths(mean) < 0.55:
        return None
    calm = shell.moved(shell.neighbours.smooth(shell.vertices, 4))
    normals, towards = calm.normals[:: len(calm.vertices) // 5000 + 1], units(mean)
    for step in range(40):  # Lean towards whatever is nearly turned away.
        pull = ease(normals @ towards, 0.35, 0) * ease(normals @ towards, -0.5, -0.2)
        towards = units(towards + pull @ normals / (pull.sum() + 1) / (4 + step))
    return towards if np.mean(normals @ towards < 0.05) < 0.03 else None


def distance_to(pixels: Mask) -> Floats:
    distances = cv2.distanceTransform((~pixels).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.minimum(np.asarray(distances, np.float32) / PIXELS, CELLS_ACROSS)


def _with_mirror_image(heights: Floats, near_side: float) -> Floats:
    """The far side keeps its own shape only where it was seen well."""
    mirrored = heights[:, ::-1]
    near = near_side * (np.arange(heights.shape[1]) - heights.shape[1] // 2) >= 0
    doubted = np.isfinite(mirrored) & ~(np.abs(heights - mirrored) < 2.5) & ~near
    own = np.where(near, 1, ease(distance_to(doubted), 0.5, 6))
    blend = own * heights + (1 - own) * mirrored
    return np.where(np.isnan(blend), np.fmax(heights, mirrored), blend).astype(np.float32)


def _outline(seen: Mask, flaws: Flaws, spacing: float) -> Mask:
    radius = flaws.inlet * CELLS_ACROSS / 2
    closed = distance_to(distance_to(seen) > radius) > radius
    gaps = np.asarray(cv2.connectedComponents((~closed).view(np.uint8), connectivity=4)[1], int)
    small = np.bincount(gaps.ravel()) < np.pi * (flaws.hole * CELLS_ACROSS * PIXELS / 2) ** 2
    small[gaps[0, 0]] = False
    filled = (closed | small[gaps]).astype(np.float32)
    return blur(filled, max(flaws.wiggle * CELLS_ACROSS, 0.7 * spacing) * PIXELS) > 0.5


def _filled(heights: Floats, seen: Mask) -> Floats:
    """Carry heights smoothly across their gaps, by fitting what is left at ever finer scales."""
    fit = np.full_like(heights, np.median(heights[seen]))
    for sigma in 24, 12, 6, 6, 3, 3, 1.5, 1.5, 0.8, 0.8:
        weights = cv2.GaussianBlur(seen.astype(np.float32), (0, 0), sigma)
        fit += cv2.GaussianBlur(np.where(seen, heights - fit, 0), (0, 0), sigma) / (weights + 0.02)
    return np.where(seen, heights, fit)
