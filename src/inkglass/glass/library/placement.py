"""Where on its sheet each piece is cut, which the paper leaves to chance.

A glazier slides the template over the sheet until its light and dark fall as they do on the petal
or the wing. We try a piece at every place in its own stretch of the sheet, and keep the place that
best follows the photo's shading. Pieces that share a glass also get its lighter or darker parts.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.library.glass import Glass, Photo, Recipe
from inkglass.glass.library.matching import sample_pixels
from inkglass.glass.library.texture import pour_swatches
from inkglass.jit import kernel
from inkglass.threads import map_in_threads

F = np.float32
_POINTS = 40
_SIDE = 56  # texels across a stretch of sheet, of which a piece spans at most `_SPAN`
_SPAN = 18
_FINEST_MM = 3.8
_MARGIN_MM = 3.0


@kernel
def _best_place(
    sheet: Bytes, points: Ints, rows: int, columns: int, mean: Floats, shading: Floats, calm: Any
) -> tuple[int, int]:
    """The shift of (n, 2) `points` at which `sheet` has their `mean` colour and their `shading`."""
    best, least = (0, 0), np.inf
    share = F(1 / (255 * len(points)))
    for row in range(rows):
        for column in range(row % 2, columns, 2):  # Glass changes slowly along its grain.
            red, green, blue, power, likeness = F(0), F(0), F(0), F(0), F(0)
            for k in range(len(points)):
                y, x = np.uint64(row + points[k, 1]), np.uint64(column + points[k, 0])
                r, g, b = F(sheet[y, x, 0]), F(sheet[y, x, 1]), F(sheet[y, x, 2])
                red, green, blue = red + r, green + g, blue + b
                power += r * r + g * g + b * b
                likeness += r * shading[k, 0] + g * shading[k, 1] + b * shading[k, 2]
            red, green, blue = red * share, green * share, blue * share
            variance = power * share / F(255) - red * red - green * green - blue * blue
            red, green, blue = red - mean[0], green - mean[1], blue - mean[2]
            cost = red * red + green * green + blue * blue + calm * variance - 2 * likeness * share
            if cost < least:
                best, least = (column, row), cost
    return best


def _roots(srgb: Ints) -> Floats:
    return np.sqrt(linear_from_srgb(srgb))


def _wanted_means(means: Floats, glasses: Sequence[Glass]) -> Floats:
    """Each glass's colour, moved by how its piece differs from the others that are cut from it."""
    kinds = np.unique([glass.code for glass in glasses], return_inverse=True)[1]
    usual = np.array([means[kinds == kind].mean(axis=0) for kind in range(kinds.max() + 1)])
    own = _roots(np.array([glass.colour for glass in glasses]))
    return np.asarray(own + 0.8 * (means - usual[kinds]), F)


def place_on_sheets(
    photo: Bytes,
    labels: Ints,
    mm_per_pixel: float,
    glasses: Sequence[Glass],
    grain_degrees: Floats,
    *,
    shading: float = 1,
    calm: Mask | None = None,
    seed: int = 0,
) -> Floats:
    """(n, 2) values of `Piece.sheet_offset_mm` for the regions in (H, W) `labels`.

    `shading` is how hard to follow the sRGB `photo`, and 0 is at random. `calm` marks pieces that
    should be as plain as their glass allows.
    """
    count, random = len(glasses), np.random.default_rng(seed)
    offsets = random.uniform(0, 2000, (count, 2))
    if not shading:
        return offsets
    calm = np.zeros(count, bool) if calm is None else calm
    rows, columns = np.divmod(sample_pixels(labels, count, 400), labels.shape[1])
    places = columns + 1j * rows
    places -= places.mean(axis=1, keepdims=True)
    places *= mm_per_pixel * np.exp(-1j * np.radians(grain_degrees))[:, None]
    points_mm = np.dstack([places.real, places.imag])
    low_mm, extent_mm = points_mm.min(axis=1), np.ptp(points_mm, axis=1)
    some = np.s_[:, :_POINTS]
    colours = _roots(photo[rows[some], columns[some], :3])
    means = _wanted_means(colours.mean(axis=1), glasses)
    # Large neighbours of one shade would look like lines drawn on one sheet.
    stray = random.uniform(-1, 1, count) * np.clip(extent_mm.max(axis=1) / 90, 0.4, 1.2) * ~calm
    wanted = (colours - colours.mean(axis=1, keepdims=True)) * F(shading) * ~calm[:, None, None]
    # Where the photo is flat, any streak will do, and the flattest glass would look like paper.
    restraint = np.where(calm, 2, np.minimum(3 * wanted.std(axis=(1, 2)), 0.25) - 0.1)

    steps_mm = np.maximum(extent_mm.max(axis=1) / _SPAN, _FINEST_MM)
    made = [n for n, glass in enumerate(glasses) if isinstance(glass.source, Recipe)]
    recipes = [glass.source for glass in glasses if isinstance(glass.source, Recipe)]
    poured = pour_swatches(recipes, _SIDE, steps_mm[made], offsets[made])[0]
    stretches = dict(zip(made, poured, strict=True))

    def place(n: int) -> None:
        glass, corner_mm, margin = glasses[n], offsets[n], 0
        if isinstance(glass.source, Photo):
            stretches[n], steps_mm[n] = _photographed(glass.source)
            margin = int(_MARGIN_MM / steps_mm[n]) + 1
            corner_mm = np.full(2, steps_mm[n] / 2)
        points = np.rint((points_mm[some][n] - low_mm[n]) / steps_mm[n]).astype(int) + margin
        room = stretches[n].shape[1::-1] - np.ceil(extent_mm[n] / steps_mm[n]) - 2 * margin
        if room.min() >= 1:  # Otherwise it is cut from the photo's enlargement, anywhere.
            across, down = map(int, room)
            mean = means[n] + F(stray[n] / 255) * cv2.meanStdDev(stretches[n])[1][:3, 0].astype(F)
            best = _best_place(stretches[n], points, down, across, mean, wanted[n], F(restraint[n]))
            offsets[n] = corner_mm + np.add(best, margin) * steps_mm[n] - low_mm[n]

    map_in_threads(place, range(count))
    return offsets


def _photographed(photo: Photo) -> tuple[Bytes, float]:
    """Texels as `pour_swatches` gives them, and the size of one."""
    from inkglass.glass.library.photographed import coarse_texels

    texels = coarse_texels(photo, _SIDE)
    return texels, photo.width_mm / texels.shape[1]
