import numpy as np
import pytest
import shapes
import trimesh

from inkglass import View
from inkglass.ink.drawing import Kind
from inkglass.ink.lines.lines import extract, find_lines
from inkglass.ink.lines.settings import LineSettings
from inkglass.ink.lines.sight import Sight
from inkglass.ink.lines.types import suggestive_contours
from inkglass.ink.polylines import arc_lengths
from inkglass.ink.styles import STYLES


def lines_of(surface, view=None, **settings):
    return extract(Sight.of(surface, view or View()), LineSettings(**settings))


@pytest.mark.parametrize("distance", [None, 1.3])
def test_a_spheres_contour_is_one_unbroken_circle(distance):
    sight = Sight.of(shapes.sphere(0.5), View(yaw=33, pitch=-21, distance=distance))
    lines = find_lines(sight, STYLES["pen"].lines)
    x, y, z = (lines.positions @ sight.camera.camera_from_model.T).T
    height = 0.5**2 / distance if distance else 0
    radius = np.sqrt(0.5**2 - height**2)
    np.testing.assert_allclose(z, height, atol=1e-3)
    np.testing.assert_allclose(np.hypot(x, y), radius, atol=1.5e-3)
    assert arc_lengths(lines.starts, lines.positions)[1] == pytest.approx(
        [2 * np.pi * radius], 4e-3
    )


@pytest.mark.parametrize("yaw", [0, 40, 110])
def test_a_convex_shape_has_no_suggestive_contour(yaw):
    ball = trimesh.creation.icosphere(4)
    egg = shapes.surface_of(ball.vertices * (0.5, 0.35, 0.2), ball.faces)
    lines = lines_of(
        egg, View(yaw=yaw, pitch=20), suggestive=1e-6, suggestive_angle=0, valleys=1e-3
    )
    assert set(lines.kinds) == {Kind.CONTOUR}


def test_suggestive_contours_of_a_wave_lie_on_the_inflections_that_lean_away():
    surface = shapes.relief(lambda x, y: 0.04 * np.sin(4 * np.pi * x))
    lines = lines_of(surface, View(yaw=35), contours=False, suggestive=1)
    x = lines.positions[np.abs(lines.positions[:, 0]) < 0.45, 0]
    # The eye is towards -x, so the falling slopes turn away from it.
    assert set(np.round(x, 2)) == {-0.25, 0.25}


def test_the_radial_derivative_matches_finite_differences():
    cells = 240
    surface = shapes.relief(shapes.bumps, cells)
    sight, shape = Sight.of(surface, View(yaw=40, pitch=25)), surface.curvature
    towards_eye = sight.first_share[:, None] * shape.first_direction
    towards_eye += sight.second_share[:, None] * shape.second_direction
    by_y, by_x = np.gradient(sight.radial.reshape(cells + 1, -1), 1 / cells)
    expected = by_x.ravel() * towards_eye[:, 0] + by_y.ravel() * towards_eye[:, 1]
    inner = (np.abs(surface.mesh.vertices[:, :2]).max(axis=1) < 0.45) & (sight.facing < 0.9)
    assert np.abs(sight.radial_slope - expected)[inner].max() < 0.03 * np.abs(expected[inner]).max()


def test_the_thresholds_mark_the_reliable_part_of_a_suggestive_contour():
    sight = Sight.of(shapes.relief(shapes.bumps), View(yaw=30))
    found = suggestive_contours(sight, LineSettings(suggestive=20, suggestive_angle=40))
    np.testing.assert_allclose(found.curves.sample(sight.radial), 0, atol=1e-4)
    np.testing.assert_allclose(
        found.strength * 20, found.curves.sample(sight.radial_slope), atol=1e-2
    )
    assert np.array_equal(
        found.stable, np.degrees(np.arccos(found.curves.sample(sight.facing))) > 40
    )


@pytest.mark.parametrize(
    ("setting", "places"),
    [("valleys", {-0.125, 0.375}), ("ridges", {-0.375, 0.125}),
     ("apparent_ridges", {-0.375, -0.125, 0.125, 0.375})],
)  # fmt: skip
def test_crest_lines_of_a_wave_lie_on_its_troughs_and_crests(setting, places):
    surface = shapes.relief(lambda x, y: 0.02 * np.sin(4 * np.pi * x), 157)
    x, y, _ = lines_of(surface, contours=False, weakest=0.5, **{setting: 2}).positions.T
    assert set(np.round(x[np.abs(y) < 0.45] / 0.005).astype(int) / 200) == places


def test_a_box_shows_nine_edges():
    sight = Sight.of(shapes.box((1, 0.6, 0.4)), View(yaw=30, pitch=25))
    lines = find_lines(sight, STYLES["lines"].lines)
    assert arc_lengths(lines.starts, lines.positions)[1].sum() == pytest.approx(6, rel=0.01)


@pytest.mark.parametrize("pitch", [55, 68, 80])
def test_no_hidden_line_shows_on_a_torus(pitch):
    sight = Sight.of(shapes.torus(0.35, 0.15), View(pitch=pitch, yaw=10))
    lines = find_lines(sight, STYLES["pen"].lines)
    rays = lines.positions[:, None] + np.linspace(0, 1, 200)[:, None] * sight.camera.eye[:3]
    depth_inside = 0.15 - np.hypot(np.hypot(rays[..., 0], rays[..., 1]) - 0.35, rays[..., 2])
    assert depth_inside.max() < 0.004
    assert len(lines.starts) - 1 <= 3  # the outline, and two lips of the hole


def test_parts_that_pass_through_each_other_get_a_line_where_they_meet():
    ball = trimesh.creation.icosphere(5, 0.3)
    pair = ball.copy().apply_translation([-0.2, 0, 0]) + ball.apply_translation([0.2, 0, 0])
    surface = shapes.surface_of(pair.vertices, pair.faces)
    x, y, _ = lines_of(surface, contours=False, slits=True, reach=1).positions.T
    assert np.abs(x).max() < 0.01
    assert np.ptp(y) > 0.9 * 2 * np.sqrt(0.3**2 - 0.2**2)
