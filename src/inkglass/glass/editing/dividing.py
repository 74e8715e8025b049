"""A new seam from a line drawn by hand.

The line is smoothed, and each end is cut back or carried on to the nearer seam. Every stretch
between two crossings becomes a seam, and the pieces that they pass through are traced again.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d
from shapely import LineString, Polygon
from shapely.ops import substring

from inkglass.arrays import Floats
from inkglass.errors import InkglassError
from inkglass.glass.design.curves import fit_cubics
from inkglass.glass.editing import splines
from inkglass.glass.editing.planar_map import Point, Seams, as_points, assembled, heal, seams_of
from inkglass.glass.panel import Panel, Piece, Seam

# In thousandths of the panel's longer side, since a hand is as steady at any real size.
_STEP, _SNAP, _TOLERANCE = 2.0, 8.0, 0.15
_SMOOTHING_STEPS = 4.0
_LOOP_GAP = 0.08  # of the line's length


def draw_seam(panel: Panel, points: Sequence[Point] | Floats) -> Panel:
    """Divide every piece that the line through `points` crosses. A closed line makes an island.

    The largest part of a piece keeps its id, and all parts keep its glass and grain.
    """
    unit = max(panel.width_mm, panel.height_mm) / 1000
    drawn = as_points(points)
    if len(drawn) < 2 or LineString(drawn).length < 2 * _STEP * unit:
        raise InkglassError("that line is too short for a seam")
    web = shapely.MultiLineString([seam.polyline for seam in panel.seams])
    line = _faired(_closed_if_a_loop(LineString(drawn)), _STEP * unit)
    if not line.is_closed:
        line = _reaching(_reaching(line, web).reverse(), web).reverse()
    stretches = [
        stretch
        for stretch in _between_crossings(line, web)
        if panel.outline.contains(stretch.interpolate(0.5, normalized=True))
    ]
    try:
        return _divided(panel, stretches, unit, _SNAP * unit)
    except InkglassError:  # Reaching for a junction can take a seam across its neighbour.
        return _divided(panel, stretches, unit, 0.01)


def _closed_if_a_loop(line: LineString) -> LineString:
    """A hand stops short of where it began, or runs past, so it closes at the nearest approach."""
    points = _evenly(line, line.length / 400)
    gaps = np.linalg.norm(points[:100, None] - points[-100:], axis=2)
    first, last = np.unravel_index(gaps.argmin(), gaps.shape)
    ring = Polygon(points[first : len(points) - 100 + last])
    is_loop = gaps.min() < _LOOP_GAP * line.length and ring.is_valid
    return LineString(ring.exterior) if is_loop else line


def _evenly(line: LineString, step: float) -> Floats:
    along = np.linspace(0, line.length, max(3, min(round(line.length / step) + 1, 20_000)))
    return shapely.get_coordinates(shapely.line_interpolate_point(line, along))


def _faired(line: LineString, step: float) -> LineString:
    points = _evenly(line, step)
    sigma = min(_SMOOTHING_STEPS, len(points) / 20)
    if line.is_closed:
        smooth = gaussian_filter1d(points[:-1], sigma, axis=0, mode="wrap")
        return LineString([*smooth, smooth[0]])
    pad = int(4 * sigma) + 1  # Mirrored through each end, which then stays put.
    padded = np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    return LineString(gaussian_filter1d(padded, sigma, axis=0)[pad:-pad])


def _crossings(line: LineString, web: shapely.MultiLineString) -> Floats:
    """Distances along `line`, in order."""
    points = shapely.points(shapely.get_coordinates(line.intersection(web)))
    return np.unique(shapely.line_locate_point(line, points))


def _reaching(line: LineString, web: shapely.MultiLineString) -> LineString:
    """Carried straight on past the next seam, if that is nearer than the last one crossed."""
    points = shapely.get_coordinates(line)
    heading = points[-1] - points[max(-4, -len(points))]
    heading /= max(np.hypot(*heading), 1e-12)
    overshoot = line.length - _crossings(line, web).max(initial=-np.inf)
    ray = LineString([points[-1], points[-1] + heading * web.envelope.length])
    ahead = _crossings(ray, web).min(initial=np.inf)
    if ahead >= overshoot:
        return line
    return LineString([*points, points[-1] + heading * (ahead + 0.01)])


def _between_crossings(line: LineString, web: shapely.MultiLineString) -> list[LineString]:
    stops = _crossings(line, web).tolist()
    if line.is_closed:
        if not stops:
            return [line]
        stops.append(stops[0] + line.length)
        line = LineString([*line.coords, *line.coords[1:]])
    parts = (substring(line, *ends) for ends in itertools.pairwise(stops))
    return [part for part in parts if isinstance(part, LineString) and part.length > 0.05]


def _divided(panel: Panel, stretches: list[LineString], unit: float, snap_mm: float) -> Panel:
    seams, places = seams_of(panel), dict(panel.junctions)
    polygons = [piece.polygon for piece in panel.pieces]
    crossed = set()
    for stretch in stretches:
        middle = stretch.interpolate(0.5, normalized=True)
        piece = panel.pieces[shapely.distance(polygons, middle).argmin()].id
        points = _evenly(stretch, _STEP * unit)
        if stretch.is_closed:
            start = end = max(places) + 1
            places[start] = tuple(points[0])
        else:
            start, end = (_junction(seams, places, piece, p, snap_mm) for p in points[[0, -1]])
        if start == end and stretch.length < 4 * snap_mm:
            continue
        ends = np.array([places[start], places[end]])
        controls = splines.with_ends(fit_cubics(points, _TOLERANCE * unit), *ends)
        seam = Seam(max(seams) + 1, start, end, controls, piece, piece)
        seams[seam.id] = seam
        crossed.add(piece)

    pieces = list(panel.pieces)
    for piece_to_divide in panel.pieces:
        if piece_to_divide.id in crossed:
            pieces += _retrace(seams, piece_to_divide, max(piece.id for piece in pieces) + 1)
    if len(pieces) == len(panel.pieces):
        raise InkglassError("that line divides no piece: draw it from one seam to another")
    heal(seams, places.keys() - panel.junctions.keys())
    return assembled(panel, seams, pieces)


def _junction(
    seams: Seams, places: dict[int, Point], piece: int, point: Floats, snap_mm: float
) -> int:
    """A junction on the piece's outline: one that is near `point`, or else a new one there."""
    sides = [s for s in seams.values() if piece in (s.left, s.right) and s.left != s.right]
    ends = sorted({end for seam in sides for end in (seam.start, seam.end)})
    distances = np.hypot(*(np.array([places[end] for end in ends]) - point).T)
    if distances.min() <= snap_mm:
        return ends[int(distances.argmin())]
    seam = min(sides, key=lambda side: LineString(side.polyline).distance(shapely.Point(point)))
    before, after = splines.split(seam.controls, splines.nearest_parameter(seam.controls, point))
    if len(before) == 1 or len(after) == 1:
        return seam.start if len(before) == 1 else seam.end
    junction, second = max(places) + 1, max(seams) + 1
    places[junction] = tuple(after[0])
    seams[seam.id] = replace(seam, end=junction, controls=before)
    seams[second] = replace(seam, id=second, start=junction, controls=after)
    return junction


