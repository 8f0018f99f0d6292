"""Our goal kick, and the goalie's kick after a catch."""

from indoor_soccer_agents.robocup.behaviours.formation import ROLES, is_defender
from indoor_soccer_agents.robocup.behaviours.situations.taking import is_taker, stand_by, take
from indoor_soccer_agents.robocup.behaviours.supporting import offer_near
from indoor_soccer_agents.robocup.perception.world import Order, World, is_goalie
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.model.geometry import length


@kernel
def is_under_way(world: World) -> bool:
    """Tell whether the ball has been played, and is still on its way out of the area."""
    return world.took_restart or length(world.ball_vx, world.ball_vy) > 0.5  # More than a nudge


@routine
def goal_kick(world: World, command: Order) -> None:
    """The back four spread out beyond the area, and the taker passes to one who is free."""
    if is_taker(world) and not is_under_way(world):
        take(world, command, 25)  # Time for the back four to spread
    elif is_defender(world) and not is_goalie(world, world.number):
        # 5 m beyond the area, and half as wide again as usual
        offer_near(world, command, -31.0, 1.5 * ROLES[world.number, 1])
    else:
        stand_by(world, command)
