"""From a panel to a workshop file, chosen by the file's ending."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from inkglass import progress
from inkglass.errors import InkglassWarning
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import output_format, writing
from inkglass.glass.design.settings import sides_mm
from inkglass.glass.panel import Panel
from inkglass.glass.pattern.cut_files import POINTS_PER_MM, write_dxf, write_svg
from inkglass.glass.pattern.materials import Materials, list_materials, write_csv
from inkglass.glass.pattern.nesting import Sheet, nest
from inkglass.glass.pattern.plan import Layer, Plan, key_plan, sheet_plan
from inkglass.glass.pattern.settings import PATTERN_ENDINGS, PatternSettings
from inkglass.glass.pattern.templates import Template, cut_templates, mirrored

_MAT = "11.5x11.5in"  # What a Cricut can reach of its 12 inch mat.


def write_pattern(
    panel: Panel, path: PathLike, settings: PatternSettings | None = None
) -> list[Path]:
    """Write a ``.pdf``, ``.svg``, ``.dxf`` or ``.csv``, and return every file written.

    With a `layout` of sheets or mats, an SVG or DXF at `path` is the key to further files beside
    it, named such as ``NAME-mat-01.svg``.
    """
    path, settings = Path(path), settings or PatternSettings()
    ending = output_format(path, PATTERN_ENDINGS)
    progress.stage("Drawing the pattern")
    templates = cut_templates(panel, settings)
    if ending == ".csv":
        with writing(path) as scratch:
            write_csv(_materials(panel, templates, settings), scratch)
    elif ending == ".pdf":
        from inkglass.glass.pattern.booklet import write_booklet

        materials = _materials(panel, templates, settings)
        sheets = [] if settings.layout == "panel" else _layout(templates, settings)
        with writing(path) as scratch:
            write_booklet(panel, templates, materials, sheets, settings, scratch)
    elif settings.layout == "panel":
        plan = Plan(panel.width_mm, panel.height_mm)
        plan.add_pieces(templates)
        for layer, shapes in (
            (Layer.PAINT, panel.paint.trace),
            (Layer.OVERLAY, panel.paint.overlays),
        ):
            plan.add_shapes(layer, mirrored(shapes, panel.width_mm) if settings.mirror else shapes)
        _write_plan(plan, path)
    else:
        return _write_layout(_layout(templates, settings), path, for_mats=settings.layout == "mats")
    return [path]


def _layout(templates: Sequence[Template], settings: PatternSettings) -> list[Sheet]:
    size = settings.sheet or (_MAT if settings.layout == "mats" else None)
    return nest(templates, settings.spacing, sides_mm(size) if size else None)


def _materials(panel: Panel, templates: Sequence[Template], settings: PatternSettings) -> Materials:
    # A mat's size is not that of the glass.
    buying = (
        settings.replace(layout="sheets", sheet=None) if settings.layout == "mats" else settings
    )
    return list_materials(panel, _layout(templates, buying), settings)


def _write_plan(plan: Plan, path: Path, svg_units_per_mm: float = 1.0) -> None:
    with writing(path) as scratch:
        if scratch.suffix == ".svg":
            write_svg(plan, scratch, svg_units_per_mm)
        else:
            write_dxf(plan, scratch)


def _write_layout(sheets: Sequence[Sheet], key: Path, *, for_mats: bool) -> list[Path]:
    *paths, following = (
        key.with_stem(f"{key.stem}-{'mat' if for_mats else 'sheet'}-{ordinal:02}")
        for ordinal in range(1, len(sheets) + 2)
    )
    for path, sheet in zip(paths, progress.track(sheets, "Writing the layouts"), strict=True):
        # Cricut's software is reported to take a unit as a point, and to cut every layer.
        _write_plan(
            sheet_plan(sheet, outlines_only=for_mats), path, POINTS_PER_MM if for_mats else 1
        )
    _write_plan(key_plan(sheets), key)
    if following.exists():
        message = f"{following} and any files numbered after it are from another layout"
        warnings.warn(message, InkglassWarning, stacklevel=3)
    return [key, *paths]
