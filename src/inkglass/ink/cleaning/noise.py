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

_BAND_ROUNDS = (1, 3, 9, 27)
_WHITE_NOISE_IN_BAND = (0.62, 0.3, 0.17, 0.1)
_SAMPLES = 1500


def remove_spikes(shell: Shell) -> Shell:
    """Put back each vertex that stands far out from its ring, and far more than is usual."""
    if len(shell.vertices) < 2000:  # In a coarse mesh, that is the point of a horn.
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


def measure_noise(shell: Shell) -> float:
    """The standard deviation of the vertices about a smooth surface.

    Cubic patches are fitted at a sample of places. The smoothest places tell, since the rest also
    hold detail. A sensor errs along its line of sight, so the noisiest direction counts.
    """
    around = shell.neighbours
    centres = np.flatnonzero(around.counts > 4)
    if len(centres) < 1000:
        return 0.0
    centres = centres[:: max(1, len(centres) // _SAMPLES)]
    patches = centres[:, None]
    for _ in range(2):
        steps = np.arange(7) % around.counts[patches][..., None]
        patches = around.indices[around.starts[patches][..., None] + steps].reshape(
            len(centres), -1
        )
    patches = np.sort(patches, axis=1)
    fresh = np.diff(patches.astype(int), prepend=-1) > 0
    # The noise is left out of the places along the patch, where it would be fitted.
    calm = shell.moved(around.smooth(shell.vertices, 2))
    normals = rows(unit(around.smooth(calm.normals)), centres).astype(float)
    east = unit(np.cross(normals, [0.48, 0.6, 0.64]))
    offsets = rows(shell.vertices, patches) - calm.vertices[centres, None]
    radii = length(offsets).mean(axis=1, keepdims=True) + 1e-20
    u, v, heights = (
        dot(offsets, axis[:, None]) for axis in (east, np.cross(normals, east), normals)
    )
    u, v = u / radii, v / radii
    terms = [u**0, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v]
    basis, heights = np.stack(terms, axis=1) * fresh[:, None], heights * fresh
    gram = basis @ basis.transpose(0, 2, 1) + 1e-9 * np.eye(len(terms))
    fitted = np.linalg.solve(gram, basis @ heights[..., None]).transpose(0, 2, 1) @ basis
    freedom = fresh.sum(axis=1) - len(terms)
    errors = length(heights - fitted[:, 0]) / np.sqrt(np.maximum(freedom, 1))
    normals, errors = normals[freedom > 4], errors[freedom > 4]
    facing = np.abs(normals[:: len(normals) // 40 + 1] @ normals.T) > 0.75
    lower_quartiles = [np.quantile(errors[each], 0.25) for each in facing if each.mean() > 0.12]
    return float(max(lower_quartiles, default=0)) / 0.75


def _bands(around: Neighbours, values: Floats) -> Iterator[Floats]:
    """The detail in `values`, from fine to coarse. Averaging twice over undoes the shrinkage."""
    for rounds in _BAND_ROUNDS:
        detail = values - around.smooth(values, rounds)
        detail -= around.smooth(detail, rounds)
        values = values - detail
        yield detail


def denoise(shell: Shell, noise: float, strength: float, from_sensor: bool) -> Shell:
    """Remove `strength` times white noise of deviation `noise`.

    A sensor's noise is also blotchy, so there each band's noise is measured in its calmest places.
    """
    around, vertices = shell.neighbours, shell.vertices.copy()
    step = float(np.median(shell.lengths[::7]))
    if not strength or noise < QUIET * step:
        return shell
    normals = unit(around.smooth(shell.moved(around.smooth(vertices, 3)).normals, 2))
    bands = _bands(shell.sliding, shell.vertices)
    for detail, rounds, share in zip(bands, _BAND_ROUNDS, _WHITE_NOISE_IN_BAND, strict=True):
        energy = around.smooth(dot(detail, normals) ** 2, 2 + rounds) + 1e-30
        level = noise * share
        if from_sensor:
            level = max(
                level, min(BLOTCH * noise, 1.2 * float(np.quantile(energy[::5], 0.3)) ** 0.5)
            )
        if DEBUG:
            print(
                f"   band {rounds} white {noise * share:.5f} level {level:.5f} q",
                np.sqrt(np.quantile(energy, [0.1, 0.3, 0.5, 0.9])).round(5),
            )
        loss = 1 / (1 + (energy / (K * strength * level) ** 2) ** 2)
        vertices -= detail * around.smooth(loss, 1 + rounds // 2)[:, None]
    return shell.moved(vertices)


QUIET = 0.012
K = 2.2
BLOTCH = 2.0
DEBUG = False
