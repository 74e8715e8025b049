"""``inkglass demo``."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import inkglass
from inkglass import progress
from inkglass.cli.terminal import say, showing_progress
from inkglass.files.outputs import unused_name

_POSES = {"pen": 18, "engraving": -15, "pencil": 10, "lines": 22}  # style and yaw


def demo(*, output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None) -> None:
    """Make sample portraits and windows, with no input and no download.

    Args:
        output: The folder to write to. Without it, a new one called inkglass-demo.
    """
    from inkglass.demo.photos import CREDITS, sample_photos
    from inkglass.demo.scanner import scan_head, write_abs

    folder = output or unused_name(Path(), "inkglass-demo", "")
    with showing_progress():
        progress.stage("Sculpting and scanning a head")
        scan = scan_head()
        write_abs(scan, folder / "head.abs.gz")
        surface = inkglass.prepare_surface(scan)
        for style, yaw in progress.track(_POSES.items(), "Drawing portraits"):
            drawing = inkglass.draw_portrait(surface, inkglass.View(yaw=yaw), style)
            drawing.save(folder / f"portrait-{style}.png", 1600)
        for name, photo in sample_photos().items():
            inkglass.save_window(inkglass.design_panel(photo), folder / f"window-{name}.png")
    for name, credit in CREDITS.items():
        say(f"{name} photo: {credit}")
    print(folder)
