"""Errands on a Dask cluster. Inputs go out as bytes, and outputs come back as bytes.

Each thread of a Dask worker drives one of our own worker processes, as a thread does on one
machine. So a file that crashes its process cannot take the cluster's workers down one by one.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from inkglass.batch.errands import Errand, Parcel, Result
from inkglass.batch.job import Job
from inkglass.batch.processes import Processes
from inkglass.errors import InkglassError, missing_extra

CONNECT_S = 10
PATIENCE_S = 60  # with no worker in the cluster
_MOST_AT_ONCE = 512


class Cluster:
    def __init__(self, address: str, job: Job) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster", "cluster") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        parcels = {role: Parcel.of(path) for role, path in job.side_files().items()}
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InkglassError(f"{address}: no Dask scheduler answers ({error})") from None
        # As a task and not scattered data, it is sent once and yet outlives a worker.
        self._side_files = self._client.submit(dict, parcels, pure=False)
        self._closed = threading.Event()
        self._manned_at = time.monotonic()

    def capacity(self) -> int:
        """Enough errands to keep every thread busy while results travel."""
        return min(2 * max(sum(self._client.nthreads().values()), 4), _MOST_AT_ONCE)

    def run(self, errand: Errand) -> Result:
        job, source = errand.job, errand.source
        parcel = Parcel.of(source, job.companions(source))
        work = job, parcel, self._side_files, errand.names, version("inkglass")
        try:
            future = self._client.submit(_run_here, *work, pure=False)
            while not self._closed.is_set():
                with contextlib.suppress(TimeoutError):
                    result: Result = future.result(timeout=0.5)
                    self._manned_at = time.monotonic()
                    return _renamed(result, parcel.name, str(source))
                self._check_workers()
        except Exception as error:  # Dask passes on whatever went wrong anywhere.
            return Result(error=f"the cluster failed: {type(error).__name__}: {error}"[:300])
        return Result(error="the batch was stopped")

    def _check_workers(self) -> None:
        if time.monotonic() - self._manned_at > PATIENCE_S:
            if not self._client.nthreads():
                raise ConnectionError(f"it has had no worker for {PATIENCE_S} s")
            self._manned_at = time.monotonic()

    def close(self) -> None:
        self._closed.set()
        with contextlib.suppress(Exception):  # The scheduler may be what went away.
            self._client.run(_rest, on_error="ignore", callback_timeout=3)
        self._client.close(timeout=3)


@cache
def _processes() -> Processes:
    return Processes()


def _rest() -> None:
    _processes().rest()


def _run_here(
    job: Job, source: Parcel, side_files: Mapping[str, Parcel], names: Sequence[str], wanted: str
) -> Result:
    if version("inkglass") != wanted:
        return Result(error=f"a worker has inkglass {version('inkglass')}, not {wanted}")
    with TemporaryDirectory(prefix="inkglass-") as scratch:
        folders = {role: Path(scratch, role) for role in ("input", *side_files)}
        files = {role: parcel.unpack(folders[role]) for role, parcel in side_files.items()}
        result = _processes().run(Errand(job, source.unpack(folders["input"]), files, names))
    for folder in folders.values():
        result = _renamed(result, str(folder / "_")[:-1], "")
    return result


def _renamed(result: Result, old: str, new: str) -> Result:
    """Messages name the files that the user knows, not a worker's copies."""
    notes = [note.replace(old, new, 1) for note in result.notes]
    return result._replace(notes=notes, error=result.error and result.error.replace(old, new, 1))
