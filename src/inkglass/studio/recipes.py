"""All the settings of each job, and the user's changes to them by dotted name."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from inkglass.errors import InkglassError
from inkglass.glass.pattern.settings import PatternSettings
from inkglass.glass.presets import PRESETS, GlassPreset
from inkglass.glass.window.scenes import SCENE_NAMES
from inkglass.glass.window.settings import OutputSettings
from inkglass.ink.export.settings import PlotterSettings
from inkglass.ink.styles import STYLES, Style
from inkglass.ink.view import View
from inkglass.limits import MAX_OUTPUT_SIDE
from inkglass.settings import Settings

Kind = Literal["portrait", "glass"]
Changes = dict[str, Any]
"""Such as ``{"preset": "pen", "style.light.azimuth": 30}``."""

_Seed = Annotated[int, Field(ge=0)]


class PortraitRecipe(Settings):
    preset: str = "pen"
    style: Style = STYLES["pen"]
    view: View = View()
    plot: PlotterSettings = PlotterSettings()
    seed: _Seed = 0
    """Another number gives another hand."""
    focal: float | None = Field(default=None, gt=0)
    """A depth image's focal length, in pixels."""
    size: int | None = Field(default=None, ge=1, le=MAX_OUTPUT_SIDE)
    """Pixels on the longer side."""
    frames: int | None = Field(default=None, ge=1, le=10_000)
    """Frames in the animation."""


class GlassRecipe(GlassPreset):
    preset: str = "default"
    """default, or classic for the paper's method."""
    pattern: PatternSettings = PatternSettings()
    picture: OutputSettings = OutputSettings()
    seed: _Seed = 0
    """Another number gives another choice of glass."""


NAMED_CHOICES: dict[Kind, dict[str, tuple[str, ...]]] = {
    "portrait": {"preset": tuple(STYLES)},
    "glass": {"preset": tuple(PRESETS), "lighting.environment": SCENE_NAMES},
}
"""On the command line these may also be paths. The page must not name a file."""


def portrait_recipe(changes: Changes) -> PortraitRecipe:
    nested = _nested("portrait", changes)
    return PortraitRecipe(style=STYLES[changes.get("preset", "pen")]).replace(**nested)


def glass_recipe(changes: Changes) -> GlassRecipe:
    nested = _nested("glass", changes)
    return GlassRecipe(**dict(PRESETS[changes.get("preset", "default")])).replace(**nested)


def recipe_of(kind: Kind, changes: Changes) -> Settings:
    return portrait_recipe(changes) if kind == "portrait" else glass_recipe(changes)


def _nested(kind: Kind, changes: Changes) -> dict[str, Any]:
    known = _NAMES[kind]
    tree: dict[str, Any] = {}
    for name, value in changes.items():
        if name not in known:
            raise InkglassError(f"there is no setting called {name}")
        if (choices := NAMED_CHOICES[kind].get(name)) and value not in choices:
            raise InkglassError(f"{name} is one of {', '.join(choices)}")
        *groups, last = name.split(".")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        branch[last] = value
    return tree


def flattened(settings: Settings, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings:
        if isinstance(value, Settings):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


_NAMES = {"portrait": dict(flattened(PortraitRecipe())), "glass": dict(flattened(GlassRecipe()))}
_OUTLAST_A_STYLE = ("style.surface", "style.light.azimuth", "style.light.elevation")
_SIZES = {"design.width", "design.panel"}


def within(name: str, groups: tuple[str, ...]) -> bool:
    return any(name == group or name.startswith(group + ".") for group in groups)


def only(changes: Changes, groups: tuple[str, ...]) -> Changes:
    return {name: value for name, value in changes.items() if within(name, groups)}


def updated(changes: Changes, update: Mapping[str, Any]) -> Changes:
    """None gives a setting back to its preset. A new style keeps only the scan and the lamp."""
    kept = dict(changes)
    for name in changes:
        restyled = "preset" in update and within(name, ("style",))
        resized = name in _SIZES and any(update.get(size) for size in _SIZES)
        if resized or (restyled and not within(name, _OUTLAST_A_STYLE)):
            del kept[name]
    return {name: value for name, value in {**kept, **update}.items() if value not in (None, [])}
