import numpy as np
import pytest
import shapes

from inkglass.ink.lines.curves import zero_crossings
from inkglass.ink.lines.extension import extend
from inkglass.ink.polylines import arc_lengths


def traced(field):
    surface = shapes.relief(lambda x, y: 0 * x, 40)
    curves = zero_crossings(surface, field(*surface.mesh.vertices.T[:2]))
    along, _ = arc_lengths(curves.starts, curves.sample(surface.mesh.vertices))
    return surface, curves, along, np.zeros(len(along), bool), np.ones(len(along), bool)


@pytest.mark.parametrize("rings", [0, 1, 2, 3, 6])
@pytest.mark.parametrize("slope", [0.03, 0.6, -1.1])
def test_extension_reaches_exactly_k_rings(rings, slope):
    surface, curves, along, reliable, allowed = traced(lambda x, y: y - slope * x - 0.0071)
    middle = len(along) // 2
    reliable[middle : middle + 2] = True
    kept = extend(surface, curves, along, reliable, allowed, rings)

    crossed = [frozenset(curves.ends[i : i + 2].ravel()) for i in range(len(along) - 1)]
    triangles = [frozenset(face) for face in surface.mesh.faces]
    region = {crossed[middle]}
    for _ in range(rings):
        corners = frozenset().union(*region)
        region = {triangle for triangle in triangles if triangle & corners}
    assert list(kept[:-1] & kept[1:]) == [triangle in region for triangle in crossed]


def test_extension_stops_where_the_line_is_hidden():
    surface, curves, along, reliable, allowed = traced(lambda x, y: y - 0.0071)
    reliable[40], allowed[43] = True, False
    kept = extend(surface, curves, along, reliable, allowed, rings=10)
    assert kept[30:43].all()
    assert not kept[43:].any()


def test_extension_by_length_runs_through_the_start_of_a_loop():
    surface, curves, along, reliable, allowed = traced(lambda x, y: np.hypot(x, y) - 0.31)
    reliable[2] = True
    kept = extend(surface, curves, along, reliable, allowed, rings=0, reach=0.2)
    apart = np.abs(along - along[2])
    assert np.array_equal(kept, np.minimum(apart, along[-1] - apart) < 0.2)
