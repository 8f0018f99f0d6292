"""A match as the server logs it: a frame for each cycle, with the server's names for the modes."""

from typing import Annotated, NamedTuple

import numpy as np

from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.records import Record
from indoor_soccer_env.robocup.game import RoboCup
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.settings import PlayerType
from indoor_soccer_env.robocup.model.state import BALL, MATCH, NOBODY, PLAYER, Athlete, Ball

MAX_FRAMES = 100_000
COUNTS = ["kick", "dash", "turn", "catch", "move", "turn_neck", "change_view", "say", "tackle"]
COUNTS += ["pointto", "attentionto"]
"""The commands that a log counts, in its order."""
DEGREES_A_VIEW = 60.0
_COUNTED = {"dash": p.DASHED, "turn": p.TURNED, "move": p.MOVED}  # A log has no bits for these.

_RESTARTS = {one.name.lower(): one for one in p.Mode if p.KICK_OFF <= one < p.GOALIE_HOLDS}
_FAULTS = {one.name.lower(): one for one in p.Pause if one >= p.GOAL}
_NEXT = {p.GOAL: p.KICK_OFF, p.BACK_PASS: p.INDIRECT_FREE_KICK}
CALLS: dict[str, tuple[int, int, int]] = {"play_on": (p.PLAY_ON, 0, 0)}
"""For each of the server's modes that the model has: its mode, its pause, and whose ball it is."""
CALLS["before_kick_off"] = p.KICK_OFF, p.BEFORE_KICK_OFF, 0
for _side, _letter in enumerate("lr"):
    CALLS |= {f"{name}_{_letter}": (mode, 0, _side) for name, mode in _RESTARTS.items()}
    for _name, _pause in _FAULTS.items():  # These are named after who scored, or who offended.
        CALLS[f"{_name}_{_letter}"] = _NEXT.get(_pause, p.FREE_KICK), _pause, 1 - _side


class Frame(Ball):
    """The ball and the referee at one moment."""

    clock: int
    stoppage: int  # How many frames before this one have the same clock
    goals: Annotated[Array, "i8", 2]
    holder: int  # The goalie who holds the ball, or −1
    mode: Annotated[str, "U24"]


class Identity(Record):
    """What a log says of a player before its place."""

    type_number: float
    events: float  # The ``Event`` bits


class LoggedPlayer(Athlete, Identity):
    """A player at one moment. All fields are floats, so that a row of numbers is such a record."""

    neck: float
    view_angle: float
    counts: Annotated[Array, "f8", len(COUNTS)]  # Of each of COUNTS, since it connected


FRAME, LOGGED_PLAYER = Frame.dtype, LoggedPlayer.dtype


class GameLog(NamedTuple):
    """All that is kept of a game log."""

    names: tuple[str, str]
    options: RoboCup
    """The server's rules and player types, as an environment takes them."""
    frames: Array
    """(frames,) records of ``Frame``."""
    players: Array
    """(frames, players) records of ``LoggedPlayer``, with the left team first."""

    def has(self, event: int) -> Array:
        """Tell, for each frame and player, whether any of these ``Event`` bits is set."""
        return self.players["events"].astype(np.int64) & event != 0  # type: ignore[no-any-return]

    def newly(self, *commands: str) -> Array:
        """Tell, for each frame and player, whether the server has just counted such a command."""
        counts = self.players["counts"][..., [COUNTS.index(one) for one in commands]].sum(axis=-1)
        return np.diff(counts, axis=0, prepend=counts[:1]) > 0  # type: ignore[no-any-return]


def mode_name(mode: int, pause: int, side: int) -> str:
    """Return what the server calls a state of play."""
    if pause == p.BEFORE_KICK_OFF:
        return "before_kick_off"
    if pause:
        return f"{p.Pause(pause).name.lower()}_{'rl'[side]}"
    name = p.Mode(p.FREE_KICK if mode == p.GOALIE_HOLDS else mode).name.lower()
    return name if mode == p.PLAY_ON else f"{name}_{'lr'[side]}"


def stoppages_of(clock: Array) -> Array:
    """Count, for each frame, those just before it with the same clock."""
    places = np.arange(len(clock))
    is_new = np.diff(clock, prepend=-1) != 0
    return places - np.maximum.accumulate(places * is_new)


