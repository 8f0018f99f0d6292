"""The Gymnasium environments: one player, or one whole team."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Space
from gymnasium.vector.utils import batch_space

from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.core.spec import AWAY, HOME, box
from indoor_soccer_env.envs.base import METADATA, EnvOptions, Form, OneMatch
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.fitting import stamped
from indoor_soccer_env.policies.opponents import resolve


class HomeSide(Form):
    """A form in which one agent plays one of home's players, or all of home's learners."""

    metadata = METADATA
    _is_team = False

    def __init__(self, num_matches: int = 1, **options: Unpack[EnvOptions]) -> None:
        if not self._is_team:
            options.setdefault("learners", [0])
        self._usual = (
            ("opponent", "teammates") if options.get("learners") is not None else ("opponent",)
        )
        super().__init__(num_matches, **options)
        if AWAY in self._sides:
            resolve(None)  # Says what an opponent can be.
        if not self._is_team and len(self._names) > 1:
            raise ValueError(f"this form has one learner, got {self._names}; use the team's form")

    def _agent_spaces(self) -> tuple[Box, Space[Any]]:
        seen, done = self._spaces(HOME)
        if self._is_team:
            seen = box(np.tile([seen.low, seen.high], len(self._names)))
            done = batch_space(done, len(self._names))
        return stamped(seen, self.options, HOME), stamped(done, self.options, HOME)


class PlayerEnv(HomeSide, OneMatch, gymnasium.Env[Array, Any]):
    """The agent plays ``home_0``, or the one player of ``learners``.

    Args:
        **options: Those of ``EnvOptions`` and the game's. Unless ``opponent`` and ``teammates``
            say otherwise, the other players act at random.
    """

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        super().__init__(**options)
        self.observation_space, self.action_space = self._agent_spaces()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode, in any position that ``options`` give; return observation and info."""
        self._start(seed, options)
        if seed is not None:
            gymnasium.Env.reset(self, seed=int(seed))
        self._read_match()
        return self.arena.observe().ravel(), self._scores[0].copy()

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observation there."""
        self.arena.restore(saved)
        self._read_match()
        return self.arena.observe().ravel()

    def action_masks(self) -> Array:
        """Tell which actions are possible, in one row as sb3-contrib takes it."""
        return super().action_masks().ravel()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play one tick."""
        eventful, buffers = self._take(action), self.arena.one_step
        reward, info = buffers.rewards.item(0) if eventful else 0.0, self._scores[0].copy()
        return buffers.observations.flatten(), reward, self._terminated, self._truncated, info

    def _take(self, action: Any) -> int:
        return self._tick((action,))


class TeamEnv(PlayerEnv):
    """The agent plays all of home, or all of ``learners``.

    An action has one entry for each player, and an observation is their inputs end to end. The
    arguments are those of ``PlayerEnv``.
    """

    _is_team = True

    def _take(self, action: Any) -> int:
        shape = (len(self._names),)
        if type(action) is np.ndarray and action.shape == shape and action.dtype.kind == "i":
            return self._tick(action.tolist())
        self._require_running()
        self.arena.submit(action, shape)
        return self._play()
