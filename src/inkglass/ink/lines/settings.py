"""Which lines are found, and how they are chained. Defaults are the paper's."""

from pydantic import Field

from inkglass.settings import Settings


class Chaining(Settings):
    """Sections 3.2 and 3.3 of the paper. Lengths are in model sizes."""

    gap: float = Field(0.08, ge=0, le=0.5)
    """Ends further apart than this are never joined (xi)."""
    near_share: float = Field(0.25, gt=0, le=1)
    """Ends within this share of the gap count as near (xi1 / xi)."""
    aligned: float = Field(0.9, ge=-1, le=1)
    """The cosine above which two ends count as aligned (theta)."""
    near_score: float = Field(5, ge=0)
    """The score for being near (a)."""
    aligned_score: float = Field(4, ge=0)
    """The score for being aligned (b)."""
    least_score: float = Field(4.5, ge=0)
    """The score from which ends are joined (c)."""
    hairpins: bool = True
    """Join near ends even if the line then turns back on itself."""
    cluster: float = Field(0.005, ge=0, le=0.05)
    """Points closer than this become one."""
    smoothness: int = Field(1, ge=0, le=50)
    """Rounds of forward and backward smoothing."""
    shortest: float = Field(0.05, ge=0, le=1)
    """Shorter lines are taken for noise."""


class LineSettings(Settings):
    """Each threshold is the value from which a line is reliable; 0 switches that type off."""

    contours: bool = True
    """Draw occluding contours, open borders and sharp creases."""
    suggestive: float = Field(0, ge=0)
    """Threshold on the derivative of radial curvature (td), per squared model size."""
    suggestive_angle: float = Field(25, ge=0, le=90)
    """Degrees from the view direction within which suggestive contours are unreliable."""
    grazing: float = Field(0, ge=0, le=4)
    """How much suggestive contours are favoured where they are nearly true ones, as at a chin."""
    slits: bool = False
    """Draw where the surface vanishes into a slit or another part, as between pressed lips."""
    valleys: float = Field(0, ge=0)
    """Threshold on concave curvature, per model size."""
    ridges: float = Field(0, ge=0)
    """Threshold on convex curvature, per model size."""
    apparent_ridges: float = Field(0, ge=0)
    """Threshold on curvature as seen on the page, per model size."""
    detail: float = Field(1, ge=0.1, le=10)
    """Divides every threshold: more detail, more lines."""
    rings: int = Field(3, ge=0, le=50)
    """Rings of triangles through which a reliable line is extended (k)."""
    reach: float = Field(0, ge=0, le=2)
    """Length, in model sizes, by which it is extended however fine the triangles are."""
    weakest: float = Field(0, ge=0, lt=1)
    """Share of the threshold below which an extension stops."""
    clearance: float = Field(0, ge=0, le=0.1)
    """A line gives way where it runs this close, in model sizes, beside a more important one."""
    depth: float = Field(1, gt=0, le=1)
    """How much depth counts in the distances of chaining and clearance. Less judges by the page."""
    chaining: Chaining = Chaining()
