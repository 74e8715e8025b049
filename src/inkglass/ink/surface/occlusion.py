"""Which points a mesh hides, from an eye or the whole sky.

The points are sorted into a grid, and each triangle tests the few under it. Unlike a depth buffer
this is exact at any picture size, and it costs nothing where there are no points. Most triangles
test none: each block of cells has a floor, a plane that lies just behind its points and slopes as
the surface does, and a triangle that stays behind the floor hides nothing there.
"""

import math

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.camera import looking_along, project
from inkglass.ink.surface.surface import Surface
from inkglass.jit import kernel
from inkglass.threads import map_in_threads

_SKY_DIRECTIONS = 32
_FACES_WORTH_A_THREAD = 10_000
_FLATTEST = 0.3  # the least z of a floor's unit normal


def hidden(corners: Floats, faces: Ints, points: Floats, normals: Floats) -> Mask:
    """Whether a face lies before each point. `corners` (V, 3) and `points` (P, 3) are projected:
    x, y and nearness. Points and faces with NaN count as behind the eye.

    `normals` (P, 3) are those of the surface under the points, in the same space. They only save
    time, so they may be rough.
    """
    covered = np.isnan(points[:, 0])
    if covered.all():
        return covered
    x, y = np.ascontiguousarray(points.T[:2])
    left, top = np.fmin.reduce(x), np.fmin.reduce(y)
    extent = max(np.fmax.reduce(x) - left, np.fmax.reduce(y) - top, 1e-6)
    # A cell is as wide as a usual face, unless the points crowd more densely than faces.
    sample = corners.take(faces[:: len(faces) // 64 + 1], 0)
    face_size = np.fmin(np.abs(sample[:, 0, :2] - sample[:, 1, :2]), extent).sum() / len(sample)
    side = min(int(extent / (face_size + 1e-9)), math.isqrt(len(faces)))
    side = max(side, math.isqrt(len(points) // 8)) + 1
    frame = np.array([left, top, side * 0.9999 / extent], np.float32)
    cell_starts = np.zeros(side * side + 2, np.uint32)
    ordered, order = np.empty((3, len(points)), np.float32), np.empty(len(points), np.uint32)
    floors = np.zeros((side + 2, side + 2, 3), np.float32)
    floors[..., 2] = np.inf
    _sort_into_cells(points, normals, frame, cell_starts, ordered, order, floors)
    cells = np.empty((len(corners), 2), np.int32)
    _place_corners(corners, frame, side + 1, cells)

    def behind_some(first: int) -> Mask:
        some, behind = faces[first : first + batch], np.zeros(len(points), bool)
        suspects = np.empty(len(some), np.uint32)
        count = _find_suspects(corners, some, floors, cells, suspects)
        _cover(corners, some, suspects[:count], cells, side, cell_starts, ordered, behind)
        return behind

    batch = max(len(faces) // 6 + 1, _FACES_WORTH_A_THREAD)
    behind = np.any(map_in_threads(behind_some, range(0, len(faces), batch)), axis=0)
    placed = cell_starts[-1]
    covered[order[:placed]] = behind[:placed]
    return covered


def openness(surface: Surface) -> Floats:
    """(V,) the cosine-weighted share of the sky that each vertex sees."""
    turns = np.arange(_SKY_DIRECTIONS) * math.pi * (3 - math.sqrt(5))
    heights = (np.arange(_SKY_DIRECTIONS) + 0.5) / _SKY_DIRECTIONS * 2 - 1
    radii = np.sqrt(1 - heights**2)
    sky = np.column_stack([radii * np.cos(turns), heights, radii * np.sin(turns)])
    vertices, faces = surface.mesh.vertices, surface.topology.faces

    def light_from(direction: Floats) -> Floats:
        """(2, V) what arrives, and what would if nothing were in the way."""
        matrix = looking_along(direction)
        corners, normals = (project(each, matrix) for each in (vertices, surface.curvature.normals))
        light = np.tile(np.maximum(normals[:, 2], 0), (2, 1))
        facing = np.flatnonzero(light[0])
        normals = normals.take(facing, 0)
        # Lifted, so that the facets of a smooth surface cast no shadows on each other.
        lifted = corners.take(facing, 0) + np.float32(0.002) * normals
        light[0, facing[hidden(corners, faces, lifted, normals)]] = 0
        return light

    seen, whole = np.sum(map_in_threads(light_from, list(sky.astype(np.float32))), axis=0)
    return np.asarray(seen / whole)


@kernel
def _sort_into_cells(
    points: Floats,
    normals: Floats,
    frame: Floats,
    starts: Ints,
    ordered: Floats,
    order: Ints,
    floors: Floats,
) -> None:
    """``floors[i, j]`` serves cells i - 1 and i by j - 1 and j: its rise in x and y, and height."""
    side = np.uint32(len(floors) - 2)
    for placing in range(2):
        for point in range(len(points)):
            x, y, z = points[point, 0], points[point, 1], points[point, 2]
            if np.isnan(x):
                continue
            column, line = (
                np.uint32((x - frame[0]) * frame[2]),
                np.uint32((y - frame[1]) * frame[2]),
            )
            cell = line * side + column
            if placing:
                slot = starts[cell + 1]
                starts[cell + 1] += 1
                order[slot], ordered[0, slot], ordered[1, slot], ordered[2, slot] = point, x, y, z
            else:
                starts[cell + 2] += 1
                steepness = np.float32(-1) / max(normals[point, 2], np.float32(_FLATTEST))
                rise_x, rise_y = normals[point, 0] * steepness, normals[point, 1] * steepness
            for block in range(4):
                i, j = line + np.uint32(block >> 1), column + np.uint32(block & 1)
                if placing:
                    height = z - floors[i, j, 0] * x - floors[i, j, 1] * y
                    floors[i, j, 2] = min(floors[i, j, 2], height)
                else:
                    floors[i, j, 0], floors[i, j, 1] = rise_x, rise_y
        if not placing:
            for later in range(1, len(starts)):
                starts[later] += starts[later - 1]


@kernel
def _place_corners(corners: Floats, frame: Floats, rim: int, cells: Ints) -> None:
    """Cells count from 1 here, with a rim of empty ones all round."""
    for corner in range(len(corners)):
        for k in range(2):
            place = (corners[corner, k] - frame[k]) * frame[2] + np.float32(1)
            cells[corner, k] = np.int32(min(place, np.float32(rim))) if place >= 0 else 0


@kernel
def _find_suspects(
    corners: Floats, faces: Ints, floors: Floats, cells: Ints, suspects: Ints
) -> int:
    """The faces that rise above a floor."""
    count, two, rim = np.uint64(0), np.uint64(2), np.uint64(len(floors) - 1)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        left = np.uint64(min(cells[a, 0], cells[b, 0], cells[c, 0]))
        right = np.uint64(max(cells[a, 0], cells[b, 0], cells[c, 0]))
        if right == 0 or left == rim:
            continue
        i = np.uint64(min(cells[a, 1], cells[b, 1], cells[c, 1]))
        bottom = np.uint64(max(cells[a, 1], cells[b, 1], cells[c, 1]))
        j, rises = left, False
        while i <= bottom:
            rise_x, rise_y, height = floors[i, j, 0], floors[i, j, 1], floors[i, j, 2]
            rises |= corners[a, 2] - rise_x * corners[a, 0] - rise_y * corners[a, 1] > height
            rises |= corners[b, 2] - rise_x * corners[b, 0] - rise_y * corners[b, 1] > height
            rises |= corners[c, 2] - rise_x * corners[c, 0] - rise_y * corners[c, 1] > height
            i, j = (i, j + two) if j + two <= right else (i + two, left)
        suspects[count] = face
        count += np.uint64(rises)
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
