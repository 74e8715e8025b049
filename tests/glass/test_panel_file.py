import json
import random
import struct
import tracemalloc
import warnings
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
from inkglass.glass.pattern.writer import write_pattern
from inkglass.glass.window.output import save_window
from inkglass.glass.window.settings import OutputSettings

PHOTO = np.uint8(np.indices((30, 40, 3)).sum(axis=0) * 3)
PANEL = grid_panel(
    bulge_mm=17.3,
    paint=PAINT,
    photo=PHOTO,
    unit="in",
    metal=Metal("came", 5, 8, 1.6),
    photo_box=(0.1, 0, 0.9, 1),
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


@pytest.mark.parametrize(
    ("text", "method", "stated_size", "cause"),
    [
        (b" " * 1000, zipfile.ZIP_DEFLATED, 2**31, "limit of 100 MB"),
        (b" " * 50_000_000, zipfile.ZIP_DEFLATED, 1000, "CRC"),
        (b" " * 1000, zipfile.ZIP_BZIP2, 1000, "repacked"),
        (b"[]," * 10**6, zipfile.ZIP_DEFLATED, 3 * 10**6, "values"),
        (b"[" * 10**5, zipfile.ZIP_DEFLATED, 10**5, "not a readable panel"),
    ],
    ids=["huge", "lying", "bzip2", "many values", "deep"],
)
def test_a_small_file_cannot_ask_for_much_memory(text, method, stated_size, cause, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.panel", "w", method) as archive:
        archive.writestr("panel.json", text)
    data = bytearray((tmp_path / "a.panel").read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, stated_size)
    (tmp_path / "a.panel").write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(InkglassError, match=cause):
            read_panel(tmp_path / "a.panel")
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


ODD_VALUES = [
    0,
    1,
    -1,
    2,
    11,
    0.5,
    1e-9,
    99,
    250,
    -300,
    9e4,
    2**31,
    None,
    "",
    "a\0<&",
    [],
    {},
    True,
]


def mutate(index, chance):
    """Change, drop or repeat one value, at any depth."""
    holder, key = (
        index,
        chance.choices(list(index), [len(str(v)) ** 0.5 for v in index.values()])[0],
    )
    while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.97:
        holder = holder[key]
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    action = chance.random()
    if action < 0.08:
        del holder[key]
    elif action < 0.16 and isinstance(holder, list):
        holder.insert(key, chance.choice(holder))
    else:
        holder[key] = chance.choice(ODD_VALUES[:11] if action < 0.85 else ODD_VALUES)


def fuzz(seed, folder):
    """Whether a mutated panel opened. It must be refused clearly, or serve for every output."""
    chance, path = random.Random(seed), folder / "a.panel"
    PANEL.save(path)
    if seed % 8:
        edit(path, lambda index: [mutate(index, chance) for _ in range(1 + seed % 2)])
    else:
        data = bytearray(path.read_bytes())
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
    try:
        panel = read_panel(path)
        with warnings.catch_warnings(action="ignore"):
            for ending in "png", "svg", "glb", "panel":
                save_window(panel, folder / f"b.{ending}", None, OutputSettings(size=64))
            write_pattern(panel, folder / f"c.{chance.choice(['pdf', 'svg', 'csv'])}")
    except InkglassError:
        return False
    return True


def test_a_mutated_panel_is_refused_or_usable(tmp_path):
    assert 5 < sum(fuzz(seed, tmp_path) for seed in range(60)) < 55
