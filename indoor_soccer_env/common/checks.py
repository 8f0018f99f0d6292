"""Checks of what users pass, with errors that name the value and what is allowed."""

import difflib
import math
import numbers
import warnings
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_MEMORY = 8e9


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return ``value`` as an int, if it is an integer from ``low`` to ``high``."""
    if type(value) is int and low <= value <= high:  # The general test takes a microsecond.
        return value
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Integral)
        or not low <= int(value) <= high
    ):
        allowed = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be an integer {allowed}, got {value!r}")
    return int(value)


def number(name: str, value: Any, low: float, high: float = math.inf) -> float:
    """Return ``value`` as a float, if it is a finite number from ``low`` to ``high``."""
    real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (real and math.isfinite(value) and low <= value <= high):
        allowed = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be a number {allowed}, got {value!r}")
    return float(value)


def memory(what: str, size: float) -> None:
    """Refuse work that would need over ``MAX_MEMORY`` bytes. Call it before allocating."""
    if size > MAX_MEMORY:
        raise ValueError(f"{what} need {size / 1e9:,.1f} GB, over the limit of 8 GB")


def flag(name: str, value: Any) -> bool:
    """Return ``value`` as a bool, if it is one."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def one_of(name: str, value: Any, allowed: Collection[str | None]) -> None:
    """Refuse a value that is not among the allowed names."""
    if not isinstance(value, str | None) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, got {value!r}")


def known_options(given: Collection[str], known: Collection[str]) -> None:
    """Refuse a keyword argument that is no option."""
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close else ""
            raise TypeError(f"unknown option {name!r}{hint}; the options are {', '.join(known)}")


def team_sizes(team_size: Any) -> tuple[int, int]:
    """Return home's and away's sizes, from one number or a pair."""
    pair = team_size if isinstance(team_size, tuple | list) else (team_size, team_size)
    try:
        home, away = (whole("team_size", size, 0, 11) for size in pair)
        whole("players", home + away, 1)
    except ValueError:
        raise ValueError(
            f"team_size must be an integer from 1 to 11 or a pair of them, got {team_size!r}; "
            "one side of a pair may have 0"
        ) from None
    return home, away


def mask(value: Any, count: int) -> NDArray[Any]:
    """Return one boolean for each of so many matches."""
    given = np.asarray(value)
    if given.dtype != bool or given.shape != (count,):
        raise ValueError(
            f"the mask must be {count} booleans, one for each match, got {value!r:.80}"
        )
    return given


def floats(name: str, value: Any) -> NDArray[np.float32]:
    """Return real numbers as a new C-ordered float32 array."""
    given = np.asarray(value)
    if given.dtype.kind not in "biufO":
        raise ValueError(f"{name} must be real numbers, got an array of {given.dtype}")
    if given.dtype == np.float32:
        return given.copy()
    with np.errstate(over="ignore"):  # Callers refuse the infinity.
        return np.array(given, np.float32, order="C")


def buffer(name: str, array: Any, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """Return a caller's array if kernels can fill it, or a new one in place of None."""
    if array is None:
        return np.empty(shape, dtype)
    fits = type(array) is np.ndarray and (array.shape, array.dtype) == (shape, dtype)
    if not (fits and array.flags.carray and array.flags.c_contiguous and array.flags.writeable):
        raise ValueError(f"{name} must be a writeable C-ordered {np.dtype(dtype)} array of {shape}")
    return array  # type: ignore[no-any-return]


def action_for_each(given: Any, agents: Collection[str]) -> None:
    """Refuse anything but a dict with exactly these agents."""
    if not isinstance(given, Mapping):
        raise TypeError(f"actions must be a dict from agent to action, got {given!r:.80}")
    if given.keys() == set(agents):
        return
    faults = {
        "missing": [agent for agent in agents if agent not in given],
        "unknown": [agent for agent in given if agent not in agents],
    }
    raise ValueError(
        f"step needs one action for each of {', '.join(agents)}; "
        + "; ".join(f"{fault}: {names}" for fault, names in faults.items() if names)
    )


def agent(name: str, agents: Collection[str]) -> str:
    """Return an agent's name, if it is one."""
    if name not in agents:
        raise KeyError(f"unknown agent {name!r}; the agents are {', '.join(agents)}")
    return name


def reset_options(options: Any, known: Collection[str] = ()) -> dict[str, Any]:
    """Return the options of ``reset`` that an environment knows, and warn of the others."""
    if options is not None and not isinstance(options, Mapping):
        raise TypeError(f"reset's options must be a dict or None, got {options!r}")
    if unknown := [name for name in options or {} if name not in known]:
        # PettingZoo's own tests pass a made-up option, so this cannot be an error.
        names = ", ".join(known) or "none"
        warnings.warn(
            f"reset ignores the unknown options {unknown}; it knows {names}", stacklevel=4
        )
    return {name: value for name, value in (options or {}).items() if name in known}


def started(is_started: bool, call: str) -> None:
    """Refuse a call that needs a game before there is one."""
    if not is_started:
        raise RuntimeError(f"call reset() before {call}")


def running(is_running: bool) -> None:
    """Refuse a step after the end."""
    if not is_running:
        raise RuntimeError("the episode has ended; call reset() before step()")
