import xml.etree.ElementTree as ET

import numpy as np
import pypdfium2
import pytest
import shapely
import vpype
import vpype_cli
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import gaussian_filter

import inkglass
from inkglass.demo.head import sculpt_head
from inkglass.errors import InkglassError
from inkglass.faces import find_faces
from inkglass.ink.drawing import Drawing, Kind, Pen
from inkglass.ink.export.centre_lines import centre_lines
from inkglass.ink.export.plotter import draw_for_plotter, write_plot
from inkglass.ink.export.route import route
from inkglass.ink.export.settings import PlotterSettings
from inkglass.ink.strokes.canvas import make_strokes

PX_PER_MM = 96 / 25.4
PEN = 0.002


def strokes_of(*lines, kinds=Kind.CONTOUR, opacity=1.0):
    points = np.array([point for line in lines for point in line]).reshape(-1, 2)
    starts = np.cumsum([0, *map(len, lines)])
    return make_strokes(starts, kinds, points, np.zeros((len(points), 3)), PEN, opacity)


def lengths(*lines, **more):
    layers = centre_lines(strokes_of(*lines, **more), (1, 1), PEN)
    return {
        pen: sorted(shapely.LineString(x).length for x in layer) for pen, layer in layers.items()
    }


def read_lines(path):
    document = vpype.read_multilayer_svg(str(path), 0.1, crop=False)
    return document, [
        shapely.LineString(np.c_[x.real, x.imag] / PX_PER_MM)
        for layer in document.layers.values()
        for x in layer
    ]


@pytest.fixture(scope="module")
def head():
    return inkglass.prepare_surface(sculpt_head(cell_mm=1.6))


@pytest.fixture(scope="module")
def plot(head, tmp_path_factory):
    path = tmp_path_factory.mktemp("plot") / "head.svg"
    drawing = draw_for_plotter(head)
    return drawing, path, write_plot(drawing, path)


def test_the_file_has_numbered_layers_of_one_width_within_the_margins(plot):
    _, path, statistics = plot
    document, lines = read_lines(path)
    assert np.divide(document.page_size, PX_PER_MM) == pytest.approx((210, 297), abs=0.01)
    names = {number: layer.property("vp_name") for number, layer in document.layers.items()}
    assert names == {1: "1 outline", 2: "2 hatch"}
    assert {layer.get("stroke-width") for layer in ET.parse(path).getroot()} == {"0.5"}
    margins = (shapely.total_bounds(lines) - (0, 0, 210, 297)) * (1, 1, -1, -1)
    assert 15.2 < margins.min() < 18
    assert statistics.lifts == len(lines)
    assert statistics.ink_mm == pytest.approx(document.length() / PX_PER_MM, rel=1e-4)
    assert statistics.travel_mm == pytest.approx(document.pen_up_length() / PX_PER_MM, rel=1e-4)
    assert statistics.ink_mm / statistics.nodes > 1


def test_vpype_finds_little_travel_to_save(plot):
    ours, _ = read_lines(plot[1])
    theirs = vpype_cli.execute("linemerge linesort", read_lines(plot[1])[0])
    assert theirs.pen_up_length() > 0.98 * ours.pen_up_length()


def test_no_line_of_a_portrait_lies_on_another(plot):
    _, lines = read_lines(plot[1])
    cores = shapely.buffer(lines, 0.025, cap_style="flat")
    assert shapely.union_all(cores).area > 0.98 * shapely.area(cores).sum()


def test_the_preview_is_at_true_pen_width_and_still_a_face(plot, tmp_path):
    drawing, path, statistics = plot
    assert write_plot(drawing, tmp_path / "p.png", size=1485) == statistics
    grey = np.asarray(Image.open(tmp_path / "p.png").convert("L"))
    assert grey.shape == (1485, 1050)
    ink_mm2 = (255 - grey[:1425].astype(float)).sum() / (255 - grey.min()) / 25
    lines = shapely.buffer(read_lines(path)[1], 0.25)
    assert ink_mm2 == pytest.approx(shapely.union_all(lines).area, rel=0.04)
    assert len(find_faces(gaussian_filter(grey, 4)[::4, ::4])) == 1
    write_plot(drawing, tmp_path / "p.pdf")
    size = pypdfium2.PdfDocument(tmp_path / "p.pdf")[0].get_size()
    assert np.multiply(size, 25.4 / 72) == pytest.approx((210, 297), abs=0.01)


