"""Drawing one new seam across a face: to relieve an inside corner, or to divide a large piece.

A seam is a cubic between two ports on the face's outline. Each port has a direction that it would
like: on along a seam that ends there, on from a point, or with the picture's flow. Every pair of
ports is scored for fairness, flow, contrast and the shape of what it leaves.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.network import Place, resampled
from inkglass.jit import device, kernel

SHARPEST = np.radians(36)
_FLATTEST = np.radians(196)
_MOST_BEND = 0.85
_MOST_PORTS = 56
_X, _Y, _LOW, _RANGE, _WISH, _STIFFNESS, _BONUS, _AREA, _RIM = range(9)


class Aim(NamedTuple):
    """What matters in a cut."""

    flow: float
    contrast: float
    balance: float
    shortness: float
    """The cost of one design length."""
    running_on: float = 0.55
    """The reward for continuing a seam, or a point."""


class Ground(NamedTuple):
    """What the picture suggests, on a coarse grid."""

    cells: Floats
    """(H, W, 8): the flow as a vector at twice its angle, then d/dx and d/dy of L, u and v."""
    cell_size: float
    hinge_length: float
    bow: float = 0.25
    """The angle to its chord at which a seam looks best."""

    def flow_at(self, points: Floats) -> Floats:
        column, row = np.clip(points / self.cell_size, 0, np.subtract(self.cells.shape[1::-1], 1)).T
        vectors = self.cells[row.astype(int), column.astype(int)]
        return np.asarray(np.arctan2(vectors[:, 1], vectors[:, 0]) / 2)


def propose_cuts(
    points: Floats,
    rings: list[Ints],
    arrivals: Floats,
    on_rim: Mask,
    needs: Floats,
    starts: Mask | None,
    ends: Mask | None,
    ground: Ground,
    obstacles: Floats,
    aim: Aim,
    clearance: float,
) -> Iterator[tuple[Place, Place, Floats]]:
    """Cuts that keep their `clearance` from the outline, best first, with their inner points.

    The other arrays run along the concatenated rings. `arrivals` is the heading of a seam that ends
    at that node from the far side, or NaN. `needs` rewards ending there. `starts` and `ends` say
    where a cut may, and by default that is anywhere.
    """
    outline = points[np.concatenate(rings)]
    firsts = np.cumsum([0, *map(len, rings)])
    where, ports = _ports(outline, firsts, arrivals, on_rim, needs, starts, ground, aim.running_on)
    everywhere = np.ones(len(outline), bool)
    may_start = (everywhere if starts is None else starts)[where]
    may_end = (everywhere if ends is None else ends)[where]
    ring_of = np.searchsorted(firsts, where, side="right") - 1
    allowed = may_start[:, None] & may_end
    pairs = np.argwhere((allowed | allowed.T) & (where[:, None] < where)).copy()
    if len(rings) > 1:
        aim = aim._replace(balance=0.0)
    x, y = outline.T
    area = float(np.dot(x, np.roll(y, -1)) - np.dot(y, np.roll(x, -1))) / 2
    scores, cubics = np.empty(len(pairs)), np.empty((len(pairs), 8))
    _score(ports, pairs, area, ground, aim, scores, cubics)
    order = np.flatnonzero(np.isfinite(scores))
    order = order[np.argsort(-scores[order], kind="stable")]
    solid = np.concatenate([outline, obstacles])
    t = np.linspace(0, 1, 65)[:, None]
    basis = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
    while (found := _first_clear(cubics, order, solid, clearance)) >= 0:
        chosen, order = order[found], order[found + 1 :]
        start, end = ((int(ring_of[p]), int(where[p] - firsts[ring_of[p]])) for p in pairs[chosen])
        yield start, end, resampled(basis @ cubics[chosen].reshape(4, 2))[1:-1]


def _ports(
    outline: Floats,
    firsts: Ints,
    arrivals: Floats,
    on_rim: Mask,
    needs: Floats,
    starts: Mask | None,
    ground: Ground,
    running_on: float,
) -> tuple[Ints, Floats]:
    """The index of each port's node, and its row of numbers. A point has a port for each side."""
    count = len(outline)
    index = np.arange(count)
    after, before = index + 1, index - 1
    after[firsts[1:] - 1], before[firsts[:-1]] = firsts[:-1], firsts[1:] - 1
    flat = outline.view(complex)[:, 0]
    forward = np.angle(flat[after] - flat)
    interior = (np.angle(flat[before] - flat) - forward) % (2 * np.pi)
    low = np.maximum(SHARPEST, interior - _FLATTEST)
    span = np.minimum(interior - SHARPEST, _FLATTEST) - low
    junction, point = np.isfinite(arrivals), interior > np.radians(205)
    landmark = junction | (np.abs(interior - np.pi) > 0.45)
    crowded = np.convolve(np.tile(landmark, 3), np.ones(9), "same")[count : 2 * count] > 0
    regular = index % (1 + count // _MOST_PORTS + (count < _MOST_PORTS)) == 0
    if starts is not None and (wanted := np.flatnonzero(starts)).size:
        regular[wanted[:: 1 + len(wanted) // 10]] = True
    plain = np.flatnonzero(regular | point)
    onward, tips = np.flatnonzero(junction), np.flatnonzero(point)
    where = np.concatenate([plain, onward, tips, tips])

    middle = (forward + low + span / 2)[plain]
    flow = middle + (ground.flow_at(outline[plain]) - middle + np.pi / 2) % np.pi - np.pi / 2
    wish = np.concatenate(
        [flow, arrivals[onward], forward[tips] + np.pi, (forward + interior)[tips] - np.pi]
    )
    runs_on = np.arange(len(where)) >= len(plain)
    bonus = needs[where] + np.where(runs_on, running_on, -0.7 * (crowded & ~point)[where])
    swept = np.cumsum((flat.conj() * flat[after]).imag) / 2
    angles = (forward + low)[where], span[where], wish, np.where(runs_on, 7, 0.7)
    behind = np.append(0, swept)[where]
    ports = np.column_stack([outline[where], *angles, bonus, behind, on_rim[where]])
    order = np.argsort(where, kind="stable")
    order = order[ports[order, _RANGE] >= 0]
    return where[order], ports[order]


@device
def _wrapped(angle: float) -> float:
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


@device
def _allowed(ports: Floats, port: int, chord: float, lean: float) -> float:
    """The angle to the chord nearest `lean` at which a seam may leave a port."""
    half = ports[port, _RANGE] / 2
    middle = _wrapped(ports[port, _LOW] + half - chord)
    return float(min(max(lean, middle - half), middle + half))


@device
def _on_cubic(cubics: Floats, row: int, t: float) -> tuple[float, float]:
    s = 1 - t
    a, b, c, d = s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t
    x = a * cubics[row, 0] + b * cubics[row, 2] + c * cubics[row, 4] + d * cubics[row, 6]
    return x, a * cubics[row, 1] + b * cubics[row, 3] + c * cubics[row, 5] + d * cubics[row, 7]


@kernel
def _score(
    ports: Floats,
    pairs: Ints,
    area: float,
    ground: Ground,
    aim: Aim,
    scores: Floats,
    cubics: Floats,
) -> None:
    cells = ground.cells
    for row in range(len(pairs)):
        a, b, scores[row] = pairs[row, 0], pairs[row, 1], -np.inf
        ax, ay, bx, by = ports[a, _X], ports[a, _Y], ports[b, _X], ports[b, _Y]
        length = math.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
        chord = math.atan2(by - ay, bx - ax)
        wish_a, wish_b = (
            _wrapped(ports[a, _WISH] - chord),
            _wrapped(ports[b, _WISH] - chord - math.pi),
        )
        firm_a, firm_b = ports[a, _STIFFNESS], ports[b, _STIFFNESS]
        most = min(0.7 if ground.bow else 0.1, length / 45)
        # An arc has opposite angles at its ends; the part that would make an S is mostly refused.
        twist = (wish_a + wish_b) * (0.75 if length < 70 else 0.3) / (firm_a + firm_b)
        lean_a = _allowed(ports, a, chord, min(max(wish_a - twist * firm_b, -most), most))
        lean_b = _allowed(ports, b, chord + math.pi, min(max(wish_b - twist * firm_a, -most), most))
        if length < 4 or max(abs(lean_a), abs(lean_b)) > min(_MOST_BEND, 0.1 + length / 30):
            continue
        bow, twist = (lean_a - lean_b) / 2, (lean_a + lean_b) / 2
        handle = length / (3 * math.cos(bow / 2) * math.cos(bow / 2))
        cubics[row, 0], cubics[row, 1], cubics[row, 6], cubics[row, 7] = ax, ay, bx, by
        cubics[row, 2] = ax + handle * math.cos(chord + lean_a)
        cubics[row, 3] = ay + handle * math.sin(chord + lean_a)
        cubics[row, 4] = bx - handle * math.cos(chord + lean_b)
        cubics[row, 5] = by - handle * math.sin(chord + lean_b)

        score = ports[a, _BONUS] + ports[b, _BONUS] - aim.shortness * length
        score -= firm_a * min(0.6, (lean_a - wish_a) * (lean_a - wish_a))
        score -= firm_b * min(0.6, (lean_b - wish_b) * (lean_b - wish_b))
        score -= (
            twist * twist * (90 / length if ground.bow else 12) + 1.5 * (abs(bow) - ground.bow) ** 2
        )
        if ports[a, _RIM] and ports[b, _RIM] and length > ground.hinge_length and abs(bow) < 0.15:
            score -= 3
        flow = light = u = v = 0.0
        side = ports[b, _AREA] - ports[a, _AREA]
        x, y = ax, ay
        for step in range(1, 8):
            nx, ny = _on_cubic(cubics, row, step / 7)
            dx, dy = nx - x, ny - y
            side += (nx * y - ny * x) / 2
            i = min(max(int((y + ny) / 2 / ground.cell_size), 0), cells.shape[0] - 1)
            j = min(max(int((x + nx) / 2 / ground.cell_size), 0), cells.shape[1] - 1)
            along = cells[i, j, 0] * (dx * dx - dy * dy) + cells[i, j, 1] * 2 * dx * dy
            flow += along / (7 * (dx * dx + dy * dy))
            light += cells[i, j, 2] * dy - cells[i, j, 5] * dx
            u += cells[i, j, 3] * dy - cells[i, j, 6] * dx
            v += cells[i, j, 4] * dy - cells[i, j, 7] * dx
            x, y = nx, ny
        contrast = math.sqrt(light * light + u * u + v * v) / length
        score += aim.flow * flow + aim.contrast * contrast / (contrast + 1)
        if aim.balance:
            if min(side, area - side) < 110:
                continue
            score += aim.balance * math.log(4 * side * (area - side) / (area * area))
        scores[row] = score


@kernel
def _first_clear(cubics: Floats, order: Ints, outline: Floats, clearance: float) -> int:
    """The first place in `order` whose curve keeps clear of the outline, or -1."""
    for place in range(len(order)):
        row = order[place]
        dx, dy = cubics[row, 6] - cubics[row, 0], cubics[row, 7] - cubics[row, 1]
        length = math.sqrt(dx * dx + dy * dy)
        steps, clear = 2 + int(length / 3.5), True
        for step in range(1, steps):
            x, y = _on_cubic(cubics, row, step / steps)
            room = min(clearance, 0.47 * length * min(step, steps - step) / steps)
            nearest = np.inf
            for node in range(len(outline)):
                dx, dy = outline[node, 0] - x, outline[node, 1] - y
                nearest = min(nearest, dx * dx + dy * dy)
            if nearest < room * room:
                clear = False
                break
        if clear:
            return place
    return -1
