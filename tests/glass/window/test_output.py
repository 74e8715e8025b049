import io
import json
import shutil
import struct
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from PIL import Image
from sample_panel import BLUE, PAINT, RED, grid_panel

from inkglass.errors import InkglassError
from inkglass.glass.panel import Metal
from inkglass.glass.window.output import save_window
from inkglass.glass.window.settings import OutputSettings

ROOT = Path(__file__).parents[3]
SMALL = OutputSettings(size=160)
VALIDATE = """
require("gltf-validator").validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[1])))
  .then((report) => console.log(JSON.stringify(report.issues)))
"""


@pytest.mark.parametrize(
    ("name", "frames", "expected"),
    [("a.PNG", 3, 1), ("a.webp", None, 1), ("a.webp", 3, 3), ("a.gif", 4, 4)],
)
def test_the_ending_and_frames_choose_a_still_or_an_animation(tmp_path, name, frames, expected):
    save_window(grid_panel(), tmp_path / name, settings=SMALL.replace(frames=frames))
    with Image.open(tmp_path / name) as picture:
        assert (picture.size, picture.n_frames) == ((160, 120), expected)


def test_a_size_that_cannot_be_tiled_is_refused(tmp_path):
    with pytest.raises(InkglassError, match="at most 4096"):
        save_window(grid_panel(), tmp_path / "a.html", settings=OutputSettings(size=9000))
    assert not list(tmp_path.iterdir())


def test_svg_is_true_size_in_the_glasses_colours_and_names_stay_text(tmp_path):
    if not shutil.which("rsvg-convert"):
        pytest.skip("rsvg-convert is not installed")
    named = RED.replace(name="<b>&\x07ruby")
    save_window(grid_panel(glasses=(named, BLUE), paint=PAINT), tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").findtext(".//{*}title") == "1: R1 <b>&ruby"
    command = ["rsvg-convert", "--dpi-x=25.4", "--dpi-y=25.4", tmp_path / "a.svg"]
    picture = Image.open(io.BytesIO(subprocess.check_output(command))).convert("RGB")
    assert picture.size == pytest.approx((400, 300), abs=1)
    assert [picture.getpixel(at) for at in ((250, 50), (350, 50))] == [RED.colour, BLUE.colour]
    dark = (200, 50), (3, 150), (24, 30), (30, 60), (127, 25)
    assert max(max(picture.getpixel(at)) for at in dark) < 50


@pytest.fixture(params=["foil", "came"])
def glb(tmp_path, request):
    panel = grid_panel(bulge_mm=20, paint=PAINT, metal=Metal(request.param))
    save_window(panel, tmp_path / "a.glb", settings=SMALL)
    return tmp_path / "a.glb"


def test_glb_is_true_size_with_a_solid_pane_and_raised_metal(glb):
    parts = trimesh.load(glb).geometry.values()
    glass, metal = sorted(parts, key=lambda mesh: mesh.extents[2])
    assert metal.extents[:2] == pytest.approx((0.4, 0.3), abs=1e-4)
    assert metal.bounds[1, 2] > glass.bounds[1, 2] + 0.0005 and metal.volume > 0
    assert glass.volume == pytest.approx(0.397 * 0.297 * 0.003, rel=0.01)
    corner = np.argmax(glass.vertices @ (-1, 1, 0))
    top_left = trimesh.visual.uv_to_color(
        glass.visual.uv[[corner]] + (0.1, -0.02), glass.visual.material.baseColorTexture
    )
    assert top_left[0, :3].tolist() == pytest.approx(RED.colour, abs=12)
    data = glb.read_bytes()
    material = json.loads(data[20:][: struct.unpack_from("<I", data, 12)[0]])["materials"][0]
    assert material["extensions"]["KHR_materials_ior"] == {"ior": 1.52}
    assert {"KHR_materials_transmission", "KHR_materials_volume"} < set(material["extensions"])


def test_glb_is_clean_in_the_khronos_validator(glb):
    if not (ROOT / "node_modules" / "gltf-validator").is_dir():
        pytest.skip("run npm install for gltf-validator")
    command = ["node", "--input-type=commonjs", "-e", VALIDATE, glb]
    issues = json.loads(subprocess.check_output(command, cwd=ROOT))
    assert issues["numErrors"] == issues["numWarnings"] == 0, issues["messages"]
