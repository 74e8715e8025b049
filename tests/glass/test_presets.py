"""Run this file as a script to redraw the picture that holds the classic preset."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import inkglass
from inkglass.glass.presets import PRESETS, load_preset

HELD = Path(__file__).with_name("classic.png")


def classic_picture():
    y, x = np.mgrid[:240, :320]
    photo = np.full((240, 320, 3), (90.0, 150, 220))
    photo[np.hypot(x - 230, y - 70) < 40] = 250, 200, 40
    hill = y > 150 + 20 * np.sin(x / 45)
    photo[hill] = np.add((50, 130, 50), 8 * np.sin(x)[hill, None])
    photo[(abs(x - 90) < 35) & (abs(y - 140) < 40)] = 180, 50, 40
    classic = PRESETS["classic"]
    panel = inkglass.design_panel(
        photo.astype(np.uint8), classic.design, matching=classic.matching, pieces=4
    )
    return inkglass.build_window(panel, 200).render(classic.lighting)


def test_classic_keeps_its_picture():
    difference = np.abs(np.asarray(classic_picture(), int) - np.asarray(Image.open(HELD)))
    assert difference.mean() < 1


def test_a_file_changes_only_what_it_names(tmp_path):
    (tmp_path / "a.toml").write_text('base = "classic"\n[lighting]\nenvironment = "garden"\n')
    expected = PRESETS["classic"].replace(lighting={"environment": "garden"})
    assert load_preset(tmp_path / "a.toml") == expected and expected.lighting.gloss == 0


def test_a_misspelt_setting_is_named(tmp_path):
    (tmp_path / "a.toml").write_text("[matching]\ncolours = 3\n")
    with pytest.raises(inkglass.InkglassError, match=r"no setting called matching\.colours"):
        load_preset(tmp_path / "a.toml")


if __name__ == "__main__":
    classic_picture().save(HELD, optimize=True)
