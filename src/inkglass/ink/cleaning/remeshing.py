"""Well-shaped triangles, about as many as asked for.

After Botsch and Kobbelt (2004): split long edges, collapse short ones, flip, and relax. We change
only what is far from its target, keep short edges where the surface bends, and put new points on
curves that meet the normals instead of projecting onto the old surface.
"""

from collections.abc import Callable

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.cleaning import refinement
from inkglass.ink.cleaning.collapsing import collapse
from inkglass.ink.cleaning.refinement import edge_middles, ends_of
from inkglass.ink.cleaning.shell import Shell, rows
from inkglass.ink.vectors import dots, units

Spacing = Callable[[Floats], Floats]
"""The wanted length of edges at each of these points, in any unit."""

_LONG = 1.9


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
        shell = collapse(shell, relative_lengths(shell), triangles, machined)
        settled = len(shell.faces) > 0.93 * before
        relative = relative_lengths(shell)
        # The longest first, or slivers multiply faster than they collapse.
        edges = shell.edges[relative > max(1.5 if machined else _LONG, 0.5 * relative.max())]
        settled &= relative.max() < 2 * _LONG and len(edges) < 0.05 * before
        if len(edges):
            shell = refinement.split_edges(shell, edges, edge_middles(shell, edges, machined))[0]
        if machined:
            shell = flip_edges(shell, creases=True)
        if settled:
            break
    return shell if machined else relax(flip_edges(shell, creases=False), rounds=2)


def relax(shell: Shell, rounds: int) -> Shell:
    """Even out the vertices, and iron out ripples without flattening what is round.

    Two points and their normals fit a circle when the chord is square to the normals' sum. Each
    vertex moves along its normal until that holds on average for its neighbours.
    """
    around, inner = shell.neighbours, ~shell.touching(shell.twins < 0)
    for _ in range(rounds):
        points, normals = shell.vertices, units(around.smooth(shell.normals, step=0.3))
        mean_point, mean_normal = around.smooth(points, step=1), around.smooth(normals, step=1)
        slide = mean_point - points
        slide -= dots(slide, normals)[:, None] * normals
        place = points + slide * (0.5 * dots(mean_normal, normals) ** 8)[:, None]
        lift = around.smooth(dots(points, normals), step=1) - dots(place, mean_normal)
        lift += dots(mean_point - place, normals)
        move = place + 0.35 * lift[:, None] * normals - points
        shell = shell.moved(points + move * inner[:, None])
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
        flat = np.minimum(cotangents[edges], cotangents[twins]) < -300
        flat |= dots(*rows(shell.face_normals, np.stack([edges, twins]) // 3)) > least_cosine
        flat &= dots(units(first), units(second)) > least_cosine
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
    keys: Ints = np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b).astype(np.int64)
    return keys
