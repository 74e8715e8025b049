"""What a scan file holds, before any cleaning."""

from dataclasses import dataclass

from inkglass.arrays import Bytes, Floats, Ints


@dataclass(frozen=True, eq=False)
class Scan:
    """A mesh, a range image or a point cloud, in the file's own unit."""

    points: Floats
    """(N, 3) for a mesh or a cloud. (rows, columns, 3) for a range image, with NaN where a sample
    is missing, row 0 on top, y up and the sensor on +z."""
    faces: Ints | None = None
    """(M, 3) indices into `points`, for a mesh."""
    normals: Floats | None = None
    """(N, 3) pointing outwards, for a cloud that has them."""
    colors: Bytes | None = None
    """(N, 3) sRGB, for a mesh or a cloud with a colour at each point."""
    texture: Bytes | None = None
    """(H, W, 3) sRGB. It covers a range image exactly, at any resolution; a mesh needs `uv`."""
    uv: Floats | None = None
    """(M, 3, 2): where each corner of each face lies in `texture`, from (0, 0) at its top left to
    (1, 1). NaN for a face with no texture."""
    estimated: bool = False
    """Whether the depth was estimated from the texture, as a phone's portrait mode does. The
    subject is then drawn as it was photographed, and not turned."""
