"""Testing a goalie on ``RoboCupGoalie-v0``."""

from typing import Any

import gymnasium
import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup.actions import is_numbered
from indoor_soccer_env.robocup.envs.goalie import NAME

_SIDE_BY_SIDE = 2000


def goals_per_shot(goalie: Any, shots: int = 10_000, server: int = 19, seed: int = 0) -> float:
    """Return the share of shots that beat a team's goalie, or a model with discrete actions."""
    count = min(checks.whole("shots", shots, 1), _SIDE_BY_SIDE)
    action_set = "discrete" if is_numbered(goalie) else "commands"
    env: Any = gymnasium.make_vec(NAME, count, server=server, action_set=action_set)
    outcomes: list[int] = []
    for first in range(0, 20 * shots, count):
        seeds = rng.game_seeds(checks.whole("seed", seed, 0), count, first)
        observations, running, state = env.reset(seed=seeds)[0], np.ones(count, bool), None
        result = np.full(count, -1)  # Episodes that end without a shot do not count.
        while running.any():
            actions, state = goalie.predict(observations, state=state, deterministic=True)
            observations, _, terminated, truncated, info = env.step(actions)
            faced = running & (terminated | truncated) & (info["shots"] > 0)
            result[faced] = info["goals_against"][faced]
            running &= ~(terminated | truncated)
        outcomes += result[result >= 0].tolist()
        if len(outcomes) >= shots:
            return float(np.mean(outcomes[:shots]))
    raise ValueError(f"the goalie faced only {len(outcomes)} shots in {20 * shots:,} episodes")
