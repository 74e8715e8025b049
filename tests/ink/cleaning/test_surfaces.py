"""Each step of cleaning, on shapes whose right answer is known."""

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.ink.cleaning import holes, noise
from inkglass.ink.cleaning.clean import clean_scan
from inkglass.ink.cleaning.range_image import triangulate_grid
from inkglass.ink.cleaning.remeshing import remesh
from inkglass.ink.cleaning.repair import repair
from inkglass.ink.cleaning.settings import ScanSettings
from inkglass.ink.cleaning.shell import Shell

WHOLE = ScanSettings(frame="whole", subject="object", triangles=20_000)
OBJECT = WHOLE.replace(frame="auto")


def ball(level=5):
    mesh = trimesh.creation.icosphere(level)
    return Shell.of(mesh.vertices, mesh.faces)


def as_trimesh(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


def radii(mesh):
    return np.linalg.norm(mesh.vertices, axis=1)


def assert_manifold(mesh):
    directed = mesh.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    assert len(np.unique(directed, axis=0)) == len(directed)
    assert np.isfinite(mesh.vertices).all()


def plane(side=80):
    x, y = np.meshgrid(np.linspace(-1, 1, side), np.linspace(1, -1, side))
    return np.dstack([x, y, np.zeros_like(x)])


@given(st.integers(0, 1000), st.floats(0, 1))
def test_repair_welds_and_winds_a_soup_outwards(seed, flipped_share):
    rng, torus = np.random.default_rng(seed), trimesh.creation.torus(1, 0.4, 12, 8)
    soup = rng.permutation(np.vstack([torus.triangles, torus.triangles[:9], np.zeros((2, 3, 3))]))
    flipped = rng.random(len(soup)) < flipped_share
    soup[flipped] = soup[flipped, ::-1]
    mesh = as_trimesh(
        repair(Shell.of(soup.reshape(-1, 3), np.arange(3 * len(soup)).reshape(-1, 3)))
    )
    assert mesh.is_watertight and mesh.is_winding_consistent
    assert mesh.volume == pytest.approx(torus.volume, rel=1e-5)


@given(st.integers(0, 10_000), st.integers(3, 30), st.integers(1, 80))
def test_any_tangle_of_triangles_becomes_manifold_or_is_refused(seed, points, faces):
    rng = np.random.default_rng(seed)
    scan = Scan(rng.normal(size=(points, 3)), rng.integers(points, size=(faces, 3)))
    try:
        mesh = clean_scan(scan, WHOLE.replace(triangles=1000))
    except InkglassError as error:
        assert "no surface" in str(error)
    else:
        assert_manifold(mesh)


@pytest.mark.parametrize(
    "scan",
    [
        Scan(np.zeros((3, 3)), np.array([[0, 1, 2]])),
        Scan(np.outer(range(3), (1, 2, 3)), np.array([[0, 1, 2]])),
        Scan(np.full((3, 3), np.nan), np.array([[0, 1, 2]])),
        Scan(np.eye(3), np.array([[0, 1, 3]])),
        Scan(np.eye(3)),
        Scan(np.outer(range(500), (1, 2, 3))),
        Scan(plane()[:1]),
    ],
)
def test_a_scan_with_no_surface_is_refused(scan):
    with pytest.raises(InkglassError):
        clean_scan(scan)


@pytest.mark.parametrize("in_perspective", [False, True])
def test_a_grid_is_not_joined_across_a_jump_or_to_a_spike(in_perspective):
    points = plane()
    points[..., 2] = np.where(points[..., 0] < 0, -10, -11)
    points[20, 20, 2] = -9
    if in_perspective:
        points[..., :2] *= -points[..., 2:] / 10
    faces, found_perspective = triangulate_grid(points)
    mesh = trimesh.Trimesh(points.reshape(-1, 3), faces, process=False)
    assert found_perspective == in_perspective
    assert mesh.face_normals == pytest.approx(np.tile([0, 0, 1], (len(faces), 1)))
    assert len(faces) >= 2 * 79 * 78 - 6


def test_islands_go_and_small_closed_parts_stay():
    big, eye = trimesh.creation.icosphere(3), trimesh.creation.icosphere(1, 0.05)
    scrap = trimesh.Trimesh(3 + 0.2 * np.eye(3), [[0, 1, 2]])
    both = big + eye + scrap
    assert len(holes.remove_islands(Shell.of(both.vertices, both.faces)).faces) == 1280 + 80


def test_holes_in_a_ball_are_filled_round():
    shell = ball()
    x, y, z = shell.vertices.T
    crescent = (np.abs(np.hypot(x, y) - 0.25) < 0.05) & (z > 0) & (x < 0.15)
    holed = shell.within(~crescent & (x > -0.97))
    filled = holes.fill_holes(holed, 0.6)
    mesh = as_trimesh(filled)
    assert mesh.is_watertight and mesh.is_winding_consistent
    assert np.abs(radii(filled) - 1).max() < 0.01
    assert (np.sum(mesh.face_normals * mesh.triangles_center, axis=1) > 0.8).all()
    assert len(holes.fill_holes(holed, 0.1).faces) == len(holed.faces)


def test_spikes_are_put_back():
    shell = ball()
    vertices = shell.vertices.copy()
    vertices[::500] *= 1.3
    assert np.abs(radii(noise.remove_spikes(shell.moved(vertices))) - 1).max() < 0.002


@pytest.mark.parametrize("spread", [(0, 0, 0.01), (0.005, 0.005, 0.005)])
def test_noise_is_measured_and_removed(spread):
    shell = ball()
    noisy = shell.moved(shell.vertices + np.random.default_rng(0).normal(0, spread, (10242, 3)))
    assert np.sqrt(noise.measure_noise(noisy).diagonal()) == pytest.approx(spread, abs=0.0015)
    smooth = noise.denoise(noisy, 1, from_sensor=False)
    assert radii(smooth).std() < 0.25 * radii(noisy).std()
    assert radii(smooth).mean() == pytest.approx(1, abs=0.002)


def test_a_clean_mesh_is_not_smoothed():
    shell = ball()
    assert noise.denoise(shell, 1, from_sensor=False) is shell


def test_a_groove_outlives_the_noise_round_it():
    points = plane(160)
    points[..., 2] = -0.04 * np.exp(-((points[..., 1] / 0.025) ** 2))
    depth = points[..., 2].min()
    points[..., 2] += np.random.default_rng(0).normal(0, 0.004, (160, 160))
    shell = Shell.of(points.reshape(-1, 3), triangulate_grid(points)[0])
    heights = noise.denoise(shell, 1, from_sensor=True).vertices[:, 2].reshape(160, 160)
    assert heights[79].mean() < 0.8 * depth
    assert heights[10:50, 10:-10].std() < 0.0006


@pytest.mark.parametrize("level", [2, 4, 6])
def test_coarse_and_dense_balls_come_out_round_and_within_budget(level):
    shell = remesh(ball(level), 12_000, lambda points: np.ones(len(points)), machined=False)
    mesh = as_trimesh(shell)
    assert 0.6 * 12_000 <= len(mesh.faces) <= 1.3 * 12_000
    assert mesh.is_watertight and mesh.euler_number == 2
    assert np.abs(radii(shell) - 1).max() < (0.02 if level == 2 else 0.002)
    assert np.degrees(mesh.face_angles.min()) > 12


def test_a_machined_part_keeps_its_creases_and_gets_round_walls():
    tube = trimesh.creation.annulus(0.25, 0.5, 0.6, sections=16)
    mesh = clean_scan(Scan(tube.vertices, tube.faces), WHOLE)
    solid, across = as_trimesh(mesh), np.hypot(*mesh.vertices[:, :2].T)
    walls = np.abs(mesh.vertices[:, 2]) < 0.299
    assert solid.is_watertight and (mesh.presence == 1).all()
    assert np.minimum(np.abs(across - 0.25), np.abs(across - 0.5))[walls].max() < 0.002
    creases = solid.vertices[solid.face_adjacency_edges[solid.face_adjacency_angles > 0.3]]
    total = np.linalg.norm(creases[:, 0] - creases[:, 1], axis=1).sum()
    assert total == pytest.approx(4 * np.pi * 0.75, rel=0.01)


@pytest.mark.parametrize("with_normals", [False, True])
def test_a_cloud_gets_a_closed_outward_surface(with_normals):
    points = np.random.default_rng(0).normal(size=(8000, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    colors = np.repeat(np.where(points[:, 1:2] > 0, 255, 0), 3, axis=1).astype(np.uint8)
    mesh = clean_scan(
        Scan(points * 80 + 1e6, None, points if with_normals else None, colors), WHOLE
    )
    assert as_trimesh(mesh).volume == pytest.approx(np.pi / 6, rel=0.02)
    assert np.abs(radii(mesh) - 0.5).max() < 0.01
    away = np.abs(mesh.vertices[:, 1]) > 0.06
    assert mesh.albedo[away] == pytest.approx(1.0 * (mesh.vertices[away, 1] > 0), abs=0.01)


def test_a_texture_is_sampled_finer_than_the_mesh():
    points, faces = plane(2).reshape(-1, 3), np.array([[0, 2, 3], [0, 3, 1]])
    texture = np.zeros((4, 4, 3), np.uint8)
    texture[1] = 188  # Half of white, in linear light.
    uv = (points[faces, :2] * (1, -1) + 1) / 2
    mesh = clean_scan(Scan(points, faces, texture=texture, uv=uv), WHOLE)
    from_stripe = np.abs(mesh.vertices[:, 1] - 0.125)
    assert mesh.albedo[from_stripe < 0.1] == pytest.approx(0.5, abs=0.01)
    assert (mesh.albedo[from_stripe > 0.15] == 0).all()


def test_a_ragged_border_fades_and_a_clean_one_does_not():
    points = plane()
    points[..., 2] = 0.1 * np.sin(3 * points[..., 0]) * np.cos(2 * points[..., 1])
    sheet = Shell.of(points.reshape(-1, 3), triangulate_grid(points)[0])
    assert (clean_scan(Scan(sheet.vertices, sheet.faces), WHOLE).presence == 1).all()
    torn = sheet.within(radii(sheet) < np.random.default_rng(0).uniform(0.85, 0.95, 6400))
    mesh = clean_scan(Scan(torn.vertices, torn.faces), WHOLE)
    assert (
        mesh.presence[
            Shell(mesh.vertices, mesh.faces).touching(Shell(mesh.vertices, mesh.faces).twins < 0)
        ]
        == 0
    ).all()
    assert (mesh.presence[radii(mesh) < 0.35] == 1).all()


def test_the_nearest_object_is_cut_from_its_wall_and_given_a_silhouette():
    points = plane(200)
    inside = 0.5**2 - points[..., 0] ** 2 - points[..., 1] ** 2
    points[..., 2] = np.where(inside > 0, np.sqrt(np.abs(inside)), -1)
    mesh = clean_scan(Scan(points), OBJECT)
    across = np.hypot(*mesh.vertices[:, :2].T)
    assert across.max() == pytest.approx(0.5, abs=0.01)
    normals = as_trimesh(mesh).vertex_normals
    outline = np.abs(normals[:, 2]) < 0.05
    assert np.median(mesh.presence[outline]) > 0.8
    directions = np.arctan2(normals[outline, 1], normals[outline, 0])
    assert np.histogram(directions, 24)[0].all()


def test_an_object_on_a_flat_base_in_z_is_stood_up_unless_told_otherwise():
    cone = trimesh.creation.cone(1, 3)
    scan = Scan(cone.vertices, cone.faces)
    assert np.ptp(clean_scan(scan, OBJECT).vertices, axis=0).argmax() == 1
    assert np.ptp(clean_scan(scan, WHOLE).vertices, axis=0).argmax() == 2
    told = clean_scan(scan, OBJECT.replace(up="x", front="y"))
    assert np.ptp(told.vertices, axis=0).argmax() == 0


def test_an_object_is_stood_on_its_base_whatever_way_it_lies():
    cone = trimesh.creation.cone(1, 3, sections=200).subdivide(iterations=2)
    points = cone.vertices + 0.02 * np.sin(5 * cone.vertices[:, [1, 2, 0]]) * cone.vertices[:, 2:]
    mesh = clean_scan(Scan(Rotation.random(random_state=1).apply(points), cone.faces), OBJECT)
    assert np.ptp(mesh.vertices[mesh.vertices[:, 1] < -0.495, 0]) > 0.6


def test_an_object_is_lifted_from_the_table_that_was_scanned_with_it():
    floor = plane(120)
    bumps = np.random.default_rng(0).normal(0, 0.002, floor.shape)
    table = trimesh.Trimesh((4 * floor + bumps).reshape(-1, 3), triangulate_grid(floor)[0])
    scene = table + trimesh.creation.icosphere(4).apply_translation((1, 0, 1.3))
    assert radii(clean_scan(Scan(scene.vertices, scene.faces), OBJECT)) == pytest.approx(
        0.5, abs=0.01
    )


def test_rounded_depths_lose_their_terraces():
    points = plane(120)
    true = -0.2 * (points[..., 0] ** 2 + points[..., 1] ** 2).ravel()
    shell = Shell.of(
        np.column_stack([points.reshape(-1, 3)[:, :2], true.round(2)]), triangulate_grid(points)[0]
    )
    errors = noise.remove_terraces(shell, noiseless=True).vertices[:, 2] - true
    assert errors.std() < 0.25 * (true.round(2) - true).std()


def test_a_lone_triangle_keeps_its_corners():
    mesh = clean_scan(
        Scan(np.array([(0.0, 0, 0), (1, 0, 0), (0, 1, 0)]), np.array([[0, 1, 2]])), WHOLE
    )
    assert as_trimesh(mesh).area == pytest.approx(0.5, rel=1e-4)


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.integers(2, 40), st.integers(2, 40))
def test_any_range_image_draws_something_or_is_refused(seed, rows, columns):
    rng = np.random.default_rng(seed)
    points = plane(40)[:rows, :columns]
    points[..., 2] = rng.normal(0, rng.choice([0, 0.01, 0.3]), (rows, columns))
    points[rng.random((rows, columns)) < rng.choice([0, 0.3])] = np.nan
    try:
        mesh = clean_scan(Scan(points), OBJECT.replace(triangles=1000))
    except InkglassError as error:
        assert "no surface" in str(error)
    else:
        assert_manifold(mesh)
        assert mesh.presence.max() > 0.9
