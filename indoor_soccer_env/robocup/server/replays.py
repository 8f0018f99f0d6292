"""A logged match as a replay, and a replay as a log."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array, write_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.replay import LOG_FORMATS, LogFormat, Replay
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.actions import COMMANDS
from indoor_soccer_env.robocup.game import RoboCup
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import MATCH, PLAYER, refresh
from indoor_soccer_env.robocup.server import log_files
from indoor_soccer_env.robocup.server.command_log import CommandLog, read_command_log
from indoor_soccer_env.robocup.server.following import follow
from indoor_soccer_env.robocup.server.frames import (
    FRAME,
    LOGGED_PLAYER,
    GameLog,
    frames_of,
    states_of,
)
from indoor_soccer_env.robocup.server.reading import checked_log, read_game_log
from indoor_soccer_env.robocup.server.statistics import statistics_of
from indoor_soccer_env.robocup.server.writing import write_game_log
from indoor_soccer_env.robocup.squads import checked_types

_KIND = "robocup log"


class LoggedMatch(Replay):
    """A match from the server's log. Its ticks are the log's frames, and it has no seed.

    Args:
        log: The frames.
        commands: The command log, or its path. It is read when something first needs it.
    """

    options: RoboCup
    log: GameLog

    def __init__(self, log: GameLog, commands: CommandLog | StrPath | None = None) -> None:
        frames, players = log.frames, log.players
        speed, body = np.hypot(frames["ball_vx"], frames["ball_vy"]), np.radians(players["body"])
        course = (frames[name] / np.maximum(speed, 1e-300) for name in ("ball_vx", "ball_vy"))
        poses = players["player_x"], players["player_y"], np.cos(body), np.sin(body)
        vars(self).update(
            log=log,
            _source=commands,
            options=log.options,
            seed=None,
            names=log.names,
            players=np.stack(poses, -1, dtype=np.float32),
            ball=np.stack(
                [frames["ball_x"], frames["ball_y"], *course, speed], 1, dtype=np.float32
            ),
            holder=frames["holder"].astype(np.int8),
            score=frames["goals"].astype(np.int32),
            environment=f"rcssserver {log.options.server}",
        )

    @functools.cached_property
    def _commands(self) -> CommandLog:
        source = vars(self)["_source"]
        if source is None:
            raise ValueError("a game log has no commands; put the match's .rcl file beside it")
        return source if isinstance(source, CommandLog) else read_command_log(source, self.log)

    @functools.cached_property
    def actions(self) -> Array | None:  # type: ignore[override]
        """The commands given at each frame, as in any RoboCup replay, or None without the .rcl."""
        if vars(self)["_source"] is None:
            return None
        given = self._commands
        return COMMANDS.stored(given.commands[given.rows_of(self.log.frames[:-1])])

    @property
    def is_complete(self) -> bool:
        """Whether the log goes on to the final whistle."""
        return bool(self.log.frames["mode"][-1] == "time_over")

    def statistics(self) -> dict[str, float]:
        """Return what ``play`` counts, and for each side ``longest_silence``.

        That is the longest that any of its players sent no command, as a share of the match.
        """
        return statistics_of(self.log)

    def predicted(self, keep_digits: bool = True) -> GameLog:
        """Return what the model, without noise, makes of each frame and its commands.

        Its frame n is the model's idea of this log's frame n + 1. Only the luck of tackles,
        catches and fouls is taken from that frame.

        Args:
            keep_digits: Whether the model starts from its own last place or velocity wherever that
                rounds to the logged one. The log's four decimals alone make some turns inexact.
        """
        frames, players = frames_of(*follow(self.log, self._commands, keep_digits)[1])
        return self.log._replace(frames=frames, players=players)

    def states(self) -> dict[str, Array]:
        """Return the model's records for each frame, with only what the log shows filled in."""
        return dict(zip(("matches", "players"), states_of(self.log), strict=True))

    def _load_states(self, arena: Arena) -> None:
        arena.load(follow(self.log, self._commands)[0]._asdict())

    def _write(self, path: StrPath) -> None:
        arrays = {"frames": self.log.frames, "players": self.log.players}
        if vars(self)["_source"] is not None:
            rows, commands, arrivals = self._commands
            arrays |= {"cycles": np.array(list(rows)), "arrivals": arrivals}
            arrays["commands"] = COMMANDS.stored(commands)
        write_archive(path, _KIND, {"options": self.options.to_json(), "names": self.names}, arrays)


