"""Which triangles touch which.

Half-edge ``3 * f + k`` runs from corner k of face f to the next corner, so it shares its number
with the corner that it leaves. Faces are C-contiguous int32 throughout.
"""

from typing import Any

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.grouping import group_by
from inkglass.jit import device, kernel


@device
def following(half_edge: Any) -> Any:
    return half_edge - 2 if half_edge % 3 == 2 else half_edge + 1


def heads(faces: Ints) -> Ints:
    """(3F,) the vertex at which each half-edge ends."""
    return faces[:, [1, 2, 0]].ravel()


def find_twins(faces: Ints, *, any_winding: bool = False) -> Ints:
    """(3F,) the other half-edge on the same edge, or -1 unless the edge has exactly two faces."""
    twins = np.full(faces.size, -1, np.int32)
    latest = np.full(faces.max(initial=0) + 1, -1, np.int32)
    _pair(faces.ravel(), any_winding, latest, latest.copy(), np.empty_like(twins), twins)
    return twins


@kernel
def _pair(
    corners: Ints, any_winding: bool, latest: Ints, seen: Ints, earlier: Ints, twins: Ints
) -> None:
    for edge in range(len(corners)):
        low = min(corners[edge], corners[following(edge)])
        earlier[edge] = latest[low]
        latest[low] = edge
    for low in range(len(latest)):
        edge = latest[low]
        while edge >= 0:
            high = corners[edge] + corners[following(edge)] - low
            first = seen[high]
            if first < 0 or corners[first] + corners[following(first)] - high != low:
                seen[high] = edge
            elif twins[first] == -1 and (any_winding or corners[first] != corners[edge]):
                twins[first], twins[edge] = edge, first
            else:
                if twins[first] >= 0:
                    twins[twins[first]] = -1
                twins[first] = -2
            edge = earlier[edge]
    for edge in range(len(corners)):
        if twins[edge] < 0:
            twins[edge] = -1


def find_parts(faces: Ints, twins: Ints) -> tuple[Ints, Mask]:
    """Each face's connected part, and whether it is wound against that part's first face."""
    parts, against = np.full(len(faces), -1, np.int32), np.zeros(len(faces), bool)
    _flood(faces.ravel(), twins, np.empty_like(parts), parts, against)
    return parts, against


@kernel
def _flood(corners: Ints, twins: Ints, queue: Ints, parts: Ints, against: Mask) -> None:
    count = done = queued = 0
    for seed in range(len(parts)):
        if parts[seed] >= 0:
            continue
        parts[seed], queue[queued] = count, seed
        queued += 1
        while done < queued:
            face = queue[done]
            done += 1
            for edge in range(3 * face, 3 * face + 3):
                other = twins[edge] // 3
                if other >= 0 and parts[other] < 0:
                    parts[other], queue[queued] = count, other
                    against[other] = against[face] != (corners[edge] == corners[twins[edge]])
                    queued += 1
        count += 1


def find_fans(twins: Ints) -> Ints:
    """(3F,) a number for each corner, shared by corners that `twins` join round a vertex."""
    steps = np.arange(len(twins), dtype=np.int32).reshape(-1, 3)[:, [1, 2, 0]].ravel()
    return trace_chains(np.where(twins < 0, -1, steps[twins]))[0]


def trace_chains(successors: Ints) -> tuple[Ints, Ints]:
    """Each item's chain or cycle, and the items in order along them. -1 ends a chain."""
    led = np.zeros(len(successors) + 1, bool)
    led[successors] = True
    chains, order = np.full(len(successors), -1, np.int32), np.empty(len(successors), np.int32)
    _trace(successors.astype(np.int32), led, chains, order)
    return chains, order


@kernel
def _trace(successors: Ints, led: Mask, chains: Ints, order: Ints) -> None:
    count = done = 0
    for sweep in range(2):
        for start in range(len(successors)):
            if chains[start] < 0 and (sweep == 1 or not led[start]):
                item = start
                while item >= 0 and chains[item] < 0:
                    chains[item], order[done] = count, item
                    done += 1
                    item = successors[item]
                count += 1


