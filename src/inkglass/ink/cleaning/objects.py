"""What to draw, and which way round, when there is no face."""

import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.ink.cleaning.relief import axes_facing
from inkglass.ink.cleaning.sensor_view import sight_line
from inkglass.ink.cleaning.shell import Shell, bounds, rows
from inkglass.ink.half_edges import find_parts
from inkglass.ink.vectors import lengths, turn, units

X, Y, Z = np.eye(3)
_LEAST_PART_SHARE = 0.02
_THREE_QUARTERS = np.radians(50)


def rank_parts(grid: Shell, shape: tuple[int, ...], keep: Mask | None = None) -> list[Mask]:
    """The large parts of a range image as masks of faces, the likeliest subject first.

    `grid` has one vertex for each cell. A subject is near, central, and not cut by the frame.
    """
    parts = _parts_among(grid, keep)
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


def _parts_among(shell: Shell, keep: Mask | None) -> Ints:
    """Each face that is not kept is a part by itself."""
    twins = shell.twins
    if keep is not None:
        twins = np.where(np.repeat(keep, 3) & keep[twins // 3], twins, -1).astype(np.int32)
    return find_parts(shell.faces, twins)[0]


def things_in_scene(shell: Shell) -> list[Mask]:
    """What stands out from the floor and walls in a repaired scan, as masks, largest first.

    There are none unless the scan is open, and much wider than they are.
    """
    if not len(shell.faces) or shell.lengths[shell.twins < 0].sum() < shell.size:
        return []
    keep = np.ones(len(shell.faces), bool)
    for _ in range(4):
        plane = _large_plane(shell, keep, floor_weight=1.5)
        if plane is None or (keep & ~plane).mean() < 0.005:
            break
        keep &= ~plane
    parts = _parts_among(shell, keep)
    areas = np.bincount(parts, shell.areas * keep)
    things = [parts == part for part in np.argsort(-areas)[:2] if areas[part] > 0.1 * areas.max()]
    small = [np.ptp(shell.centres[thing], axis=0).max() < 0.65 * shell.size for thing in things]
    if keep.all() or not (things and small[0] and things[0].sum() > 200):
        return []
    return [_with_belongings(shell, thing) for thing in things]


def nearest_object(grid: Shell, shape: tuple[int, ...]) -> Mask:
    """The faces of a range image's subject, without the floor or the wall that it touches."""
    keep = rank_parts(grid, shape)[0]
    for _ in range(3):
        plane = _large_plane(grid, keep, floor_weight=3)
        if plane is None or (keep & ~plane).sum() < 0.03 * keep.sum():
            break
        keep = rank_parts(grid, shape, ~plane & keep)[0]
    return _with_belongings(grid, keep)


def _with_belongings(grid: Shell, keep: Mask) -> Mask:
    """Pieces within a subject's bounds belong to it: an ear or a hand, cut off by a jump."""
    low, high = bounds(grid.centres[keep])
    margin = 0.15 * (high - low).max()
    inside = ((grid.centres > low - margin) & (grid.centres < high + margin)).all(axis=1)
    parts, _ = find_parts(grid.faces, grid.twins)
    belonging: Mask = (np.bincount(parts, ~inside | keep) == 0)[parts]
    return keep | belonging


def _large_plane(grid: Shell, faces: Mask, floor_weight: float) -> Mask | None:
    """The faces in a plane that holds a third of these and spans them, by random consensus."""
    points = grid.centres[faces]
    points = points[:: len(points) // 2000 + 1]
    size = float(np.ptp(points, axis=0).max())
    a, b, c = rows(points, np.random.default_rng(0).integers(len(points), size=(3, 1500)))
    normals = units(np.cross(b - a, c - a))
    offsets = (normals * a).sum(axis=1)
    near = (np.abs(points @ normals.T - offsets) < 0.006 * size) & (lengths(normals) > 0.5)
    # A floor is seen at a slant, so it takes fewer pixels than a wall.
    shares = near.mean(axis=0) * np.where(np.abs(normals[:, 2]) < 0.5, floor_weight, 1)
    best = shares.argmax()
    if shares[best] < 0.3 or np.ptp(points[near[:, best]], axis=0).max() < 0.8 * size:
        return None
    return np.asarray(np.abs(grid.centres @ normals[best] - offsets[best]) < 0.015 * size)


def guess_axes(shell: Shell, up: Floats | None, front: Floats | None, machined: bool) -> Floats:
    """The file's y is up, unless the object plainly stands on a flat base another way.

    It is seen from the file's front, unless that shows a machined part flat or an animal end on.
    """
    if up is None:
        up = _upwards(shell, machined) if front is None else Z if abs(front[1]) > 0.5 else Y
    if front is not None:
        return axes_facing(front, up)
    front = -Y * up[2] if abs(up[2]) > 0.7 else Z
    axes = axes_facing(front - (front @ up) * up, up)
    if machined:
        return turn(0, np.radians(-25)) @ turn(1, np.radians(35)) @ axes
    local = shell.centres @ axes.T
    low, high = bounds(local)
    top = local[:, 1] > low[1] + 0.7 * (high - low)[1]
    if (high - low)[2] > 1.4 * (high - low)[0] and top.any():
        forwards = np.average(local[top, 2], weights=shell.areas[top] + 1e-20) > (low + high)[2] / 2
        return turn(1, _THREE_QUARTERS if forwards else np.pi - _THREE_QUARTERS) @ axes
    return axes


def _upwards(shell: Shell, machined: bool) -> Floats:
    if (shell.twins < 0).any() and sight_line(shell) is not None:
        return Y  # What is flat in a scan from one side is a wall.
    rng = np.random.default_rng(0)
    chances = shell.areas.astype(float)
    normals = rng.choice(shell.face_normals, 1500, p=chances / chances.sum())
    alike = normals @ normals.T > 0.995
    commonest = units(normals[alike[alike.sum(axis=1).argmax()]].sum(axis=0))
    options = [Z] if machined or np.abs(commonest).max() > 0.999 else [Z, -commonest]
    for up in options:
        # A thin thing with a flat back is a plaque, not a plinth.
        tall = machined or np.ptp(shell.vertices @ up) > 0.35 * shell.size
        if tall and base_share(shell, up) > max(0.02, 3 * base_share(shell, Y)):
            return up
    return Y


def base_share(shell: Shell, up: Floats) -> float:
    """How much of the surface would touch a table."""
    heights = shell.centres @ up
    lowest = heights < heights.min() + 0.015 * np.ptp(heights)
    level = np.abs(shell.face_normals @ up) > 0.97
    return float(shell.areas[lowest & level].sum() / shell.areas.sum())
