"""What each of a player's commands does, before anything moves.

``build`` is the player's type. ``Chance`` says where a player's random numbers come from, and
whether there is noise.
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
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules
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
def between(stream: np.uint64, slot: int, low: float, high: float) -> float:
    """Return a uniform draw."""
    return low + (high - low) * fractions(stream, slot)[0]


@kernel
def wobble(rules: Rules, chance: Chance) -> float:
    """Return the factor by which noise scales a turn."""
    if not chance.noise:
        return 1.0
    return 1 + rules.player_rand * (2 * fractions(chance.stream, chance.slots + ACTION_SLOT)[0] - 1)


@kernel
def dash_rate(direction: float, rules: Rules) -> float:
    """Return how much of a forward dash's effect one in this direction has."""
    angle, side = abs(direction), rules.side_dash_rate
    forwards = 1 - (1 - side) / 90 * angle
    backwards = side + (rules.back_dash_rate - side) * (angle / 90 - 1)
    return backwards if angle >= 90 else forwards


@kernel
def dash(
    player: Runner, power: float, direction: float, build: PlayerType, rules: Rules, chance: Chance
) -> None:
    """Accelerate a player, and charge its stamina."""
    power, direction = lesser(power, rules.max_dash_power), clamp(direction, 180.0)
    if rules.dash_angle_step > 0:
        direction = rules.dash_angle_step * np.rint(direction / rules.dash_angle_step)
    wanted = power
    if power < 0:
        wanted = 2 * lesser(-power, -rules.min_dash_power)
    cost = lesser(wanted, player.stamina + build.extra_stamina)
    if cost <= 0:
        return
    player.stamina -= lesser(cost, player.stamina)
    gain = player.effort * build.dash_power_rate * dash_rate(direction, rules)
    x, y = unit(player.body + direction)
    push = gain * (cost if power > 0 else -0.5 * cost)
    if cost < power and rules.server >= 19:
        # The left leg takes its share first, so an exhausted dash turns the body.
        right = min(rules.max_dash_power, 2 * cost * power / (cost + power))
        push = gain * (cost + right) / 2
        swing = gain * (cost - right) * unit(direction)[0] / (2 * build.player_size)
        player.body = wrap(player.body + math.degrees(swing) * wobble(rules, chance))
    push = clamp(push, rules.player_accel_max)
    player.player_vx, player.player_vy = cap(
        player.player_vx + push * x, player.player_vy + push * y, build.player_speed_max
    )


@kernel
def inertia(player: Motion, build: PlayerType) -> float:
    """Return what a turn's moment is divided by at the player's speed."""
    return 1 + build.inertia_moment * length(player.player_vx, player.player_vy)


@kernel
def turn(player: Motion, moment: float, build: PlayerType, rules: Rules, chance: Chance) -> None:
    """Turn a player's body."""
    angle = clamp(moment, rules.maxmoment) / inertia(player, build)
    player.body = wrap(player.body + wobble(rules, chance) * angle)


@kernel
def turned_neck(neck: float, moment: float, rules: Rules) -> float:
    """Return the neck's angle from the body after a turn."""
    return clamp(neck + clamp(moment, rules.maxneckmoment), rules.maxneckang)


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
def touching(build: PlayerType, rules: Rules) -> float:
    """Return the distance between the centres of a player and a ball that touch."""
    return build.player_size + rules.ball_size


@kernel
def kickable(build: PlayerType, rules: Rules) -> float:
    """Return the distance up to which a player can kick the ball."""
    return touching(build, rules) + build.kickable_margin


@kernel
def is_within(player: Motion, ball: Ball, distance: float) -> bool:
    """Tell whether the ball is at most so far from a player."""
    x, y = to_ball(player, ball)
    return x * x + y * y <= distance * distance


@kernel
def awkwardness(stance: Stance, build: PlayerType, rules: Rules) -> float:
    """Return the share of a kick's power that is lost to where the ball lies."""
    return 0.25 * (stance[1] + (stance[0] - touching(build, rules)) * (1 / build.kickable_margin))


@kernel
def liveliness(ball: Ball, rules: Rules) -> float:
    """Return the part of a kick's noise that grows with the ball's speed."""
    fastest = rules.ball_speed_max * rules.ball_decay
    return 0.5 + 0.5 * length(ball.ball_vx, ball.ball_vy) / fastest


@kernel
def kick(
    player: Motion,
    ball: Ball,
    command: BodyOrder,
    stance: Stance,
    build: PlayerType,
    rules: Rules,
    chance: Chance,
) -> Effect:
    """Return what a kick does to the ball."""
    power, spare = clamp(command.power, rules.maxpower), kickable(build, rules) - stance[0]
    lost = awkwardness(stance, build, rules)
    push = _step(spare) * power * build.kick_power_rate * (1 - lost)
    x, y = unit(player.body + clamp(command.direction, rules.maxmoment))
    if chance.noise and spare >= 0:
        most = build.kick_rand * power / rules.maxpower * (0.5 + lost + liveliness(ball, rules))
        dx, dy = scatter(chance, ACTION_SLOT, most)
        return True, push * x + dx, push * y + dy
    return spare >= 0, push * x, push * y


@kernel
def _root_power(squared: float, exponent: int) -> float:
    """Raise a square's root to a power. The C library's would round differently on each CPU."""
    result = math.sqrt(squared) if exponent & 1 else 1.0
    for _ in range(exponent >> 1):
        result *= squared
    return result


