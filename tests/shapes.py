"""Surfaces whose geometry is known exactly."""

import numpy as np
import trimesh

from inkglass import Surface, SurfaceSettings
from inkglass.ink.surface.mesh import Mesh


def surface_of(vertices, faces, **settings):
    """With no cleaning, rescaling or blur."""
    vertices, faces = np.array(vertices, np.float32), np.array(faces, np.int32)
    mesh = Mesh(vertices, faces, np.ones(len(vertices), np.float32))
    return Surface.from_mesh(mesh, SurfaceSettings(**{"feature_size": 0} | settings))


def sphere(radius=0.5, subdivisions=5):
    mesh = trimesh.creation.icosphere(subdivisions, radius)
    return surface_of(mesh.vertices, mesh.faces)


def torus(major=0.35, minor=0.15, sections=(200, 100)):
    """Around the z axis."""
    mesh = trimesh.creation.torus(major, minor, *sections)
    return surface_of(mesh.vertices, mesh.faces)


def box(sides=(1, 0.6, 0.4)):
    mesh = trimesh.creation.box(sides).subdivide(iterations=4)
    return surface_of(mesh.vertices, mesh.faces)


def relief(height, cells=160, **settings):
    """z = height(x, y) over the unit square about the origin, with rows of cells + 1 vertices."""
    x, y = np.meshgrid(*[np.linspace(-0.5, 0.5, cells + 1)] * 2)
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return surface_of(np.stack([x, y, height(x, y)], axis=-1).reshape(-1, 3), faces, **settings)


def bumps(x, y):
    return 0.07 * np.sin(9 * x + 0.4) * np.cos(7 * y) + 0.04 * np.sin(5 * x + 8 * y)


def split(starts, values):
    return np.split(values, starts[1:-1]) if len(starts) > 1 else []
