"""Islands, borders and holes.

A hole is cut in two across its narrowest waist, again and again, and the new vertices then settle
with its rim into the shape that bends least (the thin-plate fairing of Liepa 2003).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.cleaning.relief import axes_along
from inkglass.ink.cleaning.shell import Shell, rows, sum_by
from inkglass.ink.half_edges import border_loops, find_parts
from inkglass.ink.vectors import dots, lengths, units

_ISLAND_SHARE = 0.01
_SPECK_SHARE = 2e-4
_SMALL_LOOP = 8
_MOST_STEPS = 14  # Across a hole.


def remove_islands(shell: Shell, least_share: float = 0.0) -> Shell:
    """Drop small open scraps, and closed specks. A small closed part, such as an eyeball, stays."""
    parts, _ = find_parts(shell.faces, shell.twins)
    areas = np.bincount(parts, shell.areas)
    borders = np.bincount(np.repeat(parts, 3), shell.lengths * (shell.twins < 0))
    share = np.where(borders > 2 * np.sqrt(areas), _ISLAND_SHARE, _SPECK_SHARE)
    return shell.only((areas >= np.maximum(share, least_share) * areas.max())[parts])


def is_ragged(shell: Shell, on_cut: Mask | None = None) -> bool:
    """Whether the borders zigzag as a scan's do, unlike the edges of a modelled surface."""
    edges, loops = border_loops(shell.faces, shell.twins)
    if on_cut is not None:
        own = ~on_cut[shell.heads[edges]]
        edges, loops = edges[own], loops[own]
    if len(edges) < 12:
        return False
    steps = rows(shell.vertices, shell.heads[edges]) - rows(
        shell.vertices, shell.faces.ravel()[edges]
    )
    turns = np.diff(units(steps), axis=0)
    zigzag = (dots(turns[1:], turns[:-1]) < -0.03) & (loops[2:] == loops[:-2])
    return bool(zigzag.mean() > 0.2)


def _long_loops(shell: Shell, least: int) -> list[Ints]:
    edges, loops = border_loops(shell.faces, shell.twins)
    return [
        each for each in np.split(edges, np.flatnonzero(np.diff(loops)) + 1) if len(each) > least
    ]


