"""A style is a recipe: which lines to find, and which shaders draw them."""

from pathlib import Path

from pydantic import Field

from inkglass.ink.lines.settings import Chaining, LineSettings
from inkglass.ink.strokes.settings import (
    Color,
    Features,
    Hatch,
    Light,
    Outline,
    Paper,
    Sketch,
    Tip,
    Tone,
)
from inkglass.ink.surface.settings import CLASSIC_SURFACE, SurfaceSettings
from inkglass.settings import Settings, load_preset

_STEADY_LINES = LineSettings(
    suggestive=900,
    suggestive_angle=38,
    valleys=38,
    grazing=2,
    depth=0.25,
    slits=True,
    rings=0,
    reach=0.08,
    weakest=0.4,
    clearance=0.006,
    chaining=Chaining(gap=0.05, hairpins=False, cluster=0.0015, smoothness=2, shortest=0.02),
)
# For styles whose tone models the form.
_FEWER_LINES = _STEADY_LINES.replace(
    detail=0.75, weakest=0.5, valleys=32, clearance=0.01, chaining={"shortest": 0.028}
)


class Style(Settings):
    """Without changes: outlines, eyes and lips, and no tone."""

    tip: Tip = "round"
    """The pen's tip."""
    thickness: float = Field(1, ge=0.1, le=10)
    """Scales every stroke's width."""
    opacity: float = Field(1, gt=0, le=1)
    """Scales every stroke's opacity."""
    ink: Color = "#131313"
    """A colour's name or hex code."""
    paper: Paper = "white"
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
    "lines": Style(features=Features(lips=0), surface=SurfaceSettings(feature_size=0.008)),
    "pen": Style(
        light=Light(exposure=1.07),
        lines=_FEWER_LINES,
        outline=Outline(faintest=1, thinnest=0.3),
        tone=Tone(enabled=True, spacing=4.7, looseness=0.65, finest=0.6),
    ),
    "hatch": Style(
        tip="nib",
        light=Light(exposure=1.4, color=0.8),
        lines=_FEWER_LINES,
        outline=Outline(width=3.4, faintest=1),
        tone=Tone(enabled=True, angles=(55,), bend=0.4, spacing=7, weight=0.8, length=200),
        hatch=Hatch(
            enabled=True, angles=(55, -20), bend=0.4, spacing=7, weight=0.8, length=200, reach=0.06
        ),
    ),
    "sketch": Style(
        ink="#3a2115",
        light=Light(exposure=1.12, color=0.7),
        outline=Outline(width=2.4, faintest=0.6),
        tone=Tone(
            enabled=True,
            angles=(52, 8, -35),
            bend=0.12,
            spacing=6.5,
            weight=0.9,
            finest=0.9,
            length=220,
            looseness=1.2,
            opacity=0.6,
        ),
        sketch=Sketch(enabled=True, passes=4, offset=0.011, overshoot=35),
    ),
    "pencil": Style(
        tip="pencil",
        ink="#1c1c21",
        paper="#fbf9f4",
        light=Light(exposure=0.95),
        lines=_FEWER_LINES,
        outline=Outline(width=2.6, faintest=0.5),
        tone=Tone(
            enabled=True,
            angles=(50, 25, -20),
            bend=0.3,
            spacing=3,
            weight=2.2,
            finest=0.8,
            length=150,
            looseness=0.8,
            opacity=0.62,
        ),
        sketch=Sketch(enabled=True, passes=2, offset=0.005, opacity=0.3),
    ),
    "engraving": Style(
        ink="#1d1a16",
        paper="#f8f3e6",
        light=Light(exposure=0.9),
        lines=_FEWER_LINES,
        outline=Outline(width=2),
        tone=Tone(
            enabled=True,
            angles=(20, -45),
            bend=0.45,
            spacing=5.5,
            finest=0.3,
            length=100_000,
            looseness=0,
        ),
    ),
    "classic": Style(
        surface=CLASSIC_SURFACE,
        lines=LineSettings(suggestive=400),
        light=Light(shadows=0, occlusion=0, color=0),
        outline=Outline(faintest=0.3, taper=0, doubt=0),
        tone=Tone(enabled=True, bend=0, spacing=7, looseness=0, weight=0.6),
        hatch=Hatch(enabled=True, bend=0, spacing=7, looseness=0, weight=0.5, reach=0.025),
        sketch=Sketch(enabled=True, passes=1, offset=0.004, wavelength=0, overshoot=0),
        features=Features(enabled=False),
    ),
}


def load_style(style: str | Path | Style) -> Style:
    """A built-in style by name, or a TOML file of changes to the style that its ``base`` names."""
    return style if isinstance(style, Style) else load_preset(style, STYLES, "pen")
