"""From a photo to a `Panel`: the stages in order."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from inkglass import progress
from inkglass.arrays import Bytes, Ints, Mask
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.images import ImageSource
from inkglass.glass.design.canvas import Canvas, Marks, lay_out, read_mask
from inkglass.glass.design.cartoon import Cartoon
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.library.glass import Glass
from inkglass.glass.library.library import Library, load_library
from inkglass.glass.library.matching import choose_glass
from inkglass.glass.library.placement import place_on_sheets
from inkglass.glass.library.settings import MatchingSettings
from inkglass.glass.panel import Metal, Panel, Piece
from inkglass.glass.presets import load_preset
from inkglass.threads import both

Matcher = Callable[[Bytes, Ints], list[Glass]]
"""From an (H, W, 3) photo and (H, W) piece numbers, -1 outside the panel, to each piece's glass."""

METALS = {"foil": Metal("foil", 2.6, 6.0, 0.8), "came": Metal("came", 4.8, 9.0, 1.6)}
COUNT_TOLERANCE = 0.15


def design_panel(
    image: ImageSource,
    settings: DesignSettings | None = None,
    *,
    preset: str | Path = "default",
    matching: MatchingSettings | None = None,
    library: Library | str | Path | None = None,
    subject: ImageSource | Mask | None = None,
    detail: ImageSource | Mask | None = None,
    labels: Ints | None = None,
    matcher: Matcher | None = None,
    seed: int = 0,
    **changes: Any,
) -> Panel:
    """Design a window from a photo, given as a path, a PIL image or an array.

    `settings` and `matching` default to the `preset`'s, and any of their fields may be a keyword,
    as in ``design_panel(photo, pieces=80, colors=12)``. `library` may be a folder of sheets.
    `subject` is a rough mask, and `detail` one of where more pieces are wanted. `labels`, (H, W)
    integers, replace the mean shift, and `matcher` replaces the choice of glass. Masks and labels
    cover the whole image, at any size.
    """
    defaults = load_preset(preset)
    for_glass = {
        name: changes.pop(name) for name in MatchingSettings.model_fields if name in changes
    }
    settings = (settings or defaults.design).replace(**changes)
    matching = (matching or defaults.matching).replace(**for_glass)
    if labels is not None and not (labels.ndim == 2 and labels.size and labels.dtype.kind in "iu"):
        raise InkglassError("labels must be an (H, W) array of integers")
    if seed < 0:
        raise InkglassError(f"seed must be 0 or more, not {seed}")

    progress.stage("Designing")
    subject, detail = (None if mask is None else read_mask(mask) for mask in (subject, detail))
    canvas = lay_out(image, settings, Marks(subject, detail, labels))
    if canvas.lone:
        message = "closed in on a small subject: a crop of 0,0,1,1 keeps the whole photo"
        warnings.warn(message, InkglassWarning, stacklevel=2)
    if settings.method == "paper":
        from inkglass.glass.design.classic import draw_as_the_paper

        cartoon = draw_as_the_paper(canvas, settings)
    else:
        from inkglass.glass.design.drafting import draw_as_a_designer

        cartoon = draw_as_a_designer(canvas, settings, seed)
        _mention_count(len(cartoon.grain_degrees), settings)
        if not cartoon.sound:
            message = "some pieces could not be made cuttable: try a larger panel, or repair them"
            warnings.warn(message, InkglassWarning, stacklevel=2)

    progress.stage("Choosing glass")
    library = library if isinstance(library, Library) else load_library(library)
    glaze = partial(_glazed, cartoon, canvas, library, matching, matcher, seed)
    pieces, paint = both(glaze, cartoon.paint)
    metal = METALS[settings.metal]
    if settings.seam_width:
        metal = replace(
            metal,
            seam_width_mm=settings.seam_width,
            edge_width_mm=max(settings.seam_width, metal.edge_width_mm),
        )
    return Panel(
        *canvas.size_mm,
        cartoon.seams,
        pieces,
        metal,
        settings.unit,
        paint,
        canvas.photo,
        canvas.photo_box,
    )


def _glazed(
    cartoon: Cartoon,
    canvas: Canvas,
    library: Library,
    matching: MatchingSettings,
    matcher: Matcher | None,
    seed: int,
) -> tuple[Piece, ...]:
    count = len(cartoon.grain_degrees)
    if cartoon.drawn:
        matching = matching.replace(luminosity=matching.luminosity / 3)
    if matcher is None:
        glass = choose_glass(
            cartoon.colours,
            cartoon.labels,
            library,
            matching,
            seed,
            cartoon.importance,
            cartoon.painted,
        )
    elif len(glass := matcher(cartoon.colours, cartoon.labels)) != count:
        raise InkglassError(f"the matcher gave {len(glass)} glasses for {count} pieces")
    places = place_on_sheets(
        cartoon.colours,
        cartoon.labels,
        canvas.size_mm[0] / cartoon.labels.shape[1],
        glass,
        cartoon.grain_degrees,
        shading=matching.shading,
        calm=cartoon.painted,
        seed=seed,
    )
    offsets, grains = places.round(1).tolist(), cartoon.grain_degrees.round(1).tolist()
    return tuple(Piece(n, glass[n], grains[n], tuple(offsets[n])) for n in range(count))


def _mention_count(count: int, settings: DesignSettings) -> None:
    if abs(count - settings.pieces) > max(1, COUNT_TOLERANCE * settings.pieces):
        reason = (
            "the panel is too small for more that could be cut"
            if count < settings.pieces
            else "fewer could not be cut, or would not fit a sheet"
        )
        message = f"made {count} pieces, not {settings.pieces}: {reason}"
        warnings.warn(message, InkglassWarning, stacklevel=3)
