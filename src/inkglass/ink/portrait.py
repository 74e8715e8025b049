"""From a prepared surface to a drawing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import ImageColor

from inkglass.ink.drawing import Drawing
from inkglass.ink.lines.sight import Sight
from inkglass.ink.lines.types import LineType
from inkglass.ink.strokes.canvas import Canvas, Shader, merge_strokes
from inkglass.ink.strokes.features import features
from inkglass.ink.strokes.hatching import hatch, tone
from inkglass.ink.strokes.outline import outline
from inkglass.ink.strokes.sketch import sketch
from inkglass.ink.strokes.tips import TIPS
from inkglass.ink.styles import Style, load_style
from inkglass.ink.surface.surface import Surface
from inkglass.ink.view import View
from inkglass.threads import map_in_threads


def draw_portrait(
    surface: Surface,
    view: View | None = None,
    style: str | Path | Style = "pen",
    *,
    seed: int = 0,
    pen_width: float | None = None,
    line_types: Sequence[LineType] = (),
    shaders: Sequence[Shader] = (),
) -> Drawing:
    """Draw `surface` from `view`. `style` is a name, a TOML file or a `Style`.

    `pen_width`, as a share of the page's longer side, makes tone from the spacing of lines of that
    one width, for a plotter. `line_types` and `shaders` add your own to the style's.
    """
    style = load_style(style)
    canvas = Canvas(Sight.of(surface, view or View()), style, seed, pen_width, line_types)
    switches = [
        (tone, style.tone.enabled),
        (hatch, style.hatch.enabled),
        (sketch, style.sketch.enabled),
        (outline, style.outline.enabled),
        (features, style.features.enabled),
    ]
    chosen = [shader for shader, enabled in switches if enabled]
    shaded = map_in_threads(lambda shade: shade(canvas), [*chosen, *shaders])
    strokes = TIPS[style.tip](merge_strokes(shaded), seed)
    widths, opacities = strokes.widths * style.thickness, strokes.opacities * style.opacity
    strokes = replace(strokes, widths=widths, opacities=opacities)
    paper = None if style.paper == "none" else _rgb(style.paper)
    return Drawing(strokes, canvas.sight.camera.page, _rgb(style.ink), paper)


def _rgb(color: str) -> tuple[int, int, int]:
    red, green, blue, *_ = ImageColor.getrgb(color)
    return red, green, blue
