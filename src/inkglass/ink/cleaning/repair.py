"""Triangles as people have them, made into manifold parts that are wound one way."""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.cleaning.shell import Shell, bounds, rows, sum_by
from inkglass.ink.half_edges import find_parts, find_twins
from inkglass.ink.vectors import dots

_GRID_BITS = 21


def group_points(points: Floats, cell: float) -> tuple[Ints, Ints]:
    """One point from each occupied cell of a grid, and each point's place among those."""
    # An offset that is no round number keeps modelled coordinates off the cells' walls.
    cells = ((points - bounds(points)[0]) / np.float64(cell) + 0.318).astype(np.int64)
    keys = (cells[:, 0] << 2 * _GRID_BITS) | (cells[:, 1] << _GRID_BITS) | cells[:, 2]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, places


def merge_points(shell: Shell, cell: float) -> tuple[Shell, Ints]:
    """Merge the vertices within each cell. Also returns one old vertex for each new one."""
    firsts, places = group_points(shell.vertices, cell)
    merged = sum_by(places, shell.vertices) / np.bincount(places)[:, None]
    a, b, c = (faces := places[shell.faces]).T
    return Shell.of(merged, faces[(a != b) & (b != c) & (c != a)]), firsts


def repair(shell: Shell) -> Shell:
    """Weld seams, drop doubled faces, cut where sheets meet, and wind every part outwards."""
    shell, _ = merge_points(shell, shell.size / 2 ** (_GRID_BITS - 2))
    if not len(shell.faces):
        return shell
    faces = _without_doubles(shell.faces)
    parts, against = find_parts(faces, find_twins(faces, any_winding=True))
    against ^= (np.bincount(parts, against) > np.bincount(parts) / 2)[parts]
    shell = Shell.of(shell.vertices, np.where(against[:, None], faces[:, ::-1], faces))
    inwards = _facing_inwards(shell, parts)
    if inwards.any():
        shell = Shell.of(
            shell.vertices, np.where(inwards[:, None], shell.faces[:, ::-1], shell.faces)
        )
    return shell.unpinched()


def _without_doubles(faces: Ints) -> Ints:
    a, b, c = faces.T.astype(np.int64)
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    keys = (low * 0x2545F4914F6CDD1D + high) * 0x1B03738712FAD5C9 + a + b + c
    if np.diff(np.sort(keys)).all():
        return faces
    return faces[np.sort(np.unique(keys, return_index=True)[1])]


def _facing_inwards(shell: Shell, parts: Ints) -> Mask:
    """A part should enclose a positive volume. One too flat to tell follows the largest."""
    areas = np.bincount(parts, shell.areas) + 1e-30
    middles = sum_by(parts, shell.centres * shell.areas[:, None]) / areas[:, None]
    heights = dots(shell.centres - rows(middles, parts), shell.face_normals)
    bulges = np.bincount(parts, heights * shell.areas) / areas**1.5
    borders = np.bincount(np.repeat(parts, 3), shell.lengths * (shell.twins < 0))
    closed = borders < 0.5 * np.sqrt(areas)
    largest = areas.argmax()
    if not closed[largest] and abs(bulges[largest]) < 0.01:  # A relief faces the camera.
        towards = shell.face_normals[parts == largest, 2] @ shell.areas[parts == largest]
        bulges[largest] = towards if abs(towards) > 0.5 * areas[largest] else 1
    inwards: Mask = (np.where(closed, bulges, bulges[largest]) < 0)[parts]
    return inwards
