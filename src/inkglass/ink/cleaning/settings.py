"""What the user can choose about cleaning and framing a scan."""

from typing import Literal, Self

from pydantic import Field, model_validator

from inkglass.settings import Settings

Axis = Literal["auto", "x", "y", "z", "-x", "-y", "-z"]


class ScanSettings(Settings):
    frame: Literal["auto", "whole"] = "auto"
    """auto finds the head, stands it upright and trims to it. whole neither turns nor trims: y is
    up and the camera is on +z."""
    up: Axis = "auto"
    """The file's axis that points up."""
    front: Axis = "auto"
    """The file's axis that points at the viewer."""
    subject: Literal["auto", "object"] = "auto"
    """auto draws a face if there is one. object does not look for one."""
    person: int = Field(1, ge=1, le=20)
    """Which face to draw if there are several, counting from the largest."""
    crop: Literal["face", "head", "bust", "none"] = "head"
    """How much of a person to keep."""
    smoothing: float = Field(1.0, ge=0, le=10)
    """Noise to remove, as a multiple of the noise measured in the scan. 0 removes none."""
    fade: float = Field(1.0, ge=0, le=4)
    """Width of the band that fades out at ragged borders and cuts, as a multiple of the usual.
    0 outlines them instead."""
    triangles: int = Field(80_000, ge=1_000, le=2_000_000)
    """About how many triangles the cleaned surface has."""

    @model_validator(mode="after")
    def _axes_differ(self) -> Self:
        if self.up != "auto" and self.up[-1] == self.front[-1]:
            raise ValueError("up and front must be different axes")
        return self


CLASSIC_SCAN = ScanSettings(crop="face", smoothing=0, fade=0, triangles=12_500)
"""The paper's preparation: the face alone, with its noise, in 7,000 to 18,000 triangles."""
