"""The constants and the actions of the game."""

import enum
from typing import Any, NamedTuple

from indoor_soccer_env.common import checks

VERSION = 1
"""Rises whenever a seed and actions would give another game under the default rules."""
MAX_TEAM_SIZE = 11


class Action(enum.IntEnum):
    """What a player can do in one tick. The paper has the first four."""

    GO_FORWARD = 0
    TURN_TO_BALL = 1
    TURN_TO_GOAL = 2
    SHOOT = 3
    TURN_LEFT = 4
    TURN_RIGHT = 5
    TURN_TO_OWN_GOAL = 6
    TURN_TO_TEAMMATE = 7


_NAMES = tuple(action.name.lower() for action in Action)
ACTION_SETS = {"paper": _NAMES[:4], "extended": _NAMES[:8]}
"""The names of each set's actions, in the order of their numbers."""


class Rules(NamedTuple):
    """Constants of one game, in field units, ticks and degrees.

    The paper gives its rules in words, so these values are this project's choice. The fields after
    ``formation`` are rules that the paper does not have, and 0 switches each of them off.
    """

    half_length: float = 2.0
    half_width: float = 1.0
    goal_half_width: float = 0.2
    aim_depth: float = 0.01
    """How far behind the goal line players aim."""
    player_radius: float = 0.025
    """How close to a wall a player's centre comes."""
    collision_distance: float = 0.025
    """A move that ends closer than this to another player is a collision."""
    reach: float = 0.025
    """A player collects a free ball within this distance."""
    run_speed: float = 0.025
    dribble_speed: float = 0.02
    shot_speed: float = 0.12
    shot_noise: float = 5.0
    """A shot turns the heading by up to this many degrees either way."""
    turn_angle: float = 15.0
    """Degrees of a turn to the left or right, in the extended action set."""
    friction: float = 0.005
    """Speed that a free ball loses each tick."""
    bounce_loss: float = 0.01
    """Speed that it loses at each wall."""
    rest_speed: float = 1e-6
    """A slower ball stops."""
    ball_radius: float = 0.01
    """Only for drawing."""
    formation: tuple[tuple[float, float], ...] = (
        (-0.945, 0.0),
        (-0.395, -0.4),
        (-0.395, 0.4),
        (-0.795, -0.2),
        (-0.795, 0.2),
        (-0.595, -0.6),
        (-0.595, 0.6),
        (-0.595, -0.2),
        (-0.595, 0.2),
        (-0.795, 0.0),
        (-0.395, 0.0),
    )
    """Home's kick-off spots, as fractions of ``half_length`` and ``half_width``."""
    start_spread: float = 0.25
    """At a kick-off or a drill's start, each player is up to this far from its spot in x and y."""
    squeeze_chance: float = 0.125
    """The chance that a blocked move goes through, unless the collision hands the ball over."""
    guard_ticks: int = 3
    """For so many ticks after a collision has handed the ball over, no other collision can."""
    stall_ticks: int = 400
    """A ball that has stayed on one spot for so long, with a player at it, is dropped on the
    halfway line. The spot has a radius of six times ``reach``, and the player is within two."""


CONSTANTS = tuple(name for name in Rules._fields if name != "formation")
PAPERS = Rules._fields[: Rules._fields.index("formation") + 1]
"""The fields that version 0 has."""


def as_in_paper(rules: Rules) -> Rules:
    """Return these rules without those that version 1 added."""
    return rules._replace(start_spread=0.0, squeeze_chance=0.0, guard_ticks=0, stall_ticks=0)


PAPER_RULES = as_in_paper(Rules())
"""Version 0: the paper's game."""


def checked(rules: Rules) -> Rules:
    """Return the rules with plain floats, if they keep everything on the field."""
    if isinstance(rules, list) and len(rules) in (len(Rules._fields), len(PAPERS)):
        rules = Rules(*rules, *PAPER_RULES[len(rules) :])  # As JSON brings them back
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be an indoor_soccer_env.Rules, got {rules!r}")
    half_length = checks.number("rules.half_length", rules.half_length, 0.01, 1000)
    half_width = checks.number("rules.half_width", rules.half_width, 0.01, 1000)
    highest = {
        "half_length": half_length,
        "half_width": half_width,
        "goal_half_width": half_width,
        "shot_noise": 180.0,
        "turn_angle": 180.0,
        "start_spread": 1000.0,
        "squeeze_chance": 1.0,
    }
    values: dict[str, Any] = {
        name: checks.number(
            f"rules.{name}",
            getattr(rules, name),
            0,
            highest.get(name, min(half_length, half_width)),
        )
        for name in CONSTANTS
        if not name.endswith("_ticks")
    }
    for name in ("guard_ticks", "stall_ticks"):
        values[name] = checks.whole(f"rules.{name}", getattr(rules, name), 0, 1_000_000)
    try:
        formation = tuple((float(x), float(y)) for x, y in rules.formation)
    except (TypeError, ValueError):
        raise ValueError(f"rules.formation must be (x, y) pairs, got {rules.formation!r}") from None
    return Rules(**values, formation=formation)


def kick_off_spots(rules: Rules, team_size: tuple[int, int]) -> list[tuple[float, float]]:
    """Return where every player stands at kick-off, home first."""
    if max(team_size) > len(rules.formation):
        raise ValueError(
            f"rules.formation has {len(rules.formation)} spots, but a team of {max(team_size)} "
            "needs one for each player"
        )
    return [
        (side * x * rules.half_length, side * y * rules.half_width)
        for side, size in zip((1, -1), team_size, strict=True)
        for x, y in rules.formation[:size]
    ]
