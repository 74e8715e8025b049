"""Laying out the manual's figures."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CAPTION_PX = 24


def save_figure(name, pictures, columns, width):
    """Captioned pictures of one shape, in rows."""
    first = next(iter(pictures.values()))
    size = width, round(width * first.height / first.width)
    across, down = width + 4, size[1] + CAPTION_PX
    figure = Image.new("RGB", (columns * across - 4, -(-len(pictures) // columns) * down), "white")
    for index, (caption, picture) in enumerate(pictures.items()):
        left, top = index % columns * across, index // columns * down
        figure.paste(picture.resize(size, Image.LANCZOS), (left, top))
        place = left, top + size[1] + 3
        ImageDraw.Draw(figure).text(place, caption, "black", ImageFont.load_default(14))
    IMAGES.mkdir(exist_ok=True)
    figure.save(IMAGES / name, quality=84)
