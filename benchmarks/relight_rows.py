"""Relighting on the CPU, beside the same generated shader on Mesa's software OpenGL."""

import os
import warnings

from glass_rows import fitted
from timing import Row, median_ms

import inkglass
from inkglass.glass.window import gpu

FRAME_MS = 1000 / 30


def rows(photo):
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    with warnings.catch_warnings(action="ignore"):
        peer = f"The shader on {gpu.renderer().name.split()[0]}"
    window = inkglass.build_window(inkglass.design_panel(fitted(photo, (1920, 1080))), 1920)

    def frame_ms(lighting, device):
        """To a PIL image, with the sun in a new place each time."""
        return median_ms(lambda n: window.render(lighting.replace(sun_azimuth=n), device), 15)

    for name, lighting in {
        "before bloom": inkglass.Lighting(bloom=0),
        "with bloom": inkglass.Lighting(),
        "from the side": inkglass.Lighting(yaw=15),
    }.items():
        work, ours = f"Relight 1920x1080, {name}", frame_ms(lighting, "cpu")
        yield Row(work, ours, peer, frame_ms(lighting, "gpu"), 2)
        if not lighting.bloom:
            yield Row(work, ours, "30 frames a second", FRAME_MS, 1)
