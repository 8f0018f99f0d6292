"""The shipped teams' scores: against the bots, each other, scripts, and with one hand tied.

python benchmarks/ladder.py

With --earlier, a folder of release 0.1.0's champion-N.npz and playmaker-3.npz plays too.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from stalling import FORWARD, LEFT, RIGHT, SHOOT, TO_GOAL, TO_TEAMMATE, Script, towards

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network, load

SIZES, SEED = (1, 3, 11), 2027


def run_and_shoot(view):
    """Carry the ball, and shoot from near the goal."""
    facing, near = abs(np.angle(view.goal)) < 0.03, abs(view.goal) < 0.9
    return np.where(
        view.mine, np.where(facing, np.where(near, SHOOT, FORWARD), TO_GOAL), view.fetch()
    )


def dodge(view):
    """Also turn away from an opponent who is just ahead."""
    blocked = view.mine & (abs(view.rival) < 0.15) & (abs(np.angle(view.rival)) < 0.5)
    return np.where(blocked, np.where(view.rival.imag > 0, RIGHT, LEFT), run_and_shoot(view))


def keep_places(view):
    """Only the nearest goes for the ball; the others wait in front of the nearer goal."""
    is_nearest = (abs(view.teammates - view.ball[:, None]) > abs(view.ball)[:, None]).all(axis=1)
    post = view.spot(np.where(abs(view.own_goal) < 1, -1.5, 0.9), 0)
    waiting = np.where(abs(post) > 0.1, towards(post), TO_GOAL)
    attack = np.where(abs(np.angle(view.goal)) < 0.03, SHOOT, TO_GOAL)
    return np.where(view.mine, attack, np.where(is_nearest, view.fetch(), waiting))


def changed(team, change):
    """Return a copy of a network, after ``change`` has altered its layers in place."""
    layers = [(weights.copy(), biases.copy(), kind) for weights, biases, kind in team.layers]
    change(layers)
    return Network(layers, **team.options.keywords())


def cannot_turn_to_teammates(team):
    def bar(layers):
        layers[-1][1][TO_TEAMMATE] = -1e4

    return changed(team, bar)


def cannot_see_teammates(team):
    """Its inputs about teammates stay at their means over some games."""
    size = team.team_size[0]
    games = (soccer.record(team, load("champion", size), team_size=size, game=n) for n in range(2))
    means = np.mean([game.transitions(side=0)[0].mean(axis=(0, 1)) for game in games], axis=0)
    names = soccer.BatchEnv(team_size=size, observation="full").input_names
    hidden = [name.startswith("teammate_") and name != "teammate_has_ball" for name in names]

    def blindfold(layers):
        weights, biases, _ = layers[0]
        biases += weights[:, hidden] @ means[hidden]
        weights[:, hidden] = 0

    return changed(team, blindfold)


def score(home, away, size, games):
    results = soccer.play(home, away, team_size=size, games=games, seed=SEED)
    return "{:.0f} : {:.0f}".format(*results.per_20_games)


def table(title, rows, sizes, games):
    """Print a row for each name, whose function gives the two sides at a size, or None."""
    print(f"\n| {title} |", *(f"{n}v{n} |" for n in sizes), "\n|---|" + "---|" * len(sizes))
    for name, sides in rows.items():
        cells = (score(*both, n, games) if (both := sides(n)) else "" for n in sizes)
        print(f"| {name} |", *(f"{cell} |" for cell in cells), flush=True)


def named(*pairings):
    return {f"`{a}` v `{b}`": lambda n, a=a, b=b: (load(a, n), load(b, n)) for a, b in pairings}


def against_playmaker(earlier):
    rivals = {f"`{name}`": lambda n, name=name: load(name, n) for name in ("champion", *WEAKER)}
    for script in run_and_shoot, dodge, keep_places:
        rivals[script.__doc__[:-1]] = lambda n, script=script: Script(script)
    if earlier:
        rivals["`champion` of 0.1.0"] = lambda n: load(earlier / f"champion-{n}.npz")
        rivals["`playmaker` of 0.1.0"] = lambda n: n == 3 and load(earlier / "playmaker-3.npz")
    return {
        name: lambda n, rival=rival: rival(n) and (load("playmaker", n), rival(n))
        for name, rival in rivals.items()
    }


def in_turn(policy, size, game):
    env = soccer.env(team_size=size, opponent="bro")
    env.reset(seed=SEED + game)
    for _ in env.agent_iter():
        observation, _, _, over, info = env.last()
        env.step(None if over else int(policy.predict(observation)[0]))
    return info["goals_for"], info["goals_against"]


WEAKER = ("chaser", "ppo", "pipe", "tdq")
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=200)
parser.add_argument("--earlier", type=Path)
given = parser.parse_args()
warnings.filterwarnings("ignore", "the policy learned on")
pairings = [(name, "bro") for name in ("pipe", "tdq", "ppo", "champion")]
table("Pairing", named(*pairings, *(("champion", name) for name in WEAKER)), SIZES, given.games)
table("Trained at", named(*((f"champion-{n}", "chaser") for n in SIZES)), SIZES, given.games)
table("`playmaker` against", against_playmaker(given.earlier), SIZES[1:], given.games)
handicaps = {
    tie.__name__: lambda n, tie=tie: (tie(load("playmaker", n)), load("champion", n))
    for tie in (cannot_turn_to_teammates, cannot_see_teammates)
}
table("`playmaker` v `champion`", handicaps, SIZES[1:], given.games)
for size in SIZES[1:]:
    sides = load("playmaker", size), load("champion", size)
    found = soccer.play(*sides, team_size=size, seed=SEED, statistics=True).statistics
    print(
        f"Their passes in a game at {size}v{size}:",
        *(found[f"{s}_passes"].mean() for s in ("home", "away")),
    )
for size in (1, 11):
    pipe = load("pipe", size)
    pipe.generator = np.random.default_rng(SEED)
    goals = np.sum([in_turn(pipe, size, game) for game in range(20)], axis=0)
    print("pipe v bro at {0}v{0}, 20 turn-based games: {1} : {2}".format(size, *goals))
