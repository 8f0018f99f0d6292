"""The two goalies. Both stand sideways on a line before the goal, and move along it.

The old one relies on server 16: it backs up with a dash of negative power, and catches in any
direction. From server 17 the first does nothing, and a catch reaches only 90° to either side.
"""

import math

from indoor_soccer_agents.robocup.behaviours.defending import tackle
from indoor_soccer_agents.robocup.behaviours.kicking import clear
from indoor_soccer_agents.robocup.behaviours.moving import go_to_point, intercept
from indoor_soccer_agents.robocup.world import COASTED, NEVER, after, can_kick, flight_of
from indoor_soccer_env.jit import Record, kernel, routine
from indoor_soccer_env.robocup import parameters as p
from indoor_soccer_env.robocup.aiming import bearing, order, turn_by
from indoor_soccer_env.robocup.commands import can_catch, to_ball
from indoor_soccer_env.robocup.geometry import clamp, length, wrap
from indoor_soccer_env.robocup.restarts import in_penalty_area

_LINE, _WIDEST, _LONG_WAY = -49.5, 6.0, 4.0
_CORNER = 22.0  # Degrees from a catch's direction to the corner of its area, which reaches furthest


@kernel
def may_use_hands(world: Record) -> bool:
    """Tell whether a catch would be allowed."""
    is_inside = in_penalty_area(world.ball_x, world.ball_y, -1.0, -0.3)
    return bool(is_inside and not (world.back_pass or world.catch_ban) and world.ball_age < 2)


@kernel
def is_shot(world: Record) -> bool:
    """Tell whether the ball is on its way into the goal, or nearly."""
    if after(flight_of(world), NEVER)[0] > -p.HALF_LENGTH or world.ball_vx >= 0:
        return False
    crossing = world.ball_y + world.ball_vy * (-p.HALF_LENGTH - world.ball_x) / world.ball_vx
    return bool(abs(crossing) < p.GOAL_HALF_WIDTH + 1.5)


@routine
def catch_ball(world: Record, command: Record) -> bool:
    """Catch, if the ball is in reach under the rules that this goalie was built for."""
    x, y = to_ball(world, world)
    if length(x, y) < 1.3 and may_use_hands(world):
        angle, rules = bearing(world, world.ball_x, world.ball_y), 16 if world.old_goalie else 19
        for offset in (0.0, -_CORNER, _CORNER):
            direction = clamp(wrap(angle + offset), 180.0 if world.old_goalie else 90.0)
            if can_catch(world, world, direction, rules):
                order(command, p.CATCH, 0.0, direction)
                return True
    return False


@routine
def slide(world: Record, command: Record, x: float, y: float) -> None:
    """Move along the line to a point, without turning round."""
    way = y - world.player_y - world.player_vy * COASTED[-1]
    off_line = x - world.player_x - world.player_vx * COASTED[-1]
    sideways = wrap(math.copysign(90.0, world.body) - world.body)
    if abs(off_line) > 1.2 or abs(way) > _LONG_WAY:
        go_to_point(world, command, x, y, p.MAX_POWER, 0.0)
    elif abs(sideways) > 10:
        turn_by(world, command, sideways)
    elif abs(way) > 0.2:
        power = min(p.MAX_POWER, 100 * abs(way))
        if way * world.body > 0:
            order(command, p.DASH, power, 0.0)
        elif world.old_goalie:
            order(command, p.DASH, -power, 0.0)
        else:
            order(command, p.DASH, power / 0.7, 180.0)
    elif abs(off_line) > 0.3:
        order(command, p.DASH, p.MAX_POWER, bearing(world, x, world.player_y))


@routine
def guard(world: Record, command: Record) -> None:
    """Stand where the angle between the ball and the posts is halved."""
    depth = max(world.play_x + p.HALF_LENGTH, 0.1)
    left = length(depth, world.play_y + p.GOAL_HALF_WIDTH)
    right = length(depth, world.play_y - p.GOAL_HALF_WIDTH)
    middle = p.GOAL_HALF_WIDTH * (left - right) / (left + right)
    y = middle + (world.play_y - middle) * min(1.0, (_LINE + p.HALF_LENGTH) / depth)
    slide(world, command, _LINE, clamp(y, _WIDEST))


@routine
def save(world: Record, command: Record) -> None:
    """Get in the way of a shot."""
    is_last_chance = world.ball_x + world.ball_vx < world.player_x - 0.5
    if is_last_chance and world.reach[world.number] > 1 and tackle(world, command, 0.9):
        return
    crossing = world.ball_y + world.ball_vy * (world.player_x - world.ball_x) / world.ball_vx
    is_behind = (crossing - world.player_y) * world.body < 0
    if world.old_goalie and is_behind and world.ball_x > world.player_x:
        power = min(p.MAX_POWER, 100 * abs(crossing - world.player_y - world.player_vy))
        order(command, p.DASH, -power, 0.0)
    elif after(flight_of(world), world.reach[world.number])[0] > -p.HALF_LENGTH:
        intercept(world, command)
    else:
        go_to_point(world, command, world.player_x - 0.5, crossing, p.MAX_POWER, 0.0)


@routine
def keep_goal(world: Record, command: Record) -> None:
    """Catch or clear the ball, save a shot, come out for a loose ball, or guard the goal."""
    if catch_ball(world, command):
        return
    if can_kick(world):
        clear(world, command)
    elif is_shot(world) and world.reach[world.first_opponent] > 0:
        save(world, command)
    elif world.first_mate == world.number:
        intercept(world, command)
    else:
        guard(world, command)
