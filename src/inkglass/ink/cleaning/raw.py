"""Any kind of scan as triangles, near the origin and about a unit across."""

from dataclasses import dataclass, replace

import numpy as np

from inkglass.arrays import Floats, Mask
from inkglass.errors import InkglassError
from inkglass.files.scan import Scan
from inkglass.files.scans.parsing import check_indices
from inkglass.ink.cleaning.range_image import triangulate_grid
from inkglass.ink.cleaning.shell import Shell
from inkglass.ink.cleaning.tones import Tones, grey, nearby_means
from inkglass.ink.vectors import lengths

_STRAY = 50  # Times the size of the bulk of the points.
_BLIND_MARGIN = 0.07  # A depth camera leaves up to this much of its frame empty at each side.


@dataclass(frozen=True, eq=False)
class RawSurface:
    shell: Shell
    tones: Tones | None
    grid_shape: tuple[int, ...] | None = None
    """Rows and columns, if `shell` has a vertex for each cell of a range image."""
    sensor: Floats | None = None
    """Where its rays start, if it is in perspective."""
    cloud: Scan | None = None
    """The points that `shell` was fitted to, in the same place, if it had no faces."""
    estimated: bool = False
    """As in `Scan`."""

    @property
    def from_points(self) -> bool:
        return self.grid_shape is not None or self.cloud is not None

    @property
    def frame_points(self) -> Floats:
        """(N, 3) where the surface meets the edge of a range image."""
        if self.grid_shape is None:
            return np.empty((0, 3))
        used = self.shell.touching(slice(None)).reshape(self.grid_shape)
        at_frame = np.zeros_like(used)
        for quarter in range(4):
            turned = np.rot90(used, quarter)
            first, band = turned.any(axis=1).argmax(), max(2, len(turned) // 64)
            narrow, wide = (turned[: first + k * band].any(axis=0).sum() for k in (1, 4))
            # Short of the frame, a cut is straight where an outline would be round.
            if first < 2 or (first < _BLIND_MARGIN * len(turned) and narrow > 0.7 * wide):
                np.rot90(at_frame, quarter)[: first + band] = True
        return self.shell.vertices[(at_frame & used).ravel()]

    def as_seen(self, subject: Floats) -> "RawSurface":
        """With the perspective built in, so that a parallel view shows what the sensor saw."""
        if self.sensor is None:
            return self
        rays = self.shell.vertices - self.sensor
        rays[:, :2] *= (subject - self.sensor)[2] / np.minimum(rays[:, 2:], -1e-9)
        shell = self.shell.moved(rays + self.sensor)
        tones = self.tones and replace(self.tones, shell=shell)
        return replace(self, shell=shell, tones=tones, sensor=None)

    def closer(self, centre: Floats, radius: float) -> "RawSurface":
        """A cloud is meshed again if the subject is a small part of it, to get its detail."""
        if self.cloud is None or self.shell.size < 1.5 * radius:
            return self
        return _from_cloud(self.cloud, lengths(self.cloud.points - centre) < radius)


def raw_surface(scan: Scan) -> RawSurface:
    points = np.array(scan.points, float).reshape(-1, 3)
    usable = np.isfinite(points @ np.ones(3))
    if usable.any():
        bulk = points.compress(usable, axis=0)
        low, centre, high = np.quantile(bulk[:: len(bulk) // 5000 + 1], [0.01, 0.5, 0.99], axis=0)
        size = (high - low).max() or np.ptp(bulk, axis=0).max()
        points = (points - centre) / (size or 1)
        usable &= lengths(points) < _STRAY
    if not usable.any() or not size:
        raise InkglassError("the scan has no surface: it has no two points apart")
    points[~usable] = 0
    if scan.points.ndim == 2 and (scan.faces is None or not len(scan.faces)):
        return _from_cloud(replace(scan, points=points), usable)
    sensor = None
    if scan.points.ndim == 3:
        faces, in_perspective = triangulate_grid(scan.points)
        sensor = -centre / size if in_perspective else None
    else:
        faces = check_indices(np.asarray(scan.faces), len(points))
    shell = Shell.of(points, faces)
    whole = shell.at_every_corner(usable)
    if scan.points.ndim == 3:
        whole &= shell.areas > 1e-13
    if not whole.any():
        raise InkglassError("the scan has no surface: none of its points are joined")
    shell = shell if whole.all() else Shell.of(points, faces[whole])
    grid_shape = scan.points.shape[:2] if scan.points.ndim == 3 else None
    return RawSurface(
        shell, Tones.of(scan, shell, whole), grid_shape, sensor, estimated=scan.estimated
    )


def _from_cloud(cloud: Scan, chosen: Mask) -> RawSurface:
    from inkglass.ink.cleaning.cloud import mesh_cloud

    points = cloud.points[chosen]
    normals = None if cloud.normals is None else cloud.normals[chosen]
    colors = None if cloud.colors is None else cloud.colors[chosen]
    shell = mesh_cloud(points, normals)
    if not len(shell.faces):
        raise InkglassError("the scan has no surface: its points are scattered")
    tones = (
        None
        if colors is None
        else Tones(shell, nearby_means(points, grey(colors))(shell.vertices)[0])
    )
    return RawSurface(shell, tones, cloud=Scan(points, normals=normals, colors=colors))
