"""The plain data that kernels work on.

A ``STATE`` has the fields of a player and those of a ball, so the same kernels take it as either.
"""

from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_env.jit import Array, Record, as_int, kernel, record
from indoor_soccer_env.robocup.model.parameters import STAMINA_CAPACITY, STAMINA_MAX

MOTION = ("player_x", "player_y", "player_vx", "player_vy", "body")
BALL = ("ball_x", "ball_y", "ball_vx", "ball_vy")
FITNESS = ("stamina", "effort", "recovery", "capacity")

STATE = record([(name, "f8") for name in (*MOTION, *BALL, *FITNESS)])
"""One player and the ball. Velocities are as the server reports them, after decay."""
COMMAND = record(
    [("kind", "i8"), ("power", "f8"), ("direction", "f8"), ("neck_turn", "f8"), ("view", "i8")]
)
"""``direction`` is relative to the body, or the moment of a turn."""
CONTACT = record([("x", "f8"), ("y", "f8"), ("count", "i8"), ("hit", "?"), ("hit_ball", "?")])
"""Scratch space for one object while collisions are resolved."""

# Each player owns eight of a cycle's random draws, from 8 times its number on.
ACTION_SLOT, TACKLE_SLOT, MOVE_SLOT, CONTACT_SLOT, SIGHT_SLOT = range(5)
PLAYER_SLOTS = 8
BALL_SLOT, TEAM_SLOTS, START_SLOTS = 200, 202, 208


def fresh_states(shape: int | tuple[int, ...]) -> Array:
    """Return states with everything at rest on the centre spot, and full stamina."""
    states = np.zeros(shape, STATE)
    states[list(FITNESS)] = STAMINA_MAX, 1.0, 1.0, STAMINA_CAPACITY
    return states


@kernel
def refresh(player: Record) -> None:
    """Give a player the stamina that a half starts with."""
    player.stamina, player.capacity = STAMINA_MAX, STAMINA_CAPACITY
    player.effort, player.recovery = 1.0, 1.0


NOBODY = -1
PLAYER = record(
    [
        *((name, "f8") for name in (*MOTION, *FITNESS, "neck")),
        *((name, "i8") for name in ("view_width", "since_view", "tackle_ban", "catch_ban")),
        ("offside", "?"),  # Whether it stood offside when a teammate last played the ball
        ("offside_y", "f8"),
    ]
)
MATCH = record(
    [
        *((name, "f8") for name in BALL),
        ("stream", "u8"),
        ("tick", "i8"),
        ("goals", "i8", 2),
        ("mode", "i8"),
        ("mode_time", "i8"),  # In play, the cycles since the ball was last away from the anchor
        ("side", "i8"),  # Whose restart it is
        *((name, "f8") for name in ("anchor_x", "anchor_y", "offside_x")),
        # Players' numbers, or NOBODY. The taker took a restart, and nobody has had the ball since.
        *((name, "i8") for name in ("holder", "toucher", "kicker", "earlier_kicker", "taker")),
        ("offender", "i8"),
        *((name, "?") for name in ("taker_dashed", "indirect", "terminated", "truncated")),
    ]
)
SETUP = record(
    [
        *((name, "i8") for name in ("home", "total", "server", "max_cycles")),
        *((name, "?") for name in ("noise", "vision", "end_on_goal")),
    ]
)


class Snapshot(NamedTuple):
    """Everything that decides how a game goes on. Treat it as opaque; it pickles."""

    game: dict[str, Any]
    arrays: list[Array]
    states: Any = None
    """Those of teams that Python calls."""


class MatchState(NamedTuple):
    """One match of a batch. Home comes first, attacks +x, and has its goalie at number 0."""

    setup: Record
    match: Record
    players: Array
    contacts: Array


@kernel
def side_of(setup: Record, number: int) -> int:
    """Return 0 for a player of home, and 1 for one of away."""
    return as_int(number >= setup.home)


@kernel
def team_of(setup: Record, side: int) -> tuple[int, int]:
    """Return the number of a side's first player, and the one after its last."""
    return (setup.home, setup.total) if side else (0, setup.home)


@kernel
def forwards(side: int) -> float:
    """Return the sign of x that a side attacks."""
    return 1.0 - 2.0 * side
