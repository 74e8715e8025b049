"""Running kernels side by side. They release the GIL, so plain threads are enough.

Unlike ``prange`` this adds no compile time, and any number of callers may use it at once.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """The cores we may use; ``NUMBA_NUM_THREADS`` lowers it."""
    return int(numba.config.NUMBA_NUM_THREADS)


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) == 1:
        return [function(items[0])]
    with ThreadPoolExecutor(thread_count()) as pool:
        futures = [pool.submit(copy_context().run, function, item) for item in items]
        return [future.result() for future in futures]
