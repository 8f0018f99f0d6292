"""Reading a user's starting position. Each game then checks it against its own pitch."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_env.common import checks

START_OPTIONS = ("players", "ball", "ball_velocity")


class Start(NamedTuple):
    """What a user has asked for."""

    poses: dict[int, list[float]]  # By player's number: x, y, and perhaps the heading
    ball: list[float] | int  # x and y, or the number of the player who has it
    velocity: list[float]


def read_start(start: Any, names: list[str], ball: Any, angles: str) -> Start:
    """Check the form of a position.

    Args:
        start: A dict with any of ``START_OPTIONS``.
        names: Every player's.
        ball: Where the ball is unless the position says.
        angles: The unit of a heading, for messages.
    """
    if not isinstance(start, Mapping):
        raise TypeError(f"a starting position must be a dict, got {start!r}")
    checks.known_options(start, START_OPTIONS)
    moved, ball = start.get("players", {}), start.get("ball", ball)
    if not isinstance(moved, Mapping) or not set(moved) <= set(names):
        raise ValueError(
            f"'players' must be a dict with keys among {', '.join(names)}, got {moved!r}"
        )
    form, is_held = (
        f"(x, y) or (x, y, heading in {angles})",
        isinstance(ball, str) and ball in names,
    )
    return Start(
        {names.index(name): _numbers(name, pose, form, 3) for name, pose in moved.items()},
        names.index(ball) if is_held else _numbers("ball", ball, "(x, y) or a player's name"),
        _numbers("ball_velocity", start.get("ball_velocity", (0, 0)), "(x, y)"),
    )


def check_inside(name: str, spot: Any, reach_x: float, reach_y: float) -> None:
    """Refuse a spot beyond these limits. One read from ``state()`` may be rounded outwards."""
    if not (abs(spot[0]) <= reach_x * (1 + 1e-6) and abs(spot[1]) <= reach_y * (1 + 1e-6)):
        raise ValueError(
            f"{name} starts at ({spot[0]:g}, {spot[1]:g}), but must have "
            f"|x| <= {reach_x:g} and |y| <= {reach_y:g}"
        )


def check_apart(names: list[str], spots: Any, least: float) -> None:
    """Refuse players who stand on each other."""
    gaps = np.linalg.norm(np.array(spots)[:, None] - spots, axis=-1)
    for one, other in np.argwhere(np.triu(gaps * (1 + 1e-6) < least, 1))[:1]:
        raise ValueError(
            f"{names[one]} and {names[other]} start {gaps[one, other]:.3g} apart, but players "
            f"must be at least {least:g} apart"
        )


def check_speed(velocity: list[float], fastest: float, is_held: bool) -> None:
    """Refuse a ball that is faster than any in play."""
    if (speed := np.linalg.norm(velocity)) > fastest * (1 + 1e-6):
        raise ValueError(
            f"ball_velocity has speed {speed:g}, but a {'held' if is_held else 'free'} ball's is "
            f"at most {fastest:g}"
        )


def _numbers(name: str, value: Any, form: str, most: int = 2) -> list[float]:
    try:
        numbers = np.asarray(value)
    except ValueError:  # Ragged
        numbers = np.zeros(0)
    is_row = numbers.dtype.kind in "iuf" and numbers.ndim == 1 and 2 <= len(numbers) <= most
    if not (is_row and np.isfinite(numbers).all()):
        raise ValueError(f"{name} must be {form}, with finite numbers, got {value!r}")
    return [float(number) for number in numbers]
