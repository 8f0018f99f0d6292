"""The model turned round: commands that have a wanted effect, under the default rules."""

import math

from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import awkwardness, inertia, stance_of
from indoor_soccer_env.robocup.model.geometry import clamp, direction_of, length, rotate, wrap
from indoor_soccer_env.robocup.model.settings import LATEST, STANDARD
from indoor_soccer_env.robocup.model.state import Ball, BodyOrder, Motion, Typed


@kernel
def order(command: BodyOrder, kind: int, power: float, direction: float) -> None:
    """Fill in what the body is to do."""
    command.kind, command.power, command.direction = kind, power, direction


@routine
def bearing(player: Motion, x: float, y: float) -> float:
    """Return the angle from a player's body to a point."""
    return wrap(direction_of(x - player.player_x, y - player.player_y) - player.body)


@kernel
def turn_by(player: Typed, command: BodyOrder, angle: float) -> None:
    """Turn the body by an angle, or as far towards it as its speed allows."""
    moment = angle * inertia(player, player)
    order(command, p.TURN, 0.0, clamp(moment, p.MAX_MOMENT))


@routine
def kick_strength(player: Typed, ball: Ball) -> float:
    """Return the acceleration that a kick at full power gives the ball where it lies."""
    lost = awkwardness(stance_of(player, ball), player, STANDARD[LATEST])
    return p.MAX_POWER * player.kick_power_rate * (1 - lost)


@kernel
def top_speed(ball: Ball, strength: float, x: float, y: float) -> float:
    """Return the most speed that one kick can give the ball along a unit vector."""
    along, across = rotate(ball.ball_vx, ball.ball_vy, x, -y)
    return clamp(along + math.sqrt(max(0.0, strength**2 - across**2)), p.BALL_SPEED_MAX)


@routine
def kick_to(player: Typed, ball: Ball, command: BodyOrder, vx: float, vy: float) -> None:
    """Kick so that the ball leaves at this velocity, or as near to it as can be."""
    x, y = vx - ball.ball_vx, vy - ball.ball_vy
    power = p.MAX_POWER * min(1.0, length(x, y) / kick_strength(player, ball))
    order(command, p.KICK, power, wrap(direction_of(x, y) - player.body))


@routine
def kick_at(
    player: Typed, ball: Ball, command: BodyOrder, x: float, y: float, speed: float
) -> None:
    """Kick the ball straight at a point, at this speed or the most that is possible."""
    x, y = x - ball.ball_x, y - ball.ball_y
    way = length(x, y) + 1e-9
    speed = max(0.0, min(speed, top_speed(ball, kick_strength(player, ball), x / way, y / way)))
    kick_to(player, ball, command, speed * x / way, speed * y / way)
