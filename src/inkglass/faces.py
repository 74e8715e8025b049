"""Finding faces in a picture, with dlib's histogram-of-gradients detector (Dalal and Triggs 2005).

The detector sees upright faces, turned by up to about 40 degrees, from about 70 pixels wide. It
gives a box and no landmarks, so the features here are only their usual places in the box.
"""

import functools
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from platformdirs import user_cache_path

from inkglass.arrays import Bytes
from inkglass.errors import InkglassError
from inkglass.files.outputs import writing

Point = tuple[float, float]

_in_use = threading.Lock()  # A detector keeps its working images inside itself.


@dataclass(frozen=True)
class Face:
    """A box from the brows to the chin, in pixels, with y down. It may overhang the picture."""

    left: float
    top: float
    width: float
    height: float
    score: float
    """Above 0 is a face by dlib's standard, and above 1 a very clear one."""
    loose: bool = False
    """The box is round the whole face instead, and says nothing of where the features are."""

    @classmethod
    def marked(cls, left: float, top: float, width: float, height: float) -> Self:
        return cls(left, top, width, height, np.inf, loose=True)

    def at(self, across: float, down: float) -> Point:
        """The (x, y) at these fractions of the box."""
        return self.left + across * self.width, self.top + down * self.height

    @property
    def eyes(self) -> tuple[Point, Point]:
        """The one on the picture's left first."""
        return self.at(0.30, 0.29), self.at(0.70, 0.29)

    @property
    def nose(self) -> Point:
        return self.at(0.5, 0.53)

    @property
    def mouth(self) -> Point:
        return self.at(0.5, 0.73)


@functools.cache
def _detector() -> Any:
    """dlib takes 0.3 s to unpack its detector, and 1 ms to load a saved copy."""
    import dlib

    saved = user_cache_path("inkglass") / f"face-detector-{dlib.__version__}.svm"
    try:
        return dlib.fhog_object_detector(str(saved))
    except RuntimeError:
        detector = dlib.get_frontal_face_detector()
    with suppress(InkglassError, RuntimeError), writing(saved) as scratch:
        detector.save(str(scratch))
    return detector


def find_faces(image: Bytes, *, least_score: float = 0.0) -> list[Face]:
    """The faces in an (H, W) or (H, W, 3) uint8 image, clearest first.

    The time grows with the area, so shrink a large photo first.
    """
    with _in_use:
        boxes, scores, _ = _detector().run(np.ascontiguousarray(image), 0, least_score)
    return [
        Face(box.left(), box.top(), box.width(), box.height(), score)
        for box, score in zip(boxes, scores, strict=True)
    ]
