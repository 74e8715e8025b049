"""Writing a file whole or not at all."""

import itertools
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


def stem_for(source: Path) -> str:
    """What an output is called after its input."""
    return Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem


def numbered_names(folder: Path, stem: str, ending: str) -> Iterator[Path]:
    """``a.png``, ``a-2.png``, ``a-3.png`` and so on."""
    yield folder / f"{stem}{ending}"
    yield from (folder / f"{stem}-{number}{ending}" for number in itertools.count(2))


def unused_name(folder: Path, stem: str, ending: str) -> Path:
    return next(path for path in numbered_names(folder, stem, ending) if not path.exists())


def output_format(target: PathLike, endings: Collection[str]) -> str:
    """The lower-case ending of `target`, such as ``.png``, which must be one of `endings`."""
    ending = Path(target).suffix.lower()
    if ending not in endings:
        raise InkglassError(f"{target}: the name must end in one of {' '.join(endings)}")
    return ending
