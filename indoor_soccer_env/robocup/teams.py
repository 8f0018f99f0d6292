"""RoboCup's compiled policies: one player's, and a whole team's."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.seats import Sheet
from indoor_soccer_env.core.spec import Coding, Sizes, input_bounds
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.calls import address_of, call
from indoor_soccer_env.policies.compiled import CompiledPolicy
from indoor_soccer_env.policies.opponents import BOTS
from indoor_soccer_env.policies.player import Player, Program, Query
from indoor_soccer_env.robocup.actions import DISCRETE_ACTIONS, check_match_commands
from indoor_soccer_env.robocup.game import Goalie, RoboCup
from indoor_soccer_env.robocup.model.state import MATCH_COMMAND
from indoor_soccer_env.robocup.observations import inputs

_NUMBER, _SIZE, _OPPONENTS = map(inputs.OWN_NAMES.index, ["number", "team_size", "opponents"])
_CHOICES, _GAMES = len(DISCRETE_ACTIONS), (RoboCup(), Goalie())


class Policy(CompiledPolicy):
    """A ``CompiledPolicy`` for RoboCup. Give it the ``input_size`` of its team sizes."""

    plays, action_set = RoboCup.title, "discrete"
    observation: str | None = "state"


@kernel
def _act_at_random(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    for column in range(count):
        sheet.actions[0, column] = int(_CHOICES * np.float64(sheet.draws[0, column]))


class AtRandom(Policy):
    """The bot ``random``: each of the discrete actions with the same probability."""

    observation = None
    choose = _act_at_random


BOTS["random"] = AtRandom


class Team(Player):
    """A whole team whose choice is a kernel. It reads the game's observation unless it names one.

    ``choose(parameters, memory, scratch, observations, commands, stream)`` writes a command for
    each row of observations. ``memory`` is bytes, zero when a match starts. ``scratch`` is bytes
    that hold nothing between calls, and ``stream`` is this cycle's random numbers.

    ``predict`` takes whole teams, each in the order of its numbers, and returns an array of
    ``MATCH_COMMAND``.

    A team may also have ``choose_types(types, players)``. Before each match it gets that match's
    array of ``PLAYER_TYPE``, and returns the number of a type for each of its players.
    """

    plays, action_set, whole_team = RoboCup.title, "commands", True
    is_compiled = True
    """If not, ``choose`` is called as Python."""
    check_bounds = True
    """If False, the kernel is a little faster, and an index out of range corrupts memory."""
    scratch_size = 0

    def chooser(self, vision: bool) -> Callable[..., None]:
        """Return ``choose``, for one kind of observation."""
        raise NotImplementedError

    def parameters(self) -> Array:
        """Return the numbers that ``choose`` is given, as a float32 vector."""
        return np.zeros(0, np.float32)

    def memory_size(self, players: int, vision: bool) -> int:
        """Return the bytes of memory that it needs for a match."""
        return 0

    def program(self, coding: Coding, sizes: Sizes) -> Program | None:
        """Return how a compiled game runs it, unless it must run as Python."""
        return self._program(coding.observation == "vision", sizes[0]) if self.is_compiled else None

    def _program(self, vision: bool, players: int) -> Program:
        parameters = checks.floats("parameters()", self.parameters()).ravel()
        memory = checks.whole("memory_size", self.memory_size(players, vision), 0, 2**30)
        scratch = checks.whole("scratch_size", self.scratch_size, 0, 2**30)
        return Program(
            self.chooser(vision), _examples, self.check_bounds, parameters, memory, scratch
        )

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return a command for each row, and each team's memory as the state."""
        teams, vision = _teams_of(query.rows, self.observation)
        own, commands = (
            self._program(vision, teams.shape[1]),
            np.zeros(teams.shape[:2], MATCH_COMMAND),
        )
        memory, scratch = (
            np.zeros((len(teams), own.memory_size), np.uint8),
            np.empty(own.scratch_size, np.uint8),
        )
        if state is not None:
            memory[:] = state[0]
            memory[query.starts.reshape(len(teams), -1).any(axis=1) | (teams[:, 0, 0] == 0)] = 0
        streams = query.streams
        if streams is None:
            streams = self.generator.integers(2**64, size=len(teams), dtype=np.uint64)
        if self.is_compiled:
            run(
                _choose_all,
                address_of(*own[:3]),
                own.parameters,
                scratch,
                (memory, teams, commands, streams),
            )
        else:
            for kept, *arguments in zip(memory, teams, commands, streams, strict=True):
                own.choose(own.parameters, kept, scratch, *arguments)
        check_match_commands(commands)
        return commands.ravel(), (memory,)


@kernel
def _choose_all(address: int, parameters: Array, scratch: Array, by_team: Any) -> None:
    memory, rows, commands, streams = by_team
    for team in range(len(rows)):
        call(
            address, (parameters, memory[team], scratch, rows[team], commands[team], streams[team])
        )


def _examples() -> tuple[Any, ...]:
    octets, rows = np.zeros(0, np.uint8), np.zeros((0, 0), np.float32)
    return rows.ravel(), octets, octets, rows, np.zeros(0, MATCH_COMMAND), np.uint64(0)


def _teams_of(rows: Array, wanted: str | None) -> tuple[Array, bool]:
    """Group rows by team, and tell if they are vision. Kernels trust what passes."""
    if rows.shape[1] > inputs.OWN and len(rows) and rows[0, _SIZE] >= 1 and np.isfinite(rows).all():
        sizes = checks.team_sizes((int(rows[0, _SIZE]), int(rows[0, _OPPONENTS])))
        is_whole = len(rows) % sizes[0] == 0 and (rows[:, [_SIZE, _OPPONENTS]] == sizes).all()
        if is_whole and (rows[:, _NUMBER] == np.arange(len(rows)) % sizes[0]).all():
            for game, kind in itertools.product(
                _GAMES, [wanted] if wanted else RoboCup.observations
            ):
                low, high = input_bounds(game, Coding(kind, "commands"), sizes)[1]
                if rows.shape[1:] == low.shape and ((low <= rows) & (rows <= high)).all():
                    return rows.reshape(-1, sizes[0], rows.shape[1]), kind == "vision"
    raise ValueError(
        f"a RoboCup team reads unscaled {wanted or 'state or vision'} observations, with a row for "
        f"each of its players in order; got others, of shape {rows.shape}"
    )
