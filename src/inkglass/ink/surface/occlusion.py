"""Which points a mesh hides, from an eye, a lamp or the whole sky.

The points are sorted into a grid, and each triangle tests the few under it. Unlike a depth buffer
this is exact at any picture size, and it costs nothing where there are no points.
"""

import math

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.camera import project
from inkglass.ink.surface.topology import Topology
from inkglass.jit import kernel
from inkglass.threads import map_in_threads

_SKY_DIRECTIONS = 40


def hidden(corners: Floats, faces: Ints, points: Floats) -> Mask:
    """Whether a face lies before each point. `corners` (V, 3) and `points` (P, 3) are projected:
    x, y and nearness. Points and faces with NaN count as behind the eye."""
    covered = np.isnan(points[:, 0])
    if covered.all():
        return covered
    x, y = points[:, 0], points[:, 1]
    left, top = np.fmin.reduce(x), np.fmin.reduce(y)
    extent = max(np.fmax.reduce(x) - left, np.fmax.reduce(y) - top, 1e-6)
    side = int(0.8 * math.sqrt(max(len(faces), len(points)))) + 1
    frame = np.array([left, top, side * 0.9999 / extent], np.float32)
    cell_starts = np.zeros(side * side + 2, np.uint32)
    ordered, order = np.empty_like(points), np.empty(len(points), np.uint32)
    cells = np.empty((len(corners), 2), np.int32)
    _sort_into_cells(points, frame, side, cell_starts, ordered, order)
    _cover(corners, faces, frame, side, cell_starts, ordered, order, cells, covered)
    return covered


def lit(
    vertices: Floats, topology: Topology, normals: Floats, towards_light: Floats
) -> tuple[Floats, Mask]:
    """The cosine to a distant light at each vertex, and whether the light reaches it."""
    across = np.cross(towards_light, np.eye(3)[np.argmin(np.abs(towards_light))])
    across /= np.linalg.norm(across)
    matrix = np.eye(4, dtype=np.float32)
    matrix[:3, :3] = across, np.cross(towards_light, across), towards_light
    cosines = normals @ matrix[2, :3]
    reached = cosines > 0
    facing = np.flatnonzero(reached)
    # Lifted, so that the facets of a smooth surface cast no shadows on each other.
    lifted = vertices.take(facing, 0) + 0.002 * normals.take(facing, 0)
    reached[facing] = ~hidden(project(vertices, matrix), topology.faces, project(lifted, matrix))
    return cosines, reached


def openness(vertices: Floats, topology: Topology, normals: Floats) -> Floats:
    """(V,) the cosine-weighted share of the sky that each vertex sees."""
    turns = np.arange(_SKY_DIRECTIONS) * math.pi * (3 - math.sqrt(5))
    heights = (np.arange(_SKY_DIRECTIONS) + 0.5) / _SKY_DIRECTIONS * 2 - 1
    radii = np.sqrt(1 - heights**2)
    sky = np.column_stack([radii * np.cos(turns), heights, radii * np.sin(turns)])
    results = map_in_threads(lambda light: lit(vertices, topology, normals, light), list(sky))
    seen = sum(cosines * reached for cosines, reached in results)
    whole = sum(np.maximum(cosines, 0) for cosines, _ in results)
    return np.asarray(seen / whole, np.float32)


@kernel
def _sort_into_cells(
    points: Floats, frame: Floats, side: int, starts: Ints, ordered: Floats, order: Ints
) -> None:
    for placing in range(2):
        for point in range(len(points)):
            if np.isnan(points[point, 0]):
                continue
            column = int((points[point, 0] - frame[0]) * frame[2])
            cell = int((points[point, 1] - frame[1]) * frame[2]) * side + column
            if placing:
                slot = starts[cell + 1]
                starts[cell + 1] += 1
                order[slot] = point
                for k in range(3):
                    ordered[slot, k] = points[point, k]
            else:
                starts[cell + 2] += 1
        if not placing:
            for cell in range(1, len(starts)):
                starts[cell] += starts[cell - 1]


@kernel
def _cover(
    corners: Floats,
    faces: Ints,
    frame: Floats,
    side: int,
    starts: Ints,
    points: Floats,
    order: Ints,
    cells: Ints,
    covered: Mask,
) -> None:
    for corner in range(len(corners)):
        for k in range(2):
            place = (corners[corner, k] - frame[k]) * frame[2]
            cells[corner, k] = int(min(place, side)) if place >= 0 else -1
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        left = max(min(cells[a, 0], cells[b, 0], cells[c, 0]), 0)
        right = min(max(cells[a, 0], cells[b, 0], cells[c, 0]), side - 1)
        top = max(min(cells[a, 1], cells[b, 1], cells[c, 1]), 0)
        bottom = min(max(cells[a, 1], cells[b, 1], cells[c, 1]), side - 1)
        x, y, z = corners[a, 0], corners[a, 1], corners[a, 2]
        bx, by, bz = corners[b, 0] - x, corners[b, 1] - y, corners[b, 2] - z
        cx, cy, cz = corners[c, 0] - x, corners[c, 1] - y, corners[c, 2] - z
        inverse = np.float32(1) / (bx * cy - by * cx)
        # A hair of overlap, or rounding would let points slip between two faces.
        slack = np.float32(1e-4)
        for line in range(top * side, bottom * side + 1, side):
            slot, stop = np.uint64(starts[line + left]), np.uint64(starts[line + right + 1])
            while slot < stop:
                px, py = points[slot, 0] - x, points[slot, 1] - y
                u, v = (px * cy - py * cx) * inverse, (bx * py - by * px) * inverse
                inside = (u >= -slack) & (v >= -slack) & (u + v <= np.float32(1) + slack)
                covered[order[slot]] |= inside & (z + u * bz + v * cz > points[slot, 2])
                slot += np.uint64(1)
