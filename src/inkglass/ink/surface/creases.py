"""Open borders and sharp creases, and cutting a mesh along its creases.

Once cut, each smooth patch has its own normals and curvature, so a machined part keeps flat tone
right up to its edges and no smooth line type fires beside them.
"""

import math

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.half_edges import find_fans
from inkglass.ink.polylines import arc_lengths, link_segments, per_point
from inkglass.ink.surface.topology import Topology
from inkglass.ink.vectors import dots, units

_SHORTEST_CREASE = 0.02  # model sizes; shorter ones are the facets of a tight smooth fold


def edge_sides(topology: Topology) -> Ints:
    """(E, 2) the sides of faces, as 3 * face + k, along each edge. A border has one side twice."""
    edge_of_side = topology.face_edges.reshape(-1)
    sides = np.empty((len(topology.edges), 2), np.int64)
    sides[edge_of_side, 0] = np.arange(len(edge_of_side))
    sides[edge_of_side[::-1], 1] = np.arange(len(edge_of_side))[::-1]
    return sides


def find_creases(vertices: Floats, topology: Topology, sides: Ints, degrees: float) -> Ints:
    """The edges where two otherwise smooth patches meet at more than `degrees`."""
    a, b, c = (vertices.take(corner, 0) for corner in topology.faces.T)
    normals = units(np.cross(b - a, c - a))
    faces = sides // 3
    cosines = dots(normals.take(faces[:, 0], 0), normals.take(faces[:, 1], 0))
    bends = np.arccos(np.clip(cosines, -1, 1))
    sharp = np.flatnonzero(bends > math.radians(degrees))
    # In a fold that is merely tight, the faces on both sides go on turning.
    gentlest = np.sort(bends[topology.face_edges[faces[sharp]]], axis=-1)[..., 0]
    sharp = sharp[gentlest.max(axis=-1) < 0.12 * bends[sharp]]
    starts, nodes, exits = link_segments(topology.edges[sharp], len(vertices))
    long_enough = per_point(starts, arc_lengths(starts, vertices[nodes])[1] > _SHORTEST_CREASE)
    return np.asarray(sharp[exits[long_enough & (exits >= 0)] // 2])


def cut_along(topology: Topology, sides: Ints, creases: Ints) -> tuple[Ints, Ints]:
    """New faces, and the old vertex that each new vertex copies. Old ones keep their numbers."""
    corners, ends = topology.faces.reshape(-1), topology.faces[:, [1, 2, 0]].reshape(-1)
    joined = corners[sides[:, 0]] == ends[sides[:, 1]]
    joined[creases] = False
    one, other = sides[joined].T
    twins = np.full(len(corners), -1, np.int32)
    twins[one], twins[other] = other, one
    fan_of_corner = find_fans(twins)
    fan_count = fan_of_corner.max() + 1
    source = np.empty(fan_count, np.int64)
    source[fan_of_corner] = corners
    copies = np.ones(fan_count, bool)
    copies[np.unique(source, return_index=True)[1]] = False
    vertex_count = len(topology.spacing)
    vertex_of_fan = np.where(copies, vertex_count - 1 + np.cumsum(copies), source)
    faces = vertex_of_fan[fan_of_corner].reshape(-1, 3)
    return faces, np.concatenate([np.arange(vertex_count), source[copies]])
