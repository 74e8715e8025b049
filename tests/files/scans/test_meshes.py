import io
import json
import struct
import zipfile

import numpy as np
import pytest
import trimesh
from PIL import Image

from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.scans import read_scan

BALL = trimesh.creation.icosphere(3)
EXPORTS = {
    "ball.obj": {},
    "ball.ply": {},
    "text.ply": {"encoding": "ascii"},
    "ball.stl": {},
    "text.stl": {"file_type": "stl_ascii"},
    "ball.off": {},
    "ball.glb": {},
}
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
TEXTURED = (
    f"mtllib m.mtl\n{SQUARE}vt .1 .1\nvt .9 .1\nvt .9 .9\nvt .1 .9\nusemtl a\nf 1/1 2/2 3/3 4/4\n"
)


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def red_over_blue():
    picture = Image.new("RGB", (8, 8), "blue")
    picture.paste("red", (0, 0, 8, 4))
    return picture


def png(picture):
    picture.save(file := io.BytesIO(), "png")
    return file.getvalue()


def assert_red_on_top(scan):
    pixels = (scan.uv * scan.texture.shape[1::-1]).astype(int)
    colors = scan.texture[pixels[..., 1], pixels[..., 0]]
    top = scan.points[scan.faces][..., 1] > 0.5
    assert (colors[top] == (255, 0, 0)).all() and (colors[~top] == (0, 0, 255)).all()


def refusal(path):
    with pytest.raises(InkglassError) as caught:
        read_scan(path)
    message = str(caught.value)
    assert path.name in message and "\n" not in message
    return message


@pytest.mark.parametrize("name", EXPORTS)
def test_reads_what_trimesh_writes(tmp_path, name):
    BALL.export(tmp_path / name, **EXPORTS[name])
    scan = read_scan(tmp_path / name)
    np.testing.assert_allclose(scan.points[scan.faces], BALL.triangles, atol=1e-6)


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("share", [0.1, 0.3, 0.52, 0.7])
def test_a_cut_off_file_is_refused(tmp_path, name, share):
    BALL.export(path := tmp_path / name, **EXPORTS[name])
    data = path.read_bytes()
    assert "cut off" in refusal(write(path, data[: int(share * len(data))].rstrip(b"\n")))


@pytest.mark.parametrize(
    "ending",
    [
        "obj",
        "ply",
        "stl",
        "off",
        "glb",
        "pcd",
        "xyz",
        "abs",
        "bnt",
        "zip",
        "png",
        "npy",
        "heic",
        "abs.gz",
    ],
)
def test_missing_empty_and_wrong_files_are_refused(tmp_path, ending):
    path = tmp_path / f"scan.{ending}"
    assert "no such file" in refusal(path)
    assert "empty" in refusal(write(path, ""))
    assert "not a" in refusal(write(path, "Dear reader, this is a letter.\n" * 20))


@pytest.mark.parametrize("ending", ["usdz", "fbx", "spz"])
def test_other_formats_say_what_to_export(tmp_path, ending):
    assert "GLB" in refusal(write(tmp_path / f"scan.{ending}", "data"))


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "f 1 2 3 4",
        (SQUARE + "f 1 2 3 4\n").encode("utf-16"),
        SQUARE + "f -4 -3 -2 -1\nv 5 5 5\n",
        SQUARE + "vn 0 0 1\nf 1//1 2//1 3//1 4//1 # a quad\n",
        SQUARE + "vt 0 0\nf 1/1 2/1 3/1\nf 1 3 4\n",
        SQUARE + "f 1 2 \\\n 3 4\n",
        "\ufeff" + (SQUARE + "  f 1 2  3 4\n").replace("\n", "\r\n").replace(" ", "\t"),
    ],
)
def test_obj_spellings(tmp_path, text):
    assert read_scan(write(tmp_path / "a.OBJ", text)).faces.tolist() == [[0, 1, 2], [0, 2, 3]]


@pytest.mark.parametrize("face", ["1 2 9", "0 1 2", "1 2 -7"])
def test_an_index_out_of_range_is_refused(tmp_path, face):
    assert "not among" in refusal(write(tmp_path / "a.obj", f"{SQUARE}f {face}\n"))


def test_a_concave_polygon_keeps_its_area(tmp_path):
    corners = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)]
    text = "".join(f"v {x} {y} 0\n" for x, y in corners) + "f 1 2 3 4 5 6 7 8\n"
    scan = read_scan(write(tmp_path / "u.obj", text))
    assert trimesh.Trimesh(scan.points, scan.faces).area == pytest.approx(5)


@pytest.mark.parametrize("name", ["a.obj", "a.ply"])
def test_vertex_colours(tmp_path, name):
    colors = np.random.default_rng(0).integers(0, 256, (len(BALL.vertices), 3), np.uint8)
    trimesh.Trimesh(BALL.vertices, BALL.faces, vertex_colors=colors).export(tmp_path / name)
    np.testing.assert_array_equal(read_scan(tmp_path / name).colors, colors)


