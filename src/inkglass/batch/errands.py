"""One input's work and its result, in a form that can travel between processes and machines.

A worker never writes an output in place. It hands back bytes, so a worker that is killed leaves
nothing behind, and one on another machine needs no shared disk.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from inkglass.batch.job import Job
from inkglass.files.inputs import reading, visible_files


class Errand(NamedTuple):
    job: Job
    source: Path
    files: Mapping[str, Path]
    names: Sequence[str]
    """The targets' file names."""


class Result(NamedTuple):
    outputs: Sequence[Mapping[str, bytes]] = ()
    """For each target, its contents and those of any files written beside it, by name."""
    notes: Sequence[str] = ()
    error: str | None = None


class Parcel(NamedTuple):
    """A copy of a file with its companions, or of a folder, that tells nothing of where it lay."""

    name: str
    contents: Mapping[str, bytes]

    @classmethod
    def of(cls, path: Path, companions: Sequence[Path] = ()) -> "Parcel":
        path = path.resolve() if path.is_dir() else path
        contents = {}
        for member in (*visible_files(path), *companions):
            with reading(member, "file", may_be_empty=True):
                place = os.path.relpath(member, path.parent)
                contents[Path(place).as_posix()] = member.read_bytes()
        return cls(path.name, contents)

    def unpack(self, folder: Path) -> Path:
        for name, content in self.contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / self.name
