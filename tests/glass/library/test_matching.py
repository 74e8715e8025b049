import numpy as np
import pytest
from sample_panel import plain_glass

from inkglass.errors import InkglassError
from inkglass.glass.library import colours, gabor, palette
from inkglass.glass.library.library import Library, load_library
from inkglass.glass.library.matching import choose_glass, soft_histogram
from inkglass.glass.library.settings import MatchingSettings
from inkglass.glass.library.texture import pour_swatches
from inkglass.glass.presets import PRESETS

PAPER = PRESETS["classic"].matching


def stripes(*srgb, side=24):
    labels = np.repeat(np.arange(len(srgb)), side)[None].repeat(2 * side, axis=0)
    return np.array(srgb, np.uint8)[labels], labels


def lab_of(glasses):
    return colours.lab_from_srgb(np.array([glass.colour for glass in glasses]))


def small_library(*srgb):
    return Library([plain_glass(str(n), str(n), colour) for n, colour in enumerate(srgb)])


def test_soft_bins_let_near_colours_intersect_and_far_ones_less():
    centre = np.array([50.0, 0, 0])
    histograms = soft_histogram(centre + np.array([0, 1, 6, 20])[:, None, None] * [1, 0, 0], centre)
    shared = np.minimum(histograms, histograms[0]).sum(axis=1)
    assert shared[0] == pytest.approx(1, abs=0.01)
    assert shared[1] > 0.85 > shared[2] > 0.3 > 0.05 > shared[3]


@pytest.mark.parametrize(("scale", "cycles"), [(0, 0.4), (1, 0.2), (2, 0.1), (3, 0.05)])
def test_a_grating_excites_its_own_scale_whichever_way_it_runs(scale, cycles):
    grating = np.tile(10 * np.cos(2 * np.pi * cycles * np.arange(40)), (40, 1))
    across, down = gabor.swatch_features(np.stack([grating, grating.T]))
    assert across.argmax() == scale * gabor.ORIENTATIONS
    assert across.max() == pytest.approx(5, rel=0.02)
    assert down[:: gabor.ORIENTATIONS] == pytest.approx(across[:: gabor.ORIENTATIONS], abs=0.05)


def test_an_edge_between_flat_regions_is_not_texture():
    labels = stripes((0,) * 3, (9,) * 3)[1]
    assert gabor.region_features(80.0 * labels, labels, 2).max() < 1e-3


def test_texture_decides_between_glasses_of_one_colour():
    flat = plain_glass("flat", "flat", (90, 140, 70))
    flat = flat.replace(source={"relief_strength": 0})
    streaky = flat.replace(
        code="streaky", source={"colours": [(40, 90, 30), flat.colour, (150, 190, 130)]}
    )
    photo, labels = stripes(flat.colour, flat.colour, side=60)
    photo[:, 60:] = np.tile(pour_swatches([streaky.source], 60, 3.0)[0][0, ..., :3], (2, 1, 1))
    chosen = choose_glass(photo, labels, Library([flat, streaky]), PAPER.replace(by_texture=1))
    assert [glass.code for glass in chosen] == ["flat", "streaky"]


def test_the_seed_picks_among_three():
    photo, labels = stripes((40, 120, 200))
    picks = [choose_glass(photo, labels, None, PAPER, seed)[0] for seed in range(24)]
    assert len(set(picks)) == 3
    assert picks[5] == choose_glass(photo, labels, None, PAPER, 5)[0]
    assert np.linalg.norm(lab_of(picks) - colours.lab_from_srgb(photo[0, 0]), axis=1).max() < 8


def test_a_small_library_never_makes_a_brown_dog_green():
    library = small_library((120, 75, 40), (60, 130, 50), (40, 70, 190), (230, 60, 120), (245,) * 3)
    photo, labels = stripes((130, 88, 52), (70, 120, 60))
    for seed in range(8):
        assert [g.code for g in choose_glass(photo, labels, library, seed=seed)] == ["0", "1"]
    assert len({choose_glass(photo, labels, library, PAPER, seed)[0] for seed in range(8)}) > 1


@pytest.mark.parametrize("most", [1, 3, 8, 24])
def test_the_palette_is_limited_and_keeps_light_dark_order(most):
    tones = np.random.default_rng(2).permutation(np.linspace(0.15, 1, 40))
    photo, labels = stripes(*(tones[:, None] * (250, 170, 90)).astype(int), side=6)
    chosen = choose_glass(photo, labels, settings=MatchingSettings(colors=most))
    assert min(most, 6) <= len(set(chosen)) <= most
    steps = np.diff(tones)
    assert (np.diff(lab_of(chosen)[:, 0]) * np.sign(steps))[np.abs(steps) > 0.05].min() >= 0


def test_the_subject_does_not_share_a_glass_with_its_ground():
    library = small_library((200, 150, 100), (172, 120, 70), (30, 60, 200), (250, 250, 250))
    photo, labels = stripes((215, 165, 115), (190, 140, 90), (215, 165, 115))
    settings = MatchingSettings(luminosity=0)
    chosen = choose_glass(photo, labels, library, settings, importance=np.array([1, 3, 1.0]))
    assert [glass.code for glass in chosen] == ["0", "1", "0"]


def test_dull_colours_gain_chroma_and_greys_stay_grey():
    dull = colours.lab_from_srgb(
        np.array([(90, 100, 70), (110, 90, 70), (128, 128, 128), (250,) * 3])
    )
    lit = palette.luminous(dull, np.ones(4), np.ones(4))
    assert (colours.polar(lit)[1][:2] > 1.4 * colours.polar(dull)[1][:2]).all()
    # Grey gets no more than a trace of blue, and white stays white.
    assert abs(lit[2, 1]) < 0.1 and -3 < lit[2, 2] <= 0 and colours.polar(lit)[1][3] < 0.5


@pytest.mark.parametrize("skin", [(245, 205, 180), (198, 134, 90), (96, 60, 42)])
def test_a_face_gets_plain_opal_of_its_own_hue(skin):
    photo, labels = stripes(skin, (250, 250, 250))
    face = choose_glass(photo, labels, calm=np.array([True, False]))[0]
    assert face.family in ("solid opal", "opalescent")
    hues = colours.polar(np.vstack([lab_of([face]), colours.lab_from_srgb(np.array(skin))]))[2]
    assert np.ptp(hues) < 14


def test_a_region_with_no_pixels_still_gets_a_glass_and_bad_labels_are_refused():
    photo, labels = stripes((200, 30, 30), (30, 30, 200))
    assert len(choose_glass(photo, 2 * labels, load_library(), importance=np.ones(4))) == 4
    for wrong in labels[1:], labels - 5:
        with pytest.raises(InkglassError, match="labels"):
            choose_glass(photo, wrong)
    with pytest.raises(InkglassError, match="each region"):
        choose_glass(photo, labels, importance=np.ones(1))