def frames_of(matches: Array, players: Array) -> tuple[Array, Array]:
    """Return the frames and the players that the server would log for the model's states."""
    frames, logged = np.zeros(len(matches), FRAME), np.zeros(players.shape, LOGGED_PLAYER)
    for name in (*BALL, "clock", "goals", "holder"):
        frames[name] = matches[name]
    calls = matches[["mode", "pause", "side"]].tolist()
    names = {call: mode_name(*call) for call in set(calls)}
    frames["mode"], frames["stoppage"] = (
        [names[one] for one in calls],
        stoppages_of(frames["clock"]),
    )
    frames["mode"][matches["truncated"] | matches["terminated"]] = "time_over"
    for name in (*Athlete.fields, "neck", "type_number"):
        logged[name] = players[name]
    events, cards = players["events"], players["cards"]
    standing = (p.PRESENT | p.GOALIE * players["is_goalie"]) * ~players["is_absent"]
    punished = p.YELLOW_CARD * (cards == 1) | p.RED_CARD * (cards == 2)
    punished |= p.FOULED * (players["foul_ban"] > 0)
    logged["events"] = events & (p.DASHED - 1) | standing | punished
    logged["view_angle"] = DEGREES_A_VIEW * players["view_width"]
    done = {name: events & bit != 0 for name, bit in _COUNTED.items()}
    done["tackle"], done["say"] = events & (p.TACKLED | p.TACKLE_MISSED) != 0, players["said"] != 0
    done["kick"] = events & (p.KICKED | p.KICK_MISSED) == p.KICKED
    done["catch"] = events & (p.CAUGHT | p.CATCH_MISSED) == p.CAUGHT
    for name, field in {"turn_neck": "neck", "change_view": "view_width"}.items():
        done[name] = np.diff(players[field], axis=0, prepend=players[field][:1]) != 0
    for name, happened in done.items():
        logged["counts"][..., COUNTS.index(name)] = happened.cumsum(axis=0)
    return frames, logged


def states_of(log: GameLog) -> tuple[Array, Array]:
    """Return the model's records of the match and the players, with what each frame shows."""
    matches, players = np.zeros(len(log.frames), MATCH), np.zeros(log.players.shape, PLAYER)
    for name in (*BALL, "clock", "goals", "holder"):
        matches[name] = log.frames[name]
    calls = [CALLS.get(name, CALLS["play_on"]) for name in log.frames["mode"].tolist()]
    matches["mode"], matches["pause"], matches["side"] = np.transpose(calls)
    matches["mode"][matches["holder"] != NOBODY] = p.GOALIE_HOLDS
    length, squads = max(1, log.options.setup()["half_time"][0]), log.options.squads()
    last_half = max(0, squads.rules["nr_normal_halfs"][0] - 1)
    matches["half"] = np.minimum(matches["clock"] // length, last_half)
    for name in (*Athlete.fields, "neck", "type_number", "events"):
        players[name] = log.players[name]
    for name, bit in _COUNTED.items():
        players["events"] |= bit * log.newly(name)
    players[list(PlayerType.fields)] = squads.listed[players["type_number"]]
    players["view_width"] = np.rint(log.players["view_angle"] / DEGREES_A_VIEW).clip(1, p.WIDE)
    players["cards"] = np.maximum(log.has(p.YELLOW_CARD), 2 * log.has(p.RED_CARD))
    players["is_goalie"], players["is_absent"] = log.has(p.GOALIE), ~log.has(p.PRESENT)
    return matches, players


def holders_of(log: GameLog) -> Array:
    """Work out who holds the ball: a goalie, from its catch until the mode changes again."""
    modes, holders = log.frames["mode"], np.full(len(log.frames), NOBODY)
    for frame, player in np.argwhere(log.has(p.CAUGHT) & ~log.has(p.CATCH_MISSED)).tolist():
        end = frame
        while end < len(modes) and holders[end] < 0 and modes[end] == modes[frame]:
            if modes[frame] not in ("free_kick_l", "free_kick_r"):
                break
            holders[end], end = player, end + 1
    return holders
