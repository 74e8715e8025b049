"""Pictures on their way to the page."""

import io

from PIL import Image


def as_jpeg(picture: Image.Image, quality: int = 90) -> bytes:
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
        picture = picture.convert("RGB")
    picture.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


def as_png(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()
