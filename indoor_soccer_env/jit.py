"""Kernels: plain Python functions that compiled code may call.

A kernel allocates nothing. This project's own check no bounds, since their Python callers do.
With ``NUMBA_DISABLE_JIT=1`` every kernel runs in the interpreter, for debuggers and coverage.
"""

import functools
import weakref
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from indoor_soccer_env.kernels.cache import cached

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

as_int: Callable[[Any], int] = np.intp  # type: ignore[assignment]
"""Widens to int64. Numba compiles a kernel again for each narrower type and each literal."""
as_bool: Callable[[Any], bool] = np.bool_  # type: ignore[assignment]
"""Makes a literal True or False an ordinary one, for the same reason."""

# No fastmath: reordered arithmetic would make a game depend on the CPU. No reference counting:
# it costs more than the physics.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INTERPRETED = bool(numba.config.DISABLE_JIT)
KERNELS: weakref.WeakSet[Callable[..., Any]] = weakref.WeakSet()


def _register(function: Function, **options: Any) -> Function:
    register_jitable(**options, **OPTIONS)(function)
    KERNELS.add(function)
    return function


def kernel(function: Function) -> Function:
    """Let compiled code call a function. Python callers still run it as Python."""
    return _register(function, forceinline=True)


def routine(function: Function) -> Function:
    """Like ``kernel``, but called and not copied into its callers, which keeps them small."""
    return _register(function, forceinline=False)  # Unless told, it would take its caller's.


def inlined(function: Function) -> Function:
    """Like ``kernel``, for one that returns records inside a tuple, which a call cannot do."""
    return _register(function, inline="always")


@functools.cache
def compiled(function: Function) -> Function:
    """Return a kernel as machine code that releases the GIL.

    Every call checks its arguments' types, layouts and flags, and compiles for any new ones.
    """
    if INTERPRETED:
        return np.errstate(all="ignore")(function)
    return cached(function, nogil=True, **OPTIONS)  # type: ignore[no-any-return]


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    """Compile a kernel if need be, and call it."""
    return compiled(function)(*arguments)


def bind(function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
    """Return a call of a kernel with these very arguments, whose types are checked only now."""
    entry: Any = compiled(function)
    if not INTERPRETED:
        entry = entry.compile(tuple(map(numba.typeof, arguments)))
    return functools.partial(entry, *arguments)
