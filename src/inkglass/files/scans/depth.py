"""Depth images in PNG, TIFF or NPY, and the camera that turns them into points."""

import json
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.lib import format as npy

from inkglass.arrays import Floats
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.images import open_image
from inkglass.files.inputs import PathLike, reading
from inkglass.files.scan import Scan
from inkglass.files.scans.companions import find_in_folder
from inkglass.files.scans.parsing import check_count, plain_lines

USUAL_FOCAL_PER_SIDE = 525 / 640
NO_DEPTH = (
    "this is an ordinary picture with no depth; a portrait needs a 3D scan, a 16-bit depth image "
    "or a phone's portrait-mode original"
)


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in the pixels of an image `width` by `height`."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def centred(cls, width: int, height: int, focal_px: float) -> Self:
        return cls(width, height, focal_px, focal_px, (width - 1) / 2, (height - 1) / 2)

    @classmethod
    def read(cls, source: PathLike) -> Self:
        """From Open3D's JSON, whose matrix is column-major."""
        with reading(source, "JSON file of intrinsics") as path:
            camera = json.loads(path.read_bytes())
            with suppress(KeyError, TypeError, ValueError):
                values = np.array([camera["width"], camera["height"], *camera["intrinsic_matrix"]])
                match values.astype(float).tolist():
                    case [w, h, fx, 0, 0, _, fy, 0, cx, cy, 1] if np.isfinite(w + h + cx + cy):
                        return cls(int(w), int(h), fx, fy, cx, cy)
            raise InkglassError(
                "it needs width, height and intrinsic_matrix as [fx,0,0, 0,fy,0, cx,cy,1]"
            )

    def unproject(self, depth: Floats) -> Floats:
        """(rows, columns, 3) points from depths along the optical axis, at any resolution."""
        rows, columns = depth.shape
        if not all(0 < value < np.inf for value in (self.fx, self.fy, self.width, self.height)):
            raise InkglassError("the camera's focal length and size must be above 0")
        if abs(columns * self.height / (rows * self.width) - 1) > 0.02:
            raise InkglassError(
                f"it is {columns}x{rows}, but its intrinsics are for {self.width}x{self.height}"
            )
        u = (np.arange(columns) + 0.5) * self.width / columns - 0.5
        v = (np.arange(rows)[:, None] + 0.5) * self.height / rows - 0.5
        z = np.where(np.isfinite(depth) & (depth > 0), depth, np.nan)
        return np.dstack([(u - self.cx) / self.fx * z, (self.cy - v) / self.fy * z, -z])


def read_depth(path: Path, intrinsics: PathLike | None, focal_px: float | None) -> Scan:
    if intrinsics is None and focal_px is None:
        intrinsics = _intrinsics_beside(path)
    depth = _read_values(path, surely_depth=intrinsics is not None or focal_px is not None)
    rows, columns = depth.shape
    if focal_px is None and intrinsics is not None:
        return Scan(Intrinsics.read(intrinsics).unproject(depth))
    focal_px = USUAL_FOCAL_PER_SIDE * max(rows, columns) if focal_px is None else focal_px
    return Scan(Intrinsics.centred(columns, rows, focal_px).unproject(depth))


def _intrinsics_beside(path: Path) -> Path | None:
    beside = find_in_folder(path.parent, f"{path.stem}.json")
    if beside and b"intrinsic_matrix" not in plain_lines(beside.read_bytes()):
        message = f"{beside.name} has no intrinsic_matrix, so a usual focal length is assumed"
        warnings.warn(message, InkglassWarning, 2)
        return None
    return beside


def _read_values(path: Path, surely_depth: bool) -> Floats:
    if path.suffix.lower() == ".npy":
        with path.open("rb") as file:
            if file.read(6) != b"\x93NUMPY":
                raise InkglassError("not a NumPy array")
            first_version = file.read(2)[:1] == b"\1"
            header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
            shape = [side for side in header(file)[0] if side != 1]
        if len(shape) != 2 or min(shape) <= 3:
            raise InkglassError(f"a depth image has shape (rows, columns), not {tuple(shape)}")
        check_count(shape[0] * shape[1], "points")
        return np.array(np.load(path, mmap_mode="r").squeeze(), float)
    with open_image(path) as image:
        if not (image.mode.startswith(("I", "F")) or (image.mode == "L" and surely_depth)):
            raise InkglassError(NO_DEPTH)
        check_count(image.width * image.height, "points")
        depth = np.array(image, float)
    if not surely_depth and _is_photograph(depth):
        raise InkglassError(NO_DEPTH)
    return depth


def _is_photograph(values: Floats) -> bool:
    """Neighbouring depths differ by a few parts in a thousand, and brightnesses by far more."""
    left, right = values[:, :-1], values[:, 1:]
    both = (left > 0) & (right > 0) & np.isfinite(left + right)
    if not both.any():
        return False
    steps = np.abs(left[both] - right[both]) / left[both]
    return bool(np.median(steps) * values.shape[1] > 5 and values[:, 1:][both].max() > 50_000)
