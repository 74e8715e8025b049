"""What a panel's design may be asked for, and what a glazier can cut."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from inkglass.errors import InkglassError
from inkglass.limits import MAX_PIECES
from inkglass.settings import MM_PER_UNIT, Millimetres, Settings, parse_length_mm

SIDE_RANGE_MM = (20.0, 5000.0)


class CuttingLimits(Settings):
    """A limit of 0 is no limit."""

    width_mm: float = Field(default=6, ge=0)
    """A circle this wide fits somewhere in each piece."""
    area_mm2: float = Field(default=100, ge=0)
    """The least area of a piece."""
    neck_mm: float = Field(default=4, ge=0)
    """No waist narrower than this joins two lobes."""
    sliver_width_mm: float = Field(default=3, ge=0)
    """A point or tail under this width is a sliver."""
    sliver_length_mm: float = Field(default=10, ge=0)
    """The longest sliver."""
    inside_radius_mm: float = Field(default=5, ge=0)
    """A grinder bit of this radius reaches every inside curve."""
    bay_ratio: float = Field(default=0.6, ge=0)
    """The greatest depth of a bay over its opening. A half circle is 0.5."""


CUTTING_LIMITS = {
    "beginner": CuttingLimits(
        width_mm=10,
        area_mm2=250,
        neck_mm=7,
        sliver_width_mm=4,
        sliver_length_mm=10,
        inside_radius_mm=10,
        bay_ratio=0.4,
    ),
    "hand": CuttingLimits(),
    "saw": CuttingLimits(
        width_mm=4, area_mm2=40, neck_mm=3, sliver_width_mm=2, inside_radius_mm=1.5, bay_ratio=0
    ),
    "none": CuttingLimits(**dict.fromkeys(CuttingLimits.model_fields, 0)),
}


LimitsName = Literal["beginner", "hand", "saw", "none"]


def side_mm(length: str) -> float:
    millimetres = float(str(parse_length_mm(length)))
    if not SIDE_RANGE_MM[0] <= millimetres <= SIDE_RANGE_MM[1]:
        raise InkglassError(f"a panel's side is from 20 mm to 5 m, not {millimetres:g} mm")
    return millimetres


def sides_mm(size: str) -> tuple[float, float]:
    """``12x16in`` or ``30cm x 40cm`` as a width and height."""
    sides = [side.strip() for side in re.split("[x\N{MULTIPLICATION SIGN}]", size.lower())]
    if len(sides) != 2 or not all(sides):
        raise InkglassError(f"'{size}' is not a size such as 12x16in or 30x40cm")
    width = sides[0] if _unit_of(sides[0]) else sides[0] + _unit_of(sides[1])
    return side_mm(width), side_mm(sides[1])


def fractions(box: str) -> tuple[float, float, float, float]:
    """``left,top,right,bottom``, in fractions of the photo."""
    try:
        left, top, right, bottom = (float(side) for side in box.split(","))
    except ValueError:
        left = top = right = bottom = 0
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise InkglassError(f"'{box}' is not left,top,right,bottom from 0 to 1, as 0.4,0.1,0.6,0.5")
    return left, top, right, bottom


def _unit_of(length: str) -> str:
    return next((unit for unit in MM_PER_UNIT if length.strip().lower().endswith(unit)), "")


def _as_text(value: object) -> object:
    if isinstance(value, tuple | list):
        return ("x" if len(value) == 2 else ",").join(map(str, value))
    return str(value) if isinstance(value, int | float) else value


# These stay text, which remembers the user's unit.
_Text = Annotated[str, BeforeValidator(_as_text)]
Side = Annotated[_Text, AfterValidator(lambda text: side_mm(text) and text)]
Size = Annotated[_Text, AfterValidator(lambda text: sides_mm(text) and text)]
Fractions = Annotated[_Text, AfterValidator(lambda text: fractions(text) and text)]


class DesignSettings(Settings):
    pieces: int = Field(default=120, ge=1, le=MAX_PIECES)
    """About how many pieces of glass."""
    width: Side | None = None
    """The finished width, such as 40cm or 16in. Without it, the longer side is 500 mm."""
    panel: Size | None = None
    """The finished size, such as 12x16in. The photo is cropped to it, round its subject."""
    crop: Fractions | None = None
    """The part of the photo to use: left,top,right,bottom in fractions, such as 0.2,0,0.8,1.
    Without it, all of the photo, unless its one subject is too small to show in glass."""
    shape: Literal["auto", "rectangle", "round", "oval", "arched"] = "auto"
    """The outline. auto is a rectangle, or the subject's own if transparency surrounds it."""
    border: Millimetres = Field(default=0, ge=0, le=500)
    """The width of a border of plain glass, such as 20mm or 1in."""
    background: Literal["flowing", "rays", "diamonds"] = "flowing"
    """The lines drawn across flat or blurred background."""
    replace_background: bool = False
    """Leave out everything but the subject, and fill the rest with those lines."""
    backdrop: bool = True
    """Put coloured glass behind a portrait on drab ground, or a white emblem on blank paper."""
    paint: bool = True
    """Paint faces and small details, which needs a kiln. Otherwise they become foil overlays."""
    face: tuple[Fractions, ...] = ()
    """A face that was missed, a pet's too: left,top,right,bottom in fractions of the photo."""
    limits: LimitsName = "hand"
    """Who cuts the pieces, and so how intricate they may be."""
    longest_piece: Millimetres = Field(default=280, ge=50, le=10_000)
    """No piece is longer than this. The default fits a 12 inch sheet at any angle."""
    metal: Literal["foil", "came"] = "foil"
    """Copper foil or lead came."""
    seam_width: Annotated[Millimetres, Field(ge=0.5, le=12)] | None = None
    """The visible width of a seam. Without it, 2.6 mm for foil and 4.8 mm for came."""
    method: Literal["designer", "paper"] = "designer"
    """paper only merges and smooths, with no subject, paint, background or cutting limit."""
    spatial_radius: int = Field(default=7, ge=1, le=64)
    """The mean shift's radius, in pixels at 640x480."""
    colour_radius: float = Field(default=6, ge=0.5, le=100)
    """The mean shift's radius in CIE Luv."""
    min_region: int = Field(default=30, ge=1, le=100_000)
    """The least area of a mean-shift region, in pixels at 640x480."""
    vertex_tolerance: float = Field(default=0.25, ge=0, le=5)
    """How far the paper's vertex reduction may move a seam, in percent of the longer side."""

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if self.width and self.panel:
            raise InkglassError("give width or panel, not both")
        return self

    @property
    def unit(self) -> Literal["mm", "cm", "in"]:
        """The unit in which the user thinks."""
        unit = _unit_of(self.panel or self.width or "")
        return "in" if unit in ("in", '"', "ft") else "cm" if unit in ("cm", "m") else "mm"


CLASSIC_DESIGN = DesignSettings(method="paper", min_region=150, limits="none", paint=False)
