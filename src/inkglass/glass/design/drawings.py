"""Line art and flat art, whose drawn lines become seams rather than pieces."""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.design.regions import totals

_WIDEST_LINE, _WIDEST_SWELLING = 0.03, 0.09  # of the longer side
_PAPER_TINT, _GROUND_TINT, _FRAME_TINT = (246, 240, 224), (196, 222, 240), (222, 160, 70)
_SURROUND_TINT = 44, 76, 124
_TINTS, _TINT_SHARES = np.array([(240, 196, 60), (140, 96, 190), (88, 156, 84)]), (0.06, 0.33)


def disc(radius: float) -> Bytes:
    side = 2 * max(1, round(radius)) + 1
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)), np.uint8)


def is_drawing(luv: Floats, edges: Floats) -> bool:
    """Whether a picture is flat colours that meet in sharp edges, with no shading or texture."""
    sharp = cv2.dilate((edges > 5).view(np.uint8), disc(3))
    textured = cv2.morphologyEx(sharp, cv2.MORPH_OPEN, np.ones((25, 25), np.uint8))
    shaded = np.count_nonzero((edges > 0.45) & (sharp == 0))
    flat = np.rint(luv[::2, ::2][sharp[::2, ::2] == 0] / 6).astype(int) + 32
    shares = np.sort(np.bincount(flat @ [4096, 64, 1]))[::-1] / max(1, len(flat))
    return bool(
        shaded < 0.15 * sharp.sum()
        and textured.sum() < 0.5 * sharp.sum()
        and shares[:12].sum() > 0.93
    )


def ink_of(luv: Floats, widest_painted: float, narrowest_cut: float) -> Mask:
    """The drawn lines: whatever is much darker than both its sides, and narrow.

    A bold outline swells where lines meet, so black that is nowhere wide is all ink. So is
    black that is mostly under `widest_painted` pixels wide: its neighbours grow until they can be
    cut, and paint gives them back their exact shapes. A coloured stroke that is `narrowest_cut`
    pixels wide, such as a letter's, is glass.
    """
    side = max(luv.shape[:2])
    lightness = luv[..., 0].astype(np.uint8)
    paper = cv2.morphologyEx(lightness, cv2.MORPH_CLOSE, disc(_WIDEST_LINE * side / 2))
    chroma = np.hypot(luv[..., 1], luv[..., 2])
    lines = (paper - lightness > 8 + 0.2 * paper) & (chroma < 45)
    coloured = (lines & (chroma > 25)).view(np.uint8)
    lines &= cv2.morphologyEx(coloured, cv2.MORPH_OPEN, disc(narrowest_cut / 2)) == 0
    black = ((lightness < 18) & (chroma < 12)).view(np.uint8)
    count, parts = cv2.connectedComponents(black)
    wide = cv2.distanceTransform(black, cv2.DIST_L2, 3) > _WIDEST_SWELLING * side / 2
    thin, area = (np.bincount(parts[where], minlength=count) for where in (lines, black > 0))
    outline = (np.bincount(parts[wide], minlength=count) == 0) & (thin > 0.4 * area) & (area > 0)
    narrow = black > cv2.morphologyEx(black, cv2.MORPH_OPEN, disc(widest_painted / 2))
    outline |= np.bincount(parts[narrow], minlength=count) > 0.6 * area
    return np.asarray(lines | outline[parts])


def is_uncoloured(colours: Bytes, areas: Floats) -> bool:
    """Whether several (N, 3) regions are nearly all blank paper, as on a colouring page."""
    blank = np.abs(colours - colours[areas.argmax()].astype(int)).max(axis=1) < 25
    return bool(
        blank.sum() > 3
        and colours[areas.argmax()].min() > 170
        and areas @ blank > 0.99 * areas.sum()
    )


def tints(labels: Ints, subject: Mask) -> tuple[Bytes, Mask]:
    """(N, 3) colours for a colouring page, so that its shapes read across our own seams,
    and which of the regions are ground within the drawing.

    Large regions that wrap round others are ground, and any between those and the bare paper are a
    frame. The rest run through `_TINTS` from the middle outwards.
    """
    rows, columns = np.indices(labels.shape)
    sums = totals(labels, np.dstack([columns, rows, subject]))
    area, (x, y, within) = sums[:, 0], (sums[:, 1:] / sums[:, :1]).T
    drawn = within > 0.5

    def beside(regions: Mask) -> Mask:
        near = cv2.dilate(regions[labels].view(np.uint8), disc(2)) > 0
        return np.asarray(np.bincount(labels[near], minlength=len(area)) > 0)

    outermost = beside(~drawn)
    ground = beside(outermost) & ~outermost & (area > 0.015 * (area @ drawn))
    for region in np.flatnonzero(ground):
        hull = cv2.convexHull(np.argwhere(labels == region).astype(np.int32))
        ground[region] = area[region] < 0.8 * cv2.contourArea(hull)
    frame = drawn & outermost & ground.any()
    paper = _SURROUND_TINT if frame.any() else _PAPER_TINT
    colours = np.select([ground[:, None], frame[:, None]], [_GROUND_TINT, _FRAME_TINT], paper)
    shapes = np.flatnonzero(drawn & ~ground & ~frame)
    places = (x + 1j * y)[shapes]
    shapes = shapes[
        np.argsort(np.abs(places - np.average(x + 1j * y, weights=area * drawn + 1e-9)))
    ]
    outwards = np.cumsum(area[shapes]) / max(1, area[shapes].sum())
    shades = 0.85 + 0.15 * (np.arange(len(shapes)) % 3)
    colours[shapes] = _TINTS[np.searchsorted(_TINT_SHARES, outwards)] * shades[:, None]
    return np.asarray(np.clip(colours, 0, 255), np.uint8), ground
