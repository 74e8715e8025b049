"""A panel as triangle meshes, in millimetres: x right, y down, z towards the viewer."""

from typing import NamedTuple

import numpy as np
import shapely

from inkglass.arrays import Floats, Ints
from inkglass.glass.panel import Panel

GLASS_THICKNESS_MM = 3.0
_AROUND = np.linspace(0, 2 * np.pi, 12, endpoint=False)


class Solid(NamedTuple):
    points: Floats
    normals: Floats
    triangles: Ints


def joined(solids: list[Solid]) -> Solid:
    """One mesh, in which every triangle runs anticlockwise as seen from outside once y is up."""
    starts = np.cumsum([0] + [len(solid.points) for solid in solids])
    points = np.concatenate([solid.points for solid in solids])
    normals = np.concatenate([solid.normals for solid in solids])
    triangles = np.concatenate([s.triangles + at for s, at in zip(solids, starts, strict=False)])
    a, b, c = points[triangles.T]
    facing = np.einsum("ij,ij->i", np.cross(b - a, c - a), normals[triangles].sum(axis=1))
    triangles = np.where(facing[:, None] > 0, triangles[:, ::-1], triangles)[np.abs(facing) > 1e-9]
    return Solid(points, normals / np.linalg.norm(normals, axis=1, keepdims=True), triangles)


def _grid(points: Floats, normals: Floats) -> Solid:
    """(n, m, 3) points, closed round their second axis."""
    here = np.arange(points.size // 3).reshape(points.shape[:2])
    beside = np.roll(here, -1, axis=1)
    corners = np.stack([here[:-1], here[1:], beside[1:], beside[:-1]], axis=-1).reshape(-1, 4)
    triangles = corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Solid(points.reshape(-1, 3), normals.reshape(-1, 3), triangles)


def slab(shape: shapely.Geometry, thickness_mm: float) -> Solid:
    """A closed extrusion of polygons."""
    shape = shapely.buffer(shape, 0)  # An outline that crosses itself cannot be triangulated.
    corners = shapely.get_coordinates(shapely.constrained_delaunay_triangles(shape))
    flat, triangles = np.unique(corners, axis=0, return_inverse=True)
    parts = []
    for side in (1, -1):
        points = np.column_stack([flat, np.full(len(flat), side * thickness_mm / 2)])
        normals = np.tile([0.0, 0.0, side], (len(flat), 1))
        parts.append(Solid(points, normals, triangles.reshape(-1, 4)[:, :3]))
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape))):
        line = shapely.get_coordinates(shapely.remove_repeated_points(ring, 1e-4))
        outward, line = np.pad(_sideways(line)[:-1], ((0, 0), (0, 1))), line[:-1]
        rims = [np.column_stack([line, np.full(len(line), z * thickness_mm)]) for z in (-0.5, 0.5)]
        parts.append(_grid(np.array(rims), np.array([outward, outward])))
    return joined(parts)


def _sideways(line: Floats) -> Floats:
    """For each point, the mitred step to a parallel one unit away."""
    along = np.diff(line, axis=0)
    across = along[:, ::-1] * [1, -1] / np.linalg.norm(along, axis=1, keepdims=True)
    ends = (
        (across[-1:], across[:1]) if np.allclose(line[0], line[-1]) else (across[:1], across[-1:])
    )
    before, after = np.vstack([ends[0], across]), np.vstack([across, ends[1]])
    mitres = (before + after) / np.maximum(1 + (before * after).sum(axis=1, keepdims=True), 0.5)
    return np.where(np.abs(mitres).sum(axis=1, keepdims=True) > 1e-6, mitres, before)


def _bead(line: shapely.Geometry, half_width: float, half_depth: float, squareness: float) -> Solid:
    """A superellipse swept along a line, standing proud of both faces of the glass."""
    centres = shapely.get_coordinates(shapely.simplify(line, 0.05))
    sideways = np.pad(_sideways(centres), ((0, 0), (0, 1)))[:, None]
    circle = np.array([np.cos(_AROUND), np.sin(_AROUND)])[..., None]
    out, up = np.sign(circle) * np.abs(circle) ** (2 / squareness)
    tilt, rise = np.sign(circle) * np.abs(circle) ** (2 - 2 / squareness)
    points = np.pad(centres, ((0, 0), (0, 1)))[:, None] + half_width * out * sideways
    normals = tilt / half_width * sideways + rise * [0, 0, 1 / half_depth]
    return _grid(points + up * [0, 0, half_depth], normals)


def _blob(centre: tuple[float, float], radius: float, half_depth: float) -> Solid:
    polar, around = np.meshgrid(np.linspace(0, np.pi, 7), _AROUND, indexing="ij")
    sphere = np.dstack(
        [np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)]
    )
    radii = np.array([radius, radius, half_depth])
    return _grid(sphere * radii + [*centre, 0], sphere / radii)


def metalwork(panel: Panel) -> list[Solid]:
    """Seams, solder joints, the edge and any overlays."""
    half, edge = panel.metal.seam_width_mm / 2, panel.metal.edge_width_mm / 2
    squareness, proud = (3.0, 0.7 * half) if panel.metal.kind == "foil" else (5.0, 0.8)
    depth = GLASS_THICKNESS_MM / 2 + proud
    inner = [seam for seam in panel.seams if not seam.is_edge and half > 0]
    # Seams stop inside the edge, so that the model is no larger than the panel.
    within = panel.outline.buffer(-max(edge, half), join_style="mitre")
    lines = shapely.intersection([shapely.LineString(seam.polyline) for seam in inner], within)
    solids = [
        _bead(part, half, depth, squareness)
        for part in shapely.get_parts(lines)
        if part.length > 0.1
    ]
    ends = {panel.junctions[end] for seam in inner for end in (seam.start, seam.end)}
    inside = [end for end in sorted(ends) if within.contains(shapely.Point(end))]
    solids += [_blob(end, 1.35 * half, depth + 0.25) for end in inside]
    if edge > 0:
        middle = shapely.get_parts(panel.outline.buffer(-edge, join_style="mitre"))
        solids += [_bead(ring, edge, depth + 0.4, 6.0) for ring in shapely.get_rings(middle)]
    if panel.paint.overlays.buffer(0).area:
        solids.append(slab(panel.paint.overlays, GLASS_THICKNESS_MM + 0.8))
    return solids
