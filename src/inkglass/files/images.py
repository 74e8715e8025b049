"""Any photo as upright 8-bit sRGB, and pictures written without metadata."""

import io
import math
import os
import struct
import zlib
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike, reading
from inkglass.files.outputs import output_format, writing
from inkglass.limits import MAX_IMAGE_PIXELS, image_too_large

ImageSource = PathLike | Image.Image | Floats | Ints
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
PHOTO_ENDINGS = (*PICTURE_ENDINGS, ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif")
# Not all that Pillow knows: for an EPS file it would run Ghostscript, whatever the file's name.
_FORMATS = (
    "JPEG",
    "PNG",
    "WEBP",
    "HEIF",
    "AVIF",
    "TIFF",
    "BMP",
    "GIF",
    "PPM",
    "JPEG2000",
    "PSD",
    "TGA",
)
_MOST_PIXELS_A_BYTE = 8 * 1032  # one bit each, and the best that deflate can do
_STRIP_PIXELS = 4_000_000


def read_image(source: ImageSource, *, enough_pixels: int | None = None) -> Bytes:
    """A file, PIL image or array as (H, W, 3) uint8 sRGB, or (H, W, 4) if any of it is transparent.

    Arrays may be grey, RGB or RGBA: 8 or 16 bits, or floats from 0 to 1. With `enough_pixels`, a
    larger image may come back smaller, but not below that area, which is much faster for JPEG.
    """
    if isinstance(source, np.ndarray):
        return _as_srgb(_from_array(source), enough_pixels)
    if isinstance(source, Image.Image):
        if not source.width * source.height:
            raise InkglassError("the image has no pixels")
        return _as_srgb(source, enough_pixels)
    with reading(source, "image") as path, open_image(path) as image:
        if enough_pixels:
            shrink = max(1.0, math.sqrt(image.width * image.height / enough_pixels))
            image.draft(None, (math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
        return _as_srgb(image, enough_pixels)


def open_image(path: PathLike | IO[bytes]) -> Image.Image:
    """Read an image's header, and refuse it if it is past the size limit."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = MAX_IMAGE_PIXELS
    try:
        image = Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        raise InkglassError("not an image, or cut off before its first pixel") from None
    except Image.DecompressionBombError:
        raise image_too_large() from None
    if image.width * image.height > MAX_IMAGE_PIXELS:
        image.close()
        raise image_too_large()
    if isinstance(path, str | os.PathLike) and _lacks_data(Path(path), image):
        image.close()
        raise InkglassError("the file is cut off, or holds less than its header says")
    return image


def _lacks_data(path: Path, image: Image.Image) -> bool:
    """Where the decoder would silently fill in what is missing with green, grey or black."""
    size = path.stat().st_size
    if image.format != "HEIF":
        return image.format in ("PNG", "JPEG") and size * _MOST_PIXELS_A_BYTE < math.prod(
            image.size
        )
    with path.open("rb") as file:
        while len(header := file.read(16)) == 16:
            length, kind, long_length = struct.unpack(">I4sQ", header)
            length = long_length if length == 1 else length
            end = file.seek(min(max(length, 8), size + 1) - 16, os.SEEK_CUR)
            if kind == b"mdat" and end > size:
                return True
    return False


def _from_array(array: Floats | Ints) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InkglassError(f"an image has shape (H, W), (H, W, 3) or (H, W, 4), not {array.shape}")
    if array.dtype != np.uint8:
        white = 65535 if array.dtype == np.uint16 else 255 if array.dtype.kind in "iu" else 1
        if not (array.min() >= -0.5 and array.max() <= 2 * white):
            raise InkglassError(f"an image of {array.dtype} holds values from 0 to {white}")
        array = np.clip(np.rint(array * (255 / white)), 0, 255).astype(np.uint8)
    return Image.fromarray(array)


def _as_srgb(image: Image.Image, enough_pixels: int | None) -> Bytes:
    image.load()  # A TIFF turns itself upright as it loads.
    profile, orientation = image.info.get("icc_profile"), _orientation(image)
    factor = max(1, math.isqrt(image.width * image.height // enough_pixels)) if enough_pixels else 1
    # A strip at a time, so that a huge image is never held twice.
    rows = factor * max(1, _STRIP_PIXELS // (factor * image.width))
    boxes = [(0, y, image.width, min(y + rows, image.height)) for y in range(0, image.height, rows)]
    strips = [_eight_bit(image.crop(box)).reduce(factor) for box in boxes]
    image = Image.new(strips[0].mode, (strips[0].width, sum(each.height for each in strips)))
    for number, strip in enumerate(strips):
        image.paste(strip, (0, number * rows // factor))
    image.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    alpha = np.asarray(image.getchannel("A")) if image.has_transparency_data else None
    rgb = np.array(_apply_profile(image.convert(image.mode.removesuffix("A")), profile))
    return rgb if alpha is None or alpha.min() == 255 else np.dstack([rgb, alpha])


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1)) % 16
    except (SyntaxError, ValueError, TypeError, OSError, struct.error):
        return 1  # Viewers show a photo whose EXIF is damaged as it is stored.


def _eight_bit(image: Image.Image) -> Image.Image:
    """As L, LA, RGB, RGBA or CMYK."""
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white.
        levels = np.asarray(image)
        if levels.min() < 0 or levels.max() > 65535:
            raise InkglassError("its levels are signed or 32-bit; save it with 8 or 16 bits")
        grey = _from_array(levels.astype(np.uint16))
        if "transparency" in image.info:
            grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
        return grey
    if image.mode == "F":
        return _from_array(np.asarray(image))
    colour = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    wanted = colour + "A" if image.has_transparency_data else colour
    return image if image.mode == "CMYK" else image.convert(wanted)


def _apply_profile(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            managed = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
            image = managed or image
        except ImageCms.PyCMSError:
            pass  # Viewers ignore a profile that does not fit the pixels, so the user saw sRGB.
    return image.convert("RGB")


def write_image(picture: Image.Image, target: PathLike) -> None:
    """Save a picture as PNG, JPEG or WebP. JPEG has no transparency, so it gets white paper."""
    ending = output_format(target, PICTURE_ENDINGS)
    if ending in (".jpg", ".jpeg") and picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    with writing(target) as scratch:
        picture.save(scratch, quality=93, subsampling=0, compress_level=1, compress_type=zlib.Z_RLE)
