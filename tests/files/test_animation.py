import sys

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from inkglass.errors import InkglassError
from inkglass.files.animation import ANIMATION_ENDINGS, write_animation

COLOURS = [(200, 30, 40), (20, 160, 60), (30, 40, 210), (255, 255, 255), (0, 0, 0), (90, 90, 90)]


def frames(size=(63, 41)):
    return (Image.new("RGB", size, colour) for colour in COLOURS)


def played(path):
    """Each frame's middle pixel, and the length in seconds."""
    if path.suffix == ".webp":
        pairs = [
            (frame.convert("RGB").getpixel((20, 20)), frame.info["duration"])
            for frame in ImageSequence.Iterator(Image.open(path))
        ]
        return [colour for colour, _ in pairs], sum(ms for _, ms in pairs) / 1000
    with av.open(path) as video:
        pixels = [frame.to_ndarray(format="rgb24")[20, 20] for frame in video.decode(video=0)]
        return pixels, video.duration / av.time_base


@pytest.mark.parametrize("ending", ANIMATION_ENDINGS)
def test_frames_come_back_in_order_colour_and_time(ending, tmp_path):
    write_animation(frames(), tmp_path / f"a{ending}", fps=30)
    colours, seconds = played(tmp_path / f"a{ending}")
    assert np.abs(np.array(colours, int) - COLOURS).max() <= 5
    assert seconds == pytest.approx(0.2, abs=0.005)


@pytest.mark.parametrize("ending", [".gif", ".webp"])
def test_it_loops_for_ever(ending, tmp_path):
    write_animation(frames(), tmp_path / f"a{ending}")
    assert Image.open(tmp_path / f"a{ending}").info["loop"] == 0


def test_transparency_is_kept_or_becomes_white_paper(tmp_path):
    clear = [Image.new("RGBA", (32, 32), (0, 0, 0, alpha)) for alpha in (0, 128)]
    for ending in ANIMATION_ENDINGS:
        write_animation(clear, tmp_path / f"a{ending}")
    assert Image.open(tmp_path / "a.webp").getpixel((5, 5))[3] == 0
    for name in ("a.gif", "a.mp4"):
        assert np.array(played(tmp_path / name)[0])[:, 0] == pytest.approx([255, 127], abs=3)


@pytest.mark.parametrize("ending", ANIMATION_ENDINGS)
@pytest.mark.parametrize(
    ("bad", "fps", "cause"),
    [
        ([], 25, "at least one frame"),
        ([*frames(), *frames((8, 8))], 25, "one size"),
        ([*frames()], 0, "fps"),
    ],
)
def test_bad_frames_leave_no_file(bad, fps, cause, ending, tmp_path):
    with pytest.raises(InkglassError, match=cause):
        write_animation(bad, tmp_path / f"a{ending}", fps)
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InkglassError, match=r'pip install "\.\[video\]"'):
        write_animation(frames(), tmp_path / "a.mp4")
