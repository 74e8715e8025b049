"""Numba's decorators with this project's options, typed so that mypy sees through them."""

import hashlib
from collections.abc import Callable, Iterator
from inspect import iscode, ismodule
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from inkglass import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Fast maths lets loops vectorise; NaN and infinity keep their meaning.
_OPTIONS = {
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}


def _ingredients(function: Any, seen: set[Any]) -> Iterator[object]:
    """The code of `function`, and of the functions and constants that it reaches by name."""
    seen.add(function)
    code = function.__code__
    yield code.co_code, code.co_names, [each for each in code.co_consts if not iscode(each)]
    named = [function.__globals__.get(name) for name in code.co_names]
    ours = [m for m in named if ismodule(m) and m.__name__.startswith("inkglass")]
    for value in named + [vars(module).get(name) for module in ours for name in code.co_names]:
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType) and value not in seen:
            yield from _ingredients(value, seen)
        elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
            yield value


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba watches only a kernel's own file, so after an upgrade it would run old callees."""

    def _index_key(self, signature: object, codegen: object) -> tuple[object, str]:
        digest = hashlib.sha256(repr([*_ingredients(self._py_func, set())]).encode()).hexdigest()
        return super()._index_key(signature, codegen), digest

    def load_overload(self, signature: object, context: object) -> object:
        """Numba's own imports its whole compiler first, which a cached kernel does not need."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def device(function: Function) -> Function:
    """A helper that only kernels call. It compiles sooner, but cannot be called from Python."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


INLINE_OPTIONS = {"forceinline": True, "fastmath": True, "error_model": "numpy"}


def inlined(function: Function) -> Function:
    """Leave a function as it is for Python, and inline it into kernels, whose loops can then be
    vectorised."""
    return cast(Function, register_jitable(**INLINE_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.current().compiling()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
