"""The PDF: overview, shopping list, page map, cartoon, paint guide and sheet layouts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from PIL import Image
from reportlab.lib import pagesizes
from reportlab.lib.units import mm

from inkglass.glass.panel import PAINT_COLOUR, Panel
from inkglass.glass.pattern.materials import Materials, Units
from inkglass.glass.pattern.nesting import Sheet
from inkglass.glass.pattern.pages import BLACK, GREY, MARGIN_MM, PALE, WHITE, Box, Pages, wrap
from inkglass.glass.pattern.plan import Layer, Plan, roomiest_point, sheet_caption, sheet_plan
from inkglass.glass.pattern.settings import PatternSettings
from inkglass.glass.pattern.shopping_page import draw_shopping_list
from inkglass.glass.pattern.templates import Template, gaps_mm, mirrored
from inkglass.glass.pattern.tiles import JOIN_COLOUR, Tiling, check_length_mm, draw_tiles, tile

_METAL_COLOUR = 52, 54, 60
_REINFORCE_OVER_MM = 600
_TOP_MM = 20.0


def write_booklet(
    panel: Panel,
    templates: Sequence[Template],
    materials: Materials,
    sheets: Sequence[Sheet],
    settings: PatternSettings,
    path: Path,
) -> None:
    units = materials.units
    usual = "letter" if panel.unit == "in" else "a4"
    name = usual if settings.page in (None, "single") else str(settings.page)
    width, height = getattr(pagesizes, name.upper())
    page_mm = width / mm, height / mm
    tiles_mm = None if settings.page == "single" else page_mm
    outline = mirrored(panel.outline, panel.width_mm) if settings.mirror else panel.outline
    tiling = tile(outline, tiles_mm)
    cartoon = "Cartoon, MIRRORED: seen from the back" if settings.mirror else "Cartoon"

    pages = Pages(path, settings.title)
    wide = panel.width_mm > 1.35 * panel.height_mm
    pages.start(page_mm[::-1] if wide else page_mm, "Overview, seen from the front", bookmark=True)
    _draw_overview(pages, panel, _summary(panel, materials, settings))
    draw_shopping_list(pages, page_mm, materials, settings)
    pages.start(page_mm, "Printing and joining the cartoon", bookmark=True)
    _draw_page_map(pages, tiling, templates, units)
    _draw_cartoon(pages, tiling, cartoon, outline, templates, units)
    if panel.paint:
        _draw_paint_guide(pages, panel, tiles_mm, units)
    for ordinal, sheet in enumerate(sheets, 1):
        kind = settings.layout.removesuffix("s").title()
        pages.start(page_mm[::-1], f"{kind} {sheet_caption(ordinal, sheet)}", bookmark=ordinal == 1)
        _draw_layout(pages, sheet, units)
    pages.save()


def _fit(pages: Pages, box: Box, top: float, bottom: float) -> tuple[float, float, float]:
    """The origin and scale that centre `box` between the margins, from `top` down."""
    width, height = box[2] - box[0], box[3] - box[1]
    scale = min((pages.width - 2 * MARGIN_MM) / width, (bottom - top) / height)
    return (pages.width - width * scale) / 2 - box[0] * scale, top - box[1] * scale, scale


def _summary(panel: Panel, materials: Materials, settings: PatternSettings) -> list[str]:
    length, gauge = materials.units.length, materials.units.gauge
    gap, edge_gap = gaps_mm(panel, settings)
    metal = "copper foil" if panel.metal.kind == "foil" else "lead came"
    notes = [
        f"Finished size {length(panel.width_mm, panel.height_mm)}, edge included. "
        f"{len(panel.pieces)} pieces in {len(materials.glass)} glasses, for {metal}.",
        f"Cut on the cartoon's black outlines. They already leave {gauge(gap)} between "
        f"pieces, and {gauge(edge_gap)} inside the finished edge, so use plain scissors."
        if gap
        else "The cartoon's lines are the centres of the seams, so cut it with pattern shears.",
        "Each piece shows its number, its glass code, and an arrow to lay along the glass's grain.",
    ]
    if panel.paint.washes or not panel.paint.trace.is_empty:
        notes.append("Paint and fire the pieces in the paint guide before you join them.")
    if not panel.paint.overlays.is_empty:
        notes.append("Cut the paint guide's green shapes from copper sheet, and tin them in place.")
    if max(panel.width_mm, panel.height_mm) > _REINFORCE_OVER_MM:
        notes.append(
            "A panel of this size needs reinforcing, with bars or with strip in its seams."
        )
    return notes


def _draw_paint(pages: Pages, panel: Panel) -> None:
    for wash in panel.paint.washes:
        picture = Image.new("RGB", wash.opacity.shape[::-1], wash.colour)
        picture.putalpha(Image.fromarray(wash.opacity))
        pages.picture(picture, wash.box_mm)
    pages.shape(panel.paint.trace, None, PAINT_COLOUR)


def _draw_overview(pages: Pages, panel: Panel, notes: Sequence[str]) -> None:
    lines = sum(len(wrap(note, pages.width - 2 * MARGIN_MM, 3.3)) for note in notes)
    x, y, scale = _fit(pages, panel.outline.bounds, _TOP_MM, pages.height - 17 - 5.8 * lines)
    with pages.placed(x, y, scale):
        for piece in panel.pieces:
            pages.shape(piece.polygon, None, piece.glass.colour)
        _draw_paint(pages, panel)
        pages.shape(panel.paint.overlays, None, _METAL_COLOUR)
        seams = (seam.polyline for seam in panel.seams if not seam.is_edge)
        pages.path(seams, _METAL_COLOUR, width=panel.metal.seam_width_mm * 0.7, closed=False)
        whole = panel.outline.buffer(0)
        pages.shape(whole - whole.buffer(-panel.metal.edge_width_mm), None, _METAL_COLOUR)
        for piece in panel.pieces:
            (across, down), radius = roomiest_point(piece.polygon)
            size = min(2.6 / scale, radius)
            colour = BLACK if np.dot(piece.glass.colour, (0.3, 0.59, 0.11)) > 125 else WHITE
            pages.text(str(piece.id + 1), across, down + 0.36 * size, size, 0.5, colour=colour)
    baseline = y + panel.height_mm * scale + 9
    for note in notes:
        baseline = pages.paragraph(note, MARGIN_MM, baseline, pages.width - 2 * MARGIN_MM) + 1.2


def _draw_page_map(
    pages: Pages, tiling: Tiling, templates: Sequence[Template], units: Units
) -> None:
    side = check_length_mm(units)
    top = pages.height - MARGIN_MM - side
    pages.shape(shapely.box(MARGIN_MM, top, MARGIN_MM + side, top + side))
    middle = MARGIN_MM + side / 2, top + side / 2
    pages.text(f"Check square: {units.length(side, side)}", *middle, 4, 0.5, bold=True)
    steps = [
        'Print at 100%, or "actual size", on one side of the paper. Turn off "fit to page".',
        "Measure the check square both ways before you print the rest.",
        "Trim each page along its dashed red line at the left and at the top.",
        "Lay it over its neighbours so that the red targets are whole, and tape it.",
        "Make two copies: one to build on, and one to cut into templates.",
    ]
    if len(tiling.tiles) == 1:
        steps[2:4] = [f"The cartoon is on one page of {units.length(*tiling.page_mm)}."]
    x, baseline = MARGIN_MM + side + 8, top + 4
    for ordinal, step in enumerate(steps, 1):
        pages.text(str(ordinal), x, baseline, 3.3, bold=True)
        baseline = pages.paragraph(step, x + 5, baseline, pages.width - MARGIN_MM - x - 5) + 2.5

    boxes = [shapely.box(*tile.box) for tile in tiling.tiles]
    x, y, scale = _fit(pages, shapely.GeometryCollection(boxes).bounds, _TOP_MM, top - 10)
    first_page = pages.count + 1
    with pages.placed(x, y, scale):
        for template in templates:
            pages.shape(template.outline, (150, 150, 150), width=0.12 / scale)
        for index, (page, box) in enumerate(zip(tiling.tiles, boxes, strict=True)):
            pages.shape(box, JOIN_COLOUR, width=0.2 / scale)
            across, down, size = box.centroid.x, box.centroid.y, min(7 / scale, box.length / 18)
            pages.text(page.name, across, down, size, 0.5, bold=True, colour=JOIN_COLOUR)
            caption = f"page {first_page + index}"
            pages.text(caption, across, down + 0.6 * size, 0.45 * size, 0.5, colour=JOIN_COLOUR)


def _draw_cartoon(
    pages: Pages,
    tiling: Tiling,
    heading: str,
    outline: shapely.Polygon,
    templates: Sequence[Template],
    units: Units,
) -> None:
    whole = outline.buffer(0)
    tree = shapely.STRtree([template.outline for template in templates])

    def draw(box: Box) -> None:
        pages.shape(whole, GREY, PALE, 0.15)
        shown = [templates[index] for index in np.sort(tree.query(shapely.box(*box)))]
        for template in shown:
            pages.shape(template.outline, None, WHITE)
        plan = Plan(0, 0)
        plan.add_pieces(shown)
        pages.marks([*plan.lines, *plan.labels])

    draw_tiles(pages, tiling, heading, units, draw)


def _draw_layout(pages: Pages, sheet: Sheet, units: Units) -> None:
    note = (
        f"The top left {units.length(*sheet.used_mm)} of {units.length(*sheet.size_mm)}, "
        "with the grain from left to right. Not at true size."
    )
    pages.text(note, MARGIN_MM, _TOP_MM - 2, 3, colour=GREY)
    *_, scale = _fit(pages, (0, 0, *sheet.used_mm), _TOP_MM + 2, pages.height - MARGIN_MM)
    plan = sheet_plan(replace(sheet, size_mm=sheet.used_mm))
    with pages.placed(MARGIN_MM, _TOP_MM + 2, min(scale, 0.75)):
        pages.marks([*plan.lines, *plan.labels], 0.3)


def _draw_paint_guide(
    pages: Pages, panel: Panel, page_mm: tuple[float, float] | None, units: Units
) -> None:
    """The painted pieces whole, so that each can be laid on its outline and traced."""
    paint = panel.paint
    marked = [*shapely.get_parts([paint.trace, paint.overlays])]
    for wash in paint.washes:
        left, top, right, bottom = wash.box_mm
        rows, columns = np.nonzero(wash.opacity > 12)
        across = left + (columns + 0.5) * (right - left) / wash.opacity.shape[1]
        down = top + (rows + 0.5) * (bottom - top) / wash.opacity.shape[0]
        marked += [*shapely.points(across, down)[:: 1 + len(rows) // 2000]]
    polygons = [piece.polygon for piece in panel.pieces]
    painted = np.unique(shapely.STRtree(marked).query(polygons, "intersects")[0])
    if not len(painted):
        return

    content = shapely.GeometryCollection([polygons[index] for index in painted])
    strokes = paint.trace.buffer(0) | paint.overlays.buffer(0)

    def draw(box: Box) -> None:
        _draw_paint(pages, panel)
        pages.shape(paint.overlays, Layer.OVERLAY.value, (190, 230, 220))
        for index in painted[shapely.intersects(shapely.get_parts(content), shapely.box(*box))]:
            pages.shape(polygons[index], Layer.LABELS.value, width=0.3)
            bare = shapely.get_parts(polygons[index].buffer(0) - strokes)
            (x, y), _ = roomiest_point(max(bare, key=shapely.area, default=polygons[index]))
            number = str(panel.pieces[index].id + 1)
            pages.text(number, x, y + 1.2, 3.5, 0.5, bold=True, colour=Layer.LABELS.value)

    draw_tiles(pages, tile(content, page_mm), "Paint guide, seen from the front", units, draw)
