"""Normals, principal curvatures and the derivative of curvature.

The curvature tensor is the gradient of the normal, and its derivative is the gradient of that
(Rusinkiewicz 2004). He fits both per face and averages; we fit them per vertex, by least squares
over its ring, which needs no frame changes between faces and vertices. Normals use Max's weights
(1999), which are exact on a sphere. Convex curvature is positive.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.ink.surface.topology import Topology
from inkglass.ink.vectors import Vector, cross, dot, minus, row, units
from inkglass.jit import device, kernel
from inkglass.threads import map_in_threads

_BATCH = 6_000  # vertices


@dataclass(frozen=True, eq=False)
class Curvature:
    """Per vertex, in float32."""

    normals: Floats
    """(V, 3) unit, outward."""
    principal: Floats
    """(V, 2): k1 >= k2."""
    first_direction: Floats
    second_direction: Floats
    """(V, 3) each: the unit directions of k1 and k2. Their cross product is the normal."""
    derivative: Floats
    """(V, 4): C(1,1,1), C(1,1,2), C(1,2,2) and C(2,2,2) in those directions."""


def vertex_normals(vertices: Floats, faces: Ints) -> Floats:
    normals = np.zeros_like(vertices)
    normals[:, 2] = 1e-12  # a vertex with no area still needs a direction
    _add_corner_normals(vertices, faces, normals)
    return units(normals)


def gradient_weights(vertices: Floats, topology: Topology, normals: Floats) -> Floats:
    """(R, 3), a row per entry of the rings: a field's gradient at a vertex is the sum of these
    times the field's differences to its neighbours."""
    weights = np.empty((len(topology.rings), 3), np.float32)
    _at_each_vertex(_fit_gradients, topology, vertices, normals, weights)
    return weights


def gradient(values: Floats, topology: Topology, weights: Floats) -> Floats:
    """The (V, 3) tangent gradient of (V,) float32 values."""
    gradients = np.empty((len(values), 3), np.float32)
    _apply_gradient(topology.ring_starts, topology.rings, weights, values, gradients)
    return gradients


def estimate_curvature(normals: Floats, topology: Topology, weights: Floats) -> Curvature:
    count = len(normals)
    principal, derivative = np.empty((count, 2), np.float32), np.empty((count, 4), np.float32)
    first, second = np.empty((2, count, 3), np.float32)
    _at_each_vertex(_fit_curvature, topology, weights, normals, principal, first, second)
    _at_each_vertex(_fit_derivative, topology, weights, principal, first, second, derivative)
    return Curvature(normals, principal, first, second, derivative)


def _at_each_vertex(fit: Callable[..., None], topology: Topology, *arrays: Floats) -> None:
    count = len(topology.spacing)

    def fit_some(begin: int) -> None:
        fit(begin, min(begin + _BATCH, count), topology.ring_starts, topology.rings, *arrays)

    map_in_threads(fit_some, range(0, count, _BATCH))


@kernel
def _add_corner_normals(vertices: Floats, faces: Ints, normals: Floats) -> None:
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ab = minus(row(vertices, b), row(vertices, a))
        bc = minus(row(vertices, c), row(vertices, b))
        ca = minus(row(vertices, a), row(vertices, c))
        normal = cross(ab, bc)
        ab2, bc2, ca2 = dot(ab, ab), dot(bc, bc), dot(ca, ca)
        if min(ab2, bc2, ca2) > 1e-15:
            at_a, at_b, at_c = 1 / (ab2 * ca2), 1 / (ab2 * bc2), 1 / (bc2 * ca2)
            for k in range(3):
                normals[a, k] += normal[k] * at_a
                normals[b, k] += normal[k] * at_b
                normals[c, k] += normal[k] * at_c


@device
def _tangents(normal: Vector) -> tuple[Vector, Vector]:
    """Square to each other and of one length, which need not be 1."""
    x, y, z = normal
    u = (-y, x, np.float32(0)) if abs(z) < 0.7 else (np.float32(0), -z, y)
    return u, cross(normal, u)


