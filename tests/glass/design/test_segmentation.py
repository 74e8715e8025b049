import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import color, data, measure

from inkglass.errors import InkglassError
from inkglass.glass.design.merging import merge_by_histogram
from inkglass.glass.design.regions import Borders, absorb_small, connected
from inkglass.glass.design.segmentation import MAX_STEPS, SETTLED, mean_shift, segment, to_luv


def plain_mean_shift(colours, spatial_radius, colour_radius):
    rows, columns = np.indices(colours.shape[:2])
    modes = np.empty(colours.shape)
    for start in np.ndindex(colours.shape[:2]):
        (y, x), colour = start, colours[start].astype(float)
        for _ in range(MAX_STEPS):
            near = (rows - y) ** 2 + (columns - x) ** 2 <= spatial_radius**2
            near &= ((colours - colour) ** 2).sum(axis=2) <= colour_radius**2
            dy, dx = round((rows[near] - y).mean()), round((columns[near] - x).mean())
            shift = colours[near].mean(axis=0) - colour
            y, x, colour = y + dy, x + dx, colour + shift
            if shift @ shift / colour_radius**2 + (dx**2 + dy**2) / spatial_radius**2 < SETTLED:
                break
        modes[start] = colour
    return modes


@pytest.mark.parametrize("spatial_radius", [3, 7, 9])
def test_the_fast_mean_shift_finds_the_plain_ones_modes(spatial_radius):
    colours = to_luv(data.chelsea()[90:125, 150:191])
    plain = plain_mean_shift(colours, spatial_radius, 6)
    exact = mean_shift(colours, spatial_radius, 6, share_within=0)
    assert np.mean(np.linalg.norm(exact - plain, axis=2) < 0.01) > 0.995
    shared = mean_shift(colours, spatial_radius, 6)
    assert np.mean(np.linalg.norm(shared - plain, axis=2) < 3) > 0.93


def test_luv_agrees_with_scikit_image():
    colours = np.random.default_rng(0).integers(0, 256, (20, 20, 3), dtype=np.uint8)
    assert np.abs(to_luv(colours) - color.rgb2luv(colours)).max() < 0.1


def test_noisy_patches_come_back_whole_and_specks_are_absorbed():
    truth = np.add.outer(np.arange(90) // 45 * 2, np.arange(120) // 60)
    image = np.array([[200, 40, 40], [40, 160, 60], [50, 60, 200], [230, 220, 90]])[truth]
    image[10:18, 10:18] = 150, 20, 20
    image = image + np.random.default_rng(1).normal(0, 2, image.shape)
    assert np.array_equal(segment(image.clip(0, 255).astype(np.uint8)), truth)


def test_regions_are_connected_and_no_smaller_than_the_papers_minimum():
    labels = segment(data.coffee())
    assert labels.shape == data.coffee().shape[:2]
    assert np.bincount(labels.ravel()).min() >= 150
    assert measure.label(labels + 1, connectivity=1).max() == labels.max() + 1


def test_a_large_image_gets_labels_of_its_own_size():
    image = np.zeros((1500, 2000, 3), np.uint8)
    image[:, 1000:] = 255
    assert np.array_equal(segment(image), image[..., 0] // 255)


@pytest.mark.parametrize("shape", [(1, 1), (1, 500), (500, 1), (2, 3)])
def test_tiny_images_are_one_region(shape):
    assert np.array_equal(segment(np.full(shape, 90, np.uint8)), np.zeros(shape))


def test_a_radius_of_nothing_is_refused():
    with pytest.raises(InkglassError, match="radius"):
        segment(np.zeros((4, 4), np.uint8), spatial_radius=0)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 12))
def test_connected_regions_agree_with_scikit_image(seed, height, width):
    values = np.random.default_rng(seed).integers(0, 3, (height, width))
    assert np.array_equal(connected(values), measure.label(values + 1, connectivity=1) - 1)


def test_a_small_region_joins_the_neighbour_nearest_in_colour():
    labels = np.repeat([[0, 0, 0, 1, 2, 2, 2]], 2, axis=0)
    colours = np.array([10.0, 70.0, 90.0])[labels]
    assert absorb_small(labels, colours, 3)[0].tolist() == [0, 0, 0, 1, 1, 1, 1]


def test_borders_are_measured_in_pixel_sides():
    borders = Borders.of(np.array([[0, 0, 1], [0, 0, 1], [2, 2, 2]]), np.full((3, 3), 2.0))
    found = zip(borders.first, borders.second, borders.length, borders.strength, strict=True)
    assert list(found) == [(0, 1, 2, 4), (0, 2, 2, 4), (1, 2, 1, 2)]


def test_merging_goes_by_histogram_and_not_by_mean_colour():
    labels = np.repeat(np.arange(60)[None] // 20, 20, axis=0)
    chequers = np.indices((20, 60)).sum(axis=0) % 2
    lightness = np.where(labels == 2, 50, np.where(chequers, 20, 80))
    lightness[:4, :20] = 20  # The first is now darker, on average, than the other two.
    luv = cv2.merge([lightness.astype(np.float32), *np.zeros((2, 20, 60), np.float32)])
    assert merge_by_histogram(labels, luv, 2)[0, ::20].tolist() == [0, 0, 1]


@pytest.mark.parametrize("count", [1, 7, 40])
def test_merging_stops_at_the_count(count):
    merged = merge_by_histogram(segment(data.coffee()), to_luv(data.coffee()), count)
    assert measure.label(merged + 1, connectivity=1).max() == merged.max() + 1 == count
