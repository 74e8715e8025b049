"""Which vertices, edges and faces of a mesh touch, and values spread over them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.grouping import group_by
from inkglass.ink.vectors import dot, minus, row
from inkglass.jit import kernel

_MOST_BLUR_STEPS = 60


@dataclass(frozen=True, eq=False)
class Topology:
    """Indices are unsigned, which spares kernels the test for negative ones."""

    faces: Ints
    """(F, 3) vertices."""
    edges: Ints
    """(E, 2) vertices."""
    face_edges: Ints
    """(F, 3): edge k runs between the face's corners k and k + 1."""
    ring_starts: Ints
    rings: Ints
    """Vertex v's neighbours are ``rings[ring_starts[v]:ring_starts[v + 1]]``."""
    spacing: Floats
    """(V,) mean length of the edges at each vertex."""

    @classmethod
    def of(cls, vertices: Floats, faces: Ints) -> Self:
        faces = np.ascontiguousarray(faces, np.uint32)
        sides = np.empty((faces.size, 2), np.uint32)
        _list_sides(faces, sides)
        edges, face_edges = np.empty_like(sides), np.empty(len(sides), np.uint32)
        latest = np.full(len(vertices), -1, np.int32)
        order = group_by(sides[:, 0].copy(), len(vertices))[1]
        edges = edges[: _number_edges(order, sides, latest, edges, face_edges)].copy()
        ring_starts, order = group_by(edges.reshape(-1), len(vertices))
        rings, spacing = np.empty_like(order), np.empty(len(vertices), np.float32)
        _fill_rings(vertices, edges.reshape(-1), ring_starts, order, rings, spacing)
        return cls(faces, edges, face_edges.reshape(-1, 3), ring_starts, rings, spacing)

    def blur(self, values: Floats, radius: float) -> Floats:
        """Diffuse (V,) or (V, C) values over about `radius`, however fine the triangles are."""
        if radius <= 0:
            return values
        # A full step towards the ring's mean adds half a squared spacing of variance on each axis.
        full_steps = 2 * (radius / np.maximum(self.spacing, 1e-9)) ** 2
        steps = min(math.ceil(np.median(full_steps[::16]) * 1.5), _MOST_BLUR_STEPS)
        rates = np.minimum(full_steps / steps, 0.85).astype(np.float32)
        channels = np.array(values.reshape(len(values), -1).T, np.float32, order="C")
        spare = np.empty_like(channels[0])
        for channel in channels:
            _diffuse(self.ring_starts, self.rings, rates, steps, channel, spare)
        return np.ascontiguousarray(channels.T).reshape(values.shape)

    def spread(
        self, vertices: Floats, seeds: Ints, most_rings: int, reach: float = math.inf
    ) -> tuple[Ints, Floats]:
        """Each vertex's ring around the `seeds`, and its distance from the seed that reached it.

        Past `most_rings` or `reach` these are ``most_rings + 1`` and `reach`.
        """
        ring = np.full(len(vertices), most_rings + 1, np.int32)
        distance = np.full(len(vertices), reach, np.float32)
        queue = np.empty((len(vertices) + len(seeds), 2), np.uint32)
        queue[: len(seeds)] = seeds[:, None]
        ring[seeds] = distance[seeds] = 0
        _spread(self.ring_starts, self.rings, vertices, queue, len(seeds), ring, distance)
        return ring, distance


@kernel
def _list_sides(faces: Ints, sides: Ints) -> None:
    for face in range(len(faces)):
        for k in range(3):
            one, other = faces[face, k], faces[face, (k + 1) % 3]
            sides[3 * face + k, 0], sides[3 * face + k, 1] = min(one, other), max(one, other)


@kernel
def _number_edges(order: Ints, sides: Ints, latest: Ints, edges: Ints, side_edges: Ints) -> int:
    count = 0
    for side in order:
        low, high = sides[side, 0], sides[side, 1]
        if latest[high] < 0 or edges[latest[high], 0] != low:
            latest[high], edges[count, 0], edges[count, 1] = count, low, high
            count += 1
        side_edges[side] = latest[high]
    return count


@kernel
def _fill_rings(
    vertices: Floats, edge_ends: Ints, starts: Ints, order: Ints, rings: Ints, spacing: Floats
) -> None:
    for vertex in range(len(vertices)):
        total = np.float32(0)
        for at in range(starts[vertex], starts[vertex + 1]):
            rings[at] = edge_ends[order[at] ^ 1]
            offset = minus(row(vertices, rings[at]), row(vertices, vertex))
            total += np.sqrt(dot(offset, offset))
        spacing[vertex] = total / max(starts[vertex + 1] - starts[vertex], 1)


@kernel
def _diffuse(
    starts: Ints, rings: Ints, rates: Floats, steps: int, values: Floats, spare: Floats
) -> None:
    for _ in range(steps):
        for vertex in range(len(values)):
            total = np.float32(0)
            at, stop = np.uint64(starts[vertex]), np.uint64(starts[vertex + 1])
            count = np.float32(stop - at) + np.float32(1e-9)
            while at < stop:
                total += values[rings[at]] - values[vertex]
                at += np.uint64(1)
            spare[vertex] = rates[vertex] * total / count
        for vertex in range(len(values)):
            values[vertex] += spare[vertex]


@kernel
def _spread(
    starts: Ints,
    rings: Ints,
    vertices: Floats,
    queue: Ints,
    size: int,
    ring: Ints,
    distance: Floats,
) -> None:
    head = 0
    while head < size:
        vertex, seed = queue[head, 0], queue[head, 1]
        head += 1
        for at in range(starts[vertex], starts[vertex + 1]):
            other = rings[at]
            if ring[other] > ring[vertex] + 1:
                offset = minus(row(vertices, other), row(vertices, seed))
                apart = np.sqrt(dot(offset, offset))
                if apart < distance[other]:
                    ring[other], distance[other] = ring[vertex] + 1, apart
                    queue[size, 0], queue[size, 1] = other, seed
                    size += 1
