"""What all restarts share."""

from indoor_soccer_agents.robocup.behaviours.defending import mark
from indoor_soccer_agents.robocup.behaviours.formation import home_spot, take_position
from indoor_soccer_agents.robocup.behaviours.goalkeeping import guard
from indoor_soccer_agents.robocup.behaviours.kicking import AT_FEET, clear, kick_at_goal
from indoor_soccer_agents.robocup.behaviours.moving import OFF_COURSE, go_to_point
from indoor_soccer_agents.robocup.behaviours.passing import ANY, pass_ball
from indoor_soccer_agents.robocup.perception.world import Order, World, can_kick, is_goalie
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import bearing, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import to_ball
from indoor_soccer_env.robocup.model.geometry import length


@kernel
def is_taker(world: World) -> bool:
    """Tell whether this player takes the restart: the nearest, or a goalie with the ball."""
    return world.number == (0 if world.mode == p.GOALIE_HOLDS else world.first_mate)


@kernel
def is_running_out_of_time(world: World) -> bool:
    """Tell whether the referee is about to drop the ball."""
    return world.restart_time > p.DROP_BALL_TIME - 35  # Early enough to walk up again and kick


@routine
def walk_up(world: World, command: Order) -> bool:
    """Go to the ball and face it, unless the player already does."""
    x, y = to_ball(world, world)
    angle = bearing(world, world.ball_x, world.ball_y)
    if not can_kick(world) or length(x, y) > 0.8:  # At the edge of its reach, a kick is weak.
        share = 1 - AT_FEET / (length(x, y) + 1e-9)
        x, y = world.player_x + share * x, world.player_y + share * y
        go_to_point(world, command, x, y, p.MAX_POWER, 0.05)  # Exactly, or it walks into the ball
    elif abs(angle) > OFF_COURSE:
        turn_by(world, command, angle)
    return command.kind != p.NONE


@routine
def take(world: World, command: Order, wait: int) -> None:
    """Walk up, give the others so many cycles, and pass; without a pass in time, clear."""
    if walk_up(world, command) or world.restart_time < wait:
        return
    if not pass_ball(world, command, ANY) and (is_running_out_of_time(world) or not world.passing):
        clear(world, command)


@routine
def stand_by(world: World, command: Order) -> None:
    """Take the usual place: in goal, in the formation, or at an opponent for their restart."""
    if is_goalie(world, world.number):
        guard(world, command)
    elif world.our_restart < 0 and world.set_pieces:
        mark(world, command)
    else:
        x, y = home_spot(world)
        take_position(world, command, x, y)


@routine
def await_restart(world: World, command: Order) -> None:
    """While the clock stands, the taker goes to the ball, and the others to their places."""
    if world.our_restart > 0 and is_taker(world):
        walk_up(world, command)
    else:
        stand_by(world, command)


@routine
def plain_restart(world: World, command: Order) -> None:
    """Do without set pieces: the nearest kicks the ball at the goal as soon as it can."""
    if world.our_restart < 0 or not is_taker(world) or world.took_restart:
        stand_by(world, command)
    elif not walk_up(world, command):
        kick_at_goal(world, command)
