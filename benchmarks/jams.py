"""How many games end frozen, with the ball inside a box of 0.15 for their last 500 ticks.

python benchmarks/jams.py

It also shows what each of version 1's rules adds, and whether equal teams are level.
"""

import argparse
import warnings

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import load
from indoor_soccer_env.core.arena import Arena

SIZES, LAST_TICKS, BOX = (1, 3, 7, 11), 500, 0.15
ACTIVE = ("chaser", "ppo", "champion", "playmaker")
PASSIVE = ("bro", "idle", "pipe", "tdq")


def played(home, away, size, games, rules=None):
    """Return the share of games that end frozen, and each game's goal difference."""
    spec = soccer.Indoor.of(team_size=size, rules=rules)
    arena = Arena(spec, games, (load(home, size), load(away, size)))
    arena.reset(2027)
    balls, no_goals = [], np.zeros((0, 3), np.int32)
    for ticks in [spec.max_cycles - LAST_TICKS] + [1] * LAST_TICKS:
        arena.simulator.play(ticks, arena.tallies, no_goals, range(games), 0)
        balls.append([arena.matches["ball_x"].copy(), arena.matches["ball_y"].copy()])
    return np.mean(np.ptp(balls, axis=0).max(axis=0) <= BOX), arena.matches["goals"] @ (1, -1)


def each_rule(games):
    pairings = [("chaser", "chaser", 1), ("chaser", "chaser", 3), ("chaser", "idle", 11)]
    print("| Rules |", *("`{0}` v `{1}`, {2}v{2} |".format(*one) for one in pairings))
    print("|---|---|---|---|")
    for name, rules in {
        "The paper's": soccer.PAPER_RULES,
        "Varied starts alone": soccer.PAPER_RULES._replace(start_spread=0.25),
        "Varied starts and squeezing": soccer.Rules(guard_ticks=0, stall_ticks=0),
        "Varied starts and the guard": soccer.Rules(squeeze_chance=0, stall_ticks=0),
        "All three": soccer.Rules(stall_ticks=0),
    }.items():
        print(f"| {name} |", *(f"{played(*one, games, rules)[0]:.0%} |" for one in pairings))


def every_pairing(games):
    for size in SIZES:
        active = ACTIVE if size in (3, 11) else ACTIVE[:-1]
        frozen, gaps = {}, {}
        for number, home in enumerate(active):
            for away in (*active[number:], *PASSIVE):
                frozen[home, away], margins = played(home, away, size, games)
                if home == away:
                    gaps[home] = round(margins.mean() / margins.std(ddof=1) * games**0.5, 1).item()
        worst = max(frozen, key=frozen.get)
        print(
            f"{size}v{size}: at most {frozen[worst]:.1%} frozen of {len(frozen)} pairings {worst}"
        )
        print(f"  home's lead between equal teams, in standard errors: {gaps}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--only", choices=["rules", "pairings"])
    given = parser.parse_args()
    warnings.filterwarnings("ignore", "the policy learned on")
    if given.only != "pairings":
        each_rule(given.games)
    if given.only != "rules":
        every_pairing(given.games)
