"""Lines and words on named layers: the one description that SVG, DXF and PDF are all written from.

Millimetres, with the origin top left and y down.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from inkglass.arrays import Floats
from inkglass.glass.pattern.nesting import Sheet
from inkglass.glass.pattern.templates import Template

CAP_HEIGHT = 0.72
_CHARACTER_WIDTH = 0.64
_NUMBER_SIZES_MM = 5.0 * 0.9 ** np.arange(12)
_ARROW = np.array([-1 + 0.3 + 0.14j, -1, -1 + 0.3 - 0.14j, -1, 1, 0.7 + 0.14j, 1, 0.7 - 0.14j])
_KEY_GUTTER_MM = 25.0


class Layer(Enum):
    """The value is the layer's sRGB colour."""

    CUT = 0, 0, 0
    LABELS = 20, 70, 190
    PAINT = 150, 75, 20
    OVERLAY = 0, 135, 110
    SHEET = 150, 150, 150


@dataclass(frozen=True, eq=False)
class Line:
    layer: Layer
    points: Floats
    """(N, 2). A closed line does not repeat its first point."""
    closed: bool = True


@dataclass(frozen=True)
class Label:
    """Text on the LABELS layer, centred on `x`, with its baseline at `y`."""

    text: str
    x: float
    y: float
    size_mm: float
    bold: bool = False


@dataclass
class Plan:
    width_mm: float
    height_mm: float
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def add_shapes(self, layer: Layer, shapes: BaseGeometry | Sequence[BaseGeometry]) -> None:
        rings = shapely.get_rings(shapely.get_parts(shapes))
        self.lines += [Line(layer, shapely.get_coordinates(ring)[:-1]) for ring in rings]

    def add_pieces(self, templates: Sequence[Template]) -> None:
        """Outlines, each with its number, glass code and grain arrow."""
        self.add_shapes(Layer.CUT, [template.outline for template in templates])
        for template in templates:
            self._add_labels(template)

    def _add_labels(self, template: Template) -> None:
        """As large as will fit, with the arrow passing beside the words."""
        number, code = str(template.number), printable(template.glass.code)
        code_size = min(0.62, 4.5 / max(len(code), 1))
        half = complex(_CHARACTER_WIDTH * max(len(number), len(code) * code_size) / 2, 0.72)
        along = np.exp(1j * math.radians(template.grain_degrees))
        clear = abs(half.real * along.imag) + abs(half.imag * along.real) + 0.3
        arrow = along * (1.1 * _ARROW + 1j * clear)
        corners = np.array([half, -half, half.conjugate(), -half.conjugate()])
        middle = along * 0.15j
        marks = np.concatenate([corners, arrow]) - middle
        centre = complex(*roomiest_point(template.outline)[0])
        trials = centre + _NUMBER_SIZES_MM[:, None] * marks * 1.1
        hulls = shapely.convex_hull(shapely.linestrings(trials.real, trials.imag))
        fits = shapely.contains(template.outline, hulls)
        size = float(_NUMBER_SIZES_MM[fits.argmax() if fits.any() else -1])
        centre -= size * middle
        self.labels.append(Label(number, centre.real, centre.imag, size, bold=True))
        self.labels.append(Label(code, centre.real, centre.imag + 0.68 * size, code_size * size))
        arrow = centre + size * arrow
        self.lines.append(Line(Layer.LABELS, np.column_stack([arrow.real, arrow.imag]), False))


def roomiest_point(outline: shapely.Polygon | shapely.MultiPolygon) -> tuple[Floats, float]:
    """The centre and radius of the largest circle inside `outline`."""
    radius = shapely.maximum_inscribed_circle(outline, 0.2)
    return shapely.get_coordinates(radius)[0], radius.length


def printable(text: str) -> str:
    """`text` on one line, without the control characters that XML and DXF cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def sheet_caption(ordinal: int, sheet: Sheet) -> str:
    return printable(f"{ordinal}: {sheet.glass.code} {sheet.glass.name}")


def sheet_plan(sheet: Sheet, *, outlines_only: bool = False) -> Plan:
    plan = Plan(*sheet.size_mm)
    if outlines_only:
        plan.add_shapes(Layer.CUT, [template.outline for template in sheet.templates])
    else:
        plan.add_shapes(Layer.SHEET, shapely.box(0, 0, *sheet.size_mm))
        plan.add_pieces(sheet.templates)
    return plan


def key_plan(sheets: Iterable[Sheet]) -> Plan:
    """Every sheet at true size, in rows, each under its ordinal and its glass."""
    numbered = list(enumerate(sheets, 1))
    columns = math.ceil(math.sqrt(len(numbered)))
    plan = Plan(0, _KEY_GUTTER_MM)
    for _, row in itertools.groupby(numbered, key=lambda entry: (entry[0] - 1) // columns):
        x, y = _KEY_GUTTER_MM, plan.height_mm
        for ordinal, sheet in row:
            width, height = sheet.size_mm
            caption = sheet_caption(ordinal, sheet)
            size = min(12, width / len(caption) / _CHARACTER_WIDTH)
            plan.labels.append(Label(caption, x + width / 2, y - 5, size, bold=True))
            plan.add_shapes(Layer.SHEET, shapely.box(x, y, x + width, y + height))
            plan.add_pieces([template.moved(x, y) for template in sheet.templates])
            x += width + _KEY_GUTTER_MM
            plan.width_mm = max(plan.width_mm, x)
            plan.height_mm = max(plan.height_mm, y + height + _KEY_GUTTER_MM)
    return plan
