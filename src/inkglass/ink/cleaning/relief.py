"""A shell as a picture of its heights, and that picture shaded for the face detector."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Mask
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.height_map import height_map
from inkglass.ink.vectors import units

_MOST_SAMPLES = 32_000  # OpenCV remaps no longer a row.


@dataclass(frozen=True, eq=False)
class Frame:
    """A place, a turn and a unit of length."""

    origin: Floats
    axes: Floats
    """(3, 3) rows: right, up, and towards the viewer."""
    scale: float

    def local(self, points: Floats) -> Floats:
        return (points - self.origin.astype(np.float32)) @ (self.axes.T / self.scale).astype(
            np.float32
        )

    def world(self, points: Floats) -> Floats:
        return self.origin + points @ self.axes * self.scale

    def then(self, origin: Floats, axes: Floats | None = None, scale: float = 1) -> "Frame":
        """The frame that these describe from within this one."""
        turned = self.axes if axes is None else axes @ self.axes
        return Frame(self.world(origin), turned, self.scale * scale)


def axes_facing(front: Floats, up: Floats) -> Floats:
    right = np.cross(up, front)
    axes = np.array([right, np.cross(front, right), front], float)
    return units(axes)


def axes_along(front: Floats) -> Floats:
    """Any axes with this front."""
    return axes_facing(front, np.eye(3)[np.abs(front).argmin()])


def blur(values: Floats, sigma_px: float) -> Floats:
    """A Gaussian mean that ignores NaN, and so reaches a little way into gaps."""
    known = np.isfinite(values)
    sums = cv2.GaussianBlur(np.where(known, values, 0).astype(np.float32), (0, 0), sigma_px)
    weights = cv2.GaussianBlur(known.astype(np.float32), (0, 0), sigma_px)
    return np.where(weights > 0.02, sums / np.maximum(weights, 0.02), np.nan)


@dataclass(frozen=True, eq=False)
class Relief:
    """An orthographic view, centred on a frame's origin and measured in its unit."""

    heights: Floats
    """(H, W), with row 0 on top and NaN where there is nothing."""
    tones: Floats | None
    """(H, W) sRGB grey from 0 to 1."""
    pixels_per_unit: float

    @staticmethod
    def of(
        shell: Shell,
        tones: Floats | None,
        frame: Frame,
        half_size: tuple[float, float],
        pixels_per_unit: float,
        reach: float = np.inf,
    ) -> "Relief":
        """Whatever lies more than `reach` before or behind the origin is left out."""
        columns, rows = (2 * int(half * pixels_per_unit) + 1 for half in half_size)
        screen = frame.local(shell.vertices)
        screen *= np.array([pixels_per_unit, -pixels_per_unit, 1], np.float32)
        screen += np.array([columns // 2, rows // 2, 0], np.float32)
        heights, picture = height_map(screen, shell.faces, (rows, columns), tones, reach)
        heights[np.isinf(heights)] = np.nan
        return Relief(heights, None if tones is None else picture, pixels_per_unit)

    @property
    def xs(self) -> Floats:
        columns = self.heights.shape[1]
        return np.asarray((np.arange(columns) - columns // 2) / self.pixels_per_unit)

    @property
    def ys(self) -> Floats:
        rows = len(self.heights)
        return np.asarray((rows // 2 - np.arange(rows)) / self.pixels_per_unit)

    def sample(self, image: Floats, x: Floats, y: Floats) -> Floats:
        """Interpolate an image of this size at places in the frame. NaN outside it."""
        columns = np.atleast_1d(x) * self.pixels_per_unit + image.shape[1] // 2
        rows = len(image) // 2 - np.atleast_1d(y) * self.pixels_per_unit
        places = np.stack(np.broadcast_arrays(columns, rows), axis=1).astype(np.float32)
        values = np.empty(len(places), np.float32)
        for start in range(0, len(places), _MOST_SAMPLES):
            part = slice(start, start + _MOST_SAMPLES)
            x, y = places[part].T[:, None]
            values[part] = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderValue=np.nan)[0]
        return values

    def pixels_at(self, points: Floats) -> Mask:
        """A picture of these (N, 3) points."""
        edges = [np.append(v, v[-1] + 1 / self.pixels_per_unit) for v in (-self.ys, self.xs)]
        return np.asarray(np.histogram2d(-points[:, 1], points[:, 0], edges)[0] > 0)

    def shaded(self) -> Bytes:
        """Lit from above the viewer, with hollows darkened as eyes and mouths are in a photo."""
        heights = blur(self.heights, 1) * np.float32(self.pixels_per_unit)
        down, across = np.gradient(heights)
        light = np.maximum(1 + down / 2, 0) / np.sqrt(1 + down * down + across * across)
        hollow = np.clip(0.15 * (blur(heights, 4) - heights), -0.25, 0.7)
        return np.asarray(np.fmax(180 * light * (1 - hollow), 0), np.uint8)

    def photo(self) -> Bytes | None:
        if self.tones is None:
            return None
        return np.nan_to_num(255 * blur(self.tones, 0.7), nan=128).astype(np.uint8)
