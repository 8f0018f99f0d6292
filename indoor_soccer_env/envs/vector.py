"""Gymnasium's vector environments, on one batch of matches."""

from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.envs.base import EnvOptions
from indoor_soccer_env.envs.batch import ManyMatches
from indoor_soccer_env.envs.single import HomeSide
from indoor_soccer_env.jit import Array


class PlayerVectorEnv(HomeSide, ManyMatches, VectorEnv[Array, Any, Array]):
    """Behaves like ``SyncVectorEnv`` over ``PlayerEnv``, in each autoreset mode.

    Args:
        num_envs: How many matches run side by side.
        autoreset_mode: When a match that has ended restarts.
        max_episode_steps: Truncates episodes, as Gymnasium's ``TimeLimit`` does.
        **options: Those of the single environment.
    """

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            checks.one_of("autoreset_mode", autoreset_mode, [mode.value for mode in AutoresetMode])
        is_limited = max_episode_steps not in (None, -1)  # Gymnasium's two ways to say "none"
        self._limit = is_limited and checks.whole("max_episode_steps", max_episode_steps, 1)
        super().__init__(num_envs, **options)
        self.autoreset_mode = self.metadata["autoreset_mode"] = AutoresetMode(autoreset_mode)
        self.num_envs = self.arena.num_matches
        self.single_observation_space, self.single_action_space = self._agent_spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start new episodes everywhere, or where ``options["reset_mask"]`` is true."""
        rest = dict(options or {})
        mask = checks.mask(rest.pop("reset_mask", np.ones(self.num_envs, bool)), self.num_envs)
        self._start(seed, rest, mask)
        if isinstance(seed, int):
            VectorEnv.reset(self, seed=seed)
        observations = self.arena.observe().reshape(self.num_envs, -1)
        return observations, _flagged(self.arena.simulator.info(), mask)

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observations there."""
        self.arena.restore(saved)
        return self.arena.observe().reshape(self.num_envs, -1)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one tick of every match."""
        arena, final = self.arena, {}
        any_waiting = np.count_nonzero(waiting := arena.over())
        if any_waiting and self.autoreset_mode is not AutoresetMode.NEXT_STEP:
            raise RuntimeError(
                f"matches {np.flatnonzero(waiting).tolist()!r:.80} have ended; "
                "call reset(options={'reset_mask': ...}) before step()"
            )
        shape = (self.num_envs, len(self._names))[: 1 + self._is_team]
        observations, rewards, terminated, truncated, info = self._advance(actions, shape)
        if self._limit:
            arena.matches["truncated"] = truncated = truncated | (
                arena.matches["tick"] >= self._limit
            )
        flat, ended = observations.reshape(self.num_envs, -1), terminated | truncated
        if any_waiting:
            self._restart(waiting, observations)
            terminated[waiting] = truncated[waiting] = False
            info = arena.simulator.info()
        elif self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                last[index] = flat[index].copy()
            final = {"final_obs": last, "_final_obs": ended.copy()}
            final |= {"final_info": _flagged(info, ended), "_final_info": ended.copy()}  # type: ignore[dict-item]
            self._restart(ended, observations)
            info = arena.simulator.info()
        self._show()
        present = {f"_{name}": np.ones(self.num_envs, bool) for name in info}
        return flat, rewards[:, 0].astype(np.float64), terminated, truncated, info | present | final

    def render(self) -> Any:
        """Return every match's picture, or show the first in a window."""
        if self.render_mode == "rgb_array":
            return tuple(self._picture(index) for index in range(self.num_envs))
        return self._picture(0)

    def close(self, **kwargs: Any) -> None:
        """Close the window, if there is one."""
        HomeSide.close(self)
        VectorEnv.close(self, **kwargs)


class TeamVectorEnv(PlayerVectorEnv):
    """Behaves like ``SyncVectorEnv`` over ``TeamEnv``. The arguments are ``PlayerVectorEnv``'s."""

    _is_team = True


def _flagged(info: dict[str, Array], present: Array) -> dict[str, Array]:
    """Lay out info as Gymnasium does: ``_name`` says which matches have ``name``."""
    flags = {f"_{name}": present.copy() for name in info}
    return {name: values * present for name, values in info.items()} | flags
