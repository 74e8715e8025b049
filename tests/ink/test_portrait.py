import io
import itertools
import pickle
from dataclasses import replace

import numpy as np
import pytest
import shapes
from PIL import Image

import inkglass
from inkglass import View, draw_portrait
from inkglass.ink.drawing import Kind
from inkglass.ink.lines.curves import zero_crossings
from inkglass.ink.lines.types import Candidates
from inkglass.ink.polylines import arc_lengths, per_point
from inkglass.ink.strokes.canvas import make_strokes
from inkglass.ink.styles import STYLES
from inkglass.ink.surface.face import fit_face


def pixels(surface, size=300, **options):
    return np.asarray(draw_portrait(surface, **options).to_image(size).convert("L"), float)


def test_the_seed_alone_decides_the_hand(head):
    fresh = pickle.loads(pickle.dumps(head))
    first = pixels(head, style="sketch", seed=4)
    assert np.array_equal(first, pixels(fresh, style="sketch", seed=4))
    assert not np.array_equal(first, pixels(head, style="sketch", seed=5))


def test_every_style_is_distinct(head):
    pictures = [pixels(head, style=name) for name in STYLES]
    assert min(np.abs(a - b).mean() for a, b in itertools.combinations(pictures, 2)) > 2


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "view",
    [View(yaw=180), View(pitch=90), View(zoom=50), View(distance=0.3), View(target=(9, 0, 0))],
    ids=["back", "top", "close", "inside", "away"],
)
def test_awkward_views_give_well_formed_strokes(head, style, view):
    strokes = draw_portrait(head, view, style).strokes
    assert (np.diff(strokes.starts) >= 2).all()
    assert strokes.starts[-1] == len(strokes.points) == len(strokes.widths)
    assert np.isfinite(strokes.points).all()
    assert (strokes.widths >= 0).all()
    assert ((strokes.opacities >= 0) & (strokes.opacities <= 1)).all()


@pytest.mark.parametrize("style", STYLES)
def test_a_single_triangle_is_outlined(style):
    triangle = shapes.surface_of([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0, 0.5, 0)], [(0, 1, 2)])
    assert Kind.BORDER in draw_portrait(triangle, style=style).strokes.kinds


def test_classic_holds_its_output():
    random = np.random.default_rng(0)

    def noisy(x, y):
        return 0.6 * shapes.bumps(3 * x, 3 * y) + random.normal(0, 4e-4, x.shape)

    surface = shapes.relief(noisy, 80, crease_angle=180)
    drawing = draw_portrait(surface, View(yaw=35, pitch=15), "classic")
    strokes = drawing.strokes
    lengths = np.bincount(strokes.kinds, arc_lengths(strokes.starts, strokes.points)[1])
    tones = np.asarray(drawing.to_image(600).convert("L").reduce(150))
    expected = {
        "BORDER": 2.888,
        "SUGGESTIVE": 2.286,
        "TONE": 125.135,
        "HATCH": 11.229,
        "SKETCH": 5.204,
    }
    assert {Kind(kind).name: length for kind, length in enumerate(lengths) if length} == (
        pytest.approx(expected, rel=0.01)
    )
    greys = [[250, 235, 228, 245], [241, 205, 210, 238], [240, 208, 206, 240], [245, 227, 236, 250]]
    np.testing.assert_allclose(tones.astype(int), greys, atol=1)


def test_classic_has_the_papers_constants_and_none_of_our_additions():
    style = STYLES["classic"]
    lines, chaining = style.lines, style.lines.chaining
    assert (lines.rings, chaining.cluster, chaining.shortest) == (3, 0.005, 0.05)
    assert (chaining.gap, chaining.near_share, chaining.aligned) == (0.08, 0.25, 0.9)
    assert (chaining.near_score, chaining.aligned_score, chaining.least_score) == (5, 4, 4.5)
    ours = (
        lines.valleys,
        lines.slits,
        lines.reach,
        lines.grazing,
        lines.clearance,
        style.light.shadows,
    )
    assert not any([*ours, style.features.enabled, style.surface.smoothing, style.surface.fade])


