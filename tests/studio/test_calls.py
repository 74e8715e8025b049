import io
import shlex
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image
from sample_panel import grid_panel

from inkglass import InkglassError
from inkglass.cli import main
from inkglass.studio import intake, works
from inkglass.studio.calls import Studio
from inkglass.studio.controls import describe_controls
from inkglass.studio.exports import EXPORTS
from inkglass.studio.works import Workspace

PORTRAIT = {
    "preset": "sketch",
    "style.tone.enabled": False,
    "style.hatch.enabled": True,
    "style.hatch.angles": [-30, 45],
    "style.lines.chaining.near_share": 0.3,
    "style.ink": "#203050",
    "style.surface.triangles": 6000,
    "view.yaw": -20,
    "view.target": [0.02, -0.03, 0],
    "plot.page": "a6",
    "seed": 3,
    "size": 96,
}
GLASS = {
    "design.pieces": 14,
    "design.width": "20cm",
    "design.crop": "0.1,0,0.9,1",
    "design.paint": False,
    "design.face": ["0.3,0.1,0.6,0.5"],
    "matching.colors": 6,
    "lighting.environment": "sunset",
    "lighting.sun_azimuth": -12.5,
    "pattern.mirror": True,
    "pattern.title": "--Mum's $HOME",
    "picture.size": 96,
    "seed": 2,
}


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    return Studio(Workspace(tmp_path_factory.mktemp("kept")))


def drop(studio, *paths, kind=None, into=None):
    upload = studio.workspace.upload("dropped")
    upload.mkdir()
    for path in paths:
        (shutil.copytree if path.is_dir() else shutil.copy)(path, upload / path.name)
    return studio.adopt("dropped", kind, into)


def opened(studio, path, changes):
    studio.change(work := drop(studio, path), changes)
    return work


@pytest.fixture(scope="module")
def prepared(studio, inputs):
    return {
        "portrait": opened(studio, inputs / "head.abs.gz", PORTRAIT),
        "glass": opened(studio, inputs / "coffee.png", GLASS),
    }


@pytest.fixture
def squares(studio, tmp_path):
    grid_panel(3, 1).save(tmp_path / "squares.panel")
    return drop(studio, tmp_path / "squares.panel")


def assert_command_writes_the_download(studio, work, label, folder, monkeypatch):
    file = studio.download(work, label)
    monkeypatch.chdir(folder)
    with pytest.raises(SystemExit) as stopped:
        main(shlex.split(studio.command(work, label)["line"])[1:])
    assert stopped.value.code == 0
    assert (folder / file["name"]).read_bytes() == file["data"]


@pytest.mark.parametrize(
    ("kind", "export"),
    [pytest.param(kind, e, id=f"{kind} {e.label}") for kind in EXPORTS for e in EXPORTS[kind]],
)
def test_each_download_is_what_its_command_writes(
    studio, prepared, inputs, kind, export, monkeypatch
):
    studio.change(prepared[kind], {"frames" if kind == "portrait" else "picture.frames": 2})
    assert_command_writes_the_download(studio, prepared[kind], export.label, inputs, monkeypatch)


def test_the_downloads_cover_every_ending_of_the_commands():
    from inkglass.glass.pattern.settings import PATTERN_ENDINGS
    from inkglass.glass.window.settings import WINDOW_ENDINGS
    from inkglass.ink.output import portrait_endings

    offered = {(e.command, e.suffix.split(".")[1]) for each in EXPORTS.values() for e in each}
    written = {"portrait": portrait_endings(None, False), "glass": WINDOW_ENDINGS}
    for command, endings in (written | {"pattern": PATTERN_ENDINGS}).items():
        assert {(command, ending[1:]) for ending in endings if ending != ".jpeg"} <= offered


@pytest.mark.parametrize("kind", EXPORTS)
def test_every_setting_has_a_control(kind):
    controls = describe_controls(kind)
    placed = [name for part in ("plain", "folded") for g in controls[part].values() for name in g]
    options = tuple(option for export in EXPORTS[kind] for option in export.options)
    left = {name for name in controls["fields"].keys() - placed if not name.startswith(options)}
    assert len(placed) == len(set(placed))
    assert left == {"preset" if kind == "portrait" else "picture.device"}


def test_after_hand_edits_the_command_starts_from_the_panel_file(
    studio, inputs, tmp_path, monkeypatch
):
    work = opened(studio, inputs / "coffee.png", GLASS)
    studio.edit(work, studio.state(work)["design"], "draw_seam", [[(0, 100), (200, 120)]])
    panel = studio.download(work, "Panel file")
    (tmp_path / panel["name"]).write_bytes(panel["data"])
    for label in "PNG", "Cutting SVG":
        assert_command_writes_the_download(studio, work, label, tmp_path, monkeypatch)


def test_several_cutting_files_come_as_one_archive(studio, squares):
    studio.change(squares, {"pattern.layout": "mats"})
    file = studio.download(squares, "Cutting SVG")
    assert file["name"] == "squares-pattern.zip"
    assert len(zipfile.ZipFile(io.BytesIO(file["data"])).namelist()) == 3


