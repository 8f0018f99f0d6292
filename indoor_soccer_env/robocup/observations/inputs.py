"""The names, places and bounds of a player's inputs."""

import functools
from typing import Any

from indoor_soccer_env.core.spec import Bounds, Sizes
from indoor_soccer_env.jit import Array, inlined, kernel
from indoor_soccer_env.kernels.records import Float32, Record
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model import speech
from indoor_soccer_env.robocup.model.settings import SERVERS, Rules
from indoor_soccer_env.robocup.observations import landmarks

VISION, SCALED = 1, 2
"""The bits of a coding's number."""
UNSEEN = -1.0
_FAR, _ANGLE, _FLAG = (UNSEEN, landmarks.MAX_DISTANCE), (-180, 180), (0, 1)


class Own(Record):
    """The first inputs of either observation: a player itself, and the referee's decisions.

    Each is declared with its bounds.
    """

    clock: Float32 = 0, 1
    mode: Float32 = 0, len(p.Mode) - 1
    our_restart: Float32 = -1, 1
    restart_time: Float32 = 0, p.DROP_BALL_TIME
    number: Float32 = 0, p.MAX_TEAM_SIZE - 1
    team_size: Float32 = 0, p.MAX_TEAM_SIZE
    opponents: Float32 = 0, p.MAX_TEAM_SIZE
    server: Float32 = 0, SERVERS[-1]
    stamina: Float32 = 0, p.STAMINA_MAX
    effort: Float32 = 0, 1
    recovery: Float32 = 0, 1
    capacity: Float32 = 0, p.STAMINA_CAPACITY
    neck: Float32 = -p.MAX_NECK_ANGLE, p.MAX_NECK_ANGLE
    view: Float32 = 0, p.WIDE
    tackle_ban: Float32 = 0, Rules.tackle_cycles
    catch_ban: Float32 = 0, Rules.catch_ban_cycle


class Status(Record):
    """The last inputs of either observation: any pause or punishment, and the player's type."""

    pause: Float32 = 0, len(p.Pause) - 1
    foul_ban: Float32 = 0, Rules.foul_cycles
    cards: Float32 = 0, 2
    player_decay: Float32 = 0, 1
    inertia_moment: Float32 = 0, 10
    dash_power_rate: Float32 = 0, 0.01
    kickable_margin: Float32 = 0, 1
    effort_max: Float32 = 0, 1
    stamina_inc_max: Float32 = 0, 60
    catchable_area_l_stretch: Float32 = 0, 2


_OWN, _STATUS = ({name: getattr(kind, name) for name in kind.fields} for kind in (Own, Status))
_OWN_DTYPE, _STATUS_DTYPE = Own.dtype, Status.dtype
OWN_NAMES, OWN, STATUS = tuple(_OWN), len(_OWN), len(_STATUS)

_SIGHTING = {"distance": _FAR, "direction": _ANGLE}
_REFEREES = {"took_restart": _FLAG, "back_pass": _FLAG}
_BALL = {"x": (-60, 60), "y": (-42, 42), "vx": (-3, 3), "vy": (-3, 3)}
_FASTEST, _FASTEST_OF_TYPE_0 = 0.6, 0.5
TOOK_RESTART, BACK_PASS, AIMS, STATE_BALL = (OWN + n for n in (0, 1, 2, 6))
STATE_PLAYERS, PLAYER_STATE = STATE_BALL + len(_BALL), 5

_BODY = {"speed": (0, _FASTEST), "speed_direction": _ANGLE, "collided": (0, 3), "saw": _FLAG}
_CHANGE = {"detailed": _FLAG, "distance_change": (-8, 8), "direction_change": (-720, 720)}
_WHO = {"team": (-1, 1), "number": (-1, p.MAX_TEAM_SIZE - 1), "body": _ANGLE, "head": _ANGLE}
_WHO |= {"action": (0, 2)}
_HEARD = {f"message_{n}": (0, 2**speech.PART_BITS) for n in range(speech.PARTS)}
_HEARD |= {"direction": _ANGLE}
SPEED, COLLIDED, SAW, SEEN_LANDMARKS = OWN, OWN + 2, OWN + 3, OWN + len(_BODY)
SEEN_BALL = SEEN_LANDMARKS + 2 * landmarks.SLOTS
FLAG_CHANGES, CHANGE = SEEN_BALL + len(_SIGHTING | _CHANGE), len(_CHANGE)
HEARD_TEAMMATE = FLAG_CHANGES + CHANGE * landmarks.FIRST_LINE
HEARD_NUMBER = HEARD_TEAMMATE + len(_HEARD)
HEARD_OPPONENT = HEARD_NUMBER + 1
SEEN_PLAYERS = HEARD_OPPONENT + len(_HEARD)
DISTANCE, DIRECTION, DETAILED, DISTANCE_CHANGE, DIRECTION_CHANGE = range(5)
TEAM, NUMBER, BODY, HEAD, ACTION, PLAYER_SIGHTING = range(5, 11)
"""The places in a sighting, and the length of a player's."""


@inlined
def own_of(row: Array) -> Own:
    """Return the start of a row of inputs as a record, through which it is read and written."""
    return row[:OWN].view(_OWN_DTYPE)[0]  # type: ignore[no-any-return]


@inlined
def status_of(row: Array) -> Status:
    """Return the end of a row of inputs as a record."""
    return row[len(row) - STATUS :].view(_STATUS_DTYPE)[0]  # type: ignore[no-any-return]


@kernel
def has_status(row: Array, players: int) -> bool:
    """Tell whether a row ends in a ``Status``, as all do but those of the goalie drill."""
    return len(row) > STATE_PLAYERS + PLAYER_STATE * players


def _listed(things: dict[str, Any]) -> Bounds:
    return {f"{name}_{part}": span for name in things for part, span in things[name].items()}


def state_bounds(team_size: Sizes, is_drill: bool = False) -> Bounds:
    """Return the ball and all players, with one's own team first."""
    speed = _FASTEST_OF_TYPE_0 if is_drill else _FASTEST
    player = _BALL | {"vx": (-speed, speed), "vy": (-speed, speed), "body": _ANGLE}
    things = {"ball": _BALL} | {f"teammate_{n}": player for n in range(team_size[0])}
    return _listed(things | {f"opponent_{n}": player for n in range(team_size[1])})


@functools.cache
def bounds(observation: str, team_size: Sizes, is_drill: bool = False) -> Bounds:
    """Return a player's unscaled inputs. ``team_size`` has its own team first."""
    if observation == "state":
        aims = _listed(dict.fromkeys(("ball", "goal"), _SIGHTING))
        found = _OWN | _REFEREES | aims | state_bounds(team_size, is_drill)
        return found if is_drill else found | _STATUS
    names = [*landmarks.NAMES[:-2], "unnamed_0", "unnamed_1"]
    seen = _listed(dict.fromkeys(names, _SIGHTING) | {"ball": _SIGHTING | _CHANGE})
    seen |= _listed(dict.fromkeys(landmarks.LANDMARKS, _CHANGE))
    heard = {"heard_teammate": _HEARD | {"number": _WHO["number"]}, "heard_opponent": _HEARD}
    others = {f"player_{n}": _SIGHTING | _CHANGE | _WHO for n in range(sum(team_size) - 1)}
    return _OWN | _BODY | seen | _listed(heard | others) | _STATUS
