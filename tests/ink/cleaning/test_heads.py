"""Finding, framing and cleaning heads."""

import functools

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inkglass.demo.head import sculpt_head
from inkglass.demo.scanner import scan_bust, scan_head
from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans import read_scan
from inkglass.ink.cleaning.clean import clean_scan
from inkglass.ink.cleaning.relief import Frame, Relief, blur
from inkglass.ink.cleaning.settings import CLASSIC_SCAN, ScanSettings
from inkglass.ink.cleaning.shell import Shell

# Where the demo's head is sculpted to have them, in millimetres.
FEATURES = np.array([(-31.5, 0.6, 77), (31.5, 0.6, 77), (0, -33, 109), (0, -66, 94)])


@functools.cache
def bust():
    return sculpt_head(cell_mm=2)


@functools.cache
def range_image():
    return scan_head()


def assert_portrait(mesh):
    """Upright, square to the camera, filling the frame, and with its face at full strength."""
    left, right, nose, mouth = mesh.landmarks
    apart = right[0] - left[0]
    assert 0.17 < apart < 0.36
    assert np.abs(right - left)[1:].max() < 0.12 * apart
    assert left[1] > nose[1] > mouth[1] and nose[2] > max(left[2], mouth[2])
    assert 0.9 < (left[1] - mouth[1]) / apart < 1.45
    distances, nearest = KDTree(mesh.vertices).query(mesh.landmarks)
    assert distances.max() < 0.015 and mesh.presence[nearest].min() > 0.99
    assert np.ptp(mesh.vertices, axis=0).max() == pytest.approx(1, abs=1e-5)


def assert_features(mesh, tolerance_mm=5):
    found = mesh.landmarks - mesh.landmarks.mean(axis=0)
    true = FEATURES - FEATURES.mean(axis=0)
    found *= np.linalg.norm(true) / np.linalg.norm(found)
    assert np.abs(found - true).max() < tolerance_mm


@pytest.mark.parametrize("seed", range(3))
def test_a_head_is_found_in_any_pose_and_unit_unwelded_and_inside_out(seed):
    points = Rotation.random(random_state=seed).apply(bust().points) * 10.0 ** (seed - 3) + 7
    soup = points[bust().faces[:, ::-1]].reshape(-1, 3)
    mesh = clean_scan(Scan(soup, np.arange(len(soup)).reshape(-1, 3)))
    assert_portrait(mesh)
    assert_features(mesh)
    assert trimesh.Trimesh(mesh.vertices, mesh.faces).volume > 0


def test_a_cloud_without_normals():
    mesh = clean_scan(Scan(bust().points[:, [0, 2, 1]] * (1, -1, 1)))
    assert_portrait(mesh)


@pytest.mark.parametrize("quarter_turns", [0, 1])
def test_a_range_image_is_stood_upright(quarter_turns):
    turn = Rotation.from_euler("z", 90 * quarter_turns, degrees=True).as_matrix()
    scan = range_image()
    mesh = clean_scan(
        Scan(
            np.rot90(scan.points, quarter_turns) @ turn.T,
            texture=np.rot90(scan.texture, quarter_turns),
        )
    )
    assert_portrait(mesh)
    assert_features(mesh)
    eye, _, nose, _ = mesh.albedo[KDTree(mesh.vertices).query(mesh.landmarks)[1]]
    assert eye < 0.5 * nose


def seen_from(yaw, hide=None):
    """A noiseless range image of the bust, turned by `yaw` degrees, with its colour."""
    points = Rotation.from_euler("y", yaw, degrees=True).apply(np.add(bust().points, (0, 50, 0)))
    faces = (
        bust().faces if hide is None else bust().faces[~hide(*bust().points.T)[bust().faces].any(1)]
    )
    here = Frame(np.zeros(3), np.eye(3), 1)
    relief = Relief.of(Shell.of(points, faces), bust().colors[:, 1], here, (150, 190), 0.8)
    photo = np.nan_to_num(relief.tones * relief.shaded() / 255, nan=90)
    texture = np.repeat(photo[..., None], 3, axis=2).astype(np.uint8)
    return np.dstack([*np.meshgrid(relief.xs, relief.ys), relief.heights]), texture


def strong_parts(mesh):
    drawn = mesh.faces[(mesh.presence[mesh.faces] > 0.5).all(axis=1)]
    adjacency = trimesh.Trimesh(mesh.vertices, drawn, process=False).face_adjacency
    return len(trimesh.graph.connected_components(adjacency, min_len=50))


@pytest.mark.parametrize("yaw", [0, 35])
def test_a_scan_from_one_side_becomes_one_symmetric_head_with_a_back(yaw):
    mesh = clean_scan(Scan(seen_from(yaw)[0]))
    assert_portrait(mesh)
    assert strong_parts(mesh) == 1
    apart = mesh.landmarks[1, 0] - mesh.landmarks[0, 0]
    drawn = (mesh.vertices[mesh.presence > 0.9] - mesh.landmarks[:2].mean(axis=0)) / apart
    assert drawn[:, 2].min() < -1.7
    gaps, _ = KDTree(drawn).query(drawn[drawn[:, 2] > -1][::20] * (-1, 1, 1))
    assert np.quantile(gaps, 0.95) < 0.08


