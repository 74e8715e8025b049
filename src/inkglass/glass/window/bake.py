"""A panel baked into the maps of a `Window` (Setlur and Wilkinson, section 3.3).

Everything is a function of position in millimetres, so any rectangle can be baked at any scale, and
a piece shows the same part of its sheet at every size. Glass comes first, then paint and metal.
"""

import cv2
import numpy as np
import shapely

from inkglass import progress
from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.glass.library import plates
from inkglass.glass.library.glass import Photo, Recipe
from inkglass.glass.library.texture import plan_cuts, pour
from inkglass.glass.panel import Panel, Piece
from inkglass.glass.window import metal, shadow
from inkglass.glass.window.bands import in_bands
from inkglass.glass.window.grid import Grid
from inkglass.glass.window.paint import PaintLayers, lay_overlays
from inkglass.glass.window.settings import USUAL_FINISH
from inkglass.glass.window.window import PixelBox, Window
from inkglass.limits import check_output_size

OVERVIEW_SIZE = 384


def picture_size(panel: Panel, size: int) -> tuple[int, int]:
    check_output_size(size)
    scale = size / max(panel.width_mm, panel.height_mm)
    return max(1, round(panel.width_mm * scale)), max(1, round(panel.height_mm * scale))


def build_window(panel: Panel, size: int = 1920, box: PixelBox | None = None) -> Window:
    """Bake a picture whose longer side is `size` pixels, or only the pixels in `box`."""
    progress.stage("Laying the glass")
    return bake(panel, size, box, bake(panel, OVERVIEW_SIZE))


def bake(
    panel: Panel, size: int, box: PixelBox | None = None, overview: Window | None = None
) -> Window:
    width, height = picture_size(panel, size)
    box = left, top, right, bottom = box or (0, 0, width, height)
    if not (0 <= left < right <= width and 0 <= top < bottom <= height):
        raise InkglassError(f"{box} is not a part of a picture of {width} by {height} pixels")
    step_x, step_y = panel.width_mm / width, panel.height_mm / height
    x_mm = ((np.arange(left, right) + 0.5) * step_x).astype(np.float32)
    y_mm = ((np.arange(top, bottom) + 0.5) * step_y).astype(np.float32)
    grid, step = Grid(x_mm, y_mm, (step_x, step_y)), max(step_x, step_y)

    # Generated pieces come first, so that an owner is also an index into the cuts.
    pieces = sorted(panel.pieces, key=lambda piece: isinstance(piece.glass.source, Photo))
    recipes = [p.glass.source for p in pieces if isinstance(p.glass.source, Recipe)]
    motions = _sheet_from_panel(pieces)
    cuts = plan_cuts(recipes, motions[: len(recipes)], step)
    plates.plates()  # Made once here, and not by each thread.
    segments, indices = metal.seam_segments(panel, pieces)
    reach = segments[:, [2, 5]].max(axis=1) + metal.reach_mm(panel, step)
    highest, lowest = (
        segments[:, [1, 4]].min(axis=1) - reach,
        segments[:, [1, 4]].max(axis=1) + reach,
    )

    shade, paint = shadow.shade_of(panel), PaintLayers(panel.paint, grid)
    owner = np.empty((len(y_mm), len(x_mm)), np.int32)
    colour, surface = np.zeros((2, *owner.shape, 4), np.uint8)

    def nearby(rows: slice) -> tuple[Floats, Ints]:
        wanted = (lowest >= y_mm[rows][0]) & (highest <= y_mm[rows][-1])
        return segments[wanted], indices[wanted]

    def lay_glass(first: int, last: int) -> None:
        rows, scratch = slice(first, last), np.empty(len(x_mm))
        metal.find_owners(
            *nearby(rows), (left + 0.5) * step_x, step_x, y_mm[rows], scratch, owner[rows]
        )
        pour(owner[rows], (x_mm, y_mm[rows]), step, cuts, colour[rows], surface[rows])

    def lay_metal(first: int, last: int) -> None:
        rows = slice(first, last)
        centres = x_mm, y_mm[rows]
        shadow.cast(shade, Grid(*centres, grid.step_mm), colour[rows])
        paint.lay(rows, colour)
        metal.lay_metal(
            panel, *nearby(rows), owner[rows], centres, step, colour[rows], surface[rows]
        )

    in_bands(lay_glass, len(y_mm))
    for index in range(len(recipes), len(pieces)):
        _lay_photo(pieces[index], motions[index], grid, owner, index, colour, surface)
    lay_overlays(panel.paint.overlays, grid, colour, surface)
    in_bands(lay_metal, len(y_mm))
    return Window(colour, surface, (width, height), box, USUAL_FINISH[panel.metal.kind], overview)


def _sheet_from_panel(pieces: list[Piece]) -> Floats:
    """(n, 2, 3) rigid motions that take each piece to its place on its sheet."""
    angle = np.radians([piece.grain_degrees for piece in pieces])
    turns = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turns = turns.transpose(2, 0, 1)
    centroids = shapely.get_coordinates(shapely.centroid([piece.polygon for piece in pieces]))
    offsets = np.array([piece.sheet_offset_mm for piece in pieces])
    return np.concatenate([turns, offsets[..., None] - turns @ centroids[..., None]], axis=2)


def _lay_photo(
    piece: Piece, motion: Floats, grid: Grid, owner: Ints, index: int, colour: Bytes, surface: Bytes
) -> None:
    from inkglass.glass.library.photographed import cut_from_photo

    crop = grid.crop(piece.polygon.bounds)
    if crop is None:
        return
    assert isinstance(piece.glass.source, Photo)
    outline_mm = shapely.get_coordinates(piece.polygon.exterior) @ motion[:, :2].T + motion[:, 2]
    sheet_from_pixel = motion @ np.vstack(
        [np.column_stack([np.diag(grid.step_mm), grid.part(crop).corner_mm]), [0, 0, 1]]
    )
    mine = (owner[crop] == index).view(np.uint8)
    texels, normals = cut_from_photo(piece.glass.source, outline_mm, sheet_from_pixel, mine.shape)
    colour[crop] = cv2.copyTo(texels, mine, colour[crop].copy())
    surface[crop][..., :2] = cv2.copyTo(normals, mine, surface[crop][..., :2].copy())
