import numpy as np
import pytest

from inkglass.glass.library import colours
from inkglass.glass.library.families import FAMILIES
from inkglass.glass.library.glass import Glass
from inkglass.glass.library.library import load_library
from inkglass.glass.library.texture import pour_swatches


def test_there_are_more_swatches_than_the_papers_each_with_its_own_code():
    glasses = list(load_library().glasses)
    assert len({glass.code for glass in glasses}) == len(glasses) >= 2489
    assert {glass.family for glass in glasses} >= {
        "cathedral", "opalescent", "streaky", "wispy", "ring mottle",
        "hammered", "ripple", "water", "seedy", "granite",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("index", "code", "name", "colour"),
    [
        (0, "CA001", "navy cathedral", (35, 50, 82)),
        (1238, "ST104", "violet streaky", (87, 61, 216)),
        (5399, "SO450", "black solid opal", (0, 0, 0)),
    ],
)
def test_a_code_keeps_its_glass(index, code, name, colour):
    glass = load_library().glasses[index]
    assert (glass.code, glass.name) == (code, name)
    assert glass.colour == pytest.approx(colour, abs=1)
    assert Glass.model_validate_json(glass.model_dump_json()) == glass


def distance_to_nearest(srgb, means):
    return np.linalg.norm(colours.lab_from_srgb(srgb)[:, None] - means, axis=2).min(axis=1)


def test_the_palette_reaches_every_colour_and_every_skin():
    means = load_library().means
    errors = distance_to_nearest(np.random.default_rng(0).integers(0, 256, (1000, 3)), means)
    assert errors.mean() < 3 and errors.max() < 9
    skins = np.linspace((58, 36, 28), (250, 222, 200), 24) + np.sin(np.linspace(0, np.pi, 24))[
        :, None
    ] * (22, -4, -22)
    assert distance_to_nearest(skins.astype(int), means).max() < 3


@pytest.mark.parametrize("index", range(120, 120 + len(FAMILIES)))
def test_a_sheet_has_its_stated_colour_and_no_repeat(index):
    glass = load_library().glasses[index]
    colour, surface = (maps[0] for maps in pour_swatches([glass.source], 600, 2.0))
    mean = ((colour[..., :3] / 255) ** 2).mean(axis=(0, 1))
    assert np.linalg.norm(colours.lab_from_linear(mean) - load_library().means[index]) < 1.5
    for field in colour[..., :3].sum(axis=2, dtype=float), surface[..., 1].astype(float):
        power = np.abs(np.fft.rfft2(field - field.mean(), (1200, 1200))) ** 2
        likeness = np.fft.irfft2(power)[:300, :300]
        likeness = likeness / np.outer(*[np.arange(600, 300, -1) / 600] * 2) / likeness[0, 0]
        likeness[:25, :60] = 0
        assert likeness.max() < 0.45


def test_oklab_has_its_published_values_and_an_inverse():
    lab = colours.lab_from_srgb(np.array([[255, 255, 255], [255, 0, 0], [0, 0, 255]]))
    published = [[1, 0, 0], [0.628, 0.2249, 0.1258], [0.452, -0.0325, -0.3115]]
    assert lab / (100, 200, 200) == pytest.approx(np.array(published), abs=1e-3)
    srgb = np.random.default_rng(1).integers(0, 256, (200, 3))
    back = colours.srgb_from_linear(colours.linear_from_lab(colours.lab_from_srgb(srgb)))
    assert np.abs(back - srgb).max() <= 1
