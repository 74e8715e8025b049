import gzip
import io
import json
import struct

import numpy as np
import pytest
from PIL import Image
from pypcd4 import Encoding, PointCloud
from skimage import data

from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.scans import read_scan

ROWS, COLUMNS = 4, 6
GRID = np.dstack([*np.meshgrid(np.arange(6.0), -np.arange(4.0)), np.full((4, 6), -900.5)])
GRID[1, 2] = np.nan
KNOWN = np.isfinite(GRID[..., 0])


def test_abs_trusts_the_flag(tmp_path):
    planes = [KNOWN.astype(int), *np.nan_to_num(GRID, nan=7).transpose(2, 0, 1)]
    text = "4 rows\r\n6 columns\r\npixels (flag X Y Z):\r\n"
    text += "\r\n".join(" ".join(map(str, plane.ravel())) for plane in planes)
    (tmp_path / "a.abs").write_text(text)
    (tmp_path / "a.abs.gz").write_bytes(packed := gzip.compress(text.encode()))
    for name in "a.abs", "a.abs.gz":
        np.testing.assert_array_equal(read_scan(tmp_path / name).points, GRID)
    (tmp_path / "a.abs").write_text(text[:-40])
    (tmp_path / "a.abs.gz").write_bytes(packed[:-20])
    for name in "a.abs", "a.abs.gz":
        with pytest.raises(InkglassError, match="cut off"):
            read_scan(tmp_path / name)


def test_bnt_starts_at_the_bottom(tmp_path):
    planes = np.dstack([np.nan_to_num(GRID, nan=-1e9), np.zeros((4, 6, 2))])[::-1]
    header = struct.pack("<HHdH5sI", ROWS, COLUMNS, -1e9, 5, b"a.png", planes.size)
    (tmp_path / "a.bnt").write_bytes(header + planes.transpose(2, 0, 1).astype("<f8").tobytes())
    np.testing.assert_array_equal(read_scan(tmp_path / "a.bnt").points, GRID)


def test_range_grid_ply_starts_at_the_bottom(tmp_path):
    known = KNOWN[::-1].ravel()
    lines = [
        "ply\nformat ascii 1.0\nobj_info num_cols 6\nobj_info num_rows 4\nelement vertex 23",
        "property float x\nproperty float y\nproperty float z",
        "element range_grid 24\nproperty list uchar int vertex_indices\nend_header",
        *(" ".join(map(str, point)) for point in GRID[::-1][KNOWN[::-1]]),
        *(f"1 {index}" if ok else "0" for ok, index in zip(known, known.cumsum() - 1, strict=True)),
    ]
    (tmp_path / "a.ply").write_text("\n".join(lines))
    np.testing.assert_array_equal(read_scan(tmp_path / "a.ply").points, GRID)


@pytest.mark.parametrize("encoding", [Encoding.ASCII, Encoding.BINARY, Encoding.BINARY_COMPRESSED])
def test_organised_pcd_is_turned_upright(tmp_path, encoding):
    columns = [*(GRID * (1, -1, -1)).reshape(-1, 3).T, np.full(24, 0xC86432)]
    cloud = PointCloud.from_points(columns, ("x", "y", "z", "rgb"), (*[np.float32] * 3, np.uint32))
    cloud.metadata.width, cloud.metadata.height = COLUMNS, ROWS
    cloud.save(path := tmp_path / "a.pcd", encoding)
    scan = read_scan(path)
    np.testing.assert_array_equal(scan.points, GRID)
    assert (scan.texture == (200, 100, 50)).all()
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InkglassError, match="cut off"):
        read_scan(path)


@pytest.mark.parametrize(
    "text",
    [
        "1.5 2 3\n4 5 6\n",
        "x,y,z\r\n1.5,2,3\r\n4,5,6",
        "//X Y Z\n1.5\t2\t3\n\n4\t5\t6\n",
        "1,5;2;3\n4;5;6\n",
        "1,5 2 3\n4 5 6\n",
        "2\n1.5 2 3 -100 9 8 7\n4 5 6 -90 9 8 7\n",
    ],
)
def test_xyz_spellings(tmp_path, text):
    (tmp_path / "a.xyz").write_text(text)
    assert read_scan(tmp_path / "a.xyz").points.tolist() == [[1.5, 2, 3], [4, 5, 6]]


