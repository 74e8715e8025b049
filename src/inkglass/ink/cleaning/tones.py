"""A scan's colour as grey points in space, which outlive every change to its triangles."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.files.scan import Scan
from inkglass.ink.cleaning.relief import Frame
from inkglass.ink.cleaning.shell import Shell, rows
from inkglass.ink.vectors import ease

_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) / 255
_SAMPLES_PER_VERTEX = 3
_UNSEEN = 0.04  # In distances between the eyes.


def grey(colors: Bytes) -> Floats:
    return colors @ _LUMA


def _lookup(texture: Bytes, uv: Floats) -> Floats:
    height, width = texture.shape[:2]
    pixels = np.clip(np.nan_to_num(uv) * (width, height), 0, (width - 1, height - 1)).astype(int)
    greys = grey(texture[pixels[..., 1], pixels[..., 0]])
    return np.where(np.isnan(uv[..., 0]), np.nan, greys)


@dataclass(frozen=True, eq=False)
class Tones:
    """sRGB greys from 0 to 1 over the triangles that a coloured scan starts as."""

    shell: Shell
    at_vertices: Floats
    texture: Bytes | None = None
    uv: Floats | None = None
    """(V, 2) at each vertex, or (F, 3, 2) at each corner."""

    @staticmethod
    def of(scan: Scan, shell: Shell, faces_kept: Mask) -> "Tones | None":
        if scan.texture is not None and scan.points.ndim == 3:
            down, across = ((np.arange(side) + 0.5) / side for side in scan.points.shape[:2])
            uv = np.dstack(np.meshgrid(across, down)).reshape(-1, 2).astype(np.float32)
            return Tones(shell, _lookup(scan.texture, uv), scan.texture, uv)
        if scan.texture is not None and scan.uv is not None:
            uv, at_vertices = scan.uv[faces_kept], np.zeros(len(shell.vertices), np.float32)
            at_vertices[shell.faces] = np.nan_to_num(_lookup(scan.texture, uv), nan=0.7)
            return Tones(shell, at_vertices, scan.texture, uv)
        return None if scan.colors is None else Tones(shell, grey(scan.colors.reshape(-1, 3)))

    def albedo(self, surface: Shell, chosen: Mask, head: Frame | None) -> Floats | None:
        """Linear luminance at each vertex of a surface near the `chosen` faces. None if even."""
        points = surface.vertices
        places, greys = self._samples(np.flatnonzero(chosen), _SAMPLES_PER_VERTEX * len(points))
        known = np.isfinite(greys)
        if not known.any() or np.ptp(greys[known]) < 0.01:
            return None
        nearby = nearby_means(places, np.where(known, greys, np.median(greys[known])))
        greys, gaps = nearby(points)
        if head:  # What was not seen may have been seen on the other side of the face.
            unseen = np.flatnonzero(gaps > _UNSEEN * head.scale)
            others, other_gaps = nearby(head.world(head.local(points[unseen]) * (-1, 1, 1)))
            share = ease((gaps[unseen] - other_gaps) / head.scale, _UNSEEN / 2, 2 * _UNSEEN)
            greys[unseen] += share * (others - greys[unseen])
            gaps[unseen] = np.minimum(gaps[unseen], other_gaps)
            guessed = ease(gaps / head.scale, _UNSEEN, 5 * _UNSEEN)
            if guessed.any():
                greys += guessed * (surface.neighbours.smooth(greys, 40) - greys)
        linear = np.where(greys < 0.04045, greys / 12.92, ((greys + 0.055) / 1.055) ** 2.4)
        return np.clip(linear, 0, 1).astype(np.float32)

    def _samples(self, faces: Ints, count: int) -> tuple[Floats, Floats]:
        """Points spread over the faces: at least one in each, and about `count` in all."""
        areas = self.shell.areas[faces]
        counts = np.maximum(areas * (count / areas.sum()) + 0.5, 1).astype(int)
        owners = np.repeat(faces, counts)
        turn = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
        reach = np.sqrt((turn + 0.44) / np.repeat(counts, counts))
        side = (0.5 + 0.618034 * turn) % 1
        weights = np.stack([1 - reach, reach * side, reach * (1 - side)], axis=1).astype(np.float32)
        corners = rows(self.shell.faces, owners)
        places = np.einsum("nc,ncx->nx", weights, rows(self.shell.vertices, corners))
        if self.texture is None or self.uv is None:
            return places, np.einsum("nc,nc->n", weights, self.at_vertices[corners])
        uv = rows(self.uv, owners if self.uv.ndim == 3 else corners)
        return places, _lookup(self.texture, np.einsum("nc,ncx->nx", weights, uv))


def nearby_means(places: Floats, values: Floats) -> Callable[[Floats], tuple[Floats, Floats]]:
    """A function that gives the value near each of some points, and the way to the nearest."""
    from scipy.spatial import KDTree

    tree = KDTree(places, balanced_tree=False, compact_nodes=False)

    def nearby(points: Floats) -> tuple[Floats, Floats]:
        found = tree.query(points, [1, 2, 3][: len(places)], eps=0.5, workers=-1)
        distances, nearest = map(np.asarray, found)
        weights = 1 / (np.square(distances) + 1e-12)
        return (values[nearest] * weights).sum(axis=1) / weights.sum(axis=1), distances[:, 0]

    return nearby
