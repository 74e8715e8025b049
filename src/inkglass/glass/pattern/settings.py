"""How a panel is turned into workshop files."""

from typing import Annotated, Literal

from pydantic import Field

from inkglass.glass.design.settings import Size
from inkglass.settings import Millimetres, Settings

PATTERN_ENDINGS = (".pdf", ".svg", ".dxf", ".csv")

_Allowance = Annotated[Millimetres, Field(ge=0, le=50)]


class PatternSettings(Settings):
    gap: _Allowance | None = None
    """The space between pieces, in mm. Without it, 0.8 for foil and 1.6 for came. 0 puts the
    outlines on the seams' centre lines."""
    edge_gap: _Allowance | None = None
    """How far inside the finished size the glass stops, in mm; at least half the gap. Without it,
    1 mm more than that, for the back of the edge came, or 0 if the gap is 0."""
    page: Literal["a4", "a3", "letter", "legal", "tabloid", "single"] | None = None
    """The paper to tile the cartoon on; single is one large sheet. Without it, letter for a panel
    sized in inches and otherwise a4."""
    mirror: bool = False
    """Draw the pieces as seen from behind, for scoring textured glass on its smooth back."""
    layout: Literal["panel", "sheets", "mats"] = "panel"
    """panel leaves the pieces in place. sheets spaces out each glass's pieces along its grain, for
    a waterjet. mats does so in text-free files, for a Cricut. Both write a file per sheet beside
    the output, which becomes their key."""
    sheet: Size | None = None
    """The size of every sheet, along the grain and then across it, such as 12x12in. Without it,
    each glass's own size; for mats, 11.5x11.5in."""
    spacing: _Allowance = 5
    """The least distance between pieces on a sheet, in mm. Half of it is left at the edges."""
    waste: float = Field(default=30, ge=0, le=500)
    """Extra glass to buy, in percent of the pieces' area."""
    title: str = Field(default="Stained-glass pattern", max_length=200)
    """The heading of the PDF's pages."""
