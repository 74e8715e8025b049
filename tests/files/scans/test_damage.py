"""Damaged, lying and oversized files."""

import gzip
import json
import re
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from pypcd4 import Encoding, PointCloud

from inkglass.errors import InkglassError
from inkglass.files.scans import contents, parsing, read_scan

ODD_NUMBERS = [
    b"0",
    b"-1",
    b"3",
    b"255",
    b"19999999",
    b"4294967295",
    b"1e308",
    b"nan",
    b"-inf",
    b"",
]
PLY_HEADER = (
    b"ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\nend_header\n"
)
PCD_HEADER = (
    b"VERSION .7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 %d\nWIDTH 9\nHEIGHT 1\n"
    b"VIEWPOINT 0 0 0 1 0 0 0\nPOINTS %d\nDATA binary\n"
)


def write_samples(folder):
    """A small sound file for each of our readers, by name."""
    ball = trimesh.creation.icosphere(2)
    for name in "a.obj", "a.ply", "a.stl", "a.off", "a.glb":
        ball.export(folder / name)
    ball.export(folder / "text.ply", encoding="ascii")
    ball.export(folder / "text.stl", file_type="stl_ascii")
    embedded = trimesh.exchange.gltf.export_gltf(ball.scene(), embed_buffers=True)
    (folder / "a.gltf").write_bytes(embedded["model.gltf"])
    np.savetxt(folder / "a.xyz", ball.vertices, "%.3f")
    for encoding in Encoding.ASCII, Encoding.BINARY, Encoding.BINARY_COMPRESSED:
        cloud = PointCloud.from_xyz_points(ball.vertices.round(1))
        cloud.save(folder / f"{encoding.value}.pcd", encoding)
    x, y = np.meshgrid(np.arange(14.0), np.arange(12.0))
    z = np.cos(x / 4) * np.sin(y / 4) * 3 + 90
    np.save(folder / "a.npy", z)
    numbers = " ".join(f"{value:.4g}" for value in np.ravel([x * 0 + 1, x, -y, -z]))
    (folder / "a.abs").write_text(text := f"12 rows\n14 columns\npixels (flag X Y Z):\n{numbers}")
    (folder / "a.abs.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    planes = np.array([x, y, z, x, y], "<f8")
    header = struct.pack("<HHdHI", 12, 14, -1e9, 0, planes.size)
    (folder / "a.bnt").write_bytes(header + planes.tobytes())
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.obj"), (folder / "a.obj").read_bytes())
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def damaged(data, rng):
    """Most harm is done near the start, where the counts are."""
    for _ in range(rng.integers(1, 4)):
        at = int(len(data) * rng.random() ** 4)
        number = re.compile(rb"-?\d[\d.]*").search(data, at)
        match rng.integers(5):
            case 0:
                data = data[:at] + rng.bytes(1) + data[at + 1 :]
            case 1:
                data = data[:at] + data[at + rng.integers(1, 40) :]
            case 2:
                data = data[:at] + data[at : at + rng.integers(1, 40)] + data[at:]
            case _ if number:
                odd = ODD_NUMBERS[rng.integers(len(ODD_NUMBERS))]
                data = data[: number.start()] + odd + data[number.end() :]
    return data


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    files = write_samples(folder)
    assert all(read_scan(folder / name).points.size for name in files)
    return folder, files


@settings(max_examples=60)
@given(seed=st.integers(0, 2**32))
def test_a_damaged_file_gives_a_sound_scan_or_one_line(samples, seed):
    folder, files = samples
    for name, data in files.items():
        (folder / name).write_bytes(damaged(data, np.random.default_rng(seed)))
        try:
            scan = read_scan(folder / name)
        except InkglassError as error:
            assert name in str(error) and "\n" not in str(error)
        else:
            assert scan.points.shape[-1] == 3
            if scan.faces is not None:
                assert ((scan.faces >= 0) & (scan.faces < len(scan.points))).all()


def assert_refused_in_little_memory(path, megabytes=20):
    tracemalloc.start()
    try:
        with pytest.raises(InkglassError, match="limit"):
            read_scan(path)
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()


def instanced_gltf():
    document = {
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"mesh": 0}] * 3,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"count": 9_000_000, "type": "VEC3", "componentType": 5126}],
    }
    return json.dumps(document).encode()


LYING = {
    "a.ply": PLY_HEADER % 20_000_001,
    "a.stl": bytes(80) + struct.pack("<I", 20_000_001),
    "a.off": b"OFF\n3 20000001 0\n",
    "a.abs": b"5000 rows\n5000 columns\npixels (flag X Y Z):\n",
    "a.bnt": struct.pack("<HHdHI", 5000, 5000, 0, 0, 125_000_000),
    "a.pcd": PCD_HEADER % (1, 20_000_001),
    "wide.pcd": PCD_HEADER % (10**9, 9),
    "a.gltf": instanced_gltf(),
    "a.npy": b"\x93NUMPY\1\0F\0"
    + b"{'descr': '<f4', 'fortran_order': False, 'shape': (5000, 5000)}".ljust(70),
}


@pytest.mark.parametrize("name", LYING)
def test_a_count_past_the_limit_is_refused_from_the_header(tmp_path, name):
    (path := tmp_path / name).write_bytes(LYING[name])
    assert_refused_in_little_memory(path)
    if name != "a.gltf":
        with path.open("ab") as file:
            file.truncate(2**27)
        assert_refused_in_little_memory(path)


@pytest.mark.parametrize(("name", "line"), [("a.obj", b"v 1 2 3\n"), ("a.xyz", b"1 2 3.5\n")])
def test_text_with_no_header_is_counted_before_it_is_held(tmp_path, monkeypatch, name, line):
    monkeypatch.setattr(contents, "_SMALL_BYTES", 2**20)
    monkeypatch.setattr(parsing, "MAX_SCAN_ELEMENTS", 2_000_000)
    (tmp_path / name).write_bytes(line * 2_000_001)
    assert_refused_in_little_memory(tmp_path / name, megabytes=10)


@pytest.mark.parametrize("name", ["a.zip", "a.obj.gz", "members.obj.gz"])
def test_a_file_that_unpacks_to_far_too_much_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(contents, "_SMALL_BYTES", 2**20)
    blank = b" " * 2**25
    if name == "a.zip":
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.obj", blank)
    else:
        tail = gzip.compress(b" ") if "members" in name else b""
        (tmp_path / name).write_bytes(gzip.compress(blank) + tail)
    assert_refused_in_little_memory(tmp_path / name)


def test_a_large_sound_file_is_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "_SMALL_BYTES", 2**16)
    ball = trimesh.creation.icosphere(4)
    for name in "a.obj", "a.stl", "a.glb", "a.ply":
        ball.export(tmp_path / name)
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress((tmp_path / name).read_bytes()))
        for path in tmp_path / name, tmp_path / f"{name}.gz":
            assert len(read_scan(path).faces) == len(ball.faces)
