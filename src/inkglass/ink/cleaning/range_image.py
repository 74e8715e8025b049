"""Triangles from a range image, with none across a jump in depth.

A spike or a flying pixel is a jump away from its neighbours, so it ends up in no triangle. The
hole that it leaves is filled later, like any other.
"""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask

STEEPEST_SLOPE = 5.0  # About 79 degrees from facing the sensor.
_NOISE_MARGIN = 6.0


def triangulate_grid(points: Floats) -> tuple[Ints, bool]:
    """(M, 3) indices into the flattened (rows, columns, 3) `points`, wound towards the sensor, and
    whether its rays fan out from the origin."""
    depth = np.where(np.isfinite(points.sum(axis=2)), points[..., 2], np.nan)
    spacing, mirrored, in_perspective = _sample_spacing(points)
    roughness = _median(np.abs(np.diff(depth[::4], 2)) / spacing[::4, 1:-1]) / 1.65
    allowed = spacing * max(STEEPEST_SLOPE, _NOISE_MARGIN * roughness)

    everything = slice(None, -1), slice(1, None)
    nw, ne, sw, se = ((row, column) for row in everything for column in everything)

    def joined(a: tuple[slice, slice], b: tuple[slice, slice], steps: float = 1) -> Mask:
        return np.asarray(np.abs(depth[a] - depth[b]) <= steps * allowed[a])

    top, bottom, left, right = joined(nw, ne), joined(sw, se), joined(nw, sw), joined(ne, se)
    falling = joined(nw, se, 1.4)
    rising = joined(sw, ne, 1.4) & ~falling
    index = np.arange(depth.size, dtype=np.int32).reshape(depth.shape)
    faces = np.concatenate(
        [
            np.stack([index[corner][whole] for corner in corners], axis=1)
            for corners, whole in (
                ((nw, sw, se), falling & left & bottom),
                ((nw, se, ne), falling & top & right),
                ((nw, sw, ne), rising & left & top),
                ((sw, se, ne), rising & bottom & right),
            )
        ]
    )
    return faces[:, ::-1] if mirrored else faces, in_perspective


def _sample_spacing(points: Floats) -> tuple[Floats, bool, bool]:
    """The distance between neighbouring rays at each sample; whether the grid is mirrored; and
    whether it is in perspective.

    Rays may fan out from the origin or run parallel. The truth makes their steps more even.
    """
    models: list[tuple[float, Floats, bool, bool]] = []
    for reach in np.abs(points[..., 2]), np.ones(points.shape[:2]):
        stride = 3 if len(points) > 100 else 1
        with np.errstate(all="ignore"):
            rays = (points[..., 0] + 1j * points[..., 1]) / reach
            across, down = np.diff(rays[::stride], axis=1), np.diff(rays[:, ::stride], axis=0)
            step = max(_median(np.abs(across)), _median(np.abs(down)))
            unevenness = np.abs(np.abs(across) / _median(np.abs(across)) - 1)
        usual = [_median(each.real) + 1j * _median(each.imag) for each in (across, down)]
        mirrored = (usual[1] * np.conj(usual[0])).imag > 0
        finite = unevenness[np.isfinite(unevenness)]
        spread = np.minimum(finite, 1).mean() if len(finite) else np.inf
        models.append((spread, step * reach + 1e-30, bool(mirrored), not models))
    return min(models, key=lambda model: model[0])[1:]


def _median(values: Floats) -> float:
    finite = values[np.isfinite(values)]
    return float(np.median(finite)) if len(finite) else 0.0
