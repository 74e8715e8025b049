import contextlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from sample_panel import BLUE, RED, grid_panel, plain_glass

import inkglass
from inkglass import InkglassError
from inkglass.glass.library.library import Library


def assert_planar_map(panel, outline):
    """Checked with GEOS's own tests of a coverage, which the edits do not use."""
    polygons = [piece.polygon for piece in panel.pieces]
    assert shapely.is_valid(polygons).all()
    assert shapely.coverage_is_valid(polygons)
    assert shapely.union_all(polygons).symmetric_difference(outline).area < 1e-4 * outline.area
    assert sum(shapely.area(polygons)) == pytest.approx(outline.area, rel=1e-4)
    assert len({piece.id for piece in panel.pieces}) == len(panel.pieces)
    by_id = {piece.id: shapely.orient_polygons(piece.polygon) for piece in panel.pieces}
    for seam in panel.seams:
        assert seam.left != seam.right
        assert tuple(seam.controls[0]) == panel.junctions[seam.start]
        assert tuple(seam.controls[-1]) == panel.junctions[seam.end]
        for side, step in (seam.right, seam.polyline[:2]), (seam.left, seam.polyline[1::-1]):
            if side is not None:
                along, against = shapely.shared_paths(
                    by_id[side].boundary, shapely.LineString(step)
                ).geoms
                assert along.length and not against.length


def areas(panel):
    return {piece.id: round(piece.polygon.area) for piece in panel.pieces}


def junction_at(panel, place):
    return next(id for id, at in panel.junctions.items() if at == place)


def seam_between(panel, *pieces):
    return next(seam.id for seam in panel.seams if {seam.left, seam.right} == set(pieces))


def circle(x, y, radius, turns=1.0):
    angles = np.linspace(0, 2 * np.pi * turns, 60)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def test_a_merge_keeps_the_first_piece_and_leaves_no_idle_junction():
    merged = inkglass.merge_pieces(grid_panel(3, 1), 1, 0)
    assert areas(merged) == {1: 20_000, 2: 10_000}
    assert merged.pieces[0].glass == BLUE
    assert {(100, 0), (100, 100)}.isdisjoint(merged.junctions.values())


def test_glass_stays_where_it_lay_when_its_piece_changes():
    panel = inkglass.set_grain(grid_panel(2, 1), 1, 90)
    merged = inkglass.merge_pieces(panel, 1, 0)
    # The centroid went 50 mm left, which is 50 mm down a sheet whose x axis points down.
    assert merged.pieces[0].sheet_offset_mm == pytest.approx((1, 52.5))


@pytest.mark.parametrize(
    "line",
    [[(-20, 30), (220, 30)], [(10, 30), (190, 30)], [(0, 30), (200, 30)]],
    ids=["too long", "too short", "exact"],
)
def test_a_line_divides_each_piece_from_seam_to_seam(line):
    divided = inkglass.draw_seam(grid_panel(2, 1), line)
    assert areas(divided) == {0: 7000, 1: 7000, 2: 3000, 3: 3000}
    assert [piece.glass for piece in divided.pieces] == [RED, BLUE, RED, BLUE]


def test_a_small_overshoot_is_cut_back():
    assert len(inkglass.draw_seam(grid_panel(2, 1), [(2, 30), (110, 30)]).pieces) == 3


def test_a_line_ends_at_a_junction_that_it_nearly_meets():
    panel = grid_panel(2, 2)
    divided = inkglass.draw_seam(panel, [(0.5, 0), (100, 99)])
    assert divided.junctions == panel.junctions
    assert areas(divided)[4] == 5000


@pytest.mark.parametrize("turns", [0.95, 1, 1.1])
def test_a_loop_makes_an_island(turns):
    loop = circle(50, 50, 25, turns) + np.linspace(0, 0.5, 60)[:, None]
    divided = inkglass.draw_seam(grid_panel(2, 1), loop)
    assert len(divided.pieces[0].polygon.interiors) == 1
    assert areas(divided)[2] == pytest.approx(np.pi * 25**2, rel=0.03)


def test_a_line_through_an_island_frees_it_and_one_that_only_reaches_it_is_refused():
    island = inkglass.draw_seam(grid_panel(1, 1), circle(50, 50, 20))
    freed = inkglass.draw_seam(island, [(0, 45), (100, 45)])
    assert len(freed.pieces) == 4
    assert not any(piece.polygon.interiors for piece in freed.pieces)
    with pytest.raises(InkglassError, match="divides no piece"):
        inkglass.draw_seam(island, [(0, 45), (31, 45)])


def test_a_dragged_seam_passes_through_the_pointer_and_keeps_its_junctions():
    panel = grid_panel(2, 1)
    seam = seam_between(panel, 0, 1)
    moved = inkglass.move_seam(panel, seam, (100, 40), (120, 45))
    assert moved.junctions == panel.junctions
    assert moved.pieces[0].polygon.exterior.distance(shapely.Point(120, 45)) < 0.03


