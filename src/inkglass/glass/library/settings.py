"""How glass is chosen for the pieces."""

from pydantic import Field

from inkglass.settings import Settings


class MatchingSettings(Settings):
    colors: int | None = Field(default=24, ge=1, le=5000)
    """The most different glasses that a panel may use."""
    by_colour: int = Field(default=5, ge=1, le=50)
    """How many swatches the colour histogram short-lists for each piece."""
    by_texture: int = Field(default=3, ge=1, le=50)
    """How many of those the Gabor features keep; the seed picks one."""
    tolerance: float | None = Field(default=2.5, ge=0, le=200)
    """How much further from a piece's colour than the best swatch another may be; white is 100."""
    luminosity: float = Field(default=1.0, ge=0, le=2)
    """How far dull and dark colours are raised towards those of lit glass; 0 keeps the photo's."""
    shading: float = Field(default=1.0, ge=0, le=3)
    """How far each piece's place on its sheet follows the photo's light and shade; 0 is random."""
