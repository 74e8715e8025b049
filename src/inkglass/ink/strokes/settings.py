"""The settings of each shader. Widths and spacings are in thousandths of the page's longer side."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from inkglass.settings import Settings

Tip = Literal["round", "nib", "brush", "pencil"]


class Light(Settings):
    """One soft lamp that stays with the viewer, and the sky."""

    azimuth: float = -42
    """Degrees from the viewer to the lamp, positive to the right."""
    elevation: float = Field(36, ge=-90, le=90)
    """Degrees of the lamp above the viewer."""
    exposure: float = Field(1, ge=0.2, le=4)
    """Higher leaves more bare paper."""
    shadows: float = Field(1, ge=0, le=1)
    """Strength of cast shadows."""
    occlusion: float = Field(1, ge=0, le=4)
    """Darkening of hollows."""
    color: float = Field(1, ge=0, le=3)
    """Weight of the scan's own colour."""


class Outline(Settings):
    """Strokes along the feature lines."""

    enabled: bool = True
    width: float = Field(3.0, gt=0, le=30)
    """Of the boldest contour."""
    thinnest: float = Field(0.45, ge=0, le=1)
    """Share of that width left where the isophote distance is smallest."""
    faintest: float = Field(0.75, ge=0, le=1)
    """Opacity of the weakest line."""
    taper: float = Field(22, ge=0, le=200)
    """Length over which each end narrows."""
    doubt: float = Field(0.8, ge=0, le=1)
    """How much thinner a line is that only just counts, so that it fades in as the head turns."""


class Hatching(Settings):
    """What the two shaders that hatch have in common."""

    enabled: bool = False
    angles: tuple[float, ...] = Field((42, -28, 80), min_length=1, max_length=4)
    """Degrees of each layer where the surface faces front. Later layers mark darker tones."""
    bend: float = Field(0.55, ge=-2, le=2)
    """How far lines bend with the form."""
    spacing: float = Field(5.0, ge=1.5, le=50)
    """Between lines."""
    weight: float = Field(1, gt=0, le=3)
    """Scales the ink laid down."""
    finest: float = Field(0.55, ge=0, le=10)
    """Width of the thinnest line."""
    length: float = Field(110, ge=15, le=100_000)
    """Of a stroke."""
    looseness: float = Field(0.5, ge=0, le=3)
    """0 is a machine's hand, 1 a quick one."""
    opacity: float = Field(1, gt=0, le=1)


class Tone(Hatching):
    """The paper's pen-and-ink shader: denser strokes where there is less light."""


class Hatch(Hatching):
    """The paper's hatching shader: strokes beside the line paths, with highlights left white."""

    angles: tuple[float, ...] = Field((62,), min_length=1, max_length=4)
    """Degrees of each layer where the surface faces front. Later layers mark darker tones."""
    reach: float = Field(0.035, gt=0, le=0.3)
    """How far from a line the strokes go, in model sizes."""


class Sketch(Settings):
    """The paper's over-sketching shader: each line again, a little off its place."""

    enabled: bool = False
    passes: int = Field(3, ge=1, le=12)
    offset: float = Field(0.008, ge=0, le=0.1)
    """The furthest that a point moves along its normal, in model sizes."""
    wavelength: float = Field(0.3, ge=0, le=5)
    """Model sizes over which the offset changes. 0 moves each point by itself."""
    overshoot: float = Field(18, ge=0, le=200)
    """How far a stroke may run past its end. 0 also keeps lines in one stroke."""
    width: float = Field(1.2, gt=0, le=30)
    opacity: float = Field(0.55, gt=0, le=1)


class Features(Settings):
    """Irises and hatched lips, on a face whose landmarks were found."""

    enabled: bool = True
    eyes: Literal["auto", "open", "plain"] = "auto"
    """auto draws lids and irises unless the eyes are shut, open always does, and plain never."""
    lips: float = Field(1, ge=0, le=2)
    """Strength of the hatching on the lips."""


def _checked_color(name: str) -> str:
    from PIL import ImageColor

    ImageColor.getrgb(name)
    return name


Color = Annotated[str, AfterValidator(_checked_color)]
Paper = Annotated[
    str, AfterValidator(lambda name: name if name == "none" else _checked_color(name))
]
