"""Where play starts: the kick-off, a built-in scenario, or a user's own positions."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_env.indoor.rules import Rules, check_spots, kick_off_spots
from indoor_soccer_env.jit import Array

Spots = tuple[tuple[float, float], ...]


class Scenario(NamedTuple):
    """A short drill. Spots are fractions of the half length and width, and home attacks +x."""

    home: Spots
    away: Spots
    holder: str
    max_cycles: int


DRILLS = {
    "empty_goal": Scenario(((0.0, 0.5),), ((-0.9, -0.8),), "home_0", 200),
    "against_keeper": Scenario(((0.25, 0.3),), ((0.945, 0.0),), "home_0", 200),
    "3v1": Scenario(((0.2, 0.0), (0.4, -0.5), (0.4, 0.5)), ((0.7, 0.0),), "home_0", 200),
    "defend_1v2": Scenario(((-0.8, 0.0),), ((-0.1, 0.3), (-0.3, -0.4)), "away_0", 200),
}
RANDOM_STARTS = "random_starts"
SCENARIOS = (*DRILLS, RANDOM_STARTS)
PLACEMENT_OPTIONS = ("players", "ball", "ball_velocity")


class Placement(NamedTuple):
    """A checked position."""

    players: Array  # (4, players): x, y and the heading's x and y
    ball: Array  # x, y, the direction's x and y, and speed
    holder: Any  # A player's number, or −1


def player_names(team_size: tuple[int, int]) -> list[str]:
    """Return every player's name, home first."""
    sides = zip(("home", "away"), team_size, strict=True)
    return [f"{side}_{number}" for side, size in sides for number in range(size)]


def scenario_defaults(scenario: str | None) -> dict[str, Any]:
    """Return the options that a scenario sets, unless the user does."""
    if scenario not in DRILLS:
        return {}
    drill = DRILLS[scenario]
    team_size = len(drill.home), len(drill.away)
    return {"team_size": team_size, "max_cycles": drill.max_cycles, "end_on_goal": True}


def placement(
    rules: Rules,
    team_size: tuple[int, int],
    scenario: str | None,
    own: Mapping[str, Any] | None = None,
) -> Placement:
    """Return a scenario's fixed start, with whatever a user's ``reset`` options change in it."""
    own, names = own or {}, player_names(team_size)
    ball: Any = (0.0, 0.0)
    if scenario in DRILLS:
        drill, needed = DRILLS[scenario], scenario_defaults(scenario)["team_size"]
        if team_size != needed:
            raise ValueError(f"scenario {scenario!r} has team_size={needed}, got {team_size}")
        spots = [(x * rules.half_length, y * rules.half_width) for x, y in drill.home + drill.away]
        ball = drill.holder
    else:
        spots = kick_off_spots(rules, team_size)
    if scenario == RANDOM_STARTS:
        _check_room(rules, len(names))
    headings = [(1.0, 0.0)] * team_size[0] + [(-1.0, 0.0)] * team_size[1]

    moved = own.get("players", {})
    if not isinstance(moved, Mapping) or not set(moved) <= set(names):
        raise ValueError(
            f"'players' must be a dict with keys among {', '.join(names)}, got {moved!r}"
        )
    for name, pose in moved.items():
        x, y, *angle = _numbers(name, pose, "(x, y) or (x, y, heading in radians)", (2, 3))
        spots[names.index(name)] = x, y
        if angle:
            headings[names.index(name)] = math.cos(angle[0]), math.sin(angle[0])
    check_spots(rules, names, spots)

    ball, holder = own.get("ball", ball), -1
    if isinstance(ball, str) and ball in names:
        holder = names.index(ball)
        ball = spots[holder]
    x, y = _numbers("ball", ball, "(x, y) or a player's name", (2,))
    if abs(x) > rules.half_length or abs(y) > rules.half_width:
        raise ValueError(
            f"the ball starts at ({x:g}, {y:g}), but must have "
            f"|x| <= {rules.half_length:g} and |y| <= {rules.half_width:g}"
        )
    vx, vy = _numbers("ball_velocity", own.get("ball_velocity", (0, 0)), "(x, y)", (2,))
    speed, fastest = math.hypot(vx, vy), rules.shot_speed if holder < 0 else 0.0
    if speed > fastest * (1 + 1e-6):
        state = "free" if holder < 0 else "held"
        raise ValueError(
            f"ball_velocity has speed {speed:g}, but a {state} ball's is at most {fastest:g}"
        )
    course = (vx / speed, vy / speed, min(speed, fastest)) if speed else (0.0, 0.0, 0.0)
    players = np.hstack([spots, headings], dtype=np.float32).T
    return Placement(players, np.array([x, y, *course], np.float32), holder)


def _numbers(name: str, value: Any, form: str, lengths: tuple[int, ...]) -> list[float]:
    try:
        numbers = np.asarray(value)
    except ValueError:  # Ragged
        numbers = np.zeros(0)
    if (
        numbers.dtype.kind not in "iuf"
        or numbers.ndim != 1
        or len(numbers) not in lengths
        or not np.isfinite(numbers).all()
    ):
        raise ValueError(f"{name} must be {form}, with finite numbers, got {value!r}")
    return [float(number) for number in numbers]


def _check_room(rules: Rules, players: int) -> None:
    """Make sure that a random spot is free at least half the time."""
    area = 4 * (rules.half_length - rules.player_radius) * (rules.half_width - rules.player_radius)
    if players * math.pi * rules.collision_distance**2 > area / 2:
        raise ValueError(
            f"{players} players with rules.collision_distance={rules.collision_distance:g} "
            "cover over half of the field, too much for random starts"
        )
