"""``inkglass pattern``."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from inkglass.cli.glass_options import PanelOptions
from inkglass.cli.jobs import Outputs, run_jobs
from inkglass.glass.pattern.settings import PATTERN_ENDINGS, PatternSettings


def pattern(
    photos: Annotated[list[Path], Parameter(negative=(), help="Photos, or .panel files.")],
    /,
    *,
    output: Outputs = None,
    settings: Annotated[PatternSettings | None, Parameter(name="*", group="Pattern")] = None,
    panel_options: PanelOptions | None = None,
) -> int:
    """Write the pattern and shopping list for building a window.

    The output's ending chooses its kind: a .pdf to print at true size, .svg or .dxf outlines for a
    cutting machine, or a .csv shopping list.
    """
    options = panel_options or PanelOptions()

    def job(source: Path, targets: list[Path]) -> None:
        from inkglass.glass.pattern.writer import write_pattern

        panel = options.load(source)
        for target in targets:
            _, *sheets = write_pattern(panel, target, settings)
            if sheets:
                print(*sheets, sep="\n")

    return run_jobs(job, photos, output, PATTERN_ENDINGS, options.files_read)
