"""The Gymnasium environments: one player, or one whole team."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete

from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.envs.base import METADATA, OneMatch
from indoor_soccer_env.indoor.opponents import Side, resolve
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.jit import Array


def required(policy: "Side | None") -> Side:
    """Refuse None for a side that somebody has to play."""
    return resolve(policy) if policy is None else policy


def team_spaces(player: Box, actions: int, size: int) -> tuple[Box, MultiDiscrete]:
    """Return the observation and action spaces of a whole team."""
    return Box(np.tile(player.low, size), np.tile(player.high, size)), MultiDiscrete(
        [actions] * size
    )


class _HomeSide(OneMatch, gymnasium.Env[Array, Any]):
    metadata = METADATA

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode, and return the observation and info."""
        self._start(seed, options)
        if seed is not None:
            gymnasium.Env.reset(self, seed=int(seed))
        self._read_match()
        return self.arena.observe().ravel(), self._scores[0].copy()

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observation there."""
        self._restore(saved)
        self._read_match()
        return self.arena.observe().ravel()

    def _step(self, actions: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        reward = self._rewards.item(0) if self._tick(actions) else 0.0
        info = self._scores[0].copy()
        return self._observations.flatten(), reward, self._terminated, self._truncated, info


class PlayerEnv(_HomeSide):
    """``IndoorSoccer-v0``: the agent plays ``home_0``. The game is that of ``ParallelSoccer``.

    Args:
        opponent: Who plays away.
        teammates: Who plays home's other players.
        **options: Those of ``Options``.
    """

    def __init__(self, *, opponent: Side = "bro", teammates: Side = "bro", **options: Any) -> None:
        super().__init__(Options.of(**options), required(opponent), required(teammates))
        self.observation_space = self.player_space()
        self.action_space = Discrete(self.arena.action_count)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play one tick."""
        return self._step((action,))


class TeamEnv(_HomeSide):
    """``IndoorSoccerTeam-v0``: the agent plays all of home. The game is that of ``ParallelSoccer``.

    An action has one entry for each player, and an observation is their inputs end to end.

    Args:
        opponent: Who plays away.
        **options: Those of ``Options``.
    """

    def __init__(self, *, opponent: Side = "bro", **options: Any) -> None:
        super().__init__(Options.of(**options), required(opponent))
        spaces = team_spaces(self.player_space(), self.arena.action_count, self.arena.agents)
        self.observation_space, self.action_space = spaces

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play one tick."""
        actions = np.asarray(action)
        if actions.shape != (self.arena.agents,):
            raise ValueError(f"the action must have shape {(self.arena.agents,)}, got {action!r}")
        return self._step(actions.tolist())
