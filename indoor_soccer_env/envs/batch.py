"""Many matches in arrays, with no framework in between."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.envs.base import EnvOptions, Form
from indoor_soccer_env.jit import Array

Step = tuple[Array, Array, Array, Array, dict[str, Array]]


class ManyMatches(Form):
    """Stepping a batch, with restarts left to the form."""

    def _advance(self, actions: Any, shape: tuple[int, ...], out: Any = (None, None)) -> Step:
        """Play one tick of each running match, with actions of the given shape."""
        arena = self.arena
        checks.started(arena.started, "step()")
        table = arena.num_matches, len(arena.agents)
        observations = checks.buffer("out[0]", out[0], (*table, arena.input_size), np.float32)
        rewards = checks.buffer("out[1]", out[1], table, arena.spec.reward_type)
        arena.submit(actions, shape)
        arena.step(observations, rewards)
        flags = arena.matches["terminated"].copy(), arena.matches["truncated"].copy()
        return observations, rewards, *flags, arena.simulator.info()

    def _restart(self, ended: Array, observations: Array) -> None:
        self.arena.restart(chosen := np.flatnonzero(ended))
        observations[chosen] = self.arena.observe(chosen)


class BatchEnv(ManyMatches):
    """Matches side by side: the fastest way to step a game.

    Observations are (matches, agents, inputs) float32, and actions and rewards are
    (matches, agents), home first. The flags and the info arrays have one entry for each match,
    from home's side. A match restarts in the step that ends it. The info has that step's
    ``goals_for``, ``goals_against``, ``final_obs`` and ``final_state``, from before any restart.

    Args:
        num_matches: How many run side by side.
        **options: Those of ``EnvOptions``, such as ``opponent`` and ``threads``, and the game's.
    """

    def __init__(self, num_matches: int = 1, **options: Unpack[EnvOptions]) -> None:
        super().__init__(num_matches, **options)
        self.num_matches, self.agents = self.arena.num_matches, list(self._names)
        self.single_observation_space, self.single_action_space = self._spaces(self._sides[0])

    def reset(
        self, seed: Any = None, options: Mapping[str, Any] | None = None, mask: Any = None
    ) -> tuple[Array, dict[str, Array]]:
        """Start new episodes, and return all matches' observations and info.

        Args:
            seed: Match i gets ``seed + i``, or its entry of a list.
            options: A position of your own, for the episodes that start now.
            mask: One boolean for each match; by default all restart.
        """
        self._start(seed, options, None if mask is None else checks.mask(mask, self.num_matches))
        observations = self.arena.observe()
        return observations, self.arena.simulator.info() | self._final(observations)

    def step(self, actions: Any, out: tuple[Array, Array] | None = None) -> Step:
        """Play one tick, and return observations, rewards, terminated, truncated and info.

        Args:
            actions: One for each agent of each match.
            out: Your own C-ordered float32 arrays for the observations and the rewards, which
                are then returned. By default they are new.
        """
        result = self._advance(actions, (self.num_matches, len(self.agents)), out or (None, None))
        observations, _, terminated, truncated, info = result
        has_ended = np.count_nonzero(ended := terminated | truncated)
        info |= self._final(observations.copy() if has_ended else observations)
        if has_ended:
            self._restart(ended, observations)
        self._show()
        return result

    def _final(self, observations: Array) -> dict[str, Array]:
        view = observations.view()
        view.setflags(write=False)
        return {"final_obs": view, "final_state": self.arena.state()}

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observations there."""
        self.arena.restore(saved)
        return self.arena.observe()

    def render(self, match: int = 0) -> Array | None:
        """Return one match's picture as an array, or show it in a window."""
        return self._picture(range(self.num_matches)[match])
