"""What each of a player's commands does, before anything moves.

``Chance`` says where a player's random numbers come from, and whether there is noise.
"""

import math
from typing import NamedTuple

import numpy as np

from indoor_soccer_env.jit import kernel
from indoor_soccer_env.kernels.rng import fractions
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import (
    cap,
    clamp,
    direction_of,
    length,
    lesser,
    seen_from,
    unit,
    wrap,
)
from indoor_soccer_env.robocup.model.state import (
    ACTION_SLOT,
    TACKLE_SLOT,
    Ball,
    BodyOrder,
    Motion,
    Runner,
)

Stance = tuple[float, float]
"""The ball's distance from a player, and its angle from the body as a share of 180°."""
Effect = tuple[bool, float, float]
"""Whether the player touched the ball, and the acceleration that it gave it."""


class Chance(NamedTuple):
    """One object's share of a cycle's random numbers."""

    noise: bool
    stream: np.uint64
    slots: int


@kernel
def _step(value: float) -> float:
    """Return 1 from zero on and 0 below, without a branch that the CPU would guess wrong."""
    return 0.5 + math.copysign(0.5, value)


@kernel
def scatter(chance: Chance, slot: int, most: float) -> tuple[float, float]:
    """Return the server's noise: a uniform length up to ``most``, in a uniform direction."""
    share, turn = fractions(chance.stream, chance.slots + slot)
    x, y = unit(360.0 * turn)
    return share * most * x, share * most * y


@kernel
def wobble(chance: Chance) -> float:
    """Return the factor by which noise scales a turn."""
    if not chance.noise:
        return 1.0
    return 1 + p.PLAYER_RAND * (2 * fractions(chance.stream, chance.slots + ACTION_SLOT)[0] - 1)


@kernel
def dash_rate(direction: float, server: int) -> float:
    """Return how much of a forward dash's effect one in this direction has."""
    back_dash_rate = 0.6 if server == 16 else 0.7
    forwards = 1 - (1 - p.SIDE_DASH_RATE) / 90 * abs(direction)
    backwards = p.SIDE_DASH_RATE + (back_dash_rate - p.SIDE_DASH_RATE) * (abs(direction) / 90 - 1)
    return forwards if forwards > backwards else backwards


@kernel
def dash(player: Runner, power: float, direction: float, server: int, chance: Chance) -> None:
    """Accelerate a player, and charge its stamina."""
    power, direction = clamp(power, p.MAX_POWER), np.rint(clamp(direction, 180.0))
    wanted = power
    if power < 0:
        wanted = -2 * power if server == 16 else 0.0
    cost = lesser(wanted, player.stamina + p.EXTRA_STAMINA)
    player.stamina -= lesser(cost, player.stamina)
    if cost <= 0:
        return
    gain = player.effort * p.DASH_POWER_RATE * dash_rate(direction, server)
    x, y = unit(player.body + direction)
    push = gain * (cost if power > 0 else -0.5 * cost)
    if cost < power and server >= 19:
        # The left leg takes its share first, so an exhausted dash turns the body.
        right = min(p.MAX_POWER, 2 * cost * power / (cost + power))
        push = gain * (cost + right) / 2
        swing = gain * (cost - right) * unit(direction)[0] / (2 * p.PLAYER_SIZE)
        player.body = wrap(player.body + math.degrees(swing) * wobble(chance))
    player.player_vx, player.player_vy = cap(
        player.player_vx + push * x, player.player_vy + push * y, p.PLAYER_SPEED_MAX
    )


@kernel
def inertia(vx: float, vy: float) -> float:
    """Return what a turn's moment is divided by at this velocity."""
    return 1 + p.INERTIA_MOMENT * length(vx, vy)


@kernel
def turn(player: Motion, moment: float, chance: Chance) -> None:
    """Turn a player's body."""
    angle = clamp(moment, p.MAX_MOMENT) / inertia(player.player_vx, player.player_vy)
    player.body = wrap(player.body + wobble(chance) * angle)


@kernel
def turned_neck(neck: float, moment: float) -> float:
    """Return the neck's angle from the body after a turn."""
    return clamp(neck + clamp(moment, p.MAX_MOMENT), p.MAX_NECK_ANGLE)


@kernel
def to_ball(player: Motion, ball: Ball) -> tuple[float, float]:
    """Return the vector from a player to the ball."""
    return ball.ball_x - player.player_x, ball.ball_y - player.player_y


@kernel
def stance_at(x: float, y: float, body: float) -> Stance:
    """Return the stance of a player who has the ball at this offset."""
    return length(x, y), abs(wrap(direction_of(x, y) - body)) * (1 / 180)


@kernel
def stance_of(player: Motion, ball: Ball) -> Stance:
    """Return where a player has the ball."""
    x, y = to_ball(player, ball)
    return stance_at(x, y, player.body)


