import warnings

import cv2
import numpy as np
import pytest
from PIL import Image

from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.images import read_image
from inkglass.glass.library import folder
from inkglass.glass.library.cropping import crop_to_glass
from inkglass.glass.library.library import load_library
from inkglass.glass.library.stock_list import read_stock_list

TEAL = 30, 140, 150


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(folder.platformdirs, "user_cache_path", lambda _: cache)


def sheet(colour=TEAL, height=200, width=300):
    streaks = 12 * np.sin(np.arange(height) / 4)[:, None, None]
    return np.clip(np.full((height, width, 3), colour) + streaks, 0, 255).astype(np.uint8)


def on_table(glass, table=(150, 105, 65), label=False, corners=None):
    glass, (height, width) = glass.copy(), glass.shape[:2]
    if label:
        glass[height // 12 : height // 4, width // 12 : width // 3] = 250
        cv2.putText(glass, "B-12", (width // 10, height // 5), 0, height / 450, (0, 0, 0))
    own = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    corners = np.float32(corners or [[130, 70], [560, 125], [515, 420], [85, 365]])
    wood = np.full((480, 640, 3), table) + 10 * np.sin(np.arange(640) / 3)[:, None]
    wood = np.clip(wood, 0, 255).astype(np.uint8)
    warp = cv2.getPerspectiveTransform(own, corners)
    return cv2.warpPerspective(glass, warp, (640, 480), wood, borderMode=cv2.BORDER_TRANSPARENT)


@pytest.mark.parametrize("table", [(150, 105, 65), (245, 245, 245), (20, 20, 20)])
@pytest.mark.parametrize("label", [False, True])
def test_a_photo_is_cropped_away_from_table_and_label(table, label):
    glass, size = crop_to_glass(on_table(sheet(), table, label))
    assert np.abs(glass.astype(int) - TEAL).max() < 25
    assert size == pytest.approx((433, 298), rel=0.04)
    assert glass.shape[0] * glass.shape[1] > 0.55 * 433 * 298


def test_a_sheet_that_runs_out_of_the_photo_is_cropped_too():
    corners = [[90, 60], [700, 80], [700, 520], [70, 520]]
    glass, _ = crop_to_glass(on_table(sheet(), corners=corners))
    assert np.abs(glass.astype(int) - TEAL).max() < 25


def test_bare_glass_stays_whole_and_is_turned_along_its_grain():
    glass, size = crop_to_glass(np.ascontiguousarray(sheet().swapaxes(0, 1)))
    assert glass.shape == (200, 300, 3) and size == (300, 200)


def test_a_mirrored_lamp_is_painted_out_and_white_streaks_are_kept():
    glare, streaky = sheet(), sheet()
    cv2.ellipse(glare, (60, 50), (22, 9), 30, 0, 360, (255, 255, 255), -1)
    assert crop_to_glass(glare)[0][..., 0].max() < TEAL[0] + 20
    streaky[np.arange(200) % 40 == 20] = 250
    assert np.array_equal(crop_to_glass(streaky)[0], streaky)


def test_real_sheets_stay_whole_and_are_found_on_a_table(shared):
    found = []
    for path in sorted((shared / "data" / "glass").iterdir())[::2]:
        photo = read_image(path)
        assert crop_to_glass(photo)[0].size == photo.size, path.name
        size = crop_to_glass(on_table(photo, (70, 72, 78)))[1]
        found.append(sorted(size) == pytest.approx([298, 433], rel=0.08))
    assert np.mean(found) > 0.9


def test_a_folder_takes_names_scale_and_prices_from_its_list(tmp_path):
    Image.fromarray(on_table(sheet())).save(tmp_path / "IMG_0412.JPG")
    Image.fromarray(sheet((200, 30, 40))).save(tmp_path / "ruby_water.png")
    (tmp_path / "._ruby_water.png").write_bytes(b"resource fork")
    (tmp_path / "stock.csv").write_text(
        "File,Name,Size,Price\nimg_0412.jpg,Lagoon,40x60cm,$18.50\n"
    )
    lagoon, ruby = load_library(tmp_path).glasses
    assert (lagoon.name, lagoon.sheet_mm, lagoon.price) == ("Lagoon", (600, 400), 18.5)
    assert lagoon.source.width_mm == pytest.approx(0.93 * 600, rel=0.01)
    assert lagoon.colour == pytest.approx(TEAL, abs=4)
    assert (ruby.name, ruby.price, ruby.source.width_mm) == ("ruby water", None, 304.8)


def test_a_changed_photo_is_noticed_and_an_unchanged_one_is_not_cropped_again(
    tmp_path, monkeypatch
):
    Image.fromarray(sheet()).save(tmp_path / "a.bmp")
    first = folder.read_folder(tmp_path)
    with monkeypatch.context() as patch:
        patch.delattr(folder, "crop_to_glass")
        assert folder.read_folder(tmp_path) == first
    Image.fromarray(sheet((200, 30, 40))).save(tmp_path / "a.bmp")
    (changed,) = folder.read_folder(tmp_path)
    assert changed.code == first[0].code and changed.colour[0] > 190


def test_an_unreadable_photo_is_named_and_skipped(tmp_path):
    (tmp_path / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    Image.new("RGB", (3, 3)).save(tmp_path / "speck.png")
    with (
        warnings.catch_warnings(action="ignore"),
        pytest.raises(InkglassError, match="no readable"),
    ):
        folder.read_folder(tmp_path)
    Image.fromarray(sheet()).save(tmp_path / "good.png")
    with pytest.warns(InkglassWarning) as said:
        assert [glass.name for glass in folder.read_folder(tmp_path)] == ["good"]
    assert "broken.jpg" in str(said[0].message) and "speck.png" in str(said[1].message)
    with pytest.raises(InkglassError, match="no such folder"):
        folder.read_folder(tmp_path / "absent")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,name,size,price\na.jpg,Crème,12x16in,1234.5\n", "utf-8"),
        ('File Name,Name,Sheet size,Price ($)\r\n'
         'a.jpg,Crème,"12"" x 16""","$1,234.50"\r\n', "utf-8-sig"),
        ("My glass;;;;\n\nPhoto;Name;Width (cm);Height (cm);Cost\n"
         "a.jpg;Crème;30,48;40,64;1.234,50 €\n;;;;\n", "cp1252"),
        ("sep=;\nprice;name;file;size (inches)\n1 234,5;Crème;a.jpg;12 \u00d7 16\n", "utf-8"),
        ("file\tname\twidth_mm\theight_mm\tprice\na.jpg\tCrème\t304.8\t406.4\t1234.50\n", "utf-16"),
    ],
)  # fmt: skip
def test_a_list_reads_the_same_however_a_spreadsheet_saved_it(tmp_path, text, encoding):
    (tmp_path / "s.csv").write_bytes(text.encode(encoding))
    (row,) = read_stock_list(tmp_path / "s.csv")
    assert (row.file, row.name, row.price) == ("a.jpg", "Crème", 1234.5)
    assert row.sheet_mm == pytest.approx((304.8, 406.4))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a.jpg,12x16,5", "line 2: '12 x 16' needs mm, cm or in"),
        ('a.jpg,12x16in,"1,234"', "line 2: '1,234' could be thousands or decimals"),
        ("a.jpg,12x16in,12,50", "line 2 has more cells"),
        ("a.jpg,12in,5", "not a width and a height"),
        ("a.jpg,12x16in,ask", "'ask' is not a price"),
        ("a.jpg,12x16in,#DIV/0!", "not a price"),
        ("a.jpg,12x16in,-3", "not a price"),
        ("a.jpg,1x1mm,3", "from 10 mm to 5 m"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_line(tmp_path, row, message):
    (tmp_path / "s.csv").write_text(f"file,size,price\n{row}\n")
    with pytest.raises(InkglassError, match=message):
        read_stock_list(tmp_path / "s.csv")
