"""Writing a game log of version 6."""

import gzip
import lzma
import re
from pathlib import Path

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import BALL
from indoor_soccer_env.robocup.rules.fouls import bench_spot
from indoor_soccer_env.robocup.server.frames import COUNTS, LOGGED_PLAYER, MAX_FRAMES, GameLog
from indoor_soccer_env.robocup.server.messages import messages_for

_DECIMALS = {"player_x": 4, "player_y": 4, "player_vx": 4, "player_vy": 4, "body": 3, "neck": 3}
_FIELDS = *_DECIMALS, "view_angle", "stamina", "effort", "recovery", "capacity"
_PLAYER = f"%d %#x{' %g' * 6} (v h %g) (fp 0 0) (s %g %g %g %g) (c{' %d' * len(COUNTS)} 0)"
_LONGEST_NAME = 15


def write_game_log(path: StrPath, log: GameLog) -> None:
    """Write a log in one piece, and packed if its name ends in ``.gz`` or ``.xz``."""
    checks.whole("the frames of a game log", len(log.frames), 1, MAX_FRAMES)
    squads = log.options.squads()
    lines = ["ULG6", *messages_for(log.options, squads.listed), *_lines(log), ""]
    data, suffix = "\n".join(lines).encode(), Path(path).suffix.lower()
    if suffix == ".gz":
        data = gzip.compress(data, 6, mtime=0)
    elif suffix == ".xz":
        data = lzma.compress(data, preset=1)
    with atomic_write(path) as file:
        file.write(data)


def _team_names(names: tuple[str, str]) -> str:
    """The server's tools take two different words of at most 15 plain characters."""
    left, right = (re.sub(r"[^-\w]+", "_", one, flags=re.A)[:_LONGEST_NAME] or "_" for one in names)
    return f"{left} {right if right != left else right[: _LONGEST_NAME - 2] + '_2'}"


def _lines(log: GameLog) -> list[str]:
    players, names, lines, before = _all_22(log), _team_names(log.names), [], ("", None)
    numbers = range(1, p.MAX_TEAM_SIZE + 1)
    show = "(show %d ((b) %g %g %g %g) "
    show += " ".join(f"(({side} {number}) {_PLAYER})" for side in "lr" for number in numbers) + ")"
    balls = np.column_stack([log.frames[name] for name in BALL]).round(4).tolist()
    calls = zip(*(log.frames[name].tolist() for name in ("clock", "mode", "goals")), strict=True)
    for (clock, mode, goals), ball, own in zip(calls, balls, players, strict=True):
        if mode != before[0]:
            lines.append(f"(playmode {clock} {mode})")
        if goals != before[1]:
            lines.append(f"(team {clock} {names} {goals[0]} {goals[1]})")
        values = own.tolist()
        values[1 :: len(values) // 22] = map(int, values[1 :: len(values) // 22])  # For the %#x
        lines.append(show % (clock, *ball, *values))
        before = mode, goals
    return lines


def _all_22(log: GameLog) -> np.ndarray:
    """Return each frame's numbers in the order of a line. Missing players stand by the pitch."""
    players = np.zeros((len(log.frames), 2, p.MAX_TEAM_SIZE), LOGGED_PLAYER)
    for side in range(2):
        spots = [bench_spot(number, side) for number in range(p.MAX_TEAM_SIZE)]
        players["player_x"][:, side], players["player_y"][:, side] = np.transpose(spots)
        team = log.options.team(side)
        players[:, side, : len(team)] = log.players[:, team.start : team.stop]
    for name, decimals in _DECIMALS.items():
        players[name] = players[name].round(decimals)
    columns = np.stack([players[name] for name in ("type_number", "events", *_FIELDS)], -1)
    return np.concatenate([columns, players["counts"]], -1).reshape(len(players), -1)
