"""The flags that turn a photo into a panel, which ``glass`` and ``pattern`` share."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import inkglass
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.library.settings import MatchingSettings
from inkglass.glass.presets import GlassPreset, load_preset
from inkglass.settings import given

if TYPE_CHECKING:
    from inkglass.glass.library.library import Library
    from inkglass.glass.panel import Panel


@Parameter(name="*", group="Design")
@dataclass(kw_only=True)
class PanelOptions:
    preset: str = "default"
    """default, classic (the paper's method), or a .toml file. Other flags override it."""
    library: Path | None = None
    """A folder of photos of your own sheets, to use instead of the built-in glass."""
    subject: Path | None = None
    """A rough mask of the subject, white on black. Without it, the subject is found."""
    detail: Path | None = None
    """A mask, white on black, of where you want more and smaller pieces."""
    seed: int = 0
    """Another number gives another choice of glass."""
    design: Annotated[DesignSettings | None, Parameter(name="*")] = None
    matching: Annotated[MatchingSettings | None, Parameter(name="*")] = None

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InkglassError(f"seed must be 0 or more, not {self.seed}")

    @cached_property
    def settings(self) -> GlassPreset:
        design = given(self.design)
        if design.keys() & {"width", "panel"}:  # Either size replaces the preset's.
            design = {"width": None, "panel": None} | design
        return load_preset(self.preset).replace(design=design, matching=given(self.matching))

    @cached_property
    def _glasses(self) -> "Library":
        from inkglass.glass.library.library import load_library

        return load_library(self.library)

    def load(self, source: Path) -> "Panel":
        """A saved panel as it is, or a photo designed with these options."""
        if source.suffix.lower() == ".panel":
            from inkglass.glass.panel_file import read_panel

            if any(
                (self.design, self.matching, self.library, self.subject, self.detail, self.seed)
            ):
                message = f"{source}: a panel is already designed, so the design flags are unused"
                warnings.warn(message, InkglassWarning, stacklevel=1)
            return read_panel(source)
        return inkglass.design_panel(
            source,
            self.settings.design,
            matching=self.settings.matching,
            library=self._glasses if self.library else None,
            subject=self.subject,
            detail=self.detail,
            seed=self.seed,
        )
