"""Which files a batch reads, what their outputs are called, and which are finished already."""

import itertools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from inkglass import progress
from inkglass.batch import ledger
from inkglass.batch.job import Job
from inkglass.batch.ledger import Ledger, digest
from inkglass.errors import InkglassError
from inkglass.files.inputs import reading, visible_files
from inkglass.files.outputs import numbered_names, stem_for


class Target(NamedTuple):
    path: Path
    ledger: Ledger | None = None


@dataclass
class Task:
    source: Path
    recipe: str = ""
    targets: list[Target] = field(default_factory=list)
    """Those that are still to be written."""
    error: str | None = None


def plan_batch(
    job: Job,
    inputs: Sequence[Path],
    folders: Sequence[Path],
    endings: Sequence[str],
    *,
    may_replace: bool,
) -> list[Task]:
    """A task for each file in or below `inputs`, with an output of each ending in each folder.

    With `may_replace`, an output that an earlier batch made from the same input is made afresh
    under its old name, unless it has been edited. No other file is ever replaced.
    """
    ledgers = [Ledger(folder) for folder in {f.resolve(): f for f in folders}.values()]
    made = {path for each in ledgers for path in each.outputs() if path.suffix in endings}
    side_files = [each for path in job.side_files().values() for each in visible_files(path)]
    places = _find_inputs(job, inputs, made | {path.resolve() for path in side_files})
    settings = digest([version("inkglass"), repr(job)])
    for path in side_files:
        with reading(path, "file", may_be_empty=True):
            settings = digest([settings, str(path), path])

    taken = {_key(path) for path in (*places, *side_files)}
    tasks = [Task(source) for source in places]
    for task in progress.track(tasks, "Looking for finished work"):
        try:
            with reading(task.source, "file"):
                task.recipe = digest([settings, task.source, *job.companions(task.source)])
        except InkglassError as error:
            task.error = str(error)
            continue
        for book, ending in itertools.product(ledgers, dict.fromkeys(endings)):
            names = numbered_names(book.folder / places[task.source], stem_for(task.source), ending)
            source = book.identity(task.source)
            for path in names:
                entry, exists = book.entry(path), path.exists()
                ours = entry if entry and entry.source == source else None
                if exists and ours and ours.recipe == task.recipe:
                    break
                stale = may_replace and ours and path.is_file() and ours.content == digest([path])
                if _key(path) not in taken and (stale or not (exists or (entry and not ours))):
                    task.targets.append(Target(path, book))
                    break
            taken.add(_key(path))
    return tasks


def _key(path: Path) -> str:
    """Some file systems tell apart neither case nor the ways to spell an accent."""
    return unicodedata.normalize("NFC", str(path.resolve())).casefold()


def _find_inputs(job: Job, inputs: Sequence[Path], not_inputs: set[Path]) -> dict[Path, Path]:
    """Each input once, with the subfolder that its outputs go in."""
    found: dict[Path, tuple[Path, Path]] = {}
    for given in inputs:
        if not given.is_dir():
            found.setdefault(given.resolve(), (given, Path()))
            continue
        endings = tuple(job.input_endings())
        files = [path for path in visible_files(given) if path.name.lower().endswith(endings)]
        unwanted = not_inputs | {each.resolve() for path in files for each in job.companions(path)}
        results = {path.parent for path in given.glob(f"*/**/{ledger.NAME}")}
        files = [p for p in files if p.resolve() not in unwanted and results.isdisjoint(p.parents)]
        if not files:
            raise InkglassError(f"{given}: the folder holds no file ending in {' '.join(endings)}")
        for path in files:
            found.setdefault(path.resolve(), (path, path.parent.relative_to(given)))
    return dict(found.values())