def test_undo_covers_a_setting_that_discards_edits_and_only_a_design_setting_does(studio, inputs):
    work = opened(studio, inputs / "coffee.png", GLASS)
    design = studio.state(work)["design"]
    studio.edit(work, design, "set_grain", [0, 33])
    studio.change(work, {"lighting.exposure": 1, "pattern.gap": 2})
    assert studio.plan(work)["pieces"][0]["grain"] == 33
    studio.brush(work, "detail", [(0.4, 0.4), (0.6, 0.6)], 0.1, False)
    assert studio.plan(work)["pieces"][0]["grain"] != 33
    with pytest.raises(InkglassError, match="designed afresh"):
        studio.edit(work, design, "set_grain", [0, 50])
    studio.travel(work, -1)
    assert studio.plan(work)["pieces"][0]["grain"] == 33
    studio.travel(work, 1)
    brushed = np.array(Image.open(io.BytesIO(studio.photos(work)["detail"])))
    assert (brushed[100, 150], brushed[5, 5]) == (255, 0)


def test_a_refused_change_leaves_no_step(studio, squares):
    with pytest.raises(InkglassError, match="exposure"):
        studio.change(squares, {"lighting.exposure": 99})
    assert not studio.state(squares)["canUndo"]


def test_files_go_when_their_steps_do(studio, squares, monkeypatch):
    monkeypatch.setattr(works, "MOST_STEPS", 3)
    for degrees in range(1, 6):
        studio.edit(squares, None, "set_grain", [0, degrees])
    studio.travel(squares, -9)
    assert studio.plan(squares)["pieces"][0]["grain"] == 3
    studio.edit(squares, None, "set_grain", [0, 45])
    assert len([*studio.workspace.work(squares).folder.glob("edit-*")]) == 2


def test_a_patch_is_that_part_of_the_whole_maps(studio, squares):
    def texels(part):
        return np.asarray(part["maps"]["colour_map"]["texels"]).astype(int)

    patch = studio.patch(squares, 300, (120, 30, 190, 60))["part"]
    (left, top), (height, width, _) = patch["at"], texels(patch).shape
    whole = texels(studio.maps(squares, 300))
    assert left < 120 < 190 < left + width < 300
    assert np.abs(whole[top : top + height, left : left + width] - texels(patch)).max() <= 1


def test_a_folder_of_sheets_becomes_the_library(studio, inputs, tmp_path, monkeypatch):
    (sheets := tmp_path / "my glass").mkdir()
    for name in "red", "gold", "teal":
        Image.new("RGB", (200, 150), name).save(sheets / f"{name}.jpg")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    work = opened(studio, inputs / "coffee.png", GLASS)
    assert drop(studio, sheets, into=work) == work
    assert {piece["glass"]["name"] for piece in studio.plan(work)["pieces"]} >= {"red", "gold"}
    [teal] = studio.offers(work, 0, "library", "TEA", 0)["glasses"]
    shutil.copy(inputs / "coffee.png", tmp_path)
    assert_command_writes_the_download(studio, work, "Shopping list", tmp_path, monkeypatch)
    studio.edit(work, studio.state(work)["design"], "set_glass", [0, "library", teal["code"]])
    assert studio.plan(work)["pieces"][0]["glass"]["name"] == "teal"


def test_a_drop_finds_its_job(studio, inputs, tmp_path):
    rows, columns = np.mgrid[:60, :80]
    Image.fromarray((900 + rows + columns).astype(np.uint16)).save(tmp_path / "depth.png")
    grain = np.random.default_rng(0).integers(1, 65536, (60, 80), np.uint16)
    Image.fromarray(grain).save(tmp_path / "grey.png")
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for paths, kind, name in (
        ([tmp_path / "depth.png"], "portrait", "depth.png"),
        ([tmp_path / "grey.png"], "glass", "grey.png"),
        ([inputs / "coffee.png", tmp_path / "a.obj"], "portrait", "a.obj"),
    ):
        state = studio.state(drop(studio, *paths))
        assert (state["kind"], state["name"]) == (kind, name)


@pytest.mark.parametrize("name", ["a.png", "a.ply", "a.panel", "a.hdr", "a.docx"])
def test_a_bad_file_is_named_and_leaves_nothing(tmp_path, name):
    studio = Studio(Workspace(tmp_path / "kept"))
    (tmp_path / name).write_text("not what it says")
    with pytest.raises(InkglassError) as refusal:
        drop(studio, tmp_path / name)
    assert studio.workspace.without_own_paths(refusal.value).startswith(f"{name}: ")
    assert not [path for path in studio.workspace.folder.rglob("*") if path.is_file()]


def test_a_file_on_the_command_line_resumes_its_work_until_it_changes(studio, tmp_path):
    grid_panel(2, 1).save(path := tmp_path / "mine.panel")
    work = intake.open_file(studio.workspace, path)
    studio.edit(work, None, "merge_pieces", [0, 1])
    assert len(studio.plan(intake.open_file(studio.workspace, path))["pieces"]) == 1
    grid_panel(4, 1).save(path)
    assert len(studio.plan(intake.open_file(studio.workspace, path))["pieces"]) == 4
