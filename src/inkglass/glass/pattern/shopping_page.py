"""The shopping list, as a table that runs on over as many pages as it needs."""

import shapely

from inkglass.glass.pattern.materials import METAL_WASTE, Materials, money
from inkglass.glass.pattern.pages import GREY, MARGIN_MM, PALE, Pages, wrap
from inkglass.glass.pattern.settings import PatternSettings

_TEXT_MM, _SMALL_MM, _SMALL_LINE_MM = 3.1, 2.5, 3.2
# Each column's left and right, as shares of the table's width, and its alignment.
_COLUMNS = [
    (0.07, 0.16, 0),
    (0.17, 0.47, 0),
    (0.48, 0.53, 1),
    (0.54, 0.61, 1),
    (0.63, 0.76, 0),
    (0.77, 0.92, 0),
    (0.93, 1.0, 1),
]


def draw_shopping_list(
    pages: Pages, page_mm: tuple[float, float], materials: Materials, settings: PatternSettings
) -> None:
    units, orders = materials.units, materials.glass
    width = page_mm[0] - 2 * MARGIN_MM
    y = 0.0

    def row(*cells: object, bold: bool = False) -> None:
        for cell, (left, right, align) in zip(cells, _COLUMNS, strict=False):
            x = MARGIN_MM + width * (right if align else left)
            pages.text(str(cell), x, y, _TEXT_MM, align, bold=bold, room=width * (right - left))

    def rule() -> None:
        nonlocal y
        pages.shape(shapely.LineString([(MARGIN_MM, y), (MARGIN_MM + width, y)]), PALE)
        y += 4

    def make_room(height: float) -> None:
        nonlocal y
        if not y or y + height > page_mm[1] - MARGIN_MM:
            pages.start(page_mm, "Shopping list", bookmark=not y)
            y = 22
            area = f"{units.area_unit}\N{SUPERSCRIPT TWO}"
            cost = "" if materials.cost is None else "Cost"
            row(
                "Code",
                "Glass, and its pieces",
                "Count",
                area,
                "Layout covers",
                "Sheets",
                cost,
                bold=True,
            )
            y += 2
            rule()

    for order in orders:
        make_room(6)
        pages.shape(
            shapely.box(MARGIN_MM, y - 3, MARGIN_MM + 0.055 * width, y + 3.6),
            GREY,
            order.glass.colour,
            0.1,
        )
        row(
            order.glass.code,
            order.glass.name,
            len(order.numbers),
            units.area(order.area_with_waste_mm2),
            units.length(*order.used_mm) if order.used_mm else "",
            f"{order.sheets} of {units.length(*order.sheet_mm)}",
            money(order.cost),
        )
        for line in wrap(", ".join(map(str, order.numbers)), width * 0.83, _SMALL_MM):
            y += _SMALL_LINE_MM
            make_room(0)
            pages.text(line, MARGIN_MM + width * _COLUMNS[1][0], y, _SMALL_MM, colour=GREY)
        y += 1.4
        rule()

    make_room(32)
    count = sum(len(order.numbers) for order in orders)
    area = units.area(sum(order.area_with_waste_mm2 for order in orders))
    sheets = sum(order.sheets for order in orders)
    row("", materials.total_name, count, area, "", sheets, money(materials.cost), bold=True)
    y += 2
    for metal in materials.metal:
        y += 4.6
        row("", metal.name, "", "", f"{units.run(metal.length_with_waste_mm)} {units.run_unit}")
    note = (
        f"Areas include {settings.waste:g}% for waste, and lengths {METAL_WASTE:.0%}. "
        "Sizes are along "
        "the grain first. An offcut as large as the layout will do in place of a sheet."
    )
    pages.paragraph(note, MARGIN_MM, y + 7, width, 2.8)
