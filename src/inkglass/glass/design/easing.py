"""Easing seams until their pieces can be cut, as a glazier does with a pencil and rubber.

Sides that are too close push each other apart, small pieces swell, and tight inside curves pull
towards their chords. Each push is spread along the seams first, so that the curves stay fair.
"""

import math
from collections.abc import Callable, Collection

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.glass.design.cutting import (
    ALONG,
    BAY,
    CROSSING,
    INWARD_X,
    INWARD_Y,
    SMALL,
    THIN,
    TIGHT,
    X,
    Y,
    measure_ring,
    survey,
)
from inkglass.glass.design.network import OUTSIDE, Network
from inkglass.glass.design.rules import Rules
from inkglass.jit import kernel

_WEDGE = 0.27  # the sine of half the sharpest point that we open to
_MOST_STEP = 0.45


def ease(
    network: Network,
    rules_of: Callable[[int], Rules],
    widen: Collection[int],
    round_off: Collection[int] = (),
    steps: int = 14,
) -> set[int]:
    """Widen some faces and round the inside curves of others. Returns the faces that changed."""
    points, start = network.points, network.points.copy()
    sides = network.sides()
    free = np.ones(len(points))
    free[np.concatenate(network.faces[OUTSIDE])] = 0
    wanted = dict.fromkeys(widen, THIN)
    for face in round_off:
        wanted[face] = wanted.get(face, 0) | TIGHT | BAY
    pushes, scratch = np.empty((2, *points.shape)), np.empty((len(points), 4))
    for _ in range(steps):
        pushes[:] = 0
        for face, mask in list(wanted.items()):
            rules, ring = rules_of(face), network.faces[face][0]
            found, flags = survey(points, ring, rules)
            found &= mask
            if found and not found & CROSSING:
                _push(points, ring, flags, found, rules, np.empty((len(ring), 7)), pushes)
            else:
                del wanted[face]
        if not wanted:
            break
        _spread_and_move(points, sides, free, pushes[0], 18, False, scratch)
        if round_off:
            _spread_and_move(points, sides, free, pushes[1], 5, True, scratch)
    moved = np.abs(points - start).max(axis=1) > 1e-4
    faces = network.faces.items()
    return {f for f, rings in faces if f != OUTSIDE and any(moved[r].any() for r in rings)}


@kernel
def _push(
    points: Floats, ring: Ints, flags: Ints, faults: int, rules: Rules, table: Floats, out: Floats
) -> None:
    """Add to ``out[0]`` the pushes that widen this face, and to ``out[1]`` those that round it."""
    _, perimeter, longest = measure_ring(points, ring, table)
    count = len(ring)
    gap = 2 * (rules.neck_radius + rules.inset) + 0.7
    for i in range(count):
        lacking = 0.22 if faults & SMALL else 0.0
        j = 0 if faults & THIN else count
        while j < count:
            dx, dy = table[j, X] - table[i, X], table[j, Y] - table[i, Y]
            distance = math.sqrt(dx * dx + dy * dy)
            if (
                dx * table[i, INWARD_X] + dy * table[i, INWARD_Y] > 0
                and (flags[i] | flags[j]) & THIN
            ):
                arc = abs(table[j, ALONG] - table[i, ALONG])
                lacking = max(lacking, min(gap, _WEDGE * min(arc, perimeter - arc)) - distance)
            j += 1 + int(max(0.0, distance - gap) / longest)
        for axis in range(2):
            if lacking > 0:
                out[0, ring[i], axis] -= min(0.7, 0.15 + lacking) * table[i, INWARD_X + axis]
            if faults & flags[i] & BAY:
                out[0, ring[i], axis] -= 0.4 * table[i, INWARD_X + axis]
            if faults & flags[i] & TIGHT:
                out[0, ring[i], axis] += 0.25 * table[i, INWARD_X + axis]
            if faults & (flags[i - 1] | flags[i] | flags[(i + 1) % count]) & TIGHT:
                ends = table[(i + 1) % count, axis] + table[i - 1, axis]
                out[1, ring[i], axis] += 0.6 * (ends / 2 - table[i, axis])


@kernel
def _spread_and_move(
    points: Floats, sides: Ints, free: Floats, push: Floats, rounds: int, hold: bool, sums: Floats
) -> None:
    """With `hold`, the nodes that were pushed keep their push, and only drag the others along."""
    for node in range(len(points)):
        sums[node, 3] = hold and (push[node, 0] != 0 or push[node, 1] != 0)
    for _ in range(rounds):
        for node in range(len(points)):
            sums[node, 0], sums[node, 1], sums[node, 2] = push[node, 0], push[node, 1], 1
        for side in range(len(sides)):
            for end in range(2):
                node, other = sides[side, end], sides[side, 1 - end]
                sums[node, 0] += push[other, 0]
                sums[node, 1] += push[other, 1]
                sums[node, 2] += 1
        for node in range(len(points)):
            for axis in range(2):
                spread = push[node, axis] if sums[node, 3] else sums[node, axis] / sums[node, 2]
                push[node, axis] = free[node] * spread
    for node in range(len(points)):
        length = math.sqrt(push[node, 0] * push[node, 0] + push[node, 1] * push[node, 1])
        for axis in range(2):
            points[node, axis] += push[node, axis] * _MOST_STEP / max(length, _MOST_STEP)
