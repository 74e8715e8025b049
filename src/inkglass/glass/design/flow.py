"""Which way lines want to run: along the subject's own grain, or with the designed background."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Floats
from inkglass.glass.design.backgrounds import Background
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.cuts import Ground
from inkglass.glass.design.scene import Scene
from inkglass.glass.design.segmentation import slopes

_CELL = 3.0
_HINGE_SHARE = 0.75  # of the panel's shorter side


@dataclass(frozen=True)
class Flow:
    background: Background
    grounds: tuple[Ground, Ground]
    """For the subject, and for the background."""
    obstacles: Floats
    """(N, 2) points on eyes, noses and mouths, which no new seam may come near."""


def find_flow(scene: Scene, canvas: Canvas, style: str, seed: int) -> Flow:
    width, height = np.maximum(2, np.ceil(canvas.size / _CELL)).astype(int)
    colours, subject = (
        cv2.resize(image.astype(np.float32), (width, height), interpolation=cv2.INTER_AREA)
        for image in (scene.colours, scene.subject)
    )
    colours = cv2.GaussianBlur(colours, (3, 3), 0)
    dx, dy = slopes(np.asarray(colours, np.float32), 1 / 8 / _CELL)
    tensor = _structure(dx, dy)
    tensor /= np.sqrt(tensor[..., 2:]) + 0.3
    # Fur, feathers and seeds are finer than any piece, but they say which way the subject runs.
    grey = cv2.cvtColor(canvas.photo, cv2.COLOR_RGB2GRAY)
    fine = _structure(*(slope[..., None] for slope in slopes(np.asarray(grey, np.uint8), 1)))
    fine = np.asarray(cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA), np.float32)
    both = tensor + 2.5 * fine / (fine[..., 2:] + 300)
    smooth = cv2.GaussianBlur(both, (0, 0), 3) + 0.5 * cv2.blur(both, (21, 21))
    size = np.hypot(smooth[..., :1], smooth[..., 1:2]) + 0.1 * smooth[..., 2:] + 1e-6

    places = np.asarray(np.arange(width) + 1j * np.arange(height)[:, None] + 0.5 + 0.5j) * _CELL
    centre = complex(np.average(places, weights=subject + 1e-6))
    if scene.sun is not None:
        centre = complex(*(np.argwhere(scene.sun).mean(axis=0)[::-1] * canvas.pixel))
    level, _, energy = tensor[cv2.dilate(subject, np.ones((5, 5))) == 0].sum(axis=0)
    upright = level < -0.15 * energy and energy > 0.3 * subject.size
    if scene.rosette:  # It stands on a stalk, and its seams are spokes.
        outward = (places - scene.rosette.hub.place * canvas.pixel.mean()) ** 2
        upright, size = True, np.abs(outward)[..., None] / 2 + 1e-6
        smooth = np.dstack([outward.real, outward.imag])
    tilt = 1.3 if upright else 0.05 if level > 0.3 * energy else 0.35
    phase = np.random.default_rng(seed).uniform(0, 2 * np.pi)
    background = Background(style, canvas.size, centre, np.exp(-1j * tilt), phase)
    angles = 2 * background.directions(places)

    hinge_length = _HINGE_SHARE * float(canvas.size.min())
    own = Ground(np.dstack([smooth[..., :2] / size, dx, dy]).astype("f4"), _CELL, hinge_length)
    bow = own.bow if style == "flowing" else 0.0
    if scene.ink is not None:  # A straight seam passes for neither a crack nor a drawn line.
        own = own._replace(bow=0.0)
    cells = np.dstack([np.cos(angles), np.sin(angles), dx, dy]).astype("f4")
    designed = Ground(cells, _CELL, hinge_length, bow)
    return Flow(background, (own, designed), _obstacles(scene, canvas))


def _structure(dx: NDArray[Any], dy: NDArray[Any]) -> Floats:
    """From (H, W, C) gradients, the edges' direction at twice its angle, then their energy."""
    xx, xy, yy = (np.einsum("ijk,ijk->ij", *pair) for pair in ((dx, dx), (dx, dy), (dy, dy)))
    return np.asarray(cv2.merge([yy - xx, -2 * xy, xx + yy]), np.float32)


def still_flow(size: Floats, obstacles: Floats) -> Flow:
    """No direction is preferred."""
    ground = Ground(np.zeros((1, 1, 8), np.float32), _CELL, _HINGE_SHARE * float(size.min()))
    return Flow(Background("flowing", size, 0, 1, 0), (ground, ground), obstacles)


def _obstacles(scene: Scene, canvas: Canvas) -> Floats:
    rims = [spot.place + 0.7 * spot.radius * 1j**turn for spot in scene.spots for turn in range(4)]
    points = [(place.real, place.imag) for place in rims]
    step = max(1, round(canvas.pixels(7)))
    inner = cv2.erode(scene.unbroken.view(np.uint8), np.ones((step + 1, step + 1)))
    points += [(x * step, y * step) for y, x in np.argwhere(inner[::step, ::step]).tolist()]
    for face in scene.faces:
        steps = np.linspace(0, 1, 2 + int(face.width / canvas.pixels(14)))
        points += [
            face.at(0.5 + (across - 0.5) * (0.8 - 0.3 * down), 0.12 + 0.72 * down)
            for across in steps
            for down in steps
        ]
    return np.asarray(np.reshape(points, (-1, 2)) * canvas.pixel)
