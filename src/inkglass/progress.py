"""How long work tells a front end what it is doing. By default nobody listens."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")


class Reporter:
    """Override what you want to hear, and install it with `reporting`."""

    def stage(self, label: str, done: int = 0, total: int | None = None) -> None:
        """Work called `label` is under way; `total` is None when its length is unknown."""

    def compiling(self) -> None:
        """A kernel is being compiled, which happens once after installing."""


_SILENT = Reporter()
_reporter: ContextVar[Reporter] = ContextVar("reporter", default=_SILENT)


def current() -> Reporter:
    return _reporter.get()


@contextmanager
def reporting(reporter: Reporter) -> Iterator[None]:
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


def stage(label: str) -> None:
    current().stage(label)


def track(items: Collection[Item], label: str) -> Iterator[Item]:
    for done, item in enumerate(items):
        current().stage(label, done, len(items))
        yield item
