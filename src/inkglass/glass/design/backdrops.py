"""Coloured glass for ground that has no colour, behind a sitter or an emblem.

A grey street or blank paper makes dead glass, and a pale shirt or a white shield is lost in it.
"""

from dataclasses import replace

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask
from inkglass.glass.design.contours import unshaded
from inkglass.glass.design.drawings import disc
from inkglass.glass.design.retouching import flooded
from inkglass.glass.design.scene import Scene
from inkglass.glass.design.segmentation import to_luv

_DEEP = np.array([(36, 64, 104), (30, 84, 82), (108, 40, 54)], np.uint8)  # blue, teal, ruby
_PALE = np.array([(140, 180, 212), (156, 196, 170), (232, 192, 116)], np.uint8)  # sky, mint, amber
_DRAB, _ALIKE = 24.0, 30.0  # Luv units
_SITTER = 0.2  # of the shorter side: a smaller face is a figure in a landscape


def with_backdrop(scene: Scene) -> Scene:
    """A picture in black and white stays so, as does one whose ground has any colour of its own."""
    widest = max((face.width for face in scene.people if not face.loose), default=0)
    if scene.ink is None and widest < _SITTER * min(scene.subject.shape):
        return scene
    luv, within = to_luv(np.ascontiguousarray(scene.photo[::3, ::3])), scene.subject[::3, ::3]
    if scene.ink is not None:
        luv[scene.ink[::3, ::3]] = 0
    near = cv2.dilate((~within).view(np.uint8), disc(0.04 * np.sqrt(within.size))) > 0
    ground, edge = luv[~within], luv[within & near]
    if not len(edge) or _chroma(unshaded(luv)[~within]) > _DRAB or _chroma(luv[within]) < _DRAB:
        return scene
    # A flag or a sign means its white, unless its own shapes are lost in it.
    if scene.ink is not None and _share_like(np.median(ground, axis=0)[None], edge)[0] < 0.4:
        return scene
    choices = _DEEP if scene.ink is not None or np.median(edge[:, 0]) > 45 else _PALE
    clashes = _share_like(to_luv(choices[None])[0], edge) + 0.1 * np.arange(len(choices))
    return _with_ground(scene, ~scene.subject, choices[clashes.argmin()])


def _chroma(luv: Floats) -> float:
    """What the most colourful tenth of some (N, 3) colours reach."""
    return float(np.quantile(np.hypot(luv[:, 1], luv[:, 2]), 0.9))


def _share_like(colours: Floats, among: Floats) -> Floats:
    return np.asarray((np.linalg.norm(colours[:, None] - among, axis=2) < _ALIKE).mean(axis=1))


def _with_ground(scene: Scene, ground: Mask, colour: Bytes) -> Scene:
    """One region, which keeps a little of the photo's light and shade for its glass."""
    grey = cv2.cvtColor(scene.photo, cv2.COLOR_RGB2GRAY) + np.float32(120)
    shade = np.clip(grey / grey[ground].mean(), 0.7, 1.3)[..., None]
    dyed = np.minimum(shade * colour, 255).astype(np.uint8)
    photo = np.where(ground[..., None], dyed, scene.photo)
    return replace(flooded(scene, ground, colour), photo=photo)
