"""Glasses as labelled swatches, lit as they would be in a window."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkglass import progress
from inkglass.errors import InkglassError
from inkglass.glass.library import colours
from inkglass.glass.library.glass import Glass, Photo
from inkglass.glass.library.library import Library
from inkglass.glass.panel import Metal, Panel, Piece, Seam
from inkglass.glass.window.bake import bake
from inkglass.glass.window.settings import Lighting
from inkglass.limits import check_output_size

SWATCH_MM = 120.0
_COLUMNS = 12
_SUN_AWAY = {"sun_azimuth": -25, "sun_elevation": 25}
_SHOWN = "f2efe6 e9c9a2 e8b322 ee7a1c c2201f e07fa8 6b3a9c 2450c4 6db7ea 17958f 3f9a35 6b452a"


def select_glasses(library: Library, family: str | None = None) -> list[Glass]:
    """The glasses of one family, or of all. Of a large library, twelve colours of each family."""
    glasses = library.glasses
    groups = (np.flatnonzero(library.families == n).tolist() for n in np.unique(library.families))
    families = {glasses[members[0]].family: members for members in groups}
    if family is not None:
        if family not in families:
            raise InkglassError(f"'{family}' is not one of {', '.join(families)}")
        families = {family: families[family]}
    shown = colours.lab_from_srgb(np.frombuffer(bytes.fromhex(_SHOWN), np.uint8).reshape(-1, 3))
    lightness, chroma, hue = colours.polar(library.means)
    chosen: list[int] = []
    for members in families.values():
        if family or len(glasses) <= 1000:
            chosen += sorted(
                members, key=lambda i: (chroma[i] > 6 and 1 + hue[i] // 20, -lightness[i])
            )
        else:
            apart = np.linalg.norm(library.means[members] - shown[:, None], axis=2)
            chosen += [members[nearest] for nearest in apart.argmin(axis=1)]
    return [glasses[index] for index in chosen]


def sheet_panel(glass: Glass, side_mm: float) -> Panel:
    """A bare square of one glass."""
    corners = side_mm * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], float)
    controls = np.column_stack([np.interp(np.arange(13) / 3, range(5), axis) for axis in corners.T])
    edge = Seam(0, 0, 0, controls, None, 0)
    return Panel(side_mm, side_mm, (edge,), (Piece(0, glass),), Metal("foil", 0, 0, 0))


def draw_swatch(glass: Glass, side_px: int, lighting: Lighting | None = None) -> Image.Image:
    """`SWATCH_MM` of a glass, as it would look in the middle of a window."""
    lighting = (lighting or Lighting()).replace(bloom=0)
    if isinstance(glass.source, Photo):  # A large pane would be cut from the enlargement.
        return bake(sheet_panel(glass, SWATCH_MM), side_px).render(lighting.replace(**_SUN_AWAY))
    middle = side_px, side_px, 2 * side_px, 2 * side_px
    return bake(sheet_panel(glass, 3 * SWATCH_MM), 3 * side_px, middle).render(lighting)


def draw_catalogue(
    glasses: Sequence[Glass], swatch_px: int = 200, lighting: Lighting | None = None
) -> Image.Image:
    """Each glass as a square of `SWATCH_MM`, over its code and name."""
    columns = max(min(len(glasses), _COLUMNS), round(len(glasses) ** 0.5))
    gap, text_px = max(4, swatch_px // 20), max(9, swatch_px // 16)
    across, down = swatch_px + gap, swatch_px + gap + 3 * text_px
    size = columns * across + gap, -(-len(glasses) // columns) * down + gap
    check_output_size(max(size))
    page = Image.new("RGB", size, (24, 24, 26))
    font = ImageFont.load_default(text_px)
    for index, glass in enumerate(progress.track(glasses, "Drawing swatches")):
        left, top = gap + index % columns * across, gap + index // columns * down
        page.paste(draw_swatch(glass, swatch_px, lighting), (left, top))
        label = Image.new("RGB", (swatch_px, 3 * text_px), (24, 24, 26))
        ImageDraw.Draw(label).text((0, 2), f"{glass.code}\n{glass.name}", "#ddd", font, spacing=1)
        page.paste(label, (left, top + swatch_px))
    return page
