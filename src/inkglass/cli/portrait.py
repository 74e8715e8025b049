"""``inkglass portrait``."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import inkglass
from inkglass import progress
from inkglass.cli.jobs import Outputs, run_jobs
from inkglass.cli.terminal import say
from inkglass.errors import InkglassError
from inkglass.files.animation import ANIMATION_ENDINGS
from inkglass.files.outputs import output_format
from inkglass.ink.drawing import DRAWING_ENDINGS
from inkglass.ink.export.settings import PlotterSettings
from inkglass.ink.styles import Style, load_style
from inkglass.ink.surface.settings import SurfaceSettings
from inkglass.ink.view import View
from inkglass.limits import check_output_size
from inkglass.settings import given

_STILL_SIZE, _MOVING_SIZE, _USUAL_FRAMES = 1600, 800, 60
_FILMS = (".gif", ".mp4")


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
) -> int:
    """Draw a 3D scan or mesh in pen and ink.

    The output's ending chooses its kind: .png, .jpg, .svg or .pdf, or an animated .gif, .webp or
    .mp4. Style flags change the chosen style; a default shown here gives way to the style.

    Args:
        scans: Meshes, range images, depth images or point clouds.
        style: lines, pen, hatch, sketch, pencil, engraving, classic, or a .toml file.
        size: Pixels on the longer side: 1600 for a still and 800 for an animation.
        seed: Another number gives another hand.
        frames: Make a turning animation of this many frames. A .gif or .mp4 has 60 without it.
        plotter: Write centre lines for a pen plotter as .svg, or a preview of them in any other.
        intrinsics: A depth image's camera, in Open3D's JSON.
        focal: A depth image's focal length, in pixels.
        color: A picture that lines up with a range or depth image.
    """
    check_output_size(_STILL_SIZE if size is None else size)
    chosen = load_style(style).replace(**given(look))
    preparation = chosen.surface.replace(**given(scan))
    pose = view or View()
    endings = _endings(frames, plotter or plot is not None)

    def job(source: Path, targets: list[Path]) -> None:
        raw = inkglass.read_scan(source, intrinsics=intrinsics, focal_px=focal, color=color)
        surface = inkglass.prepare_surface(raw, preparation)
        progress.stage("Drawing")
        films = [path for path in targets if frames or output_format(path, endings) in _FILMS]
        stills = [path for path in targets if path not in films]
        if plotter or plot:
            drawing = inkglass.draw_for_plotter(surface, pose, chosen, plot, seed=seed)
            for path in stills:
                statistics = inkglass.write_plot(drawing, path, plot, size or _STILL_SIZE)
            say(statistics)
        elif stills:
            drawing = inkglass.draw_portrait(surface, pose, chosen, seed=seed)
            for path in stills:
                drawing.save(path, size or _STILL_SIZE)
        for path in films:
            views = inkglass.turning_views(surface, pose, frames or _USUAL_FRAMES)
            drawings = (inkglass.draw_portrait(surface, each, chosen, seed=seed) for each in views)
            inkglass.write_animation(
                (each.to_image(size or _MOVING_SIZE) for each in drawings), path
            )

    also_read = [path for path in (Path(style), intrinsics, color) if path]
    return run_jobs(job, scans, output, endings, also_read)


def _endings(frames: int | None, plotter: bool) -> tuple[str, ...]:
    """Those that these flags allow, with the default first."""
    if frames is None:
        plot_endings = tuple(dict.fromkeys([".svg", *DRAWING_ENDINGS]))
        return plot_endings if plotter else (*DRAWING_ENDINGS, *_FILMS)
    if plotter:
        raise InkglassError("a plot cannot be animated: drop --frames or --plotter")
    if frames < 1:
        raise InkglassError(f"frames must be 1 or more, not {frames}")
    return ANIMATION_ENDINGS
