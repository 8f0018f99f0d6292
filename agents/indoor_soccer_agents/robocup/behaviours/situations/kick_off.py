"""Our kick-off."""

from indoor_soccer_agents.robocup.behaviours.moving import face_ball
from indoor_soccer_agents.robocup.behaviours.situations.taking import is_taker, take
from indoor_soccer_agents.robocup.perception.world import Order, World
from indoor_soccer_env.jit import routine


@routine
def kick_off(world: World, command: Order) -> None:
    """The nearest passes at once, and the others stay lined up."""
    if is_taker(world):
        take(world, command, 0)
    else:
        face_ball(world, command)