@kernel
def tackle_risk(player: Motion, ball: Ball, rules: Rules, exponent: int) -> float:
    """Return the chance that a tackle fails. Out of reach it is 1 or more."""
    x, y = seen_from(ball.ball_x - player.player_x, ball.ball_y - player.player_y, player.body)
    reaches_back = rules.tackle_back_dist > 0
    depth, width = rules.tackle_dist, rules.tackle_width
    if reaches_back and x <= 0:
        depth = rules.tackle_back_dist
    ahead, aside = x * x * (1 / (depth * depth)), y * y * (1 / (width * width))
    is_behind = (x <= 0) & (not reaches_back)
    return _root_power(ahead, exponent) + _root_power(aside, exponent) + is_behind


@kernel
def tackle(
    player: Motion,
    ball: Ball,
    direction: float,
    stance: Stance,
    risk: float,
    build: PlayerType,
    rules: Rules,
    chance: Chance,
) -> Effect:
    """Return what a tackle does to the ball. Its success is random even without noise."""
    direction, least = clamp(direction, rules.maxmoment), rules.max_back_tackle_power
    luck = fractions(chance.stream, chance.slots + TACKLE_SLOT)[0] - risk
    succeeds = luck >= 0
    power = least + (rules.max_tackle_power - least) * (1 - abs(direction) * (1 / 180))
    push = _step(luck) * power * rules.tackle_power_rate * (1 - 0.5 * stance[1])
    x, y = unit(player.body + direction)
    if chance.noise and succeeds:
        most = build.kick_rand * rules.tackle_rand_factor * (1 - risk / 2 + liveliness(ball, rules))
        dx, dy = scatter(chance, ACTION_SLOT, most)
        return True, push * x + dx, push * y + dy
    return succeeds, push * x, push * y


@kernel
def catch_chance(
    player: Motion, ball: Ball, direction: float, build: PlayerType, rules: Rules
) -> float:
    """Return the chance that a catch in this direction holds the ball, or −1 if it is out of reach.

    A type whose reach is stretched pays with a stretch on either side of the usual reach, along
    which its hands grow unsure.
    """
    angle = player.body + clamp(direction, rules.max_catch_angle)
    x, y = seen_from(ball.ball_x - player.player_x, ball.ball_y - player.player_y, angle)
    stretch = rules.catchable_area_l * (build.catchable_area_l_stretch - 1)
    sure, furthest = rules.catchable_area_l - stretch, rules.catchable_area_l + stretch
    if not (0 <= x <= furthest and abs(y) <= rules.catchable_area_w / 2):
        return -1.0
    return rules.catch_probability * (1.0 if x <= sure else (furthest - x) / (furthest - sure))


@kernel
def catch(
    player: Motion, ball: Ball, direction: float, build: PlayerType, rules: Rules, chance: Chance
) -> Effect:
    """Try a catch, and tell whether the goalie holds the ball.

    If so, it steps to the ball and faces it, and both stop. A ball that it reaches and cannot hold
    bounces off its hands.
    """
    odds = catch_chance(player, ball, direction, build, rules)
    if odds < 0:
        return False, 0.0, 0.0
    if fractions(chance.stream, chance.slots + TACKLE_SLOT)[0] >= odds:
        x, y = unit(player.body + clamp(direction, rules.max_catch_angle))
        push = -2 * (ball.ball_vx * x + ball.ball_vy * y)
        return False, push * x, push * y
    player.body = direction_of(ball.ball_x - player.player_x, ball.ball_y - player.player_y)
    (x, y), apart = unit(player.body), touching(build, rules)
    player.player_x, player.player_y = ball.ball_x - apart * x, ball.ball_y - apart * y
    player.player_vx, player.player_vy, ball.ball_vx, ball.ball_vy = 0.0, 0.0, 0.0, 0.0
    return True, 0.0, 0.0


@kernel
def obey(
    player: Runner,
    ball: Ball,
    command: BodyOrder,
    stance: Stance,
    build: PlayerType,
    rules: Rules,
    chance: Chance,
) -> Effect:
    """Carry out a command where there is no referee. Only kicks and tackles read the stance."""
    kind = command.kind
    if kind == p.KICK:
        return kick(player, ball, command, stance, build, rules, chance)
    if kind == p.DASH:
        dash(player, command.power, command.direction, build, rules, chance)
    elif kind == p.TURN:
        turn(player, command.direction, build, rules, chance)
    elif is_tackle(kind):
        risk = tackle_risk(player, ball, rules, rules.tackle_exponent)
        return tackle(player, ball, command.direction, stance, risk, build, rules, chance)
    elif kind == p.CATCH:
        return catch(player, ball, command.direction, build, rules, chance)
    return False, 0.0, 0.0


@kernel
def is_tackle(kind: int) -> bool:
    """Tell whether a kind of command is a tackle, fair or foul."""
    return (kind == p.TACKLE) | (kind == p.FOUL)


@kernel
def reads_stance(kind: int) -> bool:
    """Tell whether a kind of command depends on where the ball lies."""
    return (kind == p.KICK) | is_tackle(kind)


@kernel
def stance_for(player: Motion, ball: Ball, command: BodyOrder) -> Stance:
    """Return the stance if the command reads it, which saves most of a dash's time."""
    return stance_of(player, ball) if reads_stance(command.kind) else (0.0, 0.0)
