import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter

from inkglass.glass.library.graph_cut import enlarge, minimum_cut


def cost(chosen, across, down):
    return across[np.diff(chosen, axis=1)].sum() + down[np.diff(chosen, axis=0)].sum()


@given(st.integers(0, 10**6))
def test_the_cut_is_as_cheap_as_the_best_of_all_labellings(seed):
    random = np.random.default_rng(seed)
    across, down = random.integers(0, 20, (3, 3)), random.integers(0, 20, (2, 4))
    marks = random.permutation([1, 1, 2, 2] + [0] * 8).reshape(3, 4)
    chosen = minimum_cut(across, down, marks == 1, marks == 2)
    assert chosen[marks == 2].all() and not chosen[marks == 1].any()

    def labelling(free):
        labels = marks == 2
        labels[marks == 0] = free
        return labels

    best = min(cost(labelling(f), across, down) for f in itertools.product((0, 1), repeat=8))
    assert cost(chosen, across, down) == best


def blotches(height, width):
    field = gaussian_filter(np.random.default_rng(3).normal(size=(height, width, 3)), (4, 4, 0))
    return np.clip(128 + 35 * field / field.std(), 0, 255).astype(np.uint8)


def test_an_enlargement_keeps_the_colours_and_shows_no_seams():
    swatch = blotches(144, 144)
    large = enlarge(swatch, 300, 380)
    assert large.shape == (300, 380, 3)
    assert large.mean() == pytest.approx(swatch.mean(), abs=4)
    assert large.std() == pytest.approx(swatch.std(), rel=0.2)

    def sharpest(image):
        return np.quantile(np.abs(np.diff(image.astype(int), axis=1)), 0.999)

    assert sharpest(large) < 1.3 * sharpest(swatch) < 0.5 * sharpest(np.tile(swatch, (2, 3, 1)))
    assert np.array_equal(large, enlarge(swatch, 300, 380))


@pytest.mark.parametrize("shape", [(24, 24), (24, 500), (90, 31)])
def test_a_flat_swatch_of_any_shape_stays_flat(shape):
    assert (enlarge(np.full((*shape, 3), 77, np.uint8), 100, 120) == 77).all()
