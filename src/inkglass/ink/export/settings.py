"""The paper and the pen of a plotter."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from inkglass.errors import InkglassError
from inkglass.settings import Millimetres, Settings, parse_length_mm

_PAGES_MM = {
    "a6": (105, 148),
    "a5": (148, 210),
    "a4": (210, 297),
    "a3": (297, 420),
    "a2": (420, 594),
    "a1": (594, 841),
    "a0": (841, 1189),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
_MOST_PEN_WIDTHS = 4500
_FEWEST_PEN_WIDTHS = 40


def _page_mm(page: str) -> tuple[float, float]:
    if page in _PAGES_MM:
        return _PAGES_MM[page]
    size = re.fullmatch(r"([\d.]+)\s*([a-z]*)\s*x\s*([\d.]+)\s*(\D*)", page)
    if not size:
        raise InkglassError(f"'{page}' is not {', '.join(_PAGES_MM)} or a size such as 9x12in")
    sides = size[1] + (size[2] or size[4]), size[3] + size[4]
    width, height = (float(str(parse_length_mm(side))) for side in sides)
    return width, height


def _checked_page(page: str) -> str:
    page = page.strip().lower()
    _page_mm(page)
    return page


class PlotterSettings(Settings):
    page: Annotated[str, AfterValidator(_checked_page)] = "a4"
    """The paper: a6 to a0, letter, legal or tabloid, which are turned to suit the drawing, or a
    width and height such as 9x12in."""
    pen: Millimetres = Field(default=0.5, ge=0.05, le=20)
    """The width of the line that the pen makes, in mm."""
    margin: Millimetres = Field(default=15, ge=0)
    """The least bare paper on each side, in mm."""

    @model_validator(mode="after")
    def _room_to_draw(self) -> Self:
        shorter, longer = sorted(side - 2 * self.margin for side in _page_mm(self.page))
        if shorter < _FEWEST_PEN_WIDTHS * self.pen:
            raise InkglassError(
                f"{self.page} with margins of {self.margin:g} mm is too small "
                f"for a {self.pen:g} mm pen"
            )
        if longer > _MOST_PEN_WIDTHS * self.pen:
            least = longer / _MOST_PEN_WIDTHS + 0.005
            raise InkglassError(f"{self.page} needs a pen of {least:.2f} mm or more")
        return self

    def page_mm(self, *, landscape: bool) -> tuple[float, float]:
        """Width and height. Only a named size is turned."""
        width, height = _page_mm(self.page)
        return (height, width) if landscape and self.page in _PAGES_MM else (width, height)
