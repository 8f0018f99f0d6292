"""How often compare raises a false alarm, what it detects, and how planted faults rank.

python benchmarks/detection.py
"""

import argparse

import numpy as np
import pandas as pd

import indoor_soccer_env as soccer
from indoor_soccer_env.evaluation import compare, find_outliers


class Faulty:
    """A 3v3 chaser with some players who only watch, from some tick on."""

    def __init__(self, players, start):
        self.players, self.start, self.chaser = players, start, soccer.Chaser()

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        actions = self.chaser.predict(observation)[0].reshape(-1, 3)
        if (state or 0) >= self.start:
            actions[:, self.players] = soccer.Action.TURN_TO_BALL
        return actions.ravel(), (state or 0) + 1


def false_alarms():
    # Both act uniformly at random, but from different slots of the match's random stream.
    sides = "bro", soccer.Graded("idle", 1.0)
    short = {"games": 20, "max_cycles": 1000, "cores": 1}
    alarms = sum(compare(*sides, seed=seed, **short).regressed for seed in range(1000))
    print(f"{alarms} alarms in 1,000 comparisons of equal policies")


def power():
    baseline = soccer.Graded("chaser", 0.1)
    for extra in (0.01, 0.02):
        worse = soccer.Graded("chaser", 0.1 + extra)
        found = [compare(worse, baseline, seed=seed) for seed in range(40)]
        loss = -np.mean([one.overall["difference"] for one in found])
        share = np.mean([one.regressed for one in found])
        print(f"chaser@{0.1 + extra:g}, {loss:.2f} goals a game worse: found in {share:.0%} of 40")


def planted_faults(trials=10):
    def series(home, games, seed):
        results = soccer.play(home, "chaser", team_size=3, games=games, seed=seed, statistics=True)
        return results.to_frame()

    frozen, stopping = (
        series(Faulty([1], 0), 3 * trials, 0),
        series(Faulty([0, 1, 2], 2500), 2 * trials, 1),
    )
    ranks = []
    for trial in range(trials):
        parts = frozen[trial::trials], stopping[trial::trials], series("chaser", 995, 2 + trial)
        ranked = find_outliers(pd.concat(parts, ignore_index=True))
        ranks += list(ranked.index.get_indexer(range(5)) + 1)
    found = np.sum(np.array(ranks) <= 20)
    print(f"{found} of {len(ranks)} faults in the top 20; worst rank {max(ranks)}")


if __name__ == "__main__":
    parts = {"alarms": false_alarms, "power": power, "faults": planted_faults}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    for part in parser.parse_args().only or parts:
        parts[part]()
