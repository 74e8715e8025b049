"""The planar map that a design is drawn in: shared points, and rings of them round each face.

Seams are polylines here, so cutting a face, merging two or moving a point is a few array
operations, and neighbours always agree. They become Béziers once the design is done.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely

from inkglass.arrays import Floats, Ints
from inkglass.jit import kernel

OUTSIDE = -1
SPACING = 1.5  # between nodes, in design lengths

Place = tuple[int, int]
"""Which of a face's rings, and how far round it."""
Routes = dict[int, list[list[int]]]
"""Each face's rings as chain numbers, inverted (~) where the ring runs against the chain."""


@dataclass(frozen=True)
class Chain:
    """The nodes of one seam, from junction to junction, and the faces on each hand (y down)."""

    nodes: Ints
    left: int
    right: int

    @property
    def is_edge(self) -> bool:
        return OUTSIDE in (self.left, self.right)


@dataclass
class Network:
    points: Floats
    """(N, 2). Some may no longer be on any ring."""
    faces: dict[int, list[Ints]]
    """Rings of nodes with the face on their right: clockwise round it, then round each hole."""
    parents: dict[int, int] = field(default_factory=dict)
    """For each face that came from a cut, the traced face that it was part of."""

    def origin(self, face: int) -> int:
        return self.parents.get(face, face)

    def add_points(self, points: Floats) -> Ints:
        self.points = np.concatenate([self.points, points])
        return np.arange(len(self.points) - len(points), len(self.points))

    def area(self, face: int) -> float:
        return sum(signed_area(self.points[ring]) for ring in self.faces[face])

    def sides(self) -> Ints:
        """(E, 2): each pair of consecutive nodes, once."""
        rings = [ring for face_rings in self.faces.values() for ring in face_rings]
        starts, ends = np.concatenate(rings), np.cumsum([len(ring) for ring in rings])
        following = np.arange(1, len(starts) + 1)
        following[ends - 1] = np.append(0, ends[:-1])
        pairs = np.stack([starts, starts[following]], axis=1)
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def cut(self, face: int, start: Place, end: Place, between: Ints) -> list[list[Ints]]:
        """The rings that a new seam through the nodes `between` would leave.

        That is two faces, or one if the seam leads to an island.
        """
        rings = self.faces[face]
        others = [ring for number, ring in enumerate(rings) if number not in (start[0], end[0])]
        first, second = (rolled(rings[number], index) for number, index in (start, end))
        if start[0] != end[0]:
            joined = np.concatenate([first, first[:1], between, second, second[:1], between[::-1]])
            return [[joined, *others] if 0 in (start[0], end[0]) else [*others, joined]]
        steps = (end[1] - start[1]) % len(first)
        halves = [
            np.concatenate([first[: steps + 1], between[::-1]]),
            np.concatenate([second[: len(first) - steps + 1], between]),
        ]
        if not others:
            return [[half] for half in halves]
        halves.sort(key=lambda half: -signed_area(self.points[half]))
        inner = shapely.polygons(self.points[halves[0]])
        within = [shapely.contains_xy(inner, *self.points[ring[0]]) for ring in others]
        apart = [ring for ring, inside in zip(others, within, strict=True) if not inside]
        return [
            [halves[0], *(ring for ring, inside in zip(others, within, strict=True) if inside)],
            [halves[1], *apart] if start[0] == 0 else [*apart, halves[1]],
        ]

    def chains(self) -> tuple[list[Chain], Routes]:
        """Every seam once, and the faces in terms of them."""
        rings = [(face, ring) for face, face_rings in self.faces.items() for ring in face_rings]
        degree = np.bincount(np.concatenate([r for _, r in rings]), minlength=len(self.points))
        chains: list[Chain] = []
        routes: Routes = {face: [] for face in self.faces}
        awaited: dict[tuple[int, int], int] = {}
        for face, ring in rings:
            stops = np.flatnonzero(degree[ring] > 2).tolist() or [int(ring.argmin())]
            twice = np.concatenate([ring, ring])
            routes[face].append(route := [])
            for start, end in zip(stops, [*stops[1:], stops[0] + len(ring)], strict=True):
                nodes = twice[start : end + 1]
                number = awaited.pop((nodes[0], nodes[1]), None)
                if number is None:
                    awaited[nodes[-1], nodes[-2]] = len(chains)
                    route.append(len(chains))
                    chains.append(Chain(nodes, OUTSIDE, face))
                else:
                    route.append(~number)
                    chains[number] = Chain(chains[number].nodes, face, chains[number].right)
        return chains, routes

    def redraw(self, ends: Ints, lines: Sequence[Floats], routes: Routes) -> list[Ints]:
        """Give each chain a new polyline between its (C, 2) junctions. Returns their new nodes."""
        used, junctions = np.unique(ends, return_inverse=True)
        firsts = len(used) + np.cumsum([0, *(len(line) - 2 for line in lines)])
        self.points = np.concatenate([self.points[used], *(line[1:-1] for line in lines)])
        paths = [np.arange(first - 1, after + 1) for first, after in pairwise(firsts.tolist())]
        for path, (start, end) in zip(paths, junctions.tolist(), strict=True):
            path[0], path[-1] = start, end
        self.faces = {
            face: [
                np.concatenate([paths[n][:-1] if n >= 0 else paths[~n][:0:-1] for n in route])
                for route in face_routes
            ]
            for face, face_routes in routes.items()
        }
        return paths

    def respace(self, faces: set[int]) -> None:
        """Even out the seams between `faces` wherever easing has bunched or spread the nodes."""
        chains, routes = self.chains()
        lines = [self.points[chain.nodes] for chain in chains]
        sides = self.sides()
        steps = np.hypot(*(self.points[sides[:, 0]] - self.points[sides[:, 1]]).T)
        uneven = np.zeros(len(self.points), bool)
        uneven[sides[(steps < 0.5 * SPACING) | (steps > 1.5 * SPACING)]] = True
        for n, chain in enumerate(chains):
            if {chain.left, chain.right} <= faces and uneven[chain.nodes[1:-1]].any():
                bends = np.abs(turns(lines[n]))
                peaks = bends >= np.convolve(bends, [1, 0, 1], "full")[1:-1]
                corners = np.flatnonzero((peaks & (bends > 0.5))[1:-1]) + 2
                lines[n] = respaced(lines[n], corners)
        self.redraw(np.array([chain.nodes[[0, -1]] for chain in chains]), lines, routes)

    def merged(self, one: int, other: int) -> list[Ints]:
        """The rings that two faces would have without the seams between them."""
        rings = self.faces[one] + self.faces[other]
        steps = {step for r in rings for step in zip(r.tolist(), rolled(r).tolist(), strict=True)}
        onward: dict[int, list[int]] = {}
        for start, end in sorted(steps):
            if (end, start) not in steps:
                onward.setdefault(start, []).append(end)
        joined = []
        for node in list(onward):
            ring = []
            while onward[node]:
                ring.append(node)
                node = onward[node].pop()
            if ring:
                joined.append(np.array(ring))
        return sorted(joined, key=lambda ring: -signed_area(self.points[ring]))


