"""What to buy: sheets of each glass, and lengths of metal, in the user's unit."""

import csv
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import shapely

from inkglass.glass.library.glass import Glass, Recipe
from inkglass.glass.panel import Panel
from inkglass.glass.pattern.nesting import Sheet
from inkglass.glass.pattern.plan import printable
from inkglass.glass.pattern.settings import PatternSettings
from inkglass.settings import MM_PER_UNIT

_RETAIL_MM = 25.4 * np.array([(10, 8), (12, 12), (16, 12)])
_FOIL_OVERLAP_MM = 6.0
METAL_WASTE = 0.15


@dataclass(frozen=True)
class Units:
    """Millimetres in the user's unit, or in the larger one that suits areas and long lengths."""

    unit: str

    @property
    def area_unit(self) -> str:
        return "in" if self.unit == "in" else "cm"

    @property
    def run_unit(self) -> str:
        return "ft" if self.unit == "in" else "m"

    def length(self, *sides_mm: float) -> str:
        """Such as ``12 x 16 in``, to about a millimetre."""
        digits = {"mm": 0, "cm": 1, "in": 2}[self.unit]
        sides = (f"{round(side / MM_PER_UNIT[self.unit], digits):g}" for side in sides_mm)
        return f"{' x '.join(sides)} {self.unit}"

    def gauge(self, mm: float) -> str:
        """A gap or the width of metal, as shops give it: ``4.8 mm`` or ``3/16 in``."""
        if self.unit != "in":
            return f"{round(mm, 1):g} mm"
        return f"{Fraction(max(1, round(32 * mm / MM_PER_UNIT['in'])), 32)} in"

    def area(self, mm2: float) -> str:
        return f"{mm2 / MM_PER_UNIT[self.area_unit] ** 2:.1f}"

    def run(self, mm: float) -> str:
        return f"{mm / MM_PER_UNIT[self.run_unit]:.2f}"


@dataclass(frozen=True)
class GlassOrder:
    glass: Glass
    numbers: list[int]
    area_mm2: float
    area_with_waste_mm2: float
    sheets: int
    """Enough for both the layout and the area with waste."""
    sheet_mm: tuple[float, float]
    """Large enough for every piece."""
    used_mm: tuple[float, float] | None
    """The corner of the sheet that the layout covers, if it covers only one sheet."""
    cost: float | None
    """Known if the glass has a price, and is bought in the size that the price is for."""


@dataclass(frozen=True)
class MetalOrder:
    name: str
    length_mm: float

    @property
    def length_with_waste_mm(self) -> float:
        return self.length_mm * (1 + METAL_WASTE)


@dataclass(frozen=True)
class Materials:
    glass: list[GlassOrder]
    metal: list[MetalOrder]
    units: Units

    @property
    def cost(self) -> float | None:
        """Of the glass whose price is known."""
        costs = [order.cost for order in self.glass if order.cost is not None]
        return sum(costs) if costs else None

    @property
    def total_name(self) -> str:
        unpriced = sum(order.cost is None for order in self.glass)
        partial = unpriced and self.cost is not None
        return f"All glass ({unpriced} without a price)" if partial else "All glass"


def list_materials(panel: Panel, sheets: Sequence[Sheet], settings: PatternSettings) -> Materials:
    """The order for `panel`, whose templates are laid out on `sheets`."""
    units = Units(panel.unit)
    groups = itertools.groupby(sheets, key=lambda sheet: sheet.glass)
    glass = [_order(list(group), settings) for _, group in groups]
    if panel.metal.kind == "foil":
        wraps = (t.outline.length + _FOIL_OVERLAP_MM for sheet in sheets for t in sheet.templates)
        seams = MetalOrder("Copper foil", sum(wraps))
    else:
        inner = (shapely.LineString(s.polyline).length for s in panel.seams if not s.is_edge)
        face = units.gauge(panel.metal.seam_width_mm)
        seams = MetalOrder(f"Lead H came, {face} face", sum(inner))
    face = units.gauge(panel.metal.edge_width_mm)
    return Materials(
        glass, [seams, MetalOrder(f"Edge U came, {face} face", panel.outline.length)], units
    )


def _order(sheets: Sequence[Sheet], settings: PatternSettings) -> GlassOrder:
    glass = sheets[0].glass
    templates = [template for sheet in sheets for template in sheet.templates]
    area = sum(template.outline.area for template in templates)
    with_waste = area * (1 + settings.waste / 100)
    width, height = (max(sheet.size_mm[axis] for sheet in sheets) for axis in (0, 1))
    count = max(len(sheets), math.ceil(with_waste / (width * height)))
    used = sheets[0].used_mm if len(sheets) == 1 else None
    if used and isinstance(glass.source, Recipe) and glass.price is None and not settings.sheet:
        # Generated glass is in nobody's stock, so the smallest sheet that shops sell will do.
        enough = (s for s in _RETAIL_MM if np.all(used <= s) and s.prod() >= with_waste)
        width, height = next(enough, (width, height))
    as_priced = math.dist((width, height), glass.sheet_mm) < 1
    return GlassOrder(
        glass=glass,
        numbers=sorted(template.number for template in templates),
        area_mm2=area,
        area_with_waste_mm2=with_waste,
        sheets=count,
        sheet_mm=(width, height),
        used_mm=used,
        cost=count * glass.price if as_priced and glass.price is not None else None,
    )


def money(amount: float | None) -> str:
    return "" if amount is None else f"{amount:.2f}"


def write_csv(materials: Materials, path: Path) -> None:
    """One table: a row for each glass, their total, and a row for each metal."""
    units, orders = materials.units, materials.glass
    area, area_with_waste = (
        f"{name} (sq {units.area_unit})" for name in ("area", "area with waste")
    )
    length, length_with_waste = (f"{n} ({units.run_unit})" for n in ("length", "length with waste"))
    rows: list[dict[str, object]] = [
        {
            "item": "glass",
            "code": _as_text(order.glass.code),
            "name": _as_text(order.glass.name),
            "pieces": len(order.numbers),
            area: units.area(order.area_mm2),
            area_with_waste: units.area(order.area_with_waste_mm2),
            "sheets": order.sheets,
            "sheet size": units.length(*order.sheet_mm),
            "layout covers": units.length(*order.used_mm) if order.used_mm else "",
            "price": money(order.glass.price),
            "cost": money(order.cost),
            length: "",
            length_with_waste: "",
            "piece numbers": " ".join(map(str, order.numbers)),
        }
        for order in orders
    ]
    rows.append(
        {
            "item": "total",
            "name": materials.total_name,
            "pieces": sum(len(order.numbers) for order in orders),
            area: units.area(sum(order.area_mm2 for order in orders)),
            area_with_waste: units.area(sum(order.area_with_waste_mm2 for order in orders)),
            "sheets": sum(order.sheets for order in orders),
            "cost": money(materials.cost),
        }
    )
    rows += [
        {
            "item": "metal",
            "name": metal.name,
            length: units.run(metal.length_mm),
            length_with_waste: units.run(metal.length_with_waste_mm),
        }
        for metal in materials.metal
    ]
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _as_text(words: str) -> str:
    """Keep a spreadsheet from running `words` as a formula."""
    words = printable(words).strip()
    return f"'{words}" if words.startswith(("=", "+", "-", "@")) else words
