"""Modelling tools: fields that are negative inside a form, and the mesh of their surface.

Forms are rough signed distances in millimetres, joined by smooth minima.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

from inkglass.arrays import Floats, Ints
from inkglass.ink.cleaning.nets import surface_net

Point = tuple[float, float, float]
Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Block:
    """A lattice, as rising coordinates of shapes (X, 1, 1), (1, Y, 1) and (1, 1, Z)."""

    x: Floats
    y: Floats
    z: Floats

    @classmethod
    def from_axes(cls, *axes: Floats) -> "Block":
        return cls(*np.meshgrid(*(a.astype(np.float32) for a in axes), indexing="ij", sparse=True))

    @property
    def axes(self) -> list[Floats]:
        return [self.x.ravel(), self.y.ravel(), self.z.ravel()]

    def part(self, *spans: Span) -> tuple[tuple[slice, ...], "Block"]:
        """The index and the lattice of a box, so that a small form costs little."""
        index = tuple(slice(*np.searchsorted(a, s)) for a, s in zip(self.axes, spans, strict=True))
        return index, Block.from_axes(*(a[i] for a, i in zip(self.axes, index, strict=True)))

    def ellipsoid(self, centre: Point, radii: Point) -> Floats:
        x, y, z = (
            (a - c) / r for a, c, r in zip((self.x, self.y, self.z), centre, radii, strict=True)
        )
        distance: Floats = (np.sqrt(x * x + y * y + z * z) - 1) * min(radii)
        return distance

    def limb(self, start: Point, end: Point, radii: Span) -> Floats:
        """A rod with round ends, whose radius changes evenly."""
        x, y, z = self.x - start[0], self.y - start[1], self.z - start[2]
        dx, dy, dz = (b - a for a, b in zip(start, end, strict=True))
        along = np.clip((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz), 0, 1)
        gap = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2 + (z - along * dz) ** 2)
        distance: Floats = gap - radii[0] - along * (radii[1] - radii[0])
        return distance


def join(first: Floats, second: Floats, blend_mm: float | Floats) -> Floats:
    """The union, or the lower of two heights, with a fillet of continuous curvature."""
    overlap = np.maximum(1 - np.abs(first - second) / blend_mm, 0)
    joined: Floats = np.minimum(first, second) - overlap * overlap * overlap * (blend_mm / 6)
    return joined


def trim(first: Floats, second: Floats, blend_mm: float | Floats) -> Floats:
    """The intersection, or the higher of two heights, with a rounded edge."""
    return -join(-first, -second, blend_mm)


def bell(value: Floats, centre: float | Floats, spread: float | Floats) -> Floats:
    height: Floats = np.exp(-np.minimum(((value - centre) / spread) ** 2, 40))
    return height


def curve(at: Floats, knots: Mapping[float, float]) -> Floats:
    """The smooth curve through `knots`, which keeps its end values beyond them."""
    places = sorted(knots)
    spline = CubicSpline(places, [knots[place] for place in places], bc_type="natural")
    return spline(np.clip(at, places[0], places[-1])).astype(at.dtype)


def from_line(u: Floats, v: Floats, through: Sequence[Span]) -> tuple[Floats, Floats]:
    """The distance to a smooth line in a plane, and how far along it that is, from 0 to 1."""
    samples = 600
    line = CubicSpline(np.linspace(0, 1, len(through)), through)(np.linspace(0, 1, samples))
    distance, nearest = KDTree(line).query(np.stack(np.broadcast_arrays(u, v), axis=-1))
    return np.asarray(distance, np.float32), np.asarray(nearest, np.float32) / (samples - 1)


def surface_of(field: Floats, block: Block) -> tuple[Floats, Ints]:
    """Vertices and outward triangles of the zero level, which must not reach the block's sides."""
    cells, faces = surface_net(field)
    places = [np.interp(v, np.arange(len(a)), a) for v, a in zip(cells.T, block.axes, strict=True)]
    return np.column_stack(places).astype(np.float32), faces
