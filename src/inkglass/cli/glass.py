"""``inkglass glass``."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from inkglass.cli.glass_options import PanelOptions
from inkglass.cli.jobs import Outputs, run_jobs
from inkglass.glass.window.settings import WINDOW_ENDINGS, Lighting, OutputSettings
from inkglass.settings import given


def glass(
    photos: Annotated[list[Path], Parameter(negative=(), help="Photos, or .panel files.")],
    /,
    *,
    output: Outputs = None,
    picture: Annotated[OutputSettings | None, Parameter(name="*", group="Picture")] = None,
    panel_options: PanelOptions | None = None,
    light: Annotated[Lighting | None, Parameter(name="*", group="Light")] = None,
) -> int:
    """Turn a photo into a lit stained-glass window.

    The output's ending chooses its kind: .png or .jpg, an animated .gif, .webp or .mp4, an .html
    page to relight by dragging, a .glb model, a flat .svg, or a .panel to reopen later.
    """
    options = panel_options or PanelOptions()
    lighting = options.settings.lighting.replace(**given(light))

    def job(source: Path, targets: list[Path]) -> None:
        from inkglass.glass.window.output import save_window

        panel = options.load(source)
        for target in targets:
            save_window(panel, target, lighting, picture)

    also_read = [*options.files_read, Path(lighting.environment)]
    return run_jobs(job, photos, output, WINDOW_ENDINGS, also_read)
