"""Meshes, range images and point clouds from files."""

import gzip

import numpy as np

from inkglass.files.inputs import PathLike, reading
from inkglass.files.scan import Scan


def read_scan(source: PathLike) -> Scan:
    with reading(source, "scan") as path:
        if path.name.endswith((".abs", ".abs.gz")):
            data = path.read_bytes()
            lines = (gzip.decompress(data) if path.suffix == ".gz" else data).split(b"\n", 3)
            shape = (4, int(lines[0].split()[0]), int(lines[1].split()[0]))
            planes = np.fromstring(lines[3], sep=" ").reshape(shape)
            return Scan(np.where(planes[0, ..., None] > 0, np.dstack(list(planes[1:])), np.nan))
        import trimesh

        mesh = trimesh.load_mesh(path)
        return Scan(np.asarray(mesh.vertices), np.asarray(mesh.faces))
