"""Gymnasium's vector interface, over any batch of episodes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.display import Display

Step = tuple[Array, Array, Array, Array, dict[str, Array]]


class Autoresetting(Display, VectorEnv[Array, Any, Array]):
    """Behaves like ``SyncVectorEnv`` over the single environments, in each autoreset mode.

    A subclass gives the methods named below. Rewards have a column for each agent.
    """

    _start: Callable[[Any, Any, Array], None]
    _restore: Callable[[Any], None]
    _observe: Callable[[], Array]
    _info: Callable[[], dict[str, Array]]
    _over: Callable[[], Array]
    _advance: Callable[[Any, tuple[int, ...]], Step]
    _restart: Callable[[Array, Array], None]

    def _declare(
        self, count: int, observations: Space[Any], actions: Space[Any], mode: AutoresetMode | str
    ) -> None:
        if not isinstance(mode, AutoresetMode):
            checks.one_of("autoreset_mode", mode, [known.value for known in AutoresetMode])
        self.autoreset_mode = AutoresetMode(mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.num_envs = count
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = batch_space(observations, count)
        self.action_space = batch_space(actions, count)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start new episodes everywhere, or where ``options["reset_mask"]`` is true."""
        rest = dict(options or {})
        mask = checks.mask(rest.pop("reset_mask", np.ones(self.num_envs, bool)), self.num_envs)
        self._start(seed, rest, mask)
        if isinstance(seed, int):
            VectorEnv.reset(self, seed=seed)
        return self._observe().reshape(self.num_envs, -1), _flagged(self._info(), mask)

    def restore(self, saved: Any) -> Array:
        """Return to a snapshot, and give the observations there."""
        self._restore(saved)
        return self._observe().reshape(self.num_envs, -1)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one tick of every match."""
        waiting = self._over()
        any_waiting = np.count_nonzero(waiting)
        if any_waiting and self.autoreset_mode is not AutoresetMode.NEXT_STEP:
            raise RuntimeError(
                f"matches {np.flatnonzero(waiting).tolist()!r:.80} have ended; "
                "call reset(options={'reset_mask': ...}) before step()"
            )
        observations, rewards, terminated, truncated, info = self._advance(
            actions, self.action_space.shape or (self.num_envs,)
        )
        flat, final = observations.reshape(self.num_envs, -1), {}
        if any_waiting:
            self._restart(waiting, observations)
            terminated[waiting] = truncated[waiting] = False
            info = self._info()
        elif (
            self.autoreset_mode is AutoresetMode.SAME_STEP
            and (ended := terminated | truncated).any()
        ):
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                last[index] = flat[index].copy()
            final = {"final_obs": last, "_final_obs": ended.copy()}
            final |= {"final_info": _flagged(info, ended), "_final_info": ended.copy()}  # type: ignore[dict-item]
            self._restart(ended, observations)
            info = self._info()
        self._show()
        present = {f"_{name}": np.ones(self.num_envs, bool) for name in info}
        return (
            flat,
            rewards[:, 0].astype(np.float64),
            terminated,
            truncated,
            info | present | final,
        )

    def render(self) -> Any:
        """Return every match's picture, or show the first in a window."""
        if self.render_mode == "rgb_array":
            return tuple(self._picture(index) for index in range(self.num_envs))
        return self._picture(0)

    def close(self, **kwargs: Any) -> None:
        """Close the window, if there is one."""
        Display.close(self)
        VectorEnv.close(self, **kwargs)


def _flagged(info: dict[str, Array], present: Array) -> dict[str, Array]:
    """Lay out info as Gymnasium does: ``_name`` says which matches have ``name``."""
    flags = {f"_{name}": present.copy() for name in info}
    return {name: values * present for name, values in info.items()} | flags
