"""Choosing a scan's reader by the file's ending."""

import dataclasses
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePath, PurePosixPath

import numpy as np

from inkglass.errors import InkglassError
from inkglass.files.images import ImageSource, read_image
from inkglass.files.inputs import PathLike, reading
from inkglass.files.scan import Scan
from inkglass.files.scans.clouds import read_pcd, read_xyz
from inkglass.files.scans.companions import (
    TEXTURE_PIXELS,
    Companions,
    in_archive,
    in_folder,
)
from inkglass.files.scans.contents import file_contents, member_contents
from inkglass.files.scans.depth import NO_DEPTH, read_depth
from inkglass.files.scans.face_databases import read_abs, read_bnt
from inkglass.files.scans.gltf import read_gltf
from inkglass.files.scans.obj import read_obj
from inkglass.files.scans.off import read_off
from inkglass.files.scans.ply import read_ply
from inkglass.files.scans.portrait_photo import read_portrait_photo
from inkglass.files.scans.stl import read_stl

_WITH_COMPANIONS: dict[str, Callable[[bytes, Companions], Scan]] = {
    ".obj": read_obj,
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".ply": read_ply,
}
_ALONE: dict[str, Callable[[bytes], Scan]] = {
    ".stl": read_stl,
    ".off": read_off,
    ".abs": read_abs,
    ".bnt": read_bnt,
    ".pcd": read_pcd,
    ".xyz": read_xyz,
    ".pts": read_xyz,
}
_GEOMETRY = (*_WITH_COMPANIONS, *_ALONE)
_DEPTH_IMAGES = (".png", ".tif", ".tiff", ".npy")
_PHOTOS = (".heic", ".heif", ".jpg", ".jpeg")
SCAN_ENDINGS = (*_GEOMETRY, ".gz", ".zip", *_DEPTH_IMAGES, *_PHOTOS)


def read_scan(
    source: PathLike,
    *,
    intrinsics: PathLike | None = None,
    focal_px: float | None = None,
    color: ImageSource | None = None,
) -> Scan:
    """Read a mesh, a range image or a point cloud.

    A depth image's camera comes from `focal_px`, or from `intrinsics` in Open3D's JSON, or from
    such a file beside it with the same name. `color` is a picture that lines up with a range image.
    """
    with reading(source, "scan") as path, np.errstate(all="ignore"):
        ending = path.suffix.lower()
        if ending in _DEPTH_IMAGES:
            scan = read_depth(path, intrinsics, focal_px)
        elif intrinsics is not None or (focal_px is not None and ending not in _PHOTOS):
            raise InkglassError("only a depth image takes intrinsics or a focal length")
        elif ending in _PHOTOS:
            scan = read_portrait_photo(path, focal_px)
        elif ending == ".zip":
            scan = _read_archive(path)
        else:
            reader = _reader(
                path.with_suffix("") if ending == ".gz" else path, in_folder(path.parent)
            )
            scan = reader(file_contents(path, reader))
        if not np.isfinite(scan.points).all(axis=-1).any():
            raise InkglassError("it has no points")
        return scan if color is None else _colored(scan, color)


def _reader(name: PurePath, companions: Companions) -> Callable[[bytes], Scan]:
    ending = name.suffix.lower()
    if ending in _WITH_COMPANIONS:
        return lambda data: _WITH_COMPANIONS[ending](data, companions)
    if ending in _ALONE:
        return _ALONE[ending]
    if ending in (".webp", ".gif", ".bmp", ".avif", ".ppm"):
        raise InkglassError(NO_DEPTH)
    if ending in (".spz", ".splat", ".ksplat"):
        raise InkglassError("this is a Gaussian splat: export a mesh, as GLB, OBJ or PLY, instead")
    kind = f"{ending} files" if ending else "files with no ending"
    raise InkglassError(f"{kind} cannot be read as scans: export GLB, OBJ, PLY or STL instead")


def _read_archive(path: Path) -> Scan:
    """The largest scan of the best kind in a zip file."""
    if not zipfile.is_zipfile(path):
        raise InkglassError("not a zip file, or cut off")
    with zipfile.ZipFile(path) as archive:
        members = sorted(archive.infolist(), key=lambda member: -member.file_size)
        for ending in _GEOMETRY:
            for member in members:
                name = PurePosixPath(member.filename)
                if name.suffix.lower() == ending and not name.name.startswith("._"):
                    reader = _reader(name, in_archive(archive, name.parent))
                    return reader(member_contents(archive, member, reader))
    raise InkglassError(f"it holds no scan ({' '.join(_GEOMETRY)})")


def _colored(scan: Scan, color: ImageSource) -> Scan:
    if scan.points.ndim != 3:
        raise InkglassError("only a range image or a depth image takes an aligned colour image")
    picture = read_image(color, enough_pixels=TEXTURE_PIXELS)[..., :3]
    return dataclasses.replace(scan, texture=picture)
