"""The plain data that kernels work on.

A ``STATE`` has the fields of a player and those of a ball, so the same kernels take it as either.
"""

import numpy as np

from indoor_soccer_env.jit import Array, Record, kernel, record
from indoor_soccer_env.robocup.parameters import STAMINA_CAPACITY, STAMINA_MAX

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
BALL_SLOT, ORDER_SLOT, TEAM_SLOTS, START_SLOTS = 200, 201, 202, 208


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