def rolled(ring: Ints, first: int = 1) -> Ints:
    return np.concatenate([ring[first:], ring[:first]])


def signed_area(points: Floats) -> float:
    """Positive when clockwise with y down."""
    x, y = points[:, 0], points[:, 1]
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1]) / 2


def lengths_along(line: Floats) -> Floats:
    along = np.zeros(len(line))
    steps = line[1:] - line[:-1]
    np.cumsum(np.hypot(steps[:, 0], steps[:, 1]), out=along[1:])
    return along


def resampled(line: Floats, least_steps: int = 2) -> Floats:
    """A polyline with the same ends, and nodes evenly spaced along it."""
    along = lengths_along(line)
    steps = max(least_steps, round(along[-1] / SPACING))
    at = np.arange(steps + 1) * (along[-1] / steps)
    even = np.interp(at, along, np.ascontiguousarray(line).view(complex)[:, 0])
    return np.asarray(even).view(float).reshape(-1, 2)


def turns(line: Floats) -> Floats:
    """The angle turned, clockwise, at each inner node of a polyline."""
    steps = np.diff(np.ascontiguousarray(line).view(complex)[:, 0])
    return np.angle(steps[1:] * steps[:-1].conj())


def respaced(line: Floats, corners: Ints) -> Floats:
    """`resampled`, but keeping the nodes at these inner indices."""
    stops = [0, *corners.tolist(), len(line) - 1]
    least = 1 if len(corners) else 2
    runs = [resampled(line[a : b + 1], least)[:-1] for a, b in pairwise(stops)]
    return np.concatenate([*runs, line[-1:]])


def trace(labels: Ints) -> Network:
    """The network of pixel sides between 4-connected regions. Negative labels are outside."""
    padded = np.pad(np.maximum(labels, OUTSIDE).astype(np.int32), 1, constant_values=OUTSIDE)
    sides = 2 * sum(np.count_nonzero(np.diff(padded, axis=axis)) for axis in (0, 1))
    corners, found = np.empty(sides, np.int64), np.empty((sides // 4, 2), np.int64)
    count = _follow_sides(
        padded.ravel(), padded.shape[1], np.zeros(padded.size, bool), corners, found
    )
    used, nodes = np.unique(corners, return_inverse=True)
    points = np.stack(np.divmod(used, padded.shape[1])[::-1], axis=1) - 1.0
    faces: dict[int, list[Ints]] = {}
    for face, ring in zip(found[:count, 0], np.split(nodes, found[: count - 1, 1]), strict=True):
        faces.setdefault(int(face), []).append(ring)
    return Network(points, dict(sorted(faces.items())))


@kernel
def _follow_sides(labels: Ints, width: int, seen: Ints, corners: Ints, found: Ints) -> int:
    """List each ring's corners, named by the pixel to their lower right, then its label and end."""
    rings = written = 0
    for first in range(width, len(labels)):
        label = labels[first]
        if seen[first] or labels[first - width] == label:
            continue
        pixel, ahead, left = first, 1, -width
        while True:
            if ahead == 1:
                if seen[pixel]:
                    break
                seen[pixel] = True
            corners[written] = pixel + max(0, -ahead) + max(0, left)
            written += 1
            straight, turned = labels[pixel + ahead] == label, labels[pixel + ahead + left] == label
            if turned and (straight or label == OUTSIDE):
                pixel, ahead, left = pixel + ahead + left, left, -ahead
            elif straight:
                pixel += ahead
            else:
                ahead, left = -left, ahead
        found[rings, 0], found[rings, 1] = label, written
        rings += 1
    return rings
