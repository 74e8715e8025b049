import numpy as np
import shapes
from hypothesis import given
from hypothesis import strategies as st

from inkglass.ink.surface.occlusion import hidden, openness
from inkglass.ink.surface.shadows import cast_shadow


@given(st.integers(0, 10**6), st.sampled_from([0.02, 0.2, 2]))
def test_hiding_agrees_with_testing_every_point_against_every_triangle(seed, triangle_size):
    random = np.random.default_rng(seed)
    count = int(6 / triangle_size)
    triangles = random.random((count, 1, 3)) + random.normal(0, triangle_size, (count, 3, 3))
    points = random.random((400, 3))
    sides = triangles[:, 1:] - triangles[:, :1]
    offsets = points[:, None, :2, None] - triangles[None, :, 0, :2, None]
    u, v = np.linalg.solve(sides[..., :2].transpose(0, 2, 1), offsets)[..., 0].transpose(2, 0, 1)
    height = triangles[:, 0, 2] + u * sides[:, 0, 2] + v * sides[:, 1, 2] - points[:, 2:]
    margin = np.minimum.reduce([u, v, 1 - u - v, height]).max(axis=1)
    faces = np.arange(3 * count, dtype=np.uint32).reshape(-1, 3)
    normals = np.float32(random.normal(0, 1, points.shape))
    found = hidden(np.float32(triangles.reshape(-1, 3)), faces, np.float32(points), normals)
    clear_cut = np.abs(margin) > 1e-3
    assert np.array_equal(found[clear_cut], margin[clear_cut] > 0)


def test_a_sphere_sees_the_whole_sky_and_a_round_pit_half_of_it():
    np.testing.assert_allclose(openness(shapes.sphere(subdivisions=3)), 1)
    pit = shapes.relief(
        lambda x, y: -np.sqrt(np.maximum(0.16 - x**2 - y**2, 0)), 80, crease_angle=180
    )
    inside = np.linalg.norm(pit.mesh.vertices[:, :2], axis=1) < 0.3
    assert abs(openness(pit)[inside].mean() - 0.5) < 0.04


def test_a_torus_lit_from_the_side_shadows_its_own_hole():
    surface = shapes.torus()
    cosines = surface.curvature.normals[:, 0]
    shadow = cast_shadow(surface, np.array([1.0, 0, 0]), cosines > 0)
    x, y, z = surface.mesh.vertices.T
    far_inner_wall = (x < 0) & (np.abs(y) < 0.1) & (np.abs(z) < 0.1) & (cosines > 0.1)
    assert far_inner_wall.any()
    np.testing.assert_allclose(shadow[far_inner_wall & (np.abs(z) < 0.07)], 1, atol=0.01)
    np.testing.assert_allclose(shadow[(np.hypot(x, y) > 0.36) & (cosines > 0.3)], 0, atol=0.01)
