"""Train Stable-Baselines3's PPO on the dribble task, without the model. Needs the sb3 extra."""

import argparse

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from indoor_soccer_agents import load
from indoor_soccer_agents.robocup import score_dribbler

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=1_000_000)
steps = parser.parse_args().steps

env = make_vec_env("RoboCupDribble-v0", n_envs=32, seed=0)
model = PPO("MlpPolicy", env, n_steps=128, batch_size=512, n_epochs=4, learning_rate=2e-3, seed=0)
model.learn(steps)

for name, policy in {"PPO": model, "hand-coded": load("dribble-hand-coded")}.items():
    score = score_dribbler(policy, episodes=200)
    print(f"{name}: {score.distance:.1f} m, and the ball lost in {score.lost:.0%}")
