"""RLlib's PPO with one policy shared by the team.

Run it in a venv of its own:  pip install . "ray[rllib]" torch
"""

import argparse

import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
from ray.tune.registry import register_env

import indoor_soccer_env as soccer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=25, help="rollouts of 4,000 ticks")
rounds = parser.parse_args().rounds

ray.init(address="local", include_dashboard=False)
register_env("soccer", lambda options: ParallelPettingZooEnv(soccer.parallel_env(**options)))
config = (
    PPOConfig()
    .environment("soccer", env_config={"scenario": "3v1", "opponent": "bro"})
    .env_runners(num_env_runners=0, num_envs_per_env_runner=8)
    .multi_agent(policies={"team"}, policy_mapping_fn=lambda *_, **__: "team")
    .rl_module(model_config={"fcnet_hiddens": [64, 64]})
    .training(lr=1e-3, num_epochs=3, minibatch_size=512, lambda_=0.95, entropy_coeff=0.01)
    .debugging(seed=0)
)

algorithm = config.build_algo()
for number in range(1, rounds + 1):
    returns = algorithm.train()["env_runners"]["agent_episode_returns_mean"]
    print(f"round {number}: goal difference per episode {returns['home_0']:+.2f}")
algorithm.stop()
