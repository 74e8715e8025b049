"""A PDF page to draw on in millimetres, with the origin top left and y down."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import shapely
from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import FILL_EVEN_ODD, Canvas
from shapely.geometry.base import BaseGeometry

from inkglass.arrays import Floats
from inkglass.glass.pattern.plan import Label, Layer, Line, printable

Colour = tuple[int, int, int]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

BLACK, GREY, PALE, WHITE = (0, 0, 0), (105, 105, 105), (205, 205, 205), (255, 255, 255)
MARGIN_MM = 12.0
_WIDE_FONT = "STSong-Light"  # Readers supply it. It has Chinese, kana, Cyrillic and Greek.


class Pages:
    def __init__(self, path: Path, title: str) -> None:
        pdfmetrics.registerFont(UnicodeCIDFont(_WIDE_FONT))
        self.title = title
        self.width = self.height = 0.0
        self.count = 0
        self._canvas = Canvas(str(path), invariant=True, pdfVersion=(1, 6))
        self._canvas.setTitle(printable(title))
        self._canvas.setViewerPreference("PrintScaling", "None")

    def start(self, size_mm: tuple[float, float], heading: str, *, bookmark: bool = False) -> None:
        """Begin a page. Its running head lies just inside the top margin."""
        canvas = self._canvas
        if self.count:
            canvas.showPage()
        self.count += 1
        self.width, self.height = size_mm
        canvas.setPageSize((self.width * mm, self.height * mm))
        if bookmark:
            canvas.bookmarkPage(str(self.count))
            canvas.addOutlineEntry(heading, str(self.count))
        canvas.transform(mm, 0, 0, -mm, 0, self.height * mm)
        canvas.setLineJoin(1)
        room = self.width - 2 * MARGIN_MM
        self.text(heading, MARGIN_MM, MARGIN_MM, 4.5, bold=True, room=0.62 * room)
        running_head = f"{self.title}  \N{MIDDLE DOT}  page {self.count}"
        self.text(running_head, MARGIN_MM + room, MARGIN_MM, 3, 1, colour=GREY, room=0.36 * room)

    def save(self) -> None:
        self._canvas.save()

    @contextmanager
    def placed(
        self, x: float, y: float, scale: float = 1, clip: Box | None = None
    ) -> Iterator[None]:
        """Draw with the origin at (x, y), showing only what lies in the page's box `clip`."""
        self._canvas.saveState()
        if clip:
            path = self._canvas.beginPath()
            path.rect(clip[0], clip[1], clip[2] - clip[0], clip[3] - clip[1])
            self._canvas.clipPath(path, stroke=0)
        self._canvas.transform(scale, 0, 0, scale, x, y)
        yield
        self._canvas.restoreState()

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float,
        align: float = 0,
        *,
        bold: bool = False,
        colour: Colour = BLACK,
        room: float = float("inf"),
    ) -> None:
        """One line, shrunk to fit `room`. `align` is from 0 for left to 1 for right."""
        words, font = _typeset(words, bold)
        width = pdfmetrics.stringWidth(words, font, size)
        shrink = min(1, room / max(width, 1e-9))
        text = self._canvas.beginText()
        text.setTextTransform(1, 0, 0, -1, x - align * width * shrink, y)
        text.setFont(font, size * shrink)
        text.setFillColorRGB(*(level / 255 for level in colour))
        text.textOut(words)
        self._canvas.drawText(text)

    def paragraph(self, words: str, x: float, y: float, width: float, size: float = 3.3) -> float:
        """Wrapped text whose first baseline is `y`. Returns the baseline that would follow."""
        for line in wrap(words, width, size):
            self.text(line, x, y, size)
            y += 1.4 * size
        return y

    def path(
        self,
        rings: Iterable[Floats],
        stroke: Colour | None = BLACK,
        fill: Colour | None = None,
        width: float = 0.2,
        closed: bool = True,
    ) -> None:
        path = self._canvas.beginPath()
        for ring in rings:
            first, *rest = ring.tolist()
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
            if closed:
                path.close()
        if stroke:
            self._canvas.setStrokeColorRGB(*(level / 255 for level in stroke))
            self._canvas.setLineWidth(width)
        if fill:
            self._canvas.setFillColorRGB(*(level / 255 for level in fill))
        self._canvas.drawPath(path, bool(stroke), bool(fill), FILL_EVEN_ODD)

    def shape(
        self,
        shape: BaseGeometry,
        stroke: Colour | None = BLACK,
        fill: Colour | None = None,
        width: float = 0.2,
    ) -> None:
        """Polygons, or else lines."""
        parts = shapely.get_parts(shape)
        closed = shapely.get_dimensions(shape) == 2
        if not shape.is_empty:
            lines = shapely.get_rings(parts) if closed else parts
            self.path(map(shapely.get_coordinates, lines), stroke, fill, width, closed)

    def marks(self, marks: Iterable[Line | Label], width: float = 0.2) -> None:
        for mark in marks:
            if isinstance(mark, Line):
                self.path([mark.points], mark.layer.value, None, width, mark.closed)
            else:
                colour = BLACK if mark.bold else Layer.LABELS.value
                self.text(
                    mark.text, mark.x, mark.y, mark.size_mm, 0.5, bold=mark.bold, colour=colour
                )

    def picture(self, picture: Image.Image, box: Box) -> None:
        self._canvas.saveState()
        self._canvas.transform(box[2] - box[0], 0, 0, box[1] - box[3], box[0], box[3])
        self._canvas.drawImage(ImageReader(picture), 0, 0, 1, 1, mask="auto")
        self._canvas.restoreState()


def wrap(words: str, width: float, size: float) -> list[str]:
    return list(simpleSplit(words, "Helvetica", size, width))


def _typeset(words: str, bold: bool) -> tuple[str, str]:
    """Helvetica if it has the letters, if need be without their accents."""
    words = printable(words)
    latin = "".join(
        letter if letter.encode("cp1252", "ignore") else unicodedata.normalize("NFKD", letter)[0]
        for letter in words
    )
    if len(latin.encode("cp1252", "ignore")) < len(latin):
        return words, _WIDE_FONT
    return latin, "Helvetica-Bold" if bold else "Helvetica"
