"""The forms of environment whose game is RoboCup unless told otherwise."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from pettingzoo.utils import BaseParallelWrapper

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.envs import batch, parallel
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.actions import NUMBERED
from indoor_soccer_env.robocup.game import RoboCup


class BatchEnv(batch.BatchEnv):
    """RoboCup matches side by side, with the arguments and arrays of the indoor ``BatchEnv``."""

    game = RoboCup.kind


class ParallelRoboCup(parallel.ParallelSoccer):
    """A RoboCup match for PettingZoo, with the arguments of the indoor ``parallel_env``."""

    game = RoboCup.kind


class DiscreteActions(BaseParallelWrapper):  # type: ignore[misc]
    """Numbers the commands as in ``DISCRETE_ACTIONS``, and scales each input into [−1, 1].

    ``parallel_env(action_set="discrete")`` plays the same game, and is faster.

    Args:
        env: A ``parallel_env`` that takes commands.
    """

    def __init__(self, env: ParallelRoboCup) -> None:
        super().__init__(env)
        if env.options.action_set != "commands":
            raise ValueError("the environment already has discrete actions")
        options: Any = env.options.keywords() | {"action_set": "discrete"}
        twin, bounds = ParallelRoboCup(**options), env.observation_space(env.possible_agents[0])
        self._scale = np.maximum(-bounds.low, bounds.high)
        self._numbered = twin.arena.action_set
        self.observation_spaces = {one: twin.observation_space(one) for one in env.possible_agents}
        self.action_spaces = {one: twin.action_space(one) for one in env.possible_agents}

    def __setattr__(self, name: str, value: Any) -> None:
        is_setting = name == "render_mode" or isinstance(
            getattr(ParallelRoboCup, name, 0), property
        )
        if is_setting and "env" in vars(self):
            setattr(self.env, name, value)
        else:
            super().__setattr__(name, value)

    def observation_space(self, agent: str) -> Box:
        """Return the bounds of an agent's inputs."""
        return self.observation_spaces[checks.agent(agent, self.observation_spaces)]

    def action_space(self, agent: str) -> Space[Any]:
        """Return an agent's actions."""
        return self.action_spaces[checks.agent(agent, self.action_spaces)]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Array], parallel.Infos]:
        """Start a match, and return each agent's observation and info."""
        observations, infos = self.env.reset(seed, options)
        return self._scaled(observations), infos

    def step(self, actions: Mapping[str, Any]) -> parallel.Step:
        """Play one cycle with an action for every agent."""
        checks.action_for_each(actions, self.action_spaces)
        return self.step_all([actions[agent] for agent in self.action_spaces])

    def step_all(self, actions: Any) -> parallel.Step:
        """Like ``step``, with one array of numbers in the order of the agents."""
        numbers = self._numbered.checked(actions, (len(self.action_spaces),))
        result: parallel.Step = self.env.step_all(NUMBERED[numbers])
        return self._scaled(result[0]), *result[1:]

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give the observations there."""
        return self._scaled(self.env.restore(saved))

    def _scaled(self, observations: dict[str, Array]) -> dict[str, Array]:
        return {agent: row / self._scale for agent, row in observations.items()}
