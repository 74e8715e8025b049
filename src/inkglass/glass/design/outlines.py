"""The panel's outline."""

import cv2
import numpy as np
import shapely
from shapely import Polygon

from inkglass.arrays import Floats, Mask
from inkglass.errors import InkglassError
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.network import (
    lengths_along,
    resampled,
    respaced,
    turns,
)
from inkglass.glass.design.rules import LIMB_RADIUS, Rules

CORNER = np.radians(20)


def outline_of(canvas: Canvas, shape: str, rules: Rules) -> Polygon:
    """In design lengths. It touches the four sides of the canvas."""
    width, height = canvas.size
    angles = np.linspace(0, 2 * np.pi, 1440, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    if shape == "auto" and canvas.cutout is not None:
        return _suncatcher(canvas.cutout, canvas, rules)
    if shape in ("round", "oval"):
        return Polygon((circle + 1) * canvas.size / 2)
    if shape == "arched":
        arch = (np.vstack([circle[720:], circle[0]]) + 1) * [width / 2, min(width, height) / 2]
        return Polygon([*arch, (width, height), (0, height)])
    return shapely.box(0, 0, width, height)


def _suncatcher(cutout: Mask, canvas: Canvas, rules: Rules) -> Polygon:
    """The cut-out, less what is too thin for glass, with its notches filled."""
    contours, _ = cv2.findContours(cutout.astype("u1"), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    pixels = max(contours, key=len)[:, 0] + 0.5
    smooth = sum(np.roll(pixels, shift, axis=0) for shift in range(-4, 5)) / 9 * canvas.pixel
    shape = shapely.make_valid(Polygon(smooth)).simplify(0.25) if len(pixels) > 9 else Polygon()
    limb, notch = LIMB_RADIUS, 1.6 * rules.inside_radius + 1
    shape = shape.buffer(0.5 - limb).buffer(limb + 0.6).buffer(notch).buffer(-notch)
    if shape.is_empty:
        raise InkglassError("the subject is too thin for a suncatcher: try shape rectangle")
    ring = resampled(
        shapely.get_coordinates(max(shapely.get_parts(shape), key=shapely.area).exterior)
    )
    points = ring[:-1]
    for _ in range(6):
        points = (np.roll(points, 1, axis=0) + 2 * points + np.roll(points, -1, axis=0)) / 4
    points -= points.min(axis=0)  # Smoothing left it a little short of the finished size.
    return Polygon(points * canvas.size / points.max(axis=0))


def pixels_within(shape: Polygon, canvas: Canvas) -> Mask:
    mask = np.zeros(canvas.photo.shape[:2], np.uint8)
    corners = shapely.get_coordinates(shape.exterior) / canvas.pixel - 0.5
    cv2.fillPoly(mask, [np.rint(corners * 16).astype(np.int32)], 1, shift=4)
    return mask > 0


class Rim:
    """A closed outline, clockwise, and places along it."""

    def __init__(self, shape: Polygon) -> None:
        self.ring = shapely.orient_polygons(shapely.remove_repeated_points(shape, 1e-6)).exterior
        once = shapely.get_coordinates(self.ring)
        self.points = np.concatenate([once[:-1], once[:-1], once])
        self.along = lengths_along(self.points) - self.ring.length

    def locate(self, points: Floats) -> Floats:
        return np.asarray(shapely.line_locate_point(self.ring, shapely.points(points)))

    def at(self, along: Floats) -> Floats:
        return np.stack([np.interp(along, self.along, axis) for axis in self.points.T], axis=-1)

    def stretch(self, start: float, end: float) -> Floats:
        """Evenly spaced nodes from `start` clockwise to `end`, with one at each corner."""
        end += self.ring.length * (end <= start)
        first, after = np.searchsorted(self.along, [start + 1e-3, end - 1e-3])
        ends = self.at(np.array([start, end]))
        line = np.concatenate([ends[:1], self.points[first:after], ends[1:]])
        return respaced(line, np.flatnonzero(np.abs(turns(line)) > CORNER) + 1)