def read_log(game_log: StrPath, command_log: StrPath | None = None) -> LoggedMatch:
    """Read a match of the real server.

    Args:
        game_log: An ``.rcg`` file of version 4, 5 or 6, or JSON. It may be packed, or cut off.
        command_log: Its ``.rcl`` file. By default it is the one beside it, if there is any.
    """
    return LoggedMatch(read_game_log(game_log), command_log or log_files.commands_beside(game_log))


def _from_archive(header: dict[str, Any], arrays: dict[str, Array]) -> LoggedMatch:
    spec, frames, players = (
        RoboCup.from_json(header["options"]),
        arrays["frames"],
        arrays["players"],
    )
    total, (left, right) = sum(spec.team_size), map(str, header["names"])
    if (frames.dtype, players.dtype, players.shape) != (
        FRAME,
        LOGGED_PLAYER,
        (*frames.shape, total),
    ):
        raise ValueError("its frames are not those of a log")
    checked_array(
        np.ascontiguousarray(players).view(np.float64), "players", np.float64, (None, None)
    )
    for holder in frames["holder"].min(), frames["holder"].max():
        checks.whole("a holder", holder, -1, total - 1)
    if spec.player_types == "drawn":
        raise ValueError("its player types are missing")
    log = checked_log(GameLog((left, right), spec, frames.view(FRAME), players.view(LOGGED_PLAYER)))
    if "commands" not in arrays:
        return LoggedMatch(log)
    commands = COMMANDS.from_stored(arrays["commands"], total)
    cycles = checked_array(arrays["cycles"], "cycles", np.int64, (len(commands) - 1, 2)).tolist()
    arrivals = checked_array(arrays["arrivals"], "arrivals", np.int64, commands.shape)
    if (np.sort(arrivals) != np.arange(total)).any():
        raise ValueError("its order of arrival does not list every player")
    return LoggedMatch(
        log, CommandLog({(a, b): n for n, (a, b) in enumerate(cycles)}, commands, arrivals)
    )


def log_of(replay: Replay) -> GameLog:
    """Return a RoboCup match as the server would have logged it, with modes, stamina and cards.

    One that was recorded under other rules keeps its places, headings and goals.
    """
    if isinstance(replay, LoggedMatch):
        return replay.log
    if not isinstance(spec := replay.options, RoboCup) or spec.is_drill:
        raise ValueError(f"only RoboCup matches have game logs, and this is {replay.environment}")
    if states := replay.states():
        matches, players = states["matches"], states["players"]
        types = spec.squads().types(matches["types_stream"][0])
        spec = replace(spec, player_types=checked_types(types))
    else:
        spec, (matches, players) = replace(spec, player_types="default"), _seen_states(replay)
    return GameLog(replay.names, spec, *frames_of(matches, players))


def _seen_states(replay: Replay) -> tuple[Array, Array]:
    """Return states of open play that have only what pictures show."""
    matches, players = np.zeros(len(replay) + 1, MATCH), np.zeros(replay.players.shape[:2], PLAYER)
    x, y, course_x, course_y, speed = replay.ball.T
    matches["ball_x"], matches["ball_y"], matches["goals"] = x, y, replay.score
    matches["ball_vx"], matches["ball_vy"] = course_x * speed, course_y * speed
    matches["clock"], matches["holder"] = np.arange(len(matches)), replay.holder
    matches["truncated"][-1] = True
    players["player_x"], players["player_y"], cosine, sine = np.moveaxis(replay.players, -1, 0)
    players["body"], players["view_width"] = np.degrees(np.arctan2(sine, cosine)), p.NORMAL
    players["is_goalie"] = np.isin(np.arange(players.shape[1]), [0, replay.options.team_size[0]])
    rules = RoboCup().squads().rules[0]
    refresh(players.view(np.recarray), rules, rules)  # type: ignore[arg-type]
    return matches, players


def _write_log(replay: Replay, path: StrPath) -> None:
    write_game_log(path, log_of(replay))


LOG_FORMATS.append(
    LogFormat(log_files.has_log_name, log_files.is_log, read_log, _write_log, _KIND, _from_archive)
)
