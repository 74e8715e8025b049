"""A true-size drawing on overlapping pages, with what it takes to tape them together."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from inkglass import progress
from inkglass.errors import InkglassError
from inkglass.glass.pattern.materials import Units
from inkglass.glass.pattern.pages import GREY, MARGIN_MM, Box, Pages

OVERLAP_MM = 12.0
JOIN_COLOUR = 200, 30, 60
_HEAD_MM, _FOOT_MM = 15.0, 20.0
_BLEED_MM = 2.0
_LARGEST_PAGE_MM = 5080.0  # PDF's limit of 14,400 points


@dataclass(frozen=True)
class Tile:
    row: int
    column: int
    box: Box
    """The part of the drawing that it shows, overlaps included."""

    @property
    def name(self) -> str:
        """As a spreadsheet's cell is named."""
        return f"{_letters(self.column)}{self.row + 1}"


@dataclass(frozen=True)
class Tiling:
    page_mm: tuple[float, float]
    tiles: list[Tile]


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def tile(content: BaseGeometry, page_mm: tuple[float, float] | None) -> Tiling:
    """The fewest pages, upright or sideways, that show all of `content`. None is one large page."""
    left, top, right, bottom = np.add(content.bounds, _BLEED_MM * np.array([-1, -1, 1, 1])).tolist()
    if page_mm is None:
        page = max(right - left + 2 * MARGIN_MM, 210), bottom - top + _HEAD_MM + _FOOT_MM
        if max(page) > _LARGEST_PAGE_MM:
            raise InkglassError("the panel is too large for a single PDF page, so tile it")
        return Tiling(page, [Tile(0, 0, (left, top, right, bottom))])

    def on(page: tuple[float, float]) -> Tiling:
        width, height = page[0] - 2 * MARGIN_MM, page[1] - _HEAD_MM - _FOOT_MM
        xs, ys = _starts(left, right, width), _starts(top, bottom, height)
        tiles = (
            Tile(row, column, (x, y, x + width, y + height))
            for row, y in enumerate(ys)
            for column, x in enumerate(xs)
        )
        return Tiling(page, [t for t in tiles if content.intersects(shapely.box(*t.box))])

    return min(on(page_mm), on(page_mm[::-1]), key=lambda tiling: len(tiling.tiles))


def _starts(low: float, high: float, length: float) -> list[float]:
    """Centred, so that the outermost pages are never mere slivers."""
    step = length - OVERLAP_MM
    count = max(1, math.ceil((high - low - OVERLAP_MM) / step))
    first = (low + high - count * step - OVERLAP_MM) / 2
    return [first + index * step for index in range(count)]


def draw_tiles(
    pages: Pages, tiling: Tiling, heading: str, units: Units, draw: Callable[[Box], None]
) -> None:
    """A page for each tile. `draw` is given the box that must be drawn."""
    names = {(tile.row, tile.column): tile.name for tile in tiling.tiles}
    for tile in progress.track(tiling.tiles, heading):
        name = f"{tile.name}  " if len(names) > 1 else ""
        pages.start(tiling.page_mm, name + heading, bookmark=tile is tiling.tiles[0])
        left, top, right, bottom = tile.box
        window = MARGIN_MM, _HEAD_MM, MARGIN_MM + right - left, _HEAD_MM + bottom - top
        neighbours = {
            side: names[place]
            for side, place in {
                "left": (tile.row, tile.column - 1),
                "above": (tile.row - 1, tile.column),
                "right": (tile.row, tile.column + 1),
                "below": (tile.row + 1, tile.column),
            }.items()
            if place in names
        }
        with pages.placed(MARGIN_MM - left, _HEAD_MM - top, clip=window):
            draw(tile.box)
            for side in neighbours:
                _draw_join(pages, tile.box, side)
        baseline = pages.height - _FOOT_MM + 8
        _draw_rule(pages, baseline, units)
        joins = ",  ".join(f"{side} {name}" for side, name in neighbours.items())
        pages.text(joins, pages.width - MARGIN_MM, baseline, 3, 1, colour=JOIN_COLOUR)


def _draw_join(pages: Pages, box: Box, side: str) -> None:
    """The middle of an overlap, with targets that fall on the neighbouring page's."""
    left, top, right, bottom = np.add(box, OVERLAP_MM / 2 * np.array([1, 1, -1, -1]))
    line = shapely.LineString(
        {
            "left": [(left, top), (left, bottom)],
            "right": [(right, top), (right, bottom)],
            "above": [(left, top), (right, top)],
            "below": [(left, bottom), (right, bottom)],
        }[side]
    )
    start, end = shapely.get_coordinates(line)
    dashes = np.linspace(start, end, 120).reshape(-1, 2, 2)
    pages.path(dashes, JOIN_COLOUR, width=0.12, closed=False)
    for target in line.interpolate([0, 0.5, 1], normalized=True):
        pages.shape(target.buffer(3), JOIN_COLOUR, width=0.15)
        arms = np.array([[[-5, 0], [5, 0]], [[0, -5], [0, 5]]])
        pages.path(shapely.get_coordinates(target) + arms, JOIN_COLOUR, width=0.15, closed=False)


def check_length_mm(units: Units) -> float:
    return 101.6 if units.unit == "in" else 100.0


def _draw_rule(pages: Pages, baseline: float, units: Units) -> None:
    length = check_length_mm(units)
    ticks = MARGIN_MM + np.linspace(0, length, 5 if units.unit == "in" else 11)
    rule = [[(MARGIN_MM, baseline), (MARGIN_MM + length, baseline)]]
    rule += [[(x, baseline), (x, baseline - 2)] for x in ticks]
    pages.path(np.array(rule), closed=False)
    caption = f"This rule is {units.length(length)} long when printed at 100%."
    pages.text(caption, MARGIN_MM, baseline + 3.6, 2.6, colour=GREY)
