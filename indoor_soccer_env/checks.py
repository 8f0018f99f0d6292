"""Checks of what users pass, with errors that name the value and what is allowed."""

import difflib
import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return ``value`` as an int, if it is an integer from ``low`` to ``high``."""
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
        home, away = (whole("team_size", size, 1, 11) for size in pair)
    except ValueError:
        raise ValueError(
            f"team_size must be an integer from 1 to 11 or a pair of them, got {team_size!r}"
        ) from None
    return home, away
