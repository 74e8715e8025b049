"""Merging pieces, and dragging seams and junctions."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from inkglass.arrays import Floats
from inkglass.errors import InkglassError
from inkglass.glass.editing import splines
from inkglass.glass.editing.planar_map import (
    Point,
    Seams,
    as_points,
    assembled,
    heal,
    leaving,
    meeting_at,
    piece_of,
    reversed_seam,
    seams_of,
)
from inkglass.glass.panel import Panel

_SHARES_OF_A_DRAG = (1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1)
_SHORTEST_EDGE_MM = 1.0
_NEAREST_TO_AN_END = 0.1  # of a seam's length


def merge_pieces(panel: Panel, keep: int, other: int) -> Panel:
    """Remove the seams between two pieces. The result has the id, glass and grain of `keep`."""
    kept, lost = piece_of(panel, keep), piece_of(panel, other)
    between = [seam for seam in panel.seams if {seam.left, seam.right} == {keep, other}]
    if not between:
        raise InkglassError("only two pieces that share a seam can be merged")
    seams = {seam.id: seam for seam in panel.seams if seam not in between}
    for seam in seams.values():
        if other in (seam.left, seam.right):
            side = "left" if seam.left == other else "right"
            seams[seam.id] = replace(seam, **{side: kept.id})  # type: ignore[arg-type]
    heal(seams, (end for seam in between for end in (seam.start, seam.end)))
    return assembled(panel, seams, (piece for piece in panel.pieces if piece is not lost))


def move_seam(panel: Panel, seam: int, grab: Point, to: Point) -> Panel:
    """Bend a seam between its junctions, taking its point nearest `grab` along by `to - grab`.

    It stops short where it would cross another.
    """
    seams = seams_of(panel)
    if seam not in seams:
        raise InkglassError(f"there is no seam with id {seam}")
    old = seams[seam]
    if old.is_edge:
        raise InkglassError("the panel's edge follows its shape and size, and cannot be dragged")
    start, end = as_points([grab, to])
    knots = np.arange(len(old.controls) // 3 + 1)
    inner = _NEAREST_TO_AN_END, 1 - _NEAREST_TO_AN_END  # Nearer, a drag would make a hook.
    low, high = np.interp(inner, splines.shares_along(old.controls)[::3], knots)
    parameter = float(np.clip(splines.nearest_parameter(old.controls, start), low, high))
    before, after = splines.split(old.controls, parameter)

    def dragged(shift: Floats) -> Seams:
        halves = splines.bowed(before, shift), splines.bowed(after[::-1], shift)[::-1]
        return seams | {seam: replace(old, controls=splines.joined(*halves))}

    return _as_far_as_possible(panel, dragged, end - start)


def move_junction(panel: Panel, junction: int, to: Point) -> Panel:
    """Move a junction and the seams that meet there. On the panel's edge, it slides along it.

    It stops short where a seam would cross another.
    """
    if junction not in panel.junctions:
        raise InkglassError(f"there is no junction with id {junction}")
    origin, target = as_points([panel.junctions[junction], to])

    def dragged(shift: Floats) -> Seams:
        seams = seams_of(panel)
        place = _slide_along_edge(seams, junction, origin + shift)
        for seam in meeting_at(seams, junction):
            if not seam.is_edge:
                start = place if seam.start == junction else seam.controls[0]
                end = place if seam.end == junction else seam.controls[-1]
                seams[seam.id] = replace(
                    seam, controls=splines.with_ends(seam.controls, start, end)
                )
        return seams

    return _as_far_as_possible(panel, dragged, target - origin)


def _slide_along_edge(seams: Seams, junction: int, wanted: Floats) -> Floats:
    """Where the junction may go. On the edge, its two seams there are divided afresh."""
    edges = [leaving(seam, junction) for seam in meeting_at(seams, junction) if seam.is_edge]
    if not edges:
        return wanted
    if len(edges) != 2 or edges[0].id == edges[1].id:
        raise InkglassError("this junction has nowhere to slide")
    first, second = reversed_seam(edges[0]), edges[1]
    whole = splines.joined(first.controls, second.controls)
    before, after = splines.split(whole, splines.nearest_parameter(whole, wanted))
    if min(np.hypot(*np.ptp(part, axis=0)) for part in (before, after)) < _SHORTEST_EDGE_MM:
        raise InkglassError("it would run into the next junction")
    seams[first.id] = replace(first, controls=before)
    seams[second.id] = replace(second, controls=after)
    return np.asarray(after[0])


def _as_far_as_possible(panel: Panel, dragged: Callable[[Floats], Seams], shift: Floats) -> Panel:
    for share in _SHARES_OF_A_DRAG:
        with contextlib.suppress(InkglassError):
            return assembled(panel, dragged(share * shift), panel.pieces)
    raise InkglassError("there is no room to move it that way")
