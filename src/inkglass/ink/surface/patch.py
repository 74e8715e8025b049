"""A small square of a face seen from the front, as pictures of its depth, grooves and colour."""

import cv2
import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.height_map import height_map
from inkglass.ink.surface.mesh import Mesh

_PIXEL = 0.008  # eye spans
_DEEPEST = 0.8


def gaussian(
    image: Floats, sigmas: tuple[float, float], orders: tuple[int, int] = (0, 0)
) -> Floats:
    """A Gaussian blur, or its first or second derivative, along y and along x. Units are pixels."""

    def taps(sigma: float, order: int) -> Floats:
        x = np.arange(-round(4 * sigma), round(4 * sigma) + 1) / sigma
        bell = np.exp(-(x**2) / 2)
        weights = bell / bell.sum() * (1, x / sigma, (x**2 - 1) / sigma**2)[order]
        return np.asarray(weights - (order == 2) * weights.mean())

    along_y, along_x = map(taps, sigmas, orders)
    return np.asarray(cv2.sepFilter2D(image, -1, along_x, along_y, borderType=cv2.BORDER_REFLECT))


class Patch:
    """Lengths are in eye spans from `centre`, and x runs towards `outward`, which is 1 or -1."""

    def __init__(
        self, mesh: Mesh, centre: Floats, span: float, half_size: tuple[float, float], outward: int
    ) -> None:
        self.centre, self.span, self.outward, self._half_size = centre, span, outward, half_size
        corners = (self.local(mesh.vertices) + np.append(half_size, 0)) / [_PIXEL, _PIXEL, 1]
        columns, rows = (round(2 * half / _PIXEL) for half in half_size)
        lightness = np.zeros(len(corners)) if mesh.albedo is None else np.log(mesh.albedo + 0.01)
        depth, lightness = height_map(corners, mesh.faces, (rows, columns), lightness, _DEEPEST)
        known = np.isfinite(depth)
        self.depth, self.lightness = _filled(depth, known), _filled(lightness, known)
        self.grooves = gaussian(self.depth, (1.5, 3), (2, 0)) / _PIXEL**2
        self.dark_lines = gaussian(self.lightness, (2, 3), (2, 0)) * 300
        self._smooth_depth = gaussian(self.depth, (3.5, 3.5))

    def local(self, positions: Floats) -> Floats:
        return np.asarray((positions - self.centre) / self.span * [self.outward, 1, 1])

    def read(self, image: Floats, x: Floats, y: Floats) -> Floats:
        """Interpolate one of the patch's pictures. Beyond its edge, the edge goes on."""
        places = (np.stack(np.broadcast_arrays(x, y), axis=-1) + self._half_size) / _PIXEL
        places = np.clip(places, 0, np.array(image.shape[::-1]) - 1.001)
        (j, i), (u, v) = np.moveaxis(places.astype(int), -1, 0), np.moveaxis(places % 1, -1, 0)
        below, above = (image[row, j] * (1 - u) + image[row, j + 1] * u for row in (i, i + 1))
        return np.asarray(below + v * (above - below))

    def on_surface(self, x: Floats, y: Floats) -> Floats:
        """(N, 3) model positions."""
        local = np.column_stack([self.outward * x, y, self.read(self._smooth_depth, x, y)])
        return np.asarray(self.centre + local * self.span, np.float32)


def _filled(image: Floats, known: Mask) -> Floats:
    """With holes bridged by the values around them."""
    image = np.where(known, image, 0)
    if known.all():
        return image
    weights = known.astype(np.float32)
    sums, shares = (
        sum(gaussian(each, (sigma, sigma)) / sigma**3 for sigma in (1, 3, 9, 27))
        for each in (image, weights)
    )
    return np.where(known, image, sums / (shares + 1e-20))
