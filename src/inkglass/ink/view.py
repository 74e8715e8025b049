"""Where the camera stands, and how it maps the model onto the page."""

import math
from collections.abc import Sequence
from typing import Self

from pydantic import Field

from inkglass.errors import InkglassError
from inkglass.settings import Settings


class View(Settings):
    """A pose of the model before a camera on +z. Lengths are in model sizes."""

    yaw: float = 0.0
    """Degrees that the face turns to the viewer's right."""
    pitch: float = 0.0
    """Degrees that the face tips down."""
    roll: float = 0.0
    """Degrees that the picture turns anticlockwise."""
    zoom: float = Field(1.0, ge=0.05, le=50)
    """Magnification; at 1 the model fits the page at every yaw."""
    distance: float | None = Field(None, gt=0)
    """From the camera to the target, in model sizes, for perspective. Unset is orthographic."""
    target: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The point of the model in the middle of the page."""
    span: float | None = Field(None, gt=0)
    """Model sizes across the page's longer side, at the target. Unset fits the model."""
    aspect: float = Field(1.0, ge=0.1, le=10)
    """The page's width over its height."""

    @classmethod
    def looking(
        cls,
        eye: Sequence[float],
        target: Sequence[float] = (0, 0, 0),
        up: Sequence[float] = (0, 1, 0),
        fov: float | None = None,
    ) -> Self:
        """Any camera. `fov` is in degrees across the longer side; None is orthographic."""
        x, y, z = (float(a) - float(b) for a, b in zip(eye, target, strict=True))
        distance = math.hypot(x, y, z)
        if distance == 0 or not (fov is None or 0 < fov < 180):
            raise InkglassError("a camera needs an eye apart from its target, and a fov under 180")
        yaw, pitch = math.atan2(-x, z), math.asin(y / distance)
        up_across = up[0] * math.cos(yaw) + up[2] * math.sin(yaw)
        up_forward = up[2] * math.cos(yaw) - up[0] * math.sin(yaw)
        up_along = up[1] * math.cos(pitch) - up_forward * math.sin(pitch)
        return cls().replace(
            yaw=math.degrees(yaw),
            pitch=math.degrees(pitch),
            roll=math.degrees(math.atan2(up_across, up_along)),
            target=tuple(target),
            distance=distance if fov else None,
            span=2 * distance * math.tan(math.radians(fov) / 2) if fov else None,
        )
