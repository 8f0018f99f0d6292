"""Running with the ball."""

from indoor_soccer_agents.robocup.behaviours.passing import (
    ANY,
    ENOUGH_ROOM,
    INSIDE_X,
    INSIDE_Y,
    worth_of,
)
from indoor_soccer_agents.robocup.perception.world import Order, World, room_at
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import kick_to
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import direction_of, unit, wrap

_STRIDE, _ROOM = 4.0, 3.5
"""A course is open if, so far along it, no opponent is this near."""
_FAN, _STRAIGHT_ON, _PUSH = 25.0, 1.0, 0.8
"""The angle between courses, the worth of needing no turn, and the speed of a pushed ball."""


@kernel
def is_dangerous_way(world: World, forwards: float) -> bool:
    """Tell whether a direction with this cosine would take the ball back into the own half."""
    return forwards < 0.1 and world.player_x < 0  # Running square counts too.


@routine
def open_course(world: World) -> tuple[float, float]:
    """Return the best direction with room to run in, and its worth."""
    # Just short of the goal line, and only part of the way in from the wing
    to_goal = direction_of(p.HALF_LENGTH - 3 - world.player_x, -0.6 * world.player_y)
    best, most = 0.0, ANY
    for step in range(-4, 6):
        # The last is straight on, which needs no turn.
        angle = wrap(to_goal + _FAN * step) if step < 5 else world.body
        x, y = unit(angle)
        if is_dangerous_way(world, x):
            continue
        x, y = world.player_x + _STRIDE * x, world.player_y + _STRIDE * y
        room = room_at(world, x, y)
        if room > _ROOM and abs(x) < INSIDE_X and abs(y) < INSIDE_Y:
            worth = worth_of(x, y) + min(room, ENOUGH_ROOM) + _STRAIGHT_ON * (step == 5)
            if worth > most:
                best, most = angle, worth
    return best, most


@routine
def dribble(world: World, command: Order, direction: float) -> None:
    """Carry the ball in a direction: with the learned policy, or by pushing it and running."""
    if world.learned_dribble:
        world.dribbling, command.direction = True, direction
    else:
        x, y = unit(direction)
        kick_to(world, world, command, _PUSH * x, _PUSH * y)
