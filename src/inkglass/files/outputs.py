"""Writing a file whole or not at all."""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from inkglass.errors import InkglassError
from inkglass.files.inputs import PathLike


@contextmanager
def writing(target: PathLike) -> Iterator[Path]:
    """Give a scratch path with the same ending, which replaces `target` if the block succeeds."""
    path = Path(target)
    scratch = path.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix.lower()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InkglassError(f"{path}: cannot write ({error.strerror or error})") from error


def output_format(target: PathLike, endings: Collection[str]) -> str:
    """The lower-case ending of `target`, such as ``.png``, which must be one of `endings`."""
    ending = Path(target).suffix.lower()
    if ending not in endings:
        raise InkglassError(f"{target}: the name must end in one of {' '.join(endings)}")
    return ending
