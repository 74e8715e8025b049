import itertools

import numpy as np
import pytest
import shapes
from scipy.spatial import KDTree

from inkglass import View, draw_portrait, load_style
from inkglass.ink.drawing import Kind
from inkglass.ink.export.raster import ink_cover
from inkglass.ink.lines.sight import Sight
from inkglass.ink.polylines import per_point
from inkglass.ink.strokes.canvas import Canvas
from inkglass.ink.strokes.hatching import hatch_tone, highlight
from inkglass.ink.strokes.outline import isophote_distance, running_average, tapers
from inkglass.ink.strokes.settings import Tone
from inkglass.ink.strokes.tips import TIPS


def of_kind(strokes, kind):
    return per_point(strokes.starts, strokes.kinds == kind)


def test_the_running_average_is_equation_12():
    averaged = running_average(np.int32([0, 3, 5]), np.float32([8, 0, 0, 4, 8]))
    assert averaged == pytest.approx([8, 8 / 4, 8 / 8, 4, 8 * 3 / 4 + 4 / 4])


def test_the_isophote_distance_on_a_sphere():
    radius, isophote, zero = 0.2, 0.3, np.zeros(1)
    found = isophote_distance(zero, zero + 1 / radius, zero, isophote)
    assert found == pytest.approx(radius * (1 - np.sqrt(1 - isophote**2)), rel=0.01)


def test_tapers_go_by_length_not_by_the_number_of_points():
    x = np.float32([0, 0.01, 0.02, 0.05, 0.5, 0.95, 1])
    found = tapers(np.int32([0, 7]), np.column_stack([x, 0 * x]), 0.1)
    assert found[[0, 3, 4, 5, 6]] == pytest.approx([0, 0.75, 1, 0.75, 0], abs=1e-4)


@pytest.mark.parametrize("pen_width", [None, 0.0018])
def test_hatching_darkens_with_the_tone_at_any_pose(pen_width):
    plate = shapes.relief(lambda x, y: 0 * x, 60)
    covers = []
    for yaw, darkness in itertools.product([0, 45], [0, 0.35, 0.6, 0.9]):
        canvas = Canvas(Sight.of(plate, View(yaw=yaw)), load_style("pen"), pen_width=pen_width)
        wanted = np.full(len(plate.mesh.vertices), darkness, np.float32)
        strokes = hatch_tone(canvas, wanted, Tone(looseness=0), Kind.TONE)
        covers.append(ink_cover(strokes, (1, 1), 1000)[350:650, 350:650].mean() / 255)
    front, turned = np.reshape(covers, (2, 4))
    assert front[0] == 0
    assert (np.diff(front) > 0.12).all()
    assert turned == pytest.approx(front, abs=0.15 if pen_width else 0.06)


@pytest.mark.parametrize("azimuth", [-60, 60])
def test_tone_lies_on_the_side_away_from_the_lamp(azimuth):
    style = load_style("pen").replace(light={"azimuth": azimuth, "elevation": 0})
    cover = ink_cover(draw_portrait(shapes.sphere(), style=style).strokes, (1, 1), 500)
    left, right = cover[200:300, 100:180].mean(), cover[200:300, 320:400].mean()
    lit, shaded = (left, right) if azimuth < 0 else (right, left)
    assert lit < 3
    assert shaded > 80


def test_the_hatching_shader_keeps_beside_lines_and_off_highlights(head):
    style = load_style("hatch")
    canvas = Canvas(Sight.of(head, View()), style)
    strokes = draw_portrait(head, style=style).strokes
    hatched = strokes.positions[of_kind(strokes, Kind.HATCH)]
    assert len(hatched) > 2000
    assert KDTree(canvas.lines.positions).query(hatched)[0].max() < style.hatch.reach + 0.02
    assert highlight(canvas)[KDTree(head.mesh.vertices).query(hatched)[1]].mean() < 0.05


def test_over_sketching_offsets_each_point_along_its_normal_as_in_equation_11():
    sketch = {"enabled": True, "offset": 0.02, "wavelength": 0, "overshoot": 0}
    sight = Sight.of(shapes.sphere(0.5), View())
    strokes = draw_portrait(sight.surface, style=load_style("lines").replace(sketch=sketch)).strokes
    radii = np.linalg.norm(strokes.points[of_kind(strokes, Kind.SKETCH)] - 0.5, axis=1)
    offsets = (radii / sight.camera.scale - 0.5) / 0.02
    assert np.quantile(offsets, [0, 0.5, 1]) == pytest.approx([0, 0.5, 1], abs=0.08)


@pytest.mark.parametrize("on", [*itertools.product([False, True], repeat=3)])
def test_the_three_shaders_combine_freely(head, on):
    kinds = {"tone": Kind.TONE, "hatch": Kind.HATCH, "sketch": Kind.SKETCH}
    switches = {name: {"enabled": each} for name, each in zip(kinds, on, strict=True)}
    drawn = draw_portrait(head, style=load_style("lines").replace(**switches)).strokes.kinds
    assert tuple(kind in drawn for kind in kinds.values()) == on


def test_each_tip_draws_differently_and_a_nib_depends_on_direction():
    ball, style = shapes.sphere(), load_style("lines")
    drawn = {tip: draw_portrait(ball, style=style.replace(tip=tip)).strokes for tip in TIPS}
    assert len({(each.widths * each.opacities).tobytes() for each in drawn.values()}) == 4
    assert drawn["round"].widths.max() / drawn["round"].widths.min() < 1.02
    assert drawn["nib"].widths.max() / drawn["nib"].widths.min() > 3


@pytest.mark.parametrize("turn", [{"yaw": 21, "pitch": 0}, {"yaw": 20, "pitch": 1}])
def test_hatching_keeps_its_ids_and_places_across_a_one_degree_turn(head, turn):
    def tone_at(view):
        strokes = draw_portrait(head, view).strokes
        tone = of_kind(strokes, Kind.TONE)
        keys = zip(
            per_point(strokes.starts, strokes.ids)[tone],
            map(bytes, strokes.positions[tone]),
            strict=True,
        )
        return dict(zip(keys, strokes.widths[tone], strict=True))

    before, after = tone_at(View(yaw=20)), tone_at(View(**turn))
    gone = [width for key, width in before.items() if key not in after]
    assert len(gone) < 0.05 * len(before)
    assert sum(gone) < 0.01 * sum(before.values())
