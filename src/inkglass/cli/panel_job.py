"""The half of a job that ``glass`` and ``pattern`` share: from an input to a panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from inkglass.batch.job import Job
from inkglass.cli.glass_options import PanelOptions
from inkglass.glass.presets import GlassPreset

if TYPE_CHECKING:
    from inkglass.glass.panel import Panel

Photos = Annotated[
    list[Path], Parameter(negative=(), help="Photos, .panel files, or folders of them.")
]


@dataclass(frozen=True)
class PanelJob(Job):
    options: PanelOptions
    settings: GlassPreset
    """What `options` come to. Their own ``repr`` does not show which flags were typed."""

    def input_endings(self) -> Sequence[str]:
        from inkglass.files.images import PHOTO_ENDINGS

        return (*PHOTO_ENDINGS, ".panel")

    def side_files(self) -> dict[str, Path]:
        paths = {name: path for name, path in vars(self.options).items() if isinstance(path, Path)}
        preset = Path(self.options.preset)
        return paths | ({"preset": preset} if preset.suffix else {})

    def load(self, source: Path, files: Mapping[str, Path]) -> "Panel":
        moved: dict[str, Any] = {name: files[name] for name in PanelJob.side_files(self)}
        return replace(self.options, **moved).load(source)
