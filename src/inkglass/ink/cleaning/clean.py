"""From a raw scan to a mesh that is ready to draw."""

import numpy as np

from inkglass.files.scan import Scan
from inkglass.ink.cleaning.settings import ScanSettings
from inkglass.ink.surface.mesh import Mesh


def clean_scan(scan: Scan, settings: ScanSettings | None = None) -> Mesh:
    import trimesh

    settings = settings or ScanSettings()
    points, faces = scan.points.reshape(-1, 3), scan.faces
    if faces is None:
        i = np.arange(len(points)).reshape(scan.points.shape[:2])
        quads = np.stack([i[:-1, :-1], i[1:, :-1], i[1:, 1:], i[:-1, 1:]], -1).reshape(-1, 4)
        faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        faces = faces[np.isfinite(points[faces]).all((1, 2))]
        jumps = np.ptp(points[faces, 2], axis=1)
        faces = faces[jumps < 8 * np.median(jumps)]
    mesh = trimesh.Trimesh(np.nan_to_num(points), faces)
    if scan.faces is None:
        trimesh.smoothing.filter_taubin(mesh, nu=0.5, iterations=60)
    while len(mesh.faces) * 2.5 < settings.triangles:
        mesh = mesh.subdivide_loop()
    vertices = (mesh.vertices - mesh.bounds.mean(axis=0)) / mesh.extents.max()
    return Mesh(
        np.array(vertices, np.float32),
        np.array(mesh.faces, np.int32),
        np.ones(len(vertices), np.float32),
    )
