"""Fewer triangles, by merging the ends of short edges without changing the topology."""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.cleaning.refinement import edge_middles, ends_of, rails_of
from inkglass.ink.cleaning.shell import Shell, rows
from inkglass.ink.half_edges import following
from inkglass.ink.vectors import dots, lengths, units
from inkglass.jit import device, kernel

_SHORT = 0.45
_SPARE_FACES = 1.03
_FREE, _ON_RAIL, _FIXED = 0, 1, 2


def collapse(shell: Shell, costs: Floats, triangles: int, machined: bool) -> Shell:
    """One pass over the cheapest edges, in which no vertex moves twice.

    `costs` are the lengths of `shell.edges` over those wanted.
    """
    edges, rails = shell.edges, rails_of(shell, machined)
    tails, ends = ends_of(shell, edges)
    if not machined:
        costs = costs * (1 + 4 * lengths(rows(shell.normals, tails) - rows(shell.normals, ends)))
    spare = (
        (len(shell.faces) - triangles) // 2 if len(shell.faces) > _SPARE_FACES * triangles else 0
    )
    count = max(int((costs < _SHORT).sum()), min(3 * spare, len(edges) // 2))
    if not count:
        return shell
    ranks = np.clip(12 * np.log2(costs + 1e-9) + 180, 0, 255).astype(np.uint8)
    order = np.argsort(ranks, kind="stable")[:count]
    edges, needless = edges[order], int((costs < _SHORT).sum())

    kinds = np.zeros(len(shell.vertices), np.int8)
    if rails.any():
        along = shell.along(rails)
        on_rail = shell.touching(rails)
        kinds[on_rail] = np.where(along.counts[on_rail] == 2, _ON_RAIL, _FIXED)
        pairs = along.indices[along.starts[:-1][kinds == _ON_RAIL, None] + np.arange(2)]
        legs = units(rows(shell.vertices, pairs) - shell.vertices[kinds == _ON_RAIL, None])
        kinds[np.flatnonzero(kinds == _ON_RAIL)[dots(legs[:, 0], legs[:, 1]) > -0.85]] = _FIXED
    tails, ends = ends_of(shell, edges)
    swap = kinds[ends] > kinds[tails]
    kept, gone = np.where(swap, ends, tails), np.where(swap, tails, ends)
    allowed = (kinds[gone] == _FREE) | ((kinds[gone] == _ON_RAIL) & rails[edges])
    stays = (kinds[kept] > kinds[gone]) | (kinds[kept] > _FREE)
    places = np.where(
        stays[:, None], rows(shell.vertices, kept), edge_middles(shell, edges, machined)
    )
    kept[~allowed] = -1

    vertices, faces = shell.vertices.copy(), shell.faces.copy()
    first, marks = np.full((2, len(vertices)), -1, np.int32)
    _collapse_edges(
        vertices,
        faces.ravel(),
        kept,
        gone,
        places,
        needless,
        spare,
        0.9 if machined else 0.3,
        first,
        np.empty(faces.size, np.int32),
        marks,
        np.zeros(len(vertices), bool),
    )
    return Shell.of(vertices, faces).compact(faces[:, 0] >= 0)[0]


@device
def _tips_over(
    vertices: Floats, a: int, b: int, c: int, place: Floats, least_cosine: float
) -> bool:
    """Whether triangle abc would turn too far if a moved to `place`."""
    agreement = old_squared = new_squared = 0.0
    for axis in range(3):
        i, j = (axis + 1) % 3, (axis + 2) % 3
        di, dj = vertices[c, i] - vertices[b, i], vertices[c, j] - vertices[b, j]
        old = di * (vertices[a, j] - vertices[b, j]) - dj * (vertices[a, i] - vertices[b, i])
        new = di * (place[j] - vertices[b, j]) - dj * (place[i] - vertices[b, i])
        agreement += old * new
        old_squared += old * old
        new_squared += new * new
    return old_squared > 1e-20 and agreement <= least_cosine * np.sqrt(old_squared * new_squared)


@kernel
def _collapse_edges(
    vertices: Floats,
    corners: Ints,
    kept: Ints,
    gone: Ints,
    places: Floats,
    needless: int,
    spare: int,
    least_cosine: float,
    first: Ints,
    later: Ints,
    marks: Ints,
    moved: Mask,
) -> None:
    """Try the first `needless` edges, and go on until `spare` are gone. Dead corners become -1.

    `first` and `later` list the corners at each vertex.
    """
    for corner in range(len(corners)):
        later[corner] = first[corners[corner]]
        first[corners[corner]] = corner
    for edge in range(len(kept)):
        a, b = kept[edge], gone[edge]
        if edge >= needless and spare <= 0:
            break
        if a < 0 or moved[a] or moved[b]:
            continue
        # The ends may share only the neighbours across the edge's faces, or the surface pinches.
        shared_faces = shared_neighbours = other_faces = 0
        sound = True
        for side in range(2):
            corner = first[b if side else a]
            while corner >= 0 and sound:
                if corners[corner] >= 0:
                    after = following(corner)
                    u, v = corners[after], corners[following(after)]
                    for neighbour in (u, v):
                        shared_neighbours += side == 1 and marks[neighbour] == 2 * edge
                        marks[neighbour] = 2 * edge + side
                    if u == a or v == a or u == b or v == b:  # noqa: SIM109
                        shared_faces += side
                    else:
                        other_faces += 1
                        own = b if side else a
                        sound = not _tips_over(vertices, own, u, v, places[edge], least_cosine)
                corner = later[corner]
        if not sound or shared_faces == 0 or shared_neighbours != shared_faces or other_faces < 3:
            continue
        corner = first[b]
        while corner >= 0:
            if corners[corner] >= 0:
                after = following(corner)
                if corners[after] == a or corners[following(after)] == a:
                    corners[corner] = corners[after] = corners[following(after)] = -1
                else:
                    corners[corner] = a
            corner = later[corner]
        for axis in range(3):
            vertices[a, axis] = places[edge, axis]
        moved[a] = moved[b] = True
        spare -= 1
