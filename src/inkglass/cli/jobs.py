"""Which files a command writes for each input, and running it on them in turn."""

import itertools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from inkglass.cli.terminal import report_error, showing_progress
from inkglass.errors import InkglassError
from inkglass.files.outputs import output_format

Outputs = Annotated[
    list[str] | None,
    Parameter(
        name=["--output", "-o"],
        negative=(),
        help="File or folder to write; repeat it for several formats. "
        "Without it, a new file is named after the input.",
    ),
]


def _same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _is_folder(output: str, inputs: Sequence[Path]) -> bool:
    path = Path(output)
    return path.is_dir() or output.endswith(("/", os.sep)) or (len(inputs) > 1 and not path.suffix)


def unused_name(folder: Path, stem: str, ending: str, taken: Callable[[Path], bool]) -> Path:
    names = (f"{stem}-{n}{ending}" if n > 1 else stem + ending for n in itertools.count(1))
    return next(folder / name for name in names if not taken(folder / name))


def plan_outputs(
    inputs: Sequence[Path],
    outputs: Sequence[str] | None,
    endings: Sequence[str],
    also_read: Sequence[Path] = (),
) -> list[list[Path]]:
    """The files to write for each input. Those that we name get `endings[0]` and are new."""
    planned: set[str] = set()

    def taken(path: Path) -> bool:
        return str(path.absolute()).casefold() in planned or path.exists()

    def target(source: Path, output: str) -> Path:
        if _is_folder(output, inputs):
            stem = Path(source.name.removesuffix(".gz")).stem
            path = unused_name(Path(output), stem, endings[0], taken)
            planned.add(str(path.absolute()).casefold())
            return path
        if len(inputs) > 1:
            raise InkglassError(f"{output}: several inputs need a folder as their output")
        output_format(output, endings)
        if any(_same_file(Path(output), read) for read in (*inputs, *also_read)):
            raise InkglassError(f"{output}: this is an input, so it will not be overwritten")
        return Path(output)

    return [[target(source, output) for output in outputs or ["."]] for source in inputs]


def run_jobs(
    job: Callable[[Path, list[Path]], None],
    inputs: Sequence[Path],
    outputs: Sequence[str] | None,
    endings: Sequence[str],
    also_read: Sequence[Path] = (),
) -> int:
    """Call ``job(input, targets)`` for each input and return the exit code.

    A bad input fails alone. `also_read` names further files that must not be overwritten.
    """
    plans = plan_outputs(inputs, outputs, endings, also_read)
    exit_code = 0
    for source, targets in zip(inputs, plans, strict=True):
        try:
            with showing_progress():
                job(source, targets)
        except InkglassError as error:
            named = any(str(path) in str(error) for path in (source, *targets))
            report_error(error if named else InkglassError(f"{source}: {error}"))
            exit_code = 1
        else:
            print(*targets, sep="\n")
    return exit_code
