"""Shooting at goal."""

from indoor_soccer_agents.robocup.behaviours.kicking import possible_speed, strike
from indoor_soccer_agents.robocup.perception.world import (
    NEVER,
    OPPONENTS,
    Flight,
    Order,
    World,
    after,
    shortfall,
)
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import kick_strength
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import length

_RANGE, _WIDEST_AIM, _SLOWEST = 24.0, 6.2, 14
"""The longest shot, the y that leaves room for noise inside a post, and the cycles it may take."""
_SURE, _RISK, _HOPELESS = 3.0, 0.9, -10.0
"""A margin that is plenty, the reach that an opponent may have to spare, and a slow shot's."""
_WIDE_COST = 0.02
"""The margin that each metre from the goal's middle costs, so that ties go to the safer aim."""


@kernel
def is_in_range(world: World) -> bool:
    """Tell whether a shot is worth a thought."""
    return length(p.HALF_LENGTH - world.ball_x, world.ball_y) < _RANGE


@routine
def shot_margin(world: World, flight: Flight) -> float:
    """Return the metres by which the best-placed opponent misses a shot."""
    least = _SURE
    for cycles in range(1, _SLOWEST):
        if after(flight, cycles)[0] > p.HALF_LENGTH:
            return least
        for slot in range(OPPONENTS, OPPONENTS + world.opponents):
            if world.age[slot] < NEVER or slot == OPPONENTS:
                # It sees the shot a cycle late, but the goalie's hands reach further.
                slack = 0.2 if slot == OPPONENTS else 0.5
                least = min(least, shortfall(world, slot, flight, cycles) + slack)
    return _HOPELESS


@routine
def shoot(world: World, command: Order) -> bool:
    """Shoot at the least guarded part of the goal, if that has a fair chance."""
    if not is_in_range(world):
        return False
    best, most, strength = 0.0, -_RISK, kick_strength(world, world)
    for step in range(-4, 5):
        aim = _WIDEST_AIM * step / 4
        x, y = p.HALF_LENGTH - world.ball_x, aim - world.ball_y
        x, y = x / length(x, y), y / length(x, y)
        speed = possible_speed(world, strength, x, y)
        margin = shot_margin(world, (world.ball_x, world.ball_y, speed * x, speed * y))
        if margin - _WIDE_COST * abs(aim) > most:
            best, most = aim, margin - _WIDE_COST * abs(aim)
    if most > -_RISK:
        strike(world, command, p.HALF_LENGTH, best, p.BALL_SPEED_MAX)
    return most > -_RISK
