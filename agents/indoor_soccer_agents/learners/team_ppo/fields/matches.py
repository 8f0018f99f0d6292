"""This project's games as fields."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Tuple

from indoor_soccer_agents.learners.team_ppo.arithmetic.model import Model, Scratch, Work, act
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import Rollout
from indoor_soccer_agents.learners.team_ppo.shape import Actions, Shape
from indoor_soccer_env import BatchEnv
from indoor_soccer_env.core.seats import Episode, Seats, draw_members, is_over
from indoor_soccer_env.core.simulator import CompiledSimulator, Simulator
from indoor_soccer_env.core.spec import AWAY, HOME, GameSpec, input_bounds
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.calls import address_for, call
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.actions import COMMANDS
from indoor_soccer_env.robocup.model.parameters import MAX_MOMENT, MAX_POWER, Command, View
from indoor_soccer_env.robocup.model.state import COMMAND

_POWER, _ANGLE = (0.0, MAX_POWER), (-MAX_MOMENT, MAX_MOMENT)
_PARAMETERS: dict[Command, dict[str, tuple[float, float]]] = {
    Command.NONE: {},
    Command.DASH: {"power": _POWER, "direction": _ANGLE},
    Command.TURN: {"direction": _ANGLE},
    Command.KICK: {"power": _POWER, "direction": _ANGLE},
    Command.TACKLE: {"direction": _ANGLE},
    Command.CATCH: {"direction": _ANGLE},
}


class CommandActions(Actions):
    """RoboCup's commands: a choice of kind, and each kind's own parameters.

    Args:
        looks: Whether the player also turns its neck and picks its view, as vision needs.
    """

    def __init__(self, looks: bool) -> None:
        bounds = [
            np.array([*own.values()], np.float32).reshape(-1, 2) for own in _PARAMETERS.values()
        ]
        body = Tuple([Discrete(len(Command)), Tuple(Box(*one.T) for one in bounds)])
        super().__init__(Tuple([body, *[Box(*_ANGLE, ()), Discrete(len(View))] * looks]))

    def decode(self, rows: Array) -> Array:
        """Return a ``COMMAND`` for each row."""
        (kinds, parameters), *head = super().decode(rows)
        commands = np.zeros(len(rows), COMMAND)
        commands["kind"] = kinds
        for (kind, names), values in zip(_PARAMETERS.items(), parameters, strict=True):
            for name, column in zip(names, values.T, strict=True):
                np.copyto(commands[name], column, where=kinds == kind.value)
        if head:
            commands["neck_turn"], commands["view"] = head
        return commands


def shape_of(spec: GameSpec, central: bool) -> Shape:
    """Return what a home player of a game reads and does."""
    own = spec.action_sets[spec.action_set]
    actions = (
        CommandActions(spec.observation == "vision") if own is COMMANDS else Actions(own.space())
    )
    masked = own.is_numbered and type(spec.simulator(1)).masks is not Simulator.masks
    inputs = len(input_bounds(spec, spec.coding, spec.team_size)[0])
    return Shape(inputs, len(spec.state_bounds()) * central, actions, masked)


class Matches:
    """A batch of matches, stepped straight into a rollout.

    Args:
        batch: The matches, which have been reset. Every agent learns.
        shape: What ``shape_of`` gives for their game.
    """

    def __init__(self, batch: BatchEnv, shape: Shape) -> None:
        self.batch, self.arena, self.shape = batch, batch.arena, shape
        self.matches, self._table = batch.num_matches, (batch.num_matches, len(batch.agents))
        self.players = self.matches * len(batch.agents)
        self.returns = np.zeros(self.players)
        self.results: list[Array] = []
        """Rows for the episodes that ended: which of away's line-up played, and home's margin."""
        self._kernels: tuple[int, int, int, int] | None = None
        self._home = sum(name.startswith("home") for name in batch.agents)
        self._rewards: Array = np.zeros(self._table, batch.options.reward_type)
        self._flags = self.arena.matches["terminated"], self.arena.matches["truncated"]

    def observe(self, now: Rollout) -> None:
        """Write what the players read now."""
        now.observations[:] = self.arena.observe().reshape(self.players, -1)
        self._write_extras(now)

    def _write_extras(self, now: Rollout) -> None:
        if self.shape.masked:
            now.masks[:] = self.batch.action_masks().reshape(self.players, -1)
        if self.shape.states:
            states = now.states.reshape(*self._table, -1)
            states[:, : self._home] = self.arena.state(HOME)[:, None]
            if self._home < self._table[1]:
                states[:, self._home :] = self.arena.state(AWAY)[:, None]

    def step(self, now: Rollout, following: Rollout, final: Rollout) -> bool:
        """Play one tick, as ``Field`` describes.

        It drives the arena itself: ``BatchEnv.step`` would also copy out every match's final
        observations and state, at each tick.
        """
        arena, table, is_cut = self.arena, self._table, False
        actions = self.shape.actions.decode(now.actions)
        arena.submit(actions.reshape(table + actions.shape[1:]), table)
        observations = following.observations.reshape(*table, -1)
        if arena.step(observations, self._rewards):
            now.rewards[:] = self._rewards.ravel()
            terminated, truncated = self._flags
            if len(ended := (terminated | truncated).nonzero()[0]):
                now.terminated.reshape(table)[ended] = terminated[ended, None]
                if is_cut := bool(np.count_nonzero(truncated)):
                    now.truncated.reshape(table)[:] = truncated[:, None]
                    final.observations[:] = following.observations
                    self._write_extras(final)
                margins = np.subtract(*arena.matches["goals"][ended].T)
                self.results.append(np.column_stack([arena.seats.playing[ended, AWAY], margins]))
                arena.restart(ended)
                observations[ended] = arena.observe(ended)
        self._write_extras(following)
        return is_cut

    def play_compiled(self, work: Work, table: Rollout, samples: Array) -> bool:
        """Play all the steps of a rollout without Python, if nothing in these matches needs it.

        It gives the same as ``step`` would, but sooner, and leaves the GIL to other threads.
        """
        arena, simulator, shape = self.arena, self.arena.simulator, self.shape
        if not isinstance(simulator, CompiledSimulator) or arena.calls_python:
            return False
        is_plain = arena.action_set.is_numbered and not (shape.masked or shape.states)
        if not is_plain or np.ptp(arena.agents) >= len(arena.agents):
            return False
        context, coding = simulator.context(), arena.spec.coding_number(arena.spec.coding)
        if self._kernels is None:
            seen, loops = np.zeros((1, 1, 1), np.float32), simulator.loops
            self._kernels = (
                address_for(act, *work, samples[0]),
                address_for(loops.step_matches, *context, coding, seen, self._rewards, 0, 0),
                address_for(loops.restart_matches, *context, samples[0]),
                address_for(loops.observe_matches, *context, samples[0], 0, 0, coding, seen),
            )
        results = np.empty((len(samples) * self.matches, 2), np.int64)
        own = coding, arena.matches, np.empty(self.matches, np.intp), results
        count = run(_play, self._kernels, *work, *context, table, samples, *own)
        self.results.append(results[:count])
        return True


@kernel
def _play(
    kernels: tuple[int, int, int, int],
    model: Model,
    rollout: Rollout,
    scratch: Scratch,
    world: Any,
    seats: Seats,
    games_scratch: Any,
    table: Rollout,
    samples: Array,
    coding: int,
    matches: Records[Episode],
    ended: Array,
    results: Array,
) -> int:
    """Play a rollout with the game's own kernels, and return how many episodes ended.

    Its arguments come one by one, since numba is slow to find the type of a tuple of them.
    """
    work, context = (model, rollout, scratch), (world, seats, games_scratch)
    act, step, restart, observe = kernels
    count, agents, logged = len(matches), len(seats.agents), 0
    for t in range(len(samples) - 2):
        call(act, (*work, samples[t]))
        for index in range(count):
            for agent, player in enumerate(seats.agents):
                seats.numbers[index, player] = table.actions[t, index * agents + agent, 0]
        seen = table.observations[t + 1].reshape(count, agents, -1)
        call(step, (*context, coding, seen, table.rewards[t].reshape(count, agents), 0, count))
        first = logged
        for index, match in enumerate(matches):
            if not is_over(match):
                continue
            ended[logged - first], results[logged, 0] = index, seats.playing[index, AWAY]
            results[logged, 1] = match.goals[HOME] - match.goals[AWAY]
            logged += 1
            for i in range(index * agents, (index + 1) * agents):
                table.terminated[t, i], table.truncated[t, i] = match.terminated, match.truncated
                if match.truncated:
                    for column in range(seen.shape[2]):
                        table.observations[-1, i, column] = table.observations[t + 1, i, column]
                    call(act, (*work, samples[-1][i : i + 1]))
                    table.final_values[t, i] = table.values[-1, i]
        chosen = ended[: logged - first]
        call(restart, (*context, chosen))
        draw_members(seats, matches, chosen)
        call(observe, (*context, chosen, seats.agents[0], seats.agents[-1] + 1, coding, seen))
    return logged
