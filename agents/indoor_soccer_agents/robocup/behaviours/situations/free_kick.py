"""Our free kick."""

from indoor_soccer_agents.robocup.behaviours.shooting import shoot
from indoor_soccer_agents.robocup.behaviours.situations.taking import (
    is_taker,
    stand_by,
    take,
    walk_up,
)
from indoor_soccer_agents.robocup.behaviours.supporting import support
from indoor_soccer_agents.robocup.perception.world import Order, World, is_goalie
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.model import parameters as p


@kernel
def may_score_directly(world: World) -> bool:
    """Tell whether a goal would count without a second player's touch."""
    return world.mode == p.FREE_KICK


@routine
def free_kick(world: World, command: Order) -> None:
    """The taker shoots if it can, and otherwise passes to one of those who get free."""
    if is_taker(world):
        if not (walk_up(world, command) or (may_score_directly(world) and shoot(world, command))):
            take(world, command, 18)  # Time for the others to get free
    elif is_goalie(world, world.number):
        stand_by(world, command)
    else:
        support(world, command)
