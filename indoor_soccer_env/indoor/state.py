"""The plain data that kernels work on."""

from typing import Annotated, NamedTuple

import numpy as np

from indoor_soccer_env.core.rewards import Contest
from indoor_soccer_env.core.seats import SHEET_WIDTH, Episode, Sheet, new_group
from indoor_soccer_env.indoor.rules import MAX_TEAM_SIZE
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.lanes import LANES, aligned_zeros, padded
from indoor_soccer_env.kernels.records import Float32, Int8, Int32, Record, Records

NOBODY, ZERO = -1, np.float32(0)
X, Y, HEADING_X, HEADING_Y = range(4)
"""The rows of a match's players. Headings are unit vectors."""
MAX_WIDTH = padded(2 * MAX_TEAM_SIZE)
TOUCH, BUMP, SHOT, SHOT_ON_TARGET, DROP = range(5)
"""The kinds of event in a tick. A player gets a free ball by a touch, and a held one by a bump."""
LONG_AGO = -(2**30)
FAR_AWAY = 1e6
"""Where the unused lanes of a match stand, so that nobody collides with them."""

# Who owns which of a tick's random draws, besides the policies. Each player's action has one.
ORDER_SLOTS, START_SLOT, RESTART_SLOT, DROP_SLOT, ACTION_SLOTS = 0, 16, 17, 18, 32


class Setup(Contest):
    """A game's options as kernels read them. ``Rules`` explains those of the same names."""

    half_length: Float32
    half_width: Float32
    goal_half_width: Float32
    player_radius: Float32
    collision_distance: Float32
    reach: Float32
    run_speed: Float32
    dribble_speed: Float32
    shot_speed: Float32
    friction: Float32
    bounce_loss: Float32
    rest_speed: Float32
    start_spread: Float32
    squeeze_chance: Float32
    guard_ticks: Int32
    stall_ticks: Int32
    near_squared: Float32  # Nobody further from the ball can get it within a tick
    shot_radians: Float32
    turn_cos: Float32
    turn_sin: Float32
    random_starts: bool
    is_kick_off: bool  # Whether play starts from the formation, and not as a drill
    first_holder: Int8  # Who has the ball when play starts
    aims: Annotated[Array, "f4", (1, MAX_WIDTH)]  # The x that each player aims at
    kick_off: Annotated[Array, "f4", (4, MAX_WIDTH)]


class Match(Episode):
    """The clock, the score and the ball."""

    holder: Int8
    ball_x: Float32
    ball_y: Float32
    ball_dx: Float32  # A unit vector, or zero for a ball that is held or at rest
    ball_dy: Float32
    ball_speed: Float32
    won_at: Int32  # The tick in which a collision gave the holder the ball
    stalled: Int32  # For how many ticks the ball has stayed around this spot
    spot_x: Float32
    spot_y: Float32


class Turns(Record):
    """What has happened so far in a tick."""

    start: Annotated[Array, "f4", (2, MAX_WIDTH)]  # Positions when the tick began
    noted: Annotated[Array, "f4", (3, MAX_WIDTH)]  # The ball's X and Y at each turn, and the ACTION
    ball: Annotated[Array, "f4", 2]  # Where the ball was when the tick began
    order: Annotated[Array, "u1", MAX_WIDTH]
    busy: Annotated[Array, "u1", MAX_WIDTH]  # Those of the order whose actions depend on it
    events: Annotated[
        Array, "u1", (3 * MAX_WIDTH + 1, 2)
    ]  # A player, and what it did with the ball
    event_count: int
    next: int  # The turn-based form's place in the order


class World(NamedTuple):
    """A batch of matches."""

    setup: Records[Setup]  # One
    matches: Records[Match]
    players: Array  # (matches + 1, 4, width) float32; a vector load may run into the spare one


class Work(NamedTuple):
    """One thread's scratch space."""

    turns: Records[Turns]  # One
    group: Array  # The matches whose players are on the sheet
    rows: Array  # Where each column of the sheet goes in an array of observations
    spots: Array  # What those players' inputs are computed from
    balls: Array  # A column for each match: its ball, and for the full observations its players
    ahead: Array  # How far ahead each target is, until its angle is known
    others: Array  # A row of inputs for each column of the sheet
    sheet: Sheet


BALL_FIELDS = ("ball_x", "ball_y", "ball_dx", "ball_dy", "ball_speed")


def new_work(total: int, sheet: Sheet) -> Work:
    """Allocate scratch space for as many matches at a time as fit on the sheet."""
    group = new_group(total)
    return Work(
        np.zeros(1, Turns.dtype),
        group,
        np.zeros(SHEET_WIDTH, np.intp),
        aligned_zeros(9, SHEET_WIDTH),
        aligned_zeros(10 + 4 * total, len(group) + LANES),
        aligned_zeros(8, SHEET_WIDTH),
        aligned_zeros(SHEET_WIDTH, len(sheet.inputs) + LANES),
        sheet,
    )
