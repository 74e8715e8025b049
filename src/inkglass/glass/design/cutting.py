"""Whether a piece can be scored, broken and ground.

At each point of the outline we find the largest discs that touch it there from inside and from
outside. Small inside discs mean necks and slivers; a small outside one is a curve that the grinder
cannot reach. Only nearby points matter, so the work is about linear in the outline's length.
"""

import functools
import math
from typing import cast

import numpy as np
import shapely
from shapely import Polygon

from inkglass.arrays import Floats, Ints
from inkglass.errors import InkglassError
from inkglass.glass.design.rules import Rules
from inkglass.glass.design.settings import CUTTING_LIMITS, CuttingLimits
from inkglass.glass.panel import Panel
from inkglass.jit import device, kernel
from inkglass.limits import MAX_PIECES

CROSSING, SMALL, NECK, SLIVER, TIGHT, BAY, HOLE = (1 << bit for bit in range(7))
THIN = CROSSING | SMALL | NECK | SLIVER
FAULT_NAMES = {
    CROSSING: "self-crossing",
    HOLE: "hole",
    SMALL: "too small",
    NECK: "neck",
    SLIVER: "sliver",
    TIGHT: "tight inside curve",
    BAY: "deep bay",
}


def piece_faults(
    piece: Polygon, limits: CuttingLimits | str = "hand", gap_mm: float = 0.0
) -> list[str]:
    """The names of what would stop a glazier cutting `piece`, in millimetres. Empty if nothing.

    The piece loses half of `gap_mm` all round.
    """
    return list(_faults(piece.wkb, limits, gap_mm))


def panel_faults(panel: Panel, limits: CuttingLimits | str = "hand") -> dict[int, list[str]]:
    """The faults of each piece that has any once it is inset for the panel's metal, by id."""
    found = {p.id: piece_faults(p.polygon, limits, panel.metal.gap_mm) for p in panel.pieces}
    return {piece: faults for piece, faults in found.items() if faults}


@functools.lru_cache(MAX_PIECES)  # An edit leaves most pieces as they were.
def _faults(wkb: bytes, limits: CuttingLimits | str, gap_mm: float) -> tuple[str, ...]:
    if isinstance(limits, str) and limits not in CUTTING_LIMITS:
        raise InkglassError(f"limits is one of {', '.join(CUTTING_LIMITS)}, not '{limits}'")
    piece = cast(Polygon, shapely.from_wkb(wkb))
    if piece.is_empty or not piece.is_valid:
        return (FAULT_NAMES[SMALL if piece.is_empty else CROSSING],)
    rules = Rules.of(CUTTING_LIMITS[limits] if isinstance(limits, str) else limits)
    outline = shapely.get_exterior_ring(shapely.orient_polygons(piece.simplify(0.005)))
    points = shapely.get_coordinates(shapely.segmentize(outline, 0.4))[:-1]
    found = survey(points, np.arange(len(points)), rules._replace(inset=gap_mm / 2))[0]
    ground = rules.inside_radius, -rules.inside_radius - rules.unground
    if found & TIGHT and not piece.buffer(ground[0]).buffer(ground[1]).intersects(outline):
        found ^= TIGHT  # Beside a blunt corner the survey is stricter than a grinder.
    found |= HOLE if piece.interiors and rules.inside_radius else 0
    return tuple(name for fault, name in FAULT_NAMES.items() if found & fault)


def survey(points: Floats, ring: Ints, rules: Rules) -> tuple[int, Ints]:
    """The faults of the face on the right of a ring of nodes: all together, and node by node.

    A node that the ring passes twice is on a seam that ends at an island, and counts as `HOLE`.
    """
    flags = np.zeros(len(ring), np.int64)
    return _survey(points, ring, rules, np.empty((len(ring), 7)), flags), flags


X, Y, INWARD_X, INWARD_Y, ALONG, _RADIUS, _PARTNER = range(7)


