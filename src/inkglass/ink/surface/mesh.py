"""A scan made ready to draw."""

from dataclasses import dataclass

from inkglass.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Mesh:
    """Welded triangles, wound anticlockwise from outside, with y up and the front on +z.

    The bounding box is centred on the origin and its longest side is 1: the paper's "model size".
    """

    vertices: Floats
    """(V, 3) float32."""
    faces: Ints
    """(F, 3) int32. No edge has more than two faces."""
    presence: Floats
    """(V,) float32: 1 where the drawing is at full strength, easing to 0 at a ragged border or a
    cut. A border that keeps 1 is a true edge of the object, and is outlined."""
    albedo: Floats | None = None
    """(V,) float32 linear luminance from 0 to 1, if the scan has colour."""
    landmarks: Floats | None = None
    """(4, 3) on the surface, if a face was found: the eye at -x, the eye at +x, the tip of the
    nose, and the middle of the line between the lips."""
