"""Draw the README's gallery and the design page's figure: python examples/gallery.py DATA

DATA has the folders ``scans`` and ``photos``, with the files that the README credits.
"""

import sys
from pathlib import Path

from figures import save_figure
from PIL import ImageOps

import inkglass
from inkglass.demo.photos import sample_photos
from inkglass.demo.scanner import scan_head


def portrait(scan, style, yaw):
    view = inkglass.View(yaw=yaw, aspect=0.8)
    return inkglass.draw_portrait(inkglass.prepare_surface(scan), view, style).to_image(1200)


def window(photo, room=(1200, 760), **settings):
    panel = inkglass.design_panel(photo, **settings)
    picture = inkglass.build_window(panel, 1200).render(inkglass.Lighting())
    return ImageOps.pad(picture, room, color="white")


def portraits(folder):
    poses = {
        "james.obj": ("pen", 15),
        "demosthenes.obj": ("engraving", 22),
        "lee_perry_smith.ply": ("sketch", -20),
    }
    pictures = {
        style: portrait(inkglass.read_scan(folder / name), style, yaw)
        for name, (style, yaw) in poses.items()
    }
    return pictures | {"pencil": portrait(scan_head(), "pencil", -12)}


def windows(folder):
    photos = {
        "Kingfisher": folder / "kingfisher.webp",
        "Swallowtail": folder / "butterfly_swallowtail.jpg",
        "Kitten": folder / "kitten.webp",
        "Tulips": folder / "tulips.png",
        "Coffee": sample_photos()["coffee"],
        "Sunset": folder / "big_sunset.jpg",
    }
    return {name: window(photo) for name, photo in photos.items()}


def designs(photo):
    round_ = {"panel": "16x16in", "shape": "round", "replace_background": True}
    choices = {
        "--panel 16x16in": {"panel": "16x16in"},
        "--shape arched --border 20mm": {"panel": "14x16in", "shape": "arched", "border": 20},
        "--background rays": round_ | {"background": "rays"},
        "--background diamonds": round_ | {"background": "diamonds"},
    }
    return {flags: window(photo, (900, 900), **each) for flags, each in choices.items()}


if __name__ == "__main__":
    data = Path(sys.argv[1])
    save_figure("gallery-ink.jpg", portraits(data / "scans"), 4, 330)
    save_figure("gallery-glass.jpg", windows(data / "photos"), 3, 440)
    save_figure("glass-designs.jpg", designs(data / "photos" / "kingfisher.webp"), 4, 280)
