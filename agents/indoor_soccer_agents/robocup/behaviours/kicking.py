"""Playing the ball, once it is known where to."""

from indoor_soccer_agents.robocup.perception.world import Order, World, room_at
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import kick_at, kick_strength, kick_to, top_speed
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import length, unit

_PREPARED_SPEED = 2.45
"""What a kick reaches once the ball lies well."""
AT_FEET, _TOO_SLOW = 0.55, 0.25
"""The distance at which the ball lies well, and the lack of speed that is worth a second touch."""
PRESSED = 2
"""An opponent who reaches the ball within so many cycles leaves no time for that."""
_NEAR, _FAR = 5, 20
"""A clearance needs room at both of these distances."""


@kernel
def has_time(world: World) -> bool:
    """Tell whether the player may take a second touch."""
    return bool(world.reach[world.first_opponent] > PRESSED and world.mode == p.PLAY_ON)


@kernel
def possible_speed(world: World, strength: float, x: float, y: float) -> float:
    """Return the most speed along a unit vector, with a second touch if there is time."""
    return max(top_speed(world, strength, x, y), _PREPARED_SPEED * has_time(world))


@routine
def set_up(world: World, command: Order) -> None:
    """Bring the ball just in front of the body, where a kick is strongest."""
    x, y = unit(world.body)
    x = world.player_x + world.player_vx + AT_FEET * x
    y = world.player_y + world.player_vy + AT_FEET * y
    kick_to(world, world, command, x - world.ball_x, y - world.ball_y)


@routine
def strike(world: World, command: Order, x: float, y: float, speed: float) -> None:
    """Send the ball at a point with this speed, or set it up if one kick is too weak for that."""
    dx, dy, strength = x - world.ball_x, y - world.ball_y, kick_strength(world, world)
    way = length(dx, dy) + 1e-9
    is_weak = (
        top_speed(world, strength, dx / way, dy / way) < min(speed, _PREPARED_SPEED) - _TOO_SLOW
    )
    if is_weak and has_time(world):
        set_up(world, command)
    else:
        kick_at(world, world, command, x, y, speed)


@routine
def clear(world: World, command: Order) -> None:
    """Kick the ball hard up the field, in the direction with the fewest opponents."""
    best_x, best_y, most = p.HALF_LENGTH, 0.0, -1e9
    for angle in range(-75, 76, 15):  # Never square or back
        x, y = unit(float(angle))
        far_x, far_y = world.ball_x + _FAR * x, world.ball_y + _FAR * y
        near_room = room_at(world, world.ball_x + _NEAR * x, world.ball_y + _NEAR * y)
        room = min(room_at(world, far_x, far_y), 3 * near_room)  # A fast ball needs a third.
        # Going straight ahead is worth 4 m of room, and going out of play costs 20.
        score = room + 4 * x - 20 * (abs(far_y) > p.HALF_WIDTH or far_x > p.HALF_LENGTH)
        if score > most:
            best_x, best_y, most = far_x, far_y, score
    kick_at(world, world, command, best_x, best_y, p.BALL_SPEED_MAX)


@routine
def kick_at_goal(world: World, command: Order) -> None:
    """Kick the ball at the middle of the goal, as hard as one kick can."""
    kick_at(world, world, command, p.HALF_LENGTH, 0.0, p.BALL_SPEED_MAX)
