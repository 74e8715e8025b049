import xml.etree.ElementTree as ET

import ezdxf
import numpy as np
import pytest
import shapely
import svgelements
from hypothesis import given
from hypothesis import strategies as st
from sample_panel import PAINT, RED, grid_panel, plain_glass

from inkglass.errors import InkglassError, InkglassWarning
from inkglass.glass.panel import Metal
from inkglass.glass.pattern.nesting import nest
from inkglass.glass.pattern.settings import PatternSettings
from inkglass.glass.pattern.templates import Template
from inkglass.glass.pattern.writer import write_pattern


def read_back(path, layer="CUT", height_mm=300):
    """A layer's closed shapes, and all the words with their places, in mm with y down."""
    if path.suffix == ".dxf":
        drawing = ezdxf.readfile(path)
        assert drawing.units == ezdxf.units.MM
        assert not drawing.audit().has_errors
        space = drawing.modelspace()
        lines = space.query(f'*[layer=="{layer}"]')
        assert all(line.closed for line in lines)
        shapes = [[(x, height_mm - y) for x, y in line.vertices()] for line in lines]
        places = [(text.plain_text(), text.dxf.align_point) for text in space.query("TEXT")]
        words = [(text, shapely.Point(at.x, height_mm - at.y)) for text, at in places]
    else:
        svg = svgelements.SVG.parse(path, ppi=25.4)
        lines = svg.get_element_by_id(layer) or []
        assert all(isinstance(line[-1], svgelements.Close) for line in lines)
        shapes = [[tuple(segment.end) for segment in line] for line in lines]
        texts = svg.select(lambda element: isinstance(element, svgelements.Text))
        words = [(text.text, shapely.Point(text.x, text.y)) for text in texts]
    return [shapely.Polygon(shape) for shape in shapes], words


@pytest.fixture(params=[".svg", ".dxf"])
def path(request, tmp_path):
    return tmp_path / f"cut{request.param}"


def test_with_no_gap_the_outlines_are_the_pieces_at_true_size(path):
    panel = grid_panel(bulge_mm=30, paint=PAINT)
    assert write_pattern(panel, path, PatternSettings(gap=0)) == [path]
    shapes, words = read_back(path)
    for piece, shape in zip(panel.pieces, shapes, strict=True):
        assert shape.hausdorff_distance(piece.polygon) < 0.01
        inside = [text for text, place in words if shape.contains(place)]
        assert inside == [str(piece.id + 1), piece.glass.code]
    assert [shape.area for shape in read_back(path, "PAINT")[0]] == pytest.approx([600, 100], 1e-4)
    assert read_back(path, "OVERLAY")[0][0].bounds == pytest.approx((120, 20, 135, 30), abs=0.01)


@pytest.mark.parametrize(
    ("metal", "changes", "gap", "edge"),
    [
        (Metal(), {}, 0.8, 1.4),
        (Metal("came", 5, 8, 1.6), {}, 1.6, 1.8),
        (Metal(), {"gap": "0.125in", "edge_gap": 9}, 3.175, 9),
    ],
)
def test_outlines_leave_room_for_the_metal(metal, changes, gap, edge, path):
    write_pattern(grid_panel(bulge_mm=30, metal=metal), path, PatternSettings(**changes))
    shapes, _ = read_back(path)
    assert shapes[5].distance(shapes[6]) == pytest.approx(gap, abs=0.01)
    bounds = (edge, edge, 400 - edge, 300 - edge)
    assert shapely.total_bounds(shapes) == pytest.approx(bounds, abs=0.01)


def test_mirroring_turns_over_outlines_paint_and_grain(tmp_path):
    path = tmp_path / "cut.dxf"
    for mirror, grain in ((False, 20), (True, 160)):
        write_pattern(grid_panel(paint=PAINT), path, PatternSettings(gap=0, mirror=mirror))
        arrow = ezdxf.readfile(path).modelspace().query('LWPOLYLINE[layer=="LABELS"]')[1]
        x, y = np.subtract(arrow[4][:2], arrow[3][:2])
        assert np.degrees(np.arctan2(-y, x)) % 180 == pytest.approx(grain, abs=0.01)
    assert read_back(path)[0][0].bounds == (300, 0, 400, 100)
    assert read_back(path, "PAINT")[0][0].bounds == (350, 20, 380, 40)


def test_a_gap_that_eats_pieces_is_reported(path):
    with pytest.warns(InkglassWarning, match="pieces 1, 2, 3, 4, 6, 7, 8, 9 are left out"):
        write_pattern(grid_panel(3, 3, 10), path, PatternSettings(edge_gap=10))
    with pytest.raises(InkglassError, match="leave no glass"):
        write_pattern(grid_panel(3, 3, 10), path, PatternSettings(gap=11))


