"""What the designer makes of generated photos whose contents are known."""

import cv2
import numpy as np
import pytest
import shapely
from design_checks import assert_sound, grainy, meadow, piece_at, seams_of
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from inkglass import design_panel
from inkglass.errors import InkglassWarning
from inkglass.glass.design.canvas import Marks, lay_out
from inkglass.glass.design.closeup import close_up
from inkglass.glass.design.contours import basins, outlined
from inkglass.glass.design.details import Spot, is_pattern, spot_candidates
from inkglass.glass.design.planning import Planner
from inkglass.glass.design.rosettes import stalk_of
from inkglass.glass.design.segmentation import to_luv
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.studying import study

WHOLE = (0, 0, 1, 1)


def shown(picture, marks=None, **settings):
    return lay_out(picture, DesignSettings(**settings), marks or Marks()).photo_box


def test_a_small_lone_subject_gets_a_close_up_that_is_not_stretched():
    with pytest.warns(InkglassWarning, match="a crop of 0,0,1,1 keeps the whole photo"):
        panel = design_panel(meadow((800, 300)), pieces=40)
    frame = shapely.box(*np.multiply(panel.photo_box, (1200, 750, 1200, 750)))
    assert frame.contains(shapely.Point(800, 300).buffer(60)) and frame.area < 0.2 * 1200 * 750
    left, top, right, bottom = frame.bounds
    assert panel.width_mm / panel.height_mm == pytest.approx((right - left) / (bottom - top))


@pytest.mark.parametrize(
    ("settings", "size"), [({"panel": "40x20cm"}, (400, 200)), ({"shape": "round"}, (500, 500))]
)
def test_a_close_up_keeps_the_size_that_was_asked_for(settings, size):
    canvas = lay_out(meadow((800, 300)), DesignSettings(**settings), Marks())
    left, top, right, bottom = np.multiply(canvas.photo_box, (1200, 750, 1200, 750))
    assert canvas.lone and canvas.size_mm == pytest.approx(size)
    assert (right - left) / (bottom - top) == pytest.approx(size[0] / size[1])


def test_nothing_chosen_or_marked_or_as_striking_is_cropped_away():
    far_corner = np.zeros((75, 120), np.uint8)
    far_corner[50:70, 10:30] = 255
    assert shown(meadow((800, 300)), crop="0,0,1,1") == WHOLE
    assert shown(meadow((800, 300)), Marks(subject=far_corner)) == WHOLE
    assert shown(meadow((800, 300)), Marks(intricate=far_corner)) == WHOLE
    assert shown(meadow((800, 300), (300, 450))) == WHOLE
    assert shown(meadow((600, 375), radius=200)) == WHOLE
    assert shown(meadow()) == WHOLE


@given(st.integers(0, 9999))
def test_a_close_up_holds_its_subject_and_stays_in_the_photo(seed):
    random = np.random.default_rng(seed)
    size = random.uniform(0.01, 0.29, 2)
    corner = random.uniform(0, 1 - size)
    box = shapely.box(*close_up(WHOLE, (*corner, *(corner + size)), random.uniform(0.3, 3)))
    assert box.buffer(1e-9).contains(shapely.box(*corner, *(corner + size)))
    assert shapely.box(*WHOLE).buffer(1e-9).contains(box)


@given(st.integers(0, 9999))
def test_each_basin_is_connected_and_holds_one_hollow(seed):
    height = np.random.default_rng(seed).random((17, 23))
    labels = basins(height)
    cross = ndimage.generate_binary_structure(2, 1)
    hollows = height == ndimage.minimum_filter(height, footprint=cross)
    assert sorted(labels[hollows]) == list(range(labels.max() + 1))
    assert all(ndimage.label(labels == n)[1] == 1 for n in labels[hollows])


def test_a_bold_edge_has_no_ghost_beside_it():
    radii = np.hypot(*(np.indices((200, 200)) - 99.5))
    picture = grainy(np.where(radii[..., None] < 60, (200, 40, 40), (50, 150, 70)))
    edges, _ = outlined(to_luv(picture))
    assert edges[np.abs(radii - 60) > 6].max() < 0.1 * edges[np.abs(radii - 60) < 1].min()


def plain_subject(colour, ground):
    picture = np.full((480, 640, 3), ground, np.uint8) + np.linspace(-8, 8, 480)[:, None, None]
    return cv2.ellipse(picture, ((320, 240), (420, 300), 0), colour, cv2.FILLED)


def test_a_thin_line_within_one_colour_becomes_a_seam():
    picture = plain_subject((190, 110, 50), (150, 190, 230))
    cv2.line(picture, (200, 115), (440, 365), (110, 60, 25), 2, cv2.LINE_AA)
    panel = design_panel(grainy(picture, 6), pieces=20, width="320mm")
    assert seams_of(panel).buffer(2).contains(shapely.LineString([(112, 70), (208, 170)]))


