"""Well-shaped triangles, about as many as asked for.

After Botsch and Kobbelt (2004): split long edges, collapse short ones, flip, and relax. We change
only what is far from its target, keep short edges where the surface bends, and put new points on
curves that meet the normals instead of projecting onto the old surface.
"""

from collections.abc import Callable

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.cleaning import refinement
from inkglass.ink.cleaning.refinement import bulge, ends_of, rails_of
from inkglass.ink.cleaning.shell import Shell, dot, length, rows, unit
from inkglass.ink.cleaning.topology import following
from inkglass.jit import device, kernel

Spacing = Callable[[Floats], Floats]
"""The wanted length of edges at each of these points, in any unit."""

_LONG = 1.9
_SHORT = 0.45
_SPARE_FACES = 1.2
_FREE, _ON_RAIL, _FIXED = 0, 1, 2


def remesh(shell: Shell, triangles: int, spacing: Spacing, machined: bool) -> Shell:
    if machined:
        shell = refinement.round_facets(shell, 2 * triangles)
    elif len(shell.faces) < 0.6 * triangles:
        shell = refinement.inflate(shell)
        while len(shell.faces) < 0.6 * triangles:
            shell = refinement.subdivide(shell)
    demand = (shell.areas / spacing(shell.vertices)[shell.faces[:, 0]] ** 2).sum()
    scale = float(np.sqrt(demand / (np.sqrt(3) / 4 * triangles)))

    def relative_lengths(shell: Shell) -> Floats:
        return (
            shell.lengths[shell.edges] / (scale * spacing(shell.vertices))[shell.heads[shell.edges]]
        )

    for _ in range(16):
        before = len(shell.faces)
        shell = _collapse(shell, relative_lengths(shell), triangles, machined)
        settled = len(shell.faces) > 0.93 * before
        relative = relative_lengths(shell)
        # The longest first, or slivers multiply faster than they collapse.
        edges = shell.edges[relative > max(1.5 if machined else _LONG, 0.5 * relative.max())]
        settled &= relative.max() < 2 * _LONG and len(edges) < 0.05 * before
        if len(edges):
            shell = refinement.split_edges(shell, edges, _middles(shell, edges, machined))[0]
        if machined:
            shell = flip_edges(shell, creases=True)
        if settled:
            break
    return shell if machined else relax(flip_edges(shell, creases=False), rounds=2)


def _middles(shell: Shell, edges: Ints, machined: bool) -> Floats:
    ends = ends_of(shell, edges)
    start, end = (rows(shell.vertices, each) for each in ends)
    if machined:
        return (start + end) / 2
    return (start + end) / 2 + bulge(end - start, *(rows(shell.normals, each) for each in ends))


def relax(shell: Shell, rounds: int, strength: Floats | float = 1.0) -> Shell:
    """Even out the vertices, and iron out ripples without flattening what is round.

    Two points and their normals fit a circle when the chord is square to the normals' sum. Each
    vertex moves along its normal until that holds on average for its neighbours.
    """
    around, inner = shell.neighbours, ~shell.touching(shell.twins < 0)
    for _ in range(rounds):
        points, normals = shell.vertices, unit(around.smooth(shell.normals, step=0.3))
        mean_point, mean_normal = around.smooth(points, step=1), around.smooth(normals, step=1)
        slide = mean_point - points
        slide -= dot(slide, normals)[:, None] * normals
        place = points + slide * (0.5 * dot(mean_normal, normals) ** 8)[:, None]
        lift = around.smooth(dot(points, normals), step=1) - dot(place, mean_normal)
        lift += dot(mean_point - place, normals)
        move = place + 0.35 * lift[:, None] * normals - points
        shell = shell.moved(points + move * (inner * np.float32(strength))[:, None])
    return shell


