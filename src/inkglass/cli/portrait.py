"""``inkglass portrait``."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import inkglass
from inkglass import progress
from inkglass.cli.jobs import Outputs, run_jobs
from inkglass.ink.drawing import DRAWING_ENDINGS
from inkglass.ink.styles import Style, load_style
from inkglass.ink.surface.settings import SurfaceSettings
from inkglass.ink.view import View
from inkglass.limits import check_output_size


def portrait(
    scans: Annotated[list[Path], Parameter(negative=())],
    /,
    *,
    output: Outputs = None,
    style: str = "pen",
    size: int = 1600,
    seed: int = 0,
    view: Annotated[View | None, Parameter(name="*", group="View")] = None,
    scan: Annotated[SurfaceSettings | None, Parameter(name="*", group="Scan")] = None,
    look: Annotated[Style | None, Parameter(name="*", group="Style")] = None,
) -> int:
    """Draw a 3D scan or mesh in pen and ink."""
    check_output_size(size)
    chosen = load_style(style).replace(**(look.model_dump(exclude_unset=True) if look else {}))
    preparation = chosen.surface.replace(**(scan.model_dump(exclude_unset=True) if scan else {}))

    def job(source: Path, targets: list[Path]) -> None:
        surface = inkglass.prepare_surface(inkglass.read_scan(source), preparation)
        progress.stage("Drawing")
        drawing = inkglass.draw_portrait(surface, view, chosen, seed=seed)
        for target in targets:
            drawing.save(target, size)

    return run_jobs(job, scans, output, DRAWING_ENDINGS)
