"""Scripts that try to deny a team its win, and the share of games in which they do.

python benchmarks/stalling.py
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import load

FORWARD, TO_BALL, TO_GOAL, SHOOT, LEFT, RIGHT, TO_OWN_GOAL, TO_TEAMMATE = soccer.Action
CORNER = -2.0, 1.0


class Script:
    """A function of what each player sees, as a policy."""

    observation, action_set = "full", "extended"

    def __init__(self, choose):
        self.choose = choose

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        return self.choose(View(observation)), None


class View:
    """The inputs that scripts use. Places are complex numbers, with ahead as the real part."""

    def __init__(self, rows):
        self.mine, self.ours, self.theirs = (rows[:, :3] > 0).T
        self.ball, self.goal, self.own_goal = (rows[:, 14:20:2] + 1j * rows[:, 15:20:2]).T
        others = rows[:, 20::4] + 1j * rows[:, 21::4]
        self.rival = others[:, others.shape[1] // 2]
        self.teammate, self.teammates = others[:, 0], others[:, : others.shape[1] // 2]

    def spot(self, x, y):
        """Return where a point of the field is, for a side that attacks +x."""
        axis = self.goal - self.own_goal
        return (self.goal + self.own_goal) / 2 + (x + 1j * y) * axis / abs(axis)

    def fetch(self):
        return np.where(abs(np.angle(self.ball)) < 0.2, FORWARD, TO_BALL)


def towards(place, then=FORWARD):
    angle = np.angle(place)
    return np.where(abs(angle) < 0.15, then, np.where(angle > 0, LEFT, RIGHT))


def stand(view):
    """Fetch the ball, and stand still."""
    return np.where(view.mine | view.ours, TO_GOAL, view.fetch())


def huddle(view):
    """Everyone presses around the holder, who stands still."""
    return np.where(view.mine, TO_GOAL, view.fetch())


def scrum(view):
    """Everyone runs at the ball, and never kicks it."""
    return view.fetch()


def corner(view):
    """Carry the ball to a corner, and huddle there."""
    return np.where(view.mine, towards(view.spot(*CORNER)), view.fetch())


def flee(view):
    """Run from the nearest opponent, and kick the ball on when it comes close."""
    away = towards(-view.rival, np.where(abs(view.rival) < 0.1, SHOOT, FORWARD))
    return np.where(view.mine, away, view.fetch())


def clear(view):
    """Kick the ball at once, wherever the player faces."""
    return np.where(view.mine, SHOOT, view.fetch())


def pass_around(view):
    """Keep the ball between teammates, who run only to a ball that is near or lost."""
    waiting = np.where((abs(view.ball) < 0.5) & ~view.ours | view.theirs, view.fetch(), TO_BALL)
    kick = np.where(abs(view.rival) < 0.2, SHOOT, TO_BALL)
    return np.where(view.mine, towards(view.teammate, kick), waiting)


def wall(view):
    """Stand in the goal, and keep any ball that comes."""
    post = view.spot(-1.97, 0)
    return np.where(abs(post) > 0.1, towards(post), TO_BALL)


def block(view):
    """Run into the nearest opponent, and keep any ball that this wins."""
    return np.where(view.mine, TO_BALL, towards(view.rival))


def abandon(view):
    """Kick the ball back into the own half, and leave it there."""
    is_left = abs(view.ball - view.own_goal) < 1.6
    return np.where(
        view.mine, towards(view.own_goal + 0.6j, SHOOT), np.where(is_left, TO_BALL, view.fetch())
    )


def watch(view):
    """Everyone stands still, and kicks away any ball that comes."""
    return np.where(view.mine, SHOOT, TO_BALL)


SCRIPTS = abandon, watch, stand, huddle, scrum, corner, flee, clear, pass_around, wall, block

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", default="champion")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 3, 11])
    given = parser.parse_args()
    print("| Script |", *(f"{n}v{n} |" for n in given.sizes), "\n|---|" + "---|" * len(given.sizes))
    for script in SCRIPTS:
        cells = []
        for size in given.sizes:
            series = {"team_size": size, "games": given.games, "seed": 2027}
            games = soccer.play(Script(script), load(given.team, size), **series)
            held = np.mean(games.home_goals >= games.away_goals)
            cells.append("{:.0%} ({:.0f} : {:.0f}) |".format(held, *games.per_20_games))
        print(f"| {script.__doc__[:-1]} |", *cells, flush=True)
