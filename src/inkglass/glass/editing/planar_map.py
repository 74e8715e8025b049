"""What every edit shares: finding parts by id, splitting and joining seams, and the final check."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from inkglass.arrays import Floats
from inkglass.errors import InkglassError
from inkglass.glass.editing import splines
from inkglass.glass.panel import Panel, Piece, Seam

Point = tuple[float, float]
"""Millimetres, with the origin top left and y down."""
Seams = dict[int, Seam]

_FURTHEST_MM = 1e5
_LEAST_SEAM_MM = 0.01


def as_points(points: Sequence[Point] | Floats) -> Floats:
    array = np.array(points, float)
    if array.ndim != 2 or array.shape[1] != 2 or not (np.abs(array) < _FURTHEST_MM).all():
        raise InkglassError("a point is an x and a y on or near the panel, in millimetres")
    return array


def piece_of(panel: Panel, piece: int) -> Piece:
    for each in panel.pieces:
        if each.id == piece:
            return each
    raise InkglassError(f"there is no piece with id {piece}")


def seams_of(panel: Panel) -> Seams:
    return {seam.id: seam for seam in panel.seams}


def meeting_at(seams: Seams, junction: int) -> list[Seam]:
    """A loop is listed twice."""
    return [seam for seam in seams.values() for end in (seam.start, seam.end) if end == junction]


def leaving(seam: Seam, junction: int) -> Seam:
    """The same seam, running away from `junction`."""
    return seam if seam.start == junction else reversed_seam(seam)


def reversed_seam(seam: Seam) -> Seam:
    return Seam(seam.id, seam.end, seam.start, seam.controls[::-1].copy(), seam.right, seam.left)


def heal(seams: Seams, junctions: Iterable[int]) -> None:
    """Join the two seams at each of these junctions where no third is left."""
    for junction in sorted(set(junctions)):
        pair = [leaving(seam, junction) for seam in meeting_at(seams, junction)]
        if len(pair) == 2 and pair[0].id != pair[1].id:
            before, after = reversed_seam(pair[0]), pair[1]
            del seams[before.id], seams[after.id]
            kept = max(before.id, after.id)
            controls = splines.joined(before.controls, after.controls)
            seams[kept] = replace(before, id=kept, end=after.end, controls=controls)


def assembled(panel: Panel, seams: Seams, pieces: Iterable[Piece]) -> Panel:
    """`panel` with these parts, if they tile it.

    Each piece comes with the polygon that it had, so that its glass can stay where it lay.
    """
    pieces = tuple(pieces)
    edited = replace(panel, seams=tuple(seams[key] for key in sorted(seams)), pieces=pieces)
    # Simple pieces that share their seams can only overlap by turning inside out, which adds area.
    (crossed, excess), (were_crossed, was_excess) = _flaws(edited), _flaws(panel)
    if crossed > were_crossed or (excess > was_excess + 1e-6 and not were_crossed):
        raise InkglassError("seams would cross without a junction")
    return replace(edited, pieces=tuple(map(_on_the_same_glass, pieces, edited.pieces)))


def _flaws(panel: Panel) -> tuple[int, float]:
    polygons = [piece.polygon for piece in panel.pieces]
    crossed = np.count_nonzero(~shapely.is_valid(polygons))
    collapsed = sum(
        np.abs(seam.controls - seam.controls[0]).max() < _LEAST_SEAM_MM for seam in panel.seams
    )
    return int(crossed + collapsed), abs(shapely.area(polygons).sum() - panel.outline.area)


def _on_the_same_glass(before: Piece, after: Piece) -> Piece:
    """A piece's place on its sheet is given at its centroid, which an edit moves."""
    if before.polygon == after.polygon:
        return after
    old, new = (complex(*piece.polygon.centroid.coords[0]) for piece in (before, after))
    offset = complex(*before.sheet_offset_mm) + (new - old) / np.exp(
        1j * np.radians(before.grain_degrees)
    )
    return replace(after, sheet_offset_mm=(round(offset.real, 3), round(offset.imag, 3)))
