import cv2
import numpy as np
import pytest
import shapely
from design_checks import assert_sound, piece_at, seams_of

from inkglass import InkglassError, design_panel


def quartered_ring(paper):
    """Black lines on `paper`, at three pixels to the millimetre, and those lines in millimetres."""
    lines = [shapely.Point(160, 120).buffer(radius).exterior for radius in (45, 95)]
    spokes = [
        np.array([160, 120]) + np.outer([45, 95], (np.cos(a), np.sin(a))) for a in (1, 2.5, 4, 5.5)
    ]
    lines += map(shapely.LineString, spokes)
    picture = np.full((720, 960, len(paper)), paper, np.uint8)
    for line in lines:
        points = np.rint(3 * shapely.get_coordinates(line)).astype(np.int32)
        cv2.polylines(picture, [points], False, (0, 0, 0, 255), 6, cv2.LINE_AA)
    return picture, shapely.union_all(lines)


@pytest.mark.parametrize("paper", [(255, 255, 255), (0, 0, 0, 0)], ids=["white", "transparent"])
def test_drawn_lines_become_seams_once(paper):
    picture, lines = quartered_ring(paper)
    panel = design_panel(picture, pieces=14, width="320mm", shape="rectangle")
    assert_sound(panel)
    assert seams_of(panel).buffer(1.5).contains(lines)
    assert seams_of(panel).intersection(lines.buffer(3)).length < 1.1 * lines.length
    assert not panel.paint
    assert len({piece.glass.code for piece in panel.pieces}) > 2


def test_flat_art_keeps_its_shapes_and_colours():
    picture = np.full((480, 640, 3), 255, np.uint8)
    picture[100:380, 100:300], picture[160:320, 300:540] = (210, 30, 30), (20, 60, 190)
    panel = design_panel(picture, pieces=20, width="320mm")
    for box, channel in (shapely.box(50, 50, 150, 190), 0), (shapely.box(150, 80, 270, 160), 2):
        within = [p for p in panel.pieces if box.contains(p.polygon.representative_point())]
        assert (shapely.union_all([p.polygon for p in within]) ^ box).area < 0.03 * box.area
        assert all(np.argmax(piece.glass.colour) == channel for piece in within)


def test_fine_shapes_in_narrow_black_keep_their_outlines_by_paint():
    picture = np.full((720, 960, 3), 255, np.uint8)
    picture[60:660, 400:560] = 15
    for y in range(110, 650, 70):
        cv2.circle(picture, (480, y), 12, (250, 220, 30), cv2.FILLED, cv2.LINE_AA)
    panel = design_panel(picture, pieces=40, width="320mm")
    assert_sound(panel)
    for y in np.arange(110, 650, 70) / 3:
        centre = shapely.Point(160, y)
        red, _, blue = piece_at(panel, 160, y).glass.colour
        assert red > blue + 100
        assert panel.paint.trace.distance(centre) == pytest.approx(4, abs=1)


def test_spare_pieces_go_to_the_paper_and_not_the_drawn_shapes():
    panel = design_panel(quartered_ring((255, 255, 255))[0], pieces=40, width="320mm")
    ring = shapely.Point(160, 120).buffer(95)
    drawn = sum(ring.contains(piece.polygon.representative_point()) for piece in panel.pieces)
    assert len(panel.pieces) >= 34 and drawn < 0.4 * len(panel.pieces)


def snowman():
    """Two discs, 200 by 350 pixels together, with a long whisker, on transparency."""
    picture = np.zeros((500, 500, 4), np.uint8)
    cv2.line(picture, (200, 150), (490, 20), (0, 0, 0, 255), 2)
    cv2.circle(picture, (200, 340), 100, (40, 90, 200, 255), -1)
    cv2.circle(picture, (200, 170), 80, (230, 180, 40, 255), -1)
    return picture


def test_transparency_gives_an_undistorted_suncatcher_without_what_is_too_thin():
    panel = design_panel(snowman(), pieces=20, width="200mm")
    assert_sound(panel)
    assert panel.height_mm == pytest.approx(350, rel=0.02)
    discs = shapely.Point(100, 250).buffer(100) | shapely.Point(100, 80).buffer(80)
    assert (panel.outline ^ discs).area < 0.04 * discs.area


def test_a_suncatcher_has_no_border():
    with pytest.raises(InkglassError, match="suncatcher has no border"):
        design_panel(snowman(), border=15)


def test_dark_coloured_lettering_is_glass_of_its_colour_on_its_own_paper():
    picture = np.full((300, 1000, 3), 255, np.uint8)
    for x in range(100, 1000, 200):
        picture[60:240, x - 12 : x + 12] = 17, 85, 124
    panel = design_panel(picture, pieces=30, width="500mm")
    for x in range(50, 500, 100):
        red, _, blue = piece_at(panel, x, 75).glass.colour
        assert blue > red + 60 and not panel.paint.trace.contains(shapely.Point(x, 75))
        assert min(piece_at(panel, x + 25, 75).glass.colour) > 200
