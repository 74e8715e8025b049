"""Polylines packed end to end: line i has the points ``starts[i]:starts[i + 1]``."""

from collections.abc import Sequence

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.jit import kernel


def starts_of(counts: Ints) -> Ints:
    starts = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=starts[1:])
    return starts


def joined_starts(many: Sequence[Ints]) -> Ints:
    """The starts of several sets of lines, laid one after another."""
    return starts_of(np.concatenate([starts[1:] - starts[:-1] for starts in many]))


def per_point(starts: Ints, values: np.ndarray) -> np.ndarray:
    """Each line's value, repeated for its points."""
    return np.repeat(values, starts[1:] - starts[:-1], axis=0)


def arc_lengths(starts: Ints, points: Floats) -> tuple[Floats, Floats]:
    """The distance of each point along its line, (P,), and the length of each line, (S,)."""
    along = np.zeros(len(points), np.float32)
    _travel(starts.astype(np.int32, copy=False), np.ascontiguousarray(points, np.float32), along)
    return along, along[starts[1:] - 1]


def neighbours(starts: Ints) -> tuple[Ints, Ints]:
    """The point before and the point after each point; an end stands in for what is missing."""
    before = np.arange(-1, starts[-1] - 1)
    after = before + 2
    before[starts[:-1]] += 1
    after[starts[1:] - 1] -= 1
    return before, after


def runs(starts: Ints, keep: Mask) -> tuple[Ints, Ints]:
    """Cut lines down to their runs of two or more kept points: new starts, and the old points."""
    linked = np.zeros(len(keep) + 1, bool)  # point i to the one before it
    linked[1:-1] = keep[1:] & keep[:-1]
    linked[starts] = False
    points = np.flatnonzero(linked[:-1] | linked[1:])
    return np.append(np.flatnonzero(~linked[points]), len(points)).astype(np.int32), points


def link_segments(segments: Ints, node_count: int) -> tuple[Ints, Ints, Ints]:
    """Chain (S, 2) segments through the nodes they share, in linear time.

    Returns the chains' starts, their nodes, and for each node the end through which its chain
    leaves, as 2 * segment + side, or -1 at the last. A loop repeats its first node. Chains stop
    where three or more segments meet.
    """
    ends = np.ascontiguousarray(segments, np.int32).reshape(-1)
    starts = np.zeros(len(segments) + 1, np.int32)
    nodes, exits = np.empty((2, len(ends)), np.int32)
    partners = np.empty_like(ends)
    _pair_ends(ends, np.empty(node_count, np.int32), partners)
    count = _walk(ends, partners, np.zeros(len(segments), bool), starts, nodes, exits)
    return starts[: count + 1], nodes[: starts[count]], exits[: starts[count]]


@kernel
def _travel(starts: Ints, points: Floats, along: Floats) -> None:
    for line in range(len(starts) - 1):
        travelled = 0.0
        for point in range(starts[line] + 1, starts[line + 1]):
            square = np.float32(0)
            for k in range(points.shape[1]):
                step = points[point, k] - points[point - 1, k]
                square += step * step
            along[point] = travelled = travelled + np.sqrt(square)


@kernel
def _pair_ends(ends: Ints, first_at: Ints, partners: Ints) -> None:
    for end in range(len(ends)):  # Few of a mesh's edges are nodes, so only those are cleared.
        first_at[ends[end]] = partners[end] = -1
    for end in range(len(ends)):
        first = first_at[ends[end]]
        if first == -1:
            first_at[ends[end]] = end
        elif first >= 0 and partners[first] < 0:
            partners[first], partners[end] = end, first
        elif first >= 0:
            partners[partners[first]] = partners[first] = -1
            first_at[ends[end]] = -2


@kernel
def _walk(ends: Ints, partners: Ints, used: Mask, starts: Ints, nodes: Ints, exits: Ints) -> int:
    count = size = 0
    for loops in range(2):
        for first in range(len(ends)):
            if used[first >> 1] or (partners[first] >= 0 and not loops):
                continue
            end = last = first
            while end >= 0 and not used[end >> 1]:
                used[end >> 1] = True
                nodes[size], exits[size] = ends[end], end
                size += 1
                last = end ^ 1
                end = partners[last]
            nodes[size], exits[size] = ends[last], -1
            size += 1
            count += 1
            starts[count] = size
    return count
