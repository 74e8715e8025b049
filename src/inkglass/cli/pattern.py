"""``inkglass pattern``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from inkglass.batch.job import Written
from inkglass.cli.glass_options import PanelOptions
from inkglass.cli.jobs import BatchOptions, Outputs, run_job
from inkglass.cli.panel_job import PanelJob, Photos
from inkglass.glass.pattern.settings import PATTERN_ENDINGS, PatternSettings


@dataclass(frozen=True)
class PatternJob(PanelJob):
    pattern: PatternSettings | None

    def output_endings(self) -> Sequence[str]:
        return PATTERN_ENDINGS

    def run(self, source: Path, targets: list[Path], files: Mapping[str, Path]) -> Written:
        from inkglass.glass.pattern.writer import write_pattern

        panel = self.load(source, files)
        written = [write_pattern(panel, target, self.pattern) for target in targets]
        return Written([sheet for _, *sheets in written for sheet in sheets])


def pattern(
    photos: Photos,
    /,
    *,
    output: Outputs = None,
    settings: Annotated[PatternSettings | None, Parameter(name="*", group="Pattern")] = None,
    panel_options: PanelOptions | None = None,
    batch: BatchOptions | None = None,
) -> int:
    """Write the pattern and shopping list for building a window.

    The output's ending chooses its kind: a .pdf to print at true size, .svg or .dxf outlines for a
    cutting machine, or a .csv shopping list.
    """
    options = panel_options or PanelOptions()
    return run_job(PatternJob(options, options.settings, settings), photos, output, batch)
