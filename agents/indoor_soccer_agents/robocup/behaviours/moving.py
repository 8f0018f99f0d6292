"""Getting somewhere."""

from indoor_soccer_agents.robocup.behaviours.kicking import AT_FEET
from indoor_soccer_agents.robocup.perception.world import (
    COASTED,
    RUN,
    Order,
    World,
    after,
    flight_of,
    rules_for,
)
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import bearing, order, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import dash_rate
from indoor_soccer_env.robocup.model.geometry import length

ASKEW, OFF_COURSE, _OFF_BALL = 10, 20, 15
"""The angles from which it pays to turn: when standing, on a run, and on the way to the ball."""
POWER_A_METRE = 100
"""A dash with so much power carries a player one metre before it has coasted to a stop."""
_FRESH, _FIT, _JOG, _WALK = 6500, 4500, 65.0, 35.0
"""Above the first stamina a player cruises at full power; above the second it jogs."""


@kernel
def affordable(world: World, power: float) -> float:
    """Return as much of a dash's power as leaves the player's effort and recovery whole."""
    return max(0.0, min(power, world.stamina - p.TIRED - 1)) if world.capacity > 0 else power


@kernel
def cruising_power(world: World) -> float:
    """Return the power for a run that is not urgent, so that stamina lasts the half."""
    left = 1 - 2 * world.clock % 1
    # It may overdraw its even share of the half's capacity by a tenth.
    is_fresh = world.stamina > _FRESH and world.capacity > 0.9 * left * p.STAMINA_CAPACITY
    return p.MAX_POWER if is_fresh else _JOG if world.stamina > _FIT else _WALK


@routine
def face_ball(world: World, command: Order) -> None:
    """Stand, and turn towards where the ball is next played."""
    angle = bearing(world, world.play_x, world.play_y)
    if abs(angle) > ASKEW:
        turn_by(world, command, angle)


@routine
def go_to_point(
    world: World, command: Order, x: float, y: float, power: float, tolerance: float
) -> bool:
    """Run to a point, unless the player is within the tolerance of it."""
    x, y = x - world.player_vx * COASTED[-1], y - world.player_vy * COASTED[-1]
    way = length(x - world.player_x, y - world.player_y)
    if way <= tolerance:
        return False
    angle = bearing(world, x, y)
    if abs(angle) > OFF_COURSE and way > tolerance + 0.7:  # A last step can go sideways.
        turn_by(world, command, angle)
    else:
        # A little more than enough, so that it does arrive
        order(command, p.DASH, affordable(world, min(power, POWER_A_METRE * way + 10)), angle)
    return True


@routine
def intercept(world: World, command: Order) -> None:
    """Run to the earliest point at which the ball can be had."""
    cycles = max(1, world.reach[world.number])
    x, y = after(flight_of(world), cycles)
    x, y = x - world.player_vx * COASTED[cycles], y - world.player_vy * COASTED[cycles]
    way, angle = length(x - world.player_x, y - world.player_y), bearing(world, x, y)
    can_run = world.effort * dash_rate(angle, rules_for(world.server)) * RUN[cycles]
    if way < 0.6:  # The ball comes to its feet, so there is time to face the goal.
        turn_by(world, command, bearing(world, p.HALF_LENGTH, 0.0))
    elif abs(angle) > _OFF_BALL and way - 0.95 > can_run:  # Just inside kicking range
        turn_by(world, command, angle)
    else:
        # Enough to have the ball at its feet, and 30% more until the last step
        power = p.MAX_POWER * min(1.0, (way - AT_FEET) / can_run + 0.3 * (cycles > 1))
        order(command, p.DASH, affordable(world, power), angle)
