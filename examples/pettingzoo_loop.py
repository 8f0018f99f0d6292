"""The ordinary PettingZoo loop, with a shared policy for each team."""

import argparse

import indoor_soccer_env as soccer
from indoor_soccer_agents import BRO, PIPE

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=500, help="training games")
parser.add_argument("--watch", action="store_true", help="show the match in a window")
arguments = parser.parse_args()

teams = {"home": PIPE(team_size=11, seed=0).learn(games=arguments.games), "away": BRO(seed=0)}

env = soccer.parallel_env(team_size=11, render_mode="human" if arguments.watch else None)
observations, infos = env.reset(seed=0)
while env.agents:
    actions = {}
    for side, policy in teams.items():
        actions |= policy.act({name: seen for name, seen in observations.items() if side in name})
    observations, rewards, terminations, truncations, infos = env.step(actions)
env.close()

print("PIPE {goals_for} : {goals_against} BRO".format(**infos["home_0"]))
