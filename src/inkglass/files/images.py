"""Any photo as upright 8-bit sRGB, and pictures written without metadata."""

import io
import math
from typing import IO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike, reading
from inkglass.files.outputs import output_format, writing
from inkglass.limits import MAX_IMAGE_PIXELS

ImageSource = PathLike | Image.Image | Floats | Ints
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
PHOTO_ENDINGS = (*PICTURE_ENDINGS, ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif")


def read_image(source: ImageSource, *, enough_pixels: int | None = None) -> Bytes:
    """A file, PIL image or array as (H, W, 3) uint8 sRGB, or (H, W, 4) if any of it is transparent.

    Arrays may be grey, RGB or RGBA: 8 or 16 bits, or floats from 0 to 1. With `enough_pixels`, a
    larger image may come back smaller, but not below that area, which is much faster for JPEG.
    """
    if isinstance(source, np.ndarray):
        return _as_srgb(_from_array(source), enough_pixels)
    if isinstance(source, Image.Image):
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
    too_large = InkglassError(f"the image is over the limit of {MAX_IMAGE_PIXELS // 10**6} MP")
    try:
        image = Image.open(path)
    except UnidentifiedImageError:
        raise InkglassError("not an image, or cut off before its first pixel") from None
    except Image.DecompressionBombError:
        raise too_large from None
    if image.width * image.height > MAX_IMAGE_PIXELS:
        image.close()
        raise too_large
    return image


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
    profile = image.info.get("icc_profile")
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white.
        image = _from_array(np.asarray(image).astype(np.uint16))
    elif image.mode == "F":
        image = _from_array(np.asarray(image))
    if image.mode != "CMYK":
        colour = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
        image = image.convert(colour + "A" if image.has_transparency_data else colour)
    if enough_pixels:
        image = image.reduce(max(1, math.isqrt(image.width * image.height // enough_pixels)))
    alpha = np.asarray(image.getchannel("A")) if image.has_transparency_data else None
    rgb = np.array(_apply_profile(image.convert(image.mode.removesuffix("A")), profile))
    return rgb if alpha is None or alpha.min() == 255 else np.dstack([rgb, alpha])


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
        picture.save(scratch, quality=93, subsampling=0, compress_level=2)
