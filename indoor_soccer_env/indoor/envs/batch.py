"""Many matches in arrays, with no framework in between."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.envs.base import Soccer
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.jit import Array
from indoor_soccer_env.vector import Step


class ManyMatches(Soccer):
    """Stepping a batch, with restarts left to the form."""

    def _info(self) -> dict[str, Array]:
        goals = self.arena.world.matches["goals"]
        return {
            "goals_for": goals[:, 0].astype(np.int64),
            "goals_against": goals[:, 1].astype(np.int64),
        }

    def _advance(self, actions: Any, shape: tuple[int, ...]) -> Step:
        """Play one tick of each running match, with actions of the given shape."""
        arena = self.arena
        arena.require_started("step()")
        given = np.asarray(actions)
        fits = given.shape == shape and given.dtype.kind in "iu"
        table = np.ascontiguousarray(given, np.int64) if fits else None
        if table is None or not arena.submit(table.reshape(arena.num_matches, arena.agents)):
            names = f" ({', '.join(self.action_names)})"
            checks.actions(given, shape, arena.action_count, names)
        observations = arena.new_observations()
        rewards = np.empty((arena.num_matches, arena.agents), np.float32)
        arena.step(observations, rewards)
        matches = arena.world.matches
        flags = matches["terminated"].copy(), matches["truncated"].copy()
        return observations, rewards, *flags, self._info()

    def _restart(self, ended: Array, observations: Array) -> None:
        chosen = np.flatnonzero(ended)
        self.arena.restart(chosen)
        self.arena.observe(observations, chosen)


class BatchEnv(ManyMatches):
    """Matches side by side: the fastest way to step the game of ``ParallelSoccer``.

    Observations are (matches, agents, inputs) float32, and actions and rewards are
    (matches, agents), home first. The flags and the info arrays have one entry for each match,
    from home's side. A match restarts in the step that ends it. The info has that step's
    ``goals_for``, ``goals_against`` and ``final_obs``, all from before any restart.

    Args:
        num_matches: How many run side by side.
        opponent: Who plays away. With None, away's players are agents too.
        threads: The most that may work at once. Small batches use one.
        **options: Those of ``Options``.
    """

    def __init__(
        self,
        num_matches: int = 1,
        *,
        opponent: "Side | None" = None,
        threads: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(Options.of(**options), opponent, num_matches, threads=threads)
        self.num_matches = self.arena.num_matches
        self.agents = self.options.players[: self.arena.agents]
        self.single_observation_space = self.player_space()
        self.single_action_space = Discrete(self.arena.action_count)

    def reset(
        self, seed: Any = None, options: Mapping[str, Any] | None = None, mask: Any = None
    ) -> tuple[Array, dict[str, Array]]:
        """Start new episodes, and return all matches' observations and info.

        Args:
            seed: Match i gets ``seed + i``, or its entry of a list.
            options: For the episodes that start now.
            mask: One boolean for each match; by default all restart.
        """
        self._start(seed, options, None if mask is None else checks.mask(mask, self.num_matches))
        observations = self.arena.observe()
        return observations, self._info() | {"final_obs": _read_only(observations)}

    def step(self, actions: Any) -> Step:
        """Play one tick, and return observations, rewards, terminated, truncated and info."""
        shape = self.num_matches, len(self.agents)
        observations, rewards, terminated, truncated, info = self._advance(actions, shape)
        ended = terminated | truncated
        info["final_obs"] = _read_only(observations)
        if np.count_nonzero(ended):
            observations = observations.copy()
            self._restart(ended, observations)
        self._show()
        return observations, rewards, terminated, truncated, info

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observations there."""
        self._restore(saved)
        return self.arena.observe()

    def render(self, match: int = 0) -> Array | None:
        """Return one match's picture as an array, or show it in a window."""
        return self._picture(range(self.num_matches)[match])


def _read_only(array: Array) -> Array:
    view = array.view()
    view.setflags(write=False)
    return view