def test_a_black_coat_with_a_sheen_is_slate_and_not_purple():
    picture = grainy(plain_subject((40, 34, 45), (130, 190, 90)), 6)
    red, green, blue = piece_at(
        design_panel(picture, pieces=20, width="320mm"), 160, 120
    ).glass.colour
    assert red <= green < 100 and blue < 1.3 * green


def test_a_dark_subject_stands_out_from_a_ground_that_is_as_dark():
    picture = grainy(plain_subject((80, 40, 25), (40, 60, 75)), 6)
    panel = design_panel(picture, pieces=20, width="320mm")
    subject, ground = (np.mean(piece_at(panel, x, 120).glass.colour) for x in (160, 20))
    assert ground > subject + 25


def test_a_glow_on_water_is_drawn_as_background():
    glow = np.exp(-(((np.arange(640) - 320) / 200) ** 2))[:, None]
    picture = np.full((480, 640, 3), (70, 110, 160), float)
    picture[170:310] += glow * (160, 110, 20)
    picture[150:170] = picture[310:330] = 30
    settings = DesignSettings(width="320mm")
    canvas = lay_out(grainy(picture), settings, Marks())
    scene = study(canvas, settings)
    plan = Planner(scene, canvas, np.ones(scene.subject.shape, bool), settings).plan(20, 4)
    middle = tuple(side // 2 for side in scene.subject.shape)
    assert scene.subject[middle] and plan.calm[plan.labels[middle]]


def test_a_seed_head_becomes_a_hub_and_spokes():
    radii = np.hypot(*(np.indices((480, 640)) - np.array([240, 300])[:, None, None]))[..., None]
    down = np.clip((150 - radii) / 12, 0, 1)
    head = np.where(radii < 38, (140, 100, 50), (215, 210, 195))
    picture = head * down + (1 - down) * (50, 90, 40)
    panel = design_panel(grainy(cv2.GaussianBlur(picture, (0, 0), 5), 6), pieces=60, width="320mm")
    assert_sound(panel)
    centre = shapely.Point(150, 120)
    assert piece_at(panel, 150, 120).polygon.contains(centre.buffer(12))
    spokes = seams_of(panel).intersection(centre.buffer(60) - centre.buffer(28))
    crossings = seams_of(panel).intersection(centre.buffer(45).exterior)
    assert len(crossings.geoms) >= 8
    assert spokes.length < 1.35 * (60 - 28) * len(crossings.geoms)


def test_a_stalk_runs_from_its_head_to_the_foot_and_is_wide_enough_to_cut():
    stalk = stalk_of(Spot(150, 60, 20, 1), (300, 400), 2)
    assert not stalk[:60].any() and stalk[61, 150] and stalk[61:].sum(axis=1).min() >= 2 * 8


@pytest.mark.parametrize(("count", "pattern"), [(2, False), (12, True)])
def test_many_like_spots_are_a_pattern_and_not_eyes(count, pattern):
    lightness = np.full((200, 260), 70, np.float32)
    for n in range(count):
        cv2.circle(lightness, (40 + 55 * (n % 4), 45 + 55 * (n // 4)), 6, 5, cv2.FILLED)
    spots = spot_candidates(lightness, 2, 12)
    assert is_pattern(spots[0], spots, np.ones(lightness.shape, bool), 6) == pattern


def test_lens_flare_below_the_sun_takes_its_colour():
    rows, columns = np.indices((240, 320))
    glow = 190 * np.exp(-np.hypot(columns - 200, rows - 115) / 45)[..., None]
    picture = np.where(rows[..., None] < 140, np.add((150, 150, 170), glow), (50, 40, 30))
    picture[150:165, 190:210] = (130, 40, 140)
    settings = DesignSettings(width="320mm")
    photo = study(lay_out(grainy(picture), settings, Marks()), settings).photo
    red, green, blue = photo[len(photo) * 157 // 240, photo.shape[1] * 200 // 320]
    assert red > green > blue


def half_veined_ball():
    plain = plain_subject((200, 40, 40), (150, 190, 230))
    right = (plain[..., 0] == 200) & (np.arange(640) >= 320)
    plain[right] = 230, 170, 40
    plain[right] += 14 * np.sin(np.nonzero(right)[0] / 1.5)[:, None]
    return grainy(plain, 2)


def test_spare_seams_go_to_a_veined_half_before_a_plain_one():
    panel = design_panel(half_veined_ball(), pieces=30, width="320mm")
    halves = (shapely.Point(x, 120).buffer(40) for x in (112, 208))
    bare, veined = (seams_of(panel).intersection(half).length for half in halves)
    assert bare < 0.6 * veined


def test_a_ball_of_two_colours_is_no_seed_head():
    settings = DesignSettings(width="320mm")
    assert study(lay_out(half_veined_ball(), settings, Marks()), settings).rosette is None
