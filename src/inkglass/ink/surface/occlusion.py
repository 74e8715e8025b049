"""Which points a mesh hides, from an eye, a lamp or the whole sky.

The points are sorted into a grid, and each triangle tests the few under it. Unlike a depth buffer
this is exact at any picture size, and it costs nothing where there are no points.
"""

import math

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.camera import project
from inkglass.ink.surface.surface import Surface
from inkglass.jit import kernel
from inkglass.threads import map_in_threads

_SKY_DIRECTIONS = 32


def hidden(corners: Floats, faces: Ints, points: Floats) -> Mask:
    """Whether a face lies before each point. `corners` (V, 3) and `points` (P, 3) are projected:
    x, y and nearness. Points and faces with NaN count as behind the eye."""
    covered = np.isnan(points[:, 0])
    if covered.all():
        return covered
    x, y = points[:, 0], points[:, 1]
    left, top = np.fmin.reduce(x), np.fmin.reduce(y)
    extent = max(np.fmax.reduce(x) - left, np.fmax.reduce(y) - top, 1e-6)
    side = int(0.65 * math.sqrt(max(len(faces), 2 * len(points)))) + 1
    frame = np.array([left, top, side * 0.9999 / extent], np.float32)
    cell_starts = np.zeros(side * side + 2, np.uint32)
    ordered, order = np.empty((3, len(points)), np.float32), np.empty(len(points), np.uint32)
    deepest = np.full((side + 2, side + 2), np.inf, np.float32)
    _sort_into_cells(points, frame, side, cell_starts, ordered, order, deepest)
    for _ in range(2):  # now the deepest point in the 2 x 2 cells from each
        deepest[:-1] = np.minimum(deepest[:-1], deepest[1:])
        deepest = deepest.T
    cells, suspects = np.empty((len(corners), 2), np.int32), np.empty(len(faces), np.uint32)
    count = _find_suspects(corners, faces, frame, deepest, cells, suspects)
    behind = np.zeros(len(points), bool)
    _cover(corners, faces, suspects[:count], cells, side, cell_starts, ordered, behind)
    placed = cell_starts[-1]
    covered[order[:placed]] = behind[:placed]
    return covered


def lit(surface: Surface, towards_light: Floats, *, quick: bool) -> tuple[Floats, Mask]:
    """The cosine to a distant light at each vertex, and whether the light reaches it.

    `quick` may light vertices that are buried inside the solid, which no view shows.
    """
    vertices, normals = surface.mesh.vertices, surface.curvature.normals
    across = np.cross(towards_light, np.eye(3)[np.argmin(np.abs(towards_light))])
    across /= np.linalg.norm(across)
    matrix = np.eye(4, dtype=np.float32)
    matrix[:3, :3] = across, np.cross(towards_light, across), towards_light
    cosines = normals @ matrix[2, :3]
    reached = cosines > 0
    facing = np.flatnonzero(reached)
    corners = project(vertices, matrix)
    if quick and not surface.one_sided:  # A solid's unlit side casts its whole shadow.
        corners[:, 2] = np.where(cosines > 0.4, -np.inf, corners[:, 2])
    # Lifted, so that the facets of a smooth surface cast no shadows on each other.
    lifted = vertices.take(facing, 0) + 0.002 * normals.take(facing, 0)
    reached[facing] = ~hidden(corners, surface.topology.faces, project(lifted, matrix))
    return cosines, reached


def openness(surface: Surface) -> Floats:
    """(V,) the cosine-weighted share of the sky that each vertex sees."""
    turns = np.arange(_SKY_DIRECTIONS) * math.pi * (3 - math.sqrt(5))
    heights = (np.arange(_SKY_DIRECTIONS) + 0.5) / _SKY_DIRECTIONS * 2 - 1
    radii = np.sqrt(1 - heights**2)
    sky = np.column_stack([radii * np.cos(turns), heights, radii * np.sin(turns)])
    results = map_in_threads(lambda light: lit(surface, light, quick=False), list(sky))
    seen = sum(cosines * reached for cosines, reached in results)
    whole = sum(np.maximum(cosines, 0) for cosines, _ in results)
    return np.asarray(seen / whole, np.float32)


