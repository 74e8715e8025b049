import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

from inkglass.glass.design.designer import design_panel
from inkglass.glass.design.network import OUTSIDE, trace
from inkglass.glass.design.reduction import reduce_seams
from inkglass.glass.design.regions import connected
from inkglass.glass.panel import flatten


def random_labels(seed):
    return connected(np.random.default_rng(seed).integers(0, 3, (9, 11)))


@given(st.integers(0, 999))
def test_traced_faces_have_their_regions_areas(seed):
    labels = random_labels(seed)
    network = trace(labels)
    areas = [network.area(face) for face in range(labels.max() + 1)]
    assert areas == np.bincount(labels.ravel()).tolist()
    assert network.area(OUTSIDE) == -labels.size


@given(st.integers(0, 999))
def test_reduced_seams_keep_their_ends_and_never_cross(seed):
    network = trace(random_labels(seed))
    chains, _ = network.chains()
    lines = [network.points[chain.nodes] for chain in chains]
    curves = reduce_seams(lines, [chain.is_edge for chain in chains], 1.5)
    for line, curve in zip(lines, curves, strict=True):
        assert np.array_equal(line[[0, -1]], curve[[0, -1]])
    cells = shapely.polygonize([shapely.LineString(flatten(curve)) for curve in curves])
    assert len(cells.geoms) == len(network.faces) - 1
    assert cells.area == pytest.approx(99)


def test_a_staircase_becomes_one_straight_cubic():
    stairs = np.cumsum([(0, 0), *[(1, 0), (0, 1)] * 20], axis=0).astype(float)
    assert np.allclose(reduce_seams([stairs], [False], 1)[0], np.linspace((0, 0), (20, 20), 4))


def test_the_classic_preset_keeps_its_geometry():
    panel = design_panel(data.coffee(), preset="classic", pieces=60)
    areas = np.sort([piece.polygon.area for piece in panel.pieces])
    assert len(areas) == 60
    assert all(piece.polygon.is_valid for piece in panel.pieces)
    assert areas.sum() == pytest.approx(500 * 500 * 400 / 600)
    assert not panel.paint
    lead_mm = sum(shapely.LineString(seam.polyline).length for seam in panel.seams)
    assert (len(panel.seams), lead_mm, *areas[-3:]) == pytest.approx(
        (147, 10935, 12196, 13904, 64618), rel=0.02
    )
