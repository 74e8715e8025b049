"""Running kernels side by side. They release the GIL, so plain threads are enough.

Unlike ``prange`` this adds no compile time, and any number of callers may use it at once.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from typing import TypeVar, cast

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """The cores we may use; ``NUMBA_NUM_THREADS`` lowers it."""
    return int(numba.config.NUMBA_NUM_THREADS)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(thread_count() - 1)


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Items are started in order. The caller works too, so calls may be nested."""
    results: dict[int, Result] = {}
    waiting = list(reversed(range(len(items))))

    def work() -> None:
        try:
            for number in iter(take, None):
                results[number] = function(items[number])
        finally:
            waiting.clear()

    def take() -> int | None:
        with suppress(IndexError):
            return waiting.pop()
        return None

    helpers = [
        _pool(os.getpid()).submit(copy_context().run, work)
        for _ in range(min(thread_count(), len(items)) - 1)
    ]
    try:
        work()
    finally:
        helpers = [helper for helper in helpers if not helper.cancel()]
        wait(helpers)
    for helper in helpers:
        helper.result()
    return [results[number] for number in range(len(items))]


def both(one: Callable[[], Item], other: Callable[[], Result]) -> tuple[Item, Result]:
    """Two different jobs at once."""
    jobs: list[Callable[[], object]] = [one, other]
    first, second = map_in_threads(lambda job: job(), jobs)
    return cast(Item, first), cast(Result, second)
