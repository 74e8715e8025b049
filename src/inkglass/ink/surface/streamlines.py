"""Hatching that lies on the surface: nested families of evenly spaced streamlines.

A family is the cuts of a stack of tilted planes, which bend with the form. Such level lines
never cross or collide, so there are no seams, and every second, fourth or eighth one is again an
even family: a view only chooses how many to show. This replaces the paper's screen textures.
"""

from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.polylines import arc_lengths, link_segments, per_point, starts_of
from inkglass.ink.randomness import draws
from inkglass.ink.surface.surface import Surface
from inkglass.ink.vectors import units
from inkglass.jit import kernel

_STEP = 0.006  # model sizes between points
_DEEPEST_LEVEL = 6


@dataclass(frozen=True, eq=False)
class Streamlines:
    """S packed strokes of P points, each a piece of one level line."""

    across: Floats
    """(3,) the gradient of the function."""
    spacing: float
    """Its rise from one line to the next."""
    starts: Ints
    levels: Ints
    """(S,) level n is in the family of every 2**n-th line, and no sparser one."""
    positions: Floats
    normals: Floats
    ends: Ints
    shares: Floats
    """Each point lies this far between two vertices."""
    progress: Floats
    """(P,) from 0 to 1 along each stroke."""


def trace_streamlines(
    surface: Surface, normal: tuple[float, float, float], spacing: float, stroke_length: float
) -> Streamlines:
    """The lines where ``position . normal`` is a whole number of `spacing`s."""
    across = np.array(normal, np.float32)
    mesh, topology = surface.mesh, surface.topology
    heights = (mesh.vertices @ across + 8) / np.float32(spacing)
    floors = heights.astype(np.int32)
    low, high = np.sort(floors.take(topology.edges), axis=1).T
    edge_starts = starts_of(high - low)
    segments = np.empty((edge_starts[-1], 2), np.int32)
    first_nodes = edge_starts[:-1] - low
    count = _slice_faces(topology.faces, topology.face_edges, floors, first_nodes, segments)
    starts, nodes, _ = link_segments(segments[:count], int(edge_starts[-1]))
    edges = per_point(edge_starts, np.arange(len(low))).take(nodes)
    numbers = nodes - first_nodes.take(edges) + 1
    ends = topology.edges.take(edges, 0)
    at_first, at_second = heights.take(ends).T
    shares = ((numbers - at_first) / (at_second - at_first)).astype(np.float32)

    def between(values: Floats) -> Floats:
        first = values.take(ends[:, 0], 0)
        return np.asarray(first + shares[:, None] * (values.take(ends[:, 1], 0) - first))

    positions = between(mesh.vertices)
    starts, points, progress = _cut_into_strokes(starts, positions, stroke_length)
    numbers = numbers[points[starts[:-1]]] | 1 << _DEEPEST_LEVEL
    return Streamlines(
        across,
        spacing,
        starts,
        np.log2(numbers & -numbers).astype(np.int32),
        positions.take(points, 0),
        units(between(surface.curvature.normals).take(points, 0)),
        ends.take(points, 0),
        shares.take(points),
        progress,
    )


def _cut_into_strokes(starts: Ints, positions: Floats, length: float) -> tuple[Ints, Ints, Floats]:
    """Thin the points, and cut lines into strokes of uneven length that share their end points."""
    along, _ = arc_lengths(starts, positions)
    first, last = np.zeros((2, len(along)), bool)
    first[starts[:-1]] = last[starts[1:] - 1] = True
    points = np.flatnonzero(first | last | (np.diff((along / _STEP).astype(int), prepend=0) > 0))
    offset, pace = (per_point(starts, each) for each in draws(starts[:-1], 0, 2))
    phase = (along / length * (0.8 + 0.4 * pace) + offset)[points]
    number = (phase + 0.22 * np.sin(2.6 * phase + 40 * offset[points])).astype(int)
    first, last = first[points], last[points]
    joint = (np.diff(number, prepend=0) > 0) & ~first & ~last
    copies = starts_of(1 + joint)
    points = per_point(copies, points)
    starts = np.append(copies[1:][first | joint] - 1, len(points)).astype(np.int32)
    along = along[points] - per_point(starts, along[points[starts[:-1]]])
    return starts, points, along / per_point(starts, along[starts[1:] - 1] + np.float32(1e-9))


@kernel
def _slice_faces(
    faces: Ints, face_edges: Ints, floors: Ints, first_nodes: Ints, segments: Ints
) -> int:
    count = 0
    for face in range(len(faces)):
        a, b, c = floors[faces[face, 0]], floors[faces[face, 1]], floors[faces[face, 2]]
        for line in range(min(a, b, c), max(a, b, c)):
            one = face_edges[face, 0] if (a > line) != (b > line) else face_edges[face, 1]
            other = face_edges[face, 2] if (a > line) != (c > line) else face_edges[face, 1]
            segments[count, 0] = first_nodes[one] + line
            segments[count, 1] = first_nodes[other] + line
            count += 1
    return count
