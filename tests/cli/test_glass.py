import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from sample_panel import grid_panel

from inkglass.cli import main
from inkglass.glass.panel_file import read_panel


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    quarters = np.uint8([[(200, 30, 30), (30, 30, 200)], [(240, 220, 60), (20, 120, 40)]])
    Image.fromarray(quarters.repeat(60, 0).repeat(80, 1)).save("photo.png")
    Path("sheets").mkdir()
    for name, colour in zip("abcd", quarters.reshape(-1, 3), strict=True):
        Image.new("RGB", (48, 48), tuple(colour)).save(f"sheets/{name}.png")


def test_a_saved_panel_gives_the_same_picture_as_its_photo_and_so_does_a_second_run():
    flags = "--pieces", 12, "--size", 200
    assert run("glass", "photo.png", *flags, "-o", "a.png", "-o", "a.panel") == 0
    assert run("glass", "photo.png", *flags) == 0
    assert run("glass", "a.panel", "--size", 200, "-o", "b.png") == 0
    assert Path("a.png").read_bytes() == Path("photo-2.png").read_bytes()
    picture = np.asarray(Image.open("a.png"), int)
    assert np.abs(picture - np.asarray(Image.open("b.png"))).mean() < 0.1
    assert np.median(picture[10:65, 10:90], axis=(0, 1)).argmax() == 0
    assert np.median(picture[10:65, 110:190], axis=(0, 1)).argmax() == 2


def test_only_the_flags_given_override_a_preset():
    Path("mine.toml").write_text(
        '[design]\npieces = 12\npanel = "30x20cm"\nmetal = "came"\n[matching]\ncolors = 2\n'
    )
    assert (
        run("glass", "photo.png", "--preset", "mine.toml", "--width", "10in", "-o", "a.panel") == 0
    )
    panel = read_panel("a.panel")
    assert (panel.width_mm, panel.metal.kind) == (254, "came")
    assert len({piece.glass for piece in panel.pieces}) == 2


def test_a_folder_of_sheets_is_used_and_catalogued():
    flags = "--pieces", 12, "--library", "sheets", "--size", 80
    assert run("glass", "photo.png", *flags, "-o", "a.panel", "-o", "a.jpg") == 0
    assert {piece.glass.code for piece in read_panel("a.panel").pieces} == set("ABCD")
    assert run("library", "sheets", "--swatch", 40) == 0
    assert Image.open("catalogue.png").width == 4 * 44 + 4


def test_the_built_in_catalogue_has_a_row_for_each_family():
    assert run("library", "--swatch", 16, "-o", "c.png") == 0
    assert Image.open("c.png").size == (12 * 20 + 4, 12 * 47 + 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("glass absent.jpg", "absent.jpg: no such file"),
        ("glass photo.png -o photo.png", "will not be overwritten"),
        ("glass photo.png --library sheets -o sheets/a.png", "will not be overwritten"),
        ("glass a.panel --environment photo.png -o photo.png", "will not be overwritten"),
        ("glass photo.png -o a.pdf", "must end in"),
        ("glass photo.png --size 99999", "size"),
        ("glass photo.png --colors 0", "colors"),
        ("glass photo.png --seed=-1", "seed"),
        ("glass photo.png --preset gothic", "not one of default, classic"),
        ("glass photo.png --library nowhere", "no such folder"),
        ("glass a.panel --environment moon", "not one of daylight"),
        ("glass photo.png --size 5000 -o a.png -o a.html", "at most 4096"),
        ("glass photo.png --frames 900 -o a.gif", "at most 468 frames"),
        ("glass photo.png --pieces 5001", "pieces"),
        ("library --family stone", "not one of cathedral"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, message, capsys):
    grid_panel().save("a.panel")
    before = set(Path().rglob("*"))
    assert run(*arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and set(Path().rglob("*")) == before


def test_no_output_tells_where_or_how_its_photo_was_taken(tmp_path):
    exif = Image.Exif()
    exif[0x010F], exif[0x8825] = "secret maker", {1: "N", 2: (51.0, 30.0, 0.0), 18: "secret datum"}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Path("secret place").mkdir()
    source = tmp_path / "secret place/secret.jpg"
    for path in source, "sheets/e.jpg":
        Image.open("photo.png").save(path, exif=exif, comment="secret", icc_profile=profile)
    flags = "--pieces", 12, "--library", tmp_path / "sheets"
    outputs = [
        f"-o=out/a.{e}" for e in ("png", "jpg", "svg", "html", "glb", "gif", "webp", "panel")
    ]
    more = "--size", 64, "--frames", 2, "--environment", source
    assert run("glass", source, *flags, *more, *outputs) == 0
    assert run("pattern", source, *flags, *(f"-o=out/b.{e}" for e in ("pdf", "dxf", "csv"))) == 0
    with zipfile.ZipFile("out/a.panel") as archive:
        archive.extractall("out")
    for path in Path("out").iterdir():
        for trace in b"secret", b"Exif\0\0", bytes(tmp_path):
            assert trace not in path.read_bytes()
        if path.suffix in (".png", ".jpg", ".gif", ".webp"):
            assert not {"exif", "icc_profile", "xmp", "comment"} & set(Image.open(path).info)


def test_a_notebook_shows_a_panel_lit():
    picture = np.asarray(Image.open(io.BytesIO(grid_panel()._repr_png_())))
    assert picture.shape == (600, 800, 3) and picture[100, 100].argmax() == 0