@kernel
def _fit_gradients(
    begin: int,
    end: int,
    starts: Ints,
    rings: Ints,
    vertices: Floats,
    normals: Floats,
    weights: Floats,
) -> None:
    zero, one = np.float32(0), np.float32(1)
    for vertex in range(np.uint64(begin), np.uint64(end)):
        u, v = _tangents(row(normals, vertex))
        uu = uv = vv = zero
        for at in range(starts[vertex], starts[vertex + np.uint64(1)]):
            edge = minus(row(vertices, rings[at]), row(vertices, vertex))
            du, dv = dot(edge, u), dot(edge, v)
            weights[at, 0], weights[at, 1] = du, dv
            uu, uv, vv = uu + du * du, uv + du * dv, vv + dv * dv
        # A ring that lies along one line says nothing about the slope across it.
        damping = np.float32(1e-4) * (uu + vv) + np.float32(1e-16)
        uu, vv = uu + damping, vv + damping
        inverse = one / (uu * vv - uv * uv)
        for at in range(starts[vertex], starts[vertex + np.uint64(1)]):
            du, dv = weights[at, 0], weights[at, 1]
            along_u, along_v = (vv * du - uv * dv) * inverse, (uu * dv - uv * du) * inverse
            for k in range(3):
                weights[at, k] = along_u * u[k] + along_v * v[k]


@kernel
def _apply_gradient(
    starts: Ints, rings: Ints, weights: Floats, values: Floats, gradients: Floats
) -> None:
    for vertex in range(len(values)):
        x = y = z = np.float32(0)
        for at in range(starts[vertex], starts[vertex + 1]):
            rise = values[rings[at]] - values[vertex]
            x, y, z = (
                x + rise * weights[at, 0],
                y + rise * weights[at, 1],
                z + rise * weights[at, 2],
            )
        gradients[vertex, 0], gradients[vertex, 1], gradients[vertex, 2] = x, y, z


@kernel
def _fit_curvature(
    begin: int,
    end: int,
    starts: Ints,
    rings: Ints,
    weights: Floats,
    normals: Floats,
    principal: Floats,
    first: Floats,
    second: Floats,
) -> None:
    zero, half = np.float32(0), np.float32(0.5)
    for vertex in range(np.uint64(begin), np.uint64(end)):
        u, v = _tangents(row(normals, vertex))
        uu = uv = vv = zero
        for at in range(starts[vertex], starts[vertex + np.uint64(1)]):
            other, weight = row(normals, rings[at]), row(weights, at)
            turn_u, turn_v, wu, wv = dot(other, u), dot(other, v), dot(weight, u), dot(weight, v)
            uu, vv = uu + turn_u * wu, vv + turn_v * wv
            uv += half * (turn_u * wv + turn_v * wu)
        scale = np.float32(1) / dot(u, u)
        mean, skew = half * (uu + vv), half * (uu - vv)
        radius = np.sqrt(skew * skew + uv * uv)
        principal[vertex, 0], principal[vertex, 1] = (
            (mean + radius) * scale,
            (mean - radius) * scale,
        )
        cos, sin = (skew + radius + np.float32(1e-9), uv) if skew >= 0 else (uv, radius - skew)
        norm = np.sqrt(scale / (cos * cos + sin * sin))
        for k in range(3):
            first[vertex, k] = (cos * u[k] + sin * v[k]) * norm
            second[vertex, k] = (cos * v[k] - sin * u[k]) * norm


@kernel
def _fit_derivative(
    begin: int,
    end: int,
    starts: Ints,
    rings: Ints,
    weights: Floats,
    principal: Floats,
    first: Floats,
    second: Floats,
    derivative: Floats,
) -> None:
    for vertex in range(np.uint64(begin), np.uint64(end)):
        u, v = row(first, vertex), row(second, vertex)
        uuu = uuv = uvv = vvv = np.float32(0)
        for at in range(starts[vertex], starts[vertex + np.uint64(1)]):
            other, weight = rings[at], row(weights, at)
            # Turn the neighbour's tensor into this frame; its k2 part is the same all round.
            cos, sin = dot(row(first, other), u), dot(row(first, other), v)
            k2 = principal[other, 1]
            excess = (principal[other, 0] - k2) / (cos * cos + sin * sin + np.float32(1e-12))
            uu = k2 + excess * cos * cos - principal[vertex, 0]
            vv = k2 + excess * sin * sin - principal[vertex, 1]
            twice_uv = np.float32(2) * excess * cos * sin
            wu, wv = dot(weight, u), dot(weight, v)
            uuu, vvv = uuu + uu * wu, vvv + vv * wv
            uuv, uvv = uuv + uu * wv + twice_uv * wu, uvv + vv * wu + twice_uv * wv
        derivative[vertex, 0], derivative[vertex, 1] = uuu, uuv / 3
        derivative[vertex, 2], derivative[vertex, 3] = uvv / 3, vvv