def test_a_glass_code_stays_text(path):
    write_pattern(grid_panel(1, 1, glasses=[plain_glass("<b>&é青\n0", "", (0, 0, 0))]), path)
    assert [text for text, _ in read_back(path)[1]] == ["1", "<b>&é青 0"]


def test_each_sheet_gets_a_file_and_the_key_shows_them_all(path):
    written = write_pattern(grid_panel(), path, PatternSettings(layout="sheets", sheet="30x30cm"))
    assert written[1].name == f"cut-sheet-01{path.suffix}"
    numbers = []
    for sheet in written[1:]:
        shapes, words = read_back(sheet)
        assert shapely.box(0, 0, 300, 300).contains(shapely.MultiPolygon(shapes))
        assert len({text for text, _ in words[1::2]}) == 1
        numbers += [int(text) for text, _ in words[::2]]
    assert sorted(numbers) == list(range(1, 13))
    shapes, words = read_back(path)
    assert len(shapes) == 12
    assert words[0][0] == "1: B2 Cobalt"


def test_a_mat_has_no_text_and_is_true_size_at_72_units_an_inch(tmp_path):
    settings = PatternSettings(layout="mats", gap=0)
    _, *mats = write_pattern(grid_panel(), tmp_path / "cut.svg", settings)
    areas = []
    for mat in mats:
        root = ET.parse(mat).getroot()
        assert {element.tag.split("}")[1] for element in root.iter()} == {"svg", "g", "path"}
        assert (root.get("width"), root.get("viewBox")) == ("292.1mm", "0 0 828.000 828.000")
        assert len(root) == 1
        areas += [shape.area for shape in read_back(mat)[0]]
    assert areas == pytest.approx([1e4] * 12, abs=1)
    with pytest.warns(InkglassWarning, match="mat-02.svg and any .* another layout"):
        write_pattern(grid_panel(1, 1), tmp_path / "cut.svg", settings)


@given(seed=st.integers(0, 1000), spacing=st.sampled_from([0, 0.5, 5, 20]))
def test_nested_pieces_keep_their_shape_grain_and_distance(seed, spacing):
    random = np.random.default_rng(seed)
    blobs = (
        shapely.multipoints(random.uniform(0, random.uniform(8, 120), (9, 2))) for _ in range(25)
    )
    templates = [
        Template(n, RED, shapely.concave_hull(blob, 0.5), random.uniform(-180, 180))
        for n, blob in enumerate(blobs)
    ]
    sheets = nest(templates, spacing)
    assert sorted(t.number for sheet in sheets for t in sheet.templates) == list(range(25))
    for sheet in sheets:
        room = shapely.box(0, 0, 300, 200).buffer(0.001 - spacing / 2)
        for index, placed in enumerate(sheet.templates):
            assert room.contains(placed.outline)
            assert placed.grain_degrees % 180 == 0
            original = templates[placed.number]
            back = placed.turned(original.grain_degrees - placed.grain_degrees).outline
            assert (
                np.ptp(np.subtract(back.exterior.coords, original.outline.exterior.coords), 0).max()
                < 1e-6
            )
            for other in sheet.templates[:index]:
                assert placed.outline.distance(other.outline) >= spacing
                assert placed.outline.intersection(other.outline).area < 1e-6


def test_squares_fill_a_sheet():
    squares = [Template(n, RED, shapely.box(0, 0, 44, 44), 90) for n in range(25)]
    assert [len(sheet.templates) for sheet in nest(squares, 5)] == [24, 1]


def test_a_piece_that_does_not_fit_is_turned_or_given_a_larger_sheet():
    with pytest.warns(InkglassWarning, match="piece 1 is turned off the grain"):
        (sheet,) = nest([Template(1, RED, shapely.box(0, 0, 20, 280), 0)], 5)
    assert shapely.box(0, 0, 300, 200).contains(sheet.templates[0].outline)
    with pytest.warns(InkglassWarning, match="piece 1 is too large"):
        (sheet,) = nest([Template(1, RED, shapely.box(0, 0, 250, 250), 0)], 5)
    assert sheet.size_mm == (255, 255)


@pytest.mark.parametrize("ending", [".svg", ".dxf", ".pdf", ".csv"])
def test_the_same_panel_gives_the_same_bytes(ending, tmp_path):
    first, second = (
        write_pattern(grid_panel(paint=PAINT), tmp_path / (n + ending))[0] for n in "ab"
    )
    assert first.read_bytes() == second.read_bytes()
