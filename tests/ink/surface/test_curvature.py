import numpy as np
import pytest
import shapes

from inkglass.ink.surface.curvature import gradient


@pytest.mark.parametrize("radius", [0.1, 0.5])
def test_a_sphere_curves_by_one_over_its_radius(radius):
    surface = shapes.sphere(radius, 4)
    shape = surface.curvature
    np.testing.assert_allclose(shape.normals, surface.mesh.vertices / radius, atol=1e-4)
    np.testing.assert_allclose(shape.principal, 1 / radius, rtol=2e-3)
    assert np.abs(shape.derivative).max() < 0.01 / radius**2


def test_a_torus_has_its_known_curvatures_directions_and_derivative():
    major, minor = 0.35, 0.15
    surface = shapes.torus(major, minor)
    shape, (x, y, z) = surface.curvature, surface.mesh.vertices.T
    from_axis = np.hypot(x, y)
    cos, sin = (from_axis - major) / minor, z / minor
    np.testing.assert_allclose(shape.principal[:, 0], 1 / minor, rtol=5e-3)
    np.testing.assert_allclose(shape.principal[:, 1], cos / from_axis, atol=0.03)
    round_tube = np.column_stack([-sin * x / from_axis, -sin * y / from_axis, cos])
    agreement = np.sum(shape.first_direction * round_tube, axis=1)
    np.testing.assert_allclose(np.abs(agreement), 1, atol=1e-3)
    slope = -major * sin / (minor * from_axis**2)  # of k2, round the tube
    np.testing.assert_allclose(shape.derivative[:, 2] * np.sign(agreement), slope, atol=0.3)
    np.testing.assert_allclose(shape.derivative[:, [0, 1, 3]], 0, atol=0.3)


def test_the_derivative_matches_finite_differences_of_the_principal_curvatures():
    surface = shapes.relief(shapes.bumps)
    shape, vertices = surface.curvature, surface.mesh.vertices.astype(float)

    def curvatures(x, y, h=1e-4):
        f = shapes.bumps
        slope = np.stack([f(x + h, y) - f(x - h, y), f(x, y + h) - f(x, y - h)], -1) / (2 * h)
        xx, yy = f(x + h, y) + f(x - h, y) - 2 * f(x, y), f(x, y + h) + f(x, y - h) - 2 * f(x, y)
        xy = (f(x + h, y + h) + f(x - h, y - h) - f(x + h, y - h) - f(x - h, y + h)) / 4
        second = -np.stack([xx, xy, xy, yy], -1).reshape(-1, 2, 2) / h**2
        second /= np.sqrt(1 + (slope**2).sum(-1))[:, None, None]
        first = np.eye(2) + slope[:, :, None] * slope[:, None]
        return np.sort(np.linalg.eigvals(np.linalg.solve(first, second)).real)[:, ::-1]

    inner = np.abs(vertices[:, :2]).max(axis=1) < 0.45
    inner &= shape.principal[:, 0] - shape.principal[:, 1] > 1
    at = vertices[inner, :2]
    np.testing.assert_allclose(shape.principal[inner], curvatures(*at.T), atol=0.06)
    for direction, columns in (shape.first_direction, [0, 2]), (shape.second_direction, [1, 3]):
        step = 1e-3 * direction[inner, :2]
        expected = (curvatures(*(at + step).T) - curvatures(*(at - step).T)) / 2e-3
        error = np.abs(shape.derivative[inner][:, columns] - expected)
        assert error.max() < 0.04 * np.abs(expected).max()


def test_the_gradient_of_a_linear_field_is_exact():
    surface = shapes.relief(lambda x, y: 0 * x, 12)
    values = surface.mesh.vertices @ np.float32([3, -2, 0])
    found = gradient(values, surface.topology, surface.gradient_weights)
    np.testing.assert_allclose(found, np.broadcast_to([3, -2, 0], found.shape), atol=5e-3)


@pytest.mark.parametrize("cells", [80, 200])
def test_a_blur_has_its_radius_on_any_mesh(cells):
    surface = shapes.relief(lambda x, y: 0 * x, cells)
    distances = np.linalg.norm(surface.mesh.vertices, axis=1)
    spot = surface.topology.blur((distances < 1e-6).astype(np.float32), 0.02)
    assert np.sqrt(np.average(distances**2, weights=spot) / 2) == pytest.approx(0.02, rel=0.05)


def test_a_box_is_cut_along_its_twelve_edges_and_stays_flat_up_to_them():
    surface = shapes.box((1, 0.6, 0.4))
    ends = surface.mesh.vertices[surface.creases]
    assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum() == pytest.approx(8, rel=1e-4)
    assert len(surface.borders) == 0
    np.testing.assert_allclose(surface.curvature.principal, 0, atol=1e-3)
    assert len(shapes.torus().creases) == 0
