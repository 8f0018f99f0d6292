"""How the RoboCup teams and the dribblers do, on seeds that they were not tuned on.

python benchmarks/teams.py
"""

import argparse
import sys
from pathlib import Path

from indoor_soccer_agents import compare, load
from indoor_soccer_agents.robocup import HandCodedDribbler, score_dribbler
from indoor_soccer_env import robocup

SEED = 2027


def scaled(games):
    return max(10, round(games * arguments.share))


def dribblers():
    for noise, learned in [(False, "dribble"), (True, "dribble-noisy")]:
        coded = HandCodedDribbler(0.17) if noise else HandCodedDribbler()
        for name, policy in {learned: load(learned), "hand-coded": coded}.items():
            score = score_dribbler(policy, 1000, noise, SEED)
            print(f"{name}, noise {noise}: {score.distance:.2f} m, lost in {score.lost:.1%}")


def localisation():
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from recordings import walk_errors

    for name, width in {"recorded": None, "narrow": 1, "wide": 3}.items():
        print(f"{name} views: {walk_errors(width=width).mean():.4f} m")


def matches():
    for observation, games in [("state", scaled(1001)), ("vision", scaled(100))]:
        series = {"games": games, "seed": SEED, "observation": observation, "statistics": True}
        results = robocup.play(load("united"), load("chasers"), **series)
        found, wins = results.statistics, results.summary()["home_wins"]
        touches = sum(found[name] for name in found if name.endswith(("passes", "turnovers")))
        print(
            f"{observation}: {results.home_goals.mean():.2f} : {results.away_goals.mean():.2f}, "
            f"{wins} of {games} won; the ball changed feet at least {touches.min()} times"
        )


def parts():
    for without in ("passing=False", "learned_dribble=False", "set_pieces=False", "goalie='old'"):
        found = compare(
            "united", f"united({without})", game="robocup", games=scaled(100), seed=SEED
        )
        print(without, found.by_opponent[["difference", "low", "high"]].round(2), sep="\n")


if __name__ == "__main__":
    sections = {one.__name__: one for one in (dribblers, localisation, matches, parts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=sections, action="append")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of matches")
    arguments = parser.parse_args()
    for section in arguments.only or sections:
        sections[section]()