@kernel
def _sort_into_cells(
    points: Floats,
    frame: Floats,
    side: int,
    starts: Ints,
    ordered: Floats,
    order: Ints,
    deepest: Floats,
) -> None:
    for placing in range(2):
        for point in range(len(points)):
            if np.isnan(points[point, 0]):
                continue
            column = np.uint32((points[point, 0] - frame[0]) * frame[2])
            line = np.uint32((points[point, 1] - frame[1]) * frame[2])
            cell = line * side + column
            if placing:
                slot = starts[cell + 1]
                starts[cell + 1] += 1
                order[slot] = point
                for k in range(3):
                    ordered[k, slot] = points[point, k]
            else:
                starts[cell + 2] += 1
                deepest[line + 1, column + 1] = min(deepest[line + 1, column + 1], points[point, 2])
        if not placing:
            for later in range(1, len(starts)):
                starts[later] += starts[later - 1]


@kernel
def _find_suspects(
    corners: Floats, faces: Ints, frame: Floats, deepest: Floats, cells: Ints, suspects: Ints
) -> int:
    """The faces that are nearer than some point under them, or too large to tell so cheaply.

    Cells count from 1 here, with a rim of empty ones all round.
    """
    rim = np.float32(len(deepest) - 1)
    for corner in range(len(corners)):
        for k in range(2):
            place = (corners[corner, k] - frame[k]) * frame[2] + np.float32(1)
            cells[corner, k] = np.int32(min(place, rim)) if place >= 0 else 0
    count = np.uint64(0)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        left = np.uint32(min(cells[a, 0], cells[b, 0], cells[c, 0]))
        top = np.uint32(min(cells[a, 1], cells[b, 1], cells[c, 1]))
        large = max(cells[a, 0], cells[b, 0], cells[c, 0]) > left + 1
        large |= max(cells[a, 1], cells[b, 1], cells[c, 1]) > top + 1
        nearest = max(corners[a, 2], corners[b, 2], corners[c, 2])
        suspects[count] = face
        count += np.uint64(large | (nearest > deepest[top, left]))
    return int(count)


@kernel
def _cover(
    corners: Floats,
    faces: Ints,
    suspects: Ints,
    cells: Ints,
    side: int,
    starts: Ints,
    points: Floats,
    behind: Mask,
) -> None:
    for face in suspects:
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        left = max(min(cells[a, 0], cells[b, 0], cells[c, 0]) - 1, 0)
        right = min(max(cells[a, 0], cells[b, 0], cells[c, 0]), side)
        top = max(min(cells[a, 1], cells[b, 1], cells[c, 1]) - 1, 0)
        bottom = min(max(cells[a, 1], cells[b, 1], cells[c, 1]), side)
        x, y, z = corners[a, 0], corners[a, 1], corners[a, 2]
        bx, by, bz = corners[b, 0] - x, corners[b, 1] - y, corners[b, 2] - z
        cx, cy, cz = corners[c, 0] - x, corners[c, 1] - y, corners[c, 2] - z
        inverse = np.float32(1) / (bx * cy - by * cx)
        # A hair of overlap, or rounding would let points slip between two faces.
        slack = np.float32(1e-4)
        for line in range(top, bottom):
            slot = np.uint64(starts[np.uint64(line * side + left)])
            stop = np.uint64(starts[np.uint64(line * side + right)])
            while slot < stop:
                px, py = points[0, slot] - x, points[1, slot] - y
                u, v = (px * cy - py * cx) * inverse, (bx * py - by * px) * inverse
                inside = (u >= -slack) & (v >= -slack) & (u + v <= np.float32(1) + slack)
                behind[slot] |= inside & (z + u * bz + v * cz > points[2, slot])
                slot += np.uint64(1)
