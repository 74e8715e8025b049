import csv
import ctypes
import re

import numpy as np
import pypdfium2
import pytest
import shapely
from pypdfium2 import raw
from sample_panel import BLUE, PAINT, RED, grid_panel, plain_glass

from inkglass.glass.panel import Metal
from inkglass.glass.pattern.settings import PatternSettings
from inkglass.glass.pattern.writer import write_pattern

MM_PER_POINT = 25.4 / 72


@pytest.fixture
def table(tmp_path):
    def read(panel, **changes):
        (path,) = write_pattern(panel, tmp_path / "list.csv", PatternSettings(**changes))
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    return read


@pytest.fixture
def booklet(tmp_path):
    def read(panel, **changes):
        (path,) = write_pattern(panel, tmp_path / "pattern.pdf", PatternSettings(**changes))
        pages = pypdfium2.PdfDocument(path.read_bytes())
        return [(page, page.get_textpage().get_text_range()) for page in pages]

    return read


def stroked(page, colour):
    """The points of each line of that colour, in mm with y down."""
    lines = []
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        fill, stroke, *rgba = ctypes.c_int(), ctypes.c_int(), *(ctypes.c_uint() for _ in range(4))
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        raw.FPDFPageObj_GetStrokeColor(path, *rgba)
        if stroke.value and tuple(level.value for level in rgba[:3]) == colour:
            points, x, y = [], ctypes.c_float(), ctypes.c_float()
            for index in range(raw.FPDFPath_CountSegments(path)):
                raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, index), x, y)
                points.append(path.get_matrix().on_point(x.value, y.value))
            lines.append(([1, -1] * np.array(points) + [0, page.get_height()]) * MM_PER_POINT)
    return lines


def targets(page):
    rings = [
        line for line in stroked(page, (200, 30, 60)) if len(line) > 4 and np.ptp(line[:, 0]) < 7
    ]
    return np.array(
        [
            (r.min(0) + r.max(0)) / 2
            for r in rings
            if abs(np.ptp(r[:, 0]) - 6) < 0.01 and np.ptp(r[:, 1]) < 7
        ]
    )


def test_the_list_has_areas_sheets_lengths_and_costs(table):
    blue, red, total, foil, edge = table(grid_panel(), gap=0, waste=50)
    assert (red["code"], red["pieces"], red["piece numbers"]) == ("R1", "6", "1 3 5 7 9 11")
    assert (red["area (sq cm)"], red["area with waste (sq cm)"]) == ("600.0", "900.0")
    assert (red["sheet size"], red["sheets"], red["cost"]) == ("300 x 200 mm", "3", "37.50")
    assert (blue["sheets"], blue["cost"]) == ("1", "")
    assert (total["name"], total["cost"]) == ("All glass (1 without a price)", "37.50")
    assert float(foil["length (m)"]) == pytest.approx(12 * 0.406, abs=0.005)
    assert (edge["length (m)"], edge["length with waste (m)"]) == ("1.40", "1.61")


def test_came_is_measured_once_a_seam_in_the_unit_of_the_panel(table):
    rows = table(grid_panel(side_mm=101.6, unit="in", metal=Metal("came", 4.76, 6.35, 1.6)), gap=0)
    assert rows[2]["area (sq in)"] == "192.0"
    assert rows[0]["sheet size"] == "24 x 16 in"
    assert [row["length (ft)"] for row in rows[3:]] == ["5.67", "4.67"]


def test_a_price_holds_only_for_the_sheet_it_was_given_for(table):
    assert table(grid_panel(glasses=[RED]), sheet="600x400")[0]["cost"] == ""


def test_a_name_is_never_a_formula(table):
    row = table(grid_panel(glasses=[plain_glass("-1", ' =A1,"Grün"', (0, 0, 0))]))[0]
    assert (row["code"], row["name"]) == ("'-1", '\'=A1,"Grün"')


