"""A surface seen through a camera: the quantities that depend on the view, at each vertex.

Radial curvature and its derivative follow DeCarlo et al. (2003), as in equations 1 to 4 of the
paper. With w the unit tangent towards the eye, theta the eye's angle from the normal and tau the
geodesic torsion along w, Dw kr = C(w, w, w) - 2 tau^2 cot(theta). Where kr = 0, -tau^2 is the
Gaussian curvature.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.camera import Camera, project
from inkglass.ink.surface.occlusion import hidden
from inkglass.ink.surface.surface import Surface
from inkglass.ink.view import View
from inkglass.jit import kernel

# A smooth contour lies among facets that face both ways, so it is tested from just above them.
_LIFT = 0.0015
_ADVANCE = 0.004


@dataclass(frozen=True, eq=False)
class Sight:
    """What line types and shaders are given. Each array is (V,) float32."""

    surface: Surface
    camera: Camera
    facing: Floats
    """The cosine between the normal and the direction to the eye."""
    radial: Floats
    """Radial curvature, kr."""
    radial_slope: Floats
    """Its derivative towards the eye, Dw kr."""
    first_share: Floats
    second_share: Floats
    """The components of w along the two principal directions."""

    @classmethod
    def of(cls, surface: Surface, view: View) -> Self:
        camera = Camera.framing(view, surface.profile)
        table = surface.once(_planar_table)
        fields = np.empty((5, table.shape[1]), np.float32)
        x, y, z, w = camera.eye
        _measure(table, x, y, z, w, fields)
        return cls(surface, camera, *fields)

    @cached_property
    def projected(self) -> Floats:
        """(V, 3) page x, page y and nearness."""
        return self.camera.project(self.surface.mesh.vertices)

    def sees(self, positions: Floats, normals: Floats, allowance: float = 0) -> Mask:
        """Whether each of (P, 3) points on the surface is visible, or covered by no more than
        `allowance` model sizes."""
        lifted = self.camera.project(positions + np.float32(_LIFT) * normals)
        lifted[:, 2] += _ADVANCE + allowance
        on_page = np.array([[1], [-1], [self.camera.scale]], np.float32) / self.camera.scale
        turning = np.eye(4, dtype=np.float32)
        turning[:3, :3] = on_page * self.camera.camera_from_model
        page_normals = project(normals, turning)
        return ~hidden(self.projected, self.surface.topology.faces, lifted, page_normals)


def _planar_table(surface: Surface) -> Floats:
    shape = surface.curvature
    columns = shape.normals, shape.first_direction, shape.second_direction
    table = np.hstack([surface.mesh.vertices, *columns, shape.principal, shape.derivative])
    return np.ascontiguousarray(table.T)


@kernel
def _measure(
    table: Floats, eye_x: float, eye_y: float, eye_z: float, eye_w: float, fields: Floats
) -> None:
    one, two, three, tiny = np.float32(1), np.float32(2), np.float32(3), np.float32(1e-12)
    for i in range(table.shape[1]):
        x, y = eye_x - eye_w * table[0, i], eye_y - eye_w * table[1, i]
        z = eye_z - eye_w * table[2, i]
        up = x * table[3, i] + y * table[4, i] + z * table[5, i]
        u = x * table[6, i] + y * table[7, i] + z * table[8, i]
        v = x * table[9, i] + y * table[10, i] + z * table[11, i]
        inverse = one / np.sqrt(u * u + v * v + tiny)
        facing = up / np.sqrt(u * u + v * v + up * up + tiny)
        u, v = u * inverse, v * inverse
        k1, k2 = table[12, i], table[13, i]
        torsion = (k1 - k2) * u * v
        cubic = u * u * (u * table[14, i] + three * v * table[15, i])
        cubic += v * v * (three * u * table[16, i] + v * table[17, i])
        fields[0, i] = facing
        fields[1, i] = k1 * u * u + k2 * v * v
        fields[2, i] = cubic - two * torsion * torsion * up * inverse
        fields[3, i], fields[4, i] = u, v
