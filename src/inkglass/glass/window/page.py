"""One offline HTML file that relights a window with WebGL2."""

import base64
import html
import json
import zlib
from collections.abc import Callable
from string import Template
from typing import Any

import numpy as np

from inkglass.arrays import Bytes
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import writing
from inkglass.glass.window import rig
from inkglass.glass.window.scenes import SCENE_NAMES
from inkglass.glass.window.settings import Lighting
from inkglass.glass.window.shaders import shader_sources, web_file
from inkglass.glass.window.window import Window

Packer = Callable[[Bytes], Any]
"""From (H, W, 4) texels to whatever carries them to the browser."""
_IMPORT = 'import { Painter } from "./painter.js";'


def _packed(texels: Bytes) -> dict[str, Any]:
    """Each channel's steps, deflated. Browsers alter an image's bytes where its alpha is low."""
    steps = np.diff(texels.transpose(2, 0, 1).ravel(), prepend=np.uint8(0))
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    data = base64.b64encode(deflate.compress(steps.data) + deflate.flush()).decode()
    return {"width": texels.shape[1], "height": texels.shape[0], "data": data}


def optics_data() -> dict[str, Any]:
    """What ``new Painter`` takes in ``web/painter.js``. Dump these with ``default=float``."""
    return {
        "shaders": shader_sources("300 es"),
        "metals": rig.METALS,
        "eyeDistance": rig.EYE_DISTANCE,
        "glowWeights": rig.GLOW_WEIGHTS.tolist(),
    }


def maps_data(window: Window, pack: Packer = _packed) -> dict[str, Any]:
    """The two arguments of ``setMaps``."""
    return {
        name: {"colour_map": pack(each.colour), "surface_map": pack(each.surface)}
        for name, each in (("maps", window), ("smallMaps", window.overview or window))
    }


def setting_data(window: Window, lighting: Lighting, pack: Packer = _packed) -> dict[str, Any]:
    """The setting that ``paint`` takes, with its sun, and its maps for ``setScene``."""
    shot, small = window.shots(lighting)
    return {
        "maps": {"behind_map": pack(shot.scene.behind), "front_map": pack(shot.scene.front)},
        "sun": rig.sun_angles(lighting, shot.scene),
        "rig": shot.rig._asdict(),
        "smallRig": small.rig._asdict(),
    }


def write_page(window: Window, path: PathLike, lighting: Lighting, title: str) -> None:
    """The page opens with `lighting`, and offers the built-in environments beside it."""
    first = lighting.environment if lighting.environment in SCENE_NAMES else "your scene"
    others = lighting.replace(sun_azimuth=None, sun_elevation=None)
    settings = {first: setting_data(window, lighting)} | {
        name: setting_data(window, others.replace(environment=name))
        for name in SCENE_NAMES
        if name != first
    }
    data = maps_data(window) | {
        "optics": optics_data(),
        "settings": settings,
        "finish": lighting.finish or window.finish,
        "view": [lighting.yaw, lighting.pitch],
    }
    page = Template(web_file("page.html")).substitute(
        title=html.escape(title),
        data=json.dumps(data, default=float).replace("<", "\\u003c"),
        script=web_file("viewer.js").replace(_IMPORT, web_file("painter.js")),
    )
    with writing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")
