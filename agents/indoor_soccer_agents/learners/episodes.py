"""Playing a team's episodes on any PettingZoo parallel environment."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Discrete

from indoor_soccer_agents.learners.stored import FOREIGN
from indoor_soccer_env import BRO, Indoor
from indoor_soccer_env.core.spec import AWAY
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.compiled import CompiledPolicy
from indoor_soccer_env.policies.fitting import fit
from indoor_soccer_env.policies.models import as_policy
from indoor_soccer_env.policies.opponents import resolve
from indoor_soccer_env.policies.player import Query, respond


class Step(NamedTuple):
    """One step of the team's players who were alive."""

    players: list[int]
    inputs: Array  # (players, inputs)
    actions: Array
    rewards: Array
    goal: bool
    """Whether it changed the score of an indoor soccer game."""


class Episodes:
    """A parallel environment, seen from one team that shares a policy.

    The team is the first agent and those named like it: ``home_0``, ``home_1`` and so on.

    Args:
        env: Its team needs equal Box observations and Discrete actions.
        opponent: Plays any other agents. ``bro`` stands for uniformly random actions.
    """

    def __init__(self, env: Any, opponent: Any) -> None:
        if not hasattr(env, "possible_agents") or hasattr(env, "agent_iter"):
            raise TypeError(f"env must be a PettingZoo parallel environment, got {env!r}")
        self.env, self.opponent = env, as_policy(resolve(opponent))
        groups = [str(agent).rpartition("_")[0] for agent in env.possible_agents]
        self.team = [
            a for a, group in zip(env.possible_agents, groups, strict=True) if group == groups[0]
        ]
        inputs, actions = env.observation_space(self.team[0]), env.action_space(self.team[0])
        for agent in self.team:
            seen, done = env.observation_space(agent), env.action_space(agent)
            if not (
                isinstance(seen, Box)
                and seen.shape == inputs.shape
                and isinstance(done, Discrete)
                and done == actions
            ):
                raise ValueError(
                    "the team's agents need Box observations of one shape and equal Discrete "
                    f"actions, but {agent} has {seen} and {done}"
                )
        self.choices, self._first_action = int(actions.n), int(actions.start)
        self.observation = self.action_set = FOREIGN
        self.input_names = tuple(f"input_{number}" for number in range(int(np.prod(inputs.shape))))
        self.game = (
            env.unwrapped if isinstance(getattr(env.unwrapped, "options", None), Indoor) else None
        )
        if self.game and inputs == self.game.observation_space(self.team[0]):
            self.observation, self.input_names = (
                self.game.options.observation,
                self.game.input_names,
            )
        if self.game and actions == self.game.action_space(self.team[0]):
            self.action_set = self.game.options.action_set
        wanted = getattr(self.opponent, "observation", None)
        reads = wanted or hasattr(self.opponent, "observation_space")
        if self.game and reads and len(self.team) < len(groups):
            wanted = fit(self.opponent, self.game.options, AWAY, self.game.options.coding)[0]
        if len(self.team) < len(groups) and wanted not in (None, self.observation):
            raise ValueError(
                f"the opponent reads {wanted!r} observations, "
                f"but env gives {self.observation!r} ones"
            )
        self.score = (0, 0)
        """The goals for and against in the last episode, if this is indoor soccer."""

    def play(self, policy: CompiledPolicy, generator: np.random.Generator) -> Iterator[Step]:
        """Play one episode, with all randomness from ``generator``."""
        env, state, self.score = self.env, None, (0, 0)
        observations, _ = env.reset(seed=int(generator.integers(2**31)))
        replying = generator
        if hasattr(self.opponent, "generator"):
            replying = self.opponent.generator = np.random.default_rng(generator.integers(2**63))
        starting, numbers = True, {agent: number for number, agent in enumerate(self.team)}
        while alive := [agent for agent in env.agents if agent in numbers]:
            inputs = _stack(observations, alive)
            draws = generator.random(len(alive), np.float32)
            chosen = policy.decide(inputs, draws, np.zeros((len(alive), 0), np.float32), False)
            actions = dict(zip(alive, (chosen + self._first_action).tolist(), strict=True))
            others = [agent for agent in env.agents if agent not in numbers]
            if isinstance(self.opponent, BRO):
                actions |= {agent: self._random_action(agent, generator) for agent in others}
            elif others:
                starts, chances = (
                    np.full(len(others), starting),
                    replying.random(len(others), np.float32),
                )
                query = Query(_stack(observations, others), chances, starts, False)
                replies, state = respond(self.opponent, query, state)
                actions |= zip(others, replies, strict=True)
            observations, rewards, _, _, infos = env.step(actions)
            before, starting = self.score, False
            if self.game:
                self.score = infos[alive[0]]["goals_for"], infos[alive[0]]["goals_against"]
            earned = np.array([rewards[agent] for agent in alive], np.float64)
            if not np.isfinite(earned).all():
                raise ValueError(f"rewards must be finite, got {earned}")
            yield Step(
                [numbers[agent] for agent in alive], inputs, chosen, earned, self.score != before
            )

    def _random_action(self, agent: Any, generator: np.random.Generator) -> int:
        space = self.env.action_space(agent)
        count = min(space.n, self.opponent.action_count) if self.game else space.n
        return int(space.start + generator.random() * count // 1)


def _stack(observations: Any, agents: list[Any]) -> Array:
    return np.array([observations[agent] for agent in agents], np.float32).reshape(len(agents), -1)