def test_where_the_hair_was_not_scanned_the_brow_fades():
    mesh = clean_scan(Scan(seen_from(0, hide=lambda x, y, z: y > 50 + 4 * np.sin(x / 3))[0]))
    assert mesh.landmarks is not None
    assert mesh.presence[mesh.vertices[:, 1] > 0.49].max() < 0.3


def test_a_gap_under_the_chin_is_closed_though_it_opens_to_the_side():
    x, y, z = bust().points.T
    lost = (z < -25) | ((np.abs(y + 105 - 0.3 * np.abs(x)) < 12) & (z < 62) & (x > -38))
    faces = bust().faces[~lost[bust().faces].any(axis=1)]
    mesh = clean_scan(Scan(bust().points, faces))
    chin = mesh.landmarks[3] - (mesh.landmarks[1, 0] - mesh.landmarks[0, 0]) * np.array(
        [0, 0.7, 0.7]
    )
    nearby = np.linalg.norm(mesh.vertices - chin, axis=1) < 0.1
    assert nearby.any() and mesh.presence[nearby].min() > 0.9


def test_a_head_in_a_room_is_found_in_a_mesh():
    wall = trimesh.creation.box((2600, 1900, 1)).subdivide(iterations=5)
    wall.update_faces(wall.face_normals[:, 2] > 0.5)
    room = trimesh.Trimesh(bust().points, bust().faces) + wall.apply_translation((300, 0, -700))
    assert_portrait(clean_scan(Scan(room.vertices, room.faces)))


def test_estimated_depth_is_drawn_as_photographed():
    points, texture = seen_from(20)
    z = points[..., 2]
    z[:] = np.where(np.isnan(z), np.nan, np.round(blur(z, 6) / 3) * 3)
    mesh = clean_scan(Scan(points, texture=texture, estimated=True))
    left, right, _, mouth = mesh.landmarks
    assert mouth[0] > 0.03 and left[2] > right[2] + 0.02
    assert mesh.albedo[KDTree(mesh.vertices).query([left, right])[1]].max() < 0.4


def test_the_sample_bust_is_mended():
    mesh = clean_scan(scan_bust())
    assert_portrait(mesh)
    assert_features(mesh)
    assert mesh.presence[mesh.vertices[:, 1] > -0.1].min() == 1


def test_a_head_is_cut_from_a_whole_figure():
    body = trimesh.creation.capsule(1100, 150).apply_translation((0, 0, -920))
    figure = trimesh.Trimesh(bust().points[:, [0, 2, 1]] * (1, -1, 1), bust().faces) + body
    assert_portrait(clean_scan(Scan(figure.vertices, figure.faces)))


def test_a_second_person_can_be_chosen():
    head = trimesh.Trimesh(bust().points, bust().faces)
    pair = head + head.copy().apply_scale(0.8).apply_translation((420, 0, 0))
    scan = Scan(pair.vertices, pair.faces)
    sides = [clean_scan(scan, ScanSettings(person=n, crop="none")).landmarks[2, 0] for n in (1, 2)]
    assert sides[0] < 0 < sides[1]
    with pytest.raises(InkglassError, match="no person 3"):
        clean_scan(scan, ScanSettings(person=3))


def test_whole_neither_turns_nor_trims():
    points = Rotation.from_euler("y", 20, degrees=True).apply(bust().points)
    mesh = clean_scan(Scan(points, bust().faces), ScanSettings(frame="whole"))
    extents = np.ptp(points, axis=0)
    assert np.ptp(mesh.vertices, axis=0) == pytest.approx(extents / extents.max(), abs=0.01)
    assert (mesh.presence == 1).all() and mesh.landmarks is not None


def test_the_cut_fades_and_the_result_repeats():
    mesh, again = clean_scan(bust()), clean_scan(bust())
    np.testing.assert_array_equal(mesh.vertices, again.vertices)
    assert 60_000 < len(mesh.faces) < 120_000
    assert mesh.presence[mesh.vertices[:, 1] < -0.49].max() < 0.01
    assert mesh.presence[mesh.vertices[:, 1] > 0].min() == 1


def test_classic_is_the_face_alone_in_the_papers_triangles():
    mesh = clean_scan(range_image(), CLASSIC_SCAN)
    assert 7_000 <= len(mesh.faces) <= 18_000 and (mesh.presence == 1).all()
    assert mesh.landmarks[1, 0] - mesh.landmarks[0, 0] > 0.27


@pytest.mark.parametrize(
    "name",
    [
        "lee_perry_smith.ply",
        "demosthenes.obj",
        "ict_neutral.obj",
        "james.obj",
        "simulated_vivid.abs.gz",
        "carved_head_rangemap.ply",
        "truedepth_frontal.png",
        "truedepth_fused_cloud.ply",
    ],
)
def test_real_heads(shared, name):
    mesh = clean_scan(read_scan(shared / "data" / "scans" / name))
    assert_portrait(mesh)
    assert strong_parts(mesh) == 1 or name == "ict_neutral.obj"  # Its eyeballs are parts.


@pytest.mark.parametrize("name", ["bunny.obj", "spot.obj"])
def test_real_objects_have_no_face_and_do_not_fade(shared, name):
    mesh = clean_scan(read_scan(shared / "data" / "scans" / name))
    assert mesh.landmarks is None and (mesh.presence == 1).all()
