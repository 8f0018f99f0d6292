"""What the short single-player tasks have in common, in their single and vector forms."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup.model.state import Snapshot
from indoor_soccer_env.vector import Autoresetting, Step
from indoor_soccer_env.viewing.display import RENDER_MODES, Display

MAX_EPISODES = 1_000_000
METADATA: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": 20}


class Drill(Display):
    """A batch of episodes. A subclass gives the task, through the methods that are left open."""

    metadata = METADATA
    _defaults: dict[str, Any]
    _arrays: list[Array]
    """All the state. The first has each episode's ``stream``, ``terminated`` and ``truncated``."""

    def _set_up(self, count: int, render_mode: str | None, given: dict[str, Any]) -> Any:
        """Check the arguments, and return the observation and action spaces of one episode."""
        checks.known_options(given, self._defaults)
        checks.one_of("render_mode", render_mode, (None, *RENDER_MODES))
        self.render_mode, self._started = render_mode, False
        self._game = {"task": self.metadata["name"], "num_envs": count} | self._defaults | given
        return self._allocate(
            checks.whole("num_envs", count, 1, MAX_EPISODES), **self._defaults | given
        )

    def _allocate(self, count: int, **options: Any) -> Any:
        raise NotImplementedError

    def _begin(self, chosen: Array) -> None:
        raise NotImplementedError

    def _observe(self) -> Array:
        raise NotImplementedError

    def _info(self) -> dict[str, Array]:
        raise NotImplementedError

    def _play(self, actions: Any, shape: tuple[int, ...], rewards: Array) -> Array:
        """Check the actions, play a cycle of each running episode, and give the observations."""
        raise NotImplementedError

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _arrays=[array.copy() for array in state["_arrays"]])

    def _over(self) -> Array:
        return self._arrays[0]["terminated"] | self._arrays[0]["truncated"]  # type: ignore[no-any-return]

    def _start(self, seed: Any, options: Any, mask: Array) -> None:
        checks.reset_options(options)
        checks.started(self._started or bool(mask.all()), "a reset of only some episodes")
        rng.reseed(self._arrays[0]["stream"], seed, mask, self._started)
        self._begin(np.flatnonzero(mask))
        self._started = True
        self._show()

    def _restart(self, ended: Array, observations: Array) -> None:
        self._begin(np.flatnonzero(ended))
        observations[:] = self._observe()

    def _advance(self, actions: Any, shape: tuple[int, ...]) -> Step:
        checks.started(self._started, "step()")
        episodes = self._arrays[0]
        observations = self._play(actions, shape, rewards := np.empty((len(episodes), 1)))
        flags = episodes["terminated"].copy(), episodes["truncated"].copy()
        return observations, rewards, *flags, self._info()

    def snapshot(self) -> Snapshot:
        """Save the episodes, with their random state, for ``restore``."""
        checks.started(self._started, "snapshot()")
        return Snapshot(self._game, [array.copy() for array in self._arrays])

    def _restore(self, saved: Snapshot) -> None:
        checks.snapshot(saved, Snapshot, self._game)
        self._arrays, self._started = [array.copy() for array in saved.arrays], True


class OneEpisode(Drill, gymnasium.Env[Array, Any]):
    """A drill as a Gymnasium environment."""

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        self.observation_space, self.action_space = self._set_up(1, render_mode, options)
        self._ended = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode, and return the observation and info."""
        self._start(seed, options, np.ones(1, bool))
        if seed is not None:
            gymnasium.Env.reset(self, seed=int(seed))
        self._ended = False
        return self._observe()[0], _first(self._info())

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play one cycle."""
        checks.running(not self._ended)
        observations, rewards, terminated, truncated, info = self._advance(action, ())
        flags = terminated.item(), truncated.item()
        self._ended = any(flags)
        self._show()
        return observations[0], rewards.item(), *flags, _first(info)

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observation there."""
        self._restore(saved)
        self._ended = self._over().item()
        return self._observe()[0]  # type: ignore[no-any-return]

    def render(self) -> Any:
        """Return the picture as an array, or show it in a window."""
        return self._picture(0)


class ManyEpisodes(Drill, Autoresetting):
    """A drill as a Gymnasium vector environment."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._declare(num_envs, *self._set_up(num_envs, render_mode, options), autoreset_mode)  # type: ignore[call-arg]


def _first(info: dict[str, Array]) -> dict[str, Any]:
    return {name: values.item() for name, values in info.items()}
