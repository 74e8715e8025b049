"""Pieces cut from the photo of a real sheet (Setlur and Wilkinson, sections 3.2 and 3.3).

A piece that fits is cut from the photo itself, and a larger one from its graph-cut enlargement,
which is made once for each sheet. As in the paper, grey stands in for the height of the surface.
"""

import io
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from inkglass.arrays import Bytes, Floats
from inkglass.errors import InkglassError
from inkglass.glass.library.colours import linear_from_srgb
from inkglass.glass.library.cropping import shrunk
from inkglass.glass.library.glass import Photo
from inkglass.glass.library.texels import normal_levels

PHOTO_SIDES = (24, 1024)  # the fewest and the most pixels on a side
_ENLARGED_MM = 640.0
_MOST_GROWTH = 5
_HEIGHT_MM = 0.8  # from black to white
_ROOTS = np.rint(255 * np.sqrt(linear_from_srgb(np.arange(256)))).astype(np.uint8)


@lru_cache(maxsize=64)
def pixels(photo: Photo) -> Bytes:
    """(H, W, 3) sRGB."""
    try:
        with Image.open(io.BytesIO(photo.jpeg), formats=["JPEG"]) as image:
            if not PHOTO_SIDES[0] <= min(image.size) <= max(image.size) <= PHOTO_SIDES[1]:
                raise OSError(f"it is {image.width} by {image.height} pixels")
            return np.asarray(image.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise InkglassError(f"the photo of a sheet is damaged ({error})") from None


def thumbnail(photo: Photo, side: int) -> Bytes:
    return np.asarray(
        cv2.resize(pixels(photo), (side, side), interpolation=cv2.INTER_AREA), np.uint8
    )


def _texels(photo: Photo, srgb: Bytes) -> Bytes:
    texels = np.asarray(cv2.cvtColor(cv2.LUT(srgb, _ROOTS), cv2.COLOR_RGB2RGBA), np.uint8)
    texels[..., 3] = round(255 * photo.opacity)
    return texels


@lru_cache(maxsize=64)
def coarse_texels(photo: Photo, side: int) -> Bytes:
    """The whole photo as colour texels, at most `side` of them across or down."""
    return _texels(photo, shrunk(pixels(photo), side))


@lru_cache(maxsize=32)
def enlarged(photo: Photo) -> Bytes:
    from inkglass.glass.library.graph_cut import enlarge

    swatch = pixels(photo)
    height, width = swatch.shape[:2]
    # Light that falls off across the photo would show up every patch.
    small = cv2.GaussianBlur(thumbnail(photo, 32) + np.float32(8), (0, 0), 5)
    evenness = cv2.resize(small.mean(axis=(0, 1)) / small, (width, height))
    even = np.clip(swatch * evenness, 0, 255).astype(np.uint8)
    side = round(_ENLARGED_MM * width / photo.width_mm)
    return enlarge(even, *(min(max(side, own), _MOST_GROWTH * own) for own in (height, width)))


def cut_from_photo(
    photo: Photo, outline_mm: Floats, sheet_from_pixel: Floats, shape: tuple[int, ...]
) -> tuple[Bytes, Bytes]:
    """(H, W, 4) colour texels and (H, W, 2) normal levels, as `texture.pour` gives them.

    `outline_mm` is the piece on the sheet, and `sheet_from_pixel` a (2, 3) map onto the sheet.
    """
    sheet = pixels(photo)
    per_mm = sheet.shape[1] / photo.width_mm
    low, extent = outline_mm.min(axis=0) * per_mm, np.ptp(outline_mm, axis=0) * per_mm
    if np.any(extent > sheet.shape[1::-1]):
        sheet = enlarged(photo)
    corner = low % np.maximum(sheet.shape[1::-1] - extent, 1e-3)
    first = np.maximum(corner - 8, 0).astype(int)
    last = (corner + extent + 9).astype(int)
    part = sheet[first[1] : last[1], first[0] : last[0]]
    source = sheet_from_pixel * per_mm
    source[:, 2] += corner - low - first - 0.5
    shrink = np.hypot(*source[0, :2])
    if shrink > 1.3:
        part = np.asarray(cv2.GaussianBlur(part, (0, 0), 0.4 * shrink), np.uint8)

    def warped(image: Bytes | Floats, quality: int) -> Bytes:
        flags, size = quality | cv2.WARP_INVERSE_MAP, shape[1::-1]
        return np.asarray(cv2.warpAffine(image, source, size, None, flags, cv2.BORDER_REFLECT))

    height = cv2.GaussianBlur(part.mean(axis=2, dtype=np.float32), (0, 0), 0.3 * per_mm)
    along, across = (cv2.Sobel(height, -1, *order) for order in ((1, 0), (0, 1)))
    tilt = np.dstack([along, across]) * np.float32(-_HEIGHT_MM * per_mm / (8 * 255))
    turn = sheet_from_pixel[:, :2] / np.linalg.norm(sheet_from_pixel[:, :2], axis=0)
    normals = normal_levels(warped(tilt @ turn.astype(np.float32), cv2.INTER_LINEAR))
    return _texels(photo, warped(part, cv2.INTER_CUBIC)), normals.astype(np.uint8)
