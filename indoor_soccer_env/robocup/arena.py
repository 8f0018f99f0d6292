"""A batch of full matches and their teams: the one owner of state under every interface."""

import copy
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.statistics import new_tallies
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup import match
from indoor_soccer_env.robocup.actions import commands_of
from indoor_soccer_env.robocup.match import STATE_ARRAYS, Batch
from indoor_soccer_env.robocup.model.state import COMMAND, CONTACT, MATCH, PLAYER, Snapshot
from indoor_soccer_env.robocup.observations.inputs import input_names
from indoor_soccer_env.robocup.options import Options
from indoor_soccer_env.robocup.teams import Team, checked_team, consult, kernel_address
from indoor_soccer_env.viewing.recording import name_of


class Arena:
    """Matches side by side.

    Args:
        options: The game's.
        count: How many.
        teams: Home and away. The caller gives the commands of a side that is None.
        greedy: Whether teams that sample take their likeliest actions instead.
    """

    def __init__(
        self, options: Options, count: int, teams: tuple[Any, Any], greedy: bool = False
    ) -> None:
        self.options, self.greedy, self.started = options, greedy, False
        self.teams: list[Any] = [None if team is None else checked_team(team) for team in teams]
        self._vision = options.observation == "vision"
        home, total = options.team_size[0], sum(options.team_size)
        self._seats = slice(home), slice(home, total)
        own = {side: team for side, team in enumerate(self.teams) if _is_own(team)}
        memory = [
            team.memory_size(options.team_size[side], self._vision) for side, team in own.items()
        ]
        numbers = {side: team.parameters() for side, team in own.items()}
        parameters = np.zeros((2, max(map(len, numbers.values()), default=0)), np.float32)
        for side, values in numbers.items():
            parameters[side, : len(values)] = values
        inputs = len(input_names(options.observation, options.team_size))
        self.batch = Batch(
            matches=np.zeros(count, MATCH),
            players=np.zeros((count, total), PLAYER),
            observations=np.zeros((count, total, inputs), np.float32),
            memory=np.zeros((count, 2, max(memory, default=0)), np.uint8),
            setup=options.setup(),
            commands=np.zeros((count, total), COMMAND),
            tallies=new_tallies(count),
            contacts=np.zeros(total + 1, CONTACT),
            addresses=np.zeros(2, np.int64),
            parameters=parameters,
            scratch=np.zeros(
                max((team.scratch_size for team in own.values()), default=0), np.uint8
            ),
        )
        self._states: list[Any] = [None, None]
        self._link()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, batch=Batch(*map(np.array, state["batch"])))
        self._link()

    def _link(self) -> None:
        self._visitors = []
        for side, team in enumerate(self.teams):
            if _is_own(team) and team.is_compiled:
                self.batch.addresses[side] = kernel_address(team.chooser(self._vision))
            elif team is not None:
                self._visitors.append(side)

    @property
    def is_compiled(self) -> bool:
        """Whether it plays without calling Python."""
        return not self._visitors

    def reset(self, seed: Any = None) -> None:
        """Begin all matches, with seeds as ``rng.reseed`` takes them."""
        batch = self.batch
        rng.reseed(batch.matches["stream"], seed, None, self.started)
        batch.memory[:], batch.tallies[:] = 0, new_tallies(1)
        self._states, self.started = [None, None], True
        run(match.start, batch, np.arange(len(batch.matches)))

    def over(self) -> Array:
        """Tell for each match whether it has ended."""
        return self.batch.matches["terminated"] | self.batch.matches["truncated"]  # type: ignore[no-any-return]

    def play(self, cycles: int = 1) -> Array:
        """Play up to so many cycles, or to a goal. Return 1 where home scored and −1 for away."""
        for side in self._visitors:
            self._consult(side)
        goals = np.empty(len(self.batch.matches), np.int64)
        run(match.play, self.batch, 1 if self._visitors else cycles, goals)
        return goals

    def _consult(self, side: int) -> None:
        batch, team = self.batch, self.teams[side]
        seen, commands = (
            table[:, self._seats[side]] for table in (batch.observations, batch.commands)
        )
        with np.errstate(over="ignore"):
            streams = match.team_seed(batch.matches["stream"], side)
        if _is_own(team):
            for index in np.flatnonzero(~self.over()):
                own = batch.parameters[side], batch.memory[index, side], batch.scratch
                team.chooser(self._vision)(*own, seen[index], commands[index], streams[index])
                commands_of(commands[index], commands.shape[1])
            return
        starting = batch.matches["tick"] == 0
        commands[:], self._states[side] = consult(
            team, self.options, seen, self._states[side], starting, streams, self.greedy
        )

    def game(self) -> dict[str, Any]:
        """Return the arguments that a snapshot must share with it."""
        return self.options.keywords() | {"opponent": self.teams[1] and name_of(self.teams[1])}

    def snapshot(self) -> Snapshot:
        """Copy the state of every match and team."""
        checks.started(self.started, "snapshot()")
        arrays = [array.copy() for array in self.batch[:STATE_ARRAYS]]
        return Snapshot(self.game(), arrays, copy.deepcopy(self._states))

    def restore(self, saved: Snapshot) -> None:
        """Return to a snapshot of an arena that was made with the same arguments."""
        checks.snapshot(saved, Snapshot, self.game())
        for array, values in zip(
            self.batch[STATE_ARRAYS - 1 :: -1], saved.arrays[::-1], strict=True
        ):
            array[:] = values  # The memory first, since only its size can differ
        self._states, self.started = copy.deepcopy(saved.states), True


def _is_own(team: Any) -> bool:
    return isinstance(team, Team) and type(team).predict is Team.predict