def border_loops(faces: Ints, twins: Ints) -> tuple[Ints, Ints]:
    """The half-edges with no twin, in order loop after loop, and the loop that each is in."""
    border = np.flatnonzero(twins < 0)
    leaving = np.full(faces.max() + 1, -1)
    leaving[faces.ravel()[border]] = np.arange(len(border))
    loops, order = trace_chains(leaving[faces[border // 3, (border + 1) % 3]])
    return border[order], loops[order]


class Neighbours:
    """The vertices next to each vertex.

    A vertex on a `rail` half-edge, such as a border or a crease, has only its neighbours along the
    rail, so averaging slides it along and never off. Where rails end or meet, it has none.
    """

    def __init__(self, faces: Ints, twins: Ints, count: int, rails: Mask | None = None) -> None:
        tails, ends, open_edges = faces.ravel(), heads(faces), twins < 0
        sources = np.concatenate([tails, ends[open_edges]])
        targets = np.concatenate([ends, tails[open_edges]])
        if rails is not None and rails.any():
            on_rail = np.concatenate([rails, rails[open_edges]])
            rail_count = np.bincount(sources[on_rail], minlength=count)[sources]
            keep = (rail_count == 0) | (on_rail & (rail_count == 2))
            sources, targets = sources[keep], targets[keep]
        self.starts, order = group_by(sources.view(np.uint32), count)
        self.counts = np.diff(self.starts).astype(int)
        self.indices = targets.view(np.uint32).take(order)

    def smooth(self, values: Floats, rounds: int = 1, step: float = 0.65) -> Floats:
        """Move (V,) or (V, 3) values `step` of the way to their neighbours' mean, repeatedly."""
        current = np.empty((len(values), 3), np.float32)
        current[:] = values.reshape(len(values), -1)
        spare = np.empty_like(current)
        for _ in range(rounds):
            _average(self.starts, self.indices, current, np.float32(step), spare)
            current, spare = spare, current
        return current if values.ndim == 2 else current[:, 0]

    def grow(self, chosen: Mask, rings: int = 1) -> Mask:
        return self.smooth(chosen.astype(np.float32), rings) > 0

    def distances(self, vertices: Floats, sources: Mask, limit: float) -> Floats:
        """The length of the shortest path along edges to a source, or `limit` if that is less."""
        distances = np.where(sources, 0, limit).astype(np.float32)
        queue = np.zeros(len(vertices) + 1, np.int64)
        queue[: sources.sum()] = np.flatnonzero(sources)
        waiting = sources.copy()
        _spread(self.starts, self.indices, vertices, queue, int(sources.sum()), waiting, distances)
        return distances


@kernel
def _average(starts: Ints, indices: Ints, values: Floats, step: np.float32, out: Floats) -> None:
    for vertex in range(len(values)):
        x = y = z = np.float32(0)
        own_x, own_y, own_z = values[vertex, 0], values[vertex, 1], values[vertex, 2]
        first, last = starts[vertex], starts[vertex + 1]
        for slot in range(first, last):
            other = indices[slot]
            x += values[other, 0] - own_x
            y += values[other, 1] - own_y
            z += values[other, 2] - own_z
        share = step / np.float32(last - first) if last > first else np.float32(0)
        out[vertex, 0] = own_x + share * x
        out[vertex, 1] = own_y + share * y
        out[vertex, 2] = own_z + share * z


@kernel
def _spread(
    starts: Ints,
    indices: Ints,
    vertices: Floats,
    queue: Ints,
    queued: int,
    waiting: Mask,
    distances: Floats,
) -> None:
    done = 0
    while done < queued:
        vertex = queue[done % len(queue)]
        done += 1
        waiting[vertex] = False
        for slot in range(starts[vertex], starts[vertex + 1]):
            other = indices[slot]
            squared = 0.0
            for axis in range(3):
                squared += (vertices[other, axis] - vertices[vertex, axis]) ** 2
            through = distances[vertex] + squared**0.5
            if through < 0.999 * distances[other]:
                distances[other] = through
                if not waiting[other]:
                    waiting[other], queue[queued % len(queue)] = True, other
                    queued += 1
