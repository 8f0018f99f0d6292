"""Time one peer at one team size and print its ticks a second. Runs in the peers' own venv."""

import sys

import numpy as np
from timing import BATCHES, batch_rate, parallel_rate


def haxballgym_rate(size: int) -> float:
    import haxballgym

    rates = []
    for matches in BATCHES:
        env = haxballgym.make_default_env(matches, size, size, tick_skip=1)
        env.reset()
        actions = np.random.default_rng(0).integers((3, 3, 2), size=(16, matches, 2 * size, 3))
        rates.append(batch_rate(env.step, actions))
    return max(rates)


def frondori_rate(size: int) -> float:
    import frondori_engine

    return parallel_rate(frondori_engine.make("football-v0", players_per_team=size))


if __name__ == "__main__":
    print({"haxballgym": haxballgym_rate, "frondori": frondori_rate}[sys.argv[1]](int(sys.argv[2])))
