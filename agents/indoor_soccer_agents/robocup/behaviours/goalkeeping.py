"""The two goalies. Both stand sideways on a line before the goal, and move along it.

The old one relies on server 16: it backs up with a dash of negative power, and catches in any
direction. From server 17 the first does nothing, and a catch reaches only 90° to either side.
The new one dashes at 180°, kicks what it cannot catch, and closes down a lone attacker.
"""

import math

from indoor_soccer_agents.robocup.behaviours.defending import tackle
from indoor_soccer_agents.robocup.behaviours.kicking import clear
from indoor_soccer_agents.robocup.behaviours.moving import (
    ASKEW,
    POWER_A_METRE,
    face_ball,
    go_to_point,
    intercept,
)
from indoor_soccer_agents.robocup.perception.world import (
    COASTED,
    NEVER,
    RUN,
    Order,
    World,
    after,
    can_kick,
    flight_of,
    is_ours,
    rules_for,
)
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import bearing, order, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import catch_chance, dash_rate, to_ball
from indoor_soccer_env.robocup.model.geometry import clamp, length, wrap
from indoor_soccer_env.robocup.rules.placing import in_penalty_area

_OUT, _OFF_CENTRE = 2.5, 0.4
"""How far before its goal a goalie stands, and how much more room the new one leaves ahead."""
_LONG_WAY, _OFF_LINE = 4.0, 1.2
"""It turns and runs to a point that is further than this along its line, or across it."""
_ALARM, _STAND_OFF, _FURTHEST = 32.0, 3.0, 15.0
"""It closes down a ball this near the goal, to so far from the ball and at most so far out."""
_HANDS, _FINGERTIPS, _SAFE = 1.25, 1.3, 0.5
"""The reach that it plans with, the most that a catch has, and reach to spare that is plenty."""
_FORESIGHT, _LUNGE_RISK = 25, 0.99
"""The cycles for which it follows a shot, and the chance of failing that a last tackle may have."""
_CORNER = 22.0  # Degrees from a catch's direction to the corner of its area, which reaches furthest


@kernel
def may_use_hands(world: World) -> bool:
    """Tell whether a catch would be allowed."""
    is_inside = in_penalty_area(world.ball_x, world.ball_y, -1.0, -0.3)  # Clear of the lines
    is_seen = world.ball_age < 2  # In this cycle or the last
    return is_inside and is_seen and not (world.back_pass or world.catch_ban)


@kernel
def is_shot(world: World) -> bool:
    """Tell whether the ball is on its way into the goal, or nearly."""
    if after(flight_of(world), NEVER)[0] > -p.HALF_LENGTH or world.ball_vx >= 0:
        return False
    crossing = world.ball_y + world.ball_vy * (-p.HALF_LENGTH - world.ball_x) / world.ball_vx
    return abs(crossing) < p.GOAL_HALF_WIDTH + 1.5  # Noise may still bend it in.


@routine
def catch_ball(world: World, command: Order) -> bool:
    """Catch, if the ball is in reach under the rules that this goalie was built for."""
    x, y = to_ball(world, world)
    if length(x, y) < _FINGERTIPS and may_use_hands(world):
        angle, server = bearing(world, world.ball_x, world.ball_y), 16 if world.old_goalie else 19
        for offset in (0.0, -_CORNER, _CORNER, -12.0, 12.0):  # The middle, corners, and between
            direction = clamp(wrap(angle + offset), 180.0 if world.old_goalie else 90.0)
            if catch_chance(world, world, direction, world, rules_for(server)) > 0:
                order(command, p.CATCH, 0.0, direction)
                return True
    return False


@routine
def slide(world: World, command: Order, x: float, y: float) -> None:
    """Move along the line to a point, without turning round."""
    way = y - world.player_y - world.player_vy * COASTED[-1]
    off_line = x - world.player_x - world.player_vx * COASTED[-1]
    sideways = wrap(math.copysign(90.0, world.body) - world.body)
    if abs(off_line) > _OFF_LINE or abs(way) > _LONG_WAY:
        go_to_point(world, command, x, y, p.MAX_POWER, 0.0)
    elif abs(sideways) > ASKEW:
        turn_by(world, command, sideways)
    elif abs(way) > 0.2:  # Any nearer is near enough.
        power = min(p.MAX_POWER, POWER_A_METRE * abs(way))
        if way * world.body > 0:
            order(command, p.DASH, power, 0.0)
        elif world.old_goalie:
            order(command, p.DASH, -power, 0.0)
        else:
            order(command, p.DASH, power / 0.7, 180.0)  # A dash backwards has 70% of the effect.
    elif abs(off_line) > 0.3:  # It has drifted, and steps back without turning.
        order(command, p.DASH, p.MAX_POWER, bearing(world, x, world.player_y))


