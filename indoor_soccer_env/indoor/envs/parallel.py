"""The PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any, ClassVar

from gymnasium.spaces import Box, Discrete
from pettingzoo import ParallelEnv

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.envs.base import METADATA, OneMatch
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.jit import Array

Infos = dict[str, dict[str, int]]


class NamedAgents(OneMatch):
    """The agents and their spaces, for both PettingZoo forms."""

    metadata: ClassVar[dict[str, Any]] = METADATA | {"is_parallelizable": True}

    def __init__(self, *, opponent: "Side | None" = None, **options: Any) -> None:
        super().__init__(Options.of(**options), opponent)
        self.possible_agents = list(self._names)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self.player_space() for agent in self._names}
        self.action_spaces = {agent: Discrete(self.arena.action_count) for agent in self._names}
        self._no_rewards = dict.fromkeys(self._names, 0.0)
        self._all_false = dict.fromkeys(self._names, False)

    def observation_space(self, agent: str) -> Box:
        """Return the bounds of an agent's inputs."""
        return self.observation_spaces[checks.agent(agent, self._no_rewards)]

    def action_space(self, agent: str) -> "Discrete[Any]":
        """Return an agent's actions."""
        return self.action_spaces[checks.agent(agent, self._no_rewards)]

    def _infos(self) -> Infos:
        return dict(zip(self._names, map(dict.copy, self._scores)))  # noqa: B905


class ParallelSoccer(NamedAgents, ParallelEnv):  # type: ignore[misc]
    """Indoor soccer in which all agents observe, and then all act.

    Agents are ``home_0`` … and ``away_0`` …; with an ``opponent``, only home's.

    - **Actions:** 0 go forward, 1 turn to the ball, 2 turn to the goal, 3 shoot.
    - **Observations:** 14 float32 inputs from the player's own view, named in ``input_names``.
    - **Rewards:** +1 to every player of a side that scores, −1 to every player of the other.
    - **Start:** the formation of ``rules``, with the ball at rest on the centre spot. Play
      restarts there after a goal.
    - **End:** truncated after ``max_cycles`` ticks; with ``end_on_goal``, terminated by a goal.
    - **Info:** ``goals_for`` and ``goals_against`` in this episode.

    Args:
        opponent: A bot's name or a policy that plays away.
        **options: ``team_size``, ``max_cycles``, ``observation``, ``end_on_goal``, ``rules``,
            ``render_mode`` and the others of ``Options``.
    """

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Array], Infos]:
        """Start an episode, and return each agent's observation and info."""
        self._start(seed, options)
        return self._resume(), self._infos()

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give the observations there."""
        self._restore(saved)
        return self._resume()

    def _resume(self) -> dict[str, Array]:
        self._read_match()
        self.agents = list(self._names) if self._running else []
        return dict(zip(self._names, self.arena.observe()[0], strict=True))

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one tick with an action for every agent."""
        names = self._names
        try:
            chosen = [actions[agent] for agent in names]
        except (KeyError, TypeError, IndexError):
            chosen = []
        if not chosen or len(actions) != len(names):
            self._require_running()
            checks.action_for_each(actions, names)
        eventful = self._tick(chosen)
        observations = dict(zip(names, self._observations[0].copy()))  # noqa: B905
        if not eventful:
            false = self._all_false
            return observations, self._no_rewards.copy(), false.copy(), false.copy(), self._infos()
        if not self._running:
            self.agents = []
        return (
            observations,
            dict(zip(names, self._rewards[0].tolist(), strict=True)),
            dict.fromkeys(names, self._terminated),
            dict.fromkeys(names, self._truncated),
            self._infos(),
        )
