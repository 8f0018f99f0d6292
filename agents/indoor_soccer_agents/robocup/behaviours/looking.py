"""Where to turn the head, when a player sees only its view cone."""

from indoor_soccer_agents.robocup.perception.world import Order, World, can_kick, is_goalie
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import bearing, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import inertia
from indoor_soccer_env.robocup.model.geometry import clamp, wrap

_NEXT_VIEW, _GLANCE = 55.0, 45.0
"""Narrow views this far apart just overlap, and a normal view this far aside still has the ball."""
_SWEEP = (0.0, _NEXT_VIEW, 0.0, -_NEXT_VIEW)
_LOST, _ARRIVING, _THREAT_X = 12, 3, -25
"""The age of a lost ball, the cycles in which a watched one comes, and where a goalie watches."""


@kernel
def has_lost_ball(world: World) -> bool:
    """Tell whether the ball has been out of sight for too long to act on."""
    return world.ball_age > _LOST


@routine
def search_ball(world: World, command: Order) -> None:
    """Turn on the spot, one narrow view at a time."""
    turn_by(world, command, _NEXT_VIEW)
    command["view"] = p.NARROW


@routine
def look(world: World, command: Order) -> None:
    """Watch a ball that is about to arrive, scan ahead with it, and otherwise glance around it."""
    is_turning = command.kind == p.TURN
    turned = command.direction / inertia(world, world) * is_turning
    x = world.ball_x + world.ball_vx - world.player_vx
    y = world.ball_y + world.ball_vy - world.player_vy
    angle, command["view"] = bearing(world, x, y), p.NARROW
    is_threatened = is_goalie(world, world.number) and world.ball_x < _THREAT_X
    if can_kick(world) and world.mode != p.PLAY_ON:
        # Five views around a point up the middle of the pitch, where receivers are
        angle = bearing(world, 0.4 * world.ball_x + 15, 0.0) + _NEXT_VIEW * (world.cycle % 5 - 2)
    elif can_kick(world) and (world.cycle & 1 or command.kind != p.DASH):
        angle = bearing(world, p.HALF_LENGTH, 0.0) + _SWEEP[world.cycle // 2 % 4]
    elif world.reach[world.number] > _ARRIVING and not is_threatened:
        angle, command["view"] = angle + (_GLANCE if world.cycle & 2 else -_GLANCE), p.NORMAL
    command.neck_turn = clamp(wrap(angle - turned), p.MAX_NECK_ANGLE) - world.neck
