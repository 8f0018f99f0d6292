"""The plain data that kernels work on.

A kernel asks for the least that it reads. A ``State`` is both a player and a ball, so it fits as
either; a ``Match`` is the ball of a full match.
"""

from typing import NamedTuple

import numpy as np

from indoor_soccer_env.core.rewards import Contest
from indoor_soccer_env.core.seats import Episode
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.records import Record, Records
from indoor_soccer_env.robocup.model.parameters import STAMINA_CAPACITY, STAMINA_MAX

# Each player owns eight of a cycle's random draws, from 8 times its number on. Those of the
# policies are in ``RoboCup.slots``.
ACTION_SLOT, TACKLE_SLOT, MOVE_SLOT, CONTACT_SLOT, SIGHT_SLOT = range(5)
PLAYER_SLOTS = 8
BALL_SLOT, TEAM_SLOTS, START_SLOTS = 200, 202, 208
NOBODY = -1


class Motion(Record):
    """A player's place, velocity and direction. The velocity is after decay, as on the server."""

    player_x: float
    player_y: float
    player_vx: float
    player_vy: float
    body: float


class Ball(Record):
    """The ball's place and velocity."""

    ball_x: float
    ball_y: float
    ball_vx: float
    ball_vy: float


class Runner(Motion):
    """As much of a player as a dash needs."""

    stamina: float
    effort: float


class Athlete(Runner):
    """A player who also recovers."""

    recovery: float
    capacity: float


class State(Athlete, Ball, Motion):
    """One player and the ball. Naming ``Motion`` last puts its fields before the ball's."""


class BodyOrder(Record):
    """What a player's body is told to do."""

    kind: int  # A Command
    power: float
    direction: float  # Relative to the body, or the moment of a turn


class Order(BodyOrder):
    """All that a player is told in one cycle: an element of ``COMMAND``."""

    neck_turn: float
    view: int


class Contact(Record):
    """Scratch space for one object while collisions are resolved."""

    x: float
    y: float
    count: int
    hit: bool
    hit_ball: bool


class Player(Athlete):
    """A player of a full match."""

    neck: float
    view_width: int
    since_view: int
    tackle_ban: int
    catch_ban: int
    offside: bool  # Whether it stood offside when a teammate last played the ball
    offside_y: float


class Match(Ball, Episode):
    """The ball, the clock, the score and all that the referee remembers."""

    mode: int
    mode_time: int  # In play, the cycles since the ball was last away from the anchor
    side: int  # Whose restart it is
    anchor_x: float
    anchor_y: float
    offside_x: float
    holder: int  # This and the next five are players' numbers, or NOBODY.
    toucher: int
    kicker: int
    earlier_kicker: int
    taker: int  # It took a restart, and nobody has had the ball since.
    offender: int
    taker_dashed: bool
    indirect: bool


class Setup(Contest):
    """A match's options, as kernels read them."""

    server: int
    noise: bool


STATE, COMMAND, CONTACT = State.dtype, Order.dtype, Contact.dtype
PLAYER, MATCH, SETUP = Player.dtype, Match.dtype, Setup.dtype
MOTION, BALL = tuple(Motion.fields), tuple(Ball.fields)
FITNESS = ("stamina", "effort", "recovery", "capacity")


class MatchState(NamedTuple):
    """One match of a batch. Home comes first, attacks +x, and has its goalie at number 0."""

    setup: Setup
    match: Match
    players: Records[Player]
    contacts: Records[Contact]


def fresh_states(shape: int | tuple[int, ...]) -> Array:
    """Return states with everything at rest on the centre spot, and full stamina.

    Args:
        shape: The shape of the array of ``STATE``, or just its length.
    """
    states = np.zeros(shape, STATE)
    states[list(FITNESS)] = STAMINA_MAX, 1.0, 1.0, STAMINA_CAPACITY
    return states


@kernel
def refresh(player: Athlete) -> None:
    """Give a player the stamina that a half starts with."""
    player.stamina, player.capacity = STAMINA_MAX, STAMINA_CAPACITY
    player.effort, player.recovery = 1.0, 1.0


@kernel
def side_of(setup: Setup, number: int) -> int:
    """Return 0 for a player of home, and 1 for one of away."""
    return as_int(number >= setup.home)


@kernel
def team_of(setup: Setup, side: int) -> tuple[int, int]:
    """Return the number of a side's first player, and the one after its last."""
    return (setup.home, setup.total) if side else (0, setup.home)


@kernel
def forwards(side: int) -> float:
    """Return the sign of x that a side attacks."""
    return 1.0 - 2.0 * side
