"""PPO, A2C and DQN with defaults for this game.

They are set in match ticks, so that the rhythm of updates is the same at every team size: a
larger team gives larger batches, not more of them.
"""

from typing import Any

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.sb3 import SoccerVecEnv

with needs_extra("sb3"):
    from stable_baselines3 import A2C, DQN, PPO
    from stable_baselines3.common.base_class import BaseAlgorithm
    from stable_baselines3.common.utils import LinearSchedule
    from stable_baselines3.common.vec_env import VecEnv
    from torch.nn import ReLU

ALGORITHMS: dict[str, Any] = {"ppo": PPO, "a2c": A2C, "dqn": DQN}
DISCOUNT = 0.99
MATCHES = 100
"""Side by side. With the step counts below, rollouts divide round budgets exactly."""


def defaults(algorithm: str, env: SoccerVecEnv) -> dict[str, Any]:
    """Return the tuned keyword arguments for an algorithm on this environment."""
    slots = env.num_envs
    # Goals are rare, so the small outputs of torch's own initialisation drown them less.
    actor_critic = {"policy_kwargs": {"activation_fn": ReLU, "ortho_init": False}}
    tuned: dict[str, dict[str, Any]] = {
        "ppo": {
            "n_steps": 100,
            "batch_size": 10 * slots,
            "n_epochs": 3,
            "gae_lambda": 0.98,
            "learning_rate": 1e-3,
            "ent_coef": 0.005,
            **actor_critic,
        },
        "a2c": {
            "n_steps": 25,
            "learning_rate": 3e-3,
            "use_rms_prop": False,
            "ent_coef": 0.0003,
            **actor_critic,
        },
        "dqn": {
            "buffer_size": 4000 * slots,
            "learning_starts": 400 * slots,
            "batch_size": 256,
            "train_freq": 1,
            "target_update_interval": 50 * slots,
            "n_steps": 10,
            "learning_rate": (7e-4, 1e-5),
            "exploration_fraction": 0.5,
            "exploration_final_eps": 0.02,
        },
    }
    return {"gamma": DISCOUNT, **tuned[algorithm]}


def make_model(
    algorithm: str, env: VecEnv, seed: int | None = None, **settings: Any
) -> BaseAlgorithm:
    """Return "ppo", "a2c" or "dqn" on a ``SoccerVecEnv``, with ``settings`` over the defaults.

    ``policy_kwargs`` add to the default ones, and a pair as ``learning_rate`` falls linearly.
    """
    checks.one_of("algorithm", algorithm, ALGORITHMS)
    assert isinstance(env.unwrapped, SoccerVecEnv)
    tuned = defaults(algorithm, env.unwrapped)
    keywords = {"device": "cpu"} | tuned | settings
    keywords["policy_kwargs"] = tuned.get("policy_kwargs", {}) | settings.get("policy_kwargs", {})
    if isinstance(keywords["learning_rate"], tuple):
        first, last = keywords["learning_rate"]
        keywords["learning_rate"] = LinearSchedule(first, last, 1.0)
    return ALGORITHMS[algorithm]("MlpPolicy", env, seed=seed, **keywords)  # type: ignore[no-any-return]
