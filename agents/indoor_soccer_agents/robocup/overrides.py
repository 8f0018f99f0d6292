"""Swapping behaviours for functions in plain Python.

Only the functions on the way to a replaced one have to run as Python. All others stay compiled.
"""

import functools
import types
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import compiled

Function = Callable[..., Any]


def _callees(function: Function) -> dict[str, Function]:
    found = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    ours = __package__ or ""
    return {
        name: one
        for name, one in found.items()
        if isinstance(one, types.FunctionType) and one.__module__.startswith(ours)
    }


@functools.cache
def _reached(function: Function) -> frozenset[Function]:
    """Return a function and all of ours that it may lead to."""
    return frozenset([function]).union(*map(_reached, _callees(function).values()))


def behaviours(root: Function) -> dict[str, Function]:
    """Return the behaviours and conditions under a team's kernel, by name."""
    found = {one.__name__: one for one in _reached(root) if ".behaviours." in one.__module__}
    return dict(sorted(found.items()))


def checked(replacements: Any, root: Function) -> dict[str, Function]:
    """Refuse names that are no behaviours, and values that are no functions."""
    if not isinstance(replacements, Mapping) or not all(map(callable, replacements.values())):
        raise ValueError(f"replace must be a dict from names to functions, got {replacements!r}")
    for name in replacements:
        checks.one_of("a replaced behaviour", name, behaviours(root))
    return dict(replacements)


def with_replacements(root: Function, replacements: Mapping[str, Function]) -> Function:
    """Return a copy of a team's kernel that calls these functions instead."""
    swapped = {
        one: replacements[name] for name, one in behaviours(root).items() if name in replacements
    }

    @functools.cache
    def rebuilt(function: Function) -> Any:
        if function in swapped:
            return swapped[function]
        if _reached(function).isdisjoint(swapped):
            return compiled(function)
        names = {name: rebuilt(one) for name, one in _callees(function).items()}
        return types.FunctionType(function.__code__, function.__globals__ | names)

    # Random numbers wrap round on purpose.
    return np.errstate(over="ignore")(rebuilt(root))  # type: ignore[no-any-return]
