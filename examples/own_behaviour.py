"""Replace one of united's behaviours and one of its conditions, in plain Python."""

import argparse
import math

from indoor_soccer_agents.robocup import Chasers, United
from indoor_soccer_env import robocup
from indoor_soccer_env.robocup.aiming import kick_at

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=2)
parser.add_argument("--cycles", type=int, default=6000)
arguments = parser.parse_args()


def shoot(world, command):
    """From within 16 m, shoot at the post that is further from the goalie."""
    if math.hypot(52.5 - world.ball_x, world.ball_y) > 16:
        return False
    goalie_y = world.y[11]  # Opponents have the slots from 11 on.
    kick_at(world, world, command, 52.5, -math.copysign(6.0, goalie_y), 3.0)
    return True


def is_pressed(world):
    """Pass earlier than united does."""
    return world.reach[world.first_opponent] <= 4


teams = {"united": United(), "mine": United(replace={"shoot": shoot, "is_pressed": is_pressed})}
for name, team in teams.items():
    results = robocup.play(team, Chasers(), games=arguments.games, max_cycles=arguments.cycles)
    print(f"{name} {results.home_goals.sum()} : {results.away_goals.sum()} chasers")
