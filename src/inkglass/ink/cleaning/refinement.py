"""More triangles for a coarse mesh, on a smooth surface through it.

Organic shapes take Loop's subdivision (1987), which has continuous curvature. Machined parts, whose
flat faces it would warp, split edges along cubic curves instead (Vlachos and others 2001).
"""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.cleaning.shell import Shell, rows, sum_by
from inkglass.ink.half_edges import find_fans
from inkglass.ink.vectors import dots, lengths, units

_CREASE_COSINE = np.cos(np.radians(33))
_FLAT_COSINE = 1 - 5e-7
_CURVE_TOLERANCE = 1.5e-4  # Of the model's size.

# The triangles that replace one with its first one, two or three edges split. 0 to 2 are its
# corners, and 3 to 5 the middles of the edges that leave them.
_PIECES = (
    [(0, 1, 2)],
    [(0, 3, 2), (3, 1, 2)],
    [(0, 3, 2), (3, 4, 2), (3, 1, 4)],
    [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)],
)
_FIRST_SPLIT = np.array([0, 0, 1, 0, 2, 2, 1, 0])  # By the bit mask of split edges.


def is_machined(shell: Shell) -> bool:
    """Whether much of the surface is exactly flat, and there are sharp edges."""
    sharp = shell.bends < _CREASE_COSINE
    flat = ((shell.bends > _FLAT_COSINE) & (shell.twins >= 0)).reshape(-1, 3).any(axis=1)
    flat |= (shell.twins < 0).reshape(-1, 3).all(axis=1)
    flat_share = shell.areas[flat].sum() / shell.areas.sum()
    has_edges = shell.lengths[sharp].sum() > 2 * shell.size
    return bool(flat_share > 0.98 or sharp.mean() > 0.6 or (flat_share > 0.3 and has_edges))


def rails_of(shell: Shell, creases: bool) -> Mask:
    """The half-edges that must stay where they are: borders, and perhaps creases."""
    return (shell.twins < 0) | (shell.bends < _CREASE_COSINE) if creases else shell.twins < 0


def split_edges(shell: Shell, edges: Ints, middles: Floats) -> tuple[Shell, Ints]:
    """Put a new vertex on each of these edges.

    Also returns where each new corner was: 6 times its old face, plus its place from 0 to 5.
    """
    added = np.full(len(shell.twins) + 1, -1, np.int32)
    added[edges] = added[shell.twins[edges]] = len(shell.vertices) + np.arange(len(edges))
    slots = np.hstack([shell.faces, added[:-1].reshape(-1, 3)])
    masks = (slots[:, 3:] >= 0) @ np.array([1, 2, 4])
    origins = []
    for mask, first in enumerate(_FIRST_SPLIT):
        pieces = np.array(_PIECES[mask.bit_count()])
        pieces = (pieces + first) % 3 + pieces // 3 * 3
        origins.append((6 * np.flatnonzero(masks == mask)[:, None, None] + pieces).reshape(-1, 3))
    places = np.concatenate(origins)
    return Shell.of(np.vstack([shell.vertices, middles]), slots.ravel()[places]), places


def ends_of(shell: Shell, edges: Ints) -> tuple[Ints, Ints]:
    return shell.faces.ravel()[edges], shell.heads[edges]


def bulge(along: Floats, start_normals: Floats, end_normals: Floats) -> Floats:
    """From an edge's middle to that of the cubic which meets the normals at its ends."""
    start, end = dots(along, start_normals)[:, None], dots(along, end_normals)[:, None]
    return (end * end_normals - start * start_normals) / 8


def edge_middles(shell: Shell, edges: Ints, machined: bool) -> Floats:
    """On the curve that meets the normals at each end. A machined part stays as flat as it is."""
    ends = ends_of(shell, edges)
    start, end = (rows(shell.vertices, each) for each in ends)
    if machined:
        return (start + end) / 2
    return (start + end) / 2 + bulge(end - start, *(rows(shell.normals, each) for each in ends))


def subdivide(shell: Shell) -> Shell:
    """One round of Loop's scheme."""
    edges, twins, corners = shell.edges, shell.twins[shell.edges], shell.faces[:, [2, 0, 1]].ravel()
    a, b, c, d = (
        rows(shell.vertices, each)
        for each in (*ends_of(shell, edges), corners[edges], corners[twins])
    )
    middles = np.where(twins[:, None] < 0, (a + b) / 2, (3 * (a + b) + c + d) / 8)
    counts = np.maximum(shell.sliding.counts, 1)
    pull = np.where(counts == 2, 1 / 4, 5 / 8 - (3 / 8 + np.cos(2 * np.pi / counts) / 4) ** 2)
    moved = shell.vertices + pull[:, None] * (
        shell.sliding.smooth(shell.vertices, step=1) - shell.vertices
    )
    return split_edges(shell.moved(moved), edges, middles)[0]


def inflate(shell: Shell) -> Shell:
    """Move vertices out by about as much as subdivision will draw them in, so detail is kept."""
    shrinkage = shell.vertices - shell.sliding.smooth(shell.vertices, step=0.5)
    return shell.moved(
        shell.vertices + 0.7 * dots(shrinkage, shell.normals)[:, None] * shell.normals
    )


def round_facets(shell: Shell, most_faces: int) -> Shell:
    """Split the edges of a machined part's curved faces until they look round."""
    fans = find_fans(np.where(rails_of(shell, creases=True), -1, shell.twins))
    # Weighted by area, a large flat face keeps its normal beside a narrow fillet.
    weighted = np.repeat(shell.face_normals * shell.areas[:, None], 3, axis=0)
    normals = rows(units(sum_by(fans, weighted * _corner_angles(shell)[:, None])), fans)
    for _ in range(4):
        onward = normals.reshape(-1, 3, 3)[:, [1, 2, 0]].reshape(-1, 3)
        start, end = rows(shell.vertices, shell.faces.ravel()), rows(shell.vertices, shell.heads)
        bulges = bulge(end - start, normals, onward)
        edges, twins = shell.edges, shell.twins[shell.edges]
        here, there = bulges[edges], np.where(twins[:, None] < 0, 0, bulges[twins])
        agreement = np.maximum(dots(units(here), units(there)), 0)
        offsets = (here + there) / (1 + agreement[:, None])
        curved = lengths(offsets) > _CURVE_TOLERANCE * shell.size
        if not curved.any() or len(shell.faces) + 2 * curved.sum() > most_faces:
            break
        middles = (start[edges] + end[edges]) / 2 + offsets
        shell, places = split_edges(shell, edges[curved], middles[curved])
        slots = np.hstack([normals.reshape(-1, 3, 3), units(normals + onward).reshape(-1, 3, 3)])
        normals = rows(slots.reshape(-1, 3), places.ravel())
    return shell


def _corner_angles(shell: Shell) -> Floats:
    leaving = shell.lengths.reshape(-1, 3).astype(float)
    opposite, arriving = leaving[:, [1, 2, 0]], leaving[:, [2, 0, 1]]
    cosines = (leaving**2 + arriving**2 - opposite**2) / np.maximum(2 * leaving * arriving, 1e-30)
    return np.asarray(np.arccos(np.clip(cosines, -1, 1))).ravel()