@kernel
def is_one_on_one(world: World) -> bool:
    """Tell whether an opponent comes at the goal with the ball, past all the defenders."""
    if length(world.play_x + p.HALF_LENGTH, world.play_y) > _ALARM or world.mode != p.PLAY_ON:
        return False
    for mate in range(1, world.team_size):
        if world.x[mate] < world.play_x + 1:  # About level is not yet past.
            return False
    return not is_ours(world)


@kernel
def angle_halver(world: World, metres: float) -> tuple[float, float]:
    """Return the point, so far out, on the line that halves the ball's angle to the posts."""
    # The point stays before the goal line, by 1 m, and a tenth of the way short of the ball.
    depth = max(world.play_x + p.HALF_LENGTH, 0.1)
    left = length(depth, world.play_y + p.GOAL_HALF_WIDTH)
    right = length(depth, world.play_y - p.GOAL_HALF_WIDTH)
    middle = p.GOAL_HALF_WIDTH * (left - right) / (left + right)
    share = min(metres / length(depth, world.play_y - middle), 0.9)
    return max(share * depth, 1.0) - p.HALF_LENGTH, middle + share * (world.play_y - middle)


@routine
def close_down(world: World, command: Order) -> None:
    """Come out towards the ball, where sideways speed no longer matters."""
    way = length(world.play_x + p.HALF_LENGTH, world.play_y)
    x, y = angle_halver(world, min(way - _STAND_OFF, _FURTHEST))
    if not go_to_point(world, command, x, y, p.MAX_POWER, 0.2):  # As exact as a slide
        face_ball(world, command)


@routine
def guard(world: World, command: Order) -> None:
    """Stand just before the goal. The new goalie leaves more room ahead, where it is quicker."""
    x, y = angle_halver(world, _OUT)
    slide(
        world, command, x, y - math.copysign(0.0 if world.old_goalie else _OFF_CENTRE, world.body)
    )


@kernel
def backs_up(world: World, angle: float) -> bool:
    """Tell whether the goalie would go in this direction by a dash of negative power."""
    return world.old_goalie and abs(angle) > 90


@routine
def save(world: World, command: Order) -> None:
    """Go for the point of a shot that it misses by least, and lunge if that is out of reach."""
    least, best, turns, gap = math.inf, 0.0, False, 0.0
    for cycles in range(1, _FORESIGHT):
        x, y = after(flight_of(world), cycles)
        if x < -p.HALF_LENGTH or least < -_SAFE:
            break
        x, y = x - world.player_vx * COASTED[cycles], y - world.player_vy * COASTED[cycles]
        way, angle = length(x - world.player_x, y - world.player_y), bearing(world, x, y)
        rate = dash_rate(
            180 - abs(angle) if backs_up(world, angle) else angle, rules_for(world.server)
        )
        reach = _HANDS if world.old_goalie or abs(angle) < 90 + _CORNER else p.KICKABLE
        direct, turned = way - rate * RUN[cycles] - reach, way - RUN[cycles - 1] - _HANDS
        if min(direct, turned) < least:
            # Turning wins if it is within 0.2 m, since the goalie then faces the ball's path.
            least, best, turns, gap = min(direct, turned), angle, turned < direct + 0.2, way
    x, y = to_ball(world, world)
    # Within half a cycle, the ball is as near as it gets.
    closing = -(x * world.ball_vx + y * world.ball_vy)
    is_passing = closing < 0.5 * (world.ball_vx**2 + world.ball_vy**2)
    if least > 0 and is_passing and tackle(world, command, _LUNGE_RISK):
        return
    power = p.MAX_POWER if least > -_SAFE else min(p.MAX_POWER, 40 * gap)  # Or it overruns.
    if turns and abs(best) > 30:  # At a smaller angle, a dash loses less than a turn does.
        turn_by(world, command, best)
    elif backs_up(world, best):
        order(command, p.DASH, -power, wrap(best + 180))
    else:
        order(command, p.DASH, power, best)


@routine
def keep_goal(world: World, command: Order) -> None:
    """Catch or clear the ball, save a shot, come out for a loose ball, or guard the goal."""
    if catch_ball(world, command):
        return
    if can_kick(world):
        clear(world, command)
    elif is_shot(world) and world.reach[world.first_opponent] > 0:
        save(world, command)
    elif world.first_mate == world.number:
        intercept(world, command)
    elif not world.old_goalie and is_one_on_one(world):
        close_down(world, command)
    else:
        guard(world, command)
