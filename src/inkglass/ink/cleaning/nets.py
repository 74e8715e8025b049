"""The zero level of a field on a lattice, as a surface net (Gibson 1998).

Its even triangles suit curvature estimates better than the slivers of marching cubes.
"""

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.cleaning.shell import rows, sum_by
from inkglass.ink.vectors import lengths


def surface_net(field: Floats, steepest: float = np.inf) -> tuple[Floats, Ints]:
    """Vertices, in cells, and triangles that face the positive side.

    There is no surface where the field is NaN, or changes by `steepest` in one cell. The level must
    not reach the sides of the lattice.
    """
    strides = field.shape[1] * field.shape[2], field.shape[2], 1
    values = field.ravel()
    inside = values < 0
    quads, crossings = [], []
    for axis in range(3):
        step, u, v = (strides[(axis + turn) % 3] for turn in range(3))
        start = np.flatnonzero(inside[:-step] != inside[step:])
        start = start[np.abs(values[start] - values[start + step]) < steepest]
        here, there = values[start], values[start + step]
        crossing = np.stack(np.unravel_index(start, field.shape), axis=1).astype(float)
        crossing[:, axis] += here / (here - there)
        around = start[:, None] - np.array([u + v, v, 0, u])
        quads.append(np.where(here[:, None] < 0, around, around[:, ::-1]))
        crossings.append(crossing)
    corners = np.unique(np.concatenate(quads).ravel(), return_inverse=True)[1]
    vertices = sum_by(corners, np.repeat(np.concatenate(crossings), 4, axis=0))
    vertices = vertices / np.bincount(corners)[:, None]
    quad = corners.reshape(-1, 4)
    a, b, c, d = rows(vertices, quad.T)
    quad = np.where((lengths(a - c) <= lengths(b - d))[:, None], quad, np.roll(quad, 1, axis=1))
    return vertices, quad[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3).astype(np.int32)
