"""Exact operations on a seam's chain of cubic Béziers, (3n + 1, 2).

A parameter runs from 0 to n: its whole part is the cubic, and the rest is the place along it.
"""

import numpy as np

from inkglass.arrays import Floats

_AT_A_KNOT = 1e-4


def points_at(controls: Floats, parameters: Floats) -> Floats:
    cubic = np.minimum(parameters.astype(int), len(controls) // 3 - 1)
    t = (parameters - cubic)[:, None]
    a, b, c, d = (controls[3 * cubic + k] for k in range(4))
    return np.asarray((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)


def nearest_parameter(controls: Floats, point: Floats) -> float:
    count = len(controls) // 3
    low, high, samples = 0.0, float(count), 64 * count + 1
    for _ in range(4):
        trials, step = np.linspace(low, high, samples, retstep=True)
        best = float(trials[np.hypot(*(points_at(controls, trials) - point).T).argmin()])
        low, high, samples = max(0.0, best - float(step)), min(count, best + float(step)), 33
    return best


def split(controls: Floats, parameter: float) -> tuple[Floats, Floats]:
    """The curve before and after `parameter`. At an end, one of them is a single point."""
    if abs(parameter - round(parameter)) < _AT_A_KNOT:
        knot = 3 * round(parameter)
        return controls[: knot + 1], controls[knot:]
    first, t = 3 * int(parameter), parameter % 1
    rows = [controls[first : first + 4]]
    for _ in range(3):  # de Casteljau
        rows.append((1 - t) * rows[-1][:-1] + t * rows[-1][1:])
    return (
        np.vstack([controls[:first], *(row[0] for row in rows)]),
        np.vstack([*(row[-1] for row in rows[::-1]), controls[first + 4 :]]),
    )


def joined(first: Floats, second: Floats) -> Floats:
    return np.concatenate([first[:-1], second])


def shares_along(controls: Floats) -> Floats:
    """For each control point, from 0 to 1, how far along the control polygon it lies."""
    lengths = np.cumsum(np.hypot(*np.diff(controls, axis=0, prepend=controls[:1]).T))
    return np.asarray(lengths / max(lengths[-1], 1e-12))


def with_ends(controls: Floats, start: Floats, end: Floats) -> Floats:
    """Sheared to new ends, which keeps straight lines straight and smooth knots smooth."""
    share = shares_along(controls)[:, None]
    moved = controls + (1 - share) * (start - controls[0]) + share * (end - controls[-1])
    moved[0], moved[-1] = start, end
    return np.asarray(moved)


def bowed(controls: Floats, shift: Floats) -> Floats:
    """With its last point moved by `shift`, its first fixed, and no new turn at the last.

    Handles follow their knot to first order, so that smooth knots stay smooth.
    """
    angle = shares_along(controls) * np.pi / 2
    at_knot = angle[3 * ((np.arange(len(controls)) + 1) // 3)]
    weight = np.sin(at_knot) + np.cos(at_knot) * (angle - at_knot)
    return np.asarray(controls + np.outer(weight, shift))
