"""A drawing as SVG, with each stroke's taper and fading kept."""

import itertools

import numpy as np

from inkglass.files.inputs import PathLike
from inkglass.files.outputs import writing
from inkglass.ink.drawing import Drawing
from inkglass.ink.export.outlines import GRID, outline_strokes


def write_svg(drawing: Drawing, path: PathLike, size: int = 1000) -> None:
    """Write filled outlines, grouped by opacity. `size` is the longer side in CSS pixels."""
    outlines = outline_strokes(drawing.strokes)
    moves = np.diff(outlines.points, axis=0, prepend=0)
    moves[outlines.starts[:-1]] = outlines.points[outlines.starts[:-1]]
    numbers = list(map(str, moves.ravel().tolist()))
    spans = zip(outlines.opacities.tolist(), itertools.pairwise(2 * outlines.starts), strict=True)

    width, height = (round(side * GRID) for side in drawing.page)
    pixel_width, pixel_height = (max(1, round(side * size)) for side in drawing.page)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixel_width}" height="{pixel_height}" '
        f'viewBox="0 0 {width} {height}" fill="#{bytes(drawing.ink).hex()}">'
    ]
    if drawing.paper is not None:
        # The view box's shape differs from the pixels' by a rounding, so the paper overhangs it.
        paper = bytes(drawing.paper).hex()
        lines.append(f'<rect x="-1%" y="-1%" width="102%" height="102%" fill="#{paper}"/>')
    for opacity, group in itertools.groupby(spans, key=lambda span: span[0]):
        lines.append(f'<g fill-opacity="{opacity:g}">')
        for _, (start, end) in group:
            nodes = " ".join(numbers[start:end]).replace(" -", "-")
            lines.append(f'<path d="m{nodes}z"/>')
        lines.append("</g>")
    with writing(path) as scratch:
        scratch.write_text("\n".join([*lines, "</svg>\n"]), encoding="ascii")
