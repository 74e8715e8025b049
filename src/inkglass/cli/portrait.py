"""``inkglass portrait``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import inkglass
from inkglass.batch.job import Job, Written
from inkglass.cli.jobs import BatchOptions, Outputs, run_job
from inkglass.ink.export.settings import PlotterSettings
from inkglass.ink.output import check_portrait, portrait_endings, save_portrait
from inkglass.ink.styles import Style, load_style
from inkglass.ink.surface.settings import SurfaceSettings
from inkglass.ink.view import View
from inkglass.settings import given


@dataclass(frozen=True, kw_only=True)
class PortraitJob(Job):
    files: dict[str, Path]
    focal_px: float | None
    preparation: SurfaceSettings
    view: View | None
    style: Style
    seed: int
    size: int | None
    frames: int | None
    plot: PlotterSettings | None

    def input_endings(self) -> Sequence[str]:
        from inkglass.files.scans import SCAN_ENDINGS

        return SCAN_ENDINGS

    def output_endings(self) -> Sequence[str]:
        return portrait_endings(self.frames, self.plot is not None)

    def check(self, target: Path) -> None:
        check_portrait([target], self.size, self.frames, self.plot is not None)

    def side_files(self) -> dict[str, Path]:
        return self.files

    def companions(self, source: Path) -> list[Path]:
        from inkglass.files.scans.references import referenced_files

        return referenced_files(source)

    def run(self, source: Path, targets: list[Path], files: Mapping[str, Path]) -> Written:
        intrinsics, color = files.get("intrinsics"), files.get("color")
        scan = inkglass.read_scan(
            source, intrinsics=intrinsics, focal_px=self.focal_px, color=color
        )
        statistics = save_portrait(
            inkglass.prepare_surface(scan, self.preparation),
            targets,
            self.view,
            self.style,
            seed=self.seed,
            size=self.size,
            frames=self.frames,
            plot=self.plot,
        )
        return Written(notes=[str(statistics)] if statistics else [])


def portrait(
    scans: Annotated[list[Path], Parameter(negative=())],
    /,
    *,
    output: Outputs = None,
    style: str = "pen",
    size: int | None = None,
    seed: int = 0,
    frames: int | None = None,
    plotter: Annotated[bool, Parameter(negative=())] = False,
    view: Annotated[View | None, Parameter(name="*", group="1. View")] = None,
    intrinsics: Annotated[Path | None, Parameter(group="2. Scan")] = None,
    focal: Annotated[float | None, Parameter(group="2. Scan")] = None,
    color: Annotated[Path | None, Parameter(group="2. Scan")] = None,
    scan: Annotated[SurfaceSettings | None, Parameter(name="*", group="2. Scan")] = None,
    plot: Annotated[PlotterSettings | None, Parameter(name="*", group="3. Plotter")] = None,
    look: Annotated[Style | None, Parameter(name="*", group="4. Style")] = None,
    batch: BatchOptions | None = None,
) -> int:
    """Draw a 3D scan or mesh in pen and ink.

    The output's ending chooses its kind: .png, .jpg, .svg or .pdf, or an animated .gif, .webp or
    .mp4. Style flags change the chosen style; a default shown here gives way to the style.

    Args:
        scans: Meshes, range images, depth images or point clouds, or folders of them.
        style: lines, pen, hatch, sketch, pencil, engraving, classic, or a .toml file.
        size: Pixels on the longer side: 1600 for a still and 800 for an animation.
        seed: Another number gives another hand.
        frames: Make a turning animation of this many frames. A .gif or .mp4 has 60 without it.
        plotter: Write centre lines for a pen plotter as .svg, or a preview of them in any other.
        intrinsics: A depth image's camera, in Open3D's JSON.
        focal: A depth image's focal length, in pixels.
        color: A picture that lines up with a range or depth image.
    """
    chosen = load_style(style).replace(**given(look))
    job = PortraitJob(
        files={role: path for role, path in (("intrinsics", intrinsics), ("color", color)) if path},
        focal_px=focal,
        preparation=chosen.surface.replace(**given(scan)),
        view=view,
        style=chosen,
        seed=seed,
        size=size,
        frames=frames,
        plot=plot or (PlotterSettings() if plotter else None),
    )
    return run_job(job, scans, output, batch)
