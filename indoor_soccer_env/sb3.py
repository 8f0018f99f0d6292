"""Stable-Baselines3's ``VecEnv`` for both games. It needs the ``sb3`` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from indoor_soccer_env import robocup
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.envs.base import METADATA
from indoor_soccer_env.indoor.envs.batch import BatchEnv
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.jit import Array

with needs_extra("sb3"):
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

__all__ = ["RoboCupVecEnv", "SoccerVecEnv"]


class _PlayerSlots(VecEnv):
    """Slot ``match * players + player`` is that player of that match."""

    num_matches: int
    players: int
    _owners: list[Any]
    """The environments behind the slots, each with an equal share."""
    _actions: Array | None = None

    def _owner(self, slot: int) -> Any:
        return self._owners[slot * len(self._owners) // self.num_envs]

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Give match i the seed ``seed + i`` at the next reset, and return each slot's."""
        first = super().seed(seed)[0]
        assert first is not None
        self._seeds = [first + slot // self.players for slot in range(self.num_envs)]
        return self._seeds

    def step_async(self, actions: Array) -> None:
        """Take one action for each slot."""
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(f"actions must have shape {(self.num_envs,)}, got {np.shape(actions)}")
        self._actions = np.array(actions).reshape(self.num_matches, self.players)

    def _take_actions(self) -> Array:
        actions, self._actions = self._actions, None
        if actions is None:
            raise RuntimeError("call step_async() before step_wait()")
        return actions

    def close(self) -> None:
        """Close the window, if there is one."""
        for owner in self._owners:
            owner.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute of each slot's environment."""
        return [getattr(self._owner(slot), attr_name) for slot in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute for all slots."""
        self._require_all(indices)
        for owner in self._owners:
            setattr(owner, attr_name, value)

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Call a method of each environment once, and return its result for each slot."""
        self._require_all(indices)
        results = [getattr(one, method_name)(*method_args, **method_kwargs) for one in self._owners]
        return [result for result in results for _ in range(self.num_envs // len(results))]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """Return False for each slot: there are no Gymnasium wrappers inside."""
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"slots share their matches, so indices must be None, got {indices!r}")


class SoccerVecEnv(_PlayerSlots):
    """One slot for each learning player, so that SB3 trains one policy for the whole team.

    Slot ``match * players + player`` is that player of that match. SB3 counts every slot's
    step, so a budget of so many match ticks is ``ticks * env.players`` timesteps.

    Args:
        num_matches: How many run side by side.
        opponent: Who plays away. With None, away's players have slots too, for self-play.
        **options: Those of ``BatchEnv``.
    """

    def __init__(
        self, num_matches: int = 1, *, opponent: "Side | None" = "bro", **options: Any
    ) -> None:
        self.batch = BatchEnv(num_matches, opponent=opponent, **options)
        self.num_matches, self.players = self.batch.num_matches, len(self.batch.agents)
        self.render_mode, self._owners = self.batch.render_mode, [self.batch]
        spaces = self.batch.single_observation_space, self.batch.single_action_space
        super().__init__(self.num_matches * self.players, *spaces)
        self.metadata = dict(METADATA)
        self._at_home = np.arange(self.players) < self.batch.options.team_size[0]

    def reset(self) -> Array:
        """Start every match anew, with any seeds and options that were set since the last reset."""
        seeds, options = self._seeds[:: self.players], self._options[:: self.players]
        if all(one is options[0] or not (one or options[0]) for one in options):
            observations, info = self.batch.reset(seeds, options[0])
        else:
            for one in options:  # Refuse a bad position before any match restarts.
                self.batch.options.start(one)
            if not self.batch.arena.started:
                self.batch.reset()
            for match, one in enumerate(options):
                observations, info = self.batch.reset(
                    seeds, one, np.arange(self.num_matches) == match
                )
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos(info)
        return observations.reshape(self.num_envs, -1)

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        """Play one tick, restarting the matches that end."""
        actions = self._take_actions()
        observations, rewards, terminated, truncated, info = self.batch.step(actions)
        ended, infos = terminated | truncated, self._infos(info)
        for match in np.flatnonzero(ended):
            for player in range(self.players):
                infos[match * self.players + player] |= {
                    "terminal_observation": info["final_obs"][match, player].copy(),
                    "TimeLimit.truncated": not terminated[match],
                }
        flat = observations.reshape(self.num_envs, -1)
        return flat, rewards.ravel(), ended.repeat(self.players), infos

    def _infos(self, info: dict[str, Array]) -> list[dict[str, Any]]:
        home, away = info["goals_for"][:, None], info["goals_against"][:, None]
        scored = np.where(self._at_home, home, away).ravel().tolist()
        conceded = np.where(self._at_home, away, home).ravel().tolist()
        return [
            {"goals_for": own, "goals_against": other, "TimeLimit.truncated": False}
            for own, other in zip(scored, conceded, strict=True)
        ]

    def set_opponent(self, opponent: Side) -> None:
        """Let another policy or mixture play away, from each match's next episode."""
        self.batch.set_opponent(opponent)

    def state(self) -> Array:
        """Return each match's global state."""
        return self.batch.state()

    def snapshot(self) -> Snapshot:
        """Save every match, for ``restore``."""
        return self.batch.snapshot()

    def restore(self, saved: Snapshot) -> Array:
        """Return to a snapshot, and give the observations there."""
        return self.batch.restore(saved).reshape(self.num_envs, -1)

    def get_images(self) -> Sequence[Array | None]:
        """Return one picture for each match."""
        return [self.batch.render(match) for match in range(self.num_matches)]

    def render(self, mode: str | None = None) -> Array | None:
        """Show the first match in a window, or return all the pictures tiled."""
        return self.batch.render() if self.render_mode == "human" else super().render(mode)


class RoboCupVecEnv(_PlayerSlots):
    """Full RoboCup matches under ``DiscreteActions``, with a slot for each learning player.

    Args:
        num_matches: How many run side by side.
        **options: Those of ``robocup.parallel_env``, such as ``opponent``.
    """

    def __init__(self, num_matches: int = 1, **options: Any) -> None:
        self.num_matches = checks.whole("num_matches", num_matches, 1, 10_000)
        self._owners = [
            robocup.DiscreteActions(robocup.parallel_env(**options)) for _ in range(num_matches)
        ]
        first = self._owners[0]
        self.players, self.render_mode = len(first.possible_agents), first.render_mode
        spaces = first.observation_space("home_0"), first.action_space("home_0")
        super().__init__(self.num_matches * self.players, *spaces)

    def reset(self) -> Array:
        """Start every match anew, with any seeds that were set since the last reset."""
        seeds = zip(self._owners, self._seeds[:: self.players], strict=True)
        started = [env.reset(seed) for env, seed in seeds]
        self._reset_seeds()
        self.reset_infos = [info for _, infos in started for info in infos.values()]
        return np.array([row for seen, _ in started for row in seen.values()])

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        """Play one cycle, restarting the matches that end."""
        actions = self._take_actions()
        checks.actions(actions, actions.shape, len(robocup.DISCRETE_ACTIONS))
        slots = []
        for env, numbers in zip(self._owners, actions.tolist(), strict=True):
            agents = env.possible_agents
            seen, rewards, _, truncated, infos = env.step(dict(zip(agents, numbers, strict=True)))
            if ended := not env.agents:
                for agent, info in infos.items():
                    info["terminal_observation"] = seen[agent]
                    info["TimeLimit.truncated"] = truncated[agent]
                seen = env.reset()[0]
            slots += [(seen[agent], rewards[agent], ended, infos[agent]) for agent in agents]
        rows, gains, dones, notes = zip(*slots, strict=True)
        return np.array(rows), np.array(gains, np.float32), np.array(dones), list(notes)

    def get_images(self) -> Sequence[Array | None]:
        """Return one picture for each match."""
        return [env.render() for env in self._owners]
