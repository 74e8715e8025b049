"""A style is a recipe: which lines to find, and which shaders draw them."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from inkglass.ink.lines.settings import Chaining, LineSettings
from inkglass.ink.strokes.settings import (
    Color,
    Features,
    Hatch,
    Light,
    Outline,
    Sketch,
    Tip,
    Tone,
)
from inkglass.ink.surface.settings import CLASSIC_SURFACE, SurfaceSettings
from inkglass.settings import Settings, load_preset

_STEADY_LINES = LineSettings(
    suggestive=900,
    valleys=32,
    grazing=2,
    depth=0.25,
    slits=True,
    rings=0,
    reach=0.08,
    weakest=0.4,
    clearance=0.01,
    chaining=Chaining(gap=0.05, hairpins=False, cluster=0.0015, smoothness=2, shortest=0.028),
)


class Style(Settings):
    """Without changes, the `lines` style."""

    tip: Tip = "round"
    """The pen's tip."""
    thickness: float = Field(1, ge=0.1, le=10)
    """Scales every stroke's width."""
    opacity: float = Field(1, gt=0, le=1)
    """Scales every stroke's opacity."""
    ink: Color = "#141218"
    """A colour's name or hex code."""
    paper: Literal["none"] | Color = "white"
    """A colour's name or hex code, or none for a transparent background."""
    light: Light = Light()
    lines: LineSettings = _STEADY_LINES
    outline: Outline = Outline()
    tone: Tone = Tone()
    hatch: Hatch = Hatch()
    sketch: Sketch = Sketch()
    features: Features = Features()
    surface: SurfaceSettings = SurfaceSettings()
    """How the command line prepares a scan for this style. Pass it to `prepare_surface`."""


STYLES = {
    "lines": Style(),
    "pen": Style(tone=Tone(enabled=True), features=Features(enabled=True)),
    "hatch": Style(
        tip="brush",
        outline=Outline(width=3.4),
        hatch=Hatch(enabled=True, spacing=6, looseness=0.8),
        features=Features(enabled=True),
    ),
    "sketch": Style(
        outline=Outline(width=1.8),
        tone=Tone(enabled=True, angles=(58, 35), spacing=8, length=70, looseness=2, weight=0.6),
        sketch=Sketch(enabled=True),
        features=Features(enabled=True),
    ),
    "pencil": Style(
        tip="pencil",
        ink="#26262b",
        paper="#fbf9f4",
        outline=Outline(width=2.4, faintest=0.4),
        tone=Tone(
            enabled=True,
            angles=(50, 32, 70),
            spacing=3.2,
            weight=1.9,
            length=70,
            looseness=1.3,
            opacity=0.45,
        ),
        sketch=Sketch(enabled=True, passes=2, offset=0.005, opacity=0.3),
        features=Features(enabled=True),
    ),
    "engraving": Style(
        ink="#1d1a16",
        paper="#f8f3e6",
        light=Light(exposure=0.8),
        outline=Outline(width=1.9),
        tone=Tone(
            enabled=True,
            angles=(12, -52),
            bend=0.7,
            spacing=5.5,
            finest=0.3,
            length=100_000,
            looseness=0,
        ),
        features=Features(enabled=True),
    ),
    "classic": Style(
        surface=CLASSIC_SURFACE,
        lines=LineSettings(suggestive=1500),
        light=Light(shadows=0, occlusion=0, color=0),
        outline=Outline(faintest=0.3, taper=0),
        tone=Tone(enabled=True, bend=0, looseness=0, weight=0.6),
        hatch=Hatch(enabled=True, bend=0, looseness=0, weight=0.5, reach=0.02),
        sketch=Sketch(enabled=True, passes=1, offset=0.004, wavelength=0, overshoot=0),
    ),
}


def load_style(style: str | Path | Style) -> Style:
    """A built-in style by name, or a TOML file of changes to the style that its ``base`` names."""
    return style if isinstance(style, Style) else load_preset(style, STYLES, "pen")
