"""Came, foil and solder from the distance to the seams, and which piece owns each pixel.

The paper dilates pixel edges. We measure from the curves, in millimetres, so that the metal has its
true width at any scale. Each pixel keeps its two nearest seams, and their smooth union is the
fillet that solder leaves at a junction.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.glass.library import plates
from inkglass.glass.library.texels import eased, normal_levels, unit
from inkglass.glass.library.texture import read_plate
from inkglass.glass.panel import Panel, Piece
from inkglass.jit import kernel

F = np.float32
_SHADOW_MM = 1.2  # how far the dark line beside the metal reaches
_FILLETS = {"foil": 0.65, "came": 0.3}  # of the seam's width
_FAR = F(1e3)


def seam_segments(panel: Panel, pieces: Sequence[Piece]) -> tuple[Floats, Ints]:
    """(n, 6) x, y and half-width at both ends of short segments, and (n, 3) indices.

    The indices are of the seam and of the `pieces` on its left and right, with -1 for outside.
    """
    lines = shapely.segmentize([shapely.LineString(seam.polyline) for seam in panel.seams], 4.0)
    points, seam = shapely.get_coordinates(lines, return_index=True)
    place = {None: -1} | {piece.id: index for index, piece in enumerate(pieces)}
    sides = np.array([(place[each.left], place[each.right]) for each in panel.seams])[seam]
    x, y = points.T
    # Foil is wrapped by hand, so its width wanders.
    wander = np.sin(0.21 * x + 2 * np.sin(0.13 * y)) + np.sin(0.17 * y + 2 * np.sin(0.37 * x))
    reach = (
        panel.metal.seam_width_mm
        / 2
        * (1 + (0.1 if panel.metal.kind == "foil" else 0.012) * wander)
    )
    points = np.column_stack(
        [points, np.where(sides.min(axis=1) < 0, panel.metal.edge_width_mm, reach)]
    )
    joined = seam[1:] == seam[:-1]
    indices = np.column_stack([seam, sides]).astype(np.int32)
    return np.hstack([points[:-1], points[1:]])[joined], indices[1:][joined]


@kernel
def find_owners(
    segments: Floats,
    indices: Ints,
    x0: float,
    dx: float,
    y_mm: Floats,
    nearest: Floats,
    owner: Ints,
) -> None:
    """Scan-convert the planar map. Pixel centres are at ``x0 + dx * column`` and `y_mm`."""
    height, width = owner.shape
    for row in range(height):
        y = y_mm[row] + 1.2345e-6  # so that no row runs exactly through a junction
        for column in range(width):
            nearest[column] = -np.inf
        for k in range(len(segments)):
            ya, yb = segments[k, 1], segments[k, 4]
            if (ya < y) != (yb < y):
                x = segments[k, 0] + (y - ya) / (yb - ya) * (segments[k, 3] - segments[k, 0])
                column = max(int(np.ceil((x - x0) / dx)), 0)
                if column < width and x > nearest[column]:
                    nearest[column] = x
                    owner[row, column] = indices[k, 1] if yb > ya else indices[k, 2]
        current = -1
        for column in range(width):
            if nearest[column] > -np.inf:
                current = owner[row, column]
            owner[row, column] = current


def _fillet_mm(panel: Panel) -> float:
    return _FILLETS[panel.metal.kind] * panel.metal.seam_width_mm + 1e-3


def reach_mm(panel: Panel, mm_per_pixel: float) -> float:
    """How far beyond its own edge the metal changes a pixel."""
    return max(_SHADOW_MM, _fillet_mm(panel)) + mm_per_pixel


@kernel
def _measure(
    segments: Floats, indices: Ints, x_mm: Floats, y_mm: Floats, reach: Any, near: Floats
) -> None:
    """For the two nearest seams: distance to the metal's edge, x and y away, half-width, seam."""
    for k in range(len(segments)):
        xa, ya, ra = F(segments[k, 0]), F(segments[k, 1]), F(segments[k, 2])
        dx, dy, dr = F(segments[k, 3]) - xa, F(segments[k, 4]) - ya, F(segments[k, 5]) - ra
        seam = F(-1) if min(indices[k, 1], indices[k, 2]) < 0 else F(indices[k, 0])
        pad = ra + max(dr, F(0)) + reach
        per_length = F(1) / (dx * dx + dy * dy + F(1e-12))
        per_pixel = F(len(x_mm) - 1) / (x_mm[-1] - x_mm[0] + F(1e-9))
        first = max(int((xa + min(dx, F(0)) - pad - x_mm[0]) * per_pixel), 0)
        last = min(int((xa + max(dx, F(0)) + pad - x_mm[0]) * per_pixel) + 2, len(x_mm))
        for row in range(len(y_mm)):
            y = y_mm[row] - ya
            if y < min(dy, F(0)) - pad or y > max(dy, F(0)) + pad:
                continue
            for column in range(np.uint64(first), np.uint64(max(last, 0))):
                x = x_mm[column] - xa
                t = unit((x * dx + y * dy) * per_length)
                away_x, away_y, radius = x - t * dx, y - t * dy, ra + t * dr
                apart = np.sqrt(away_x * away_x + away_y * away_y) - radius
                if apart >= reach or apart >= near[row, column, 5]:
                    continue
                slot = 0
                if apart >= near[row, column, 0]:
                    if seam == near[row, column, 4]:
                        continue
                    slot = 5
                elif seam != near[row, column, 4]:
                    for field in range(5):
                        near[row, column, 5 + field] = near[row, column, field]
                near[row, column, slot], near[row, column, slot + 4] = apart, seam
                near[row, column, slot + 1], near[row, column, slot + 2] = away_x, away_y
                near[row, column, slot + 3] = radius


