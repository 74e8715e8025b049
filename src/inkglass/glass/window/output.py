"""A lit panel written in the format that the file's ending names."""

import io
import itertools
from pathlib import Path

import numpy as np
from PIL import Image

from inkglass import progress
from inkglass.files.animation import write_animation
from inkglass.files.images import PICTURE_ENDINGS, write_image
from inkglass.files.inputs import PathLike
from inkglass.glass.panel import Panel
from inkglass.glass.window import optics
from inkglass.glass.window.bake import OVERVIEW_SIZE, bake, build_window, picture_size
from inkglass.glass.window.rig import build_rig
from inkglass.glass.window.scenes import load_scene
from inkglass.glass.window.settings import (
    USUAL_FINISH,
    Device,
    Lighting,
    OutputSettings,
)
from inkglass.glass.window.window import PixelBox, centred

TILE_SIDE = 2048


def render_panel(
    panel: Panel, size: int = 2048, lighting: Lighting | None = None, device: Device = "cpu"
) -> Image.Image:
    """A lit picture of any size, baked in tiles so that it needs little memory but its own."""
    lighting = lighting or Lighting()
    width, height = picture_size(panel, size)
    overview = bake(panel, OVERVIEW_SIZE) if lighting.bloom else None
    picture = Image.new("RGB", (width, height), None)
    corners = list(itertools.product(range(0, height, TILE_SIDE), range(0, width, TILE_SIDE)))
    for top, left in progress.track(corners, "Lighting the window"):
        tile = left, top, min(left + TILE_SIDE, width), min(top + TILE_SIDE, height)
        seen = _seen_in(tile, (width, height), lighting)
        picture.paste(bake(panel, size, seen, overview).render(lighting, device, tile), tile)
    return picture


def preview_png(panel: Panel) -> bytes:
    """The picture that a notebook shows for a panel."""
    png = io.BytesIO()
    render_panel(panel, 800).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _seen_in(tile: PixelBox, size: tuple[int, int], lighting: Lighting) -> PixelBox:
    """The pixels of the maps that a tile of the picture shows."""
    if not (lighting.yaw or lighting.pitch):
        return tile
    left, top, width, height = centred(tile, size)
    corners = np.meshgrid([left, left + width], [top, top + height])
    rig = build_rig(lighting, load_scene(lighting.environment), size, "lead")
    hits = np.reshape(optics.panel_position(rig, *corners), (2, 4))
    pixels = hits.T * max(size) + np.divide(size, 2)
    low = np.clip(pixels.min(axis=0) - 2, 0, np.subtract(size, 1)).astype(int)
    high = np.clip(pixels.max(axis=0) + 3, low + 1, size).astype(int)
    return int(low[0]), int(low[1]), int(high[0]), int(high[1])


def save_window(
    panel: Panel,
    path: PathLike,
    lighting: Lighting | None = None,
    settings: OutputSettings | None = None,
) -> None:
    """Write a picture, an animation, an HTML page, a GLB model, a flat SVG or a ``.panel``."""
    lighting, settings = lighting or Lighting(), settings or OutputSettings()
    ending, size, frames = settings.resolved(path)
    finish = lighting.finish or USUAL_FINISH[panel.metal.kind]
    if ending == ".panel":
        panel.save(path)
    elif ending == ".svg":
        from inkglass.glass.window.svg import write_svg

        write_svg(panel, path, finish)
    elif frames:
        write_animation(build_window(panel, size).animate(lighting, frames, settings.device), path)
    elif ending in PICTURE_ENDINGS:
        write_image(render_panel(panel, size, lighting, settings.device), path)
    elif ending == ".html":
        from inkglass.glass.window.page import write_page

        write_page(build_window(panel, size), path, lighting, title=Path(path).stem)
    else:
        from inkglass.glass.window.glb import write_glb

        write_glb(panel, path, size, finish)
