"""A portrait work's pictures."""

import functools
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

import inkglass
from inkglass.ink.styles import STYLES
from inkglass.studio.pictures import as_jpeg, as_png
from inkglass.studio.recipes import Changes, PortraitRecipe, portrait_recipe, updated
from inkglass.studio.works import Work

_THUMBNAIL_ZOOM = 1.9


@functools.lru_cache(1)
def scan_of(source: Path, colour: Path | None, focal: float | None) -> inkglass.Scan:
    return inkglass.read_scan(source, color=colour, focal_px=focal)


@functools.lru_cache(3)
def _prepared(
    source: Path, colour: Path | None, focal: float | None, settings: inkglass.SurfaceSettings
) -> inkglass.Surface:
    return inkglass.prepare_surface(scan_of(source, colour, focal), settings)


def surface_of(work: Work, recipe: PortraitRecipe) -> inkglass.Surface:
    record = work.record
    colour = work.folder / record.colour if record.colour else None
    return _prepared(work.folder / record.source, colour, recipe.focal, recipe.style.surface)


def picture_of(work: Work, recipe: PortraitRecipe, size: int) -> Image.Image:
    surface = surface_of(work, recipe)
    drawing = inkglass.draw_portrait(surface, recipe.view, recipe.style, seed=recipe.seed)
    return drawing.to_image(size)


def frame(work: Work, trial: Changes, size: int) -> bytes:
    """While the hand is trying changes, a quick JPEG. At rest, the exact pixels."""
    picture = picture_of(work, portrait_recipe(updated(work.step.changes, trial)), size)
    return as_jpeg(picture, 85) if trial else as_png(picture)


def plot_preview(work: Work, size: int) -> bytes:
    recipe = portrait_recipe(work.step.changes)
    with tempfile.TemporaryDirectory() as folder:
        save(work, recipe.replace(size=size, frames=None), path := Path(folder, "plot.png"), True)
        return path.read_bytes()


def save(work: Work, recipe: PortraitRecipe, path: Path, plotter: bool) -> None:
    inkglass.save_portrait(
        surface_of(work, recipe),
        [path],
        recipe.view,
        recipe.style,
        seed=recipe.seed,
        size=recipe.size,
        frames=recipe.frames,
        plot=recipe.plot if plotter else None,
    )


def style_thumbnails(work: Work, size: int) -> dict[str, bytes]:
    """The middle of this scan in each style. All use the surface at hand, which is quick."""
    recipe = portrait_recipe(work.step.changes)
    view, thumbnails = inkglass.View(yaw=15), {}
    whole = round(size * _THUMBNAIL_ZOOM)
    for name, style in STYLES.items():
        styled = recipe.replace(view=view, style=style.replace(surface=recipe.style.surface))
        middle = ImageOps.crop(picture_of(work, styled, whole), (whole - size) // 2)
        thumbnails[name] = as_jpeg(middle)
    return thumbnails
