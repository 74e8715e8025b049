from dataclasses import replace

import numpy as np
import pytest

from inkglass.errors import InkglassError
from inkglass.glass.library.library import load_library
from inkglass.glass.panel import FLATNESS_MM, Paint, Panel, Piece, Seam, flatten


def straight(*corners):
    corners = np.array(corners, float)
    thirds = np.linspace(corners[:-1], corners[1:], 3, endpoint=False, axis=1)
    return np.vstack([*thirds, corners[-1]])


@pytest.fixture
def halves():
    glass = load_library().glasses[0]
    seams = (
        Seam(0, 7, 9, straight((10, 0), (10, 20)), 5, 3),
        Seam(1, 7, 9, straight((10, 0), (40, 0), (40, 20), (10, 20)), None, 5),
        Seam(2, 7, 9, straight((10, 0), (0, 0), (0, 20), (10, 20)), 3, None),
    )
    return Panel(40, 20, seams, (Piece(3, glass), Piece(5, glass)))


def test_polygons_and_junctions_come_from_the_seams(halves):
    assert [piece.polygon.area for piece in halves.pieces] == pytest.approx([200, 600])
    assert halves.outline.area == pytest.approx(800)
    assert halves.junctions == {7: (10, 0), 9: (10, 20)}
    assert not Paint()


def test_moving_a_seam_moves_both_its_pieces(halves):
    bent = replace(halves.seams[0], controls=straight((10, 0), (20, 10), (10, 20)))
    edited = replace(halves, seams=(bent, *halves.seams[1:]))
    assert [piece.polygon.area for piece in edited.pieces] == pytest.approx([300, 500])


def test_seams_that_do_not_close_are_refused(halves):
    with pytest.raises(InkglassError, match="do not join up"):
        replace(halves, seams=halves.seams[1:])


def test_flattening_stays_within_its_tolerance():
    x, y = flatten(np.array([(0, 0), (10, 0), (20, 30), (30, 90)], float)).T
    assert y == pytest.approx(x**2 / 10)
    assert np.max((y[1:] + y[:-1]) / 2 - (x[1:] + x[:-1]) ** 2 / 40) < FLATNESS_MM
