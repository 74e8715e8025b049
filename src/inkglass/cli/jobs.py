"""The output flags that commands share, and running a job on one file or on many."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from inkglass.batch.job import Job
from inkglass.cli.terminal import say, show_files, showing_progress
from inkglass.errors import InkglassError
from inkglass.files.inputs import visible_files
from inkglass.files.outputs import output_format, stem_for, unused_name

Outputs = Annotated[
    list[str] | None,
    Parameter(
        name=["--output", "-o"],
        negative=(),
        help="File or folder to write; repeat it for several formats. "
        "Without it, a new file is named after the input.",
    ),
]
INTERRUPTED = 130


@Parameter(name="*", group="Many files")
@dataclass(kw_only=True)
class BatchOptions:
    format: Annotated[list[str] | None, Parameter(negative=())] = None
    """The kind of file to write in an output folder, such as svg; repeat it for several."""
    workers: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=1024))] = None
    """How many files to work on at once. Default: one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler to run on. It needs the cluster extra."""


def _is_folder(output: str) -> bool:
    return Path(output).is_dir() or output.endswith(("/", os.sep))


def plan_targets(
    stem: str,
    outputs: Sequence[str] | None,
    endings: Sequence[str],
    inputs: Iterable[Path],
    chosen: Sequence[str] = (),
) -> list[Path]:
    """The files to write for one input. Those that we name are new, with the `chosen` endings."""
    targets, read = [], [each for path in inputs if path.exists() for each in visible_files(path)]
    for output in outputs or ["."]:
        if _is_folder(output):
            targets += [unused_name(Path(output), stem, each) for each in chosen or endings[:1]]
            continue
        output_format(output, endings)
        if Path(output).exists() and any(map(Path(output).samefile, read)):
            raise InkglassError(f"{output}: this is an input, so it will not be overwritten")
        targets.append(Path(output))
    return list(dict.fromkeys(targets))


def run_job(
    job: Job, inputs: Sequence[Path], outputs: Sequence[str] | None, options: BatchOptions | None
) -> int:
    """Run `job` on each input, and return the exit code."""
    options, endings = options or BatchOptions(), job.output_endings()
    chosen = [f".{kind.lower().lstrip('.')}" for kind in options.format or ()]
    if not set(chosen) <= set(endings):
        raise InkglassError(f"format must be one of {', '.join(each[1:] for each in endings)}")
    source, *others = inputs
    if others or source.is_dir():
        return _run_batch(job, inputs, outputs, chosen or endings[:1], options)
    if chosen and outputs:  # Only a folder can take a format.
        outputs = [each if Path(each).suffix else each + os.sep for each in outputs]

    replacing = any(Path(output).is_file() for output in outputs or ())
    read = [source, *job.side_files().values(), *(job.companions(source) if replacing else ())]
    targets = plan_targets(stem_for(source), outputs, endings, read, chosen)
    for target in targets:
        job.check(target)
    if options.scheduler:
        return _run_batch(job, inputs, outputs, chosen, options, targets)
    try:
        with showing_progress():
            written = job.run(source, targets, job.side_files())
    except (InkglassError, MemoryError) as error:
        cause = str(error) if isinstance(error, InkglassError) else "there is not enough memory"
        say(_naming(source, cause, targets))
        return 1
    for note in written.notes:
        say(note)
    show_files([*targets, *written.more_files])
    return 0


def _naming(source: Path, message: str, others: Sequence[Path] = ()) -> str:
    named = any(str(path) in message for path in (source, *others))
    return message if named else f"{source}: {message}"


def _run_batch(
    job: Job,
    inputs: Sequence[Path],
    outputs: Sequence[str] | None,
    endings: Sequence[str],
    options: BatchOptions,
    targets: Sequence[Path] = (),
) -> int:
    """`targets` are given only for a single input."""
    from inkglass.batch.planning import Target, Task, plan_batch
    from inkglass.batch.running import run_tasks

    for output in () if targets else outputs or ():
        if not _is_folder(output) and (Path(output).suffix or Path(output).exists()):
            raise InkglassError(f"{inputs[0]}: several inputs need a folder to go in, not {output}")
    for ending in endings:
        job.check(Path(f"each{ending}"))
    folders = [Path(output) for output in outputs or ["."]]
    counts: Counter[str] = Counter()
    with showing_progress():
        if targets:
            tasks = [Task(inputs[0], targets=[Target(path) for path in targets])]
        else:
            tasks = plan_batch(job, inputs, folders, endings, may_replace=bool(outputs))
        try:
            with closing(run_tasks(job, tasks, options.workers, options.scheduler)) as outcomes:
                for source, files, notes, error in outcomes:
                    for message in filter(None, [*notes, error]):
                        say(_naming(source, message))
                    show_files(files)
                    counts["failed" if error else "made" if files else "already done"] += 1
        except KeyboardInterrupt:
            say(f"stopped after {counts.total()} of {len(tasks)}; run it again to carry on")
            return INTERRUPTED
    if not targets:
        say(", ".join(f"{counts[kind]} {kind}" for kind in ("made", "already done", "failed")))
    return 1 if counts["failed"] else 0
