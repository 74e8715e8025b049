import io
import subprocess

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkglass.ink.drawing import Drawing, Strokes
from inkglass.ink.export.outlines import GRID, outline_strokes
from inkglass.ink.export.pdf import write_pdf
from inkglass.ink.export.svg import write_svg

SIZE = 500


def strokes_of(*rows):
    """Each row is an (N, 4) list of x, y, width and opacity."""
    table = np.array([point for row in rows for point in row], np.float32).reshape(-1, 4)
    starts = np.cumsum([0, *map(len, rows)]).astype(np.int32)
    ones = np.ones(len(rows), np.int32)
    positions = np.zeros((len(table), 3), np.float32)
    points, widths, opacities = (table[:, part].copy() for part in (slice(2), 2, 3))
    return Strokes(starts, np.arange(len(rows)), ones, ones, points, positions, widths, opacities)


def rendered(drawing, path):
    """RGBA by a reader that shares no code with the writer."""
    if path.suffix == ".svg":
        write_svg(drawing, path, size=SIZE)
        png = subprocess.run(["rsvg-convert", path], capture_output=True, check=True).stdout
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
    write_pdf(drawing, path, longer_side_mm=SIZE * 25.4 / 72)
    page = pypdfium2.PdfDocument(path)[0].render(scale=3.9999, fill_color=(0, 0, 0, 0))
    return np.asarray(page.to_pil().convert("RGBA").reduce(4))


def union_of_discs(row):
    row = np.asarray(row)
    along = np.linspace(0, len(row) - 1, 841)
    y, x = (np.mgrid[:SIZE, :SIZE].astype(np.float32) + 0.5) / SIZE
    depth = np.full(x.shape, -1.0)
    for cx, cy, width in zip(
        *(np.interp(along, range(len(row)), c) for c in row.T[:3]), strict=True
    ):
        box = tuple(slice(max(0, int((c - 0.05) * SIZE)), int((c + 0.05) * SIZE)) for c in (cy, cx))
        depth[box] = np.maximum(depth[box], width / 2 - np.hypot(x[box] - cx, y[box] - cy))
    return np.clip(depth * SIZE + 0.5, 0, 1)


@pytest.fixture(params=[".svg", ".pdf"])
def path(request, tmp_path):
    return tmp_path / f"drawing{request.param}"


TURN = np.linspace(0, 1, 80)
SHAPES = {
    "taper": [(0.1, 0.2, 0.0, 0.6), (0.5, 0.5, 0.05, 0.6), (0.9, 0.8, 0.0, 0.6)],
    "zigzag": [(0.1 + 0.1 * i, 0.2 + 0.3 * (i % 2), 0.04, 0.6) for i in range(8)],
    "hairpin": [(0.2, 0.5, 0.06, 0.6), (0.8, 0.5, 0.06, 0.6), (0.79, 0.5, 0.06, 0.6)],
    "loop": [(0.2 + t / 2 + np.sin(9 * t) / 6, 0.5 + np.cos(9 * t) / 5, 0.03, 0.6) for t in TURN],
    "dot": [(0.5, 0.5, 0.08, 0.6)] * 3,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_stroke_is_the_union_of_its_discs_inked_once(shape, path):
    alpha = rendered(Drawing(strokes_of(SHAPES[shape]), (1, 1), paper=None), path)[..., 3] / 255
    expected = 0.6 * union_of_discs(SHAPES[shape])
    assert alpha.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert np.abs(alpha - expected).max() < 0.35


def test_opacity_varies_along_a_stroke(path):
    fading = strokes_of([(0.1, 0.5, 0.04, 0), (0.9, 0.5, 0.04, 1)])
    row = rendered(Drawing(fading, (1, 1), paper=None), path)[SIZE // 2, 52:448, 3] / 255
    assert np.quantile(np.abs(row - np.linspace(0.006, 0.994, 396)), 0.9) < 0.03


def test_strokes_composite_in_the_colours_and_on_the_page_given(path):
    cross = strokes_of(
        [(0.1, 0.3, 0.04, 0.5), (0.5, 0.3, 0.04, 0.5)],
        [(0.3, 0.1, 0.04, 0.5), (0.3, 0.9, 0.04, 0.5)],
    )
    picture = rendered(Drawing(cross, (0.6, 1), ink=(0, 0, 100), paper=(200, 240, 200)), path)
    assert picture.shape == (500, 300, 4)
    assert picture[0, 0] == pytest.approx([200, 240, 200, 255])
    assert picture[400, 150] == pytest.approx([100, 120, 150, 255], abs=2)
    assert picture[150, 150] == pytest.approx([50, 60, 125, 255], abs=2)


@pytest.mark.parametrize("rows", [[], [[(0.1, 0.1, 0.01, 0), (0.9, 0.9, 0.01, 0)]]])
def test_no_ink_gives_bare_paper(rows, path):
    assert rendered(Drawing(strokes_of(*rows), (1, 1)), path).min() == 255


def test_many_strokes_match_the_picture(path):
    random = np.random.default_rng(0)
    walks = random.uniform(0.1, 0.9, (150, 1, 2)) + random.normal(
        0.004, 0.003, (150, 25, 2)
    ).cumsum(1)
    swell = np.sin(np.linspace(0, 3, 25)) * random.uniform(0.2, 1, (2, 150, 1))
    drawing = Drawing(strokes_of(*np.dstack([walks, 0.012 * swell[0], swell[1]])), (1, 1))
    vector, picture = (
        255.0 - rendered(drawing, path)[..., :3],
        255.0 - np.array(drawing.to_image(SIZE)),
    )
    assert vector.sum() == pytest.approx(picture.sum(), rel=0.04)
    assert np.abs(vector - picture).mean() < 0.1 * picture.mean()


def test_the_same_drawing_gives_the_same_bytes(path):
    drawing = Drawing(strokes_of(SHAPES["loop"]), (1, 1))
    rendered(drawing, path)
    before = path.read_bytes()
    rendered(drawing, path)
    assert path.read_bytes() == before


def test_points_along_a_straight_taper_cost_nothing():
    few, many = ([(t, t, 0.002 * t, 1) for t in np.linspace(0.1, 0.9, n)] for n in (2, 500))
    assert np.array_equal(*(outline_strokes(strokes_of(row)).points for row in (few, many)))


unit = st.floats(0, 1, width=32)


@given(st.lists(st.lists(st.tuples(unit, unit, unit, unit), min_size=2, max_size=9), min_size=1))
def test_outlines_stay_within_reach_of_their_strokes(rows):
    outlines = outline_strokes(strokes_of(*rows))
    assert np.all(np.abs(outlines.points / GRID - 0.5) <= 1.0001)
    assert np.all(np.diff(outlines.starts) > 0)
    assert np.all(np.diff(outlines.opacities, prepend=0.01) >= 0)
