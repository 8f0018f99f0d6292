"""Stable-Baselines3's ``VecEnv`` for every game. It needs the ``sb3`` extra."""

import traceback
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.core.spec import HOME, game_class
from indoor_soccer_env.envs.base import EnvOptions, for_side
from indoor_soccer_env.envs.batch import BatchEnv
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.models import SB3Policy
from indoor_soccer_env.policies.opponents import Greedy, Side

with needs_extra("sb3"):
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

__all__ = ["RoboCupVecEnv", "SoccerVecEnv"]


class SoccerVecEnv(VecEnv):
    """One slot for each learning player, so that SB3 trains one policy for the whole team.

    Slot ``match * players + player`` is that player of that match. SB3 counts every slot's
    step, so a budget of so many match ticks is ``ticks * env.players`` timesteps. A position
    from ``set_options`` holds for every episode from the next ``reset`` until the one after it.

    Args:
        num_matches: How many run side by side.
        **options: Those of ``BatchEnv``. The ``opponent`` is ``bro`` by default. With None,
            away's players have slots too, for self-play.
    """

    def __init__(self, num_matches: int = 1, **options: Unpack[EnvOptions]) -> None:
        options.setdefault("opponent", game_class(options.get("game", "indoor")).bot)
        self.batch, self._given = BatchEnv(num_matches, **options), options
        if not self.batch.arena.action_set.is_numbered:
            raise ValueError(
                f"SB3 needs a numbered action_set, got {self.batch.options.action_set!r}"
            )
        self.num_matches, self.players = self.batch.num_matches, len(self.batch.agents)
        self._actions: Array | None = None
        self._info: dict[str, Array] = {}
        self._slot_infos: list[dict[str, Any]] = [{}] * (self.num_matches * self.players)
        self._evaluated: Any = None
        spaces = self.batch.single_observation_space, self.batch.single_action_space
        super().__init__(self.num_matches * self.players, *spaces)
        self.metadata: dict[str, Any] = self.batch.metadata

    def for_evaluation(
        self, model: Any, deterministic: bool = True, frames: int = 1
    ) -> "SoccerVecEnv":
        """Return an environment like this one, on which SB3's evaluation counts whole matches.

        It has one slot for each match. The model plays the other learners too, as it is at each
        ``reset``. Wrap it as you wrapped this one, for ``evaluate_policy`` or ``EvalCallback``.

        Args:
            model: The model that is evaluated.
            deterministic: As you pass it to SB3, where the default is the same.
            frames: How many observations ``VecFrameStack`` gives the model at a time.
        """
        if self._given["opponent"] is None or self._given.get("learners") is not None:
            raise ValueError("evaluation needs an environment with an opponent, and no learners=")
        options: Any = self._given | self.batch.options.keywords()
        options |= {"learners": [0], "teammates": SB3Policy(model, frames=frames)}
        env = SoccerVecEnv(self.num_matches, **options)
        env._evaluated = (model, deterministic, frames) if self.players > 1 else None
        return env

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Give match i the seed ``seed + i`` at the next reset, and return each slot's."""
        first = super().seed(seed)[0]
        assert first is not None
        self._seeds = [first + slot // self.players for slot in range(self.num_envs)]
        return self._seeds

    def reset(self) -> Array:
        """Start every match anew, with any seeds and options that were set since the last reset."""
        batch, given = self.batch, self._options[:: self.players]
        if self.players > 1 and _is_evaluating():
            raise ValueError(
                f"evaluate_policy would count each match as {self.players} episodes, one for each "
                "player; give it, or EvalCallback, env.for_evaluation(model)"
            )
        if self._evaluated:
            model, deterministic, frames = self._evaluated
            frozen = SB3Policy(model, frames=frames)
            batch.arena.seat(HOME, Greedy(frozen) if deterministic else frozen)
        different = {id(one): one for one in given if one}.values()
        starts = [
            (np.array([one is own for one in given]), batch._placement(own)) for own in different
        ]
        batch.arena.keep_starts([*batch._starts, *(one for one in starts if one[1] is not None)])
        observations, info = batch.reset(self._seeds[:: self.players])
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos(info)
        return observations.reshape(self.num_envs, -1)

    def step_async(self, actions: Array) -> None:
        """Take one action for each slot."""
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(f"actions must have shape {(self.num_envs,)}, got {np.shape(actions)}")
        self._actions = np.array(actions).reshape(self.num_matches, self.players)

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        """Play one tick, restarting the matches that end."""
        actions, self._actions = self._actions, None
        if actions is None:
            raise RuntimeError("call step_async() before step_wait()")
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
        """Return a new dict for each slot. Copying is quickest, and few matches change theirs."""
        new = {name: values for name, values in info.items() if not name.startswith("final_")}
        changed = np.any([values != self._info.get(name) for name, values in new.items()], axis=0)
        for match in np.flatnonzero(changed).tolist():
            home = {name: new[name].item(match) for name in new} | {"TimeLimit.truncated": False}
            both, first = (home, for_side(home, 1)), match * self.players
            self._slot_infos[first : first + self.players] = [
                both[side] for side in self.batch._sides
            ]
        self._info = new
        return list(map(dict.copy, self._slot_infos))

    def close(self) -> None:
        """Close the window, if there is one."""
        self.batch.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute of the batch, or one of the spaces, for each slot."""
        owner = self if attr_name in ("observation_space", "action_space") else self.batch
        return [getattr(owner, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute of the batch, which all slots share."""
        self._require_all(indices)
        setattr(self.batch, attr_name, value)

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Call a method of the batch once. Each slot gets the result, or its own action mask."""
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        self._require_all(indices)
        return [getattr(self.batch, method_name)(*method_args, **method_kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """Return False for each slot: there are no Gymnasium wrappers inside."""
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"slots share their matches, so indices must be None, got {indices!r}")

    def action_masks(self) -> Array:
        """Tell for each slot which actions are possible."""
        return self.batch.action_masks().reshape(self.num_envs, -1)

    def set_opponent(self, opponent: Side) -> None:
        """Let another policy or mixture play away, from each match's next episode."""
        self.batch.set_opponent(opponent)

    def state(self, side: int = HOME) -> Array:
        """Return each match's global state. ``side=1`` gives away's view."""
        return self.batch.state(side)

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
        self.render_mode = self.batch.render_mode
        return self.batch.render() if self.render_mode == "human" else super().render(mode)


def _of_the_batch(name: str) -> property:
    """Return an option as an attribute that the batch takes or refuses."""
    return property(
        lambda env: getattr(env.batch, name), lambda env, value: env.set_attr(name, value)
    )


for _name in EnvOptions.__annotations__.keys() - {"game", "render_mode"}:
    setattr(SoccerVecEnv, _name, _of_the_batch(_name))


class RoboCupVecEnv(SoccerVecEnv):
    """``SoccerVecEnv`` for RoboCup, with discrete actions, and by default with no opponent."""

    def __init__(self, num_matches: int = 1, **options: Unpack[EnvOptions]) -> None:
        usual: EnvOptions = {"game": "robocup", "action_set": "discrete", "opponent": None}
        super().__init__(num_matches, **usual | options)


def _is_evaluating() -> bool:
    """Tell whether SB3's or sb3-contrib's ``evaluate_policy`` is calling. They do not say so."""
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return any(
        name.startswith(("stable_baselines3.", "sb3_contrib.")) and name.endswith(".evaluation")
        for name in callers
    )
