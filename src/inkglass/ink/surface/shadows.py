"""Soft cast shadows, from a depth map taken at the lamp (Reeves, Salesin and Cook 1987).

A vertex is as dark as the share of the map around it that stands above its own tangent plane. That
share changes smoothly as the lamp moves, so shadows do not flicker.
"""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.camera import looking_along, project
from inkglass.ink.height_map import height_map
from inkglass.ink.surface.surface import Surface
from inkglass.jit import kernel

_CELL = 0.009  # model sizes
_TAPS = 4  # cells across a penumbra
_CLEARANCE = 1.0  # cells that a caster must stand above the surface


def cast_shadow(surface: Surface, towards_lamp: Floats, where: Mask) -> Floats:
    """(V,) from 0 in full light to 1 in full shadow, and 0 outside `where`."""
    side = 2 * (int(surface.once(_radius) / _CELL) + _TAPS)
    matrix = looking_along(towards_lamp)
    normals = project(surface.curvature.normals, matrix)
    matrix[:3] /= _CELL
    matrix[:2, 3] = side / 2
    corners = project(surface.mesh.vertices, matrix)
    depths, _ = height_map(corners, surface.topology.faces, (side, side))
    shadow = np.zeros(len(corners), np.float32)
    _compare(corners, normals, np.flatnonzero(where), depths, shadow)
    return shadow


def _radius(surface: Surface) -> float:
    return float(np.linalg.norm(surface.mesh.vertices, axis=1).max())


@kernel
def _compare(
    corners: Floats, normals: Floats, vertices: Ints, depths: Floats, shadow: Floats
) -> None:
    reach = np.float32(_TAPS // 2)
    for vertex in vertices:
        x, y, z = corners[vertex, 0], corners[vertex, 1], corners[vertex, 2]
        steepness = np.float32(-1) / max(normals[vertex, 2], np.float32(0.25))
        rise_x, rise_y = normals[vertex, 0] * steepness, normals[vertex, 1] * steepness
        left, top = np.uint64(x - reach + 1), np.uint64(y - reach + 1)
        total = np.float32(0)
        for i in range(_TAPS):
            dy = np.float32(top + np.uint64(i)) - y
            plane, in_row = z + np.float32(_CLEARANCE) + rise_y * dy, np.float32(0)
            for j in range(_TAPS):
                dx = np.float32(left + np.uint64(j)) - x
                above = depths[top + np.uint64(i), left + np.uint64(j)] > plane + rise_x * dx
                in_row += reach - abs(dx) if above else np.float32(0)
            total += in_row * (reach - abs(dy))
        shadow[vertex] = total / reach**4
