"""Debian's assimp-testmodels: meshes as many exporters write them, and some broken on purpose."""

from pathlib import Path

import pytest
import trimesh

import inkglass

MODELS = Path("/usr/share/assimp/models")
ENDINGS = {".obj", ".ply", ".stl", ".off", ".gltf", ".glb"}

pytestmark = [
    pytest.mark.skipif(not MODELS.is_dir(), reason="assimp-testmodels is not installed"),
    pytest.mark.filterwarnings("ignore"),
]


def test_every_model_is_read_or_refused_in_one_line():
    paths = [path for path in sorted(MODELS.rglob("*")) if path.suffix.lower() in ENDINGS]
    read = 0
    for path in paths:
        try:
            scan = inkglass.read_scan(path)
        except inkglass.InkglassError as error:
            assert path.name in str(error) and "\n" not in str(error)
        else:
            read += 1
            assert scan.faces is None or scan.faces.max(initial=0) < len(scan.points)
    assert read > 0.7 * len(paths)


@pytest.mark.parametrize(
    "name",
    [
        "OBJ/spider.obj",
        "OBJ/cube_with_vertexcolors.obj",
        "OFF/Wuson.off",
        "PLY/cube_binary.ply",
        "STL/Spider_ascii.stl",
        "STL/3DSMaxExport.STL",
        "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf",
        "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
    ],
)
def test_models_have_the_area_that_trimesh_finds_and_can_be_drawn(name):
    scan = inkglass.read_scan(MODELS / name)
    ours = trimesh.Trimesh(scan.points, scan.faces, process=False)
    theirs = trimesh.load_scene(MODELS / name, skip_materials=True).to_mesh()
    assert ours.area == pytest.approx(theirs.area, rel=1e-3)
    surface = inkglass.prepare_surface(scan, subject="object", triangles=10_000)
    assert len(inkglass.draw_portrait(surface).strokes.ids) > 20
