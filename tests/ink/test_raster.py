import numpy as np
import pytest

from inkglass import Drawing, InkglassError
from inkglass.ink.drawing import Kind
from inkglass.ink.export.raster import ink_cover
from inkglass.ink.strokes.canvas import make_strokes, merge_strokes


def stroke(points, widths, opacity=1.0):
    points = np.array(points)
    starts, positions = np.array([0, len(points)]), np.zeros((len(points), 3))
    return make_strokes(starts, Kind.CONTOUR, points, positions, widths, opacity)


@pytest.mark.parametrize("size", [100, 1000, 3001])
@pytest.mark.parametrize("width", [0.002, 0.02])
def test_a_stroke_inks_the_area_of_its_capsule(size, width):
    cover = ink_cover(stroke(np.linspace([0.1, 0.15], [0.7, 0.95], 30), width), (1, 1), size)
    expected = width + np.pi * width**2 / 4
    assert cover.mean() / 255 == pytest.approx(expected, rel=0.03 if width * size >= 1 else 0.25)


def test_a_taper_narrows_evenly():
    cover = ink_cover(stroke([(0.1, 0.5), (0.9, 0.5)], np.array([0.04, 0])), (1, 1), 1000) / 255
    assert cover[:, [300, 500, 700]].sum(axis=0) == pytest.approx([30, 20, 10], abs=0.2)


def test_joints_leave_no_beads_but_two_strokes_darken_each_other():
    across = stroke(np.linspace([0.1, 0.5], [0.9, 0.5], 50), 0.03, 0.5)
    down = stroke([(0.5, 0.1), (0.5, 0.9)], 0.03, 0.5)
    cover = ink_cover(merge_strokes([across, down]), (1, 1), 400)
    assert set(cover[200, 50:190]) == {128}
    assert cover[200, 200] == 191


def test_colours_page_shape_and_strokes_off_the_page():
    strokes = stroke([(-3, 0.25), (4, 0.25)], 0.1)
    picture = Drawing(strokes, (1, 0.5), (200, 0, 0), (0, 0, 90)).to_image(80)
    assert picture.size == (80, 40)
    assert [picture.getpixel((0, y)) for y in (20, 0)] == [(200, 0, 0), (0, 0, 90)]
    clear = Drawing(strokes, (1, 0.5), (200, 0, 0), None).to_image(80)
    assert [clear.getpixel((0, y)) for y in (20, 0)] == [(200, 0, 0, 255), (200, 0, 0, 0)]


@pytest.mark.parametrize("size", [0, -5, 16_385])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(InkglassError, match="size must be"):
        Drawing(merge_strokes([]), (1, 1)).to_image(size)


@pytest.mark.parametrize(("ink", "paper"), [(19, 255), (240, 10)])
def test_greys_are_mixed_as_colours_are(ink, paper):
    strokes = stroke([(0.1, 0.2), (0.9, 0.7)], 0.05, np.array([0.1, 1]))
    grey = np.array(Drawing(strokes, (1, 1), (ink,) * 3, (paper,) * 3).to_image(200), int)
    tinted = np.array(Drawing(strokes, (1, 1), (ink, ink, 0), (paper,) * 3).to_image(200), int)
    assert grey.shape == tinted.shape and np.ptp(grey) > 200
    assert np.abs(grey - tinted[..., :1]).max() <= 1
