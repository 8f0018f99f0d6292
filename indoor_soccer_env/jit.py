"""Compilation and caching of kernels.

A kernel is a plain Python function that compiled code may call. It allocates nothing and
checks no bounds: its Python caller does both. With ``NUMBA_DISABLE_JIT=1`` every kernel runs
in the interpreter, for debuggers and coverage.
"""

import contextlib
import functools
import hashlib
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any
"""One element of a structured array, with its fields as attributes."""
Function = TypeVar("Function", bound=Callable[..., Any])

as_int: Callable[[Any], int] = np.intp  # type: ignore[assignment]
"""Widens to int64. Numba compiles a kernel again for each narrower type and each literal."""

# No fastmath: reordered arithmetic would make a game depend on the CPU. No reference counting:
# it costs more than the physics.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_INTERPRETED = bool(numba.config.DISABLE_JIT)
_entries: dict[Callable[..., Any], Callable[..., Any]] = {}
_interpreted_by_address: dict[int, Callable[..., None]] = {}


def kernel(function: Function) -> Function:
    """Let compiled code call a function. Python callers still run it as Python."""
    register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    return function


def routine(function: Function) -> Function:
    """Like ``kernel``, but called and not copied into its callers, which keeps them small."""
    register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)
    return function


def inlined(function: Function) -> Function:
    """Like ``kernel``, for one that returns records inside a tuple, which a call cannot do."""
    register_jitable(inline="always", no_cfunc_wrapper=True, **_OPTIONS)(function)
    return function


def record(fields: list[tuple[Any, ...]]) -> np.dtype[Any]:
    """Return an aligned structured dtype whose elements have their fields as attributes."""
    return np.dtype((np.record, np.dtype(fields, align=True)))


@functools.cache
def compiled(function: Function) -> Function:
    """Return a kernel as machine code that releases the GIL and is cached on disk."""
    if _INTERPRETED:
        return np.errstate(all="ignore")(function)
    return _cached(numba.njit, function, nogil=True, no_cfunc_wrapper=True)  # type: ignore[no-any-return]


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a kernel whose arguments have the same types every time.

    The first call fixes the types, and nothing checks them afterwards. That saves
    microseconds a call, more than a small step takes.
    """
    try:
        entry = _entries[function]
    except KeyError:
        entry = compiled(function)
        if not _INTERPRETED:
            entry = entry.compile(tuple(map(numba.typeof, arguments)))
        _entries[function] = entry
    return entry(*arguments)


def address_of(function: Callable[..., None], *examples: Any) -> int:
    """Return a number through which ``call`` reaches a kernel, in this process only."""
    if _INTERPRETED:
        _interpreted_by_address[id(function)] = function
        return id(function)
    return int(_callback(function, tuple(map(numba.typeof, examples))).address)


def call(address: int, arguments: tuple[Any, ...]) -> None:
    """Call the kernel at ``address``, with arguments of the types given to ``address_of``."""
    _interpreted_by_address[address](*arguments)


@overload(call, jit_options={"forceinline": True, **_OPTIONS})
def _compile_call(address, arguments):  # type: ignore[no-untyped-def]
    return lambda address, arguments: _jump(address, arguments)


@intrinsic  # type: ignore[untyped-decorator]
def _jump(_: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, operands: Any) -> Any:
        values = [builder.extract_value(operands[1], i) for i in range(len(arguments))]
        nothing = context.get_value_type(numba.void)
        prototype = ir.FunctionType(nothing, [value.type for value in values])
        return builder.call(builder.inttoptr(operands[0], prototype.as_pointer()), values)

    return numba.void(address, arguments), emit


@functools.cache
def _callback(function: Callable[..., None], signature: tuple[Any, ...]) -> Any:
    return _cached(functools.partial(numba.cfunc, numba.void(*signature)), function)


def _cached(compiler: Any, function: Any, **options: Any) -> Any:
    """Compile under a name that changes with the sources.

    Numba's cache watches only the function's own file, so it would run stale code after an
    edit to a kernel that the function calls.
    """
    digest = source_digest(__name__) + source_digest(function.__module__)
    twin = types.FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    twin.__qualname__ = f"{function.__qualname__}_{digest}"
    source = Path(function.__code__.co_filename)
    for file in (source.parent / "__pycache__").glob(f"{source.stem}.{function.__qualname__}_*"):
        if digest not in file.name:
            with contextlib.suppress(OSError):
                file.unlink()
    try:
        return compiler(cache=True, **options, **_OPTIONS)(twin)
    except RuntimeError:  # Numba found nowhere to write: a read-only install and home.
        return compiler(**options, **_OPTIONS)(twin)


def source_digest(module: str) -> str:
    """Return a hash of the sources of the package that a module belongs to."""
    return _package_digest(module.partition(".")[0])


@functools.cache
def _package_digest(package: str) -> str:
    digest = hashlib.sha256()
    for folder in getattr(sys.modules.get(package), "__path__", []):
        for file in sorted(Path(folder).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]


def watch_sources(package: str) -> None:
    """Fingerprint a package as it is imported, so that a later edit cannot mislabel its cache."""
    _package_digest(package)
