"""The names, places and bounds of a player's inputs."""

import functools
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.observations import landmarks

UNSEEN = -1.0
_FAR, _ANGLE, _FLAG = (UNSEEN, landmarks.MAX_DISTANCE), (-180, 180), (0, 1)
_OWN = {
    "clock": (0, 1),
    "mode": (0, len(p.Mode) - 1),
    "our_restart": (-1, 1),
    "restart_time": (0, p.DROP_BALL_TIME),
    "number": (0, p.MAX_TEAM_SIZE - 1),
    "team_size": (0, p.MAX_TEAM_SIZE),
    "opponents": (0, p.MAX_TEAM_SIZE),
    "server": (0, p.SERVERS[-1]),
    "stamina": (0, p.STAMINA_MAX),
    "effort": _FLAG,
    "recovery": _FLAG,
    "capacity": (0, p.STAMINA_CAPACITY),
    "neck": (-p.MAX_NECK_ANGLE, p.MAX_NECK_ANGLE),
    "view": (0, p.WIDE),
    "tackle_ban": (0, p.TACKLE_CYCLES),
    "catch_ban": (0, p.CATCH_BAN_CYCLE),
    "took_restart": _FLAG,
    "back_pass": _FLAG,
}
OWN_NAMES, OWN = tuple(_OWN), len(_OWN)
"""What a player knows of itself and the referee's decisions, with either observation."""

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
DISTANCE, DIRECTION, DETAILED, DISTANCE_CHANGE, DIRECTION_CHANGE, TEAM, NUMBER, BODY, HEAD = range(
    9
)
PLAYER_SIGHTING = HEAD + 1


@functools.cache
def _bounds(observation: str, team_size: tuple[int, int]) -> dict[str, tuple[float, float]]:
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


def input_names(observation: str, team_size: tuple[int, int]) -> tuple[str, ...]:
    """Return the names of a player's inputs. ``team_size`` has its own team first."""
    return tuple(_bounds(observation, team_size))


def observation_space(observation: str, team_size: tuple[int, int]) -> Box:
    """Return the bounds of a player's inputs."""
    low, high = np.array(list(_bounds(observation, team_size).values()), np.float32).T
    return Box(low, high)
