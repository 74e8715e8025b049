"""What to draw, and which way round, when there is no face."""

import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.ink.cleaning.relief import axes_facing, turn
from inkglass.ink.cleaning.shell import Shell, bounds, length, rows, unit
from inkglass.ink.cleaning.topology import find_parts

X, Y, Z = np.eye(3)
_LEAST_PART_SHARE = 0.02
_THREE_QUARTERS = np.radians(50)


def rank_parts(grid: Shell, shape: tuple[int, ...], keep: Mask | None = None) -> list[Mask]:
    """The large parts of a range image as masks of faces, the likeliest subject first.

    `grid` has one vertex for each cell. A subject is near, central, and not cut by the frame.
    """
    twins = (
        grid.twins
        if keep is None
        else np.where(np.repeat(keep, 3) & keep[grid.twins // 3], grid.twins, -1)
    )
    parts, _ = find_parts(grid.faces, twins.astype(np.int32))
    counts = np.bincount(parts)
    row, column = np.divmod(grid.faces[:, 0], shape[1])
    off_centre = np.hypot(row / shape[0] - 0.5, 1.3 * (column / shape[1] - 0.5))
    centrality = np.bincount(parts, np.exp(-((off_centre / 0.3) ** 2))) / counts
    at_frame = np.bincount(parts, (row < 3) | (column < 3) | (column > shape[1] - 5)) / np.sqrt(
        counts
    )
    # Farther parts are larger for the pixels that they cover.
    spacing = np.sqrt(np.bincount(parts, grid.areas * np.abs(grid.face_normals[:, 2])) / counts)
    merit = np.sqrt(counts) * centrality / (1 + at_frame) / (spacing + 1e-12) ** 2
    large = np.flatnonzero(counts >= _LEAST_PART_SHARE * counts.max())
    return [parts == part for part in large[np.argsort(-merit[large])][:4]]


def nearest_object(grid: Shell, shape: tuple[int, ...]) -> Mask:
    """The faces of a range image's subject, without the floor or the wall that it touches."""
    keep = rank_parts(grid, shape)[0]
    for _ in range(3):
        plane = _large_plane(grid, keep)
        if plane is None or (keep & ~plane).sum() < 0.03 * keep.sum():
            break
        keep = rank_parts(grid, shape, ~plane & keep)[0]
    # Pieces within the subject's bounds belong to it: an ear or a hand, cut off by a jump.
    low, high = bounds(grid.centres[keep])
    margin = 0.15 * (high - low).max()
    inside = ((grid.centres > low - margin) & (grid.centres < high + margin)).all(axis=1)
    parts, _ = find_parts(grid.faces, grid.twins)
    belonging: Mask = (np.bincount(parts, ~inside | keep) == 0)[parts]
    return keep | belonging


def _large_plane(grid: Shell, faces: Mask) -> Mask | None:
    """The faces in a plane that holds a third of these and spans them, by random consensus."""
    points = grid.centres[faces]
    points = points[:: len(points) // 2000 + 1]
    size = float(np.ptp(points, axis=0).max())
    a, b, c = rows(points, np.random.default_rng(0).integers(len(points), size=(3, 1500)))
    normals = unit(np.cross(b - a, c - a))
    offsets = (normals * a).sum(axis=1)
    near = (np.abs(points @ normals.T - offsets) < 0.006 * size) & (length(normals) > 0.5)
    # A floor is seen at a slant, so it takes fewer pixels than a wall.
    shares = near.mean(axis=0) * np.where(np.abs(normals[:, 2]) < 0.5, 3, 1)
    best = shares.argmax()
    if shares[best] < 0.3 or np.ptp(points[near[:, best]], axis=0).max() < 0.8 * size:
        return None
    return np.asarray(np.abs(grid.centres @ normals[best] - offsets[best]) < 0.015 * size)


def guess_axes(shell: Shell, up: Floats | None, front: Floats | None, machined: bool) -> Floats:
    """The file's y is up, unless the object plainly stands on a flat base at the bottom of z.

    It is seen from the file's front, unless that shows a machined part flat or an animal end on.
    """
    if up is None:
        options = [axis for axis in (Y, Z) if front is None or abs(axis @ front) < 0.5]
        bases = [_base_share(shell, axis) for axis in options]
        up = options[-1] if bases[-1] > max(0.02, 3 * bases[0]) else options[0]
    if front is not None:
        return axes_facing(front, up)
    axes = axes_facing(-Y * up[2] if abs(up[2]) > 0.5 else Z, up)
    if machined:
        return turn(0, np.radians(-25)) @ turn(1, np.radians(35)) @ axes
    local = shell.centres @ axes.T
    low, high = bounds(local)
    top = local[:, 1] > low[1] + 0.7 * (high - low)[1]
    if (high - low)[2] > 1.4 * (high - low)[0] and top.any():
        forwards = np.average(local[top, 2], weights=shell.areas[top] + 1e-20) > (low + high)[2] / 2
        return turn(1, _THREE_QUARTERS if forwards else np.pi - _THREE_QUARTERS) @ axes
    return axes


def _base_share(shell: Shell, up: Floats) -> float:
    heights = shell.centres @ up
    lowest = heights < heights.min() + 0.015 * np.ptp(heights)
    level = np.abs(shell.face_normals @ up) > 0.97
    return float(shell.areas[lowest & level].sum() / shell.areas.sum())