def test_a_finer_pen_draws_more_lines_for_the_same_tone(head, tmp_path):
    areas = []
    for pen in (0.3, 0.6):
        settings = PlotterSettings(pen=pen)
        write_plot(draw_for_plotter(head, settings=settings), tmp_path / "p.svg", settings)
        areas.append(read_lines(tmp_path / "p.svg")[0].layers[2].length() * pen)
    assert areas[0] == pytest.approx(areas[1], rel=0.25)


def test_a_line_over_another_is_drawn_once_and_a_crossing_is_kept():
    outline, over, across = (
        [(0.1, 0.5), (0.5, 0.5)],
        [(0.9, 0.5005), (0.2, 0.5005)],
        [(0.3, 0.2), (0.3, 0.8)],
    )
    drawn = lengths(over, across, outline, kinds=np.array([Kind.TONE, Kind.TONE, Kind.CONTOUR]))
    assert drawn[Pen.OUTLINE] == pytest.approx([0.4])
    assert drawn[Pen.HATCH] == pytest.approx([0.4, 0.6], abs=2 * PEN)


def test_a_line_does_not_retrace_itself():
    there_and_back = [(0.1, 0.5), (0.5, 0.5), (0.1, 0.5)]
    assert lengths(there_and_back)[Pen.OUTLINE] == pytest.approx([0.4], abs=2 * PEN)


def test_lines_that_meet_end_to_end_become_one_with_two_nodes():
    halves = strokes_of(np.linspace((0.1, 0.5), (0.5, 0.5), 50), [(0.9, 0.5), (0.502, 0.5)])
    (line,) = centre_lines(halves, (1, 1), PEN)[Pen.OUTLINE]
    assert line == pytest.approx(np.array([(0.1, 0.5), (0.9, 0.5)]), abs=1e-6)


def test_what_is_off_the_page_or_faded_out_is_not_drawn():
    line = np.linspace((-0.5, 0.5), (0.5, 0.5), 1001)
    assert lengths(line)[Pen.OUTLINE] == pytest.approx([0.5], abs=PEN)
    assert lengths(line, opacity=0.01) == {}


@pytest.mark.parametrize("ending", [".svg", ".png", ".pdf"])
def test_an_empty_drawing_is_an_empty_plot(ending, tmp_path):
    assert write_plot(Drawing(strokes_of(), (1, 1)), tmp_path / f"p{ending}", size=50).lifts == 0


@pytest.mark.parametrize(
    ("page", "size"), [("A3", ("420mm", "297mm")), ("9x12in", ("228.6mm", "304.8mm"))]
)
def test_a_named_page_turns_to_suit_a_wide_drawing(page, size, tmp_path):
    wide = Drawing(strokes_of([(0.1, 0.4), (0.9, 0.6)]), (1, 1))
    write_plot(wide, tmp_path / "p.svg", PlotterSettings(page=page))
    root = ET.parse(tmp_path / "p.svg").getroot()
    assert (root.get("width"), root.get("height")) == size


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"page": "b9"}, "a size such as"),
        ({"page": "9x12 yards"}, "not a length"),
        ({"margin": "5in"}, "too small"),
        ({"page": "a0", "pen": 0.1}, "pen of 0.26 mm or more"),
    ],
)
def test_impossible_settings_are_explained(changes, cause):
    with pytest.raises(InkglassError, match=cause):
        PlotterSettings().replace(**changes)


@given(seed=st.integers(0, 1000), count=st.integers(0, 300), places=st.sampled_from([2, 1000]))
def test_a_route_draws_each_line_once(seed, count, places):
    ends = np.random.default_rng(seed).integers(0, places, (count, 2, 2))
    assert sorted(route(ends) >> 1) == list(range(count))


def test_shuffled_parallel_lines_are_drawn_back_and_forth():
    rows = np.random.default_rng(0).permutation(40)
    ends = np.array([[(0, row), (100, row)] for row in rows])
    entries = route(ends)
    assert list(rows[entries >> 1]) == list(range(40))
    assert list(entries & 1) == [0, 1] * 20
