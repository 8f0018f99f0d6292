"""Train Stable-Baselines3's PPO against bro. Needs the sb3 extra."""

import argparse

from stable_baselines3 import PPO

import indoor_soccer_env as soccer
from indoor_soccer_env.sb3 import SoccerVecEnv

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--team-size", type=int, default=1)
parser.add_argument("--ticks", type=int, default=1_500_000, help="match ticks of training")
parser.add_argument("--games", type=int, default=100, help="test games")
arguments = parser.parse_args()

env = SoccerVecEnv(num_matches=100, team_size=arguments.team_size, end_on_goal=True)
model = PPO(
    "MlpPolicy",
    env,
    n_steps=100,
    batch_size=10 * env.num_envs,
    n_epochs=3,
    learning_rate=1e-3,
    gae_lambda=0.98,
    ent_coef=0.005,
    policy_kwargs={"ortho_init": False},
    seed=0,
)
# SB3 counts one step for each player of each match.
model.learn(arguments.ticks * env.players)

results = soccer.play(model, "bro", team_size=arguments.team_size, games=arguments.games, seed=1)
print("PPO {:.0f} : {:.0f} bro, per 20 games".format(*results.per_20_games))
