"""Winning the ball back."""

from indoor_soccer_agents.robocup.behaviours.formation import home_spot, take_position
from indoor_soccer_agents.robocup.perception.world import OPPONENTS, Order, World, rules_for
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import bearing, order
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import tackle_risk
from indoor_soccer_env.robocup.model.geometry import clamp, length, wrap

_ZONE, _FRESH = 8.0, 10
"""A player marks opponents this near its place, if it saw them within so many cycles."""
_DEEP, _WIDEST_TACKLE = -25, 80.0
"""Behind this x a tackle aims away from the own goal. One wider than this angle is too weak."""


@kernel
def is_contested(world: World) -> bool:
    """Tell whether an opponent has the ball, or gets it before this player can kick."""
    theirs = world.reach[world.first_opponent]
    return bool(theirs == 0 or (theirs == 1 and world.reach[world.number] > 1))


@routine
def tackle(world: World, command: Order, risk: float) -> bool:
    """Tackle the ball away from the own goal, if the chance of failing is under ``risk``."""
    rules = rules_for(world.server)
    if world.ball_age > 1 or tackle_risk(world, world, rules, rules.tackle_exponent) >= risk:
        return False
    away = bearing(world, p.HALF_LENGTH, 0.0)
    if world.ball_x < _DEEP:  # From a point behind the goal, so that the ball also goes forwards
        away = wrap(bearing(world, -p.HALF_LENGTH - 5, 0.0) + 180)
    order(command, p.TACKLE, 0.0, clamp(away, _WIDEST_TACKLE))
    return True


@routine
def mark(world: World, command: Order) -> None:
    """Stand on the goal's side of the nearest opponent in the player's zone, or else keep shape."""
    x, y = home_spot(world)
    marked, least = -1, _ZONE
    for slot in range(OPPONENTS + 1, OPPONENTS + world.opponents):
        gap = length(world.x[slot] - x, world.y[slot] - y)
        if gap < least and world.age[slot] < _FRESH:
            marked, least = slot, gap
    if marked >= 0 and x < 0:
        # 1.5 m behind it and a little inside, but at most 3 m ahead of the team's line
        x, y = min(x + 3, world.x[marked] - 1.5), 0.93 * world.y[marked]
    take_position(world, command, x, y)
