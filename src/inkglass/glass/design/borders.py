"""A border of plain strips round a finished design, mitred at the corners."""

from itertools import pairwise

import numpy as np
import shapely
from shapely import Polygon

from inkglass.arrays import Floats
from inkglass.errors import InkglassError
from inkglass.glass.design.network import OUTSIDE, Network, resampled, turns
from inkglass.glass.design.outlines import CORNER, Rim
from inkglass.glass.design.rules import limit_scale, working_rules


def within_border(outline: Polygon, width_mm: float, limits: str, scale: float) -> Polygon:
    """What a border leaves for the picture. A design length is `scale` millimetres."""
    rules = working_rules(limits)[1]
    narrowest_mm = np.ceil((2 * (rules.radius + rules.inset) + 0.5) * limit_scale(limits))
    if width_mm < narrowest_mm:
        raise InkglassError(f"a border under {narrowest_mm:.0f} mm could not be cut")
    width = width_mm / scale
    inner = outline.buffer(-width - 8, join_style="mitre").buffer(8, join_style="mitre")
    if outline.convex_hull.area > 1.001 * outline.area:
        raise InkglassError("a suncatcher has no border: choose a shape for the panel as well")
    if inner.is_empty or not isinstance(inner, Polygon):
        raise InkglassError("the border is so wide that it leaves no room for the picture")
    return inner


def joints(inner: Polygon, count: int, longest: float) -> Floats:
    """Where about `count` strips meet, as lengths along the `inner` outline's rim."""
    rim = Rim(inner)
    length = rim.ring.length
    corners = rim.along[1:-1][np.abs(turns(rim.points)) > CORNER]
    corners = corners[(corners > -1e-6) & (corners < length - 1e-6)]
    stops = [*corners, corners[0] + length] if len(corners) else [0, length]
    strip = np.clip(length / max(count, 6), 25, 0.7 * longest)
    runs = [
        np.linspace(a, b, max(1, round((b - a) / strip)), endpoint=False)
        for a, b in pairwise(stops)
    ]
    return rim.at(np.concatenate(runs))


def add_border(network: Network, outline: Polygon, joints: Floats) -> list[int]:
    """Fill the space between the network and `outline` with strips. Returns their faces."""
    ring = network.faces[OUTSIDE][0][::-1]
    points = network.points[ring]
    stops = np.unique(np.linalg.norm(points - joints[:, None], axis=2).argmin(axis=1))
    sides = np.roll(points, -1, axis=0) - points
    sides /= np.linalg.norm(sides, axis=1, keepdims=True)
    outward = (sides[stops] + sides[stops - 1])[:, ::-1] * [1, -1]
    rim = Rim(outline)
    rays = shapely.linestrings(np.stack([points[stops], points[stops] + 1e4 * outward], axis=1))
    along = rim.locate(
        np.array(
            [
                shapely.get_coordinates(hit)[0]
                for hit in np.asarray(shapely.intersection(rays, rim.ring))
            ]
        )
    )
    spokes = [
        network.add_points(resampled(np.array([points[stop], foot]))[1:])
        for stop, foot in zip(stops, rim.at(along), strict=True)
    ]
    first, edge = max(network.faces) + 1, []
    for this in range(len(stops)):
        after = (this + 1) % len(stops)
        outer = network.add_points(rim.stretch(along[this], along[after])[1:-1])
        inner = np.roll(ring, -stops[this])[: (stops[after] - stops[this]) % len(ring) + 1]
        network.faces[first + this] = [
            np.concatenate([spokes[this], outer, spokes[after][::-1], inner[::-1]])
        ]
        edge += [spokes[this][-1:], outer]
    network.faces[OUTSIDE] = [np.concatenate(edge)[::-1]]
    return list(range(first, first + len(stops)))