def _retrace(seams: Seams, piece: Piece, first_id: int) -> list[Piece]:
    """Give the seams in and round `piece` their new sides, and return the new pieces."""
    own = [seam for seam in seams.values() if piece.id in (seam.left, seam.right)]
    faces = shapely.get_parts(shapely.polygonize([LineString(seam.polyline) for seam in own]))
    parts = [face for face in faces if piece.polygon.contains(face.point_on_surface())]
    parts.sort(key=lambda part: -part.area)
    ids = [piece.id, *range(first_id, first_id + len(parts) - 1)]
    on_the_right = {step: id for id, part in zip(ids, parts, strict=False) for step in _steps(part)}
    for seam in own:
        a, b = map(tuple, seam.polyline[:2])
        left = on_the_right.get((b, a)) if seam.left == piece.id else seam.left
        right = on_the_right.get((a, b)) if seam.right == piece.id else seam.right
        if seam.left == seam.right and left == right:  # It leads to an island, and divides nothing.
            del seams[seam.id]
        elif (left, right).count(None) > seam.is_edge:
            raise InkglassError("a seam cannot cross itself, or run along another")
        else:
            seams[seam.id] = replace(seam, left=left, right=right)
    return [replace(piece, id=id) for id in ids[1:]]


def _steps(polygon: Polygon) -> list[tuple[tuple[float, ...], tuple[float, ...]]]:
    """Each side of its rings, running with the polygon on the right as seen with y down."""
    rings = shapely.get_rings(shapely.orient_polygons(polygon))
    return [step for ring in rings for step in itertools.pairwise(ring.coords)]
