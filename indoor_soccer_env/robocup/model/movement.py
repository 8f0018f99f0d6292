"""What happens after the commands: movement, goal posts, collisions and recovery."""

import math
from typing import Any

from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.kernels.compiler_hints import rarely
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.kernels.rng import fractions
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, scatter
from indoor_soccer_env.robocup.model.geometry import cap, length, lesser, unit
from indoor_soccer_env.robocup.model.state import (
    BALL_SLOT,
    CONTACT_SLOT,
    MOVE_SLOT,
    PLAYER_SLOTS,
    Athlete,
    Ball,
    Contact,
    Motion,
)

Course = tuple[float, float, float, float]
"""A position and a velocity."""
_REBOUND = -0.1
_PASSES = 10


@kernel
def travel(motion: Course, size: float, rand: float, chance: Chance, slot: int) -> Course:
    """Return the position and the velocity after one cycle's flight, before decay."""
    x, y, vx, vy = motion
    if chance.noise:
        dx, dy = scatter(chance, slot, rand * length(vx, vy))
        vx, vy = vx + dx, vy + dy
    if rarely(abs(x) + abs(vx) > p.POST_X - p.POST_RADIUS - size):
        return _pass_posts(x, y, vx, vy, p.POST_RADIUS + size)
    return x + vx, y + vy, vx, vy


@routine
def _pass_posts(x: float, y: float, vx: float, vy: float, radius: float) -> Course:
    post_x, post_y = math.copysign(p.POST_X, x + vx / 2), math.copysign(p.POST_Y, y + vy / 2)
    dx, dy = x - post_x, y - post_y
    gap = length(dx, dy)
    if gap < radius:  # A collision has left it inside the post.
        dx, dy = (dx * radius / gap, dy * radius / gap) if gap else (radius, 0.0)
        x, y = post_x + dx, post_y + dy
    closing, squared = -(dx * vx + dy * vy), vx * vx + vy * vy
    room = closing * closing - squared * (dx * dx + dy * dy - radius * radius)
    share = (closing - math.sqrt(room)) / squared if closing > 0 and room > 0 else math.inf
    if share > 1:
        return x + vx, y + vy, vx, vy
    dx, dy = dx + share * vx, dy + share * vy
    along = 2 * (dx * vx + dy * vy) / (radius * radius)
    vx, vy = vx - along * dx, vy - along * dy
    return post_x + dx + (1 - share) * vx, post_y + dy + (1 - share) * vy, vx, vy


@kernel
def move_player(player: Motion, chance: Chance) -> None:
    """Move a player for one cycle."""
    motion = player.player_x, player.player_y, player.player_vx, player.player_vy
    x, y, vx, vy = travel(motion, p.PLAYER_SIZE, p.PLAYER_RAND, chance, MOVE_SLOT)
    player.player_x, player.player_y = x, y
    player.player_vx, player.player_vy = p.PLAYER_DECAY * vx, p.PLAYER_DECAY * vy


@kernel
def move_ball(ball: Ball, ax: float, ay: float, chance: Chance) -> None:
    """Move the ball for one cycle, under the sum of all kicks and tackles."""
    ax, ay = cap(ax, ay, p.BALL_ACCEL_MAX)
    vx, vy = ball.ball_vx + ax, ball.ball_vy + ay
    if vx * vx + vy * vy > p.BALL_SPEED_MAX**2 and (ax != 0 or ay != 0):
        vx, vy = cap(vx, vy, p.BALL_SPEED_MAX)
    motion = ball.ball_x, ball.ball_y, vx, vy
    ball.ball_x, ball.ball_y, vx, vy = travel(motion, p.BALL_SIZE, p.BALL_RAND, chance, BALL_SLOT)
    ball.ball_vx, ball.ball_vy = p.BALL_DECAY * vx, p.BALL_DECAY * vy


@kernel
def parting(dx: float, dy: float, apart: float, chance: Chance) -> tuple[float, float]:
    """Return how far an object moves from one that overlaps it from (−dx, −dy) away.

    The other moves as far the other way.
    """
    gap = length(dx, dy)
    if gap:
        share = (apart / 2 + 1e-10) / gap - 0.5
        return share * dx, share * dy
    x, y = unit(360.0 * fractions(chance.stream, chance.slots + CONTACT_SLOT)[0])
    return (apart / 2 + 1e-10) * x, (apart / 2 + 1e-10) * y


