"""The full match for learners that need numbered actions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from pettingzoo.utils import BaseParallelWrapper

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.actions import DISCRETE_ACTIONS, scaled
from indoor_soccer_env.robocup.envs.parallel import Infos, ParallelRoboCup, Step
from indoor_soccer_env.robocup.model.state import Snapshot


class DiscreteActions(BaseParallelWrapper):  # type: ignore[misc]
    """Numbers the commands as in ``DISCRETE_ACTIONS``, and scales each input into [−1, 1]."""

    def __init__(self, env: ParallelRoboCup) -> None:
        super().__init__(env)
        agents = env.possible_agents
        self._bounds = env.observation_space(agents[0])
        self.observation_spaces = {agent: Box(-1, 1, self._bounds.shape) for agent in agents}
        self.action_spaces = {agent: Discrete(len(DISCRETE_ACTIONS)) for agent in agents}

    def observation_space(self, agent: str) -> Box:
        """Return the bounds of an agent's inputs."""
        return self.observation_spaces[checks.agent(agent, self.observation_spaces)]

    def action_space(self, agent: str) -> "Discrete[Any]":
        """Return an agent's actions."""
        return self.action_spaces[checks.agent(agent, self.action_spaces)]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Array], Infos]:
        """Start a match, and return each agent's observation and info."""
        observations, infos = self.env.reset(seed, options)
        return self._scaled(observations), infos

    def step(self, actions: Mapping[str, Any]) -> Step:
        """Play one cycle with an action for every agent."""
        checks.action_for_each(actions, self.action_spaces)
        chosen = [actions[agent] for agent in self.action_spaces]
        numbers = checks.actions(chosen, (len(chosen),), len(DISCRETE_ACTIONS))
        result: Step = self.env.step_all(DISCRETE_ACTIONS[numbers])
        return self._scaled(result[0]), *result[1:]

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give the observations there."""
        return self._scaled(self.env.restore(saved))

    def _scaled(self, observations: dict[str, Array]) -> dict[str, Array]:
        rows = scaled(np.array(list(observations.values())), self._bounds)
        return dict(zip(observations, rows, strict=True))
