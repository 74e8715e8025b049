"""The files that a mesh file names: materials, textures and buffers.

A mesh may name only files in its own folder or archive, so opening one reads nothing else.
"""

import io
import warnings
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.images import open_image, read_image
from inkglass.files.scans.contents import member_contents

Companions = Callable[[str], bytes | None]
"""The contents of the file with this name, or None."""

TEXTURE_PIXELS = 2_000_000


def _as_posix(name: str) -> PurePosixPath:
    return PurePosixPath(name.strip().strip('"').replace("\\", "/"))


def find_in_folder(folder: Path, name: str) -> Path | None:
    # Exporters often write a path on the author's machine, in whatever case.
    root, wanted = folder.resolve(), _as_posix(name)
    namesakes = (path for path in root.iterdir() if path.name.lower() == wanted.name.lower())
    nested = [] if wanted.is_absolute() else [root / wanted]
    inside = (path for path in (*nested, *sorted(namesakes)) if path.resolve().is_relative_to(root))
    return next(filter(Path.is_file, inside), None)


def in_folder(folder: Path) -> Companions:
    return lambda name: path.read_bytes() if (path := find_in_folder(folder, name)) else None


def in_archive(archive: zipfile.ZipFile, folder: PurePosixPath) -> Companions:
    members = {_as_posix(member.filename.lower()): member for member in archive.infolist()}
    by_name = {path.name: member for path, member in members.items()}

    def find(name: str) -> bytes | None:
        wanted = _as_posix(name.lower())
        member = members.get(_as_posix(str(folder).lower()) / wanted) or by_name.get(wanted.name)
        return member_contents(archive, member) if member else None

    return find


def decode_texture(data: bytes | None, name: str) -> Bytes | None:
    """(H, W, 3) sRGB. The shape can be drawn without a texture, so a bad one is only a warning."""
    problem = "is not beside the mesh"
    if data is not None:
        try:
            with open_image(io.BytesIO(data)) as image:
                shrink = max(1.0, (image.width * image.height / TEXTURE_PIXELS) ** 0.5)
                image.draft(None, (int(image.width / shrink), int(image.height / shrink)))
                image.getexif().clear()  # Texture coordinates ignore a photo's orientation.
                return read_image(image, enough_pixels=TEXTURE_PIXELS)[..., :3]
        except (InkglassError, OSError):
            problem = "cannot be read"
    warnings.warn(f"the texture {name!r} {problem}, so it is left out", InkglassWarning, 2)
    return None


def pack_textures(
    textures: Sequence[Bytes | None], choice: Ints, uv: Floats
) -> tuple[Bytes, Floats] | tuple[None, None]:
    """Stack textures into one, and move (M, 3, 2) `uv` to match. Face i has `textures[choice[i]]`.

    A texture of one pixel is a plain colour, and a single plain colour counts as none.
    """
    used = {int(i): tile for i in np.unique(choice) if (tile := textures[i]) is not None}
    plain = {tile.tobytes() for tile in used.values() if tile.size == 3}
    if len(plain) <= 1 and all(tile.size == 3 for tile in used.values()):
        return None, None
    sizes, tops = np.full((len(textures), 2), np.nan), np.zeros(len(textures))
    shrink = max(1, round((sum(tile.size for tile in used.values()) / 60e6) ** 0.5))
    tiles, height = [], 0
    for index, tile in used.items():
        tiles.append(np.asarray(Image.fromarray(tile).reduce(shrink)) if shrink > 1 else tile)
        sizes[index], tops[index] = tiles[-1].shape[1::-1], height
        height += len(tiles[-1])
    width = max(tile.shape[1] for tile in tiles)
    atlas = np.vstack(
        [np.pad(tile, ((0, 0), (0, width - tile.shape[1]), (0, 0))) for tile in tiles]
    )
    size = sizes[choice, None]
    uv = np.where(size == 1, 0.5, uv)
    pixels = np.clip((uv - np.floor(uv.mean(axis=1, keepdims=True))) * size, 0.5, size - 0.5)
    pixels[..., 1] += tops[choice, None]
    return atlas, (pixels / (width, height)).astype(np.float32)
