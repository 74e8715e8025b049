import gzip

import numpy as np
import pytest
import trimesh
from scipy.ndimage import gaussian_filter, median_filter

from inkglass.demo.clay import Block, surface_of
from inkglass.demo.head import sculpt_head
from inkglass.demo.photos import CREDITS, sample_photos
from inkglass.demo.scanner import scan_head, write_abs
from inkglass.faces import find_faces


@pytest.fixture(scope="module")
def scan():
    return scan_head()


def test_the_net_of_a_ball_is_a_closed_outward_sphere():
    axis = np.sinh(np.linspace(-1.2, 1.2, 50)) * 8
    block = Block.from_axes(axis, axis, axis)
    ball = trimesh.Trimesh(*surface_of(block.ellipsoid((0, 0, 0), (10, 10, 10)), block))
    assert ball.is_watertight
    assert ball.volume == pytest.approx(4000 * np.pi / 3, rel=0.01)
    assert np.linalg.norm(ball.vertices, axis=1) == pytest.approx(10, abs=0.03)


def test_the_head_is_one_closed_life_sized_bust_facing_forward():
    head = sculpt_head(cell_mm=1.2)
    mesh = trimesh.Trimesh(head.points, head.faces, process=False)
    assert mesh.body_count == 1
    assert not (np.bincount(mesh.edges_unique_inverse) % 2).any()
    assert 5e6 < mesh.volume < 9e6
    assert head.points[head.points[:, 2].argmax()] == pytest.approx([0, -33, 109], abs=3)
    assert head.colors.shape == head.points.shape


def test_a_detector_finds_the_face_in_a_shaded_scan(scan):
    depth = gaussian_filter(median_filter(np.nan_to_num(scan.points[..., 2], nan=-1550), 5), 1)
    down, right = np.gradient(depth, 0.8)
    shade = (0.2 * right + 0.4 * down + 0.9) / np.sqrt(1 + down**2 + right**2)
    (face,) = find_faces(np.uint8(255 * shade.clip(0, 1)), least_score=0.5)
    column, row = map(round, face.nose)
    assert scan.points[row, column, :2] == pytest.approx([0, -33], abs=12)


def test_the_scan_has_noise_spikes_and_dropouts_that_follow_the_seed(scan):
    difference = np.abs(scan_head(seed=1).points - scan.points)[100:280, 110:220, 2]
    assert 0.1 < np.nanmedian(difference) < 0.3
    assert 0 < np.mean(difference > 3) < 0.01
    assert 0 < np.isnan(difference).mean() < 0.05
    assert np.array_equal(scan_head().points, scan.points, equal_nan=True)


def test_the_scan_file_follows_the_abs_layout(scan, tmp_path):
    write_abs(scan, tmp_path / "head.abs.gz")
    rows, columns, _, body = gzip.decompress((tmp_path / "head.abs.gz").read_bytes()).split(
        b"\n", 3
    )
    planes = np.array(body.split(), float).reshape(4, int(rows.split()[0]), int(columns.split()[0]))
    points = np.where(planes[0], planes[1:], np.nan).transpose(1, 2, 0)
    np.testing.assert_allclose(points, scan.points, atol=0.001)


def test_each_photo_is_in_colour_and_credited():
    photos = sample_photos()
    assert photos.keys() == CREDITS.keys()
    assert [photo.shape for photo in photos.values()] == [(300, 451, 3), (400, 600, 3)]
