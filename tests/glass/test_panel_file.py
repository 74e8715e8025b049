import json
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_panel import BLUE, PAINT, RED, grid_panel

from inkglass.errors import InkglassError
from inkglass.glass.panel import Metal, Paint, Panel, Piece, Seam, Wash
from inkglass.glass.panel_file import read_panel

PHOTO = np.uint8(np.indices((30, 40, 3)).sum(axis=0) * 3)
PANEL = grid_panel(
    bulge_mm=17.3, paint=PAINT, photo=PHOTO, unit="in", metal=Metal("came", 5, 8, 1.6)
)


def assert_same(first, second):
    """Field by field, so that a field which the file leaves out is noticed."""
    if isinstance(first, Panel | Seam | Piece | Paint | Wash):
        for field in fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, tuple):
        for pair in zip(first, second, strict=True):
            assert_same(*pair)
    else:
        assert np.array_equal(first, second) if isinstance(first, np.ndarray) else first == second


@pytest.fixture
def saved(tmp_path):
    PANEL.save(tmp_path / "a.panel")
    return tmp_path / "a.panel"


def edit(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members["panel.json"])
    change(index)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"panel.json": json.dumps(index)}).items():
            archive.writestr(name, data)


@pytest.mark.parametrize("panel", [PANEL, grid_panel(1, 1)])
def test_a_panel_reopens_exactly_and_saves_to_the_same_bytes(panel, tmp_path):
    panel.save(tmp_path / "a.panel")
    reopened = read_panel(tmp_path / "a.panel")
    assert_same(panel, reopened)
    reopened.save(tmp_path / "b.panel")
    assert (tmp_path / "a.panel").read_bytes() == (tmp_path / "b.panel").read_bytes()


def test_a_version_1_file_still_opens():
    panel = read_panel(Path(__file__).with_name("version_1.panel"))
    assert (panel.width_mm, panel.height_mm, panel.unit) == (400, 300, "in")
    assert panel.metal == Metal("came", 5, 8, 1.6)
    assert [piece.polygon.area for piece in panel.pieces] == pytest.approx([1e4] * 12, abs=1)
    assert [piece.glass.name for piece in panel.pieces] == [RED.name, BLUE.name] * 6
    assert panel.pieces[0].glass.source == RED.source
    assert (panel.pieces[3].grain_degrees, panel.pieces[3].sheet_offset_mm) == (60, (3, 2.5))
    assert_same(panel.paint, PAINT)
    assert np.array_equal(panel.photo, PHOTO)


def test_pictures_hold_pixels_and_nothing_else(saved):
    png, chunks = zipfile.ZipFile(saved).read("photo.png")[8:], set()
    while png:
        chunks.add(png[4:8])
        png = png[12 + int.from_bytes(png[:4]) :]
    assert chunks == {b"IHDR", b"IDAT", b"IEND"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda index: index.update(version=2, seams="anything"), "newer inkglass, as version 2"),
        (lambda index: index.update(format="other"), "not a panel file"),
        (lambda index: index.update(width_mm=float("nan")), "width_mm"),
        (lambda index: index.update(width_mm=40), "stated size"),
        (lambda index: index.update(photo="../../elsewhere.png"), "picture is missing"),
        (lambda index: index["pieces"][0].update(glass=9), "glass is missing"),
        (lambda index: index["pieces"][0].update(id=1), "share an id"),
        (lambda index: index["seams"].pop(5), "do not join up"),
        (lambda index: index["seams"][0].update(left=99), "lacks a piece"),
        (lambda index: index["seams"][0]["controls"].append([1, 1]), "cubics"),
        (lambda index: index["seams"][3]["controls"].reverse(), "loose"),
        (lambda index: index["washes"][0].update(box_mm=[5, 5, 5, 9]), "covers nothing"),
        (lambda index: index["glasses"][1]["source"].update(jpeg="AAAA"), "picture"),
    ],
)
def test_a_damaged_panel_is_refused_with_its_cause(change, cause, saved):
    edit(saved, change)
    with pytest.raises(InkglassError, match=rf"a\.panel: .*{cause}"):
        read_panel(saved)


@given(data=st.data())
def test_a_cut_off_file_is_refused(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("cut") / "a.panel"
    PANEL.save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))])
    with pytest.raises(InkglassError, match=r"empty|cut off"):
        read_panel(path)
