"""Measuring a scan's noise and removing that much, while keeping what stands out from it.

The surface is split into bands of detail, an octave apart, by repeated averaging over the mesh.
In each band, every place is scaled by a Wiener gain from its own energy against the noise's, as
in locally adaptive wavelet shrinkage (Mihcak and others 1999). Cheeks lose every band that is
mostly noise; an eyelid keeps them. A clean mesh measures no noise, and so does not move.
"""

from collections.abc import Iterator

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.cleaning.shell import Shell, rows
from inkglass.ink.half_edges import Neighbours
from inkglass.ink.vectors import dots, lengths, units

_BAND_ROUNDS = (1, 3, 9, 27, 81)
_WHITE_NOISE_IN_BAND = (0.57, 0.36, 0.2, 0.12, 0.07)
_MARGIN = 2.25  # How far above the noise a detail must stand to be half kept.
_HARMLESS_CURVATURE = 0.5  # Per model size.
_ONE_WAY = 0.35  # Noise counts as along one axis if the next has less than this share of it.
_BLOTCHINESS = 1.8
_BLOTCH_SIZE = 0.011  # Of the model. Finer detail that covers all of it is noise.
_SHAPE_LEAK = 0.4
_QUIET = 0.015  # Of an edge's length.
_FEWEST_VERTICES = 2000
_SAMPLES = 3000


def remove_spikes(shell: Shell) -> Shell:
    """Put back each vertex that stands far out from its ring, and far more than is usual."""
    if len(shell.vertices) < _FEWEST_VERTICES:  # In a coarse mesh, that is the point of a horn.
        return shell
    around, inner = shell.neighbours, ~shell.touching(shell.twins < 0)
    for _ in range(3):
        means = around.smooth(shell.vertices, step=1)
        offsets = lengths(shell.vertices - means)
        spikes = np.flatnonzero(inner & (offsets > 6 * np.median(offsets)))
        steps = np.arange(6) % around.counts[spikes, None]
        rings = rows(shell.vertices, around.indices[around.starts[spikes, None] + steps])
        radii = np.median(lengths(rings - np.median(rings, axis=1, keepdims=True)), axis=1)
        spikes = spikes[offsets[spikes] > 2 * radii]
        if not len(spikes):
            break
        vertices = shell.vertices.copy()
        vertices[spikes] = means[spikes]
        shell = shell.moved(vertices)
    return shell


