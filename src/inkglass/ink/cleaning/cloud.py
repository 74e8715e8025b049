"""A surface through a cloud of points.

Each point votes for the signed distance to its tangent plane on a grid around it (Kolluri 2005),
and a surface net meshes the zero level. Cells far from every point stay empty, so an
open scan stays open. Missing normals come from local planes, and are given one side along a
minimum spanning tree (Hoppe and others 1992).
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree
from scipy.spatial import KDTree

from inkglass.arrays import Floats, Ints
from inkglass.errors import InkglassError
from inkglass.ink.cleaning.nets import surface_net
from inkglass.ink.cleaning.repair import group_points
from inkglass.ink.cleaning.shell import Shell, bounds, rows, sum_by
from inkglass.ink.vectors import dots, lengths, units
from inkglass.jit import kernel

FEWEST_POINTS = 50
_MOST_POINTS = 150_000
_MOST_CELLS = 12_000_000
_NEIGHBOURS = 16
_REACH_CELLS = 3


def mesh_cloud(points: Floats, normals: Floats | None) -> Shell:
    """Triangles about as far apart as the (N, 3) points are. They may need `repair`."""
    if normals is not None:
        usable = lengths(normals) > 0
        points, normals = (
            (points[usable], normals[usable]) if usable.mean() > 0.9 else (points, None)
        )
    points, normals = _thinned(points, normals)
    if len(points) < FEWEST_POINTS:
        raise InkglassError(f"a surface needs at least {FEWEST_POINTS} points, not {len(points)}")
    distances, nearest = map(np.asarray, KDTree(points).query(points, _NEIGHBOURS, workers=-1))
    radii = distances[:, -1]
    if np.median(_spreads(points, nearest[::16])[0][:, 1] / radii[::16] ** 2) < 0.05:
        raise InkglassError("the scan has no surface: its points lie along lines")
    normals = _estimate_normals(points, nearest) if normals is None else units(normals)
    dense = radii < 3 * np.median(radii)
    points, normals = points[dense], normals[dense]
    low, high = bounds(points)
    spacing = np.quantile(radii, 0.7) * np.sqrt(np.pi / _NEIGHBOURS)
    cell = max(spacing, (np.prod(high - low + 8 * spacing) / _MOST_CELLS) ** (1 / 3))
    origin = low - (_REACH_CELLS + 1) * cell
    shape = tuple(((high - origin) / cell).astype(int) + _REACH_CELLS + 3)
    sums, weights = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    in_cells = ((points - origin) / cell).astype(np.float32)
    _vote(in_cells, np.ascontiguousarray(normals, np.float32), sums, weights)
    field = np.divide(sums, weights, out=np.full_like(sums, np.nan), where=weights > 1e-9)
    vertices, faces = surface_net(field, steepest=2)  # A true distance changes by 1 at most.
    # The votes reach past the last points, and would leave a rim round every border.
    near = np.isfinite(KDTree(in_cells).query(vertices, distance_upper_bound=1.6, workers=-1)[0])
    return Shell.of(vertices * cell + origin, faces[near[faces].all(axis=1)])


def _thinned(points: Floats, normals: Floats | None) -> tuple[Floats, Floats | None]:
    """Average repeated points, and those of a cloud denser than a drawing can show."""
    low, high = bounds(points)
    cell = float((high - low).max()) / (1e5 if len(points) <= _MOST_POINTS else 1000)
    while True:
        firsts, places = group_points(points, cell)
        points = sum_by(places, points) / np.bincount(places)[:, None]
        normals = None if normals is None else sum_by(places, normals)
        if len(firsts) <= _MOST_POINTS:
            return points, normals
        cell *= max(1.2, np.sqrt(len(firsts) / _MOST_POINTS))


def _spreads(points: Floats, nearest: Ints) -> tuple[Floats, Floats]:
    """The sums of squares along the axes of each neighbourhood, least first, and those axes."""
    around = rows(points, nearest)
    around -= around.mean(axis=1, keepdims=True)
    squares, axes = np.linalg.eigh(around.transpose(0, 2, 1) @ around)
    return squares, axes


def _estimate_normals(points: Floats, nearest: Ints) -> Floats:
    normals = _spreads(points, nearest)[1][..., 0]
    count = len(points)
    tails, ends = np.repeat(np.arange(count), 8), nearest[:, 1:9].ravel()
    tail_normals, end_normals = rows(normals, tails), rows(normals, ends)
    # A step along the normal may cross to the other side of something thin, such as an ear.
    across = np.abs(dots(units(rows(points, ends) - rows(points, tails)), tail_normals))
    doubt = 1.001 - np.abs(dots(tail_normals, end_normals)) + across
    tree = minimum_spanning_tree(coo_array((doubt, (tails, ends)), (count, count))).tocoo()
    _, parts = connected_components(tree, directed=False)
    roots = np.unique(parts, return_index=True)[1]
    links = np.concatenate([tree.row, roots]), np.concatenate([tree.col, 0 * roots + count])
    rooted = coo_array((np.ones(len(links[0])), links), (count + 1, count + 1))
    parents = breadth_first_order(rooted, count, directed=False)[1][:count]
    parents[roots] = roots
    signs = np.where(dots(normals, rows(normals, parents)) < 0, -1, 1)
    for _ in range(count.bit_length()):
        signs, parents = signs * signs[parents], parents[parents]
    normals *= signs[:, None]
    # Each part bulges outwards, but the pieces of a scan from one side face the same way.
    sizes = np.bincount(parts)
    middles = sum_by(parts, points) / sizes[:, None]
    outwards = np.bincount(parts, dots(normals, points - rows(middles, parts))) >= 0
    facing = sum_by(parts, normals) / np.where(outwards, sizes, -sizes)[:, None]
    outwards ^= (facing @ facing[sizes.argmax()] < -0.3) & (sizes < 0.7 * sizes.max())
    return np.where(outwards[parts, None], normals, -normals)


@kernel
def _vote(points: Floats, normals: Floats, sums: Floats, weights: Floats) -> None:
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        for i in range(int(x) - _REACH_CELLS + 1, int(x) + _REACH_CELLS + 1):
            for j in range(int(y) - _REACH_CELLS + 1, int(y) + _REACH_CELLS + 1):
                for k in range(int(z) - _REACH_CELLS + 1, int(z) + _REACH_CELLS + 1):
                    nearness = 1 - ((i - x) ** 2 + (j - y) ** 2 + (k - z) ** 2) / _REACH_CELLS**2
                    if nearness > 0:
                        height = (i - x) * normals[point, 0] + (j - y) * normals[point, 1]
                        height += (k - z) * normals[point, 2]
                        sums[i, j, k] += nearness**8 * height
                        weights[i, j, k] += nearness**8
