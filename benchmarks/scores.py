"""The bots' scores: in the paper's game beside a separate implementation's, and in version 1.

python benchmarks/scores.py --games 20000
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer

SIZES = (1, 3, 11)
# Goals in 20 games, from an implementation that shares no code with this one.
REFERENCE = {
    ("bro", "idle"): [(68.8, 0.0), (37.3, 0.3), (111.2, 0.2)],
    ("bro", "bro"): [(28.7, 28.7), (47.4, 47.4), (74.9, 74.9)],
    ("chaser", "bro"): [(523, 0.0), (658, 0.2), (551, 1.2)],
    ("chaser", "chaser"): [(66, 66), (96, 96), (80, 80)],
}


def standard_error(goals):
    """Of the mean sum over 20 games."""
    return 20 * np.std(goals, ddof=1) / np.sqrt(len(goals))


def agrees(goals, expected):
    """Within 5%, 1.5 goals or 4 standard errors, whichever is largest."""
    return abs(20 * goals.mean() - expected) <= max(0.05 * expected, 1.5, 4 * standard_error(goals))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    games, failures = parser.parse_args().games, 0
    for (home, away), cells in REFERENCE.items():
        for size, expected in zip(SIZES, cells, strict=True):
            results = soccer.play(
                home, away, team_size=size, games=games, seed=1997, rules=soccer.PAPER_RULES
            )
            good = all(map(agrees, (results.home_goals, results.away_goals), expected))
            line = "{:.1f} : {:.1f}".format(*results.per_20_games) + f"  reference {expected}"
            if home == away:
                margin = results.home_goals - results.away_goals
                gap = 20 * margin.mean() / standard_error(margin)
                good &= abs(gap) <= 4
                line += f"  sides differ by {gap:+.1f} standard errors"
            print(f"{home} v {away}, {size}v{size}: {line}  {'ok' if good else 'OFF'}", flush=True)
            failures += not good
    for home, away, spread in [("bro", "idle", 0), *((*one, None) for one in REFERENCE)]:
        rules = soccer.Rules(start_spread=0) if spread == 0 else soccer.Rules()
        series = {"games": games // 10, "seed": 1997, "rules": rules}
        scores = (soccer.play(home, away, team_size=n, **series).per_20_games for n in SIZES)
        name = f"`{home}` v `{away}`" + ", fixed kick-offs" * (spread == 0)
        print(f"| {name} |", *("{:.1f} : {:.1f} |".format(*one) for one in scores), flush=True)
    raise SystemExit(failures > 0)


if __name__ == "__main__":
    main()
