"""Curves on a mesh: where a field crosses zero, or peaks, traced from edge to edge."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.polylines import joined_starts, link_segments
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import cross, dot, minus, row
from inkglass.jit import kernel


@dataclass(frozen=True, eq=False)
class Curves:
    """Packed polylines whose P points lie on the mesh's edges."""

    starts: Ints
    ends: Ints
    """(P, 2) uint32: the two vertices that each point lies between."""
    shares: Floats
    """(P,) float32: how far it is from the first to the second."""

    @classmethod
    def joined(cls, many: Sequence["Curves"]) -> Self:
        return cls(
            joined_starts([curves.starts for curves in many]),
            np.concatenate([curves.ends for curves in many]),
            np.concatenate([curves.shares for curves in many]),
        )

    def sample(self, values: Floats) -> Floats:
        """Per-vertex (V,) or (V, C) float32 values at the points."""
        table = values.reshape(len(values), -1)
        samples = np.empty((len(self.shares), table.shape[1]), np.float32)
        _interpolate(np.ascontiguousarray(table, np.float32), self.ends, self.shares, samples)
        return samples.reshape(-1, *values.shape[1:])

    def nearest_vertices(self) -> Ints:
        return np.where(self.shares < 0.5, self.ends[:, 0], self.ends[:, 1])


def along_edges(surface: Surface, edges: Ints) -> Curves:
    """Chain (N, 2) pairs of vertices."""
    starts, nodes, _ = link_segments(edges, len(surface.mesh.vertices))
    ends = np.column_stack([nodes, nodes]).astype(np.uint32)
    return Curves(starts, ends, np.zeros(len(nodes), np.float32))


def zero_crossings(surface: Surface, values: Floats, wanted: Mask | None = None) -> Curves:
    """Where (V,) `values` change sign, in the faces that touch a `wanted` vertex."""
    topology = surface.topology
    flags = np.ones(len(values), np.uint8) if wanted is None else wanted.astype(np.uint8)
    segments = np.empty((len(topology.faces), 2), np.int32)
    count = _cross_faces(topology.faces, topology.face_edges, values, flags, segments)
    return _through_edges(surface, segments[:count], values)


def crests(surface: Surface, slopes: Floats, directions: Floats, wanted: Mask) -> Curves:
    """Where a quantity peaks along (V, 3) `directions`, given its (V,) `slopes` along them.

    A direction may point either way. Only faces that touch a `wanted` vertex are searched.
    """
    topology = surface.topology
    segments = np.empty((len(topology.faces), 2), np.int32)
    mesh = surface.mesh.vertices, topology.faces, topology.face_edges
    count = _cross_crests(*mesh, slopes, directions, wanted, segments)
    return _through_edges(surface, segments[:count], slopes)


def _through_edges(surface: Surface, segments: Ints, values: Floats) -> Curves:
    edges = surface.topology.edges
    starts, nodes, _ = link_segments(segments, len(edges))
    ends, shares = np.empty((len(nodes), 2), np.uint32), np.empty(len(nodes), np.float32)
    _place_zeros(edges, nodes, values, ends, shares)
    return Curves(starts, ends, shares)


@kernel
def _place_zeros(edges: Ints, nodes: Ints, values: Floats, ends: Ints, shares: Floats) -> None:
    for point in range(len(nodes)):
        first, second = edges[nodes[point], 0], edges[nodes[point], 1]
        near, far = abs(values[first]), abs(values[second])
        ends[point, 0], ends[point, 1] = first, second
        shares[point] = near / (near + far + np.float32(1e-30))


@kernel
def _interpolate(table: Floats, ends: Ints, shares: Floats, samples: Floats) -> None:
    for k in range(table.shape[1]):
        for point in range(len(shares)):
            first = table[ends[point, 0], k]
            samples[point, k] = first + shares[point] * (table[ends[point, 1], k] - first)


@kernel
def _cross_faces(faces: Ints, face_edges: Ints, values: Floats, flags: Ints, segments: Ints) -> int:
    """A flag becomes 1 for a positive value, plus 4 for a wanted vertex."""
    for vertex in range(len(flags)):
        flags[vertex] = 4 * flags[vertex] + (values[vertex] > 0)
    count = 0
    for face in range(len(faces)):
        a, b, c = flags[faces[face, 0]], flags[faces[face, 1]], flags[faces[face, 2]]
        if ((a ^ b) | (a ^ c)) & ((a | b | c) >> 2) & 1:
            segments[count, 0] = face_edges[face, 0] if (a ^ b) & 1 else face_edges[face, 1]
            segments[count, 1] = face_edges[face, 2] if (a ^ c) & 1 else face_edges[face, 1]
            count += 1
    return count


@kernel
def _cross_crests(
    vertices: Floats,
    faces: Ints,
    face_edges: Ints,
    slopes: Floats,
    directions: Floats,
    wanted: Mask,
    segments: Ints,
) -> int:
    count = 0
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        if not (wanted[a] | wanted[b] | wanted[c]):
            continue
        way = row(directions, a)
        b_agrees, c_agrees = dot(way, row(directions, b)), dot(way, row(directions, c))
        if b_agrees * c_agrees * dot(row(directions, b), row(directions, c)) <= 0:
            continue  # the directions turn half a circle round this face
        at_a = slopes[a]
        at_b = slopes[b] if b_agrees > 0 else -slopes[b]
        at_c = slopes[c] if c_agrees > 0 else -slopes[c]
        crosses_ab, crosses_ac = (at_a > 0) != (at_b > 0), (at_a > 0) != (at_c > 0)
        if not (crosses_ab or crosses_ac):
            continue
        ab, ac = (
            minus(row(vertices, b), row(vertices, a)),
            minus(row(vertices, c), row(vertices, a)),
        )
        across = cross(way, cross(ab, ac))
        if (at_b - at_a) * dot(ac, across) - (at_c - at_a) * dot(ab, across) > 0:
            segments[count, 0] = face_edges[face, 0] if crosses_ab else face_edges[face, 1]
            segments[count, 1] = face_edges[face, 2] if crosses_ac else face_edges[face, 1]
            count += 1
    return count
