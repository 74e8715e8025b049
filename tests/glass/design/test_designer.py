import warnings

import numpy as np
import pytest
import shapely
from design_checks import assert_planar, assert_sound, blobs, piece_at, seams_of
from hypothesis import given, settings
from hypothesis import strategies as st

from inkglass import InkglassError, design_panel, load_library
from inkglass.errors import InkglassWarning
from inkglass.glass.design.cutting import panel_faults
from inkglass.glass.design.glazier import Glazier

RED, BLUE, GREEN = (200, 40, 40), (50, 80, 200), (50, 150, 70)


def ball_on_grass(centre=(160, 120), radius=60):
    rows, columns = np.indices((240, 320))
    ball = np.hypot(columns + 0.5 - centre[0], rows + 0.5 - centre[1]) < radius
    shading = np.random.default_rng(0).normal(0, 5, (240, 320, 1)) + (rows[..., None] - 120) / 6
    return np.clip(np.where(ball[..., None], RED, GREEN) + shading, 0, 255).astype(np.uint8)


@settings(max_examples=10)
@given(
    st.integers(0, 9999),
    st.integers(25, 70),
    st.sampled_from(["rectangle", "round", "oval", "arched"]),
    st.sampled_from(["flowing", "rays", "diamonds"]),
    st.sampled_from([0, 15]),
)
def test_any_picture_gives_a_planar_map_of_cuttable_pieces(seed, pieces, shape, background, border):
    panel = design_panel(
        blobs(seed), pieces=pieces, width="32cm", shape=shape, background=background, border=border
    )
    assert_sound(panel)
    assert abs(len(panel.pieces) - pieces) <= 0.15 * pieces
    assert panel_faults(panel) == {}


@pytest.mark.parametrize("seed", [66, 81, 238, 243])
def test_repair_does_not_circle_between_a_merge_and_the_cut_that_undoes_it(seed, monkeypatch):
    outcomes, repair = [], Glazier.repair

    def recorded(glazier):
        outcomes.append(repair(glazier))
        return outcomes[-1]

    monkeypatch.setattr(Glazier, "repair", recorded)
    assert_sound(design_panel(blobs(seed, count=30), pieces=90, width="32cm"))
    assert outcomes[0]


def test_a_design_depends_only_on_its_input_and_seed():
    first, _, again = (design_panel(blobs(n), pieces=30, width="30cm") for n in (3, 4, 3))
    remembered = design_panel(blobs(3), pieces=30, width="30cm")
    for other in again, remembered:
        assert seams_of(first).equals_exact(seams_of(other), 0)
        assert [p.glass.code for p in first.pieces] == [p.glass.code for p in other.pieces]


@pytest.mark.parametrize("radius", [45, 60, 80])
def test_the_subjects_outline_is_kept_whole(radius):
    panel = design_panel(ball_on_grass(radius=radius), pieces=30, width="320mm")
    outline = shapely.Point(160, 120).buffer(radius).exterior
    assert seams_of(panel).buffer(1.5).contains(outline)
    red, green, _ = piece_at(panel, 160, 120).glass.colour
    assert red > 2 * green


def test_a_triangle_keeps_straight_sides_and_true_points():
    triangle = shapely.Polygon([(50, 190), (270, 170), (140, 40)])
    rows, columns = np.indices((240, 320)) + 0.5
    picture = np.where(shapely.contains_xy(triangle, columns, rows)[..., None], BLUE, 225)
    panel = design_panel(picture.astype(np.uint8), pieces=20, width="320mm")
    assert seams_of(panel).buffer(3.5).contains(triangle.exterior)
    assert seams_of(panel).buffer(1).contains(shapely.LineString([(72, 188), (248, 172)]))


@pytest.mark.parametrize(
    ("shape", "size", "share"),
    [
        ("rectangle", (304.8, 406.4), 1),
        ("round", (304.8, 304.8), np.pi / 4),
        ("oval", (304.8, 406.4), np.pi / 4),
        ("arched", (304.8, 406.4), 1 - (1 - np.pi / 4) * 6 / 16),
    ],
)
def test_the_finished_size_and_shape_are_as_asked(shape, size, share):
    panel = design_panel(blobs(5), pieces=30, panel="12x16in", shape=shape)
    assert (panel.width_mm, panel.height_mm) == pytest.approx(size)
    assert panel.outline.area == pytest.approx(share * np.prod(size), rel=1e-3)
    assert panel.unit == "in"