@kernel
def _solder(
    near: Floats,
    owner: Ints,
    x_mm: Floats,
    y_mm: Floats,
    mm_per_pixel: Any,
    fillet_mm: Any,
    is_foil: bool,
    fields: Floats,
    colour: Bytes,
    surface: Bytes,
) -> None:
    for row in range(owner.shape[0]):
        for column in range(owner.shape[1]):
            cover = F(1) if owner[row, column] >= 0 else F(0)
            surface[row, column, 3] = F(255) * cover
            apart = near[row, column, 0]
            if apart == _FAR:
                continue
            joint = unit(F(1) - (near[row, column, 5] - apart) / fillet_mm)
            nx, ny, edge = F(0), F(0), F(0)
            for slot in (0, 5):
                weight = F(1) - F(0.5) * joint if slot == 0 else F(0.5) * joint
                if weight > 0:
                    radius = near[row, column, slot + 3]
                    distance = near[row, column, slot] + radius
                    if near[row, column, slot + 4] < 0:  # The edge lies inside its seam.
                        if slot == 0:
                            cover = unit(F(0.5) + (F(2) * cover - F(1)) * distance / mm_per_pixel)
                            surface[row, column, 3] = F(255) * cover + F(0.5)
                        across, edge = F(2) * distance / (radius + F(1e-6)) - F(1), edge + weight
                    else:
                        across = distance / (radius + F(0.25) * fillet_mm * joint * joint + F(1e-6))
                    across = min(across, F(1))
                    # A bead of solder is round; came is nearly flat, with rolled edges.
                    flank = across * across * across
                    flat = F(0.2) * across + F(0.7) * flank * flank * across
                    tilt = F(0.85) * across if is_foil and edge == 0 else flat
                    tilt *= weight / (distance + F(1e-6))
                    nx += tilt * near[row, column, slot + 1]
                    ny += tilt * near[row, column, slot + 2]
            apart -= F(0.25) * fillet_mm * joint * joint
            # Against glass this bright, a ramp of one pixel would still look jagged.
            metal = eased(F(0.5) - F(0.5) * apart / mm_per_pixel)
            shadow = unit(F(1) - apart / F(_SHADOW_MM))
            shadow *= shadow * shadow
            for channel in range(3):  # What light gets there has come aslant, through more glass.
                level = F(colour[row, column, channel])
                colour[row, column, channel] = level - shadow * level * (F(0.3) - F(0.0008) * level)
            if metal == 0:
                continue
            x, y = x_mm[column], y_mm[row]
            lump_x, lump_y = read_plate(fields, plates.SWELL, F(0.7) * x, F(0.7) * y)
            tarnish, pits = read_plate(fields, plates.CLOUDS, F(7) * x, F(7) * y)
            soldered = F(1) - edge if is_foil else unit(F(3) * joint + F(0.3) * pits - F(0.6))
            lumpy = F(0.008) + F(0.045) * soldered
            polish = F(255) * unit(F(0.3) + F(0.42) * soldered + F(0.1) * tarnish)
            levels = normal_levels(nx + lumpy * lump_x), normal_levels(ny + lumpy * lump_y)
            bare = F(1) - metal
            if metal > F(0.85):  # A normal between the metal's and the glass's would glint in dots.
                surface[row, column, 0], surface[row, column, 1] = levels
            surface[row, column, 2] = bare * surface[row, column, 2] + F(255) * metal + F(0.5)
            colour[row, column, 3] = bare * colour[row, column, 3] + metal * polish


def lay_metal(
    panel: Panel,
    segments: Floats,
    indices: Ints,
    owner: Ints,
    centres_mm: tuple[Floats, Floats],
    mm_per_pixel: float,
    colour: Bytes,
    surface: Bytes,
) -> None:
    """Put the metal over a band of baked glass, and fill in where the panel covers it."""
    near = np.full((*owner.shape, 10), _FAR)
    _measure(segments, indices, *centres_mm, F(reach_mm(panel, mm_per_pixel)), near)
    is_foil, fillet_mm = panel.metal.kind == "foil", F(_fillet_mm(panel))
    fields = plates.plates()
    _solder(near, owner, *centres_mm, F(mm_per_pixel), fillet_mm, is_foil, fields, colour, surface)
