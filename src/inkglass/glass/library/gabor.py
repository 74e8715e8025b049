"""Texture features from a bank of Gabor filters (Manjunath and Ma, 1996).

The features are the mean and the standard deviation of each filter's magnitude, at four scales and
six orientations. We depart by turning each vector so that its strongest orientation comes first,
because a sheet can be turned to follow any grain.
"""

from functools import lru_cache

import numpy as np

from inkglass.arrays import Floats, Ints

SCALES, ORIENTATIONS = 4, 6
_LOWEST, _HIGHEST = 0.05, 0.4  # cycles a pixel


@lru_cache(maxsize=4)
def _bank(height: int, width: int) -> Floats:
    """(SCALES, ORIENTATIONS, H, W) spectra whose half-peak contours touch."""
    ratio = (_HIGHEST / _LOWEST) ** (1 / (SCALES - 1))
    half_peak = 2 * np.log(2)
    radial = (ratio - 1) * _HIGHEST / ((ratio + 1) * np.sqrt(half_peak))
    tangential = np.tan(np.pi / (2 * ORIENTATIONS)) * np.sqrt(_HIGHEST**2 / half_peak - radial**2)
    scale = (ratio ** np.arange(SCALES))[:, None, None, None]
    angle = (np.pi / ORIENTATIONS * np.arange(ORIENTATIONS))[:, None, None]
    x, y = np.fft.fftfreq(width), np.fft.fftfreq(height)[:, None]
    along = (scale * (x * np.cos(angle) + y * np.sin(angle)) - _HIGHEST) / radial
    across = scale * (y * np.cos(angle) - x * np.sin(angle)) / tangential
    bank: Floats = np.exp(-np.minimum(along**2 + across**2, 60).astype(np.float32) / 2)
    bank[..., 0, 0] = 0
    return bank


def _magnitudes(grey: Floats) -> Floats:
    """(..., H, W) to (..., SCALES * ORIENTATIONS, H * W)."""
    spectra = np.fft.fft2(grey.astype(np.float32))[..., None, None, :, :] * _bank(*grey.shape[-2:])
    return np.abs(np.fft.ifft2(spectra)).reshape(*grey.shape[:-2], SCALES * ORIENTATIONS, -1)


def _turned(mean: Floats, deviation: Floats) -> Floats:
    features = np.stack([mean, deviation], axis=1).reshape(-1, 2 * SCALES, ORIENTATIONS)
    order = features.sum(axis=1).argmax(axis=1)[:, None, None] + np.arange(ORIENTATIONS)
    return np.take_along_axis(features, order % ORIENTATIONS, axis=2).reshape(len(mean), -1)


def swatch_features(greys: Floats) -> Floats:
    """(n, H, W) lightness to (n, 48) features."""
    magnitudes = _magnitudes(greys)
    return _turned(magnitudes.mean(axis=2), magnitudes.std(axis=2))


def region_features(grey: Floats, labels: Ints, count: int) -> Floats:
    """(count, 48) features of the regions of an (H, W) image. Negative labels are left out."""
    bins = np.maximum(labels.ravel() + 1, 0)
    area = np.maximum(np.bincount(bins, minlength=count + 1), 1)

    def means(values: Floats) -> Floats:
        return np.bincount(bins, values, count + 1) / area

    # Without its own mean, a region's outline is not taken for texture.
    flat = np.where(labels < 0, 0, grey - means(grey.ravel())[bins].reshape(grey.shape))
    magnitudes = _magnitudes(flat)
    mean = np.column_stack([means(band) for band in magnitudes])[1:]
    power = np.column_stack([means(band * band) for band in magnitudes])[1:]
    return _turned(mean, np.sqrt(np.maximum(power - mean**2, 0)))


def feature_distances(query: Floats, candidates: Floats) -> Floats:
    """The L1 distance, with each feature in units of its spread among those compared."""
    spread = np.vstack([query, candidates]).std(axis=0) + 1e-6
    return np.asarray((np.abs(candidates - query) / spread).sum(axis=1))
