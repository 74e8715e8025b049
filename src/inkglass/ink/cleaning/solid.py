"""Giving a scan from one side the body that it lacks.

A sensor loses the surface just before it turns away, and sees nothing behind a jump in depth. So
the outline of a head is a ragged border in the scan, and its ears and neck float free. Here the
scan becomes the front of a solid. Blurring and sharpening that solid in turn (Merriman, Bence and
Osher 1992) rounds off what was guessed, and its front is then pressed back onto the scan. A drawing
finds true contours, and fades out where the guess runs too far or the scan was cut short.

Lengths are in the cells of `sensor_view`.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.cleaning.head_pose import Head
from inkglass.ink.cleaning.nets import surface_net
from inkglass.ink.cleaning.refinement import subdivide
from inkglass.ink.cleaning.relief import Relief, blur
from inkglass.ink.cleaning.sensor_view import PIXELS, Flaws, Sensor, SensorView, distance_to
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.vectors import dots, ease

_LOST_RIM = 0.7
_SKIN = 3.0  # How deep behind the scan the subject is sure to be solid.


@dataclass(frozen=True)
class _Subject:
    flaws: Flaws
    least_slope: float
    """The sine of the angle by which a surface has turned away, if its border is a silhouette."""
    farthest_guess: float


_OBJECT = _Subject(Flaws(inlet=0.02, hole=0.08, wiggle=0.004), least_slope=0.45, farthest_guess=50)
_HEAD = _Subject(Flaws(inlet=0.04, hole=0.25, wiggle=0.013), least_slope=0.45, farthest_guess=56)
_FACE_ALONE = _Subject(Flaws(inlet=0.1, hole=0.3, wiggle=0.035), least_slope=0.5, farthest_guess=20)


def solidify(
    shell: Shell, sensor: Sensor, cuts: Floats, head: Head | None, uncropped: bool
) -> Shell:
    """Near the (N, 3) points `cuts`, the scan ends but the subject goes on.

    An `uncropped` object is all that the sensor saw, so its other borders are silhouettes.
    """
    subject = replace(_OBJECT, least_slope=0) if uncropped else _OBJECT
    cores: Floats = np.empty((0, 4, 3))
    if head:
        on_head = head.frame.local(shell.vertices)
        if on_head[:, 1].max() > 1.3:
            subject, cores = (
                _HEAD,
                sensor.seen(head.frame.world(_cores(on_head, bool(sensor.near_side)))),
            )
        else:  # The sensor missed the hair, so the brow's border is no silhouette.
            subject, cuts = _FACE_ALONE, np.vstack([cuts, shell.vertices[on_head[:, 1] > 0.3]])
        if head.in_photo:  # Its depth is too blurred to show where it turns away.
            subject, cores = replace(subject, least_slope=0), cores[:-1]
    view = SensorView.of(shell, sensor, subject.flaws)
    if view is None:
        return shell

    slopes, rim = view.slopes(1), (view.inwards > 0) & (view.inwards < 0.5)
    walls = (slopes > 2.7) & (~view.seen | (view.slopes(0.1) > 5))
    cut_pixels = view.relief.pixels_at(sensor.seen(cuts))
    cut_pixels |= cut_pixels[:, ::-1] & bool(sensor.near_side)
    cut = rim & (distance_to(cut_pixels) < 2 + 2 * view.spacing)
    band = view.seen & (view.inwards < 2 + view.spacing)
    tilts = blur(np.where(band, slopes / np.hypot(1, slopes), np.nan), 4 * PIXELS)
    open_rim = cut | (rim & (tilts < subject.least_slope))

    solid = _rounded_solid(view, walls, distance_to(rim & ~cut), cores, subject.farthest_guess)
    vertices, guess = _pressed(solid, view, walls, subject.farthest_guess)
    closed = view.at(distance_to(open_rim), vertices) > 3 + 0.1 * guess
    closed |= vertices[:, 2] > view.at(view.lowest_within(5), vertices) + 1
    kept = solid.at_every_corner((guess == 0) | (closed & (guess < subject.farthest_guess)))
    return Shell.of(sensor.world(vertices), solid.faces).only(kept) if kept.any() else shell


def _cores(points: Floats, turned: bool) -> Floats:
    """The skull, jaw and neck in a head's frame: each ellipsoid's centre and the ends of its radii.

    The skull is a little larger than the scan shows, so that the scan's outline trims it.
    """
    x, y, z = points.T
    width = np.clip(1.08 * np.abs(x[np.abs(y - 0.8) < 0.15]).max(initial=0), 1.0, 1.5)
    height = np.clip(y.max() - 0.56, 1.0, 1.6)
    middle = np.clip(np.quantile(z[y > 0.5], 0.02) - 0.25, -1.45, -0.9)
    ellipsoids = [
        ((0, 0.7, middle), (width, height, 1.4)),
        ((0, 0.25, middle), (min(width, 1.1), 1.15, 1.45)),
        ((0, -0.35, middle + 0.2), (0.85 * min(width, 1.25), 0.95, 0.85)),
        ((0, -1.5, -1.8), (0.92 if turned else 0.82, 2.8, 0.92)),
    ]
    return np.array([[centre, *(centre + np.diag(radii))] for centre, radii in ellipsoids])


def _heights_within(relief: Relief, ellipsoid: Floats) -> tuple[Floats, Floats]:
    """Where each pixel's ray leaves and enters an ellipsoid. Infinite if it misses."""
    ball_from_view = np.linalg.inv(ellipsoid[1:] - ellipsoid[0])
    x, y = np.meshgrid(relief.xs, relief.ys)
    starts, ray = (np.dstack([x, y, 0 * x]) - ellipsoid[0]) @ ball_from_view, ball_from_view[2]
    middle = -(starts @ ray) / (ray @ ray)
    half = np.sqrt(np.maximum(middle**2 + (1 - dots(starts, starts)) / (ray @ ray), 0))
    return np.where(half > 0, middle - half, np.inf), middle + half


