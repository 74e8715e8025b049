"""Measuring a scan's noise and removing that much, while keeping what stands out from it.

The surface is split into bands of detail, an octave apart, by repeated averaging over the mesh.
In each band, every place is scaled by a Wiener gain from its own energy against the noise's, as
in locally adaptive wavelet shrinkage (Mihcak and others 1999). Cheeks lose every band that is
mostly noise; an eyelid keeps them. A clean mesh measures no noise, and so does not move.
"""

from collections.abc import Iterator

import numpy as np

from inkglass.arrays import Floats
from inkglass.ink.cleaning.shell import Shell, dot, length, rows, unit
from inkglass.ink.cleaning.topology import Neighbours

_BAND_ROUNDS = (1, 3, 9, 27, 81)
_WHITE_NOISE_IN_BAND = (0.54, 0.33, 0.2, 0.12, 0.07)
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
        offsets = length(shell.vertices - means)
        spikes = np.flatnonzero(inner & (offsets > 6 * np.median(offsets)))
        steps = np.arange(6) % around.counts[spikes, None]
        rings = rows(shell.vertices, around.indices[around.starts[spikes, None] + steps])
        radii = np.median(length(rings - np.median(rings, axis=1, keepdims=True)), axis=1)
        spikes = spikes[offsets[spikes] > 2 * radii]
        if not len(spikes):
            break
        vertices = shell.vertices.copy()
        vertices[spikes] = means[spikes]
        shell = shell.moved(vertices)
    return shell


def _bands(around: Neighbours, values: Floats) -> Iterator[Floats]:
    """The detail in `values`, from fine to coarse. Averaging twice over undoes the shrinkage."""
    for rounds in _BAND_ROUNDS:
        detail = values - around.smooth(values, rounds)
        detail -= around.smooth(detail, rounds)
        values = values - detail
        yield detail


def _calm_normals(shell: Shell) -> Floats:
    around = shell.neighbours
    return unit(around.smooth(shell.moved(around.smooth(shell.vertices, 3)).normals, 2))


def measure_noise(shell: Shell) -> Floats:
    """The (3, 3) covariance of white noise in the vertices.

    Noise is strongest in the finest band, and shape grows with each coarser one, so a difference of
    the first two holds noise alone. A sensor errs along its line of sight, which shows in how that
    difference varies with the normal.
    """
    if len(shell.vertices) < _FEWEST_VERTICES:
        return np.zeros((3, 3))
    normals, bands = _calm_normals(shell), _bands(shell.sliding, shell.vertices)
    excess = dot(next(bands), normals) ** 2 - _SHAPE_LEAK * dot(next(bands), normals) ** 2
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
    """Remove `strength` times the noise that is measured.

    A sensor's noise is also blotchy, so there each band's noise is measured in its calmest places.
    """
    if not strength:
        return shell
    covariance = measure_noise(shell)
    noise = float(np.sqrt(np.linalg.eigvalsh(covariance)[-1]))
    step = float(np.median(shell.lengths[::7]))
    if DEBUG:
        print(
            "  noise",
            np.sqrt(np.linalg.eigvalsh(covariance).clip(0)).round(5),
            round(noise / step, 3),
        )
    if noise < _QUIET * step and not from_sensor:
        return shell
    around, vertices, normals = shell.neighbours, shell.vertices.copy(), _calm_normals(shell)
    across = np.sqrt(np.maximum(dot(normals @ covariance, normals), (P["floor"] * noise) ** 2))
    spacing = (
        np.bincount(shell.heads, shell.moved(around.smooth(vertices, 3)).lengths) / around.counts
    )
    blotch = 0.0
    bands = _bands(shell.sliding, shell.vertices)
    for rounds, share in zip(_BAND_ROUNDS, _WHITE_NOISE_IN_BAND, strict=True):
        bumpiness = shell.size / (rounds * spacing**2)
        if rounds > 27 and max(share * noise, blotch) * np.quantile(bumpiness, 0.9) < P["stop"]:
            break
        detail = next(bands)
        energy = around.smooth(dot(detail, normals) ** 2, min(P["win"] + rounds, 30)) + 1e-30
        level = across * share
        if from_sensor:
            calm = 1.2 * float(np.quantile(energy[::5], 0.3)) ** 0.5
            blotch = max(blotch, P["blotch"] * calm) if rounds == 1 else blotch
            level = np.maximum(level, min(blotch, calm))
        margin = P["K"] * np.clip(level * bumpiness / P["w0"], P["lo"], P["hi"]) ** P["e"]
        loss = 1 / (1 + (energy / (margin * strength * level + 1e-12) ** 2) ** P["p"])
        vertices -= detail * around.smooth(loss, min(1 + rounds // 2, 15))[:, None]
    return shell.moved(vertices)


P = dict(floor=0.4, stop=0.5, win=6, blotch=2.5, K=2.2, w0=1, lo=0.1, hi=4, e=0.25, p=2)
DEBUG = False
