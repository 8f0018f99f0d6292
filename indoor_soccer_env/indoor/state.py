"""The plain data that kernels work on."""

import math
from typing import NamedTuple

import numpy as np

from indoor_soccer_env.indoor.inputs import CODINGS
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.rules import CONSTANTS, MAX_TEAM_SIZE
from indoor_soccer_env.indoor.scenarios import RANDOM_STARTS
from indoor_soccer_env.jit import Array, record
from indoor_soccer_env.kernels.lanes import LANES, aligned_zeros, padded

HOME, AWAY = 0, 1
NOBODY = -1
X, Y, HEADING_X, HEADING_Y = range(4)
"""The rows of a match's players. Headings are unit vectors."""
MAX_WIDTH = padded(2 * MAX_TEAM_SIZE)
TOUCH, SHOT, SHOT_ON_TARGET = range(3)
"""The kinds of event in a tick."""
FAR_AWAY = 1e6
"""Where the unused lanes of a match stand, so that nobody collides with them."""

# Who owns which of a tick's random draws. Those of the second line have one slot for each player.
ORDER_SLOTS, MEMBER_SLOTS, START_SLOT, RESTART_SLOT = 0, 8, 16, 17
SHOT_SLOTS, POLICY_SLOTS, RANDOMNESS_SLOTS = 32, 64, 96

SETUP = record(
    [
        *((name, "f4") for name in CONSTANTS),
        ("shot_radians", "f4"),
        ("turn_cos", "f4"),
        ("turn_sin", "f4"),
        ("aim_x", "f4"),
        ("shaping", "f4"),
        ("shaping_discount", "f4"),
        ("random_starts", "?"),
        ("first_holder", "i1"),  # Who has the ball when play starts
        ("home", "i8"),  # Players of the home team
        ("total", "i8"),  # Players of both
        ("agents", "i8"),  # The first so many players are the caller's; policies play the rest.
        ("max_cycles", "i8"),
        ("coding", "i8"),
        ("end_on_goal", "?"),
        ("lineups", "i8", 3),  # Where each side's members start and end in World.members
        ("aims", "f4", (1, MAX_WIDTH)),  # The x that each player aims at
        ("kick_off", "f4", (4, MAX_WIDTH)),
    ]
)
MATCH = record(
    [
        ("stream", "u8"),
        ("ball_x", "f4"),
        ("ball_y", "f4"),
        ("ball_dx", "f4"),  # A unit vector, or zero for a ball that is held or at rest
        ("ball_dy", "f4"),
        ("ball_speed", "f4"),
        ("tick", "i4"),
        ("goals", "i4", 2),
        ("member", "i2", 2),  # Which of each side's line-up plays this episode
        ("holder", "i1"),
        ("terminated", "?"),
        ("truncated", "?"),
    ]
)
MEMBER = record(
    [
        ("address", "u8"),  # Of its kernel; 0 if Python has already chosen its actions
        ("start", "i8"),  # Its slice of World.parameters
        ("stop", "i8"),
        ("coding", "i8"),
        ("memory_size", "i8"),
        ("action_count", "i8"),
        ("threshold", "f4"),  # The running sum of the line-up's weights
        ("randomness", "f4"),
        ("greedy", "?"),
    ]
)
TURNS = record(
    [
        ("start", "f4", (2, MAX_WIDTH)),  # Positions when the tick began
        ("noted", "f4", (3, MAX_WIDTH)),  # The ball's X and Y at each player's turn, and its ACTION
        ("ball", "f4", 2),  # Where the ball was then
        ("order", "u1", MAX_WIDTH),
        ("events", "u1", (3 * MAX_WIDTH, 2)),  # A player, and what it did with the ball
        ("event_count", "i8"),
        ("next", "i8"),  # The turn-based form's place in the order
    ]
)


class World(NamedTuple):
    """A batch of matches and the policies that play in them."""

    setup: Array  # (1,) SETUP
    matches: Array  # (matches,) MATCH
    players: Array  # (matches + 1, 4, width) float32; a vector load may run into the spare one
    actions: Array  # (matches, total) uint8
    members: Array  # MEMBER
    parameters: Array  # float32
    memory: Array  # (matches, total, memory) float32


