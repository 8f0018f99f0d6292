"""The PettingZoo parallel environment."""

import functools
import operator
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium.spaces import Box, Space
from pettingzoo import ParallelEnv

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.envs.base import METADATA, EnvOptions, OneMatch
from indoor_soccer_env.jit import Array

Infos = dict[str, dict[str, Any]]
Step = tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], Infos]


class NamedAgents(OneMatch):
    """The agents and their spaces, for both PettingZoo forms."""

    metadata = METADATA
    _seed: Any = None

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        super().__init__(**options)
        self.metadata["is_parallelizable"] = isinstance(self, ParallelEnv)
        self.possible_agents = list(self._names)
        self.agents: list[str] = []
        seen, done = zip(*map(self._spaces, self._sides), strict=True)
        self.observation_spaces: dict[str, Box] = dict(zip(self._names, seen, strict=True))
        self.action_spaces: dict[str, Space[Any]] = dict(zip(self._names, done, strict=True))
        self._pick = operator.itemgetter(*self._names)
        self._no_rewards = dict.fromkeys(self._names, 0.0)
        self._all_false = dict.fromkeys(self._names, False)

    def observation_space(self, agent: str) -> Box:
        """Return the bounds of an agent's inputs."""
        return self.observation_spaces[checks.agent(agent, self._no_rewards)]

    def action_space(self, agent: str) -> Space[Any]:
        """Return an agent's actions."""
        return self.action_spaces[checks.agent(agent, self._no_rewards)]

    @functools.cached_property
    def np_random(self) -> np.random.Generator:
        """For wrappers, such as SuperSuit's. It follows the last seed; the game never uses it."""
        return np.random.default_rng(self._seed)

    def _begin(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        self._start(seed, options)
        if seed is not None:
            self._seed = seed
            vars(self).pop("np_random", None)

    def _observations(self) -> dict[str, Array]:
        self._read_match()
        return dict(zip(self._names, self.arena.observe()[0], strict=True))

    def _infos(self) -> Infos:
        return dict(zip(self._names, map(dict.copy, self._scores)))  # noqa: B905


class ParallelSoccer(NamedAgents, ParallelEnv):  # type: ignore[misc]
    """A match in which all agents observe, and then all act.

    Agents are ``home_0`` … and ``away_0`` …; with an ``opponent``, only home's. The class of the
    game, ``Indoor`` or ``robocup.RoboCup``, gives its actions, observations, rewards and ends.

    Args:
        **options: Those of ``EnvOptions``, such as ``opponent``, and those of the game, such as
            ``team_size``.
    """

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Array], Infos]:
        """Start an episode, and return each agent's observation and info.

        Args:
            seed: Decides every random draw from now on. With None, the match's own go on.
            options: A position of your own for this episode: ``players``, ``ball`` and
                ``ball_velocity``.
        """
        self._begin(seed, options)
        self.agents = list(self._names)
        return self._observations(), self._infos()

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give the observations there."""
        self.arena.restore(saved)
        self.agents = [] if self.arena.over()[0] else list(self._names)
        return self._observations()

    def step(self, actions: Mapping[str, Any]) -> Step:
        """Play one tick with an action for every agent."""
        try:
            chosen = self._pick(actions) if len(actions) == len(self._names) else None
        except (KeyError, TypeError, IndexError):
            chosen = None
        if chosen is None:
            self._require_running()
            checks.action_for_each(actions, self._names)
        return self._results(self._tick(chosen if len(self._names) > 1 else (chosen,)))

    def step_all(self, actions: Any) -> Step:
        """Like ``step``, with one array of actions in the order of the agents."""
        self._require_running()
        self.arena.submit(actions, (len(self._names),))
        return self._results(self._play())

    def _results(self, eventful: int) -> Step:
        names, buffers, observations, infos = self._names, self.arena.one_step, {}, {}
        for name, row, score in zip(names, buffers.observations.copy(), self._scores):  # noqa: B905
            observations[name], infos[name] = row, score.copy()
        if not eventful:
            false = self._all_false
            return observations, self._no_rewards.copy(), false.copy(), false.copy(), infos
        if not self._running:
            self.agents = []
        return (
            observations,
            dict(zip(names, buffers.rewards.tolist(), strict=True)),
            dict.fromkeys(names, self._terminated),
            dict.fromkeys(names, self._truncated),
            infos,
        )
