"""Getting somewhere."""

from indoor_soccer_agents.robocup.perception.world import (
    COASTED,
    RUN,
    Order,
    World,
    after,
    flight_of,
)
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import bearing, order, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import dash_rate
from indoor_soccer_env.robocup.model.geometry import length


@kernel
def affordable(world: World, power: float) -> float:
    """Return as much of a dash's power as leaves the player's effort and recovery whole."""
    return max(0.0, min(power, world.stamina - p.TIRED - 1)) if world.capacity > 0 else power


@kernel
def cruising_power(world: World) -> float:
    """Return the power for a run that is not urgent, so that stamina lasts the half."""
    left = 1 - 2 * world.clock % 1
    is_ahead = world.capacity > 0.9 * left * p.STAMINA_CAPACITY
    return 100.0 if world.stamina > 6500 and is_ahead else 65.0 if world.stamina > 4500 else 35.0


@routine
def face_ball(world: World, command: Order) -> None:
    """Stand, and turn towards where the ball is next played."""
    angle = bearing(world, world.play_x, world.play_y)
    if abs(angle) > 10:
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
    if abs(angle) > 20 and way > tolerance + 0.7:
        turn_by(world, command, angle)
    else:
        order(command, p.DASH, affordable(world, min(power, 100 * way + 10)), angle)
    return True


@routine
def intercept(world: World, command: Order) -> None:
    """Run to the earliest point at which the ball can be had."""
    cycles = max(1, world.reach[world.number])
    x, y = after(flight_of(world), cycles)
    x, y = x - world.player_vx * COASTED[cycles], y - world.player_vy * COASTED[cycles]
    way, angle = length(x - world.player_x, y - world.player_y), bearing(world, x, y)
    can_run = world.effort * dash_rate(angle, world.server) * RUN[cycles]
    if way < 0.6:
        turn_by(world, command, bearing(world, p.HALF_LENGTH, 0.0))
    elif abs(angle) > 15 and way - 0.95 > can_run:
        turn_by(world, command, angle)
    else:
        power = p.MAX_POWER * min(1.0, (way - 0.55) / can_run + 0.3 * (cycles > 1))
        order(command, p.DASH, affordable(world, power), angle)