def close_inlets(shell: Shell, widest_mouth: float, widest: float) -> Shell:
    """Bridge the mouth of each narrow crack in a border, which makes it a hole."""
    normals = shell.neighbours.smooth(shell.normals, 6)
    bridges = []
    for edges in _long_loops(shell, 30):
        edges = edges[:: max(2, len(edges) // 400)][:-1]
        tails, ends, count = shell.faces.ravel()[edges], shell.heads[edges], len(edges)
        points = rows(shell.vertices, np.tile(tails, 2))
        points -= points[0]
        swept = np.cumsum(np.cross(np.roll(points, 1, axis=0), points), axis=0)
        facing = np.cumsum(rows(normals, np.tile(tails, 2)), axis=0)
        i = np.arange(count)[:, None]
        j = i + np.arange(2, max(3, count // 3))
        mouths = lengths(points[i] - rows(points, j))
        near = np.nonzero(mouths < widest_mouth)
        first, last, outside = near[0], j[near], np.zeros(j.shape)
        enclosed = swept[first] - swept[last] + np.cross(points[first], points[last])
        outside[near] = dots(enclosed, units(facing[last] - facing[first])) / 2
        excess = outside - (0.3 + 0.7 * mouths / widest_mouth) * mouths**2
        inlet = (excess > 0) & (outside < 0.7 * widest**2)
        merits = np.where(inlet, excess, 0)
        taken = np.zeros(count, bool)
        for start in np.argsort(-merits.max(axis=1))[: inlet.any(axis=1).sum()]:
            stretch = np.arange(start, j[start, merits[start].argmax()] + 1) % count
            if not taken[stretch].any():
                taken[stretch], stop = True, stretch[-1]
                bridges += [
                    (ends[start], tails[start], ends[stop]),
                    (ends[stop], tails[stop], ends[start]),
                ]
    if not bridges:
        return shell
    return Shell.of(shell.vertices, np.vstack([shell.faces, bridges])).unpinched()


def fill_holes(shell: Shell, widest: float) -> Shell:
    """Fill the holes of about `widest` across, or less. A part's outer border is not a hole."""
    edges, loops = border_loops(shell.faces, shell.twins)
    if not len(edges):
        return shell
    rim = shell.faces.ravel()[edges]
    points, counts = rows(shell.vertices, rim), np.bincount(loops)
    starts = np.cumsum(counts) - counts
    centres = sum_by(loops, points) / counts[:, None]
    spokes = points - rows(centres, loops)
    widths = 2 * np.maximum.reduceat(lengths(spokes), starts)
    swept = np.cross(spokes, rows(shell.vertices, shell.heads[edges]) - points)
    spans = lengths(sum_by(loops, swept)) / 2
    parts, _ = find_parts(shell.faces, shell.twins)
    part_areas = np.bincount(parts, shell.areas)[parts[edges[starts] // 3]]
    chosen = (spans < np.minimum(np.pi / 4 * widest**2, 0.2 * part_areas)) & (widths < 2.2 * widest)
    chosen &= widths**2 < part_areas
    if not chosen.any():
        return shell
    steps = np.maximum(
        np.bincount(loops, shell.lengths[edges]) / counts, np.sqrt(spans) / _MOST_STEPS
    )

    vertices, count = [shell.vertices], len(shell.vertices)
    small = chosen & (counts <= _SMALL_LOOP)
    rims, sizes = [rim[small[loops]]], list(counts[small])
    for loop in np.flatnonzero(chosen & ~small):
        span = slice(starts[loop], starts[loop] + counts[loop])
        east, north, _ = axes_along(swept[span].sum(axis=0))
        pending = [(rim[span], points[span])]
        while pending:
            ring, places = pending.pop()
            i, j = _waist(places @ (east + 1j * north)) if len(ring) > _SMALL_LOOP else (0, 0)
            added = max(1, round(float(lengths(places[j] - places[i])) / steps[loop]) - 1)
            added = min(added, j - i - 2, len(ring) - j + i - 2)  # Both halves must be smaller.
            if added < 1:
                rims.append(ring)
                sizes.append(len(ring))
                continue
            chord = np.linspace(places[i], places[j], added + 2)[1:-1]
            ids = count + np.arange(added)
            vertices.append(chord)
            count += added
            pending += zip(_halves(ring, ids, i, j), _halves(places, chord, i, j), strict=True)

    known, corners = np.vstack(vertices), np.concatenate(rims)
    fans, ends = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes)
    onward = np.roll(corners, -1)
    onward[ends - 1] = corners[ends - sizes]
    hubs = sum_by(fans, rows(known, corners)) / np.array(sizes)[:, None]
    patches = np.stack([onward, corners, count + fans], axis=1)
    filled = Shell.of(np.vstack([known, hubs]), np.vstack([shell.faces, patches]))
    free = np.arange(len(filled.vertices)) >= len(shell.vertices)
    free[rim[chosen[loops]]] = True
    return filled.moved(least_bending(filled, free))


def _waist(loop: NDArray[Any]) -> tuple[int, int]:
    """The short chord in an anticlockwise complex loop that leaves most on its smaller side."""
    stride = len(loop) // 200 + 1
    flat = (loop - loop[0])[::stride]
    crosses = (flat[:, None].conj() * flat).imag
    swept = np.concatenate([[0], np.cumsum(crosses.diagonal(1))])
    one_side = swept - swept[:, None] - crosses
    smaller = np.minimum(one_side, swept[-1] + crosses[-1, 0] - one_side)
    chords = flat - flat[:, None]
    ahead, behind = np.roll(flat, -1) - flat, np.roll(flat, 1) - flat
    opening = np.angle(behind * ahead.conj()) % (2 * np.pi)
    inwards = np.angle(chords * ahead.conj()[:, None]) % (2 * np.pi) < opening[:, None]
    merit = np.where(inwards & inwards.T, smaller / (np.abs(chords) ** 2 + 1e-14), 0)
    merit = np.tril(np.triu(merit, 3), len(flat) - 3).ravel()
    i, j = np.divmod(np.argsort(-merit)[:24, None], len(flat))
    left = ((flat - flat[i]) * chords[i, j].conj()).imag
    ends = [((flat[end] - flat) * ahead.conj()).imag for end in (i, j)]
    crossings = ((left * np.roll(left, -1, axis=1) < -1e-24) & (ends[0] * ends[1] < -1e-24)).sum(
        axis=1
    )
    best = crossings.argmin()
    return int(i[best, 0]) * stride, int(j[best, 0]) * stride


def _halves(loop: NDArray[Any], chord: NDArray[Any], i: int, j: int) -> list[NDArray[Any]]:
    return [
        np.concatenate([loop[i : j + 1], chord[::-1]]),
        np.concatenate([loop[j:], loop[: i + 1], chord]),
    ]


def least_bending(shell: Shell, free: Mask) -> Floats:
    """Minimise the squared Laplacian over the free vertices, by conjugate gradients."""
    patch, used = shell.compact(~shell.at_every_corner(~shell.neighbours.grow(free)))
    around, mask = patch.neighbours, free[used, None].astype(np.float32)
    degrees = around.counts[:, None].astype(np.float32)

    def bending(points: Floats) -> Floats:
        laplacian = points - around.smooth(points, step=1)
        return mask * degrees * (1.005 * laplacian - around.smooth(laplacian, step=1))

    points = patch.vertices.copy()
    direction = residual = -bending(points)
    error = first_error = np.vdot(residual, residual)
    for _ in range(120):
        if error <= 1e-7 * first_error:
            break
        change = bending(direction)
        step = error / np.vdot(direction, change)
        points += step * direction
        residual = residual - step * change
        error, previous = np.vdot(residual, residual), error
        direction = residual + error / previous * direction
    vertices = shell.vertices.copy()
    vertices[used] = points
    return vertices
