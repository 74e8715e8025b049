"""The over-sketching shader (section 4.1, equation 11): each line again, offset along the normal.

The paper's offset is white noise with no unit, which looks like fur. Ours is in model sizes and
varies smoothly, and long lines are drawn as several strokes that run on past their ends.
"""

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.drawing import Kind, Strokes
from inkglass.ink.lines.lines import Lines
from inkglass.ink.lines.refinement import smooth
from inkglass.ink.polylines import neighbours
from inkglass.ink.randomness import waves
from inkglass.ink.strokes.canvas import UNIT, Canvas, make_strokes, merge_strokes
from inkglass.ink.strokes.outline import tapers
from inkglass.ink.vectors import ease, units

_WANDER = 0.35  # of the offset, across the line, where the normal points at the eye


def sketch(canvas: Canvas) -> Strokes:
    return merge_strokes([_one_pass(canvas, each) for each in range(canvas.style.sketch.passes)])


def _one_pass(canvas: Canvas, number: int) -> Strokes:
    settings, surface = canvas.style.sketch, canvas.sight.surface
    seed = canvas.seed * 101 + number * 3
    lines = canvas.lines
    if settings.overshoot:
        lines = lines.where(np.abs(waves(lines.positions, 0.55, seed)) > 0.05)
    normals = surface.curvature.normals.take(lines.vertices, 0)
    if settings.wavelength:
        normals = smooth(lines.starts, normals, np.ones(len(normals), bool), 4)
        amounts = 0.2 + 1.1 * waves(lines.positions, settings.wavelength, seed + 1)
    else:
        amounts = np.random.default_rng(seed % 2**32).random(len(normals), np.float32)
    points = canvas.sight.camera.page_points(
        lines.positions + settings.offset * amounts[:, None] * normals
    )
    if settings.wavelength:
        drift = [waves(lines.positions, settings.wavelength, seed + 50 + k) for k in range(2)]
        points += _WANDER * settings.offset * np.column_stack(drift)
    if settings.overshoot:
        lines, points = _overshot(lines, points, settings.overshoot * UNIT, seed)
    widths = (
        settings.width
        * UNIT
        * (0.25 + 0.75 * tapers(lines.starts, points, 2 * settings.overshoot * UNIT))
    )
    opacities = settings.opacity * ease(surface.mesh.presence.take(lines.vertices), 0, 0.5)
    numbers: Ints = np.arange(len(lines.starts) - 1) | number << 24
    return make_strokes(
        lines.starts, Kind.SKETCH, points, lines.positions, widths, opacities, numbers
    )


def _overshot(lines: Lines, points: Floats, length: float, seed: int) -> tuple[Lines, Floats]:
    """Add a point beyond each end, straight on from the last few."""
    tips = np.concatenate([lines.starts[:-1], lines.starts[1:] - 1])
    before, after = neighbours(lines.starts)
    behind = np.concatenate([after[after[lines.starts[:-1]]], before[before[lines.starts[1:] - 1]]])
    reach = np.minimum(length, np.tile(np.diff(lines.starts), 2) * UNIT)
    reach *= 0.5 + 0.5 * waves(lines.positions[tips], 0.1, seed)
    copies = np.ones(len(points), int)
    copies[tips] = 2
    starts = lines.starts + 2 * np.arange(len(lines.starts), dtype=np.int32)
    order = np.repeat(np.arange(len(points)), copies)
    longer = points[order]
    onward = units(points[tips] - points[behind]) * reach[:, None]
    longer[np.concatenate([starts[:-1], starts[1:] - 1])] += onward
    return lines.select(starts, order), longer
