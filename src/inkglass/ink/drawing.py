"""Strokes on a page: what every output of a portrait is made from."""

import io
from dataclasses import dataclass
from enum import IntEnum

from PIL import Image

from inkglass.arrays import Floats, Ints
from inkglass.files.images import PICTURE_ENDINGS, write_image
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import output_format

DRAWING_ENDINGS = (*PICTURE_ENDINGS, ".svg", ".pdf")


class Kind(IntEnum):
    """What a stroke depicts."""

    CONTOUR = 0
    BORDER = 1
    CREASE = 2
    SUGGESTIVE = 3
    VALLEY = 4
    RIDGE = 5
    APPARENT_RIDGE = 6
    TONE = 7
    HATCH = 8
    SKETCH = 9
    FEATURE = 10


class Pen(IntEnum):
    """The plotter layer of a stroke."""

    OUTLINE = 1
    HATCH = 2


@dataclass(frozen=True, eq=False)
class Strokes:
    """S polylines packed end to end: stroke i has the points ``starts[i]:starts[i + 1]``.

    Page units: the origin is top left, y is down, and the page's longer side is 1. The ink of a
    stroke is the union of discs along it, and no point of it is inked twice by that stroke.
    """

    starts: Ints
    """(S + 1,) int32. Every stroke has two points or more."""
    ids: Ints
    """(S,) int64. A tone stroke keeps its id in every view; its visible runs share that id."""
    kinds: Ints
    """(S,) int32 `Kind`."""
    pens: Ints
    """(S,) int32 `Pen`."""
    points: Floats
    """(P, 2) float32, page units."""
    positions: Floats
    """(P, 3) float32, on the surface."""
    widths: Floats
    """(P,) float32, page units."""
    opacities: Floats
    """(P,) float32, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """Strokes, the page they lie on, and the colours of both."""

    strokes: Strokes
    page: tuple[float, float]
    """Width and height in page units; the larger is 1."""
    ink: tuple[int, int, int] = (19, 19, 19)
    paper: tuple[int, int, int] | None = (255, 255, 255)
    """None is transparent."""

    def to_image(self, size: int = 1000) -> Image.Image:
        """An antialiased picture whose longer side is `size` pixels."""
        from inkglass.ink.export.raster import rasterize

        return rasterize(self, size)

    def _repr_png_(self) -> bytes:
        """How Jupyter shows a drawing."""
        picture = io.BytesIO()
        self.to_image(800).save(picture, "PNG")
        return picture.getvalue()

    def save(self, path: PathLike, size: int = 1000) -> None:
        """Write a PNG, JPEG, WebP, SVG or PDF, as the name's ending says."""
        ending = output_format(path, DRAWING_ENDINGS)
        if ending == ".svg":
            from inkglass.ink.export.svg import write_svg

            write_svg(self, path, size)
        elif ending == ".pdf":
            from inkglass.ink.export.pdf import write_pdf

            write_pdf(self, path)
        else:
            write_image(self.to_image(size), path)