def test_a_border_is_strips_of_one_glass_at_its_width():
    panel = design_panel(ball_on_grass(), pieces=40, width="30cm", border="20mm")
    strips = [p for p in panel.pieces if p.polygon.distance(panel.outline.exterior) < 0.01]
    inner = (panel.width_mm - 40) * (panel.height_mm - 40)
    assert sum(p.polygon.area for p in strips) == pytest.approx(
        panel.outline.area - inner, rel=1e-3
    )
    assert len({strip.glass.code for strip in strips}) == 1


def test_a_narrow_border_suits_a_large_panel_too():
    assert_sound(design_panel(blobs(6), pieces=50, width="80cm", border=10))


def test_a_panel_size_crops_round_the_subject():
    panel = design_panel(ball_on_grass((250, 120), 45), pieces=20, panel="15x30cm")
    left, top, right, bottom = panel.photo_box
    assert (top, bottom, right - left) == pytest.approx((0, 1, 120 / 320))
    assert left * 320 < 205 and right * 320 > 295


def test_a_crop_shows_only_its_part():
    picture = np.where(np.arange(200)[:, None] < 100, RED, BLUE)[None].repeat(100, axis=0)
    panel = design_panel(picture.astype(np.uint8), pieces=9, width="20cm", crop="0.5,0,1,1")
    assert panel.height_mm == pytest.approx(200) and panel.photo_box == (0.5, 0, 1, 1)
    assert all(piece.glass.colour[2] > piece.glass.colour[0] for piece in panel.pieces)


def test_a_detail_mask_draws_pieces_to_itself():
    left_half = np.arange(40)[None].repeat(30, axis=0) < 20

    def on_the_left(detail):
        panel = design_panel(blobs(7), pieces=60, width="40cm", detail=detail)
        return sum(piece.polygon.centroid.x < 200 for piece in panel.pieces)

    assert on_the_left(left_half) > on_the_left(~left_half) + 12


def test_a_rough_mask_snaps_to_its_subject_and_the_rest_can_be_replaced():
    picture = ball_on_grass((90, 120), 55)
    picture[80:160, 210:290] = BLUE
    rough = np.zeros((24, 32), bool)
    rough[7:17, 4:14] = True
    panel = design_panel(picture, pieces=30, width="320mm", subject=rough, replace_background=True)
    assert seams_of(panel).buffer(2).contains(shapely.Point(90, 120).buffer(55).exterior)
    square = shapely.box(210, 80, 290, 160).exterior
    assert seams_of(panel).buffer(2).intersection(square).length < 0.5 * square.length


def headings(panel):
    steps = np.concatenate([np.diff(s.polyline, axis=0) for s in panel.seams if not s.is_edge])
    ends = np.concatenate([s.polyline[1:] for s in panel.seams if not s.is_edge])
    return ends.view(complex)[:, 0], steps.view(complex)[:, 0]


def test_rays_point_at_the_subject():
    panel = design_panel(ball_on_grass(radius=35), pieces=30, width="320mm", background="rays")
    places, steps = headings(panel)
    outside = np.abs(places - (160 + 120j)) > 40
    radial = np.abs(np.sin(np.angle(steps / (places - (160 + 120j))))) < 0.1
    assert np.average(radial, weights=np.abs(steps) * outside) > 0.7


def test_diamond_quarries_run_two_ways():
    panel = design_panel(ball_on_grass(radius=35), pieces=60, width="320mm", background="diamonds")
    places, steps = headings(panel)
    slopes = np.degrees(np.arctan2(np.abs(steps.imag), np.abs(steps.real)))
    weights = np.abs(steps) * (np.abs(places - (160 + 120j)) > 40)
    assert np.average(np.abs(slopes - 56) < 2, weights=weights) > 0.7


def test_no_straight_seam_crosses_the_panel_as_a_hinge():
    picture = np.where(np.arange(240)[:, None, None] < 120, BLUE, GREEN).repeat(320, axis=1)
    seams = seams_of(design_panel(picture.astype(np.uint8), pieces=20, width="320mm")).buffer(1.5)
    assert not any(seams.contains(shapely.LineString([(0, y), (320, y)])) for y in range(110, 131))


def test_beginners_get_larger_gentler_pieces():
    panel = design_panel(blobs(8), pieces=40, width="40cm", limits="beginner")
    assert_sound(panel, width_mm=10, neck_mm=7, inside_radius_mm=10)


