"""Eyes drawn with care, and hatched lips with a highlight: the paper's fourth and fifth rules.

The strokes are laid out once on the fitted face, and a view only weighs and hides them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.drawing import Kind, Strokes
from inkglass.ink.polylines import per_point, runs, starts_of
from inkglass.ink.strokes.canvas import UNIT, Canvas, make_strokes, merge_strokes
from inkglass.ink.surface.face import IRIS_RADIUS, Eye, Mouth, fit_face
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import ease

# Positions, and widths in eye spans. A width of 0 or less lifts the pen.
Mark = tuple[Floats, Floats]

_PUPIL_RADIUS = 0.038
_GLINT_RADIUS = 0.019
_FINE = 0.0042


@dataclass(frozen=True, eq=False)
class _Marks:
    starts: Ints
    positions: Floats
    widths: Floats
    """In model sizes."""


def features(canvas: Canvas) -> Strokes:
    sight, settings = canvas.sight, canvas.style.features
    if sight.surface.mesh.landmarks is None:
        return merge_strokes([])
    lamp_side = -1 if np.sin(np.radians(canvas.style.light.azimuth)) <= 0 else 1
    # A plotter's pen is too broad for the finest marks, so they are spaced to suit it.
    pen = round((canvas.pen_width or 0) * sight.surface.span, 4)
    marks = sight.surface.once(_lay_out, canvas.draws_eyes, settings.lips, lamp_side, pen)
    front = np.broadcast_to(np.array([0, 0, 1], np.float32), marks.positions.shape)
    # These lie on a smoothed face, and so may dip under lids and lashes.
    seen = sight.sees(marks.positions + 0.004 * front, front, allowance=0.02)
    starts, kept = runs(marks.starts, seen & (marks.widths > 0))
    numbers = per_point(marks.starts, np.arange(len(marks.starts) - 1))[kept[starts[:-1]]]
    positions = marks.positions[kept]
    widths = np.minimum(marks.widths[kept] * sight.camera.scale, 30 * UNIT)
    points = sight.camera.page_points(positions)
    return make_strokes(starts, Kind.FEATURE, points, positions, widths, 1.0, numbers)


def _lay_out(surface: Surface, eyes: bool, lips: float, lamp_side: int, pen: float) -> _Marks:
    face = surface.once(fit_face)
    span = face.mouth.patch.span
    marks: list[Mark] = [(np.zeros((0, 3), np.float32), np.zeros(0))]
    for eye in face.eyes if eyes else ():
        marks += [*_lids(eye), *_iris(eye, lamp_side, pen / span)]
    marks += _lips(face.mouth, lips, lamp_side, pen / span)
    positions, widths = zip(*marks, strict=True)
    starts = starts_of(np.array([len(each) for each in widths[1:]], int))
    return _Marks(starts, np.concatenate(positions), np.concatenate(widths) * span)


def _lids(eye: Eye) -> Iterator[Mark]:
    lids, across = eye.lids, np.linspace(-1, 1, 33)
    x, body = lids.x + lids.half_width * across, np.sqrt(1 - across**2 * 0.93)
    upper = lids.arc(across, upper=True)
    yield eye.patch.on_surface(x, upper), (0.02 + 0.007 * across) * body
    yield eye.patch.on_surface(x, upper - 0.017 * body**2), 0.006 * body * (np.abs(across) < 0.9)
    lower = (0.0045 + 0.002 * across) * (0.7 + 0.5 * across**2)
    yield eye.patch.on_surface(x, lids.arc(across, upper=False)), lower


def _iris(eye: Eye, lamp_side: int, pen: float) -> Iterator[Mark]:
    headroom = eye.lids.y + eye.lids.rise - eye.iris[1]
    glint = lamp_side * eye.patch.outward * 0.03, min(0.022, headroom - 0.05)

    def mark(x: Floats, y: Floats, width: Floats | float) -> Mark:
        clear = np.hypot(x - glint[0], y - glint[1]) - _GLINT_RADIUS - pen / 2
        x, y = x + eye.iris[0], y + eye.iris[1]
        room = np.minimum(clear, eye.lids.depth_inside(x, y) + 0.003)
        return eye.patch.on_surface(x, y), np.minimum(width, 2 * room)

    turn = np.linspace(0, 2 * np.pi, 49)
    yield mark(IRIS_RADIUS * np.cos(turn), IRIS_RADIUS * np.sin(turn), 0.009 + 0.003 * np.sin(turn))
    step = max(0.009, 0.8 * pen)
    for radius in np.arange(_PUPIL_RADIUS - step / 2, 0, -step):
        yield mark(radius * np.cos(turn), radius * np.sin(turn), 0.014)
    radii = np.linspace(_PUPIL_RADIUS, IRIS_RADIUS, 7)
    spokes = min(36, int(0.24 / max(pen, 1e-3)))
    for angle in np.arange(spokes) * 2 * np.pi / spokes:
        # Shaded by the lid above, and aglow opposite the glint.
        width = _FINE * (1.85 + 1.0 * np.sin(angle)) * (radii / IRIS_RADIUS + 0.4)
        yield mark(radii * np.cos(angle), radii * np.sin(angle), width)


def _lips(mouth: Mouth, strength: float, lamp_side: int, pen: float) -> Iterator[Mark]:
    def place(across: Floats, out: Floats, upper: bool) -> Floats:
        """`out` runs from 0 at the parting to 1 at the lip's rim."""
        if upper:
            cupids_bow = 1 - 0.2 * np.exp(-((across / 0.13) ** 2))
            height = mouth.upper_lip * (1 - across**2) ** 0.85 * cupids_bow
        else:
            height = -mouth.lower_lip * (1 - across**2) ** 0.65
        x = across * (mouth.half_width + 0.18 * np.sin(2.6 * out) * np.abs(height))
        return mouth.patch.on_surface(x, mouth.parting(across) + height * out)

    fine, rim, out = _FINE * strength, np.linspace(-0.97, 0.97, 41), np.linspace(0.04, 1, 9)
    yield place(rim, np.ones_like(rim), True), fine * 1.1 * np.sqrt(1 - rim**2)
    yield place(rim, np.ones_like(rim), False), fine * (1.9 - 2.9 * rim**2)
    count = int(2 * mouth.half_width / max(0.021, 3 * pen))
    for across in np.linspace(-0.92, 0.92, count):
        shade, each = 1 - 0.3 * lamp_side * across, np.full_like(out, across)
        yield place(each, out, True), fine * shade * (1.9 - 1.1 * out)
        shine = np.hypot((across - 0.15 * lamp_side) / 0.42, (out - 0.4) / 0.26)
        yield (
            place(np.minimum(each + 0.9 / count, 1), out, False),
            fine * shade * ease(shine, 0.7, 1.5),
        )
