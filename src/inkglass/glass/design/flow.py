"""Which way lines want to run: along the subject's own grain, or with the designed background."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Floats
from inkglass.glass.design.backgrounds import Background
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.cuts import Ground
from inkglass.glass.design.scene import Scene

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
    dx, dy = (cv2.Sobel(colours, cv2.CV_32F, *o, scale=1 / 8 / _CELL) for o in ((1, 0), (0, 1)))
    # The structure tensor, as the edges' direction at twice its angle, and their energy.
    tensor = np.dstack(
        [p.sum(axis=2) for p in (dy * dy - dx * dx, -2 * dx * dy, dx * dx + dy * dy)]
    )
    tensor /= np.sqrt(tensor[..., 2:]) + 0.3
    smooth = cv2.GaussianBlur(tensor, (0, 0), 3) + cv2.blur(tensor, (21, 21))
    size = np.hypot(smooth[..., :1], smooth[..., 1:2]) + 0.1 * smooth[..., 2:] + 1e-6

    places = np.asarray(np.arange(width) + 1j * np.arange(height)[:, None] + 0.5 + 0.5j) * _CELL
    centre = complex(np.average(places, weights=subject + 1e-6))
    level, _, energy = tensor[cv2.dilate(subject, np.ones((5, 5))) == 0].sum(axis=0)
    upright = level < -0.15 * energy and energy > 0.1 * subject.size
    tilt = 1.3 if upright else 0.05 if level > 0.3 * energy else 0.35
    phase = np.random.default_rng(seed).uniform(0, 2 * np.pi)
    background = Background(style, canvas.size, centre, np.exp(-1j * tilt), phase)
    angles = 2 * background.directions(places)

    hinge_length = _HINGE_SHARE * float(canvas.size.min())
    own, designed = (
        Ground(np.dstack([field, dx, dy]).astype(np.float32), _CELL, hinge_length)
        for field in (smooth[..., :2] / size, np.dstack([np.cos(angles), np.sin(angles)]))
    )
    return Flow(background, (own, designed), _obstacles(scene, canvas))


def still_flow(size: Floats, obstacles: Floats) -> Flow:
    """No direction is preferred."""
    ground = Ground(np.zeros((1, 1, 8), np.float32), _CELL, _HINGE_SHARE * float(size.min()))
    return Flow(Background("flowing", size, 0, 1, 0), (ground, ground), obstacles)


def _obstacles(scene: Scene, canvas: Canvas) -> Floats:
    points = [(spot.x, spot.y) for spot in scene.spots]
    step = max(1, round(canvas.pixels(7)))
    inner = cv2.erode(scene.pets.unbroken.view(np.uint8), np.ones((step + 1, step + 1)))
    points += [(x * step, y * step) for y, x in np.argwhere(inner[::step, ::step]).tolist()]
    for face in scene.faces:
        steps = np.linspace(0, 1, 2 + int(face.width / canvas.pixels(14)))
        points += [
            face.at(0.5 + (across - 0.5) * (0.66 - 0.3 * down), 0.17 + 0.65 * down)
            for across in steps
            for down in steps
        ]
    return np.asarray(np.reshape(points, (-1, 2)) * canvas.pixel)
