"""Arithmetic on rows of vectors, and on single 3-vectors inside kernels."""

import math
from typing import Any

import numpy as np

from inkglass.arrays import Floats
from inkglass.jit import device

Vector = tuple[Any, Any, Any]


def dots(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i->...", first, second)
    return products


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(dots(vectors, vectors))


def units(vectors: Floats) -> Floats:
    return vectors / np.maximum(lengths(vectors), 1e-20)[..., None]


def turn(axis: int, radians: float) -> Floats:
    """Axes turned anticlockwise about one of themselves."""
    axes, a, b = np.zeros((3, 3)), (axis + 1) % 3, (axis + 2) % 3
    axes[axis, axis] = 1
    axes[a, a] = axes[b, b] = math.cos(radians)
    axes[a, b], axes[b, a] = math.sin(radians), -math.sin(radians)
    return axes


def ease(values: Floats, zero_at: float | Floats, one_at: float | Floats) -> Floats:
    """The smooth step from 0 to 1."""
    ramp = np.clip((values - zero_at) * (1 / (one_at - zero_at)), 0, 1)
    eased: Floats = ramp * ramp * (3 - 2 * ramp)
    return eased


@device
def row(array: Floats, index: Any) -> Vector:
    return array[index, 0], array[index, 1], array[index, 2]


@device
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@device
def dot(a: Vector, b: Vector) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@device
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
