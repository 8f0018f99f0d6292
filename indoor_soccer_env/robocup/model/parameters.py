"""The commands, the states of play, the pitch, and short names for some default rules.

Lengths are metres, times are cycles of 100 ms, and angles are degrees. The origin is the centre
spot, and angles grow from +x towards +y, which points at the bottom touchline.
"""

import enum

from indoor_soccer_env.robocup.model.settings import Rules
from indoor_soccer_env.viewing.scene import Pitch

VERSION = 1
"""Rises whenever a seed and commands would give another game."""
MAX_TEAM_SIZE = 11


class Command(enum.IntEnum):
    """What a player's body does in one cycle."""

    NONE = 0
    DASH = 1
    TURN = 2
    KICK = 3
    TACKLE = 4
    CATCH = 5
    MOVE = 6
    """Goes to the point (power, direction), in the frame in which the team attacks +x."""
    FOUL = 7
    """A tackle that is meant to bring down an opponent who has the ball."""


class View(enum.IntEnum):
    """A change of view. The cone is 60° times the value, seen once in so many cycles."""

    AS_IT_IS = 0
    NARROW = 1
    NORMAL = 2
    WIDE = 3


class Mode(enum.IntEnum):
    """The state of play. While the clock stands, it is the restart that comes next."""

    PLAY_ON = 0
    KICK_OFF = 1
    KICK_IN = 2
    CORNER_KICK = 3
    GOAL_KICK = 4
    FREE_KICK = 5
    INDIRECT_FREE_KICK = 6
    GOALIE_HOLDS = 7


class Pause(enum.IntEnum):
    """Why the clock stands."""

    NONE = 0
    BEFORE_KICK_OFF = 1
    GOAL = 2
    OFFSIDE = 3
    FOUL_CHARGE = 4
    BACK_PASS = 5
    FREE_KICK_FAULT = 6
    CATCH_FAULT = 7


class Event(enum.IntFlag):
    """What a player did or suffered in a cycle. Up to ``RED_CARD``, these are the server's bits."""

    PRESENT = 0x1
    KICKED = 0x2
    KICK_MISSED = 0x4
    GOALIE = 0x8
    CAUGHT = 0x10
    CATCH_MISSED = 0x20
    HIT_BALL = 0x400
    HIT_PLAYER = 0x800
    TACKLED = 0x1000
    TACKLE_MISSED = 0x2000
    FOULED = 0x20000
    YELLOW_CARD = 0x40000
    RED_CARD = 0x80000
    DASHED = 0x1000000
    TURNED = 0x2000000
    MOVED = 0x4000000


NONE, DASH, TURN, KICK, TACKLE, CATCH, MOVE, FOUL = map(int, Command)
BEFORE_KICK_OFF, GOAL, OFFSIDE, FOUL_CHARGE, BACK_PASS, FREE_KICK_FAULT, CATCH_FAULT = range(1, 8)
PRESENT, KICKED, KICK_MISSED, GOALIE, CAUGHT, CATCH_MISSED, HIT_BALL, HIT_PLAYER = map(
    int, list(Event)[:8]
)
TACKLED, TACKLE_MISSED, FOULED, YELLOW_CARD, RED_CARD, DASHED, TURNED, MOVED = map(
    int, list(Event)[8:]
)
NARROW, NORMAL, WIDE = 1, 2, 3
PLAY_ON, KICK_OFF, KICK_IN, CORNER_KICK, GOAL_KICK, FREE_KICK, INDIRECT_FREE_KICK, GOALIE_HOLDS = (
    map(int, Mode)
)

MAX_POWER, MAX_MOMENT, MAX_NECK_ANGLE = 100.0, 180.0, 90.0
# For teams and drills, which are built for the default rules. The model itself reads ``Rules``.
PLAYER_SIZE, BALL_SIZE = Rules.player_size, Rules.ball_size
PLAYER_DECAY, BALL_DECAY = Rules.player_decay, Rules.ball_decay
PLAYER_RAND, BALL_SPEED_MAX = Rules.player_rand, Rules.ball_speed_max
DASH_POWER_RATE, SIDE_DASH_RATE = Rules.dash_power_rate, Rules.side_dash_rate
STAMINA_MAX, STAMINA_CAPACITY = Rules.stamina_max, Rules.stamina_capacity
DROP_BALL_TIME = Rules.drop_ball_time
TOUCHING = PLAYER_SIZE + BALL_SIZE
KICKABLE = TOUCHING + Rules.kickable_margin
TIRED = Rules.effort_dec_thr * STAMINA_MAX
"""Effort and recovery fall at or below this stamina."""

HALF_LENGTH, HALF_WIDTH, GOAL_HALF_WIDTH = 52.5, 34.0, 7.01
LIMIT_X, LIMIT_Y = 57.5, 39.0
"""No player goes further."""
POST_X, POST_Y, POST_RADIUS = 52.44, 7.07, 0.06
PENALTY_X, PENALTY_Y, GOAL_AREA_X, GOAL_AREA_Y = 36.0, 20.16, 47.0, 9.16
CLEARANCE = 9.15
QUANTIZE_STEP, QUANTIZE_STEP_L = 0.1, 0.01


def pitch(team_size: tuple[int, int], max_cycles: int) -> Pitch:
    """Return what pictures show of the pitch."""
    boxes = (HALF_LENGTH - PENALTY_X, PENALTY_Y), (HALF_LENGTH - GOAL_AREA_X, GOAL_AREA_Y)
    sizes = HALF_LENGTH, HALF_WIDTH, GOAL_HALF_WIDTH, PLAYER_SIZE, BALL_SIZE
    return Pitch(team_size, max_cycles, *sizes, boxes, up=-1, rate=20)
