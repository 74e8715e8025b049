"""A panel baked into maps, which is all that relighting reads."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from inkglass import progress
from inkglass.arrays import Bytes
from inkglass.errors import InkglassError
from inkglass.glass.window import cpu
from inkglass.glass.window.optics import Rig
from inkglass.glass.window.rig import Box, Shot, build_rig, glow_rig, sun_angles
from inkglass.glass.window.scenes import Scene, load_scene
from inkglass.glass.window.settings import Device, Finish, Lighting

PixelBox = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the whole picture."""


@dataclass(frozen=True, eq=False)
class Window:
    colour: Bytes
    """(H, W, 4): the square root of the red, green and blue transmittance, then the opacity.
    Under metal, the last is its polish."""
    surface: Bytes
    """(H, W, 4): the normal's x and y, each as 128 + 127 sign(n) sqrt|n|, then the share of the
    pixel that metal covers, and the share that the panel covers."""
    size: tuple[int, int]
    """The width and height of the whole picture, of which the maps hold `box`."""
    box: PixelBox
    finish: Finish
    overview: "Window | None"
    """The whole panel, small. Bloom comes from it, and so is the same at any size or tile."""

    def render(
        self, lighting: Lighting | None = None, device: Device = "cpu", box: PixelBox | None = None
    ) -> Image.Image:
        """The lit picture, or the part of it in `box`, which by default is the window's own."""
        if device == "gpu":
            from inkglass.glass.window.gpu import draw
        else:
            draw = cpu.draw
        return draw(*self.shots(lighting or Lighting(), box))

    def animate(
        self, lighting: Lighting, frames: int, device: Device = "cpu"
    ) -> Iterator[Image.Image]:
        """One loop, in which the sun crosses the window and back while the viewer circles."""
        if frames < 1:
            raise InkglassError(f"frames must be 1 or more, not {frames}")
        azimuth, elevation = sun_angles(lighting, load_scene(lighting.environment))
        for frame in progress.track(range(frames), "Lighting frames"):
            sin, cos = np.sin(2 * np.pi * frame / frames), np.cos(2 * np.pi * frame / frames)
            moved = lighting.replace(
                sun_azimuth=np.clip(azimuth + 14 * (1 - cos), -90, 90),
                sun_elevation=np.clip(elevation - 4 + 4 * sin, -90, 90),
                yaw=np.clip(lighting.yaw + 5 * sin, -60, 60),
                pitch=np.clip(lighting.pitch + 5 * cos, -60, 60),
            )
            yield self.render(moved, device)

    def shots(self, lighting: Lighting, box: PixelBox | None = None) -> tuple[Shot, Shot]:
        """What a back end needs to draw the picture, and the small one that becomes its bloom."""
        scene = load_scene(lighting.environment)
        rig = build_rig(lighting, scene, self.size, self.finish)
        small = self.overview or self
        small_rig = glow_rig(build_rig(lighting, scene, small.size, self.finish))
        return self._shot(rig, scene, box or self.box), small._shot(small_rig, scene, small.box)

    def _shot(self, rig: Rig, scene: Scene, box: PixelBox) -> Shot:
        left, top, right, bottom = box
        boxes = centred(self.box, self.size), centred(box, self.size)
        return Shot(rig, scene, self.colour, self.surface, *boxes, right - left, bottom - top)


def centred(box: PixelBox, size: tuple[int, int]) -> Box:
    """Pixels to the units of `optics`."""
    left, top, right, bottom = box
    longer = max(size)
    corner = (left - size[0] / 2) / longer, (top - size[1] / 2) / longer
    return *corner, (right - left) / longer, (bottom - top) / longer
