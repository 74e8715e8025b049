"""A drawing as a one-page vector PDF, made of the same outlines as the SVG."""

import itertools

from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from inkglass.files.inputs import PathLike
from inkglass.files.outputs import writing
from inkglass.ink.drawing import Drawing
from inkglass.ink.export.outlines import GRID, outline_strokes

rl_config.useA85 = False  # Encoding streams as text would take most of the time.


def write_pdf(drawing: Drawing, path: PathLike, longer_side_mm: float = 254.0) -> None:
    """Write a page of the drawing's own shape."""
    outlines = outline_strokes(drawing.strokes)
    operators = [f"{x} {y} l" for x, y in outlines.points.tolist()]
    for start, end in itertools.pairwise(outlines.starts.tolist()):
        operators[start] = operators[start][:-1] + "m"
        operators[end - 1] += " f"
    width, height = (side * longer_side_mm * mm for side in drawing.page)
    scale = longer_side_mm * mm / GRID

    with writing(path) as scratch:
        canvas = Canvas(str(scratch), (width, height), invariant=True, pdfVersion=(1, 4))
        canvas.setTitle("Portrait in pen and ink")
        if drawing.paper is not None:
            canvas.setFillColor(f"#{bytes(drawing.paper).hex()}")
            canvas.rect(0, 0, width, height, stroke=False, fill=True)
        canvas.translate(0, height)
        canvas.addLiteral(f"{scale:.12f} 0 0 {-scale:.12f} 0 0 cm")
        canvas.setFillColor(f"#{bytes(drawing.ink).hex()}")
        levels = outlines.opacities.tolist()
        polygon = 0
        for opacity, group in itertools.groupby(levels):
            start = outlines.starts[polygon]
            polygon += len(list(group))
            canvas.setFillAlpha(opacity)
            canvas.addLiteral("\n".join(operators[start : outlines.starts[polygon]]))
        canvas.save()
