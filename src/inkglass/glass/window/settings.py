"""How a window is lit, seen and saved."""

from typing import Literal

from pydantic import Field

from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import output_format
from inkglass.limits import MAX_FRAMES, MAX_OUTPUT_SIDE, check_animation
from inkglass.settings import Settings

WINDOW_ENDINGS = (
    ".png", ".jpg", ".jpeg", ".svg", ".panel", ".html", ".glb", ".gif", ".webp", ".mp4",
)  # fmt: skip
Finish = Literal["lead", "black", "silver", "copper"]
Device = Literal["cpu", "gpu"]
USUAL_FINISH: dict[str, Finish] = {"came": "lead", "foil": "black"}
_LARGEST_WHOLE_WINDOW = 4096  # and the largest texture that every browser and phone takes
_LARGEST_SIZES = {".html": _LARGEST_WHOLE_WINDOW, ".glb": _LARGEST_WHOLE_WINDOW, ".webp": 16_383}


class Lighting(Settings):
    environment: str = "daylight"
    """daylight, garden, sunset, lightbox, night, or an equirectangular .hdr file or photo."""
    sun_azimuth: float | None = Field(default=None, ge=-90, le=90)
    """Degrees to the right of straight behind the window. Default: the environment's own."""
    sun_elevation: float | None = Field(default=None, ge=-90, le=90)
    """Degrees above the horizon. Default: the environment's own."""
    yaw: float = Field(default=0, ge=-60, le=60)
    """Degrees by which the viewer stands to the right."""
    pitch: float = Field(default=0, ge=-60, le=60)
    """Degrees by which the viewer looks from above."""
    exposure: float = Field(default=0, ge=-6, le=6)
    """Stops brighter or darker."""
    bloom: float = Field(default=1, ge=0, le=5)
    """How much bright glass glows over its neighbours; 0 is none."""
    finish: Finish | None = None
    """The metal's colour. Default: lead for came, black patina for foil."""
    gloss: float = Field(default=1, ge=0, le=1)
    """How much the metal shines; 0 is wholly dull."""
    surround: float = Field(default=0.45, ge=0, le=1)
    """How bright the scene is around a shaped panel; 0 is black."""


class OutputSettings(Settings):
    size: int | None = Field(default=None, ge=1, le=MAX_OUTPUT_SIDE)
    """The longer side in pixels. Default: 2048; 1440 for a page, and 800 for an animation."""
    frames: int | None = Field(default=None, ge=1, le=MAX_FRAMES)
    """Frames in an animation of the sun and the viewpoint. Default: 60, or a still for .webp."""
    device: Device = "cpu"
    """Where to light the window. gpu needs the gpu extra and an OpenGL 3.3 driver."""

    def resolved(self, path: PathLike) -> tuple[str, int, int | None]:
        """The ending, the size, and the frames if it is an animation, for this file."""
        ending = output_format(path, WINDOW_ENDINGS)
        frames = {".gif": self.frames or 60, ".mp4": self.frames or 60, ".webp": self.frames}.get(
            ending
        )
        size = self.size or (800 if frames else 1440 if ending == ".html" else 2048)
        largest = _LARGEST_WHOLE_WINDOW if frames else _LARGEST_SIZES.get(ending, size)
        if size > largest:
            raise InkglassError(f"size can be at most {largest} for a {ending} file")
        if frames:
            check_animation(ending, frames, size)
        return ending, size, frames
