"""Gymnasium's vector environments, on one batch of matches."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from indoor_soccer_env import checks
from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.envs.base import METADATA
from indoor_soccer_env.indoor.envs.batch import ManyMatches
from indoor_soccer_env.indoor.envs.single import required, team_spaces
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.jit import Array


class _HomeSides(ManyMatches, VectorEnv[Array, Array, Array]):
    """Behaves like ``SyncVectorEnv`` over the single environments, in each autoreset mode."""

    def _declare(
        self, observations: Space[Any], actions: Space[Any], mode: AutoresetMode | str
    ) -> None:
        if not isinstance(mode, AutoresetMode):
            checks.one_of("autoreset_mode", mode, [known.value for known in AutoresetMode])
        self.autoreset_mode = AutoresetMode(mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.num_envs = self.arena.num_matches
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = batch_space(observations, self.num_envs)
        self.action_space = batch_space(actions, self.num_envs)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start new episodes everywhere, or where ``options["reset_mask"]`` is true."""
        rest = dict(options or {})
        mask = self._mask(rest.pop("reset_mask", np.ones(self.num_envs, bool)))
        self._start(seed, rest, mask)
        if isinstance(seed, int):
            VectorEnv.reset(self, seed=seed)
        return self.arena.observe().reshape(self.num_envs, -1), _flagged(self._score(), mask)

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observations there."""
        self._restore(saved)
        return self.arena.observe().reshape(self.num_envs, -1)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one tick of every match."""
        waiting = self.arena.over()
        any_waiting = np.count_nonzero(waiting)
        if any_waiting and self.autoreset_mode is not AutoresetMode.NEXT_STEP:
            raise RuntimeError(
                f"matches {np.flatnonzero(waiting).tolist()!r:.80} have ended; "
                "call reset(options={'reset_mask': ...}) before step()"
            )
        observations, rewards, terminated, truncated, score = self._advance(
            actions, self.action_space.shape or ()
        )
        flat, final = observations.reshape(self.num_envs, -1), {}
        if any_waiting:
            self._restart(waiting, observations)
            terminated[waiting] = truncated[waiting] = False
            score = self._score()
        elif (
            self.autoreset_mode is AutoresetMode.SAME_STEP
            and (ended := terminated | truncated).any()
        ):
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                last[index] = flat[index].copy()
            final = {"final_obs": last, "_final_obs": ended.copy()}
            final |= {"final_info": _flagged(score, ended), "_final_info": ended.copy()}  # type: ignore[dict-item]
            self._restart(ended, observations)
            score = self._score()
        self._show()
        present = {f"_{name}": np.ones(self.num_envs, bool) for name in score}
        return (
            flat,
            rewards[:, 0].astype(np.float64),
            terminated,
            truncated,
            score | present | final,
        )

    def render(self) -> Any:
        """Return every match's picture, or show the first in a window."""
        if self.render_mode == "rgb_array":
            return tuple(self._picture(index) for index in range(self.num_envs))
        return self._picture(0)

    def close(self, **kwargs: Any) -> None:
        """Close the window, if there is one."""
        ManyMatches.close(self)
        VectorEnv.close(self, **kwargs)


class PlayerVectorEnv(_HomeSides):
    """``num_envs`` of ``IndoorSoccer-v0``, plus ``autoreset_mode`` and ``threads``."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: Side = "bro",
        teammates: Side = "bro",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(
            Options.of(**options), required(opponent), num_envs, required(teammates), threads
        )
        self._declare(self.player_space(), Discrete(self.arena.action_count), autoreset_mode)


class TeamVectorEnv(_HomeSides):
    """``num_envs`` of ``IndoorSoccerTeam-v0``, plus ``autoreset_mode`` and ``threads``."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: Side = "bro",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(Options.of(**options), required(opponent), num_envs, threads=threads)
        spaces = team_spaces(self.player_space(), self.arena.action_count, self.arena.agents)
        self._declare(*spaces, autoreset_mode)


def _flagged(score: dict[str, Array], present: Array) -> dict[str, Array]:
    """Lay out info as Gymnasium does: ``_name`` says which matches have ``name``."""
    flags = {f"_{name}": present.copy() for name in score}
    return {name: goals * present for name, goals in score.items()} | flags
