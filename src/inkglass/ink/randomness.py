"""Randomness that is a function of a stroke's id or place, so that it is the same in every view."""

import numpy as np

from inkglass.arrays import Floats, Ints


def draws(ids: Ints, seed: int, count: int) -> Floats:
    """(count, N) float32 from 0 to 1, fixed by each id and the seed (the SplitMix64 mixer)."""
    streams = (np.arange(count, dtype=np.uint64) + np.uint64(seed % 2**32 * 64 + 1))[:, None]
    bits = ids.astype(np.uint64) * np.uint64(0xD1342543DE82EF95)
    bits = bits + streams * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits >> np.uint64(40), np.float32) / np.float32(1 << 24)


def waves(positions: Floats, wavelength: float, seed: int) -> Floats:
    """(P,) smooth noise in space, from -1 to 1."""
    random = np.random.default_rng(seed % 2**32)
    directions = np.linalg.qr(random.normal(size=(3, 3)))[0] * (0.6, 1.0, 1.7)
    phases = random.uniform(0, 2 * np.pi, (3, 1))
    angles = (directions.T * (2 * np.pi / wavelength)).astype(np.float32) @ positions.T
    noise: Floats = np.sin(angles + phases.astype(np.float32)).mean(axis=0)
    return noise
