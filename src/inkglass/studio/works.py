"""Work on disk: one folder for each scan or photo, holding its files and its whole history.

The disk is the only record, so a reload, a second tab and a restart all see the same work.
"""

import functools
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from inkglass.errors import InkglassError
from inkglass.files.inputs import reading
from inkglass.files.outputs import writing
from inkglass.settings import Settings
from inkglass.studio.recipes import Changes, Kind

MOST_STEPS = 500
_RECORD = "work.json"
_UPLOAD_LIFE_SECONDS = 24 * 3600


class Step(Settings):
    """One state of a work. Files are named relative to its folder."""

    changes: Changes = {}  # noqa: RUF012
    library: str | None = None
    scene: str | None = None
    subject: str | None = None
    detail: str | None = None
    design: str | None = None
    """The panel that the settings give, which is made when it is first wanted."""
    edited: str | None = None
    """The panel after hand edits."""


class Record(Settings):
    kind: Kind
    source: str
    colour: str | None = None
    """The picture that lines up with a depth image."""
    steps: tuple[Step, ...] = (Step(),)
    current: int = 0

    @property
    def name(self) -> str:
        return Path(self.source).name


def new_name() -> str:
    return uuid.uuid4().hex[:16]


def checked_name(name: str) -> str:
    """The page names works and uploads, so those names must not be paths."""
    if not re.fullmatch(r"[a-z0-9-]{1,40}", name):
        raise InkglassError("there is no such work")
    return name


_parsed = functools.lru_cache(4)(Record.model_validate_json)


@dataclass(frozen=True)
class Work:
    folder: Path

    @property
    def record(self) -> Record:
        if not (self.folder / _RECORD).exists():
            raise InkglassError("this work has been removed")
        with reading(self.folder / _RECORD, "record of work") as path:
            return _parsed(path.read_bytes())

    @property
    def step(self) -> Step:
        record = self.record
        return record.steps[record.current]

    def write(self, record: Record) -> None:
        with writing(self.folder / _RECORD) as scratch:
            scratch.write_text(record.model_dump_json(exclude_defaults=True), encoding="utf-8")

    def push(self, step: Step) -> None:
        record = self.record
        if step != record.steps[record.current]:
            steps = (*record.steps[: record.current + 1], step)[-MOST_STEPS:]
            self.write(record.replace(steps=steps, current=len(steps) - 1))
            for name in _files_of(record.steps) - _files_of(steps):
                self._remove(name)

    def travel(self, by: int) -> None:
        """Undo or redo, as far as there is any."""
        record = self.record
        self.write(record.replace(current=min(max(record.current + by, 0), len(record.steps) - 1)))

    def _remove(self, name: str) -> None:
        """A dropped file or folder has a folder of its own, which goes too."""
        top = self.folder / Path(name).parts[0]
        if top.is_dir():
            shutil.rmtree(top)
        else:
            top.unlink(missing_ok=True)


def _files_of(steps: tuple[Step, ...]) -> set[str]:
    return {value for step in steps for _, value in step if isinstance(value, str)}


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InkglassError(f"{folder}: cannot keep work here ({error.strerror})") from None
        for abandoned in self.folder.glob("upload-" + "[0-9a-f]" * 16):
            if time.time() - abandoned.stat().st_mtime > _UPLOAD_LIFE_SECONDS:
                shutil.rmtree(abandoned, ignore_errors=True)

    def work(self, name: str) -> Work:
        return Work(self.folder / "works" / checked_name(name))

    def upload(self, name: str) -> Path:
        return self.folder / f"upload-{checked_name(name)}"

    def holds(self, name: str) -> bool:
        return (self.work(name).folder / _RECORD).exists()

    def without_own_paths(self, message: object) -> str:
        """Users know their files by name, not by where we keep them."""
        ours = re.escape(str(self.folder)) + r"(.works.[\w-]+)?.(source|upload-[\w-]+)[/\\]?"
        return re.sub(ours, "", str(message)).removeprefix(": ")

    def recent(self) -> Iterator[tuple[str, Record]]:
        """The last changed first. A damaged one is left out, and left alone."""
        records = self.folder.glob(f"works/*/{_RECORD}")
        for path in sorted(records, key=lambda path: -path.stat().st_mtime):
            with suppress(InkglassError):
                yield path.parent.name, Work(path.parent).record
