"""A drawing for a pen plotter: lines of one width on real paper, and a preview of the result."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ImageDraw, ImageFont

from inkglass import progress
from inkglass.arrays import Floats
from inkglass.files.images import write_image
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import output_format, writing
from inkglass.ink.drawing import DRAWING_ENDINGS, Drawing, Kind, Pen
from inkglass.ink.export.centre_lines import centre_lines, inked
from inkglass.ink.export.settings import PlotterSettings
from inkglass.ink.polylines import starts_of
from inkglass.ink.portrait import draw_portrait
from inkglass.ink.strokes.canvas import make_strokes
from inkglass.ink.styles import Style
from inkglass.ink.surface.surface import Surface
from inkglass.ink.view import View


@dataclass(frozen=True)
class PlotStatistics:
    ink_mm: float
    travel_mm: float
    """With the pen up, between the lines of each layer."""
    lifts: int
    nodes: int

    def __str__(self) -> str:
        return (
            f"{self.ink_mm / 1000:.1f} m of ink, {self.lifts:,} pen lifts, "
            f"{self.travel_mm / 1000:.1f} m of travel with the pen up"
        )


def draw_for_plotter(
    surface: Surface,
    view: View | None = None,
    style: str | Path | Style = "pen",
    settings: PlotterSettings | None = None,
    *,
    seed: int = 0,
) -> Drawing:
    """As `draw_portrait`, with lines spaced to give the tone with that pen on that paper."""
    settings = settings or PlotterSettings()
    _, scale, _ = _placement(draw_portrait(surface, view, style, seed=seed), settings)
    return draw_portrait(surface, view, style, seed=seed, pen_width=settings.pen / scale)


def write_plot(
    drawing: Drawing, path: PathLike, settings: PlotterSettings | None = None, size: int = 1600
) -> PlotStatistics:
    """Write an SVG for the machine, or a preview at true pen width: a PDF, or a picture whose
    longer side is `size`. The ink is centred, as large as the margins allow."""
    settings = settings or PlotterSettings()
    ending = output_format(path, DRAWING_ENDINGS)
    progress.stage("Ordering the lines")
    page_mm, scale, offset = _placement(drawing, settings)
    layers = {
        pen: [(line * scale + offset).round(2) for line in lines]
        for pen, lines in centre_lines(drawing.strokes, drawing.page, settings.pen / scale).items()
    }
    statistics = _measure(layers)
    if ending == ".svg":
        _write_layers(layers, page_mm, settings.pen, drawing.ink, path)
        return statistics
    preview = _preview(layers, page_mm, settings.pen, drawing)
    if ending == ".pdf":
        from inkglass.ink.export.pdf import write_pdf

        write_pdf(preview, path, max(page_mm))
        return statistics
    picture = preview.to_image(size)
    caption = f"{page_mm[0]:g} x {page_mm[1]:g} mm, {settings.pen:g} mm pen: {statistics}"
    font = ImageFont.load_default(max(picture.width / 60, 1))
    foot = picture.width / 2, picture.height - picture.width / 60
    ImageDraw.Draw(picture).text(foot, caption, (128, 128, 128), font, anchor="ms")
    write_image(picture, path)
    return statistics


def _placement(
    drawing: Drawing, settings: PlotterSettings
) -> tuple[tuple[float, float], float, Floats]:
    """The paper's size, and the scale and offset from page units to millimetres on it."""
    points = drawing.strokes.points[inked(drawing.strokes, drawing.page)].astype(np.float64)
    low, high = (points.min(0), points.max(0)) if len(points) else (np.zeros(2), np.ones(2))
    extent = np.maximum(high - low, 0.05)
    page_mm = settings.page_mm(landscape=extent[0] > extent[1])
    scale = float(np.min(np.subtract(page_mm, 2 * settings.margin + settings.pen) / extent))
    return page_mm, scale, (page_mm - (low + high) * scale) / 2


def _measure(layers: dict[Pen, list[Floats]]) -> PlotStatistics:
    lines = [line for layer in layers.values() for line in layer]
    moves = (b[0] - a[-1] for layer in layers.values() for a, b in itertools.pairwise(layer))
    return PlotStatistics(
        ink_mm=float(sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines)),
        travel_mm=float(sum(np.hypot(*move) for move in moves)),
        lifts=len(lines),
        nodes=sum(map(len, lines)),
    )


def _write_layers(
    layers: dict[Pen, list[Floats]],
    page_mm: tuple[float, float],
    pen_mm: float,
    ink: tuple[int, int, int],
    path: PathLike,
) -> None:
    width, height = page_mm
    text = [
        '<svg xmlns="http://www.w3.org/2000/svg" '
        'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
        f'width="{width:g}mm" height="{height:g}mm" viewBox="0 0 {width:g} {height:g}">'
    ]
    for pen, lines in layers.items():
        text.append(
            f'<g id="layer{pen.value}" inkscape:label="{pen.value} {pen.name.lower()}" '
            f'inkscape:groupmode="layer" fill="none" stroke="#{bytes(ink).hex()}" '
            f'stroke-width="{pen_mm:g}" stroke-linecap="round" stroke-linejoin="round">'
        )
        for line in lines:
            nodes = " ".join(f"{x:g},{y:g}" for x, y in line.tolist())
            text.append(f'<polyline points="{nodes}"/>')
        text.append("</g>")
    with writing(path) as scratch:
        scratch.write_text("\n".join([*text, "</svg>\n"]), encoding="ascii")


def _preview(
    layers: dict[Pen, list[Floats]], page_mm: tuple[float, float], pen_mm: float, drawing: Drawing
) -> Drawing:
    lines = [line for layer in layers.values() for line in layer]
    longer = max(page_mm)
    points = np.concatenate([np.zeros((0, 2)), *lines]) / longer
    starts = starts_of(np.array([len(line) for line in lines], int))
    positions = np.zeros((len(points), 3))
    strokes = make_strokes(starts, Kind.CONTOUR, points, positions, pen_mm / longer)
    return Drawing(strokes, (page_mm[0] / longer, page_mm[1] / longer), drawing.ink, drawing.paper)