@kernel
def rebound_player(player: Motion) -> None:
    """Take a player's speed after a collision."""
    player.player_vx, player.player_vy = _REBOUND * player.player_vx, _REBOUND * player.player_vy


@kernel
def rebound_ball(ball: Ball) -> None:
    """Take the ball's speed after a collision."""
    ball.ball_vx, ball.ball_vy = _REBOUND * ball.ball_vx, _REBOUND * ball.ball_vy


@kernel
def overlaps_ball(player: Motion, ball: Ball) -> bool:
    """Tell whether a player and the ball collide."""
    dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
    return dx * dx + dy * dy < p.TOUCHING**2


@kernel
def collide_one(player: Motion, ball: Ball, chance: Chance) -> None:
    """Resolve the collision of a lone player with the ball, which takes a single pass."""
    if overlaps_ball(player, ball):
        dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
        x, y = parting(dx, dy, p.TOUCHING, chance)
        player.player_x, player.player_y = player.player_x + x, player.player_y + y
        ball.ball_x, ball.ball_y = ball.ball_x - x, ball.ball_y - y
        rebound_player(player)
        rebound_ball(ball)


@kernel
def _propose(contact: Contact, x: float, y: float) -> None:
    contact.x, contact.y = contact.x + x, contact.y + y
    contact.count, contact.hit = contact.count + 1, True


@routine
def collide(
    players: Records[Motion],
    ball: Ball,
    contacts: Records[Contact],
    holder: int,
    is_dead: bool,
    stream: Any,
) -> None:
    """Resolve all collisions. ``contacts`` has an entry for each player, and then the ball's.

    The ball does not collide with its ``holder``, and nobody moves it while it ``is_dead``.
    """
    total = len(players)
    for contact in contacts:
        contact.hit, contact.hit_ball = False, False
    for _ in range(_PASSES):
        for contact in contacts:
            contact.x, contact.y, contact.count = 0.0, 0.0, 0
        overlaps = False
        for one in range(total):
            player, chance = players[one], Chance(True, stream, PLAYER_SLOTS * one)
            if overlaps_ball(player, ball) and one != holder:
                dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
                x, y = parting(dx, dy, p.TOUCHING, chance)
                _propose(contacts[one], x + is_dead * x, y + is_dead * y)
                if not is_dead:
                    _propose(contacts[total], -x, -y)
                overlaps = contacts[one].hit_ball = True
            for other in range(one):
                dx = player.player_x - players[other].player_x
                dy = player.player_y - players[other].player_y
                if dx * dx + dy * dy < (2 * p.PLAYER_SIZE) ** 2:
                    x, y = parting(dx, dy, 2 * p.PLAYER_SIZE, chance)
                    _propose(contacts[one], x, y)
                    _propose(contacts[other], -x, -y)
                    overlaps = True
        if not overlaps:
            break
        for one in range(total):
            players[one].player_x += contacts[one].x / max(1, contacts[one].count)
            players[one].player_y += contacts[one].y / max(1, contacts[one].count)
        ball.ball_x += contacts[total].x / max(1, contacts[total].count)
        ball.ball_y += contacts[total].y / max(1, contacts[total].count)
    for one in range(total):
        if contacts[one].hit:
            rebound_player(players[one])
    if contacts[total].hit:
        rebound_ball(ball)


@kernel
def recover(player: Athlete) -> None:
    """Update a player's stamina at the end of a cycle."""
    if player.stamina <= p.TIRED:
        player.recovery = max(p.RECOVER_MIN, player.recovery - p.RECOVER_DEC)
        player.effort = max(p.EFFORT_MIN, player.effort - p.EFFORT_DEC)
    elif player.stamina >= p.RESTED:
        player.effort = lesser(1.0, player.effort + p.EFFORT_INC)
    gain = lesser(player.recovery * p.STAMINA_INC_MAX, p.STAMINA_MAX - player.stamina)
    gain = lesser(gain, player.capacity)
    player.stamina, player.capacity = player.stamina + gain, player.capacity - gain
