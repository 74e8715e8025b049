"""The hidden file in an output folder that says what each picture there was made from.

It holds a line of JSON for each output. Inputs appear only as digests, since the folder may be
shared. Lines are appended, so an interruption can spoil only the last.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from inkglass.errors import InkglassError

NAME = ".inkglass-batch.jsonl"


class Entry(NamedTuple):
    name: str
    source: str
    """A digest of the input's path."""
    recipe: str
    """A digest of the input's contents, the settings and our version."""
    content: str
    """A digest of the output, which tells whether the user has changed it."""


def digest(parts: Iterable[str | bytes | Path]) -> str:
    """Of texts, bytes and the contents of files."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        else:
            total.update(hashlib.sha256(os.fsencode(part)).digest())
    return total.hexdigest()[:32]


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._entries: dict[str, Entry] = {}
        with contextlib.suppress(OSError):
            for line in (folder / NAME).read_bytes().splitlines():
                with contextlib.suppress(ValueError, TypeError):
                    entry = Entry(**json.loads(line))
                    self._entries[entry.name] = entry

    def entry(self, output: Path) -> Entry | None:
        return self._entries.get(output.relative_to(self.folder).as_posix())

    def outputs(self) -> set[Path]:
        return {self.folder.resolve() / str(name) for name in self._entries}

    def identity(self, source: Path) -> str:
        """Relative where it can be, so that inputs and outputs may be moved together."""
        source, folder = source.resolve(), self.folder.resolve()
        place = os.path.relpath(source, folder) if source.anchor == folder.anchor else str(source)
        return digest([place])

    def record(self, output: Path, source: Path, recipe: str, content: bytes) -> None:
        name = output.relative_to(self.folder).as_posix()
        entry = Entry(name, self.identity(source), recipe, digest([content]))
        try:
            with (self.folder / NAME).open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(entry._asdict()))
        except OSError as error:
            raise InkglassError(f"{self.folder / NAME}: cannot write ({error.strerror})") from None