def test_a_drag_stops_short_of_crossing():
    panel = grid_panel(3, 1)
    moved = inkglass.move_seam(panel, seam_between(panel, 0, 1), (100, 50), (260, 50))
    assert 150 < moved.pieces[0].polygon.bounds[2] < 200
    assert_planar_map(moved, panel.outline)


def test_a_junction_moves_freely_inside_and_slides_on_the_edge():
    panel = grid_panel(2, 2)
    inner, edge = junction_at(panel, (100, 100)), junction_at(panel, (100, 0))
    assert inkglass.move_junction(panel, inner, (120, 90)).junctions[inner] == (120, 90)
    slid = inkglass.move_junction(panel, edge, (130, 25))
    assert slid.junctions[edge] == pytest.approx((130, 0), abs=0.01)
    assert areas(slid)[0] == 11_500


def test_a_junction_stops_short_of_another():
    panel = grid_panel(3, 2)
    junction = junction_at(panel, (100, 100))
    assert 150 < inkglass.move_junction(panel, junction, (200, 100)).junctions[junction][0] < 200


def test_suggestions_follow_the_photo_under_the_piece():
    photo = np.zeros((50, 100, 3), np.uint8)
    photo[:, :50], photo[:, 50:] = (30, 160, 40), (230, 190, 30)
    green, gold = plain_glass("G", "Green", (40, 170, 50)), plain_glass("Y", "Y", (240, 200, 40))
    library, panel = Library([RED, gold, green]), grid_panel(2, 1, photo=photo)
    assert [inkglass.suggest_glass(panel, piece, library)[0] for piece in (0, 1)] == [green, gold]
    assert inkglass.suggest_glass(replace(panel, photo=None), 0, library, count=1) == [RED]
    assert inkglass.set_glass(panel, 1, gold).pieces[1].glass == gold


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        ("merge_pieces", (0, 2), "share a seam"),
        ("merge_pieces", (0, 0), "share a seam"),
        ("merge_pieces", (0, 9), "no piece"),
        ("draw_seam", ([(5, 5)],), "too short"),
        ("draw_seam", ([(5, 5), (np.nan, 9)],), "a point is"),
        ("draw_seam", ([(-50, -5), (400, -5)],), "divides no piece"),
        ("move_seam", (0, (50, 0), (50, 9)), "edge"),
        ("move_seam", (99, (50, 0), (50, 9)), "no seam"),
        ("move_junction", (99, (50, 9)), "no junction"),
        ("set_grain", (0, np.inf), "degrees"),
        ("set_glass", (1, plain_glass("R1", "Other", (1, 2, 3))), "another glass"),
    ],
)
def test_an_impossible_edit_says_why(edit, arguments, message):
    with pytest.raises(InkglassError, match=message):
        getattr(inkglass, edit)(grid_panel(3, 1), *arguments)


def random_edit(panel, random):
    def place():
        # Whole multiples of 50 mm land exactly on seams and junctions.
        point = random.uniform(-20, (panel.width_mm + 20, panel.height_mm + 20))
        return tuple(point.round(-2) / 2 if random.random() < 0.2 else point)

    seam = panel.seams[random.integers(len(panel.seams))]
    grab = seam.polyline[random.integers(len(seam.polyline))]
    shift = random.normal(0, random.choice([3, 30, 150]), 2)
    edits = [
        ("merge_pieces", seam.left, seam.right),
        ("draw_seam", [place() for _ in range(random.integers(2, 5))]),
        ("draw_seam", circle(*place(), random.uniform(3, 80))),
        ("move_seam", seam.id, grab, grab + shift),
        ("move_junction", seam.start, seam.controls[0] + shift),
        ("move_junction", seam.end, place()),
        ("set_glass", seam.left, RED),
        ("set_grain", seam.right, shift[0]),
    ]
    return edits[random.integers(len(edits))]


@given(seed=st.integers(0, 2**32), bulge_mm=st.sampled_from([0, 25]))
def test_any_sequence_of_edits_leaves_a_planar_map(tmp_path_factory, seed, bulge_mm):
    random, made = np.random.default_rng(seed), Counter()
    first = panel = grid_panel(3, 2, bulge_mm=bulge_mm)
    for _ in range(20):
        name, *arguments = random_edit(panel, random)
        with contextlib.suppress(InkglassError):
            panel = getattr(inkglass, name)(panel, *arguments)
            made[name] += 1
            assert_planar_map(panel, first.outline)
    assert made.total() >= 5
    path = tmp_path_factory.getbasetemp() / "edited.panel"
    panel.save(path)
    assert areas(inkglass.read_panel(path)) == areas(panel)
