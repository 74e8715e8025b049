import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from inkglass import InkglassError, read_image
from inkglass.files.images import write_image
from inkglass.files.outputs import writing

PIXELS = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)
# How the stored pixels of each EXIF orientation are made from an upright picture.
STORED = {
    1: PIXELS, 2: PIXELS[:, ::-1], 3: PIXELS[::-1, ::-1], 4: PIXELS[::-1],
    5: PIXELS.swapaxes(0, 1), 6: np.rot90(PIXELS), 7: PIXELS[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90(PIXELS, -1),
}  # fmt: skip


@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED[orientation]).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(read_image(tmp_path / "a.png"), PIXELS)


def test_sixteen_bit_grey_keeps_its_tones(tmp_path):
    Image.fromarray(np.uint16([[0, 32896, 65535]])).save(tmp_path / "a.png")
    assert read_image(tmp_path / "a.png")[0, :, 0].tolist() == [0, 128, 255]


def test_arrays_of_any_kind_and_alpha_only_where_it_matters():
    opaque = np.dstack([PIXELS, np.full((6, 9), 255, np.uint8)])
    for same in PIXELS / 255, PIXELS.astype(np.uint16) * 257, opaque, Image.fromarray(PIXELS):
        assert np.array_equal(read_image(same), PIXELS)
    opaque[0, 0, 3] = 0
    assert np.array_equal(read_image(opaque), opaque)
    for bad in np.zeros(5), np.zeros((0, 4)), PIXELS * 1.0, np.full((2, 2), np.nan):
        with pytest.raises(InkglassError):
            read_image(bad)


def test_a_large_photo_may_come_back_smaller_but_not_too_small(tmp_path):
    Image.new("RGB", (3000, 2000), "teal").save(tmp_path / "a.jpg")
    height, width, _ = read_image(tmp_path / "a.jpg", enough_pixels=100_000).shape
    assert 100_000 <= height * width < 400_000


@pytest.mark.parametrize(("side", "cause"), [(30_000, "limit of 250 MP"), (9000, "less than its")])
def test_a_lying_header_is_refused_unread(tmp_path, side, cause):
    Image.new("L", (1, 1)).save(tmp_path / "a.png")
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(InkglassError, match=cause):
        read_image(tmp_path / "a.png")


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "heic", "avif", "tiff", "bmp", "gif"])
def test_a_file_that_is_cut_off_is_refused(tmp_path, ending):
    pillow_heif.register_heif_opener()
    path = tmp_path / f"a.{ending}"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (96, 96, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InkglassError, match=path.name):
        read_image(path)


def test_a_cut_off_phone_photo_is_not_filled_in_with_green(shared, tmp_path):
    whole = (shared / "data/formats/iphone13_display_p3.heic").read_bytes()
    (tmp_path / "a.heic").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InkglassError, match="cut off"):
        read_image(tmp_path / "a.heic")


def test_colour_profiles_are_applied(shared):
    wheel = read_image(shared / "data/formats/icc_red_at_12_oclock.jpg")
    assert wheel[60:140, 380:420].mean(axis=(0, 1)).argmax() == 0


def test_jpeg_puts_transparency_on_white(tmp_path):
    write_image(Image.new("RGBA", (8, 8)), tmp_path / "a.JPG")
    assert read_image(tmp_path / "a.JPG").min() > 250


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "a.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), writing(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_huge_image_is_shrunk_in_strips_that_join_up(tmp_path, monkeypatch):
    picture = Image.fromarray(np.tile(PIXELS, (9, 7, 1))[:53]).quantize(16)
    picture.save(tmp_path / "a.png", transparency=3)
    expected = Image.open(tmp_path / "a.png").convert("RGBA").reduce(4)
    monkeypatch.setattr("inkglass.files.images._STRIP_PIXELS", 600)
    assert np.array_equal(read_image(tmp_path / "a.png", enough_pixels=200), expected)


@pytest.mark.parametrize("ending", ["jpg", "tiff", "webp", "heic", "avif"])
def test_each_format_is_turned_upright_once(tmp_path, ending):
    pillow_heif.register_heif_opener()
    upright = np.uint8([[0, 80, 160], [240, 200, 40]]).repeat(32, 0).repeat(32, 1)
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = Image.fromarray(np.rot90(upright)).convert("RGB")
    stored.save(tmp_path / f"a.{ending}", exif=exif.tobytes())
    assert np.abs(read_image(tmp_path / f"a.{ending}")[..., 1] - upright.astype(int)).mean() < 3


def test_damaged_exif_does_not_spoil_a_photo(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "a.png", exif=b"Exif\0\0not a TIFF header")
    assert np.array_equal(read_image(tmp_path / "a.png"), PIXELS)


def test_postscript_is_never_run(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "a.jpg", "EPS")
    with pytest.raises(InkglassError, match="not an image"):
        read_image(tmp_path / "a.jpg")


def test_every_real_format_opens(shared):
    pictures = {path.name: read_image(path) for path in (shared / "data/formats").iterdir()}
    upright = pictures["exif_orientation_1.jpg"].astype(int)
    for n in range(2, 9):
        assert np.abs(pictures[f"exif_orientation_{n}.jpg"] - upright).mean() < 4
    assert pictures["iphone13_display_p3.heic"].shape == (4032, 3024, 3)
    assert pictures["linear_rec2020_16bit.png"].mean() > 170
    assert pictures["cmyk.jpg"][:40].mean(axis=(0, 1)).argmax() == 2  # the sky
    assert pictures["pngsuite_tbbn3p08.png"][0, 0, 3] == 0
