"""Offering oneself for a pass."""

from indoor_soccer_agents.robocup.behaviours.formation import (
    ONSIDE,
    home_spot,
    is_defender,
    take_position,
)
from indoor_soccer_agents.robocup.behaviours.passing import ENOUGH_ROOM, INSIDE_Y
from indoor_soccer_agents.robocup.perception.world import Order, World, room_at
from indoor_soccer_env.jit import routine
from indoor_soccer_env.robocup.model.geometry import clamp, length

_SHIFTS = ((0.0, 0.0), (0.0, -5.0), (0.0, 5.0), (-5.0, 0.0), (4.0, 0.0))
"""The places that a player considers, from the one it was given."""
_ENOUGH_LANE, _SHIFT_COST, _RUN_COST, _PASSING_RANGE = 4.0, 0.1, 0.2, 28
"""The room that a pass needs, what a metre shifted and a metre run cost, and a pass's length."""


@routine
def offer_near(world: World, command: Order, x: float, y: float) -> None:
    """Go to a free place near a point, with an open way for the ball."""
    best_x, best_y, most = x, y, -1e9
    for dx, dy in _SHIFTS:
        to_x, to_y = min(x + dx, world.offside_x - ONSIDE), clamp(y + dy, INSIDE_Y)
        # Two thirds of the way from the ball
        lane = room_at(world, (2 * to_x + world.play_x) / 3, (2 * to_y + world.play_y) / 3)
        score = min(room_at(world, to_x, to_y), ENOUGH_ROOM) + min(lane, _ENOUGH_LANE)
        score -= _SHIFT_COST * length(dx, dy)
        score -= _RUN_COST * length(to_x - world.player_x, to_y - world.player_y)
        if score > most:
            best_x, best_y, most = to_x, to_y, score
    take_position(world, command, best_x, best_y)


@routine
def support(world: World, command: Order) -> None:
    """Get free near the place in the formation, if the ball is within a pass of it."""
    x, y = home_spot(world)
    if is_defender(world) or length(x - world.play_x, y - world.play_y) > _PASSING_RANGE:
        take_position(world, command, x, y)
    else:
        offer_near(world, command, x, y)
