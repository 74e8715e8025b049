"""Label images: their connected regions, what each holds, and which ones touch."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkglass.arrays import Floats, Ints, Mask
from inkglass.jit import device, kernel


def connected(values: Floats | Ints, tolerance: float = 0.5) -> Ints:
    """Labels from 0 that join 4-neighbours whose (H, W[, C]) `values` are within `tolerance`."""
    labels: Ints = np.empty(values.shape[:2], np.int32)
    channels = np.ascontiguousarray(values, np.float32).reshape(labels.size, -1)
    _join_neighbours(channels, labels.shape[1], float(tolerance) ** 2, labels.reshape(-1))
    return labels


def renumbered(labels: Ints) -> Ints:
    """Non-negative labels without gaps in their numbers."""
    return (np.cumsum(np.bincount(labels.ravel()) > 0, dtype=np.int32) - 1)[labels]


def resize_labels(labels: Ints, width: int, height: int) -> Ints:
    if labels.shape == (height, width):
        return labels
    rows = (2 * np.arange(height) + 1) * labels.shape[0] // (2 * height)
    columns = (2 * np.arange(width) + 1) * labels.shape[1] // (2 * width)
    return np.asarray(labels[:, columns][rows])


def depth_within(mask: Mask, exactness: int = 5) -> Floats:
    """Each pixel's distance to the edge of the mask or the picture. An `exactness` of 3 is less."""
    depth = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, exactness)
    return np.asarray(depth[1:-1, 1:-1], np.float32)


def totals(labels: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """(regions, 1 + C): the pixel count of each region, then its sums of (H, W[, C]) `values`.

    There are at least `count` rows, for when the last regions are too small to own a pixel.
    """
    channels = np.ascontiguousarray(values, np.float32).reshape(labels.size, -1)
    sums = np.zeros((max(count, int(labels.max()) + 1), 1 + channels.shape[1]))
    _accumulate(np.ascontiguousarray(labels, np.int32).reshape(-1), channels, sums)
    return sums


def means(labels: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """(regions, C): the mean of (H, W[, C]) `values` in each region."""
    sums = totals(labels, values, count)
    return sums[:, 1:] / np.maximum(sums[:, :1], 1)


@dataclass(frozen=True)
class Borders:
    """Each pair of touching regions, once."""

    first: Ints
    second: Ints
    length: Floats
    """In pixel sides."""
    strength: Floats
    """The sum of an edge map along the border."""

    @staticmethod
    def of(labels: Ints, edges: Floats) -> "Borders":
        before, after = _straddling(labels)
        flat, edge = labels.ravel(), edges.ravel()
        strength = np.maximum(edge[before], edge[after])
        return Borders(flat[before], flat[after], np.ones(len(before)), strength)._pooled()

    def renamed(self, names: Ints) -> "Borders":
        """The borders that remain when region i becomes ``names[i]``."""
        return Borders(names[self.first], names[self.second], self.length, self.strength)._pooled()

    def _pooled(self) -> "Borders":
        low, high = np.minimum(self.first, self.second), np.maximum(self.first, self.second)
        apart = low != high
        keys, pair = np.unique((low.astype(np.int64) << 32 | high)[apart], return_inverse=True)
        length, strength = (np.bincount(pair, v[apart]) for v in (self.length, self.strength))
        return Borders(keys >> 32, keys & 0xFFFFFFFF, length.astype(float), strength.astype(float))


def _straddling(labels: Ints) -> tuple[Ints, Ints]:
    """The flat indices of the two pixels beside each pixel side that parts two regions."""
    flat, width = labels.ravel(), labels.shape[1]
    differs = flat[:-1] != flat[1:]
    differs[width - 1 :: width] = False
    beside, above = np.flatnonzero(differs), np.flatnonzero(flat[:-width] != flat[width:])
    return np.concatenate([beside, above]), np.concatenate([beside + 1, above + width])


def absorb_small(labels: Ints, colours: Floats, min_pixels: float) -> Ints:
    """Join each region under `min_pixels` to the neighbour nearest in colour, until none is."""
    sums = totals(labels, colours)
    before, after = _straddling(labels)
    pairs = np.stack([labels.ravel()[before], labels.ravel()[after]], axis=1).astype(np.int32)
    parent = np.arange(len(sums), dtype=np.int32)
    nearest, distance = np.empty_like(parent), np.empty(len(sums))
    _absorb(pairs, sums, float(min_pixels), parent, nearest, distance)
    return renumbered(parent)[labels]


@device
def _root(parent: Ints, item: Any) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return int(item)


@kernel
def _join_neighbours(values: Floats, width: int, tolerance_squared: float, parent: Ints) -> None:
    for row in range(len(values) // width):
        for column in range(width):
            pixel = row * width + column
            parent[pixel] = pixel
            for side in range(0 if column else 1, 2 if row else 1):
                other = pixel - (width if side else 1)
                distance = 0.0
                for channel in range(values.shape[1]):
                    step = values[pixel, channel] - values[other, channel]
                    distance += step * step
                if distance < tolerance_squared:
                    a, b = _root(parent, pixel), _root(parent, other)
                    parent[max(a, b)] = min(a, b)
    count = 0
    for pixel in range(len(parent)):  # A parent always comes first, so it has its label by now.
        if parent[pixel] == pixel:
            parent[pixel] = count
            count += 1
        else:
            parent[pixel] = parent[parent[pixel]]


@kernel
def _accumulate(labels: Ints, values: Floats, sums: Floats) -> None:
    for pixel in range(len(labels)):
        sums[labels[pixel], 0] += 1
        for channel in range(values.shape[1]):
            sums[labels[pixel], channel + 1] += values[pixel, channel]


@kernel
def _absorb(
    pairs: Ints, sums: Floats, min_pixels: float, parent: Ints, nearest: Ints, distance: Floats
) -> None:
    live, regions = len(pairs), len(parent)
    while live:
        for region in range(regions):
            distance[region] = np.inf
        kept = 0
        for pair in range(live):
            a, b = _root(parent, np.int64(pairs[pair, 0])), _root(parent, np.int64(pairs[pair, 1]))
            if a == b or min(sums[a, 0], sums[b, 0]) >= min_pixels:
                continue
            pairs[kept, 0], pairs[kept, 1] = a, b
            kept += 1
            apart = 0.0
            for channel in range(1, sums.shape[1]):
                step = sums[a, channel] / sums[a, 0] - sums[b, channel] / sums[b, 0]
                apart += step * step
            if apart < distance[a]:
                distance[a], nearest[a] = apart, b
            if apart < distance[b]:
                distance[b], nearest[b] = apart, a
        live = kept
        for a in range(regions):
            if distance[a] < np.inf and sums[a, 0] < min_pixels:
                b = _root(parent, np.int64(nearest[a]))
                if a != b:
                    parent[a] = b
                    for channel in range(sums.shape[1]):
                        sums[b, channel] += sums[a, channel]
    for region in range(regions):
        parent[region] = _root(parent, region)
