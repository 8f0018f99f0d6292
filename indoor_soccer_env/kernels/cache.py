"""Keeping this project's compiled kernels on disk. The cache is only ever a speed-up."""

import contextlib
import functools
import hashlib
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

OUR_PACKAGES = ("indoor_soccer_env", "indoor_soccer_agents")


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Treats a damaged file as a missing one, and a full disk as no reason to stop."""

    def load_overload(self, *key: Any) -> Any:
        with contextlib.suppress(Exception):
            return super().load_overload(*key)
        with contextlib.suppress(OSError):
            self.flush()  # A damaged index would also stop every later save.
        return None

    def save_overload(self, *entry: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(*entry)


def is_ours(function: Callable[..., Any]) -> bool:
    """Tell whether a function is this project's, so that ``source_digest`` covers all it uses."""
    return str(function.__module__).partition(".")[0] in OUR_PACKAGES


def cached(function: Any, **options: Any) -> Any:
    """Return numba's dispatcher for a function, cached under a name that follows the sources.

    Numba's own cache watches only the function's file, so it would run stale code after an edit
    to a kernel that the function calls.
    """
    if not is_ours(function):
        return numba.njit(**options)(function)
    digest = source_digest(__name__) + source_digest(function.__module__)
    twin = types.FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    twin.__qualname__ = f"{function.__qualname__}_{digest}"
    dispatcher, source = numba.njit(**options)(twin), Path(function.__code__.co_filename)
    with contextlib.suppress(OSError, RuntimeError):  # There may be nowhere to write.
        dispatcher._cache = _ForgivingCache(twin)
        pattern = f"{source.stem}.{function.__qualname__}_{'[0-9a-f]' * len(digest)}-*"
        for file in (source.parent / "__pycache__").glob(pattern):
            if digest not in file.name:
                file.unlink()
    return dispatcher


def source_digest(module: str) -> str:
    """Return a hash of the sources of a module's package, as they were at the first call.

    Each package calls it as it is imported, so that a later edit cannot mislabel its cache.
    """
    return _package_digest(module.partition(".")[0])


@functools.cache
def _package_digest(package: str) -> str:
    digest = hashlib.sha256()
    for folder in getattr(sys.modules.get(package), "__path__", []):
        for file in sorted(Path(folder).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]
