"""The optics as a shader, through moderngl and with no window."""

import sys
import threading
import warnings
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from inkglass.arrays import Bytes
from inkglass.errors import InkglassError, InkglassWarning, missing_extra
from inkglass.glass.window.rig import GLOW_WEIGHTS, Shot
from inkglass.glass.window.shaders import shader_sources

_LOCK = threading.Lock()
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Renderer:
    """A context, its two programs, and the textures of the last picture drawn."""

    def __init__(self) -> None:
        try:
            import moderngl
        except ImportError:
            raise missing_extra("a GPU", "gpu") from None
        try:
            backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
            self.context: Any = moderngl.create_context(330, standalone=True, **backend)
        except Exception as error:  # moderngl raises the base class.
            raise InkglassError(
                f"no GPU with OpenGL 3.3 was found ({error}); use the cpu device"
            ) from None
        self.name = str(self.context.info["GL_RENDERER"])
        sources = shader_sources("330 core")
        self._window, self._blur = (
            self.context.vertex_array(self.context.program(sources["screen"], sources[name]), [])
            for name in ("window", "blur")
        )
        self._blur.program["weights"].write(GLOW_WEIGHTS.tobytes())
        self._textures: dict[str, tuple[Any, Any, Bytes | None]] = {}
        self.context.__exit__(None, None, None)  # so that any thread may enter it

    def _texture(self, role: str, size: tuple[int, ...], texels: Bytes | None = None) -> Any:
        """Kept between frames, so that relighting uploads nothing."""
        texture, target, held = self._textures.get(role, (None, None, None))
        if texture is None or texture.size != size or held is not texels:
            for old in filter(None, (target, texture)):
                old.release()
            texture = self.context.texture(size, 4, texels)
            texture.repeat_x = texture.repeat_y = False
            target = self.context.framebuffer([texture]) if texels is None else None
            self._textures[role] = texture, target, texels
        return texture

    def _run(self, screen: Any, role: str, size: tuple[int, int], **inputs: Any) -> Any:
        result = self._texture(role, size)
        for unit, (name, texture) in enumerate(inputs.items()):
            texture.use(unit)
            screen.program[name] = unit
        self._textures[role][1].use()
        screen.render(vertices=3)
        return result

    def _light(self, role: str, shot: Shot, glow: Any) -> Any:
        program = self._window.program
        for name, value in shot.rig._asdict().items():
            program[f"rig_{name}"] = value
        program["picture_box"], program["maps_box"] = shot.picture_box, shot.maps_box
        maps = {
            f"{name}_map": self._texture(f"{role} {name}", texels.shape[1::-1], texels)
            for name, texels in (
                ("colour", shot.colour),
                ("surface", shot.surface),
                ("behind", shot.scene.behind),
                ("front", shot.scene.front),
            )
        }
        return self._run(self._window, role, (shot.width, shot.height), **maps, glow_map=glow)

    def draw(self, shot: Shot, small: Shot) -> Image.Image:
        picture = np.empty((shot.height, shot.width, 4), np.uint8)
        with self.context:
            if max(*shot.colour.shape, *picture.shape) > self.context.info["GL_MAX_TEXTURE_SIZE"]:
                raise InkglassError(f"the window is too large for {self.name}; render it in tiles")
            glow = self._texture("no glow", (1, 1))
            if shot.rig.bloom > 0:
                glow = self._light("small", small, glow)
                for role, stride in (
                    ("across", (1 / small.width, 0)),
                    ("down", (0, 1 / small.height)),
                ):
                    self._blur.program["stride"] = stride
                    glow = self._run(self._blur, role, glow.size, glow_map=glow)
            self._light("picture", shot, glow).read_into(picture)
        return Image.frombytes("RGB", (shot.width, shot.height), picture.data, "raw", "RGBX")


@cache
def renderer() -> Renderer:
    made = Renderer()
    if any(word in made.name.lower() for word in _SOFTWARE):
        message = f"there is no GPU, so OpenGL runs in software ({made.name}); cpu is faster"
        warnings.warn(message, InkglassWarning, stacklevel=1)
    return made


def draw(shot: Shot, small: Shot) -> Image.Image:
    """As `cpu.draw`."""
    with _LOCK:
        return renderer().draw(shot, small)
