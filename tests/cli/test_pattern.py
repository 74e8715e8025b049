import ezdxf
import numpy as np
import pytest
from PIL import Image
from sample_panel import grid_panel

from inkglass.cli import main


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["pattern", *map(str, arguments)])
    return stop.value.code


@pytest.fixture
def panel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grid_panel().save("bird.panel")
    return "bird.panel"


def test_a_photo_becomes_outlines_of_the_size_asked_for(tmp_path):
    quarters = np.uint8([[(200, 30, 30), (30, 30, 200)], [(240, 220, 60), (20, 120, 40)]])
    Image.fromarray(quarters.repeat(60, 0).repeat(80, 1)).save(tmp_path / "photo.png")
    flags = "--pieces", 12, "--width", "16in", "--gap", 0
    assert run(tmp_path / "photo.png", *flags, "-o", tmp_path / "p.dxf") == 0
    outlines = ezdxf.readfile(tmp_path / "p.dxf").modelspace().query('*[layer=="CUT"]')
    points = [point for outline in outlines for point in outline.vertices()]
    assert np.ptp(points, axis=0) == pytest.approx((406.4, 304.8), abs=0.1)


def test_the_default_is_a_new_pdf_named_after_the_input(panel, capsys):
    assert run(panel) == run(panel) == 0
    assert capsys.readouterr().out.split() == ["bird.pdf", "bird-2.pdf"]


def test_every_file_written_is_listed(panel, tmp_path, capsys):
    assert run(panel, "--layout", "mats", "--spacing", "0.1in", "-o", "a.svg", "-o", "a.csv") == 0
    listed = capsys.readouterr().out.split()
    assert "a-mat-02.svg" in listed
    assert sorted(listed) == sorted(path.name for path in tmp_path.glob("a*"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--gap", "-1"], "gap"),
        (["--gap", "wide"], "gap"),
        (["--page", "a9"], "page"),
        (["--sheet", "12in"], "not a size"),
        (["-o", "a.png"], "must end in"),
    ],
)
def test_a_bad_flag_gets_one_line(flags, cause, panel, capsys):
    assert run(panel, *flags) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
