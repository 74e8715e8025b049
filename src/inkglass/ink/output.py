"""A portrait written in the formats that the files' endings name: stills, plots and animations."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import inkglass
from inkglass import progress
from inkglass.errors import InkglassError
from inkglass.files.animation import ANIMATION_ENDINGS, write_animation
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import output_format
from inkglass.ink.drawing import DRAWING_ENDINGS
from inkglass.ink.export.settings import PlotterSettings
from inkglass.ink.styles import Style
from inkglass.ink.view import View
from inkglass.limits import check_animation, check_output_size

if TYPE_CHECKING:
    from inkglass.ink.export.plotter import PlotStatistics
    from inkglass.ink.surface.surface import Surface

_STILL_SIZE, _MOVING_SIZE, _USUAL_FRAMES = 1600, 800, 60
_FILMS = (".gif", ".mp4")


def portrait_endings(frames: int | None, plotter: bool) -> tuple[str, ...]:
    """Those that these choices allow, with the default first."""
    if frames is None:
        plot_endings = tuple(dict.fromkeys([".svg", *DRAWING_ENDINGS]))
        return plot_endings if plotter else (*DRAWING_ENDINGS, *_FILMS)
    if plotter:
        raise InkglassError("a plot cannot be animated: drop --frames or --plotter")
    return ANIMATION_ENDINGS


def check_portrait(
    paths: Sequence[PathLike], size: int | None, frames: int | None, plotter: bool
) -> list[PathLike]:
    """Refuse what cannot be written, before any work. Returns the paths that are animations."""
    check_output_size(_STILL_SIZE if size is None else size)
    films = []
    for path in paths:
        ending = output_format(path, portrait_endings(frames, plotter))
        if ending in _FILMS or frames is not None:
            check_animation(
                ending, _USUAL_FRAMES if frames is None else frames, size or _MOVING_SIZE
            )
            films.append(path)
    return films


def save_portrait(
    surface: "Surface",
    paths: Sequence[PathLike],
    view: View | None = None,
    style: str | Path | Style = "pen",
    *,
    seed: int = 0,
    size: int | None = None,
    frames: int | None = None,
    plot: PlotterSettings | None = None,
) -> "PlotStatistics | None":
    """Draw once and write each of `paths`. With `plot` they are for a pen plotter.

    `size` defaults to 1600 for a still and 800 for an animation. `frames` makes every file a
    turning animation; a ``.gif`` or ``.mp4`` has 60 frames without it.
    """
    view, films = view or View(), check_portrait(paths, size, frames, plot is not None)
    stills = [path for path in paths if path not in films]
    statistics = None
    progress.stage("Drawing")
    if plot:
        drawing = inkglass.draw_for_plotter(surface, view, style, plot, seed=seed)
        for path in stills:
            statistics = inkglass.write_plot(drawing, path, plot, size or _STILL_SIZE)
    elif stills:
        drawing = inkglass.draw_portrait(surface, view, style, seed=seed)
        for path in stills:
            drawing.save(path, size or _STILL_SIZE)
    for path in films:
        views = inkglass.turning_views(surface, view, frames or _USUAL_FRAMES)
        drawings = (inkglass.draw_portrait(surface, each, style, seed=seed) for each in views)
        write_animation((each.to_image(size or _MOVING_SIZE) for each in drawings), path)
    return statistics
