"""Numba's decorators with this project's options, typed so that mypy sees through them.

Numba rebuilds a cached kernel only when its own file changes. After editing a function that a
kernel in another file calls, run ``make clean``.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from inkglass import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Fast maths lets loops vectorise; NaN and infinity keep their meaning.
_OPTIONS = {
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}

prange: Callable[..., range] = numba.prange


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk."""
    return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))


def parallel_kernel(function: Function) -> Function:
    """A kernel whose ``prange`` loops use every core, at three times the compile time."""
    return cast(Function, numba.njit(cache=True, parallel=True, **_OPTIONS)(function))


def device(function: Function) -> Function:
    """A helper that only kernels call. It compiles sooner, but cannot be called from Python."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.current().compiling()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
