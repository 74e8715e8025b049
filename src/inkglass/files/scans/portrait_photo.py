"""iPhone portrait photos, in HEIC or JPEG: the photo, with a small image of disparity inside it.

Apple publishes no specification of the layout. Nothing else in the file, such as its position,
is kept.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from inkglass.errors import InkglassError
from inkglass.files.images import open_image, read_image
from inkglass.files.scan import Scan
from inkglass.files.scans.depth import NO_DEPTH, USUAL_FOCAL_PER_SIDE, Intrinsics
from inkglass.files.scans.parsing import check_count

_MATTE = "portraiteffectsmatte"
_PHOTO_PIXELS = 2_000_000
_FILM_DIAGONAL_MM = 43.27


@dataclass(frozen=True)
class _Layers:
    disparity: Image.Image
    least: float
    most: float
    matte: Image.Image | None


def read_portrait_photo(path: Path, focal_px: float | None) -> Scan:
    with open_image(path) as image:
        exif = image.getexif()
        film_focal_mm = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
        photo_size = image.size
        orientation = exif.get(ExifTags.Base.Orientation, 1)
        layers = _from_heic(path) if image.format == "HEIF" else _from_jpeg(image, orientation)
    width, height = layers.disparity.size
    check_count(width * height, "points")
    levels = np.asarray(layers.disparity.convert("L")) / 255
    # A disparity of 0 is infinitely far away.
    depth = 1 / np.maximum(layers.least + levels * (layers.most - layers.least), layers.most / 50)
    if layers.matte:
        person = np.asarray(layers.matte.convert("L").resize((width, height))) > 127
        depth[~person & person.any()] = np.nan

    if focal_px is not None:
        focal_per_side = focal_px / max(photo_size)
    elif calibrated := _calibrated_focal_per_side(path.read_bytes()):
        focal_per_side = calibrated
    elif film_focal_mm:
        focal_per_side = film_focal_mm / _FILM_DIAGONAL_MM * np.hypot(*photo_size) / max(photo_size)
    else:
        focal_per_side = USUAL_FOCAL_PER_SIDE
    camera = Intrinsics.centred(width, height, focal_per_side * max(width, height))
    with open_image(path) as image:
        photo = read_image(image, enough_pixels=_PHOTO_PIXELS)[..., :3]
    return Scan(camera.unproject(depth), texture=photo, estimated=True)


def _from_heic(path: Path) -> _Layers:
    import pillow_heif

    file = pillow_heif.open_heif(path)
    if not file.info.get("depth_images"):
        raise InkglassError(NO_DEPTH)
    disparity = file.info["depth_images"][0]
    limits = disparity.info["metadata"]
    mattes = [ids[0] for kind, ids in file.info.get("aux", {}).items() if _MATTE in kind]
    matte = file.get_aux_image(mattes[0]).to_pillow() if mattes else None
    return _Layers(disparity.to_pillow(), limits["d_min"], limits["d_max"], matte)


def _from_jpeg(image: Image.Image, orientation: int) -> _Layers:
    disparity = matte = None
    least = most = 0.0
    for frame in range(1, getattr(image, "n_frames", 1)):
        image.seek(frame)
        xmp = image.info.get("xmp", b"")
        layer = Image.fromarray(np.asarray(image.convert("L")))
        layer.getexif()[ExifTags.Base.Orientation] = orientation  # Only the photo carries it.
        if _MATTE.encode() in xmp:
            matte = ImageOps.exif_transpose(layer)
        elif re.search(rb"AuxiliaryImageType\W+disparity", xmp):
            disparity = ImageOps.exif_transpose(layer)
            least, most = _xmp_number(xmp, b"FloatMinValue"), _xmp_number(xmp, b"FloatMaxValue")
    if disparity is None or most <= least:
        raise InkglassError(NO_DEPTH)
    return _Layers(disparity, least, most, matte)


def _xmp_number(xmp: bytes, name: bytes) -> float:
    """The value of an attribute or an element, or the first in its list. 0 if there is none."""
    found = re.search(rb":" + name + rb"""(?:=["']|>(?:\s*<rdf:\w+>)*)\s*(-?\d+\.?\d*)""", xmp)
    return float(found[1]) if found else 0.0


def _calibrated_focal_per_side(file: bytes) -> float:
    """pillow-heif does not hand over the disparity's XMP, but both formats store it as text."""
    side = max(_xmp_number(file, b"IntrinsicMatrixReference" + s) for s in (b"Width", b"Height"))
    return _xmp_number(file, b"IntrinsicMatrix") / side if side else 0.0
