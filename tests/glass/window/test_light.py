import cv2
import numpy as np
import pytest
from PIL import Image
from sample_panel import grid_panel, plain_glass

from inkglass.errors import InkglassError
from inkglass.glass.window.bake import build_window
from inkglass.glass.window.catalogue import sheet_panel
from inkglass.glass.window.scenes import SCENE_NAMES, load_scene
from inkglass.glass.window.settings import Lighting


def pane(opacity, relief_strength=0, colour=(150, 150, 150)):
    recipe = {"opacities": (opacity,) * 3, "relief": "hammered", "relief_strength": relief_strength}
    return build_window(sheet_panel(plain_glass("G", "", colour).replace(source=recipe), 200), 200)


def lit(window, **lighting):
    return np.asarray(window.render(Lighting(**lighting)), float)


@pytest.fixture
def red_beside_blue(tmp_path):
    photo = Image.new("RGB", (90, 60), (220, 40, 40))
    photo.paste((40, 40, 220), (45, 0, 90, 60))
    photo.save(tmp_path / "view.png")
    return str(tmp_path / "view.png")


def test_clear_glass_shows_the_scene_and_opal_glass_glows(red_beside_blue):
    def redness(window):
        picture = lit(window, environment=red_beside_blue, sun_azimuth=90)
        return picture[..., 0] - picture[..., 2]

    clear, hammered = redness(pane(0)), redness(pane(0, 1))
    assert clear[:, :80].min() > 50 and clear[:, 120:].max() < -50
    assert np.ptp(redness(pane(1))) < 0.15 * np.ptp(clear)
    assert hammered[:, 85:95].std() > 3 * clear[:, 85:95].std()


def test_transmission_is_linear_in_light():
    def linear(**lighting):
        level = lit(pane(0, colour=(90,) * 3), environment="lightbox", bloom=0, **lighting).mean()
        return ((level / 255 + 0.055) / 1.055) ** 2.4

    assert linear(exposure=1) / linear() == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize(("azimuth", "elevation"), [(-10, 8), (12, -5)])
def test_the_sun_shows_where_it_stands(azimuth, elevation):
    grey = lit(pane(0, colour=(70,) * 3), sun_azimuth=azimuth, sun_elevation=elevation).sum(axis=2)
    row, column = np.argwhere(grey >= grey.max() - 3).mean(axis=0)
    seen = np.degrees(np.arctan(np.array([column - 100, 100 - row]) / 200 / 1.6))
    assert seen == pytest.approx((azimuth, elevation), abs=1)


def test_the_papers_lead_is_dull_blue_grey_and_finishes_differ():
    window = build_window(grid_panel(), 800)
    seam = np.s_[50:150, 198:202]
    red, green, blue = lit(window, finish="lead", gloss=0, bloom=0)[seam].mean(axis=(0, 1))
    assert 20 < red < green < blue < 80
    black, silver, copper = (lit(window, finish=f)[seam] for f in ("black", "silver", "copper"))
    assert silver.mean() > black.mean() + 30 and copper[..., 0].mean() > copper[..., 2].mean() + 20


def test_bloom_spills_light_over_the_metal():
    window = build_window(grid_panel(glasses=(plain_glass("W", "", (250,) * 3),)), 400)
    assert lit(window)[20:80, 100].mean() > lit(window, bloom=0)[20:80, 100].mean() + 4


def test_every_built_in_scene_is_different_and_night_is_lit_from_the_front():
    means = {name: lit(pane(0.1), environment=name).mean(axis=(0, 1)) for name in SCENE_NAMES}
    assert len({tuple(mean.round()) for mean in means.values()}) == 5
    assert means["sunset"][0] > means["sunset"][2] + 20
    assert lit(pane(1), environment="night").mean() > means["night"].mean() + 20


def test_an_hdr_gives_its_sun_and_its_exposure_does_not_matter(tmp_path):
    sky = np.full((128, 256, 3), 0.5, np.float32)
    sky[49:51, 30:32] = 4000
    pictures = []
    for gain in 1, 64:
        cv2.imwrite(tmp_path / f"{gain}.hdr", gain * sky)
        pictures.append(lit(pane(0.2), environment=str(tmp_path / f"{gain}.hdr")))
    assert load_scene(str(tmp_path / "1.hdr")).sun_elevation == pytest.approx(19.7, abs=1)
    assert np.abs(pictures[0] - pictures[1]).max() <= 2


def test_real_panoramas_keep_the_glass_visible(shared):
    for path in (shared / "data" / "env").iterdir():
        assert 110 < lit(pane(0.5, 1), environment=str(path)).mean() < 200


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("moon", None, "not one of daylight"),
        ("absent.hdr", None, "no such file"),
        ("empty.hdr", b"", "empty"),
        ("text.hdr", b"hello", "not a Radiance HDR"),
        ("cut.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n\2\2", "cut off"),
        ("vast.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n", "limit"),
    ],
)
def test_a_bad_environment_is_named(tmp_path, monkeypatch, capfd, name, content, message):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InkglassError, match=f"{name}.*{message}"):
        load_scene(name)
    assert not capfd.readouterr().err


def test_an_animation_moves_and_loops():
    frames = [np.asarray(frame, float) for frame in pane(0.3, 1).animate(Lighting(), 12)]
    steps = [np.abs(frames[n] - frames[n - 1]).mean() for n in range(12)]
    assert 2 < max(steps) < 2 * min(steps)
