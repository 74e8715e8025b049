"""A panel whose measurements are known, for the tests of the workshop files."""

import io

import numpy as np
import shapely
from PIL import Image

from inkglass.glass.library.glass import Glass, Photo, Recipe
from inkglass.glass.panel import Paint, Panel, Piece, Seam, Wash


def plain_glass(code, name, colour, **more):
    recipe = Recipe(
        pattern="streaks",
        colours=(colour,) * 3,
        opacities=(0.2, 0.5, 0.8),
        relief="rolled",
        relief_strength=1,
        seed=7,
    )
    return Glass(**{"source": recipe} | more, code=code, name=name, family="opal", colour=colour)


def _photographed(colour):
    jpeg = io.BytesIO()
    Image.new("RGB", (64, 48), colour).save(jpeg, "JPEG")
    return Photo(jpeg=jpeg.getvalue(), width_mm=200, opacity=0.5)


RED = plain_glass("R1", "Ruby", (200, 20, 30), price=12.5, sheet_mm=(300, 200))
BLUE = plain_glass("B2", "Cobalt", (20, 40, 190), source=_photographed((20, 40, 190)))
PAINT = Paint(
    trace=shapely.MultiPolygon([shapely.box(20, 20, 50, 40) - shapely.box(30, 25, 40, 35)]),
    washes=(Wash((10, 50, 90, 90), np.repeat(np.uint8([[255, 0], [0, 0]]), 20, 0).repeat(20, 1)),),
    overlays=shapely.MultiPolygon([shapely.box(120, 20, 135, 30)]),
)


def grid_panel(columns=4, rows=3, side_mm=100.0, glasses=(RED, BLUE), bulge_mm=0.0, **more):
    """Squares numbered in reading order, whose inner seams may wave. Grain turns 20° a piece."""

    def piece(column, row):
        return row * columns + column if 0 <= column < columns and 0 <= row < rows else None

    seams = []
    for row in range(rows + 1):
        for column in range(columns + 1):
            for right, down, sides in (
                (1, 0, (piece(column, row - 1), piece(column, row))),
                (0, 1, (piece(column, row), piece(column - 1, row))),
            ):
                if sides == (None, None):
                    continue
                controls = side_mm * np.linspace((column, row), (column + right, row + down), 4)
                controls[1:3] += np.outer([1, -1], [down, right]) * bulge_mm * (None not in sides)
                start = row * (columns + 1) + column
                end = start + right + down * (columns + 1)
                seams.append(Seam(len(seams), start, end, controls, *sides))
    pieces = (
        Piece(n, glasses[n % len(glasses)], 20.0 * n, (n, 2.5)) for n in range(columns * rows)
    )
    return Panel(columns * side_mm, rows * side_mm, tuple(seams), tuple(pieces), **more)
