"""What the user can choose about turning a scan into a surface."""

from pydantic import Field

from inkglass.ink.cleaning.settings import CLASSIC_SCAN, ScanSettings


class SurfaceSettings(ScanSettings):
    feature_size: float = Field(0.005, ge=0, le=0.05)
    """The smallest bump that makes a line, in model sizes. Normals are blurred over it."""
    crease_angle: float = Field(40, ge=10, le=180)
    """Degrees between two faces from which their edge is a sharp crease. 180 finds none."""


CLASSIC_SURFACE = SurfaceSettings(**dict(CLASSIC_SCAN), feature_size=0, crease_angle=180)