@kernel
def awkwardness(stance: Stance) -> float:
    """Return the share of a kick's power that is lost to where the ball lies."""
    return 0.25 * (stance[1] + (stance[0] - p.TOUCHING) * (1 / p.KICKABLE_MARGIN))


@kernel
def liveliness(ball: Ball) -> float:
    """Return the part of a kick's noise that grows with the ball's speed."""
    return 0.5 + 0.5 * length(ball.ball_vx, ball.ball_vy) / (p.BALL_SPEED_MAX * p.BALL_DECAY)


@kernel
def kick(
    player: Motion, ball: Ball, power: float, direction: float, stance: Stance, chance: Chance
) -> Effect:
    """Return what a kick does to the ball."""
    power, in_reach = clamp(power, p.MAX_POWER), stance[0] <= p.KICKABLE
    push = _step(p.KICKABLE - stance[0]) * power * p.KICK_POWER_RATE * (1 - awkwardness(stance))
    x, y = unit(player.body + clamp(direction, 180.0))
    if chance.noise and in_reach:
        most = p.KICK_RAND * power / p.MAX_POWER * (0.5 + awkwardness(stance) + liveliness(ball))
        dx, dy = scatter(chance, ACTION_SLOT, most)
        return True, push * x + dx, push * y + dy
    return in_reach, push * x, push * y


@kernel
def tackle_risk(player: Motion, ball: Ball) -> float:
    """Return the chance that a tackle fails. Out of reach it is 1 or more."""
    x, y = seen_from(ball.ball_x - player.player_x, ball.ball_y - player.player_y, player.body)
    ahead, aside = x * x * (1 / p.TACKLE_DIST**2), y * y * (1 / p.TACKLE_WIDTH**2)
    return ahead * ahead * ahead + aside * aside * aside + (x <= 0)


@kernel
def tackle(player: Motion, ball: Ball, direction: float, stance: Stance, chance: Chance) -> Effect:
    """Return what a tackle does to the ball. Its success is random even without noise."""
    risk, direction = tackle_risk(player, ball), clamp(direction, 180.0)
    luck = fractions(chance.stream, chance.slots + TACKLE_SLOT)[0] - risk
    succeeds = luck >= 0
    power = p.MAX_POWER * (1 - abs(direction) * (1 / 180))
    push = _step(luck) * power * p.TACKLE_POWER_RATE * (1 - 0.5 * stance[1])
    x, y = unit(player.body + direction)
    if chance.noise and succeeds:
        most = p.KICK_RAND * p.TACKLE_RAND_FACTOR * (1 - risk / 2 + liveliness(ball))
        dx, dy = scatter(chance, ACTION_SLOT, most)
        return True, push * x + dx, push * y + dy
    return succeeds, push * x, push * y


@kernel
def can_catch(player: Motion, ball: Ball, direction: float, server: int) -> bool:
    """Tell whether a catch in this direction reaches the ball."""
    angle = player.body + clamp(direction, 180.0 if server == 16 else 90.0)
    x, y = seen_from(ball.ball_x - player.player_x, ball.ball_y - player.player_y, angle)
    return 0 <= x <= p.CATCHABLE_AREA_L and abs(y) <= p.CATCHABLE_AREA_W / 2


@kernel
def catch(player: Motion, ball: Ball, direction: float, server: int) -> bool:
    """Try a catch. If it succeeds, the goalie steps to the ball and faces it, and both stop."""
    if not can_catch(player, ball, direction, server):
        return False
    player.body = direction_of(ball.ball_x - player.player_x, ball.ball_y - player.player_y)
    x, y = unit(player.body)
    player.player_x, player.player_y = ball.ball_x - p.TOUCHING * x, ball.ball_y - p.TOUCHING * y
    player.player_vx, player.player_vy, ball.ball_vx, ball.ball_vy = 0.0, 0.0, 0.0, 0.0
    return True


@kernel
def obey(
    player: Runner, ball: Ball, command: BodyOrder, stance: Stance, server: int, chance: Chance
) -> Effect:
    """Carry out a command. Only kicks and tackles read the stance."""
    kind = command.kind
    if kind == p.KICK:
        return kick(player, ball, command.power, command.direction, stance, chance)
    if kind == p.DASH:
        dash(player, command.power, command.direction, server, chance)
    elif kind == p.TURN:
        turn(player, command.direction, chance)
    elif kind == p.TACKLE:
        return tackle(player, ball, command.direction, stance, chance)
    elif kind == p.CATCH:
        return catch(player, ball, command.direction, server), 0.0, 0.0
    return False, 0.0, 0.0


@kernel
def stance_for(player: Motion, ball: Ball, command: BodyOrder) -> Stance:
    """Return the stance if the command reads it, which saves most of a dash's time."""
    return stance_of(player, ball) if p.KICK <= command.kind <= p.TACKLE else (0.0, 0.0)