@pytest.mark.parametrize("limits", ["saw", "none"])
def test_looser_limits_fit_more_pieces_in_a_small_panel(limits):
    panel = design_panel(blobs(8), pieces=80, width="15cm", limits=limits)
    assert_planar(panel)
    assert len(panel.pieces) >= 68 and panel_faults(panel, limits) == {}


def test_a_panel_too_small_for_the_count_says_so():
    with pytest.warns(InkglassWarning, match="too small"):
        panel = design_panel(blobs(9), pieces=200, width="12cm")
    assert_sound(panel)


def test_every_piece_fits_a_sheet_even_if_that_takes_more():
    with pytest.warns(InkglassWarning, match="would not fit a sheet"):
        panel = design_panel(np.full((30, 40, 3), 120, np.uint8), pieces=1, width="60cm")
    for piece in panel.pieces:
        points = shapely.get_coordinates(piece.polygon).view(complex)
        assert np.abs(points - points.T).max() <= 280


def test_ones_own_segmenter_and_matcher_are_used():
    labels = np.where(np.arange(4)[None].repeat(3, axis=0) < 1, 7, -3)
    picture = np.where(np.arange(320)[:, None] < 80, RED, BLUE)[None].repeat(240, axis=0)
    glass = load_library().glasses[5]
    panel = design_panel(
        np.roll(picture, 20, axis=1).astype(np.uint8),
        preset="classic",
        width="320mm",
        labels=labels,
        matcher=lambda _, pieces: [glass] * (pieces.max() + 1),
    )
    assert sorted(p.polygon.area for p in panel.pieces) == pytest.approx([80 * 240, 240 * 240])
    assert all(piece.glass is glass for piece in panel.pieces)


def test_the_designer_draws_from_ones_own_regions():
    picture = ball_on_grass()
    labels = (picture[..., 0] > 120).astype(int)
    panel = design_panel(picture, pieces=20, width="320mm", labels=labels)
    assert seams_of(panel).buffer(1.5).contains(shapely.Point(160, 120).buffer(60).exterior)


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((1, 1, 3), np.uint8),
        np.full((50, 70), 255, np.uint8),
        np.zeros((20, 20, 4), np.uint8),
        np.random.default_rng(0).integers(0, 256, (3, 20, 3), np.uint8),
        np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8),
        np.random.default_rng(0).integers(0, 256, (40, 40, 4), np.uint8),
    ],
    ids=["one pixel", "white", "transparent", "thin", "noise", "speckled alpha"],
)
@pytest.mark.parametrize("preset", ["default", "classic"])
def test_degenerate_images_give_a_panel(image, preset):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("ignore", InkglassWarning)
        panel = design_panel(image, preset=preset, pieces=12, width="20cm")
    (assert_sound if preset == "default" else assert_planar)(panel)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pieces": 5001}, "5000"),
        ({"pieces": 0}, "pieces"),
        ({"width": "1mm"}, "20 mm to 5 m"),
        ({"width": "30cm", "panel": "12x16in"}, "not both"),
        ({"crop": "0.5,0,0.2,1"}, "left,top,right,bottom"),
        ({"border": 3}, "border under 10 mm"),
        ({"border": 400}, "no room"),
        ({"subject": np.zeros((9, 9), bool)}, "marks nothing"),
        ({"labels": np.zeros(9)}, "labels must be"),
        ({"matcher": lambda *_: [], "pieces": 12}, "gave 0 glasses"),
    ],
)
def test_impossible_requests_are_named(changes, message):
    with pytest.raises(InkglassError, match=message):
        design_panel(blobs(0), **changes)


def test_a_picture_too_thin_for_a_panel_is_refused():
    with pytest.raises(InkglassError, match="a panel size to crop it to"):
        design_panel(np.zeros((2, 900, 3), np.uint8))


def test_a_glare_on_the_horizon_becomes_a_golden_disc():
    rows, columns = np.indices((240, 320))
    glow = 190 * np.exp(-np.hypot(columns - 200, rows - 115) / 45)[..., None]
    picture = np.where(rows[..., None] < 140, np.add((150, 150, 170), glow), (50, 40, 30))
    panel = design_panel(picture.clip(0, 255).astype(np.uint8), pieces=30, width="320mm")
    sun = piece_at(panel, 200, 115)
    assert sun.glass.colour[0] > sun.glass.colour[2] + 80
    assert shapely.Point(200, 115).buffer(45).contains(sun.polygon)
