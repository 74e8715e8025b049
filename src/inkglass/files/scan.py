"""What a scan file holds, before any cleaning."""

from dataclasses import dataclass

from inkglass.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Scan:
    """A mesh, a range image or a point cloud, in the file's own unit."""

    points: Floats
    """(N, 3) for a mesh or a cloud. (rows, columns, 3) for a range image, with NaN where a sample
    is missing, row 0 on top, y up and the sensor on +z."""
    faces: Ints | None = None
    """(M, 3) indices into `points`, for a mesh."""
