"""One kind of sheet glass, as plain data that needs no library to be drawn.

``glass.model_dump_json()`` stores it whole, and ``Glass.model_validate_json`` checks and restores
it. A sheet's grain runs along its width.
"""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from inkglass.settings import Settings

MAX_LETTERS, MAX_PRICE = 300, 1e12
Words = Annotated[str, Field(max_length=MAX_LETTERS)]
Level = Annotated[int, Field(ge=0, le=255)]
Colour = tuple[Level, Level, Level]
Share = Annotated[float, Field(ge=0, le=1)]
SheetSide = Annotated[float, Field(ge=10, le=5000)]
Pattern = Literal["clouds", "streaks", "wisps", "mottles"]
Relief = Literal["rolled", "hammered", "ripple", "water", "seedy", "granite"]

RETAIL_SHEET_MM = (609.6, 406.4)


class Recipe(Settings):
    """Generated glass: a pattern that mixes colours, under a surface relief."""

    pattern: Pattern
    colours: tuple[Colour, Colour, Colour]
    """sRGB against white light, where the pattern is lowest, middling and highest."""
    opacities: tuple[Share, Share, Share]
    """The share of the light that is scattered at those three places: 0 is clear, 1 is opal."""
    relief: Relief
    relief_strength: float = Field(ge=0, le=4)
    """A factor on the relief's usual slopes."""
    seed: int = Field(ge=0, lt=2**32)


class Photo(Settings):
    """Photographed glass, cropped to the sheet and turned so that its grain runs across."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    jpeg: bytes = Field(repr=False)
    width_mm: SheetSide
    """The width of the glass that the photo shows."""
    opacity: Share


class Glass(Settings):
    """Equal glasses compare and hash equal."""

    code: Words
    """Short, stable and unique in its library: what a pattern prints on a piece."""
    name: Words
    family: Words
    colour: Colour
    """The sheet's mean sRGB colour against white light."""
    source: Recipe | Photo
    sheet_mm: tuple[SheetSide, SheetSide] = RETAIL_SHEET_MM
    """The sheet as sold: along the grain, and across it."""
    price: float | None = Field(default=None, ge=0, le=MAX_PRICE)
    """Of one sheet, in the catalogue's currency."""
