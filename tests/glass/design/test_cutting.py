import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import Point, Polygon, box

from inkglass.glass.design.curves import fit_cubics
from inkglass.glass.design.cutting import SLIVER, piece_faults, survey
from inkglass.glass.design.network import resampled
from inkglass.glass.design.rules import working_rules
from inkglass.glass.panel import flatten, flatten_all

SQUARE = box(0, 0, 80, 80)


def wedge(degrees):
    half = 90 * np.tan(np.radians(degrees / 2))
    return Polygon([(0, 0), (90, -half), (90, half)])


def slotted(depth):
    return SQUARE - shapely.LineString([(40, -10), (40, depth - 10)]).buffer(10)


@pytest.mark.parametrize(
    ("piece", "faults"),
    [
        (SQUARE, []),
        (Point(0, 0).buffer(6), []),
        (Point(0, 0).buffer(5), ["too small"]),
        (box(0, 0, 90, 5), ["too small"]),
        (wedge(25), []),
        (wedge(12), ["sliver"]),
        (SQUARE - Point(40, 40).buffer(10), ["hole"]),
        (SQUARE - box(40, 40, 90, 90), ["tight inside curve"]),
        (SQUARE - Polygon([(0, 0), (40, 10), (80, 0)]), []),
        (SQUARE - Point(40, 0).buffer(4), ["tight inside curve"]),
        (slotted(11), []),
        (slotted(13), ["deep bay"]),
        (SQUARE - Point(40, -10).buffer(48.5) - Point(40, 90).buffer(48.5), ["neck"]),
        (Polygon([(0, 0), (50, 50), (50, 0), (0, 50)]), ["self-crossing"]),
    ],
)
def test_faults_of_known_shapes(piece, faults):
    assert piece_faults(piece) == faults


def test_limits_and_the_gap_change_the_verdict():
    assert piece_faults(slotted(30), "saw") == piece_faults(wedge(5), "none") == []
    assert "deep bay" in piece_faults(slotted(11), "beginner")
    assert piece_faults(box(0, 0, 60, 7)) == []
    assert piece_faults(box(0, 0, 60, 7), gap_mm=1.6) == ["too small"]


@pytest.mark.parametrize("width", [1.2, 1.5])
def test_a_tail_is_a_sliver_at_the_edge_as_well_as_within(width):
    piece = shapely.orient_polygons(
        Polygon(
            [(0, 0), (94, 0), (94, width), (88, width + 0.2), (80, width + 8), (40, 60), (0, 60)]
        )
    )
    points = resampled(shapely.get_coordinates(piece))[:-1].copy()
    for rules in working_rules("hand"):
        assert survey(points, np.arange(len(points)), rules)[0] & SLIVER


@given(st.integers(0, 999))
def test_fitted_cubics_stay_near_their_line_and_are_few(seed):
    turning = np.random.default_rng(seed).uniform(-0.12, 0.12, 6).repeat(15)
    line = (1.5 * np.cumsum(np.exp(1j * np.cumsum(turning)))).view(float).reshape(-1, 2)
    controls = fit_cubics(line, 0.05)
    assert np.array_equal(controls[[0, -1]], line[[0, -1]]) and len(controls) < len(line) / 2
    assert (
        shapely.distance(shapely.points(line), shapely.LineString(flatten(controls))).max() < 0.08
    )


def test_flattening_together_agrees_with_flattening_apart():
    chains = [np.random.default_rng(n).uniform(0, 50, (3 * n + 1, 2)) for n in (1, 3, 2)]
    for chain, line in zip(chains, flatten_all(chains), strict=True):
        assert np.array_equal(line, flatten(chain))
        assert np.array_equal(line[[0, -1]], chain[[0, -1]])
