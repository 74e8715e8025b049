"""A view as matrices: model space to the page."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.vectors import dot, row, turn
from inkglass.ink.view import View
from inkglass.jit import kernel

PAGE_FILL = 0.92  # the rest is margin
_NEAREST = 0.02  # of the distance to the target


@dataclass(frozen=True, eq=False)
class Camera:
    """Camera space has x to the right, y up and z towards the eye."""

    camera_from_model: Floats
    """(3, 3) rotation."""
    page_from_model: Floats
    """(4, 4) projection to page x, page y and nearness."""
    eye: Floats
    """(4,) homogeneous, in model space. An orthographic eye is a direction."""
    scale: float
    """Page units per model size, at the target."""
    page: tuple[float, float]

    @classmethod
    def framing(cls, view: View, profile: Floats) -> Self:
        """`profile` is (N, 2): radii about the y axis and heights that enclose the model.

        Fitting that solid of revolution keeps the scale steady while the model turns.
        """
        roll, pitch, yaw = map(math.radians, (view.roll, view.pitch, view.yaw))
        rotation = turn(2, -roll) @ turn(0, -pitch) @ turn(1, -yaw)
        page = min(1.0, view.aspect), min(1.0, 1 / view.aspect)
        convergence = 1 / view.distance if view.distance else 0.0
        scale = view.zoom * (
            1 / view.span if view.span else _fitting_scale(rotation, profile, page, convergence)
        )
        moved, x, y = np.eye(4), page[0] / 2, page[1] / 2
        moved[:3, :3], moved[:3, 3] = rotation, -rotation.dot(view.target)
        lens: list[list[float]] = [
            [scale, 0, -x * convergence, x],
            [0, -scale, -y * convergence, y],
            [0, 0, 1, 0],
            [0, 0, -convergence, 1],
        ]
        eye = [*(rotation[2] + np.multiply(convergence, view.target)), convergence]
        single = np.float32
        projection = np.dot(lens, moved).astype(single)
        return cls(rotation.astype(single), projection, np.array(eye, single), scale, page)

    def project(self, positions: Floats) -> Floats:
        """(N, 3) model positions as page x, page y and nearness; NaN behind the eye."""
        return project(positions, self.page_from_model)

    def page_points(self, positions: Floats) -> Floats:
        """(N, 2). A stroke may stray behind the eye; it then runs off the page."""
        x, y, _ = project(positions, self.page_from_model, 1 / _NEAREST).T
        return np.column_stack([x, y])


def looking_along(towards_eye: Floats) -> Floats:
    """(4, 4) a rotation, for `project`, that takes this unit direction to +z."""
    x, y, z = towards_eye
    matrix = np.eye(4, dtype=np.float32)
    pitch, yaw = math.atan2(y, math.hypot(x, z)), math.atan2(-x, z)
    matrix[:3, :3] = turn(0, -pitch) @ turn(1, -yaw)
    return matrix


def _fitting_scale(
    rotation: Floats, profile: Floats, page: tuple[float, float], convergence: float
) -> float:
    radii, heights = profile.T
    rows = zip(rotation[:2].tolist(), page, strict=True)
    reach = profile.dot(
        np.array([(math.hypot(x, z) / side, abs(y) / side) for (x, y, z), side in rows]).T
    )
    if convergence:
        reach /= np.maximum(1 - convergence * np.hypot(radii, heights), 0.3)[:, None]
    return PAGE_FILL / (2 * float(reach.max()))


def project(positions: Floats, matrix: Floats, scale_behind: float = math.nan) -> Floats:
    projected = np.empty((len(positions), 3), np.float32)
    flat = np.ascontiguousarray(positions, np.float32).reshape(-1)
    _project(flat, matrix, scale_behind, projected.reshape(-1))
    return projected


@kernel
def _project(positions: Floats, matrix: Floats, scale_behind: float, projected: Floats) -> None:
    # Rows held in registers, and flat arrays, let the loop vectorise.
    to_x, to_y, to_z, to_w = row(matrix, 0), row(matrix, 1), row(matrix, 2), row(matrix, 3)
    x, y, z, w = matrix[0, 3], matrix[1, 3], matrix[2, 3], matrix[3, 3]
    for i in range(len(positions) // 3):
        position = positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]
        divisor = dot(to_w, position) + w
        inverse = np.float32(1) / divisor if divisor > _NEAREST else np.float32(scale_behind)
        projected[3 * i] = (dot(to_x, position) + x) * inverse
        projected[3 * i + 1] = (dot(to_y, position) + y) * inverse
        projected[3 * i + 2] = (dot(to_z, position) + z) * inverse
