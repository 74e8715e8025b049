"""A mesh with all that can be known about it before a view is chosen."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, Self, TypeVar, cast

import numpy as np

from inkglass import progress
from inkglass.arrays import Floats, Ints
from inkglass.files.scan import Scan
from inkglass.ink.camera import PAGE_FILL
from inkglass.ink.surface.creases import cut_along, edge_sides, find_creases
from inkglass.ink.surface.curvature import (
    Curvature,
    estimate_curvature,
    gradient_weights,
    vertex_normals,
)
from inkglass.ink.surface.mesh import Mesh
from inkglass.ink.surface.settings import SurfaceSettings
from inkglass.ink.surface.topology import Topology
from inkglass.ink.vectors import units

Derived = TypeVar("Derived")
_MOST_REMEMBERED = 48
_PROFILE_BANDS = 64


@dataclass(frozen=True, eq=False, repr=False)
class Surface:
    """Prepare one with `prepare_surface`, then draw it in any number of views and styles."""

    mesh: Mesh
    """Cut open along its creases."""
    topology: Topology
    curvature: Curvature
    gradient_weights: Floats
    borders: Ints
    creases: Ints
    """(N, 2) each: the vertices of open edges, and of sharp ones."""
    profile: Floats
    """(N, 2) radii about the y axis, and heights, that enclose what is drawn."""
    _slot: Callable[..., tuple[Lock, list[Any]]] = field(
        default_factory=lambda: lru_cache(_MOST_REMEMBERED)(lambda *_: (Lock(), []))
    )

    @classmethod
    def from_mesh(cls, mesh: Mesh, settings: SurfaceSettings | None = None) -> Self:
        """Take a mesh as it is, with no cleaning."""
        settings = settings or SurfaceSettings()
        topology = Topology.of(mesh.vertices, mesh.faces)
        sides = edge_sides(topology)
        borders = topology.edges[sides[:, 0] == sides[:, 1]]
        crease_edges = find_creases(mesh.vertices, topology, sides, settings.crease_angle)
        creases = topology.edges[crease_edges]
        if len(creases):
            faces, source = cut_along(topology, sides, crease_edges)
            mesh = replace(
                mesh,
                vertices=mesh.vertices[source],
                faces=faces.astype(np.int32),
                presence=mesh.presence[source],
                albedo=None if mesh.albedo is None else mesh.albedo[source],
            )
            topology = Topology.of(mesh.vertices, mesh.faces)
        normals = vertex_normals(mesh.vertices, topology.faces)
        normals = units(topology.blur(normals, settings.feature_size))
        weights = gradient_weights(mesh.vertices, topology, normals)
        curvature = estimate_curvature(normals, topology, weights)
        return cls(mesh, topology, curvature, weights, borders, creases, _profile(mesh))

    @property
    def span(self) -> float:
        """The model sizes across a square page that holds the model at any yaw."""
        return 2 * float(self.profile.max()) / PAGE_FILL

    @cached_property
    def one_sided(self) -> bool:
        """Whether this is a shell that faces one way, like a range image, and not a solid."""
        areas = self.topology.spacing**2
        return bool(np.linalg.norm(areas @ self.curvature.normals) > 0.35 * areas.sum())

    def once(self, derive: Callable[..., Derived], *arguments: Hashable) -> Derived:
        """``derive(surface, *arguments)``, remembered for later views. Threads share the work."""
        lock, results = self._slot(derive, arguments)
        with lock:
            if not results:
                results.append(derive(self, *arguments))
        return cast(Derived, results[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without what `once` remembers."""
        return type(self), tuple(getattr(self, each.name) for each in fields(self)[:-1])

    def __repr__(self) -> str:
        return f"<Surface of {len(self.mesh.faces):,} triangles>"


def prepare_surface(scan: Scan, settings: SurfaceSettings | None = None, **changes: Any) -> Surface:
    """Clean and frame a scan and measure its shape. Keywords change single settings."""
    from inkglass.ink.cleaning.clean import clean_scan

    settings = (settings or SurfaceSettings()).replace(**changes)
    mesh = clean_scan(scan, settings)
    progress.stage("Measuring curvature")
    return Surface.from_mesh(mesh, settings)


def _profile(mesh: Mesh) -> Floats:
    x, y, z = mesh.vertices[mesh.presence >= 0.2 * mesh.presence.max()].T
    heights = np.linspace(0, np.abs(y).max() + 1e-6, _PROFILE_BANDS)
    radii = np.full(_PROFILE_BANDS, 1e-6, np.float32)
    np.maximum.at(
        radii, np.ceil(np.abs(y) / heights[1]).astype(int).clip(max=len(radii) - 1), np.hypot(x, z)
    )
    return np.column_stack([radii, heights])
