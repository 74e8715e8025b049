"""Merging neighbouring regions, cheapest first, down to a count.

The paper merges by histogram intersection (Swain and Ballard 1991). Our bins are soft, so that two
flat regions either side of a bin's edge still meet, and colour distance breaks ties.
"""

from collections.abc import Callable

import cv2
import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.glass.design.regions import Borders, renumbered, totals

Cost = Callable[[Floats, Borders], Floats]
"""From (regions, K) features that add up when regions merge, to the cost of each border."""

_BINS = 8
_LUV_LOW, _LUV_SPAN = np.array([0, -85, -135]), np.array([100, 260, 245])


def merge_down(
    features: Floats, borders: Borders, cost: Cost, count: int, least: float = 0
) -> Ints:
    """The new label of each region, when at most `count` remain and no border costs under `least`.

    Each round removes cheap borders that are the cheapest for the regions on both sides.
    """
    features = features.copy()
    names = np.arange(len(features))
    surplus = len(features) - count
    while len(borders.first):
        costs = cost(features, borders)
        batch = max(surplus // 2, surplus > 0, np.count_nonzero(costs < least))
        if not batch:
            break
        cheap = np.argsort(costs, kind="stable")[: min(batch, 1 + len(costs) // 6)]
        pairs = np.stack([borders.first[cheap], borders.second[cheap]], axis=1)
        earliest = np.zeros(pairs.size, bool)
        earliest[np.unique(pairs, return_index=True)[1]] = True
        kept, gone = pairs[earliest.reshape(-1, 2).all(axis=1)].T
        features[kept] += features[gone]
        step = np.arange(len(features))
        step[gone] = kept
        names, borders = step[names], borders.renamed(step)
        surplus -= len(gone)
    return renumbered(names)


def merge_by_histogram(labels: Ints, luv: Floats, count: int) -> Ints:
    """The paper's region simplification, on (H, W) labels and their (H, W, 3) Luv colours."""
    sums = totals(labels, luv)
    features = np.hstack([sums, _soft_histograms(labels, luv, len(sums))])
    borders = Borders.of(labels, np.zeros(labels.shape, np.float32))
    return merge_down(features, borders, _histogram_cost, count)[labels]


def _soft_histograms(labels: Ints, luv: Floats, regions: int) -> Floats:
    """(regions, bins): counts in bins twice as fine, blurred and then pooled."""
    fine = 2 * _BINS
    cell = np.clip((luv - _LUV_LOW) * (fine / _LUV_SPAN), 0, fine - 1).astype(np.intp)
    index = np.ravel_multi_index(
        (labels, *cv2.split(cell.astype(np.int32))), (regions, *[fine] * 3)
    )
    counts = np.bincount(index.ravel(), minlength=regions * fine**3).reshape(-1, fine, fine, fine)
    centres = np.clip(np.arange(fine) / 2 - 0.25, 0, _BINS - 1)
    share = np.maximum(0, 1 - np.abs(centres[:, None] - np.arange(_BINS)))
    pooled = np.einsum("rluv,la,ub,vc->rabc", counts, share, share, share, optimize=True)
    return np.asarray(pooled.reshape(regions, -1))


def _histogram_cost(features: Floats, borders: Borders) -> Floats:
    first, second = (
        f[:, 1:] / f[:, :1] for f in (features[borders.first], features[borders.second])
    )
    intersection = np.minimum(first[:, 3:], second[:, 3:]).sum(axis=1)
    return np.asarray(1 - intersection + 1e-4 * np.linalg.norm((first - second)[:, :3], axis=1))
