"""The names, places and bounds of a player's inputs."""

import functools
from typing import Any

from indoor_soccer_env.core.spec import Bounds, Sizes
from indoor_soccer_env.jit import Array, inlined
from indoor_soccer_env.kernels.records import Float32, Record
from indoor_soccer_env.robocup.model import parameters as p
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
    server: Float32 = 0, p.SERVERS[-1]
    stamina: Float32 = 0, p.STAMINA_MAX
    effort: Float32 = 0, 1
    recovery: Float32 = 0, 1
    capacity: Float32 = 0, p.STAMINA_CAPACITY
    neck: Float32 = -p.MAX_NECK_ANGLE, p.MAX_NECK_ANGLE
    view: Float32 = 0, p.WIDE
    tackle_ban: Float32 = 0, p.TACKLE_CYCLES
    catch_ban: Float32 = 0, p.CATCH_BAN_CYCLE
    took_restart: Float32 = _FLAG
    back_pass: Float32 = _FLAG


_OWN, _OWN_DTYPE = {name: getattr(Own, name) for name in Own.fields}, Own.dtype
OWN_NAMES, OWN = tuple(_OWN), len(_OWN)

_AIMS = {
    f"{thing}_{part}": span
    for thing in ("ball", "goal")
    for part, span in [("distance", _FAR), ("direction", _ANGLE)]
}
_BALL = {"x": (-60, 60), "y": (-42, 42), "vx": (-3, 3), "vy": (-3, 3)}
_PLAYER = _BALL | {"vx": (-0.5, 0.5), "vy": (-0.5, 0.5), "body": _ANGLE}
STATE_BALL = OWN + len(_AIMS)
STATE_PLAYERS = STATE_BALL + len(_BALL)

_BODY = {"speed": (0, 0.5), "speed_direction": _ANGLE, "saw": _FLAG}
_SIGHTING = {"distance": _FAR, "direction": _ANGLE}
_CHANGE = {"detailed": _FLAG, "distance_change": (-8, 8), "direction_change": (-720, 720)}
_WHO = {"team": (-1, 1), "number": (-1, p.MAX_TEAM_SIZE - 1), "body": _ANGLE, "head": _ANGLE}
SPEED, SAW, SEEN_LANDMARKS = OWN, OWN + 2, OWN + len(_BODY)
SEEN_BALL = SEEN_LANDMARKS + 2 * landmarks.SLOTS
SEEN_PLAYERS = SEEN_BALL + len(_SIGHTING | _CHANGE)
DISTANCE, DIRECTION, DETAILED, DISTANCE_CHANGE, DIRECTION_CHANGE = range(5)
TEAM, NUMBER, BODY, HEAD, PLAYER_SIGHTING = range(5, 10)
"""The places in a sighting, and the length of a player's."""


@inlined
def own_of(row: Array) -> Own:
    """Return the start of a row of inputs as a record, through which it is read and written."""
    return row[:OWN].view(_OWN_DTYPE)[0]  # type: ignore[no-any-return]


@functools.cache
def bounds(observation: str, team_size: Sizes) -> Bounds:
    """Return a player's unscaled inputs. ``team_size`` has its own team first."""
    things: dict[str, Any]
    if observation == "state":
        things = {"ball": _BALL} | {f"teammate_{n}": _PLAYER for n in range(team_size[0])}
        things |= {f"opponent_{n}": _PLAYER for n in range(team_size[1])}
    else:
        names = [*landmarks.NAMES[:-2], "unnamed_0", "unnamed_1"]
        things = dict.fromkeys(names, _SIGHTING) | {"ball": _SIGHTING | _CHANGE}
        things |= {f"player_{n}": _SIGHTING | _CHANGE | _WHO for n in range(sum(team_size) - 1)}
    listed = {f"{name}_{part}": span for name in things for part, span in things[name].items()}
    return _OWN | (_AIMS if observation == "state" else _BODY) | listed
