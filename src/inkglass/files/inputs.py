"""One clear line for any file that cannot be read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inkglass.errors import InkglassError

PathLike = str | os.PathLike[str]


@contextmanager
def reading(source: PathLike, kind: str) -> Iterator[Path]:
    """Turn whatever goes wrong while parsing `source` into an error that names it and the cause.

    Inside the block, raise `InkglassError` with the cause alone.
    """
    path = Path(source)
    try:
        if path.is_dir():
            raise InkglassError("this is a folder, not a file")
        if path.stat().st_size == 0:
            raise InkglassError("the file is empty")
        yield path
    except InkglassError as error:
        raise InkglassError(f"{path}: {error}") from None
    except (FileNotFoundError, PermissionError) as error:
        raise InkglassError(f"{path}: {str(error.strerror).lower()}") from None
    except Exception as error:  # Parsers raise nearly every type there is on a damaged file.
        detail = " ".join(str(error).split())[:160] or type(error).__name__
        raise InkglassError(f"{path}: not a readable {kind} ({detail})") from error
