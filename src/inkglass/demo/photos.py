"""The CC0 colour photos that are installed with scikit-image."""

from importlib.resources import as_file, files

from inkglass.arrays import Bytes
from inkglass.files.images import read_image

CREDITS = {
    "cat": "Stefan van der Walt, CC0",
    "coffee": "Rachel Michetti, courtesy of Pikolo Espresso Bar, CC0",
}
_FILES = {"cat": "chelsea.png", "coffee": "coffee.png"}


def sample_photos() -> dict[str, Bytes]:
    """(H, W, 3) sRGB photos by name. `CREDITS` has the same names."""
    photos = {}
    for name, file in _FILES.items():
        with as_file(files("skimage") / "data" / file) as path:
            photos[name] = read_image(path)
    return photos
