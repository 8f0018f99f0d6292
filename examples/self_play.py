"""Train PPO against bro, a chaser that grows stronger, and its own past. Needs the sb3 extra."""

import argparse

import indoor_soccer_env as soccer
from indoor_soccer_agents import Run, export
from indoor_soccer_agents.baselines.callbacks import Ladder, MatchEvaluation
from indoor_soccer_agents.baselines.models import make_model
from indoor_soccer_env.sb3 import SoccerVecEnv

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--ticks", type=int, default=4_000_000, help="match ticks of training")
ticks = parser.parse_args().ticks

env = SoccerVecEnv(num_matches=100, end_on_goal=True)
model, run = make_model("ppo", env, seed=0), Run("self-play", team_size=1, seed=0)
ladder = Ladder(["bro", "chaser"], ramp=ticks, self_play=0.2)
model.learn(ticks * env.players, callback=[ladder, MatchEvaluation(run, every=ticks // 4)])

for score in run.scores:
    print(f"{score.ticks:>9} ticks: {score.goals_for} : {score.goals_against} {score.opponent}")
results = soccer.play(export(model), "chaser", games=200)  # Compiled, without torch
print("{:.0f} : {:.0f} against chaser, per 20 games".format(*results.per_20_games))