@pytest.mark.parametrize(
    ("page", "unit", "size_mm", "square_mm"),
    [
        (None, "mm", (210, 297), 100),
        (None, "in", (215.9, 279.4), 101.6),
        ("a3", "cm", (297, 420), 100),
    ],
)
def test_tiles_joined_at_their_targets_make_the_panel(page, unit, size_mm, square_mm, booklet):
    panel = grid_panel(bulge_mm=25, unit=unit)
    pages = booklet(panel, page=page, gap=0)
    assert np.ptp(stroked(pages[2][0], (0, 0, 0))[0], axis=0) == pytest.approx(square_mm, abs=0.01)
    tiles = {}
    for tile, text in pages[3:]:
        assert np.sort(tile.get_size()) * MM_PER_POINT == pytest.approx(size_mm, abs=0.01)
        tiles[ord(text[0]) - ord("A"), int(text[1]) - 1] = tile
    # A tile's first and last targets along each axis fall on its neighbours'.
    step = np.ptp(np.concatenate([targets(tile) for tile in tiles.values()]), axis=0)
    shapes = [
        shapely.Polygon(line + step * place)
        for place, tile in tiles.items()
        for line in stroked(tile, (0, 0, 0))[:-1]
    ]
    left, top, right, bottom = shapely.total_bounds(shapes)
    assert (right - left, bottom - top) == pytest.approx((400, 300), abs=0.01)
    shapes = shapely.transform(shapes, lambda points: points - (left, top))
    apart = shapely.hausdorff_distance(shapes[:, None], [p.polygon for p in panel.pieces])
    assert apart.min(axis=0).max() < 0.02
    assert apart.min(axis=1).max() < 0.02


@pytest.mark.parametrize("mirror", [False, True])
def test_one_large_sheet_holds_the_whole_cartoon(mirror, booklet):
    *_, (page, text) = booklet(grid_panel(), page="single", mirror=mirror)
    *outlines, rule = stroked(page, (0, 0, 0))
    assert np.ptp(np.concatenate(outlines), axis=0) == pytest.approx((397.2, 297.2), abs=0.01)
    assert np.ptp(rule[:, 0]) == pytest.approx(100, abs=0.01)
    assert (outlines[0][0, 0] > 300) == ("MIRRORED" in text) == mirror
    assert {str(number) for number in range(1, 13)} | {"R1", "B2"} <= set(text.split())


def test_the_paint_guide_shows_the_paint_at_true_size_from_the_front(booklet):
    *_, (page, text) = booklet(grid_panel(paint=PAINT), mirror=True)
    assert "Paint guide" in text
    corner = stroked(page, (20, 70, 190))[0].min(axis=0)
    pixels = np.asarray(page.render(scale=2 * MM_PER_POINT).to_pil().convert("L"))
    trace, hole, wash, bare = (
        pixels[round(2 * (corner[1] + y)), round(2 * (corner[0] + x))]
        for x, y in [(21, 21), (35, 30), (15, 55), (15, 85)]
    )
    assert max(trace, wash) < 40
    assert min(hole, bare) == 255


def test_the_overview_is_in_colour_and_warns_of_a_large_panel(booklet):
    page, text = booklet(grid_panel(7, 1, unit="cm"))[0]
    colours = {colour for _, colour in page.render().to_pil().convert("RGB").getcolors(10**6)}
    assert {RED.colour, BLUE.colour} <= colours
    assert "70 x 10 cm" in text
    assert "reinforcing" in text


def test_a_long_shopping_list_runs_on_and_keeps_every_name(booklet):
    names = ["Grün (opal) \\", "Синий", "青いガラス", *(f"Glass {n}" for n in range(61))]
    glasses = [plain_glass(f"G{n}", name, (n, 0, 0)) for n, name in enumerate(names)]
    pages = booklet(grid_panel(8, 8, 20, glasses), layout="mats")
    listed = [text for _, text in pages if text.startswith("Shopping list")]
    assert len(listed) > 1
    assert all(name in "".join(listed) for name in names)
    assert sum(bool(re.match(r"Mat \d+: G", text)) for _, text in pages) == 64


@pytest.mark.parametrize(
    ("side_mm", "sheet"), [(40, "10 x 8 in"), (250, "12 x 12 in"), (350, "24 x 16 in")]
)
def test_generated_glass_is_bought_in_the_smallest_retail_size(side_mm, sheet, table):
    panel = grid_panel(1, 1, side_mm, [plain_glass("G", "Green", (0, 99, 0))], unit="in")
    assert table(panel)[0]["sheet size"] == sheet
