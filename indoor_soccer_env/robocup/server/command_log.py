"""Reading a command log (``.rcl``), which has every message that the server received."""

import re
from typing import NamedTuple

import numpy as np

from indoor_soccer_env.common.archive import BadFileError
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.speech import MAX_LENGTH, message_number
from indoor_soccer_env.robocup.model.state import MATCH_COMMAND
from indoor_soccer_env.robocup.server.frames import MAX_FRAMES, GameLog
from indoor_soccer_env.robocup.server.log_files import unpacked

_LINE = re.compile(r"^(\d{1,9})(?:,(\d{1,9}))?\tRecv (\S+)_(\d\d?): (.*)\n", re.MULTILINE)
_COMMAND = re.compile(r'\(say "([^"]*)"\)|\((\w+) ([^()]*)\)')
_KIND, _POWER, _DIRECTION, _NECK_TURN, _VIEW, _ATTENTION, _SAY = range(7)
_BODY = {one.name.lower(): int(one) for one in p.Command if p.DASH <= one <= p.MOVE}
_VIEWS = {one.name.lower(): int(one) for one in p.View if one}


class CommandLog(NamedTuple):
    """What every player sent in each cycle. The last row is for a cycle in which nobody did."""

    rows: dict[tuple[int, int], int]
    """The row of each cycle, by its clock and its number within a stoppage."""
    commands: Array
    """(rows, players) of ``MATCH_COMMAND``."""
    arrivals: Array
    """(rows, players): the players, in the order in which their bodies' commands arrived."""

    def rows_of(self, frames: Array) -> Array:
        """Return the row of the commands that were given at each frame."""
        return np.array(
            [self.rows.get(key, -1) for key in frames[["clock", "stoppage"]].tolist()], np.intp
        )


def read_command_log(path: StrPath, log: GameLog) -> CommandLog:
    """Read the commands of the match in a game log. What the server would refuse is passed over."""
    total, rows = sum(log.options.team_size), dict[tuple[int, int], int]()
    numbers = {
        (name, str(place + 1)): (player, side)
        for side, name in enumerate(log.names)
        for place, player in enumerate(log.options.team(side))
    }
    given: dict[int, list[float]] = {}
    arrived: dict[int, int] = {}
    for line in _LINE.finditer(unpacked(path).decode(errors="replace")):
        clock, stoppage, team, number, text = line.groups()
        if (team, number) not in numbers or (int(clock) == 0 and log.frames["clock"][0] > 0):
            continue
        player, side = numbers[team, number]
        place = total * rows.setdefault((int(clock), int(stoppage or 0)), len(rows)) + player
        if len(rows) > 2 * MAX_FRAMES:
            raise BadFileError(f"{path} has over {2 * MAX_FRAMES:,} cycles, which is the limit")
        command = given.setdefault(place, [0] * (_SAY + 1))
        for said, name, arguments in _COMMAND.findall(text):
            _note(command, name or "say", arguments or said, log.names[side], side)
        if command[_KIND]:
            arrived.setdefault(place, len(arrived))
    commands, order = (
        np.zeros((len(rows) + 1, total), MATCH_COMMAND),
        np.full((len(rows) + 1, total), len(arrived)),
    )
    found = CommandLog(rows, commands, order)
    if (found.rows_of(log.frames) < 0).all():
        raise BadFileError(f"{path} has no command of {' or '.join(log.names)} in this match")
    commands.ravel()[list(given)] = list(map(tuple, given.values()))
    order.ravel()[list(arrived)] = list(arrived.values())
    return found._replace(arrivals=order.argsort(axis=1, kind="stable"))


def _note(command: list[float], name: str, text: str, team: str, side: int) -> None:
    """Add one part of a message to a player's command. Only the first for its body counts."""
    words = text.split()
    try:
        if name in _BODY and not command[_KIND]:
            command[: _DIRECTION + 1] = _body(name, words)
        elif name in ("l", "r") and command[_KIND] in (p.NONE, p.DASH):  # One leg of a dash
            _, power, direction = _body("dash", words)
            command[: _DIRECTION + 1] = p.DASH, command[_POWER] + power / 2, direction
        elif name == "turn_neck":
            command[_NECK_TURN] = command[_NECK_TURN] or _bounded(words[0], p.MAX_MOMENT)
        elif name == "change_view":
            command[_VIEW] = _VIEWS[words[0]]
        elif name == "attentionto" and words == ["off"]:
            command[_ATTENTION] = -1
        elif name == "attentionto" and 1 <= int(words[1]) <= p.MAX_TEAM_SIZE:
            is_ours = words[0] in ("our", team, "lr"[side], ("left", "right")[side])
            command[_ATTENTION] = int(words[1]) + p.MAX_TEAM_SIZE * (not is_ours)
        elif name == "say" and len(text) <= MAX_LENGTH:
            command[_SAY] = message_number(text)
    except (ValueError, IndexError, KeyError):
        return


def _body(name: str, words: list[str]) -> tuple[int, float, float]:
    if name in ("turn", "catch", "tackle"):
        is_foul = name == "tackle" and words[1:] in (["on"], ["true"])
        return p.FOUL if is_foul else _BODY[name], 0.0, _bounded(words[0], p.MAX_MOMENT)
    direction = "0" if name == "dash" and len(words) == 1 else words[1]
    return _BODY[name], _bounded(words[0], p.MAX_POWER), _bounded(direction, p.MAX_MOMENT)


def _bounded(word: str, limit: float) -> float:
    if (value := float(word)) != value:
        raise ValueError(word)
    return min(max(value, -limit), limit)
