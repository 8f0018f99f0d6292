"""Gymnasium's and PettingZoo's environments as fields."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Space
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from indoor_soccer_agents.learners.team_ppo.arithmetic.model import Work
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import Rollout
from indoor_soccer_agents.learners.team_ppo.shape import (
    Actions,
    Shape,
    space_from_json,
    space_to_json,
)
from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array


def outside_field(env: Any, central: bool) -> "Outside":
    """Return the field for an environment. Only a ``central`` critic reads its ``state()``."""
    if hasattr(env, "possible_agents") and not hasattr(env, "agent_iter"):
        return _Parallel(env, central)
    if not isinstance(env, gymnasium.Env | VectorEnv):
        raise TypeError(
            "env must be a Gymnasium environment, single or vector, or a PettingZoo parallel "
            f"one, got {env!r:.80}"
        )
    if central:
        raise ValueError('critic="central" needs the state() of a PettingZoo environment')
    if isinstance(env, VectorEnv):
        return _Vector(env, getattr(env.unwrapped, "action_masks", None))
    masks = env.get_wrapper_attr("action_masks") if env.has_wrapper_attr("action_masks") else None
    return _Vector(SyncVectorEnv([lambda: env], autoreset_mode=AutoresetMode.SAME_STEP), masks)


def _split(observation: Any) -> tuple[Any, Any]:
    """Return the inputs and the mask, or None, from PettingZoo's dict of both or from inputs."""
    if isinstance(observation, Mapping):
        return observation["observation"], observation["action_mask"]
    return observation, None


class Spaces(NamedTuple):
    """What one player of an outside environment reads and does."""

    observation: tuple[int, ...]
    """The shape of its inputs."""
    action: Space[Any]
    states: int

    def shape(self) -> Shape:
        """Return the same as PPO needs it."""
        return Shape(math.prod(self.observation), self.states, Actions(self.action), masked=True)

    def rows(self, observation: Any) -> tuple[Array, Any, bool]:
        """Return one observation or a batch as rows, with any masks, and tell if it is a batch."""
        inputs, masks = _split(observation)
        inputs = checks.floats("observations", inputs)
        if self.observation not in (inputs.shape, inputs.shape[1:]):
            raise ValueError(
                f"it reads observations of shape {self.observation}, or a batch of them, "
                f"got {inputs.shape}"
            )
        return (
            inputs.reshape(-1, math.prod(self.observation)),
            masks,
            inputs.shape != self.observation,
        )

    def to_json(self) -> list[Any]:
        """Return it as plain values."""
        return [list(self.observation), space_to_json(self.action), self.states]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Self:
        """Check and rebuild what ``to_json`` gave."""
        observation = tuple(checks.whole("an axis", length, 1) for length in stored[0])
        return cls(observation, space_from_json(stored[1]), checks.whole("states", stored[2], 0))


class Outside:
    """What the fields of outside environments share. Call ``reset`` before the first step."""

    def __init__(self, players: int, matches: int, seen: Any, done: Any, states: int) -> None:
        if isinstance(seen, Dict) and set(seen) == {"observation", "action_mask"}:
            seen = seen["observation"]
        if not isinstance(seen, Box):
            raise ValueError(
                f"observations must be a Box, got {seen}; FlattenObservation makes them one"
            )
        self.players, self.matches, self.spaces = players, matches, Spaces(seen.shape, done, states)
        self.shape = self.spaces.shape()
        self.returns = np.zeros(players)
        self._inputs = np.zeros((players, self.shape.inputs), np.float32)
        self._state = np.zeros(states, np.float32)
        self._masks = np.ones((players, self.shape.actions.logits), bool)
        self._absent = np.zeros(players, bool)

    def reset(self, seed: int | None) -> None:
        """Start new episodes."""
        raise NotImplementedError

    def observe(self, now: Rollout) -> None:
        """Write what the players read now."""
        now.observations[:], now.states[:] = self._inputs, self._state
        now.masks[:], now.absent[:] = self._masks, self._absent

    def step(self, now: Rollout, following: Rollout, final: Rollout) -> bool:
        """Play one step, as ``Field`` describes."""
        raise NotImplementedError

    def play_compiled(self, work: Work, table: Rollout, samples: Array) -> bool:
        """Return False, since every step needs Python."""
        return False

    def _take(self, players: int | slice, observation: Any, other_mask: Any) -> None:
        inputs, mask = _split(observation)
        self._inputs[players] = np.reshape(inputs, self._inputs[players].shape)
        mask = other_mask if mask is None else mask
        if mask is not None:
            self._masks[players] = np.reshape(mask, self._masks[players].shape)

    def _chosen(self, now: Rollout) -> Any:
        if not np.isfinite(now.observations).all():
            raise FloatingPointError("the environment gave an observation with NaN or infinity")
        return self.shape.actions.decode(now.actions)


