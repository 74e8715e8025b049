"""Progress, warnings and errors on standard error."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

from inkglass import progress
from inkglass.errors import InkglassWarning
from inkglass.settings import explain


def say(message: object) -> None:
    print("inkglass:", " ".join(str(message).splitlines()), file=sys.stderr)


def show_files(paths: Iterable[Path]) -> None:
    """One a line on standard output. A name need not be valid in the terminal's encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    for path in paths:
        print(str(path).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def report_error(error: Exception) -> None:
    cause = error.__cause__
    say(explain(cause) if isinstance(cause, ValidationError) else error)


class _TerminalReporter(progress.Reporter):
    def __init__(self, display: Progress) -> None:
        self._display = display
        self._task = display.add_task("Starting", total=None)
        self._said_compiling = False

    def stage(self, label: str, done: int = 0, total: int | None = None) -> None:
        self._display.remove_task(self._task)
        self._task = self._display.add_task(label, completed=done, total=total)

    def compiling(self) -> None:
        if not self._said_compiling:
            self._said_compiling = True
            say("compiling for this machine; only the first run takes this long")


@contextmanager
def showing_progress() -> Iterator[None]:
    """A live line on a terminal; in a pipe, only the notices."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn()
    with (
        Progress(
            *columns,
            console=console,
            transient=True,
            disable=not console.is_terminal,
            redirect_stdout=sys.stdout.isatty(),
        ) as display,
        progress.reporting(_TerminalReporter(display)),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", InkglassWarning)
        warnings.showwarning = lambda message, *_, **__: say(message)
        yield
