"""Changing a piece's glass and grain, and suggesting glass for it."""

import math
from dataclasses import replace

import numpy as np
import shapely

from inkglass.arrays import Floats, Ints
from inkglass.errors import InkglassError
from inkglass.glass.editing.planar_map import piece_of
from inkglass.glass.library import colours, palette
from inkglass.glass.library.glass import Glass
from inkglass.glass.library.library import Library, load_library
from inkglass.glass.panel import Panel, Piece

_SAMPLES_ACROSS = 24
_REPEAT_PENALTY = 2.0  # Lab units for each better glass of the same family


def set_glass(panel: Panel, piece: int, glass: Glass) -> Panel:
    """Cut a piece from another glass."""
    if any(each.glass.code == glass.code and each.glass != glass for each in panel.pieces):
        raise InkglassError(f"the panel has another glass with the code {glass.code}")
    return _with_piece(panel, replace(piece_of(panel, piece), glass=glass))


def set_grain(panel: Panel, piece: int, degrees: float) -> Panel:
    """Turn a piece's grain to `degrees`, clockwise from horizontal."""
    if not math.isfinite(degrees):
        raise InkglassError(f"a grain's angle is a number of degrees, not {degrees}")
    return _with_piece(panel, replace(piece_of(panel, piece), grain_degrees=float(degrees)))


def _with_piece(panel: Panel, new: Piece) -> Panel:
    return replace(panel, pieces=tuple(new if old.id == new.id else old for old in panel.pieces))


def rank_glass(panel: Panel, piece: int, library: Library | None = None) -> Ints:
    """Every index into `library.glasses`, from the best for this piece to the worst.

    The best are nearest to the photo's colour there, raised as for lit glass, and are of varied
    families. In a panel with no photo, they are nearest to the piece's present glass.
    """
    library = library or load_library()
    errors = np.sqrt(palette.mismatch(_wanted_colour(panel, piece_of(panel, piece)), library.means))
    order = np.argsort(errors[0], kind="stable")
    ranked = errors[0, order]
    for family in np.unique(library.families):
        kin = library.families[order] == family
        ranked[kin] += _REPEAT_PENALTY * np.minimum(np.arange(np.count_nonzero(kin)), 4)
    return order[np.argsort(ranked, kind="stable")]


def suggest_glass(
    panel: Panel, piece: int, library: Library | None = None, count: int = 8
) -> list[Glass]:
    """The first `count` glasses by `rank_glass`."""
    library = library or load_library()
    return [library.glasses[index] for index in rank_glass(panel, piece, library)[:count].tolist()]


def _wanted_colour(panel: Panel, piece: Piece) -> Floats:
    """(1, 3) Lab."""
    if panel.photo is None:
        return colours.lab_from_srgb(np.array([piece.glass.colour], np.uint8))
    left, top, right, bottom = piece.polygon.bounds
    grid = np.mgrid[left : right : _SAMPLES_ACROSS * 1j, top : bottom : _SAMPLES_ACROSS * 1j]
    within = grid.reshape(2, -1).T[shapely.contains_xy(piece.polygon, *grid).ravel()]
    points = np.vstack([within, piece.polygon.point_on_surface().coords])
    size = np.array(panel.photo.shape[1::-1])
    x, y = np.clip(points / (panel.width_mm, panel.height_mm) * size, 0, size - 1).astype(int).T
    own = np.median(colours.lab_from_srgb(panel.photo[y, x]), axis=0)
    # How far a colour is raised depends on the brightest in the whole picture.
    everywhere = colours.lab_from_srgb(panel.photo[::16, ::16].reshape(-1, 3))
    lab = np.vstack([own, everywhere])
    return palette.luminous(lab, np.ones(len(lab)), np.ones(len(lab)))[:1]
