"""Put a method of your own into the benchmark's table and figure.

The method here is the cross-entropy method on a linear policy. Afterwards run:

    indoor-soccer reproduce benchmark --shipped --add runs/cem
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network, Run

POPULATION, ELITE, GAME_TICKS = 20, 5, 1000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--ticks", type=int, default=1_000_000, help="match ticks of training")
parser.add_argument("--seeds", type=int, default=5)
arguments = parser.parse_args()


def linear(weights):
    """Any object with SB3's predict would do. A Network also plays inside compiled games."""
    return Network([(weights[:, 1:], weights[:, 0], "none")])


def margin(weights, random):
    game = soccer.play(linear(weights), games=1, max_cycles=GAME_TICKS, seed=random.integers(2**32))
    return game.home_goals[0] - game.away_goals[0]


for seed in range(arguments.seeds):
    run, random = Run("CEM", team_size=1, seed=seed), np.random.default_rng(seed)
    mean, spread = np.zeros((4, 15)), np.ones((4, 15))
    for generation in range(1, arguments.ticks // (POPULATION * GAME_TICKS) + 1):
        population = random.normal(mean, spread, (POPULATION, 4, 15))
        best = population[np.argsort([margin(one, random) for one in population])[-ELITE:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        if generation % 5 == 0:
            run.test(linear(mean), ticks=generation * POPULATION * GAME_TICKS)
    run.save(f"runs/cem/seed{seed}.csv")
    print(run.scores[-2])
