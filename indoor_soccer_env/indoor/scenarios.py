"""Where play starts: the kick-off, a built-in scenario, or a user's own positions."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_env.core import starts
from indoor_soccer_env.indoor.rules import Rules, kick_off_spots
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


class Placement(NamedTuple):
    """A checked position."""

    players: Array  # (4, players): x, y and the heading's x and y
    ball: Array  # x, y, the direction's x and y, and speed
    holder: Any  # A player's number, or −1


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
    names: list[str],
    scenario: str | None,
    own: Mapping[str, Any],
) -> Placement:
    """Return a scenario's fixed start, with whatever a user's position changes in it."""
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

    moved, ball, velocity = starts.read_start(own, names, ball, "radians")
    for player, (x, y, *angle) in moved.items():
        spots[player] = x, y
        if angle:
            headings[player] = math.cos(angle[0]), math.sin(angle[0])
    reach = rules.half_length - rules.player_radius, rules.half_width - rules.player_radius
    for name, spot in zip(names, spots, strict=True):
        starts.check_inside(name, spot, *reach)
    starts.check_apart(names, spots, rules.collision_distance)

    holder, (x, y) = (ball, spots[ball]) if isinstance(ball, int) else (-1, ball)
    starts.check_inside("the ball", (x, y), rules.half_length, rules.half_width)
    (vx, vy), speed, fastest = velocity, math.hypot(*velocity), rules.shot_speed * (holder < 0)
    starts.check_speed(velocity, fastest, holder >= 0)
    course = (vx / speed, vy / speed, min(speed, fastest)) if speed else (0.0, 0.0, 0.0)
    players = np.hstack([spots, headings], dtype=np.float32).T
    return Placement(players, np.array([x, y, *course], np.float32), holder)


def _check_room(rules: Rules, players: int) -> None:
    """Make sure that a random spot is free at least half the time."""
    area = 4 * (rules.half_length - rules.player_radius) * (rules.half_width - rules.player_radius)
    if players * math.pi * rules.collision_distance**2 > area / 2:
        raise ValueError(
            f"{players} players with rules.collision_distance={rules.collision_distance:g} "
            "cover over half of the field, too much for random starts"
        )
