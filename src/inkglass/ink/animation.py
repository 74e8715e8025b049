"""A head that turns."""

import math
from collections.abc import Iterator

from inkglass import progress
from inkglass.ink.surface.surface import Surface
from inkglass.ink.view import View

_SWING_DEGREES = 30


def turning_views(surface: Surface, view: View, frames: int) -> Iterator[View]:
    """A loop that starts at `view`. A face, or a scan of one side, swings to and fro; any other
    object turns right round."""
    swings = surface.mesh.landmarks is not None or surface.one_sided
    for frame in progress.track(range(frames), "Drawing frames"):
        share = frame / frames
        turn = _SWING_DEGREES * math.sin(2 * math.pi * share) if swings else 360 * share
        yield view.replace(yaw=view.yaw + turn)
