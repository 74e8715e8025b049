"""Spacing out each glass's pieces on sheets, with their grain along the sheet's.

Largest first, each piece is slid leftwards until it meets those already placed, at the height and
in the half turn that trap least glass. Shapes are compared by their extents in thin rows, rounded
outwards, so the spacing is never less than asked.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from inkglass import progress
from inkglass.arrays import Floats
from inkglass.glass.library.glass import Glass
from inkglass.glass.pattern.templates import Template, warn_about

_ROWS = 400
_OPEN_SHEETS = 8  # Looking further back would make the time quadratic.


@dataclass
class Sheet:
    glass: Glass
    size_mm: tuple[float, float]
    """Along the grain, which is x, and across it."""
    templates: list[Template] = field(default_factory=list)
    frontier_mm: Floats = field(default_factory=lambda: np.zeros(_ROWS))
    """How far each row is used."""

    @property
    def used_mm(self) -> tuple[float, float]:
        """The corner that the pieces cover, with the same margin on every side."""
        left, top, right, bottom = shapely.total_bounds([t.outline for t in self.templates])
        return right + min(left, top), bottom + min(left, top)


def nest(
    templates: Iterable[Template], spacing_mm: float, size_mm: tuple[float, float] | None = None
) -> list[Sheet]:
    """Sheets of `size_mm`, or of each glass's own size, in order of glass code.

    A piece is turned off its grain only if it fits no other way, and one that does not fit at all
    gets a larger sheet to itself. Both give a warning.
    """
    sheets: defaultdict[Glass, list[Sheet]] = defaultdict(list)
    across_grain, oversize = [], []
    for template in progress.track(sorted(templates, key=lambda t: -t.outline.area), "Laying out"):
        size = size_mm or template.glass.sheet_mm
        template = template.turned(-template.grain_degrees)
        turn = _least_turn(template, size, spacing_mm)
        if turn is None:
            oversize.append(template.number)
            left, top, right, bottom = template.outline.bounds
            needed = math.ceil(right - left + spacing_mm), math.ceil(bottom - top + spacing_mm)
            placed = template.moved(spacing_mm / 2 - left, spacing_mm / 2 - top)
            sheets[template.glass].append(Sheet(template.glass, needed, [placed]))
            continue
        if turn:
            across_grain.append(template.number)
        poses = [_Pose.of(template.turned(turn + t), size[1] / _ROWS, spacing_mm) for t in (0, 180)]
        begun = [s for s in sheets[template.glass][-_OPEN_SHEETS:] if s.size_mm == size]
        if not any(_place(poses, sheet) for sheet in begun):
            sheets[template.glass].append(Sheet(template.glass, size))
            _place(poses, sheets[template.glass][-1])
    warn_about(across_grain, "turned off the grain, to fit the sheet")
    warn_about(oversize, "too large for the sheet, and laid out on a larger one")
    return [sheet for glass in sorted(sheets, key=lambda g: g.code) for sheet in sheets[glass]]


def _least_turn(
    template: Template, size_mm: tuple[float, float], spacing_mm: float
) -> float | None:
    degrees = np.array(sorted(range(-90, 91), key=abs))
    corners = shapely.get_coordinates(template.outline.convex_hull) @ [1, 1j]
    turned = corners * np.exp(1j * np.radians(degrees))[:, None]
    room = np.subtract(size_mm, spacing_mm + 1e-6)
    fits = (np.ptp(turned.real, axis=1) < room[0]) & (np.ptp(turned.imag, axis=1) < room[1])
    return float(degrees[fits.argmax()]) if fits.any() else None


@dataclass(frozen=True)
class _Pose:
    """A template and the extents, row by row, of its outline grown by half the spacing."""

    template: Template
    lefts_mm: Floats
    rights_mm: Floats

    @classmethod
    def of(cls, template: Template, row_mm: float, spacing_mm: float) -> "_Pose":
        left, top, right, bottom = template.outline.bounds
        template = template.moved(spacing_mm / 2 - left, spacing_mm / 2 - top)
        rows = math.ceil((bottom - top + spacing_mm) / row_mm)
        # The hundredth covers the chords that stand for the round corners.
        grown = template.outline.buffer(spacing_mm * 0.505).segmentize(row_mm / 2)
        x, y = shapely.get_coordinates(grown).T
        row = np.clip(y / row_mm, 0, rows - 1).astype(int)
        lefts, rights = np.full(rows, np.inf), np.zeros(rows)
        for neighbour in (row, np.roll(row, 1), np.roll(row, -1)):
            np.minimum.at(lefts, neighbour, x)
            np.maximum.at(rights, neighbour, x)
        width = right - left + spacing_mm
        return cls(template, lefts.clip(0, width), rights.clip(0, width))


def _place(poses: Iterable[_Pose], sheet: Sheet) -> bool:
    """Put the best of `poses` on `sheet`, if any fits."""
    options = []
    for pose in poses:
        shortfall = sliding_window_view(sheet.frontier_mm, len(pose.lefts_mm)) - pose.lefts_mm
        x = shortfall.max(axis=1).clip(0)
        trapped = x - shortfall.mean(axis=1)
        down = np.arange(len(x)) * sheet.size_mm[1] / _ROWS
        # Keeping to a corner leaves the largest offcut.
        cost = np.where(
            x + pose.rights_mm.max() <= sheet.size_mm[0], x + trapped + 0.8 * down, np.inf
        )
        row = int(cost.argmin())
        options.append((cost[row], row, x[row], down[row], pose))
    least, row, x_mm, y_mm, pose = min(options, key=lambda option: option[0])
    if least == np.inf:
        return False
    sheet.frontier_mm[row : row + len(pose.rights_mm)] = x_mm + pose.rights_mm
    sheet.templates.append(pose.template.moved(x_mm, y_mm))
    return True
