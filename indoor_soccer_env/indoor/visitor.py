"""Policies that Python calls once a tick, on all matches together."""

import copy
from typing import Any, Self

import numpy as np

from indoor_soccer_env.indoor.inputs import CODINGS, observation_space
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.policy import Predictor
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.sampling import choose_by_model, is_sb3


class Visitor:
    """An object with ``predict``, fitted to a side of a game.

    Args:
        policy: It may declare ``observation`` and ``action_set``, or have spaces that tell
            them. Otherwise it gets the game's.
        options: The game's.
        team_size: With the policy's own team first.
        size: How many players it plays.
    """

    def __init__(
        self, policy: Predictor, options: Options, team_size: tuple[int, int], size: int
    ) -> None:
        is_model = is_sb3(policy, "common.base_class", "BaseAlgorithm")
        self.policy: Any = policy.policy if is_model else policy  # type: ignore[attr-defined]
        self.name = type(policy).__name__
        actions = getattr(policy, "action_space", None)
        self.team = size if hasattr(actions, "nvec") else 1
        """Players to one observation: a model of the team environment takes them all at once."""
        self.observation = getattr(policy, "observation", None) or coding_of(
            getattr(policy, "observation_space", None), options, team_size, self.team
        )
        self.action_set = getattr(policy, "action_set", None) or action_set_of(actions, options)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy.copy(self)
        # An SB3 network keeps nothing between calls, and torch cannot copy one that has trained.
        if not is_sb3(self.policy, "common.policies", "BasePolicy"):
            twin.policy = copy.deepcopy(self.policy, memo)
        return twin

    def choose(
        self, inputs: Array, draws: Array, state: Any, starting: Array, greedy: bool
    ) -> tuple[Array, Any]:
        """Return actions shaped like ``draws``, (matches, players), and the policy's new state."""
        rows = inputs.reshape(draws.size // self.team, -1)
        starts = np.repeat(starting, len(rows) // len(starting))
        actions, state = choose_by_model(self.policy, rows, draws.ravel(), state, starts, greedy)
        actions, count = np.asarray(actions), len(ACTION_SETS[self.action_set])
        valid = actions.dtype.kind in "iu" and actions.size == draws.size
        if not (valid and actions.min() >= 0 and actions.max() < count):
            raise ValueError(
                f"{self.name}.predict must return {draws.size} integers from 0 to {count - 1}, "
                f"got {actions!r:.200}"
            )
        return actions.reshape(draws.shape), state


def coding_of(space: Any, options: Options, team_size: tuple[int, int], players: int = 1) -> str:
    """Return the coding that an observation space describes, preferring the game's."""
    if not hasattr(space, "low"):
        return options.observation
    lows = {
        coding: np.tile(observation_space(coding, team_size, options.rules).low, players)
        for coding in (options.observation, *CODINGS)
    }
    fitting = [coding for coding, low in lows.items() if low.shape == space.shape]
    if not fitting:
        sizes = ", ".join(f"{coding} has {len(low)}" for coding, low in lows.items())
        raise ValueError(
            f"the policy reads observations of shape {space.shape}, which no coding gives "
            f"at {team_size[0]}v{team_size[1]}: {sizes}"
        )
    # The first input's lower bound is the value of "false", which tells polar from scaled.
    return next((coding for coding in fitting if lows[coding][0] == space.low[0]), fitting[0])


def action_set_of(space: Any, options: Options) -> str:
    """Return the action set that an action space describes, or the game's if there is none."""
    if space is None or callable(space):
        return options.action_set
    count = space.nvec[0] if hasattr(space, "nvec") else getattr(space, "n", None)
    for name, actions in ACTION_SETS.items():
        if len(actions) == count:
            return name
    sizes = ", ".join(f"{name} has {len(actions)}" for name, actions in ACTION_SETS.items())
    raise ValueError(f"the policy's actions are {space}, which is no action set: {sizes}")