@pytest.mark.parametrize("named", ["my skin.png", "-s 1 1 1 my skin.png", r"C:\scans\My Skin.PNG"])
def test_obj_texture(tmp_path, named):
    write(tmp_path / "m.mtl", f"newmtl a\nmap_Kd {named}\n")
    red_over_blue().save(tmp_path / "my skin.png")
    assert_red_on_top(read_scan(write(tmp_path / "a.obj", TEXTURED)))


def test_zipped_obj(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("__MACOSX/scan/._a.obj", "junk" * 500)
        archive.writestr("scan/a.obj", TEXTURED)
        archive.writestr("scan/m.mtl", "newmtl a\nmap_Kd textures/t.png\n")
        archive.writestr("scan/textures/t.png", png(red_over_blue()))
    assert_red_on_top(read_scan(tmp_path / "a.zip"))


def test_a_mesh_reads_nothing_outside_its_folder(tmp_path):
    red_over_blue().save(outside := tmp_path / "private.png")
    (folder := tmp_path / "scan").mkdir()
    (folder / "link.png").symlink_to(outside)
    for named in "../private.png", outside, "link.png", outside.as_uri():
        write(folder / "m.mtl", f"newmtl a\nmap_Kd {named}\n")
        with pytest.warns(InkglassWarning, match="not beside"):
            assert read_scan(write(folder / "a.obj", TEXTURED)).texture is None


def test_glb_texture_and_nodes(tmp_path):
    points = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], float)
    look = trimesh.visual.TextureVisuals(points[:, :2] * 0.8 + 0.1, image=red_over_blue())
    scene = trimesh.Scene()
    move = trimesh.transformations.rotation_matrix(0.7, (0, 1, 0), (3, 0, 1))
    scene.add_geometry(trimesh.Trimesh(points, [[0, 1, 2], [0, 2, 3]], visual=look), transform=move)
    scene.export(tmp_path / "a.glb")
    scan = read_scan(tmp_path / "a.glb")
    np.testing.assert_allclose(scan.points, trimesh.transform_points(points, move), atol=1e-6)
    assert_red_on_top(scan)


def test_compressed_gltf_says_so(tmp_path):
    document = {"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}
    assert "Draco" in refusal(write(tmp_path / "a.gltf", json.dumps(document)))


def test_big_endian_ply_with_mixed_polygons_and_another_element_first(tmp_path):
    header = (
        "ply\r\nformat binary_big_endian 1.0\r\nelement camera 1\r\nproperty double focal\r\n"
        "element vertex 4\r\nproperty float x\r\nproperty float y\r\nproperty float z\r\n"
        "element face 2\r\nproperty list uchar int vertex_index\r\nproperty short flags\r\n"
        "end_header\r\n"
    )
    body = struct.pack(">d12f", 50, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0)
    body += struct.pack(">B3ihB4ih", 3, 2, 1, 0, 9, 4, 0, 1, 2, 3, 9)
    scan = read_scan(write(tmp_path / "a.ply", header.encode() + body))
    assert scan.faces.tolist() == [[2, 1, 0], [0, 1, 2], [0, 2, 3]]
    assert scan.points[2].tolist() == [1, 1, 0]


def test_ply_triangle_strips(tmp_path):
    header = "ply\nformat ascii 1.0\nelement vertex 4\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
    text = header + SQUARE.replace("v ", "") + "8 0 1 3 2 -1 2 1 0\n"
    faces = read_scan(write(tmp_path / "a.ply", text)).faces
    assert faces.tolist() == [[0, 1, 3], [1, 3, 2], [2, 1, 0]]


def test_the_first_version_of_gltf(tmp_path):
    corners = np.eye(4, dtype="<f4")[:3] + 1
    document = {
        "scenes": {"s": {"nodes": ["n"]}},
        "nodes": {"n": {"meshes": ["m"]}},
        "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}, "material": "x"}]}},
        "accessors": {
            "a": {
                "bufferView": "v",
                "byteStride": 16,
                "componentType": 5126,
                "count": 3,
                "type": "VEC3",
            }
        },
        "bufferViews": {"v": {"buffer": "b", "byteLength": 48}},
        "buffers": {"b": {"uri": "a.bin"}},
    }
    write(tmp_path / "a.bin", corners.tobytes())
    scan = read_scan(write(tmp_path / "a.gltf", json.dumps(document)))
    np.testing.assert_array_equal(scan.points[scan.faces[0]], corners[:, :3])


def test_a_bad_number_is_named(tmp_path):
    assert "'3.1+e2'" in refusal(write(tmp_path / "a.obj", "v 1 2. 3.1+e2\n" + SQUARE))


@pytest.mark.parametrize("name", ["bunny.obj", "ict_neutral.obj", "carved_head_rangemap.ply"])
def test_real_meshes_agree_with_trimesh(shared, name):
    path = shared / "data" / "scans" / name
    scan, theirs = read_scan(path), trimesh.load_mesh(path, process=False)
    assert len(scan.faces) == len(theirs.faces)
    assert trimesh.Trimesh(scan.points, scan.faces).area == pytest.approx(theirs.area, rel=1e-3)
