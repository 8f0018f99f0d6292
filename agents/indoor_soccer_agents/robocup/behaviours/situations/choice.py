"""Which standard situation it is."""

from indoor_soccer_agents.robocup.behaviours.situations.corner_kick import corner_kick
from indoor_soccer_agents.robocup.behaviours.situations.free_kick import free_kick
from indoor_soccer_agents.robocup.behaviours.situations.goal_kick import goal_kick
from indoor_soccer_agents.robocup.behaviours.situations.kick_in import kick_in
from indoor_soccer_agents.robocup.behaviours.situations.kick_off import kick_off, line_up
from indoor_soccer_agents.robocup.behaviours.situations.taking import (
    await_restart,
    plain_restart,
    stand_by,
)
from indoor_soccer_agents.robocup.perception.world import Order, World
from indoor_soccer_env.jit import routine
from indoor_soccer_env.robocup.model import parameters as p


@routine
def standard_situation(world: World, command: Order) -> None:
    """Play the restart that the referee has called."""
    if world.pause and world.mode == p.KICK_OFF:
        line_up(world, command)
    elif world.pause:
        await_restart(world, command)
    elif not world.set_pieces:
        plain_restart(world, command)
    elif world.our_restart < 0:
        stand_by(world, command)
    elif world.mode == p.KICK_OFF:
        kick_off(world, command)
    elif world.mode == p.KICK_IN:
        kick_in(world, command)
    elif world.mode == p.CORNER_KICK:
        corner_kick(world, command)
    elif world.mode in (p.GOAL_KICK, p.GOALIE_HOLDS):
        goal_kick(world, command)
    else:
        free_kick(world, command)