class _Vector(Outside):
    def __init__(self, env: VectorEnv[Any, Any, Any], action_masks: Any) -> None:
        spaces = env.single_observation_space, env.single_action_space
        super().__init__(env.num_envs, env.num_envs, *spaces, 0)
        self.env, self._action_masks = env, action_masks
        self.mode = AutoresetMode(env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP))

    def reset(self, seed: int | None) -> None:
        self._absent[:] = self.returns[:] = False
        self._take_all(*self.env.reset(seed=seed))

    def _take_all(self, observations: Any, info: dict[str, Any]) -> None:
        masks = self._action_masks() if self._action_masks else None
        if "action_mask" in info:
            given = info.get("_action_mask", np.ones(self.players, bool))[:, None]
            masks = np.where(given, np.reshape(info["action_mask"], self._masks.shape), self._masks)
        self._take(slice(None), observations, masks)

    def step(self, now: Rollout, following: Rollout, final: Rollout) -> bool:
        observations, rewards, terminated, truncated, info = self.env.step(self._chosen(now))
        now.rewards[:], now.terminated[:], now.truncated[:] = rewards, terminated, truncated
        self._take_all(observations, info)
        if (ended := now.terminated | now.truncated).any():
            self.observe(final)
            if self.mode == AutoresetMode.SAME_STEP:
                for player in np.flatnonzero(ended):
                    last = _split(info["final_obs"][player])[0]
                    final.observations[player] = np.ravel(last)
            elif self.mode == AutoresetMode.DISABLED:
                self._take_all(*self.env.reset(options={"reset_mask": ended}))
        # In this mode, the step after an ending only resets, and ignores its action.
        self._absent[:] = ended & (self.mode == AutoresetMode.NEXT_STEP)
        self.observe(following)
        return bool(now.truncated.any())


class _Parallel(Outside):
    def __init__(self, env: Any, central: bool) -> None:
        self.env, self._numbers = env, {name: i for i, name in enumerate(env.possible_agents)}
        spaces = [(env.observation_space(name), env.action_space(name)) for name in self._numbers]
        for name, (seen, done) in zip(self._numbers, spaces, strict=True):
            if seen.shape != spaces[0][0].shape or done != spaces[0][1]:
                raise ValueError(
                    "all agents share one network, so they need observations of one shape and "
                    f"equal actions, but {name} has {seen} and {done}"
                )
        if central and getattr(env, "state_space", None) is None:
            raise ValueError('critic="central" needs an environment with state() and state_space')
        states = int(np.prod(env.state_space.shape)) if central else 0
        super().__init__(len(spaces), 1, *spaces[0], states)

    def reset(self, seed: int | None) -> None:
        if seed is not None:
            self.returns[:] = 0
        self._take_all(*self.env.reset(seed=seed))

    def _take_all(self, observations: dict[Any, Any], infos: dict[Any, Any]) -> None:
        for name in observations.keys() & self._numbers:
            mask = infos.get(name, {}).get("action_mask")
            self._take(self._numbers[name], observations[name], mask)
        self._absent[:] = [name not in self.env.agents for name in self._numbers]
        if self.shape.states:
            self._state[:] = np.ravel(self.env.state())

    def step(self, now: Rollout, following: Rollout, final: Rollout) -> bool:
        chosen = self.shape.actions.split(self._chosen(now))
        actions = {name: chosen[self._numbers[name]] for name in self.env.agents}
        observations, *results, infos = self.env.step(actions)
        columns: list[Array] = [now.rewards, now.terminated, now.truncated]
        for column, result in zip(columns, results, strict=True):
            column[:] = [result[name] if name in actions else 0 for name in self._numbers]
        self._take_all(observations, infos)
        self.observe(final)
        if not self.env.agents:
            self.reset(None)
        self.observe(following)
        return bool(now.truncated.any())
