"""The shipped policies' scores: against the bots, each other, other sizes and in-turn timing.

python benchmarks/ladder.py
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import load

SIZES, SEED = (1, 3, 11), 2027

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=1000)
games = parser.parse_args().games


def score(home, away, size):
    results = soccer.play(
        load(home, size), load(away, size), team_size=size, games=games, seed=SEED
    )
    return "{:.0f} : {:.0f}".format(*results.per_20_games)


def table(title, pairings):
    print(f"\n| {title} | 1v1 | 3v3 | 11v11 |\n|---|---|---|---|")
    for home, away in pairings:
        print(f"| `{home}` v `{away}` |", *(f"{score(home, away, n)} |" for n in SIZES), flush=True)


def in_turn(policy, size, game):
    env = soccer.env(team_size=size, opponent="bro")
    env.reset(seed=SEED + game)
    for _ in env.agent_iter():
        observation, _, _, over, info = env.last()
        env.step(None if over else int(policy.predict(observation)[0]))
    return info["goals_for"], info["goals_against"]


table("Pairing", [(name, "bro") for name in ("pipe", "tdq", "ppo", "champion")])
table("Pairing", [("champion", name) for name in ("chaser", "pipe", "tdq", "ppo")])
table("Trained at", [(f"champion-{size}", "chaser") for size in SIZES])
for rival in ("champion", "chaser"):
    print(f"playmaker v {rival} at 3v3: {score('playmaker', rival, 3)}")
for size in (1, 11):
    pipe = load("pipe", size)
    pipe.generator = np.random.default_rng(SEED)
    goals = np.sum([in_turn(pipe, size, game) for game in range(20)], axis=0)
    print("pipe v bro at {0}v{0}, 20 turn-based games: {1} : {2}".format(size, *goals))
