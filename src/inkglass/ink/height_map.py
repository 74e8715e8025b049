"""Triangles as a picture of their heights: a depth buffer."""

import math

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.jit import kernel


def height_map(
    corners: Floats,
    faces: Ints,
    shape: tuple[int, int],
    values: Floats | None = None,
    reach: float = math.inf,
) -> tuple[Floats, Floats]:
    """The top surface's height at each pixel, or -inf, and its (V,) `values` there, or NaN.

    `corners` (V, 3) are column, row and height. Heights beyond `reach` either way are left out.
    """
    heights, picture = np.full(shape, -np.inf, np.float32), np.full(shape, np.nan, np.float32)
    values = np.zeros(0, np.float32) if values is None else np.ascontiguousarray(values, np.float32)
    corners = np.ascontiguousarray(corners, np.float32)
    pixels = np.empty((len(corners), 2), np.uint32)
    faces = np.ascontiguousarray(faces).view(np.uint32)
    _fill(corners, pixels, faces, values, np.float32(reach), heights, picture)
    return heights, picture


@kernel
def _fill(
    corners: Floats,
    pixels: Ints,
    faces: Ints,
    values: Floats,
    reach: np.float32,
    heights: Floats,
    picture: Floats,
) -> None:
    one, slack = np.uint64(1), np.float32(1e-4)
    for k in range(2):
        last = np.float32(heights.shape[1 - k])
        for corner in range(len(corners)):
            after = corners[corner, k] + np.float32(1)  # truncates to the first pixel past it
            pixels[corner, k] = np.uint32(min(after, last)) if after > 0 else np.uint32(0)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        left = np.uint64(min(pixels[a, 0], pixels[b, 0], pixels[c, 0]))
        right = np.uint64(max(pixels[a, 0], pixels[b, 0], pixels[c, 0]))
        i = np.uint64(min(pixels[a, 1], pixels[b, 1], pixels[c, 1]))
        bottom = np.uint64(max(pixels[a, 1], pixels[b, 1], pixels[c, 1]))
        if (right - left) * (bottom - i) == 0:
            continue
        x, y, z = corners[a, 0], corners[a, 1], corners[a, 2]
        bx, by, bz = corners[b, 0] - x, corners[b, 1] - y, corners[b, 2] - z
        cx, cy, cz = corners[c, 0] - x, corners[c, 1] - y, corners[c, 2] - z
        inverse, j = np.float32(1) / (bx * cy - by * cx), left
        while i < bottom:
            px, py = np.float32(j) - x, np.float32(i) - y
            u, v = (px * cy - py * cx) * inverse, (bx * py - by * px) * inverse
            height = z + u * bz + v * cz
            on_top = (u >= -slack) & (v >= -slack) & (u + v <= np.float32(1) + slack)
            on_top &= (height > heights[i, j]) & (abs(height) < reach)
            heights[i, j] = height if on_top else heights[i, j]
            if len(values) and on_top:
                picture[i, j] = (
                    values[a] + u * (values[b] - values[a]) + v * (values[c] - values[a])
                )
            i, j = (i, j + one) if j + one < right else (i + one, left)
