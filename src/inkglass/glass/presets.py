"""Whole sets of glass settings. A TOML file changes one of them, section by section."""

from pathlib import Path

from inkglass import settings
from inkglass.glass.design.settings import CLASSIC_DESIGN, DesignSettings
from inkglass.glass.library.settings import MatchingSettings
from inkglass.glass.window.settings import Lighting


class GlassPreset(settings.Settings):
    design: DesignSettings = DesignSettings()
    matching: MatchingSettings = MatchingSettings()
    lighting: Lighting = Lighting()


PRESETS = {
    "default": GlassPreset(),
    "classic": GlassPreset(
        design=CLASSIC_DESIGN,
        matching=MatchingSettings(colors=None, tolerance=None, luminosity=0, shading=0),
        lighting=Lighting(bloom=0, finish="lead", gloss=0),
    ),
}


def load_preset(choice: str | Path = "default") -> GlassPreset:
    """``default``, ``classic``, or a ``.toml`` file."""
    return settings.load_preset(choice, PRESETS, "default")