def remove_terraces(shell: Shell, noiseless: bool) -> Shell:
    """Smooth a range image whose depths were rounded, moving none by more than it may have been.

    Noise breaks terraces up, and then it is better to leave both to `denoise`.
    """
    z = shell.vertices[:, 2]
    level_share = float(np.mean(z[shell.faces[::5, 0]] == z[shell.faces[::5, 1]]))
    levels, level = np.unique(z, return_inverse=True)
    if level_share < (0.2 if noiseless else 0.7) or len(levels) < 8:
        return shell
    gaps = np.diff(levels)
    slack = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))[level] / 2
    rounds, smooth = round(min(0.5 / (1.01 - level_share) ** 2, 24)), z
    for _ in range(8):
        smooth = np.clip(shell.sliding.smooth(smooth, rounds), z - slack, z + slack)
    return shell.moved(
        np.column_stack([shell.vertices[:, :2], shell.sliding.smooth(smooth, rounds // 2)])
    )


def _bands(around: Neighbours, values: Floats) -> Iterator[Floats]:
    """The detail in `values`, from fine to coarse. Averaging twice over undoes the shrinkage."""
    for rounds in _BAND_ROUNDS:
        detail = values - around.smooth(values, rounds)
        detail -= around.smooth(detail, rounds)
        values = values - detail
        yield detail


def _calm_normals(shell: Shell) -> Floats:
    around = shell.neighbours
    return units(around.smooth(shell.moved(around.smooth(shell.vertices, 3)).normals, 2))


def measure_noise(shell: Shell) -> Floats:
    """The (3, 3) covariance of white noise in the vertices.

    Noise is strongest in the finest band, and shape grows with each coarser one, so a difference of
    the first two holds noise alone. A sensor errs along its line of sight, which shows in how that
    difference varies with the normal.
    """
    if len(shell.vertices) < _FEWEST_VERTICES:
        return np.zeros((3, 3))
    normals, bands = _calm_normals(shell), _bands(shell.sliding, shell.vertices)
    excess = dots(next(bands), normals) ** 2 - _SHAPE_LEAK * dots(next(bands), normals) ** 2
    excess /= _WHITE_NOISE_IN_BAND[0] ** 2 - _SHAPE_LEAK * _WHITE_NOISE_IN_BAND[1] ** 2
    sample = slice(None, None, len(normals) // _SAMPLES + 1)
    variances = shell.neighbours.smooth(excess, 8)[sample].astype(float)
    terms = (normals[sample, :, None] * normals[sample, None]).reshape(-1, 9).astype(float)
    fit, floor = np.zeros(9), 0.1 * np.median(np.abs(variances)) + 1e-30
    for _ in range(12):  # Least absolute deviations, so that sharp features do not count.
        weighted = terms.T / np.maximum(np.abs(terms @ fit - variances), floor)
        gram = weighted @ terms
        fit = np.linalg.solve(gram + 1e-3 * np.trace(gram) * np.eye(9), weighted @ variances)
    spreads, axes = np.linalg.eigh(fit.reshape(3, 3))
    covariance: Floats = axes * np.maximum(spreads, 0) @ axes.T
    return covariance


def denoise(shell: Shell, strength: float, from_sensor: bool) -> Shell:
    """Remove `strength` times the noise that is measured."""
    if not strength:
        return shell
    covariance = measure_noise(shell)
    variances, axes = np.linalg.eigh(covariance)
    noise = float(np.sqrt(max(variances[2], 0)))
    if not from_sensor:
        if noise < _QUIET * np.median(shell.lengths[::7]):
            return shell
        if variances[1] < _ONE_WAY**2 * variances[2]:
            return _denoise_along(shell, axes.astype(np.float32), strength * noise)
    return _denoise_across(shell, covariance, strength, from_sensor)


def _loss(around: Neighbours, energy: Floats, threshold: Floats | float, rounds: int) -> Floats:
    """The share of a band to remove: all of it where its energy is well below the threshold's."""
    ratios = np.minimum(energy / (threshold * threshold + 1e-30), 1e4)
    return around.smooth(1 / (1 + ratios * ratios * ratios), min(1 + rounds // 2, 15))


def _denoise_along(shell: Shell, axes: Floats, noise: float) -> Shell:
    """For noise along the last column of `axes` alone.

    The other two coordinates are then exact, and their detail predicts the third's wherever the
    surface slopes. Only what that local regression leaves over needs shrinking.
    """
    around, correction = shell.neighbours, np.zeros(len(shell.vertices), np.float32)
    bands = _bands(shell.sliding, shell.vertices @ axes)
    for rounds, share, margin in zip(
        _BAND_ROUNDS, _WHITE_NOISE_IN_BAND, (1, 1, 1, 0.65), strict=False
    ):
        (x, y, z), level, window = next(bands).T, share * noise, min(14 + rounds, 30)
        xx, xy, yy = around.smooth(np.stack([x * x, x * y, y * y], axis=1) / level**2, window).T
        xz, yz, zz = around.smooth(np.stack([x * z, y * z, z * z], axis=1) / level**2, window).T
        xx, yy = xx + 0.03, yy + 0.03
        determinant = np.maximum(xx * yy - xy * xy, 1e-4)
        from_x, from_y = (yy * xz - xy * yz) / determinant, (xx * yz - xy * xz) / determinant
        left_over = np.maximum(zz - from_x * xz - from_y * yz, 0)
        correction += (z - from_x * x - from_y * y) * _loss(
            around, left_over, margin * _MARGIN, rounds
        )
    return shell.moved(shell.vertices - np.outer(correction, axes[:, 2]))


def _denoise_across(shell: Shell, covariance: Floats, strength: float, from_sensor: bool) -> Shell:
    """A sensor's noise is also blotchy, so there each band's is measured in its calmest places."""
    around, vertices, normals = shell.neighbours, shell.vertices.copy(), _calm_normals(shell)
    white = np.sqrt(np.maximum(dots(normals @ covariance, normals), 0.04 * np.trace(covariance)))
    spacing = (
        np.bincount(shell.heads, shell.moved(around.smooth(vertices, 3)).lengths) / around.counts
    )
    blotch = 0.0
    bands = _bands(shell.sliding, shell.vertices)
    for rounds, share in zip(_BAND_ROUNDS, _WHITE_NOISE_IN_BAND, strict=True):
        # Noise matters by the curvature that it adds, which is greatest where vertices are dense.
        curvature_per_height = shell.size / (rounds * spacing**2 + 1e-20)
        level = white * share
        worst = np.quantile((np.maximum(level, blotch) * curvature_per_height)[::5], 0.9)
        if worst < _HARMLESS_CURVATURE and rounds > (3 if from_sensor else 27):
            break
        detail = next(bands)
        energy = around.smooth(dots(detail, normals) ** 2, min(6 + rounds, 30))
        if from_sensor:
            calm = 1.2 * float(np.quantile(energy[::5], 0.3)) ** 0.5
            if not blotch or np.median(spacing[::5]) * rounds**0.5 < _BLOTCH_SIZE * shell.size:
                blotch = max(blotch, _BLOTCHINESS * calm)
            level = np.maximum(level, min(blotch, calm))
        margin = _MARGIN * np.clip(level * curvature_per_height, 0.03, 4) ** 0.2
        vertices -= detail * _loss(around, energy, margin * strength * level, rounds)[:, None]
    return shell.moved(vertices)
