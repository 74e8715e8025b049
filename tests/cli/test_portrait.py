import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import inkglass
from inkglass.cli import main


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.torus(3, 1).export("ring é.obj")
    return "ring é.obj"


def run(*arguments):
    with pytest.raises(SystemExit) as caught:
        main([str(argument) for argument in arguments])
    return caught.value.code or 0


def portrait(*arguments):
    return run("portrait", "--frame", "whole", "--triangles", 5000, "--size", 120, *arguments)


def test_the_command_writes_what_the_api_draws(ring):
    flags = "--style", "pencil", "--yaw", -20, "--seed", 3, "--tone.spacing", 9
    assert portrait(ring, *flags, "-o", "a.png", "-o", "a.svg", "-o", "new/a.PDF") == 0
    surface = inkglass.prepare_surface(inkglass.read_scan(ring), frame="whole", triangles=5000)
    style = inkglass.load_style("pencil").replace(tone={"spacing": 9})
    drawing = inkglass.draw_portrait(surface, inkglass.View(yaw=-20), style, seed=3)
    assert np.array_equal(Image.open("a.png"), drawing.to_image(120))
    assert "<svg" in Path("a.svg").read_text()
    assert Path("new/a.PDF").read_bytes().startswith(b"%PDF")


def test_unnamed_outputs_replace_nothing_and_are_the_same_each_time(ring):
    assert portrait(ring) == portrait(ring) == 0
    assert Path("ring é.png").read_bytes() == Path("ring é-2.png").read_bytes()


def test_a_bad_file_among_many_fails_alone(ring, capsys):
    Path("other").mkdir()
    Path("other", ring).write_bytes(Path(ring).read_bytes())
    assert portrait(ring, "gone.ply", Path("other", ring), "-o", "all") == 1
    assert sorted(path.name for path in Path("all").glob("[!.]*")) == ["ring é-2.png", "ring é.png"]
    assert "gone.ply" in capsys.readouterr().err


def test_animations_and_plots(ring, capsys):
    assert portrait(ring, "--frames", 5, "--pitch", 20, "-o", "a.gif", "-o", "a.webp") == 0
    assert Image.open("a.gif").n_frames == Image.open("a.webp").n_frames == 5
    assert portrait(ring, "--plotter") == 0
    assert 'inkscape:label="1 outline"' in Path("ring é.svg").read_text()
    assert "lifts" in capsys.readouterr().err


@pytest.mark.parametrize("ending", ["ply", "stl", "off", "glb", "obj", "abs", "abs.gz", "docx"])
@pytest.mark.parametrize("fault", ["missing", "empty", "wrong kind", "folder"])
def test_a_bad_scan_gets_one_line_and_writes_nothing(ring, capsys, ending, fault):
    path = Path(f"bad.{ending}")
    if fault == "empty":
        path.touch()
    elif fault == "wrong kind":
        Image.new("RGB", (40, 40), "red").save(path, "JPEG")
    elif fault == "folder":
        path.mkdir()
    assert portrait(path, "-o", "a.png") == 1
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
    assert line.startswith(f"inkglass: {path}: ")
    assert not Path("a.png").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "a.bmp"], "must end in"),
        (["--style", "oil"], "not one of"),
        (["--yaw", "nan"], "finite"),
        (["--frames", 3, "-o", "a.png"], ".gif"),
        (["--frames", 0], "1 or more"),
        (["--frames", 3, "--plotter"], "cannot be animated"),
        (["--wat"], "--wat"),
        (["-o", "ring é.obj/a.png"], "cannot write"),
    ],
)
def test_bad_flags_get_one_line(ring, capsys, flags, cause):
    assert portrait(ring, *flags) == 1
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
    assert cause in line


def test_an_input_is_never_overwritten(ring, capsys):
    Image.fromarray(np.full((50, 50), 900, np.uint16)).save("depth.png")
    before = Path("depth.png").read_bytes()
    Path("link.png").hardlink_to("depth.png")
    assert (
        portrait("depth.png", "-o", "./depth.png") == portrait("depth.png", "-o", "link.png") == 1
    )
    assert "will not be overwritten" in capsys.readouterr().err
    assert Path("depth.png").read_bytes() == before


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "inkglass", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "portrait" in result.stdout
    assert " numpy\n" not in result.stderr