def _rounded_solid(
    view: SensorView, walls: Mask, from_silhouette: Floats, cores: Floats, deepest: float
) -> Shell:
    covered = view.inwards > 0
    beyond = distance_to(covered)
    top = view.relief.heights - 2.5 * beyond
    floor = top[covered].min() - 0.7 * deepest
    layers = int(top[covered].max() - floor) + 6
    shape = len(top) // PIXELS + 1, top.shape[1] // PIXELS + 1, layers
    row, column = np.nonzero(beyond <= _LOST_RIM)
    first = (row // PIXELS * shape[1] + column // PIXELS) * layers

    def between(low: Floats, high: Floats) -> Floats:
        """The share of each cell that lies between two heights, as (rows, columns, layers)."""
        steps = np.zeros(np.prod(shape), np.float32)
        for sign, height in (1, np.minimum(low, high)), (-1, high):
            part, index = np.modf(np.clip(height[row, column] - floor + 0.5, 2, layers - 3))
            for offset, share in enumerate((1 - part, part)):
                change = (sign / PIXELS**2 * share).astype(np.float32)
                np.add.at(steps, first + index.astype(int) + offset, change)
        return np.cumsum(steps.reshape(shape), axis=2)

    # A wall is left free to shrink under its lip, as under a jaw, and its foot is tucked in.
    skin = _SKIN * np.hypot(1, np.minimum(view.slopes(1), 2.5))
    skin[walls & (view.inwards > 2 + view.spacing)] = 0
    foot = np.minimum(np.where(walls, view.lowest_within(6), view.lowest_within(3)), top)
    pinned = np.maximum(between(top - skin, top), between(foot - _SKIN, foot))
    for number, core in enumerate(cores):
        back, front = _heights_within(view.relief, core)
        is_skull = number == 0
        pinned = np.maximum(pinned, between(back, top if is_skull else np.minimum(front, top)))
    allowed = between(np.full_like(top, floor), top)
    radii = cv2.dilate(from_silhouette, np.ones((20 * PIXELS,) * 2, np.uint8)).astype(np.float32)
    radii = blur(radii, 4 * PIXELS)
    solid = between(
        top - _SKIN - 0.3 * radii - 1.7 * np.sqrt(radii * from_silhouette * covered), top
    )
    for _ in range(3):
        solid = np.clip(3 * _blur_lattice(np.maximum(solid, pinned), 3.0) - 1, pinned, allowed)

    cells, faces = surface_net(np.pad(0.5 - _blur_lattice(solid, 0.85), 1, constant_values=0.5))
    down, across, layer = cells.T - 1
    x = across + (PIXELS // 2 - top.shape[1] // 2) / PIXELS
    y = (len(top) // 2 - PIXELS // 2) / PIXELS - down
    net = Shell.of(np.column_stack([x, y, layer + floor]), faces).unpinched()
    return subdivide(net.moved(net.neighbours.smooth(net.vertices)))


def _blur_lattice(values: Floats, sigma: float) -> Floats:
    taps = 2 * int(3 * sigma) + 1
    slices = np.array([cv2.GaussianBlur(each, (taps, taps), sigma) for each in values])
    across = cv2.GaussianBlur(slices.reshape(len(values), -1), (1, taps), sigma)
    return np.asarray(across, np.float32).reshape(values.shape)


def _pressed(solid: Shell, view: SensorView, walls: Mask, farthest: float) -> tuple[Floats, Floats]:
    """The solid's vertices with the scan's detail, and how far each is from what was measured."""
    points, around = solid.vertices, solid.neighbours
    misses = view.at(view.relief.heights, points) - points[:, 2]
    trust = ease(distance_to(walls), 0.3, 1.3) * ease(view.inwards - view.spacing, 0, 1.5)
    measured = view.at(trust, points) * ease(solid.normals[:, 2], 0.05, 0.35)
    measured *= ease(np.abs(misses), 5, 3)
    measured = np.minimum(measured, around.smooth(measured, 4))
    guess = around.distances(points, measured > 0.5, farthest)
    vertices = points + ease(guess, 1, 7)[:, None] * (around.smooth(points, 25) - points)
    vertices[:, 2] += measured * misses
    return vertices, guess
