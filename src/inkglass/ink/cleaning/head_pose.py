"""Facing a head squarely.

A head's frame has its origin on the bridge of the nose, level with the eyes, and the distance
between the pupils as its unit. Yaw and roll come from the plane of symmetry, found by fitting the
face to its mirror image, and pitch from the line of the forehead and chin.
"""

from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats
from inkglass.faces import find_faces
from inkglass.ink.cleaning.relief import Frame, Relief, blur
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.vectors import turn

EYES_PER_BOX = 0.42
_EYE_LEVEL_IN_BOX = 0.29
_FAINTEST_SIGHTING = -0.25
_FACE_SLOPE = 0.03  # How far an upright face's chin lies behind its brow, per unit of height.
_PICTURED = 1.9, 2.4
_MISFIT = 0.04
NOT_A_FACE = -1.0


@dataclass(frozen=True, eq=False)
class Head:
    frame: Frame
    score: float
    """The detector's."""
    in_photo: bool = False
    """Seen in the scan's colour and not in its shape, which may be too coarse to measure."""


def sightings(frame: Frame, relief: Relief) -> list[Head]:
    """The faces that the detector sees in a picture taken in `frame`, clearest first."""
    found = []
    for in_photo, image in enumerate((relief.shaded(), relief.photo())):
        for face in [] if image is None else find_faces(image, least_score=_FAINTEST_SIGHTING):
            left, top, right, bottom = (
                max(0, int(v)) for v in face.at(0.3, 0.2) + face.at(0.7, 0.7)
            )
            middle = relief.heights[top:bottom, left:right]
            if middle.size and np.isfinite(middle).mean() > 0.5:
                column, row = face.at(0.5, _EYE_LEVEL_IN_BOX)
                x = relief.xs[0] + column / relief.pixels_per_unit
                y = relief.ys[0] - row / relief.pixels_per_unit
                scale = EYES_PER_BOX * face.width / relief.pixels_per_unit
                at_face = frame.then(np.array([x, y, np.nanmedian(middle)]), scale=scale)
                found.append(Head(at_face, face.score, bool(in_photo)))
    return sorted(found, key=lambda head: -head.score)


def centre_on_photo(shell: Shell, tones: Floats | None, sighting: Head) -> Head:
    """Place a face that shows in colour alone more exactly, without turning to it."""
    frame, seen = sighting.frame, [sighting]
    for pixels_per_unit in range(32, 48, 2):
        relief = Relief.of(shell, tones, frame, _PICTURED, pixels_per_unit, reach=2)
        heads = [head for head in sightings(frame, relief) if head.in_photo]
        seen += [head for head in heads if np.abs(frame.local(head.frame.origin)[:2]).max() < 0.5][
            :1
        ]
    origin = np.mean([head.frame.origin for head in seen], axis=0)
    scale = float(np.mean([head.frame.scale for head in seen]))
    return Head(Frame(origin, frame.axes, scale), sighting.score, in_photo=True)


def square_up(shell: Shell, tones: Floats | None, sighting: Head) -> Head:
    """Turn to face a sighting, and score it again. One with no nose or symmetry is not a face."""

    def picture(frame: Frame, pixels_per_unit: float, tones: Floats | None = None) -> Relief:
        return Relief.of(shell, tones, frame, _PICTURED, pixels_per_unit, reach=2)

    frame, misfit = _mirrored(
        sighting.frame, picture(sighting.frame, 20), (-0.8, -0.4, 0, 0.4, 0.8)
    )
    frame = _levelled(frame, picture(frame, 20))
    # The detector's boxes come in steps of size and place, so several are averaged.
    seen = []
    for pixels_per_unit in 34, 37, 40, 43:
        heads = sightings(frame, picture(frame, pixels_per_unit, tones))
        seen += [head for head in heads if abs(frame.local(head.frame.origin)[0]) < 0.4][:1]
        if not seen:
            return Head(frame, NOT_A_FACE)
    eye_level = np.mean([frame.local(head.frame.origin)[1] for head in seen])
    scale = float(np.mean([head.frame.scale for head in seen])) / frame.scale
    frame = frame.then(np.array([0, eye_level, 0]), scale=scale)
    frame, misfit = _mirrored(frame, picture(frame, 28), (0,))
    relief = picture(frame, 28)
    heights = blur(relief.heights, 1.5)
    ys = np.linspace(-0.9, -0.3, 13)
    cheeks = np.fmax(*(relief.sample(heights, np.array(x), ys) for x in (-0.5, 0.5)))
    nose = np.nanmax(np.append(relief.sample(heights, np.array(0), ys) - cheeks, 0))
    if misfit > 0.5 or not 0.12 < nose < 1:
        return Head(frame, NOT_A_FACE)
    return Head(_levelled(frame, relief), max(head.score for head in seen))