class Sheet(NamedTuple):
    """What a policy's kernel works on: float32 matrices with a column for each player."""

    inputs: Array
    draws: Array
    """One row, uniform in [0, 1)."""
    actions: Array
    """One row, which the kernel fills."""
    memory: Array
    """Kept from tick to tick for each match and player, and zero when an episode starts."""
    scratch: Array


class Work(NamedTuple):
    """One thread's scratch space."""

    turns: Array  # (1,) TURNS
    group: Array  # The matches whose players are on the sheet
    rows: Array  # Where each column of the sheet goes in an array of observations
    spots: Array  # What those players' inputs are computed from
    balls: Array  # A column for each match: its ball, and for the full observations its players
    ahead: Array  # How far ahead each target is, until its angle is known
    others: Array  # A row of inputs for each column of the sheet
    sheet: Sheet


BALL_FIELDS = ("ball_x", "ball_y", "ball_dx", "ball_dy", "ball_speed")
SHEET_PLAYERS = LANES * 2 * MAX_TEAM_SIZE
SHEET_WIDTH = SHEET_PLAYERS + LANES


def new_sheet(inputs: int = 0, memory: int = 0, scratch: int = 0) -> Sheet:
    """Allocate a sheet with so many rows of each kind."""
    return Sheet(*(aligned_zeros(rows, SHEET_WIDTH) for rows in (inputs, 1, 1, memory, scratch)))


def new_work(total: int, sheet: Sheet) -> Work:
    """Allocate scratch space for as many matches at a time as fit on the sheet."""
    block = SHEET_PLAYERS // (LANES * total) * LANES
    return Work(
        np.zeros(1, TURNS),
        np.zeros(block, np.uint32),
        np.zeros(SHEET_WIDTH, np.intp),
        aligned_zeros(9, SHEET_WIDTH),
        aligned_zeros(10 + 4 * total, block + LANES),
        aligned_zeros(8, SHEET_WIDTH),
        aligned_zeros(SHEET_WIDTH, len(sheet.inputs) + LANES),
        sheet,
    )


def new_world(options: Options, num_matches: int, agents: int) -> World:
    """Allocate matches that have not started, with no policies."""
    total = sum(options.team_size)
    return World(
        setup=new_setup(options, agents),
        matches=np.zeros(num_matches, MATCH),
        players=aligned_zeros(num_matches + 1, 4, padded(total)),
        actions=np.zeros((num_matches, total), np.uint8),
        members=np.zeros(0, MEMBER),
        parameters=np.zeros(0, np.float32),
        memory=np.zeros((num_matches, total, 0), np.float32),
    )


def new_setup(options: Options, agents: int) -> Array:
    """Pack options for kernels."""
    rules, (home, away) = options.rules, options.team_size
    packed = np.zeros(1, SETUP)
    setup = packed[0]
    for name in CONSTANTS:
        setup[name] = getattr(rules, name)
    setup.shot_radians = math.radians(rules.shot_noise)
    setup.aim_x = rules.half_length + rules.aim_depth
    setup.home, setup.total, setup.agents = home, home + away, agents
    setup.max_cycles, setup.end_on_goal = options.max_cycles, options.end_on_goal
    setup.coding = CODINGS.index(options.observation)
    setup.aims[0, :home], setup.aims[0, home:] = setup.aim_x, -setup.aim_x
    setup.kick_off[: Y + 1] = FAR_AWAY
    start = options.start()
    setup.kick_off[:, : home + away], setup.first_holder = start.players, start.holder
    setup.random_starts = options.scenario == RANDOM_STARTS
    setup.shaping, setup.shaping_discount = options.shaping, options.shaping_discount
    turn = math.radians(rules.turn_angle)
    setup.turn_cos, setup.turn_sin = math.cos(turn), math.sin(turn)
    return packed
