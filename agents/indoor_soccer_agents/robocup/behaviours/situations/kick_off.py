"""Lining up, and our kick-off."""

from indoor_soccer_agents.robocup.behaviours.moving import face_ball
from indoor_soccer_agents.robocup.behaviours.situations.taking import is_taker, take
from indoor_soccer_agents.robocup.perception.world import Order, World
from indoor_soccer_env.jit import routine
from indoor_soccer_env.robocup.aiming import order, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import length
from indoor_soccer_env.robocup.rules.placing import kick_off_spot

_IN_PLACE = 1.0  # Metres, with room for a player's doubt about where it is


@routine
def line_up(world: World, command: Order) -> None:
    """While the clock stands before a kick-off, move to the usual place and face the goal."""
    x, y = kick_off_spot(world.number, world.team_size)
    if length(x - world.player_x, y - world.player_y) > _IN_PLACE:
        order(command, p.MOVE, x, y)
    else:
        turn_by(world, command, -world.body)


@routine
def kick_off(world: World, command: Order) -> None:
    """The nearest passes at once, and the others stay lined up."""
    if is_taker(world):
        take(world, command, 0)
    else:
        face_ball(world, command)
