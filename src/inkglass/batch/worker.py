"""A worker process: pickled errands on standard input, and results on standard output."""

import os
import pickle
import signal
import sys
import warnings
from pathlib import Path
from typing import BinaryIO

from inkglass import progress
from inkglass.batch.errands import Errand, Result
from inkglass.errors import InkglassError, InkglassWarning

COMPILING = "compiling"


def _perform(errand: Errand, scratch: Path) -> Result:
    targets = [scratch / str(n) / name for n, name in enumerate(errand.names)]

    def as_known(message: object) -> str:
        text = str(message)
        for target in targets:
            text = text.replace(str(target), target.name)
        return text

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", InkglassWarning)
        try:
            written = errand.job.run(errand.source, targets, errand.files)
        except InkglassError as error:
            return Result(error=as_known(error))
        except MemoryError:
            return Result(error="there is not enough memory for it")
        except Exception as error:  # Even a fault of ours must not stop the other files.
            return Result(error=f"unexpected {type(error).__name__}: {as_known(error)}")
    outputs = [{path.name: path.read_bytes() for path in t.parent.iterdir()} for t in targets]
    return Result(outputs, [*(as_known(each.message) for each in caught), *written.notes])


class _Channel(progress.Reporter):
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def send(self, message: Result | str) -> None:
        pickle.dump(message, self._stream)
        self._stream.flush()

    def compiling(self) -> None:
        self.send(COMPILING)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C does.
    channel = _Channel(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # What a library prints must not get among the results.
    with progress.reporting(channel):
        try:
            while True:
                channel.send(_perform(*pickle.load(sys.stdin.buffer)))
        except (EOFError, BrokenPipeError):
            os._exit(0)  # The parent has gone, so there is nowhere to flush to.


if __name__ == "__main__":
    _serve()
