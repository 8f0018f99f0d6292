"""Our kick-in."""

import math

from indoor_soccer_agents.robocup.behaviours.formation import home_spot
from indoor_soccer_agents.robocup.behaviours.situations.taking import is_taker, stand_by, take
from indoor_soccer_agents.robocup.behaviours.supporting import offer_near
from indoor_soccer_agents.robocup.perception.world import Order, World, is_goalie
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.model.geometry import length


@kernel
def is_near_enough_to_help(world: World) -> bool:
    """Tell whether the player's place is within a short pass, 22 m, of the ball."""
    x, y = home_spot(world)
    return length(x - world.ball_x, y - world.ball_y) < 22 and not is_goalie(world, world.number)


@routine
def kick_in(world: World, command: Order) -> None:
    """Those nearby come towards the line, into the room that opponents must leave."""
    if is_taker(world):
        take(world, command, 18)  # Time for the others to get free
    elif is_near_enough_to_help(world):
        x, y = home_spot(world)
        offer_near(world, command, x, y + math.copysign(4.0, world.ball_y))  # 4 m nearer
    else:
        stand_by(world, command)
