"""The triangles that cleaning works on, and what is measured on them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.half_edges import Neighbours, find_fans, find_twins, heads
from inkglass.ink.vectors import dots, lengths, units
from inkglass.jit import kernel

Number = TypeVar("Number", bound=np.generic)
_SPREAD_BITS = (np.arange(1024)[:, None] >> np.arange(10) & 1) @ 8 ** np.arange(10)


def rows(table: NDArray[Number], indices: Ints) -> NDArray[Number]:
    """``table[indices]``, several times faster."""
    return table.take(indices, axis=0)


def sum_by(groups: Ints, vectors: Floats, count: int = 0) -> Floats:
    return np.stack([np.bincount(groups, column, count) for column in vectors.T], axis=1)


def bounds(points: Floats) -> tuple[Floats, Floats]:
    columns = np.ascontiguousarray(points.T)
    return columns.min(axis=1), columns.max(axis=1)


@dataclass(frozen=True, eq=False)
class Shell:
    """(V, 3) float32 vertices and (F, 3) int32 faces. Make one with `Shell.of`."""

    vertices: Floats
    faces: Ints

    @staticmethod
    def of(vertices: Floats, faces: Ints) -> "Shell":
        return Shell(
            np.ascontiguousarray(vertices, np.float32), np.ascontiguousarray(faces, np.int32)
        )

    def moved(self, vertices: Floats) -> "Shell":
        """The same triangles with new positions, keeping what is known of their connections."""
        shell = Shell.of(vertices, self.faces)
        for name in {"twins", "heads", "edges", "neighbours", "sliding"} & vars(self).keys():
            vars(shell)[name] = vars(self)[name]
        return shell

    def only(self, keep: Mask) -> "Shell":
        """Some of the faces, with a separate vertex wherever they meet at a point alone."""
        return self if keep.all() else Shell.of(self.vertices, self.faces[keep]).unpinched()

    def within(self, keep: Mask) -> "Shell":
        """The faces whose vertices are all kept."""
        return self.only(self.at_every_corner(keep))

    def at_every_corner(self, chosen: Mask) -> Mask:
        corners = chosen[self.faces]
        return corners[:, 0] & corners[:, 1] & corners[:, 2]

    def compact(self, keep: Mask) -> tuple["Shell", Mask]:
        """Some of the faces, manifold or not, and which vertices they use."""
        faces = self.faces if keep.all() else self.faces.compress(keep, axis=0)
        used = np.zeros(len(self.vertices), bool)
        used[faces.ravel()] = True
        places = np.cumsum(used, dtype=np.int32) - 1
        return Shell.of(self.vertices.compress(used, axis=0), places[faces]), used

    def in_z_order(self) -> "Shell":
        """Renumbered so that what is near in space is near in memory, and in runs of faces."""
        low, _ = bounds(self.vertices)
        x, y, z = _SPREAD_BITS[((self.vertices - low) * (1023 / self.size)).astype(np.int32).T]
        order = np.argsort(x | y << 1 | z << 2, kind="stable")
        places = np.empty(len(order), np.int32)
        places[order] = np.arange(len(order))
        faces = places[self.faces]
        return Shell.of(
            rows(self.vertices, order), rows(faces, np.argsort(faces[:, 0], kind="stable"))
        )

    def unpinched(self) -> "Shell":
        fans = find_fans(self.twins)
        origins = np.empty(fans.max(initial=-1) + 1, np.int32)
        origins[fans] = self.faces.ravel()
        return Shell.of(rows(self.vertices, origins), fans.reshape(-1, 3))

    @cached_property
    def twins(self) -> Ints:
        return find_twins(self.faces)

    @cached_property
    def heads(self) -> Ints:
        return heads(self.faces)

    @cached_property
    def edges(self) -> Ints:
        """One half-edge of each edge."""
        return np.flatnonzero(self.twins < np.arange(len(self.twins)))

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.faces, self.twins, len(self.vertices))

    @cached_property
    def sliding(self) -> Neighbours:
        """Neighbours that keep a border from shrinking."""
        return self.along(self.twins < 0)

    def along(self, rails: Mask) -> Neighbours:
        if not rails.any():
            return self.neighbours
        return Neighbours(self.faces, self.twins, len(self.vertices), rails)

    def touching(self, half_edges: Mask | slice) -> Mask:
        """The vertices that these half-edges leave."""
        touched = np.zeros(len(self.vertices), bool)
        touched[self.faces.ravel()[half_edges]] = True
        return touched

    @cached_property
    def size(self) -> float:
        low, high = bounds(self.vertices)
        return float((high - low).max())

    @cached_property
    def _measures(self) -> tuple[Floats, Floats, Floats]:
        crosses, lengths = np.empty((2, len(self.faces), 3), np.float32)
        sums = np.zeros_like(self.vertices)
        _measure(self.vertices, self.faces, crosses, lengths, sums)
        return crosses, lengths.ravel(), sums

    @property
    def lengths(self) -> Floats:
        """(3F,) of each half-edge."""
        return self._measures[1]

    @cached_property
    def areas(self) -> Floats:
        return lengths(self._measures[0]) / 2

    @cached_property
    def face_normals(self) -> Floats:
        return units(self._measures[0])

    @cached_property
    def normals(self) -> Floats:
        return units(self._measures[2])

    @cached_property
    def bends(self) -> Floats:
        """(3F,) the cosine between the normals across each half-edge, and 1 at a border."""
        across = rows(self.face_normals, self.twins // 3).reshape(-1, 3, 3)
        return np.where(self.twins < 0, 1, dots(across, self.face_normals[:, None]).ravel())

    @cached_property
    def centres(self) -> Floats:
        a, b, c = rows(self.vertices, self.faces.T)
        return np.asarray((a + b + c) / 3)


@kernel
def _measure(vertices: Floats, faces: Ints, crosses: Floats, lengths: Floats, sums: Floats) -> None:
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ux, vx = vertices[b, 0] - vertices[a, 0], vertices[c, 0] - vertices[a, 0]
        uy, vy = vertices[b, 1] - vertices[a, 1], vertices[c, 1] - vertices[a, 1]
        uz, vz = vertices[b, 2] - vertices[a, 2], vertices[c, 2] - vertices[a, 2]
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        crosses[face, 0], crosses[face, 1], crosses[face, 2] = x, y, z
        lengths[face, 0] = np.sqrt(ux * ux + uy * uy + uz * uz)
        lengths[face, 1] = np.sqrt((vx - ux) ** 2 + (vy - uy) ** 2 + (vz - uz) ** 2)
        lengths[face, 2] = np.sqrt(vx * vx + vy * vy + vz * vz)
        for corner in range(3):
            vertex = faces[face, corner]
            sums[vertex, 0] += x
            sums[vertex, 1] += y
            sums[vertex, 2] += z
