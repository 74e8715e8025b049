"""One clear line for any file that cannot be read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inkglass.errors import InkglassError

PathLike = str | os.PathLike[str]
_HIDDEN = (".", "~$", "__MACOSX", "@eaDir")


def visible_files(path: Path) -> list[Path]:
    """The files in or below a folder, in order and without the hidden ones; or a file itself."""
    if not path.is_dir():
        if not path.exists():
            raise InkglassError(f"{path}: no such file or folder")
        return [path]
    found: list[Path] = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        found += (Path(folder, name) for name in names if not name.startswith(_HIDDEN))
    return sorted(filter(Path.is_file, found))


@contextmanager
def reading(source: PathLike, kind: str, *, may_be_empty: bool = False) -> Iterator[Path]:
    """Turn whatever goes wrong while parsing `source` into an error that names it and the cause.

    Inside the block, raise `InkglassError` with the cause alone.
    """
    path = Path(source)
    try:
        if path.is_dir():
            raise InkglassError("this is a folder, not a file")
        if path.exists() and not path.is_file():
            raise InkglassError("this is a device or a pipe, not a file")
        if path.stat().st_size == 0 and not may_be_empty:
            raise InkglassError("the file is empty")
        yield path
    except InkglassError as error:
        raise InkglassError(f"{path}: {error}") from None
    except (FileNotFoundError, PermissionError) as error:
        raise InkglassError(f"{path}: {str(error.strerror).lower()}") from None
    except Exception as error:  # Parsers raise nearly every type there is on a damaged file.
        detail = " ".join(str(error).split())[:160] or type(error).__name__
        raise InkglassError(f"{path}: not a readable {kind} ({detail})") from error
