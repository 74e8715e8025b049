"""What a designer sees in a photo before drawing: its subject, faces and edges."""

from dataclasses import dataclass

import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.faces import Face
from inkglass.glass.design.animals import Pets
from inkglass.glass.design.details import Spot
from inkglass.glass.design.rosettes import Rosette

DRAWN_EDGE = np.float32(30)
"""The strength of an edge that is known to be one."""


@dataclass(frozen=True)
class Scene:
    """Every array is (H, W) or (H, W, 3), at the canvas's working size."""

    photo: Bytes
    """Without what will be painted."""
    colours: Floats
    """Luv, with texture flattened by the mean shift."""
    labels: Ints
    """Many small regions."""
    edges: Floats
    """Luv units a pixel."""
    subject: Mask
    importance: Floats
    """From near 0 in blurred background to about 1 on the subject."""
    faces: tuple[Face, ...]
    face_pieces: Ints
    """1 for the first face's piece, and so on, and 0 elsewhere."""
    pets: Pets
    unbroken: Mask
    """What no seam should cross."""
    spots: tuple[Spot, ...] = ()
    sun: Mask | None = None
    rosette: Rosette | None = None
    ink: Mask | None = None
    """The lines, if this is a drawing."""

    @property
    def people(self) -> tuple[Face, ...]:
        """The faces that are not a pet's eyes, which come last."""
        return self.faces[: len(self.faces) - len(self.pets.eye_pieces)]
