"""Our corner kick."""

import math

from indoor_soccer_agents.robocup.behaviours.formation import ROLES, take_position
from indoor_soccer_agents.robocup.behaviours.situations.taking import is_taker, stand_by, take
from indoor_soccer_agents.robocup.behaviours.supporting import offer_near
from indoor_soccer_agents.robocup.perception.world import Order, World
from indoor_soccer_env.jit import kernel, routine


@kernel
def is_short_option(world: World) -> bool:
    """Tell whether this is the midfielder on the corner's side."""
    return bool(world.number in (7, 8) and ROLES[world.number, 1] * world.ball_y > 0)


@kernel
def joins_attack(world: World) -> bool:
    """Tell whether the player's role goes into the penalty area."""
    return bool(ROLES[world.number, 5] > 30)  # Its greatest x


@routine
def corner_kick(world: World, command: Order) -> None:
    """One comes short, and the attackers spread out before the goal."""
    if is_taker(world):
        take(world, command, 30)  # The longest wait: attackers have far to come.
    elif is_short_option(world):
        take_position(world, command, 45.0, math.copysign(26.0, world.ball_y))  # 10 m from it
    elif joins_attack(world):
        # Around the penalty spot, at half their usual width, leaning towards the ball
        offer_near(world, command, 42.0, 0.5 * ROLES[world.number, 1] + 0.15 * world.ball_y)
    else:
        stand_by(world, command)
