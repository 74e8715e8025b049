"""The planar map that a design is drawn in: shared points, and rings of them round each face.

Seams are polylines here, so cutting a face, merging two or moving a point is a few array
operations, and neighbours always agree. They become Béziers once the design is done.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.jit import kernel

OUTSIDE = -1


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

    def chains(self) -> tuple[list[Chain], dict[int, list[list[int]]]]:
        """Every seam once, and each face's rings as chain numbers, inverted (~) where reversed."""
        rings = [(face, ring) for face, face_rings in self.faces.items() for ring in face_rings]
        degree = np.bincount(np.concatenate([r for _, r in rings]), minlength=len(self.points))
        chains: list[Chain] = []
        routes: dict[int, list[list[int]]] = {face: [] for face in self.faces}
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

    def rethread(self, paths: Sequence[Ints], routes: dict[int, list[list[int]]]) -> None:
        """Rebuild the rings from new nodes for each chain."""
        self.faces = {
            face: [
                np.concatenate([paths[n][:-1] if n >= 0 else paths[~n][:0:-1] for n in route])
                for route in face_routes
            ]
            for face, face_routes in routes.items()
        }

    def merge(self, keep: int, lose: int) -> None:
        """Remove every seam between two faces."""
        rings = self.faces[keep] + self.faces.pop(lose)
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
        self.faces[keep] = sorted(joined, key=lambda ring: -signed_area(self.points[ring]))


def rolled(ring: Ints, first: int = 1) -> Ints:
    return np.concatenate([ring[first:], ring[:first]])


def signed_area(points: Floats) -> float:
    """Positive when clockwise with y down."""
    x, y = points[:, 0], points[:, 1]
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1]) / 2


def trace(labels: Ints) -> Network:
    """The network along the pixel sides between 4-connected regions. Negative labels are outside."""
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