def flip_edges(shell: Shell, creases: bool, rounds: int = 2) -> Shell:
    """Towards a Delaunay mesh, where a flip hardly changes the shape."""
    for _ in range(rounds):
        squares = (shell.lengths**2).reshape(-1, 3)
        cotangents = (squares @ np.ones(3, np.float32))[:, None] - 2 * squares
        cotangents = (cotangents / (4 * shell.areas[:, None] + 1e-20)).ravel()
        edges = shell.edges[shell.twins[shell.edges] >= 0]
        excess = -(cotangents[edges] + cotangents[shell.twins[edges]])
        edges = edges[excess > 0.1][np.argsort(excess[excess > 0.1])]
        twins, apexes = shell.twins[edges], shell.faces[:, [2, 0, 1]].ravel()
        quads = np.stack([*ends_of(shell, edges), apexes[edges], apexes[twins]])
        a, b, c, d = rows(shell.vertices, quads)
        first, second = np.cross(a - c, d - c), np.cross(d - c, b - c)
        least_cosine = 0.9995 if creases else 0.9
        # A triangle with no area has no normal to keep.
        flat = np.maximum(cotangents[edges], cotangents[twins]) < np.inf
        flat &= np.minimum(cotangents[edges], cotangents[twins]) < -300
        flat |= dot(*rows(shell.face_normals, np.stack([edges, twins]) // 3)) > least_cosine
        flat &= dot(unit(first), unit(second)) > least_cosine
        existing = np.sort(_edge_keys(*ends_of(shell, shell.edges)))
        wanted = _edge_keys(quads[2], quads[3])
        flat &= existing[np.searchsorted(existing, wanted) % len(existing)] != wanted
        chosen = np.flatnonzero(flat & (quads[2] != quads[3]))
        chosen = np.sort(chosen[np.unique(wanted[chosen], return_index=True)[1]])
        claims = np.full(len(shell.faces), -1)
        for side in edges, twins:
            np.maximum.at(claims, side[chosen] // 3, chosen)
        chosen = chosen[
            (claims[edges[chosen] // 3] == chosen) & (claims[twins[chosen] // 3] == chosen)
        ]
        if not len(chosen):
            break
        faces = shell.faces.copy()
        faces[edges[chosen] // 3] = quads[[2, 0, 3]][:, chosen].T
        faces[twins[chosen] // 3] = quads[[2, 3, 1]][:, chosen].T
        shell = Shell.of(shell.vertices, faces)
    return shell


def _edge_keys(a: Ints, b: Ints) -> Ints:
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def _collapse(shell: Shell, costs: Floats, triangles: int, machined: bool) -> Shell:
    """One pass over the cheapest edges, in which no vertex moves twice."""
    edges, rails = shell.edges, rails_of(shell, machined)
    tails, ends = ends_of(shell, edges)
    if not machined:
        costs = costs * (1 + 4 * length(rows(shell.normals, tails) - rows(shell.normals, ends)))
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
        legs = unit(rows(shell.vertices, pairs) - shell.vertices[kinds == _ON_RAIL, None])
        kinds[np.flatnonzero(kinds == _ON_RAIL)[dot(legs[:, 0], legs[:, 1]) > -0.85]] = _FIXED
    tails, ends = ends_of(shell, edges)
    swap = kinds[ends] > kinds[tails]
    kept, gone = np.where(swap, ends, tails), np.where(swap, tails, ends)
    allowed = (kinds[gone] == _FREE) | ((kinds[gone] == _ON_RAIL) & rails[edges])
    stays = (kinds[kept] > kinds[gone]) | (kinds[kept] > _FREE)
    places = np.where(stays[:, None], rows(shell.vertices, kept), _middles(shell, edges, machined))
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
        a, b = np.int64(kept[edge]), np.int64(gone[edge])
        if edge >= needless and spare <= 0:
            break
        if a < 0 or moved[a] or moved[b]:
            continue
        # The ends may share only the neighbours across the edge's faces, or the surface pinches.
        shared_faces = shared_neighbours = other_faces = 0
        sound = True
        for side in range(2):
            corner = np.int64(first[b if side else a])
            while corner >= 0 and sound:
                if corners[corner] >= 0:
                    after = following(corner)
                    u, v = np.int64(corners[after]), np.int64(corners[following(after)])
                    for neighbour in (u, v):
                        shared_neighbours += side == 1 and marks[neighbour] == 2 * edge
                        marks[neighbour] = 2 * edge + side
                    if u == a or v == a or u == b or v == b:  # noqa: SIM109
                        shared_faces += side
                    else:
                        other_faces += 1
                        own = b if side else a
                        sound = not _tips_over(vertices, own, u, v, places[edge], least_cosine)
                corner = np.int64(later[corner])
        if not sound or shared_faces == 0 or shared_neighbours != shared_faces or other_faces < 3:
            continue
        corner = np.int64(first[b])
        while corner >= 0:
            if corners[corner] >= 0:
                after = following(corner)
                if corners[after] == a or corners[following(after)] == a:
                    corners[corner] = corners[after] = corners[following(after)] = -1
                else:
                    corners[corner] = a
            corner = np.int64(later[corner])
        for axis in range(3):
            vertices[a, axis] = places[edge, axis]
        moved[a] = moved[b] = True
        spare -= 1
