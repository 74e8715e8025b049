"""Worker processes on this machine. Each has one errand at a time, and dies alone."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from inkglass import progress
from inkglass.batch.errands import Errand, Result

_THREAD_SETTINGS = (
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)
_Worker = subprocess.Popen[bytes]


class Processes:
    """Each thread that calls `run` has a worker to itself. Workers are kept for the next errand."""

    def __init__(self, threads_each: int = 1) -> None:
        self._environment = os.environ | dict.fromkeys(_THREAD_SETTINGS, str(threads_each))
        self._environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, errand: Errand) -> Result:
        with self._lock:
            if self._closed:
                return Result(error="the batch was stopped")
            worker = self._take()
            self._busy.add(worker)
        assert worker.stdin and worker.stdout
        with TemporaryDirectory(prefix="inkglass-") as scratch:
            try:
                pickle.dump((errand, Path(scratch)), worker.stdin)
                worker.stdin.flush()
                while not isinstance(result := pickle.load(worker.stdout), Result):
                    progress.current().compiling()
            except (EOFError, OSError, pickle.UnpicklingError):
                _end(worker)
                result = Result(
                    error=f"its worker was killed (status {worker.returncode}); "
                    "if memory ran out, try fewer --workers"
                )
        with self._lock:
            self._busy.remove(worker)
            if self._closed:
                _end(worker)
            else:
                self._idle.append(worker)
        return result

    def _take(self) -> _Worker:
        while self._idle:
            if (worker := self._idle.pop()).poll() is None:
                return worker
            _end(worker)
        # -P keeps Python from importing what lies among the user's files.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "inkglass.batch.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
            start_new_session=True,
        )

    def rest(self) -> None:
        """End the idle workers."""
        with self._lock:
            while self._idle:
                _end(self._idle.pop())

    def close(self) -> None:
        """End every worker at once. Errands under way fail."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
        self.rest()


def _end(worker: _Worker) -> None:
    with contextlib.suppress(OSError), worker:
        worker.kill()
    worker.wait()
