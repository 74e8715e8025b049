"""A folder of photos of real sheets, with an optional stock list, as glasses."""

import contextlib
import hashlib
import io
import re
import unicodedata
import warnings
from pathlib import Path, PureWindowsPath

import numpy as np
import platformdirs
from PIL import Image
from pydantic import ValidationError

from inkglass import progress
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.images import PHOTO_ENDINGS, read_image
from inkglass.files.inputs import PathLike, reading, visible_files
from inkglass.files.outputs import writing
from inkglass.glass.library import colours
from inkglass.glass.library.cropping import crop_to_glass, shrunk
from inkglass.glass.library.glass import Glass, Photo
from inkglass.glass.library.photographed import PHOTO_SIDES, thumbnail
from inkglass.glass.library.stock_list import Stock, read_stock_list

DEFAULT_SHEET_MM = 304.8
_CACHE_VERSION = b"2"  # Raise it when cropping changes.
_CLEAR_WORDS = ("transparent", "cathedral", "clear", "seedy", "water", "hammered")


class _Crop(Photo):
    """What is cached of a photo: its glass, at the scale of a sheet of the default size."""

    sheet_mm: tuple[float, float]


def _warn(message: str) -> None:
    warnings.warn(message, InkglassWarning, stacklevel=1)


def _key(text: str) -> str:
    """Text as it is compared: macOS and spreadsheets spell accents, case and spaces differently."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", text).casefold()).strip()


def _crop(path: Path) -> _Crop:
    with reading(path, "image"), path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(_CACHE_VERSION)).hexdigest()
    cached = platformdirs.user_cache_path("inkglass") / "sheets" / f"{digest}.json"
    with contextlib.suppress(OSError, ValidationError):
        return _Crop.model_validate_json(cached.read_bytes())

    photo = shrunk(read_image(path, enough_pixels=1_500_000)[..., :3], 1600)
    too_small = InkglassError(f"{path}: too little glass shows in it")
    if min(photo.shape[:2]) < PHOTO_SIDES[0]:
        raise too_small
    glass, sheet_px = crop_to_glass(photo)
    stored, jpeg = shrunk(np.ascontiguousarray(glass), PHOTO_SIDES[1]), io.BytesIO()
    if min(stored.shape[:2]) < PHOTO_SIDES[0]:
        raise too_small
    Image.fromarray(stored).save(jpeg, "JPEG", quality=90, subsampling=0)
    mm_per_pixel = DEFAULT_SHEET_MM / max(sheet_px)
    crop = _Crop(
        jpeg=jpeg.getvalue(),
        width_mm=max(glass.shape[1] * mm_per_pixel, 10),
        opacity=1,
        sheet_mm=(sheet_px[0] * mm_per_pixel, sheet_px[1] * mm_per_pixel),
    )
    # A cache that cannot be written only costs time.
    with contextlib.suppress(InkglassError), writing(cached) as scratch:
        scratch.write_text(crop.model_dump_json())
    return crop


def _code(stem: str) -> str:
    """Made from the file's name alone, so that adding a sheet changes no other's code."""
    if re.fullmatch(r"[A-Za-z0-9-]{1,6}", stem):
        return stem.upper()
    initials = "".join(word[0] for word in re.findall(r"[a-z]+", _key(stem)))[:2].upper()
    return f"{initials}{int(hashlib.sha256(_key(stem).encode()).hexdigest(), 16) % 1000:03}"


def _glass(path: Path, stock: Stock) -> Glass:
    crop = _crop(path)
    along, across = crop.sheet_mm
    if stock.sheet_mm:  # The sheet's longer side is the longer one in the photo.
        along, across = sorted(stock.sheet_mm, reverse=along >= across)
    words = f"{stock.family} {stock.name} {path.stem}".lower()
    photo = Photo(
        jpeg=crop.jpeg,
        width_mm=float(np.clip(crop.width_mm * max(along, across) / DEFAULT_SHEET_MM, 10, 5000)),
        opacity=0.45 if any(word in words for word in _CLEAR_WORDS) else 0.85,
    )
    mean = colours.linear_from_srgb(thumbnail(photo, 32)).mean(axis=(0, 1))
    red, green, blue = colours.srgb_from_linear(mean).tolist()
    name = " ".join(path.stem.replace("_", " ").split())
    if re.fullmatch(r"(img|dsc[fn]?|pxl|image|photo)?[\d\s-]+", name.lower()):
        name = f"{colours.colour_name((red, green, blue))} ({path.stem})"
    return Glass(
        code=stock.code or _code(path.stem),
        name=stock.name or name,
        family=stock.family or "photographed",
        colour=(red, green, blue),
        source=photo,
        sheet_mm=(max(along, 10), max(across, 10)),
        price=stock.price,
    )


def _stock_by_photo(lists: list[Path], photos: list[Path]) -> dict[Path, Stock]:
    """A row names its photo in its file column, or else by its name or its code."""
    named = {
        _key(name): photo
        for photo in photos
        for name in (photo.stem, photo.name, f"{photo.parent.name}/{photo.name}")
    }
    found: dict[Path, Stock] = {}
    for source in lists:
        for row in read_stock_list(source):
            file = PureWindowsPath(row.file)  # which splits at either kind of slash
            own = f"{file.parent.name or source.parent.name}/{file.name}", file.name, file.stem
            names = own if row.file else (row.name, row.code)
            photo = next((named[_key(name)] for name in names if _key(name) in named), None)
            if photo is None:
                _warn(f"{source}: there is no photo of '{row.file or row.name or row.code}'")
            elif found.setdefault(photo, row) != row:
                raise InkglassError(f"{source}: two different rows describe {photo.name}")
    return found


def read_folder(folder: PathLike) -> list[Glass]:
    """A glass for each photo in or below `folder`. An unreadable photo is named and skipped."""
    root = Path(folder)
    if not root.is_dir():
        raise InkglassError(f"{root}: there is no such folder")
    files = visible_files(root)
    photos = [path for path in files if path.suffix.lower() in PHOTO_ENDINGS]
    stock = _stock_by_photo([p for p in files if p.suffix.lower() in (".csv", ".tsv")], photos)
    glasses: dict[str, Glass] = {}
    for path in progress.track(photos, "Indexing glass"):
        try:
            glass = _glass(path, stock.get(path, Stock()))
        except InkglassError as error:
            _warn(f"skipped {error}")
            continue
        code, copies = glass.code, 1
        while code in glasses:
            copies += 1
            code = f"{glass.code}-{copies}"
        glasses[code] = glass.replace(code=code)
    if not glasses:
        raise InkglassError(f"{root}: the folder holds no readable photo of glass")
    return list(glasses.values())