def test_xyz_tells_normals_from_colours(tmp_path):
    (tmp_path / "a.xyz").write_text("0 0 0 0 0.6 0.8 200 100 50\n1 0 0 1 0 0 200 100 50\n")
    scan = read_scan(tmp_path / "a.xyz")
    assert scan.normals[0].tolist() == [0, 0.6, 0.8] and scan.colors[1].tolist() == [200, 100, 50]


@pytest.mark.parametrize("ending", [".png", ".tiff", ".npy"])
def test_depth_image_is_unprojected(tmp_path, ending):
    depth = np.full((48, 64), 1000, np.uint16)
    depth[0, 0] = 0
    path = tmp_path / f"a{ending}"
    np.save(path, depth) if ending == ".npy" else Image.fromarray(depth).save(path)
    assert np.isnan(read_scan(path).points[0, 0]).all()
    assert read_scan(path).points[0, 63] == pytest.approx([31500 / 52.5, 23500 / 52.5, -1000])
    assert read_scan(path, focal_px=100).points[0, 63] == pytest.approx([315, 235, -1000])
    camera = {"width": 64, "height": 48, "intrinsic_matrix": [50, 0, 0, 0, 40, 0, 13, 20, 1]}
    for encoding in "utf-8", "utf-8-sig", "utf-16":
        (tmp_path / "a.json").write_text(json.dumps(camera), encoding)
        assert read_scan(path).points[0, 63] == pytest.approx([1000, 500, -1000])
    assert read_scan(path, color=Image.new("RGB", (128, 96), "red")).texture.shape == (96, 128, 3)


def test_other_json_beside_a_depth_image_is_passed_over_with_a_warning(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((48, 64)))
    (tmp_path / "a.JSON").write_text('{"fx": 50}')
    with pytest.warns(InkglassWarning, match="no intrinsic_matrix"):
        assert read_scan(tmp_path / "a.npy").points[0, 63, 0] == pytest.approx(31.5 / 52.5)


def test_row_major_intrinsics_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((48, 64)))
    camera = {"width": 64, "height": 48, "intrinsic_matrix": [50, 0, 13, 0, 40, 20, 0, 0, 1]}
    (tmp_path / "k.json").write_text(json.dumps(camera))
    with pytest.raises(InkglassError, match=r"k\.json.*fx,0,0"):
        read_scan(tmp_path / "a.npy", intrinsics=tmp_path / "k.json")


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "grey.png", "deep.png"])
def test_an_ordinary_photo_has_no_depth(tmp_path, name):
    pixels = {"grey.png": data.camera(), "deep.png": data.camera().astype(np.uint16) * 257}
    Image.fromarray(pixels.get(name, data.coffee())).save(tmp_path / name)
    with pytest.raises(InkglassError, match="no depth"):
        read_scan(tmp_path / name)


def test_portrait_jpeg_is_turned_with_its_photo(tmp_path):
    levels = np.zeros((48, 64), np.uint8)
    levels[:, :32] = 255  # The left is near, and orientation 6 puts it on top.
    disparity = Image.fromarray(levels)
    disparity.encoderinfo = {
        "xmp": b"<apdi:AuxiliaryImageType>disparity</apdi:AuxiliaryImageType>"
        b'<a apdi:FloatMinValue="0.5" apdi:FloatMaxValue="2.0"/>'
        b"<depthData:IntrinsicMatrixReferenceWidth>640</depthData:IntrinsicMatrixReferenceWidth>"
        b"<depthData:IntrinsicMatrix><rdf:Seq> <rdf:li>500</rdf:li>"
    }
    (exif := Image.Exif())[0x0112] = 6
    photo = Image.new("RGB", (128, 96), "red")
    photo.save(file := io.BytesIO(), "MPO", save_all=True, append_images=[disparity], exif=exif)
    (tmp_path / "a.jpg").write_bytes(file.getvalue())
    scan = read_scan(tmp_path / "a.jpg")
    assert scan.texture.shape == (128, 96, 3) and scan.points.shape == (64, 48, 3)
    assert scan.points[0, 0] == pytest.approx([-0.235, 0.315, -0.5], rel=0.02)
    assert scan.points[-1, 0, 2] == pytest.approx(-2, rel=0.02)


def test_real_portrait_heic(shared):
    scan = read_scan(shared / "data" / "scans" / "iphone_portrait_pug.heic")
    dog, wall = scan.points[330, 420, 2], scan.points[100, 420, 2]
    assert -1 / 1.49 < wall < dog < -1 / 4.39 and scan.texture.shape[2] == 3
