"""Following a logged match with the model, one frame at a time.

Before each cycle, the model takes all that the log shows. It keeps what no log shows, such as the
referee's memory and the players' bans, from its own earlier cycles.

A log also rounds: a velocity to 0.0001, which leaves the next turn uncertain by up to 0.06°. So
where the model's own value rounds to the logged one, it keeps its further digits.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from indoor_soccer_env.core.action_sets import NO_NUMBER
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.settings import PlayerType
from indoor_soccer_env.robocup.model.state import BALL, NOBODY, Athlete, Motion
from indoor_soccer_env.robocup.server.command_log import CommandLog
from indoor_soccer_env.robocup.server.frames import CALLS, GameLog, mode_name, states_of

_SHOWN = [*Athlete.fields, *PlayerType.fields, "neck", "type_number", "view_width", "cards"]
_SHOWN += ["is_goalie", "is_absent"]
_REMEMBERED = ["toucher", "taker", "kicker", "earlier_kicker", "indirect_taker"]
_BY_CHANCE = (p.TACKLE, p.FOUL, p.CATCH)
_TRIES = 5000
_ROUNDING = 0.00005  # Of places and velocities


class States(NamedTuple):
    """The model's records for each frame of a log but the last."""

    matches: Array
    players: Array


def follow(log: GameLog, given: CommandLog, keep_digits: bool = True) -> tuple[States, States]:
    """Return the model's states before and after each frame's commands, played without noise."""
    follower, count = _Follower(log, given), len(log.frames) - 1
    before, after = (
        States(*(np.zeros((count, *one.shape[1:]), one.dtype) for one in follower.state))
        for _ in range(2)
    )
    for frame, row in enumerate(given.rows_of(log.frames[:-1])):
        follower.take_frame(frame, keep_digits)
        follower.copy_state(before, frame)
        follower.play_as_logged(row, frame + 1)
        follower.copy_state(after, frame)
    return before, after


class _Follower:
    def __init__(self, log: GameLog, given: CommandLog) -> None:
        spec, self.log, self.given = replace(log.options, noise=False), log, given
        self.arena = Arena(spec, 1, agents=range(sum(spec.team_size)))
        self.arena.reset(0)
        self.arena.seats.numbers[:] = NO_NUMBER
        self.state = self.arena.matches, self.arena.arrays["players"]
        self.match, self.players = self.state[0][0], self.state[1][0]
        setup = self.arena.simulator.world.setup[0]  # type: ignore[attr-defined]
        setup.keeps_arrivals = True
        setup.max_cycles = max(spec.max_cycles, log.frames["clock"].max())  # With any extra time
        self.match.first_side, self.match.half = (
            0,
            log.frames["clock"][0] // max(1, setup.half_time),
        )
        self.match.anchor_x, self.match.anchor_y = log.frames[["ball_x", "ball_y"]][0].tolist()
        self.wait = spec.squads().rules[0].kick_off_wait
        self.shown, self.events = (
            states_of(log)[1][_SHOWN],
            log.players["events"].astype(np.int64),
        )
        self.has_luck: Any = np.isin(given.commands["kind"], _BY_CHANCE).any(axis=1)
        self.motions = structured_to_unstructured(self.players[list(Motion.fields)[:4]])  # A view
        self.scratch = States(*(one.copy() for one in self.state))

    def copy_state(self, out: States, row: int) -> None:
        for own, rows in zip(self.state, out, strict=True):
            rows[row : row + 1].view(np.uint8)[:] = own.view(np.uint8)

    def take_frame(self, number: int, keep_digits: bool) -> None:
        """Take over all that a frame shows, and the referee's call if the model's was another."""
        match, frame = self.match, self.log.frames[number]
        own = self.motions.copy()
        self.players[_SHOWN] = self.shown[number]
        if keep_digits:
            np.copyto(self.motions, own, where=abs(own - self.motions) <= _ROUNDING)
        for name in BALL:
            if not keep_digits or abs(match[name] - frame[name]) > _ROUNDING:
                match[name] = frame[name]
        match.clock, match["goals"] = frame.clock, frame["goals"]
        match.truncated = False
        if mode_name(match.mode, match.pause, match.side) != frame.mode:
            match.mode, match.pause, match.side = CALLS.get(frame.mode, CALLS["play_on"])
            match.mode = p.GOALIE_HOLDS if frame.holder != NOBODY else match.mode
            match.holder, match.indirect = frame.holder, frame.mode.startswith("indirect")
            match.mode_time, match.pause_time = int(not match.pause), frame.stoppage
            self.state[0][_REMEMBERED], self.players["offside"] = NOBODY, False

    def play_as_logged(self, row: int, next_frame: int) -> None:
        """Play a row of commands, and on to the next frame if the log skips a break."""
        self._play_until_luck_fits(row, next_frame)
        clock, upcoming = int(self.match.clock), self.log.frames[next_frame]
        if self.match.pause == p.BEFORE_KICK_OFF and upcoming.mode.startswith("kick_off"):
            # When a half begins is up to whoever runs the server.
            last = max((late for at, late in self.given.rows if at == clock), default=0)
            for stoppage in range(max(1, min(last, _TRIES))):
                self.match.pause_time = self.wait if stoppage + 1 >= min(last, _TRIES) else -1
                self._play(self.given.rows.get((clock, stoppage), -1))
            self._play(self.given.rows.get((clock, last), -1))

    def _play(self, row: int) -> None:
        self.arena.arrays["commands"][0] = self.given.commands[row]
        self.players["arrival"] = self.given.arrivals[row]
        self.arena.one_step.step()

    def _play_until_luck_fits(self, row: int, next_frame: int) -> None:
        """Play a cycle on fresh draws until its tackles, catches and fouls end as in the log."""
        if self.has_luck[row]:
            self.copy_state(self.scratch, 0)
        self._play(row)
        for _ in range(_TRIES if self.has_luck[row] else 0):
            if self._has_logged_luck(next_frame):
                return
            stream = self.match.stream
            self.arena.load(self.scratch._asdict())
            self.match.stream = stream
            self._play(row)

    def _has_logged_luck(self, frame: int) -> bool:
        own, logged = self.players["events"], self.events[frame]
        tackled = own & p.TACKLED != 0  # The ball was within reach.
        doubtful = p.TACKLE_MISSED * tackled | p.CATCH_MISSED * (own & p.CAUGHT != 0)
        is_foul = self.log.frames[frame].mode.startswith("foul_charge")
        is_called_alike = is_foul == (self.match.pause == p.FOUL_CHARGE)
        is_called_alike &= np.array_equal(self.players["cards"], self.shown[frame]["cards"])
        return not ((own ^ logged) & doubtful).any() and (is_called_alike or not tackled.any())
