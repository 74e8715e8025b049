"""``inkglass glass``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from inkglass.batch.job import Written
from inkglass.cli.glass_options import PanelOptions
from inkglass.cli.jobs import BatchOptions, Outputs, run_job
from inkglass.cli.panel_job import PanelJob, Photos
from inkglass.glass.window.settings import WINDOW_ENDINGS, Lighting, OutputSettings
from inkglass.settings import given


@dataclass(frozen=True)
class WindowJob(PanelJob):
    lighting: Lighting
    picture: OutputSettings | None

    def output_endings(self) -> Sequence[str]:
        return WINDOW_ENDINGS

    def check(self, target: Path) -> None:
        (self.picture or OutputSettings()).resolved(target)

    def side_files(self) -> dict[str, Path]:
        scene = Path(self.lighting.environment)
        return super().side_files() | ({"environment": scene} if scene.suffix else {})

    def run(self, source: Path, targets: list[Path], files: Mapping[str, Path]) -> Written:
        from inkglass.glass.window.output import save_window
        from inkglass.glass.window.scenes import load_scene

        environment = str(files.get("environment", self.lighting.environment))
        load_scene(environment)  # A misspelt one should not cost a design.
        panel = self.load(source, files)
        for target in targets:
            save_window(panel, target, self.lighting.replace(environment=environment), self.picture)
        return Written()


def glass(
    photos: Photos,
    /,
    *,
    output: Outputs = None,
    picture: Annotated[OutputSettings | None, Parameter(name="*", group="Picture")] = None,
    panel_options: PanelOptions | None = None,
    light: Annotated[Lighting | None, Parameter(name="*", group="Light")] = None,
    batch: BatchOptions | None = None,
) -> int:
    """Turn a photo into a lit stained-glass window.

    The output's ending chooses its kind: .png or .jpg, an animated .gif, .webp or .mp4, an .html
    page to relight by dragging, a .glb model, a flat .svg, or a .panel to reopen later.
    """
    options = panel_options or PanelOptions()
    lighting = options.settings.lighting.replace(**given(light))
    return run_job(WindowJob(options, options.settings, lighting, picture), photos, output, batch)
