"""``inkglass demo``."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import inkglass
from inkglass import progress
from inkglass.cli.terminal import say, showing_progress
from inkglass.files.outputs import unused_name

_POSES = {"pen": 15, "engraving": -12, "pencil": 8, "hatch": 12}  # style and yaw


def demo(*, output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None) -> None:
    """Make sample portraits and windows, with no input and no download.

    The scan and the photos are written too, to try other commands on.

    Args:
        output: The folder to write to. Without it, a new one called inkglass-demo.
    """
    from inkglass.demo.photos import CREDITS

    folder = output or unused_name(Path(), "inkglass-demo", "")
    # A process of its own, so that on a first run both pipelines compile at once.
    with showing_progress(), ProcessPoolExecutor(1, get_context("spawn")) as pool:
        windows = pool.submit(_make_windows, folder)
        _draw_portraits(folder)
        progress.stage("Making windows")
        windows.result()
    for name, credit in CREDITS.items():
        say(f"{name} photo: {credit}")
    print(folder)


def _draw_portraits(folder: Path) -> None:
    from inkglass.demo.scanner import scan_head, write_abs

    progress.stage("Sculpting and scanning a head")
    scan = scan_head()
    if not (folder / "head.abs.gz").exists():
        write_abs(scan, folder / "head.abs.gz")
    surface = inkglass.prepare_surface(scan)
    for style, yaw in progress.track(_POSES.items(), "Drawing portraits"):
        drawing = inkglass.draw_portrait(surface, inkglass.View(yaw=yaw), style)
        drawing.save(folder / f"portrait-{style}.png", 1600)


def _make_windows(folder: Path) -> None:
    from PIL import Image

    from inkglass.demo.photos import sample_photos
    from inkglass.files.images import write_image

    for name, photo in sample_photos().items():
        if not (folder / f"{name}.png").exists():  # it may be the user's own
            write_image(Image.fromarray(photo), folder / f"{name}.png")
        panel = inkglass.design_panel(photo)
        for ending in ".png", ".html":
            inkglass.save_window(panel, folder / f"window-{name}{ending}")
        inkglass.write_pattern(panel, folder / f"pattern-{name}.pdf")