def _mirrored(frame: Frame, relief: Relief, yaws: tuple[float, ...]) -> tuple[Frame, float]:
    """The frame whose x = 0 is the plane of symmetry, and a misfit from 0 to 1."""
    heights = blur(relief.heights, 1)
    x, y = np.meshgrid(relief.xs, relief.ys)
    ovalness = (x / 0.95) ** 2 + ((y + 0.45) / 1.2) ** 2
    on_face = (ovalness < 1) & np.isfinite(relief.heights)
    if on_face.sum() < 100:
        return frame, 1.0
    points = np.stack([x[on_face], y[on_face], heights[on_face]], axis=1)
    prominence = (heights - blur(heights, 0.25 * relief.pixels_per_unit))[on_face]
    nose = points[np.argmax(prominence - 0.25 * ovalness[on_face])]
    points = points[:: len(points) // 500 + 1]
    slopes = np.gradient(heights * relief.pixels_per_unit)
    flatness = (1 / np.sqrt(1 + slopes[0] ** 2 + slopes[1] ** 2)).astype(np.float32)

    def plane_axes(plane: Floats) -> Floats:
        return turn(2, plane[1]) @ turn(1, plane[0])

    def gaps(plane: Floats) -> tuple[Floats, Floats]:
        normal = plane_axes(plane)[0]
        x, y, z = (points - np.outer(2 * ((points - nose) @ normal - plane[2]), normal)).T
        return z - relief.sample(heights, x, y), relief.sample(flatness, x, y)

    def fit(plane: Floats, rounds: int) -> tuple[float, Floats]:
        for _ in range(rounds):
            gap, weights = gaps(plane)
            changes = np.stack([gaps(plane + step)[0] - gap for step in 0.02 * np.eye(3)], 1) / 0.02
            weights = weights / (1 + (gap * weights / (2 * _MISFIT)) ** 2)
            gap, changes = np.nan_to_num(gap * weights), np.nan_to_num(changes * weights[:, None])
            plane = plane - np.linalg.solve(changes.T @ changes + 0.02 * np.eye(3), changes.T @ gap)
        squares = (np.multiply(*gaps(plane)) / _MISFIT) ** 2
        return float(np.nan_to_num(squares / (1 + squares), nan=0.6).mean()), plane

    fits = [fit(np.array([yaw, 0.0, 0.0]), 4) for yaw in yaws]
    misfit, plane = fit(min(fits, key=lambda each: each[0])[1], 5)
    axes = plane_axes(plane)
    tip = nose + plane[2] * axes[0]
    return frame.then(tip - (tip @ axes[1]) * axes[1] - 0.3 * axes[2], axes), misfit


def _levelled(frame: Frame, relief: Relief) -> Frame:
    heights = blur(relief.heights, 0.08 * relief.pixels_per_unit)
    ys = np.concatenate([np.linspace(0.2, 0.5, 7), np.linspace(-1.55, -1.2, 7)])
    profile = relief.sample(heights, np.array(0), ys)
    known = np.isfinite(profile)
    if not (known[:7].any() and known[7:].any()):
        return frame
    brow, chin = np.nanmedian(profile[:7]), np.nanmedian(profile[7:])
    slope = (brow - chin) / (ys[:7].mean() - ys[7:].mean())
    pitch = np.clip(np.arctan(slope) - _FACE_SLOPE, -0.7, 0.7)
    return frame.then(np.array([0, 0, brow - 0.35 * slope - 0.05]), turn(0, pitch))
