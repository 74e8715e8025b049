"""Pen tips (section 4.2): each changes a stroke's width and opacity along it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from inkglass.ink.drawing import Strokes
from inkglass.ink.polylines import neighbours, per_point
from inkglass.ink.randomness import draws, waves
from inkglass.ink.strokes.settings import Tip
from inkglass.ink.vectors import units


def _round(strokes: Strokes, _: int) -> Strokes:
    return strokes


def _nib(strokes: Strokes, _: int) -> Strokes:
    """A flat edge held at 40 degrees: broad across it and fine along it."""
    before, after = neighbours(strokes.starts)
    heading = units(strokes.points.take(after, 0) - strokes.points.take(before, 0))
    breadth = np.abs(heading @ np.array([0.643, 0.766], np.float32))
    return replace(strokes, widths=strokes.widths * (0.45 + 1.15 * breadth))


def _brush(strokes: Strokes, seed: int) -> Strokes:
    """Swells and thins with the hand's pressure."""
    pressure = np.exp(0.75 * waves(strokes.positions, 0.22, seed))
    return replace(strokes, widths=strokes.widths * pressure)


def _pencil(strokes: Strokes, seed: int) -> Strokes:
    """Soft, and catching on the tooth of the paper."""
    force = per_point(strokes.starts, 0.7 + 0.3 * draws(strokes.ids, seed, 1)[0])
    tooth = 0.78 + 0.4 * waves(strokes.positions, 0.009, seed)
    opacities = np.minimum(strokes.opacities * force * tooth, 1)
    return replace(strokes, widths=strokes.widths * 1.2, opacities=opacities)


TIPS: dict[Tip, Callable[[Strokes, int], Strokes]] = {
    "round": _round,
    "nib": _nib,
    "brush": _brush,
    "pencil": _pencil,
}
