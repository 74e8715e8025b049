"""Render every scan and photo in a folder onto one sheet, with default settings.

python examples/contact_sheet.py FOLDER SHEET.png [--style pen] [--yaw 0 30] [--cell 600]
"""

import argparse
import math
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

import inkglass
from inkglass.files.images import write_image

CAPTION_HEIGHT = 22


def pictures_of(path, style, yaws, size):
    """Portraits if the file is a scan, and otherwise a window."""
    try:
        scan = inkglass.read_scan(path)
    except inkglass.InkglassError as not_a_scan:
        try:
            photo = inkglass.read_image(path)
        except inkglass.InkglassError:
            raise not_a_scan from None
        window = inkglass.build_window(inkglass.design_panel(photo), size=size)
        return [window.render(inkglass.Lighting())]
    surface = inkglass.prepare_surface(scan, style.surface)
    views = [inkglass.View(yaw=yaw) for yaw in yaws]
    return [inkglass.draw_portrait(surface, view, style).to_image(size) for view in views]


def contact_sheet(captioned, cell, columns=None):
    """One picture of (caption, picture) pairs, in rows."""
    columns = columns or math.ceil(math.sqrt(len(captioned)))
    row_height = cell + CAPTION_HEIGHT
    rows = math.ceil(len(captioned) / columns)
    sheet = Image.new("RGB", (columns * cell, rows * row_height), "white")
    for number, (caption, picture) in enumerate(captioned):
        left, top = number % columns * cell, number // columns * row_height
        sheet.paste(ImageOps.pad(picture.convert("RGB"), (cell, cell), color="white"), (left, top))
        middle = left + cell // 2, top + cell + CAPTION_HEIGHT // 2
        ImageDraw.Draw(sheet).text(middle, caption, "black", anchor="mm", font_size=15)
    return sheet


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--style", type=inkglass.load_style, default="pen")
    parser.add_argument("--yaw", type=float, nargs="+", default=[0, 30])
    parser.add_argument(
        "--cell", type=int, default=600, help="pixels on each picture's longer side"
    )
    options = parser.parse_args()
    captioned = []
    for path in sorted(options.folder.iterdir()):
        try:
            pictures = pictures_of(path, options.style, options.yaw, 2 * options.cell)
        except inkglass.InkglassError as error:
            print("skipped", error)
        else:
            captioned += [(path.name, picture) for picture in pictures]
    if not captioned:
        parser.error(f"{options.folder} holds no scan or photo")
    write_image(contact_sheet(captioned, options.cell), options.sheet)


if __name__ == "__main__":
    main()
