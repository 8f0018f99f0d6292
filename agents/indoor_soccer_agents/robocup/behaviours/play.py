"""The top of the hierarchy: what a player does in this cycle."""

from indoor_soccer_agents.robocup.behaviours.defending import is_contested, mark, tackle
from indoor_soccer_agents.robocup.behaviours.dribbling import dribble, open_course
from indoor_soccer_agents.robocup.behaviours.formation import keep_formation
from indoor_soccer_agents.robocup.behaviours.goalkeeping import keep_goal
from indoor_soccer_agents.robocup.behaviours.kicking import PRESSED, clear, kick_at_goal
from indoor_soccer_agents.robocup.behaviours.looking import has_lost_ball, search_ball
from indoor_soccer_agents.robocup.behaviours.moving import intercept
from indoor_soccer_agents.robocup.behaviours.passing import ANY, pass_ball
from indoor_soccer_agents.robocup.behaviours.shooting import shoot
from indoor_soccer_agents.robocup.behaviours.situations.choice import standard_situation
from indoor_soccer_agents.robocup.behaviours.supporting import support
from indoor_soccer_agents.robocup.perception.world import Order, World, can_kick, is_goalie, is_ours
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.model import parameters as p

_PASS_COST, _LAST_RESORT_X, _TACKLE_RISK = 1, 30, 0.2
"""What a pass must gain over a run, where a stuck player shoots, and a tackle's worst odds."""


@kernel
def is_pressed(world: World) -> bool:
    """Tell whether an opponent is about to reach the ball."""
    return bool(world.reach[world.first_opponent] <= PRESSED)


@routine
def with_ball(world: World, command: Order) -> None:
    """Shoot; or pass, if that gains more than running on; or dribble; or clear."""
    if shoot(world, command):
        return
    direction, worth = open_course(world)
    if pass_ball(world, command, ANY if is_pressed(world) else worth + _PASS_COST):
        return
    if worth > ANY and world.reach[world.first_opponent] > 0:
        dribble(world, command, direction)
    elif world.ball_x > _LAST_RESORT_X:
        kick_at_goal(world, command)
    else:
        clear(world, command)


@routine
def no_ball(world: World, command: Order) -> None:
    """Tackle or go for the ball if nearest; otherwise support the attack, or mark."""
    if is_contested(world) and tackle(world, command, _TACKLE_RISK):
        return
    if world.first_mate == world.number:
        intercept(world, command)
    elif is_ours(world):
        support(world, command)
    else:
        mark(world, command)


@routine
def chase(world: World, command: Order) -> None:
    """Play as ``chasers`` do: the nearest runs to the ball and kicks it at the goal."""
    if can_kick(world) and not world.took_restart:
        kick_at_goal(world, command)
    elif world.first_mate == world.number:
        intercept(world, command)
    else:
        keep_formation(world, command)


@routine
def decide(world: World, command: Order) -> None:
    """Choose among the behaviours."""
    if has_lost_ball(world) and not (world.pause and world.mode == p.KICK_OFF):
        search_ball(world, command)
    elif world.mode != p.PLAY_ON:
        standard_situation(world, command)
    elif is_goalie(world, world.number) and not world.took_restart:
        keep_goal(world, command)
    elif world.chasing:
        chase(world, command)
    elif can_kick(world) and not world.took_restart:
        with_ball(world, command)
    else:
        no_ball(world, command)