@kernel
def measure_ring(points: Floats, ring: Ints, table: Floats) -> tuple[float, float, float]:
    """Fill the first five columns of `table`; return the area, perimeter and longest step."""
    count = len(ring)
    area = perimeter = longest = 0.0
    for i in range(count):
        before, node, after = ring[i - 1], ring[i], ring[(i + 1) % count]
        x, y = points[node, 0], points[node, 1]
        ax, ay = x - points[before, 0], y - points[before, 1]
        bx, by = points[after, 0] - x, points[after, 1] - y
        a, b = math.sqrt(ax * ax + ay * ay) + 1e-9, math.sqrt(bx * bx + by * by) + 1e-9
        tx, ty = ax / a + bx / b, ay / a + by / b
        norm = math.sqrt(tx * tx + ty * ty) + 1e-9
        table[i, X], table[i, Y], table[i, ALONG] = x, y, perimeter
        table[i, INWARD_X], table[i, INWARD_Y] = -ty / norm, tx / norm
        area += (x * by - y * bx) / 2
        perimeter += b
        longest = max(longest, b)
    return area, perimeter, longest


@kernel
def _survey(points: Floats, ring: Ints, rules: Rules, table: Floats, flags: Ints) -> int:
    area, perimeter, longest = measure_ring(points, ring, table)
    _touch_discs(ring, rules, longest, table, flags)
    found, widest = 0, 0.0
    for i in range(len(ring)):
        widest = max(widest, table[i, _RADIUS])
    inset = rules.inset
    if area <= 0 or len(ring) < 3:
        return CROSSING
    if widest < rules.radius + inset or area - inset * (perimeter - 3 * inset) < rules.area:
        found = SMALL
    else:
        _mark_necks(rules, table, flags)
        _mark_slivers(0.0, rules, table, flags)
        _mark_slivers(inset, rules, table, flags)
        if rules.lesser_inset:
            _mark_slivers(rules.lesser_inset, rules, table, flags)
    _mark_deepest_bay(rules.bay_ratio, perimeter, table, flags)
    for i in range(len(ring)):
        found |= flags[i]
    return found


@device
def _touch_discs(ring: Ints, rules: Rules, longest: float, table: Floats, flags: Ints) -> None:
    count = len(ring)
    outer = rules.inside_radius + rules.unground
    slack = outer * outer - rules.inside_radius * rules.inside_radius
    reach = 2 * max(outer, rules.radius + rules.inset + 0.1, longest)
    for i in range(count):
        radius, partner = reach / 2, i
        j = 0
        while j < count:
            dx, dy = table[j, X] - table[i, X], table[j, Y] - table[i, Y]
            square = dx * dx + dy * dy
            if square > reach * reach:
                j += 1 + int((math.sqrt(square) - reach) / longest)
                continue
            inward = dx * table[i, INWARD_X] + dy * table[i, INWARD_Y]
            if ring[i] == ring[j]:
                flags[i] |= HOLE if i != j else 0
            elif square < 2 * inward * radius:
                # Of a node's two passes along a seam to an island, the one facing us must win.
                facing = dx * table[j, INWARD_X] + dy * table[j, INWARD_Y] < 0
                radius, partner = square / (2 * inward) + (-1e-9 if facing else 1e-9), j
            elif square + 2 * outer * inward + slack < 0:
                flags[i] |= TIGHT
            if j > i + 1 and square < 4 * longest * longest and _sides_cross(table, i, j):
                flags[i] |= CROSSING
                flags[j] |= CROSSING
            j += 1
        table[i, _RADIUS], table[i, _PARTNER] = radius, partner


@device
def _sides_cross(table: Floats, i: int, j: int) -> bool:
    """Whether the sides that end at nodes i and j cross."""
    x, y = table[i - 1, X], table[i - 1, Y]
    bx, by, cx, cy = table[i, X] - x, table[i, Y] - y, table[j - 1, X] - x, table[j - 1, Y] - y
    dx, dy = table[j, X] - x, table[j, Y] - y
    ex, ey = dx - cx, dy - cy
    straddles = (bx * cy - by * cx) * (bx * dy - by * dx) < -1e-8
    return bool(straddles and (ey * cx - ex * cy) * (ex * (by - cy) - ey * (bx - cx)) < -1e-8)