def test_a_faded_border_is_not_outlined():
    plate = shapes.relief(lambda x, y: 0 * x, 40)
    from_border = 0.5 - np.abs(plate.mesh.vertices[:, :2]).max(axis=1)
    faded = inkglass.Surface.from_mesh(replace(plate.mesh, presence=np.minimum(from_border * 8, 1)))
    assert Kind.BORDER in draw_portrait(plate).strokes.kinds
    assert Kind.BORDER not in draw_portrait(faded).strokes.kinds


def test_irises_are_drawn_on_the_eyes_and_hidden_from_behind(head):
    strokes = draw_portrait(head, style=STYLES["pen"].replace(features={"lips": 0})).strokes
    drawn = strokes.positions[per_point(strokes.starts, strokes.kinds == Kind.FEATURE)]
    left, right = head.mesh.landmarks[:2]
    for eye, side in (left, -1), (right, 1):
        own = drawn[side * drawn[:, 0] > 0]
        assert np.linalg.norm((own.mean(axis=0) - eye)[:2]) < 0.05 * np.linalg.norm(right - left)
    assert Kind.FEATURE not in draw_portrait(head, View(yaw=180)).strokes.kinds


@pytest.mark.parametrize("is_open", [True, False])
def test_shut_eyes_are_told_from_open_ones(is_open):
    def face(x, y):
        across = (np.abs(x) - 0.2) / 0.09
        bulge = np.maximum(1 - across**2, 0)
        lids = [-0.024, 0.036] if is_open else [-0.024]
        grooves = sum(np.exp(-(((y - 0.15 - lid * bulge) / 0.007) ** 2)) for lid in lids)
        return 0.02 * np.exp(-(across**2) - ((y - 0.15) / 0.08) ** 2) - 0.005 * grooves * (
            bulge > 0
        )

    plate = shapes.relief(face, 300, crease_angle=180)
    landmarks = np.float32([(-0.2, 0.15, 0.02), (0.2, 0.15, 0.02), (0, -0.1, 0), (0, -0.28, 0)])
    found = fit_face(inkglass.Surface.from_mesh(replace(plate.mesh, landmarks=landmarks)))
    assert found.eyes_open == is_open
    if is_open:
        lids = found.eyes[0].lids
        assert 0.4 * (lids.y + lids.rise) == pytest.approx(0.036, abs=0.005)
        assert 0.4 * (lids.y - lids.drop) == pytest.approx(-0.024, abs=0.005)


def test_shared_heads_have_their_eyes_open_or_shut(shared):
    for name, is_open in ("lee_perry_smith.ply", False), ("james.obj", True):
        surface = inkglass.prepare_surface(inkglass.read_scan(shared / "data/scans" / name))
        assert fit_face(surface).eyes_open == is_open


def test_a_user_can_add_a_line_type_and_a_shader():
    def equator(sight, settings):
        curves = zero_crossings(sight.surface, sight.surface.mesh.vertices[:, 1] - 0.001)
        return Candidates(Kind.RIDGE, curves, np.full(len(curves.shares), 2.0))

    def signature(canvas):
        ends = np.array([(0.8, 0.95), (0.95, 0.95)])
        return make_strokes(np.array([0, 2]), Kind.SKETCH, ends, np.zeros((2, 3)), 0.01)

    picture = pixels(shapes.sphere(), style="lines", line_types=[equator], shaders=[signature])
    assert picture[148:152, 150].min() < 200
    assert picture[285, 260] < 50


def test_a_face_swings_and_an_object_turns_right_round(head):
    def yaws(surface):
        return [view.yaw for view in inkglass.turning_views(surface, View(yaw=5), 4)]

    assert yaws(head) == pytest.approx([5, 35, 5, -25])
    assert yaws(shapes.torus()) == pytest.approx([5, 95, 185, 275])


def test_a_drawing_displays_itself_in_jupyter():
    drawing = draw_portrait(shapes.sphere())
    shown = Image.open(io.BytesIO(drawing._repr_png_()))
    assert np.array_equal(shown, drawing.to_image(800))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("pen_width", [0.002, 0.008, 0.025, 0.1])
def test_eyes_and_lips_suit_a_pen_of_any_width(head, pen_width):
    strokes = draw_portrait(head, pen_width=pen_width).strokes
    assert Kind.FEATURE in strokes.kinds
    assert np.isfinite(strokes.points).all()
