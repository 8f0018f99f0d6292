"""The Soccer Server's default parameters for player type 0, under the server's own names.

Lengths are metres, times are cycles of 100 ms, and angles are degrees. The origin is the centre
spot, and angles grow from +x towards +y, which points at the bottom touchline.
"""

import enum

from indoor_soccer_env.viewing.scene import Pitch

VERSION = 0
"""Rises whenever a seed and commands would give another game."""
SERVERS = (16, 17, 18, 19)
MAX_TEAM_SIZE = 11


class Command(enum.IntEnum):
    """What a player's body does in one cycle."""

    NONE = 0
    DASH = 1
    TURN = 2
    KICK = 3
    TACKLE = 4
    CATCH = 5


class View(enum.IntEnum):
    """A change of view. The cone is 60° times the value, seen once in so many cycles."""

    AS_IT_IS = 0
    NARROW = 1
    NORMAL = 2
    WIDE = 3


class Mode(enum.IntEnum):
    """The state of play."""

    PLAY_ON = 0
    KICK_OFF = 1
    KICK_IN = 2
    CORNER_KICK = 3
    GOAL_KICK = 4
    FREE_KICK = 5
    INDIRECT_FREE_KICK = 6
    GOALIE_HOLDS = 7


NONE, DASH, TURN, KICK, TACKLE, CATCH = map(int, Command)
NARROW, NORMAL, WIDE = 1, 2, 3
PLAY_ON, KICK_OFF, KICK_IN, CORNER_KICK, GOAL_KICK, FREE_KICK, INDIRECT_FREE_KICK, GOALIE_HOLDS = (
    map(int, Mode)
)

PLAYER_SIZE, BALL_SIZE = 0.3, 0.085
PLAYER_DECAY, BALL_DECAY = 0.4, 0.94
PLAYER_RAND, BALL_RAND, KICK_RAND = 0.1, 0.05, 0.1
PLAYER_SPEED_MAX, BALL_SPEED_MAX = 1.05, 3.0
BALL_ACCEL_MAX = 2.7  # No dash reaches the player's limit of 1.
MAX_POWER, MAX_MOMENT, MAX_NECK_ANGLE = 100.0, 180.0, 90.0
DASH_POWER_RATE, KICK_POWER_RATE, TACKLE_POWER_RATE = 0.006, 0.027, 0.027
SIDE_DASH_RATE, INERTIA_MOMENT = 0.4, 5.0
KICKABLE_MARGIN = 0.7
TOUCHING = PLAYER_SIZE + BALL_SIZE
KICKABLE = TOUCHING + KICKABLE_MARGIN
TACKLE_DIST, TACKLE_WIDTH, TACKLE_RAND_FACTOR, TACKLE_CYCLES = 2.0, 1.25, 2.0, 10
CATCHABLE_AREA_L, CATCHABLE_AREA_W, CATCH_BAN_CYCLE = 1.2, 1.0, 5

STAMINA_MAX, STAMINA_INC_MAX, STAMINA_CAPACITY, EXTRA_STAMINA = 8000.0, 45.0, 130600.0, 50.0
TIRED, RESTED = 0.3 * STAMINA_MAX, 0.6 * STAMINA_MAX
"""Effort and recovery fall at or below the first, and effort rises at or above the second."""
EFFORT_MIN, EFFORT_DEC, EFFORT_INC = 0.6, 0.005, 0.01
RECOVER_MIN, RECOVER_DEC = 0.5, 0.002

HALF_LENGTH, HALF_WIDTH, GOAL_HALF_WIDTH = 52.5, 34.0, 7.01
LIMIT_X, LIMIT_Y = 57.5, 39.0
"""No player goes further."""
POST_X, POST_Y, POST_RADIUS = 52.44, 7.07, 0.06
PENALTY_X, PENALTY_Y, GOAL_AREA_X, GOAL_AREA_Y = 36.0, 20.16, 47.0, 9.16
CLEARANCE, OFFSIDE_ACTIVE_AREA_SIZE = 9.15, 2.5
DROP_BALL_TIME, BALL_STUCK_AREA = 100, 3.0
VISIBLE_DISTANCE, QUANTIZE_STEP, QUANTIZE_STEP_L = 3.0, 0.1, 0.01


def pitch(team_size: tuple[int, int], max_cycles: int) -> Pitch:
    """Return what pictures show of the pitch."""
    boxes = (HALF_LENGTH - PENALTY_X, PENALTY_Y), (HALF_LENGTH - GOAL_AREA_X, GOAL_AREA_Y)
    sizes = HALF_LENGTH, HALF_WIDTH, GOAL_HALF_WIDTH, PLAYER_SIZE, BALL_SIZE
    return Pitch(team_size, max_cycles, *sizes, boxes, up=-1, rate=20)
