"""Playing the ball, once it is known where to."""

from indoor_soccer_agents.robocup.perception.world import Order, World, room_at
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import kick_at, kick_strength, kick_to, top_speed
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import length, unit

_PREPARED_SPEED = 2.45
"""What a kick reaches once the ball lies well."""


@kernel
def has_time(world: World) -> bool:
    """Tell whether the player may take a second touch."""
    return bool(world.reach[world.first_opponent] > 2 and world.mode == p.PLAY_ON)


@kernel
def possible_speed(world: World, strength: float, x: float, y: float) -> float:
    """Return the most speed along a unit vector, with a second touch if there is time."""
    return max(top_speed(world, strength, x, y), _PREPARED_SPEED * has_time(world))


@routine
def set_up(world: World, command: Order) -> None:
    """Bring the ball just in front of the body, where a kick is strongest."""
    x, y = unit(world.body)
    x, y = world.player_x + world.player_vx + 0.55 * x, world.player_y + world.player_vy + 0.55 * y
    kick_to(world, world, command, x - world.ball_x, y - world.ball_y)


@routine
def strike(world: World, command: Order, x: float, y: float, speed: float) -> None:
    """Send the ball at a point with this speed, or set it up if one kick is too weak for that."""
    dx, dy, strength = x - world.ball_x, y - world.ball_y, kick_strength(world, world)
    way = length(dx, dy) + 1e-9
    is_weak = top_speed(world, strength, dx / way, dy / way) < min(speed, _PREPARED_SPEED) - 0.25
    if is_weak and has_time(world):
        set_up(world, command)
    else:
        kick_at(world, world, command, x, y, speed)


@routine
def clear(world: World, command: Order) -> None:
    """Kick the ball hard up the field, in the direction with the fewest opponents."""
    best_x, best_y, most = p.HALF_LENGTH, 0.0, -1e9
    for angle in range(-75, 76, 15):
        x, y = unit(float(angle))
        far_x, far_y = world.ball_x + 20 * x, world.ball_y + 20 * y
        room = min(
            room_at(world, far_x, far_y),
            3 * room_at(world, world.ball_x + 5 * x, world.ball_y + 5 * y),
        )
        score = room + 4 * x - 20 * (abs(far_y) > p.HALF_WIDTH or far_x > p.HALF_LENGTH)
        if score > most:
            best_x, best_y, most = far_x, far_y, score
    kick_at(world, world, command, best_x, best_y, p.BALL_SPEED_MAX)


@routine
def kick_at_goal(world: World, command: Order) -> None:
    """Kick the ball at the middle of the goal, as hard as one kick can."""
    kick_at(world, world, command, p.HALF_LENGTH, 0.0, p.BALL_SPEED_MAX)
