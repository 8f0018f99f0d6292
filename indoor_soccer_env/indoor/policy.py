"""The interface of policies that run inside compiled games."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np

from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.indoor.state import SHEET_PLAYERS, Sheet, new_sheet
from indoor_soccer_env.jit import Array, address_of, call, compiled, kernel

Choose: TypeAlias = Callable[[Array, Sheet, int, bool], None]


class Predictor(Protocol):
    """Anything with Stable-Baselines3's ``predict``."""

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Any, Any]:
        """Return actions for a batch of observations, and the state for the next call."""


class Player:
    """A policy for the ordinary loop. Subclasses give ``predict``; this adds ``act``."""

    observation: str | None = "scaled"
    """The coding of its inputs, or None if it reads none."""
    action_set: str = "paper"
    plays = "indoor soccer"

    def __init__(self, seed: int | None = None) -> None:
        self.generator = np.random.default_rng(seed)
        """Feeds ``act`` and ``predict``. Inside a game, draws come from the match instead."""
        self._memories: dict[Any, Array] = {}

    @property
    def action_count(self) -> int:
        """How many actions it chooses among."""
        return len(ACTION_SETS[self.action_set])

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Any, Any]:
        """Return an action for each observation, and the state for the next call."""
        raise NotImplementedError

    def act(self, observations: Mapping[Any, Any], deterministic: bool = False) -> dict[Any, int]:
        """Return an action for each agent of a PettingZoo parallel environment."""
        if not observations:
            return {}
        state = None
        if self._memories:
            blank = np.zeros_like(next(iter(self._memories.values())))
            state = (np.array([self._memories.get(agent, blank) for agent in observations]),)
        rows = np.array(list(observations.values())).reshape(len(observations), -1)
        actions, state = self.predict(rows, state, deterministic=deterministic)
        if state is not None:
            self._memories.update(zip(observations, state[0], strict=True))
        return dict(zip(observations, actions.tolist(), strict=True))

    def reset(self) -> None:
        """Clear the memory that ``act`` keeps for each agent. Call it when an episode starts."""
        self._memories = {}


class Policy(Player):
    """A policy whose choice is a kernel, shared by all the players of its team.

    ``choose(parameters, sheet, count, greedy)`` fills the first ``count`` columns of
    ``sheet.actions``. It may work on whole vectors beyond them.
    """

    choose: ClassVar[Choose]
    input_size: int = 14
    team_size: tuple[int, int] | None = None
    """Its own and the other team's size, if its inputs are the unpadded full observation."""
    memory_size: int = 0
    """Rows of ``sheet.memory`` that it uses."""
    scratch_size: int = 0
    """Rows of ``sheet.scratch`` that it uses."""

    def parameters(self) -> Array:
        """Return the float32 vector that ``choose`` is given."""
        return np.zeros(0, np.float32)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Any, Any]:
        """Choose actions, with Stable-Baselines3's signature.

        Args:
            observation: One player's inputs, or an array of them with any leading axes.
            state: What the last call returned, for a policy with memory.
            episode_start: True for each player whose memory is to be cleared.
            deterministic: Take the likeliest action. ``bro`` has none, and still samples.

        Returns:
            The actions, shaped like the leading axes, and the state.
        """
        inputs = np.asarray(observation, np.float32)
        if inputs.ndim == 0 or (
            self.observation is not None and inputs.shape[-1] != self.input_size
        ):
            raise ValueError(
                f"{type(self).__name__} reads {self.input_size} {self.observation!r} inputs for "
                f"each player, got observations of shape {inputs.shape}"
            )
        rows = inputs.reshape(-1, inputs.shape[-1])
        memory = np.zeros((len(rows), self.memory_size), np.float32)
        if self.memory_size and state is not None:
            memory[:] = state[0]
            if episode_start is not None:
                memory[np.asarray(episode_start, bool).ravel()] = 0
        draws = self.generator.random(len(rows), np.float32)
        actions = self.decide(rows, draws, memory, deterministic)
        return actions.reshape(inputs.shape[:-1]), (memory,) if self.memory_size else None

    def decide(self, inputs: Array, draws: Array, memory: Array, greedy: bool) -> Array:
        """Run the kernel on rows of inputs with the given draws, updating ``memory`` in place."""
        inputs = np.array(inputs[:, : self.input_size], np.float32, order="C")
        sheet = new_sheet(self.input_size, self.memory_size, self.scratch_size)
        actions = np.empty(len(inputs), np.int64)
        arguments = (self.parameters(), sheet, bool(greedy), inputs, draws, memory, actions)
        if not compiled(_decide_rows)(kernel_address(type(self).choose), *arguments):
            raise ValueError("observations must be finite, got NaN or infinity")
        return actions


@functools.cache
def kernel_address(choose: Choose) -> int:
    """Compile a policy's kernel, and return its address."""
    return address_of(choose, np.zeros(0, np.float32), new_sheet(), 0, False)


@kernel
def _decide_rows(
    address: int,
    parameters: Array,
    sheet: Sheet,
    greedy: bool,
    inputs: Array,
    draws: Array,
    memory: Array,
    actions: Array,
) -> bool:
    finite = True
    for start in range(0, len(inputs), SHEET_PLAYERS):
        count = min(SHEET_PLAYERS, len(inputs) - start)
        for column in range(count):
            sheet.draws[0, column] = draws[start + column]
            for row in range(inputs.shape[1]):
                sheet.inputs[row, column] = inputs[start + column, row]
                finite &= abs(inputs[start + column, row]) < np.inf
            for row in range(memory.shape[1]):
                sheet.memory[row, column] = memory[start + column, row]
        call(address, (parameters, sheet, count, greedy))
        for column in range(count):
            actions[start + column] = np.int32(sheet.actions[0, column])
            for row in range(memory.shape[1]):
                memory[start + column, row] = sheet.memory[row, column]
    return finite
