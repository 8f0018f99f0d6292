"""The plain data that kernels work on.

A kernel asks for the least that it reads. A ``State`` is both a player and a ball, so it fits as
either; a ``Match`` is the ball of a full match.
"""

from typing import NamedTuple

import numpy as np

from indoor_soccer_env.core.rewards import Contest
from indoor_soccer_env.core.seats import Episode
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.records import Int8, Int32, Record, Records
from indoor_soccer_env.robocup.model.parameters import STAMINA_CAPACITY, STAMINA_MAX
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules

# Each player owns eight of a cycle's random draws, from 8 times its number on. Those of the
# policies are in ``RoboCup.slots``.
ACTION_SLOT, TACKLE_SLOT, MOVE_SLOT, CONTACT_SLOT, SIGHT_SLOT = range(5)
FOUL_SLOT, PLACE_SLOT, HEARING_SLOT = range(5, 8)
PLAYER_SLOTS = 8
BALL_SLOT, TEAM_SLOTS, ARRIVAL_SLOT = 200, 202, 206
START_SLOTS, TOSS_SLOT, TYPES_SLOT = 208, 214, 215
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


class Typed(PlayerType, Athlete):
    """A player who has a type of its own."""


class State(Athlete, Ball, Motion):
    """One player and the ball. Naming ``Motion`` last puts its fields before the ball's."""


class BodyOrder(Record):
    """What a player's body is told to do."""

    kind: int  # A Command
    power: float
    direction: float  # Relative to the body, or the moment of a turn


class Order(BodyOrder):
    """What a player's body and head are told in one cycle: an element of ``COMMAND``."""

    neck_turn: float
    view: int


class MatchOrder(Order):
    """All that a player of a full match is told: an element of ``MATCH_COMMAND``."""

    attention: int  # 0 as it is, −1 to nobody, 1 + n to teammate n, or 12 + n to opponent n
    say: int  # A message's number, or 0 for silence


class Contact(Record):
    """Scratch space for one object while collisions are resolved."""

    x: float
    y: float
    radius: float  # Or ABSENT
    count: Int32
    ball_hits: Int8  # In how many passes it overlapped the ball
    hit_player: bool


ABSENT = -1e9


class Player(Typed):
    """A player of a full match."""

    neck: float
    faced: float  # The body's direction at the start of the cycle
    offside_y: float
    said: int  # In the last cycle
    earshot: Int32  # A bit for each player who was near enough to hear that
    events: Int32  # The last cycle's ``Event`` bits
    view_width: Int8
    since_view: Int8
    tackle_ban: Int8
    catch_ban: Int8
    foul_ban: Int8
    cards: Int8  # 1 for yellow, or 2 for red
    type_number: Int8
    attention: Int8  # This and the next are players' numbers, and the first may be NOBODY.
    arrival: Int8  # The n-th player's entry says whose command is the n-th to arrive.
    is_goalie: bool
    is_absent: bool
    dashed_before: bool  # In the cycle before the last
    offside: bool  # Whether it stood offside when a teammate last played the ball


class Match(Ball, Episode):
    """The ball, the clock, the score and all that the referee remembers."""

    clock: int  # The server's, where ``tick`` also counts the steps of pauses
    half: int  # From 0
    first_side: int  # Who won the toss
    types_stream: np.uint64
    mode: int
    mode_time: int
    side: int  # Whose restart it is
    pause: int
    pause_time: int
    push_x: float  # The ball's acceleration so far in this cycle
    push_y: float
    anchor_x: float
    anchor_y: float
    stuck_time: int  # Since the ball was last away from the anchor
    touches: int  # This and the next two are those of the current cycle.
    strongest: float
    sides_touched: int  # A bit for each side
    offside_x: float
    offside_y: float
    kicking_side: int  # Whom an offside call goes against, or NOBODY
    kicked_at: int  # The clock at the kicker's kick
    goalie_moves: int
    holder: int  # This and the next five are players' numbers, or NOBODY.
    toucher: int
    kicker: int
    earlier_kicker: int
    taker: int  # It took a restart, and nobody has had the ball since.
    indirect_taker: int
    taker_dashed: bool
    indirect: bool


class Setup(Contest):
    """A match's options, as kernels read them."""

    half_time: int
    noise: bool
    stoppages: bool
    keeps_arrivals: bool  # If so, the caller has set the order in which commands arrive.


STATE, COMMAND, MATCH_COMMAND, CONTACT = State.dtype, Order.dtype, MatchOrder.dtype, Contact.dtype
PLAYER, MATCH, SETUP = Player.dtype, Match.dtype, Setup.dtype
BALL = tuple(Ball.fields)
FITNESS = ("stamina", "effort", "recovery", "capacity")


class MatchState(NamedTuple):
    """One match of a batch. Home comes first, attacks +x, and has its goalie at number 0."""

    setup: Setup
    rules: Rules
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
def refresh(player: Athlete, build: PlayerType, rules: Rules) -> None:
    """Give a player the stamina that a half starts with."""
    player.stamina, player.capacity = rules.stamina_max, rules.stamina_capacity
    player.effort, player.recovery = build.effort_max, 1.0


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