@device
def _mark_necks(rules: Rules, table: Floats, flags: Ints) -> None:
    """A neck is a small disc with a larger one on each side of it."""
    count = len(table)
    for i in range(count):
        if table[i, _RADIUS] >= rules.neck_radius + rules.inset:
            continue
        lobe, partner, lobes = (
            max(rules.lobe_radius, 1.6 * rules.inset, table[i, _RADIUS] + 0.08),
            table[i, _PARTNER],
            0,
        )
        for step in range(-1, 2, 2):
            j = (i + step) % count
            while j != partner and table[j, _RADIUS] < lobe:
                j = (j + step) % count
            lobes += j != partner
        flags[i] |= NECK if lobes == 2 else 0


@device
def _mark_slivers(inset: float, rules: Rules, table: Floats, flags: Ints) -> None:
    """A sliver is a long run of small discs, less those that the inset removes."""
    count, thin = len(table), rules.sliver_radius + inset
    for first in range(count):
        if table[first, _RADIUS] < thin or table[(first + 1) % count, _RADIUS] >= thin:
            continue
        last = first + 1
        while table[last % count, _RADIUS] < thin:
            last += 1
        length = 0.0
        for i in range(first + 1, last):
            if table[i % count, _RADIUS] >= 0.75 * inset:
                for end in (first, last % count):
                    dx, dy = (
                        table[i % count, X] - table[end, X],
                        table[i % count, Y] - table[end, Y],
                    )
                    length = max(length, dx * dx + dy * dy)
        if length > rules.sliver_length * rules.sliver_length:
            for i in range(first + 1, last):
                flags[i % count] |= SLIVER


@device
def _mark_deepest_bay(ratio: float, perimeter: float, table: Floats, flags: Ints) -> None:
    """A coarse search over stretches of outline, then a fine one near the worst."""
    count = len(table)
    worst, first, length, bottom = 0.7 * ratio, -1, 0, 0
    span = 4 if ratio < math.inf else count
    while span < count - 2:
        stride = 1 + span // 14
        for i in range(0, count, stride):
            j = i + span - (count if i + span >= count else 0)
            cx, cy = table[j, X] - table[i, X], table[j, Y] - table[i, Y]
            arc = table[j, ALONG] - table[i, ALONG] + (perimeter if j < i else 0.0)
            if arc * arc > (cx * cx + cy * cy) * (1 + 4 * worst * worst):
                depth, deepest = _bay(table, i, span)
                if depth > worst:
                    worst, first, length, bottom = depth, i, span, deepest
        span += stride
    reach = 0 if first < 0 else 2 + length // 14
    start, end = first + count, first + count + length
    for i in range(start - reach, start + reach):
        for j in range(max(i + 3, end - reach), min(i + count - 2, end + reach)):
            depth, deepest = _bay(table, i, j - i)
            if depth > worst:
                worst, bottom = depth, deepest
    if worst > ratio:
        for k in range(bottom - length // 7, bottom + length // 7 + 1):
            flags[k % count] |= BAY


@device
def _bay(table: Floats, first: int, span: int) -> tuple[float, int]:
    """A stretch that stays behind its own chord is a bay: its depth over that, and its far end."""
    count = len(table)
    x, y = table[first % count, X], table[first % count, Y]
    cx, cy = table[(first + span) % count, X] - x, table[(first + span) % count, Y] - y
    opening = math.sqrt(cx * cx + cy * cy) + 1e-9
    depth, deepest = 0.0, first
    for k in range(first + 1, first + span, 1 + span // 40):
        dx, dy = table[k % count, X] - x, table[k % count, Y] - y
        behind, along = (cx * dy - cy * dx) / opening, (cx * dx + cy * dy) / opening
        if behind < -0.3 - 0.01 * opening:
            return 0.0, first
        past = max(0.0, -along, along - opening)
        if behind * behind + past * past > depth:
            depth, deepest = behind * behind + past * past, k
    return math.sqrt(depth) / opening if depth > 1 and opening > 1 else 0.0, deepest
