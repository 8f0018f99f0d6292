"""What happens after the commands: movement, goal posts, collisions and recovery."""

import math
from typing import Any

from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.kernels.compiler_hints import rarely
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.kernels.rng import fractions
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, scatter, touching
from indoor_soccer_env.robocup.model.geometry import cap, length, lesser, unit
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules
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
def move_player(player: Motion, build: PlayerType, rules: Rules, chance: Chance) -> None:
    """Move a player for one cycle."""
    motion = player.player_x, player.player_y, player.player_vx, player.player_vy
    x, y, vx, vy = travel(motion, build.player_size, rules.player_rand, chance, MOVE_SLOT)
    player.player_x, player.player_y = x, y
    player.player_vx, player.player_vy = build.player_decay * vx, build.player_decay * vy


@kernel
def move_ball(ball: Ball, ax: float, ay: float, rules: Rules, chance: Chance) -> None:
    """Move the ball for one cycle, under the sum of all kicks and tackles."""
    ax, ay = cap(ax, ay, rules.ball_accel_max)
    vx, vy = ball.ball_vx + ax, ball.ball_vy + ay
    if vx * vx + vy * vy > rules.ball_speed_max * rules.ball_speed_max and (ax != 0 or ay != 0):
        vx, vy = cap(vx, vy, rules.ball_speed_max)
    motion = ball.ball_x, ball.ball_y, vx, vy
    ball.ball_x, ball.ball_y, vx, vy = travel(
        motion, rules.ball_size, rules.ball_rand, chance, BALL_SLOT
    )
    ball.ball_vx, ball.ball_vy = rules.ball_decay * vx, rules.ball_decay * vy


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
def overlaps_ball(player: Motion, ball: Ball, apart: float) -> bool:
    """Tell whether a player and the ball are less than so far apart."""
    dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
    return dx * dx + dy * dy < apart * abs(apart)


@kernel
def collide_one(
    player: Motion, ball: Ball, build: PlayerType, rules: Rules, chance: Chance
) -> None:
    """Resolve the collision of a lone player with the ball, which takes a single pass."""
    if overlaps_ball(player, ball, touching(build, rules)):
        dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
        x, y = parting(dx, dy, touching(build, rules), chance)
        player.player_x, player.player_y = player.player_x + x, player.player_y + y
        ball.ball_x, ball.ball_y = ball.ball_x - x, ball.ball_y - y
        rebound_player(player)
        rebound_ball(ball)


@kernel
def _propose(contact: Contact, x: float, y: float) -> None:
    contact.x, contact.y, contact.count = contact.x + x, contact.y + y, contact.count + 1


@routine
def collide(
    players: Records[Motion],
    ball: Ball,
    contacts: Records[Contact],
    holder: int,
    is_dead: bool,
    stream: Any,
) -> None:
    """Resolve all collisions. ``contacts`` has the radius of each player, and then the ball's.

    The ball does not collide with its ``holder``. While it ``is_dead`` nobody shifts it, but a
    moving one still rebounds.
    """
    total, ball_was_hit = len(players), False
    for contact in contacts:
        contact.ball_hits, contact.hit_player = 0, False
    for _ in range(_PASSES):
        for contact in contacts:
            contact.x, contact.y, contact.count = 0.0, 0.0, 0
        overlaps = False
        for one in range(total):
            player, chance = players[one], Chance(True, stream, PLAYER_SLOTS * one)
            size = contacts[one].radius
            if overlaps_ball(player, ball, size + contacts[total].radius) and one != holder:
                dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
                x, y = parting(dx, dy, size + contacts[total].radius, chance)
                _propose(contacts[one], x + is_dead * x, y + is_dead * y)
                if not is_dead:
                    _propose(contacts[total], -x, -y)
                contacts[one].ball_hits += 1
                overlaps = ball_was_hit = True
            for other in range(one):
                dx, apart = player.player_x - players[other].player_x, size + contacts[other].radius
                dy = player.player_y - players[other].player_y
                if rarely(dx * dx + dy * dy < apart * abs(apart)):
                    x, y = parting(dx, dy, apart, chance)
                    _propose(contacts[one], x, y)
                    _propose(contacts[other], -x, -y)
                    overlaps = contacts[one].hit_player = contacts[other].hit_player = True
        if not overlaps:
            break
        for one in range(total):
            players[one].player_x += contacts[one].x / max(1, contacts[one].count)
            players[one].player_y += contacts[one].y / max(1, contacts[one].count)
        ball.ball_x += contacts[total].x / max(1, contacts[total].count)
        ball.ball_y += contacts[total].y / max(1, contacts[total].count)
    for one in range(total):
        if contacts[one].ball_hits or contacts[one].hit_player:
            rebound_player(players[one])
    if ball_was_hit and (ball.ball_vx or ball.ball_vy or not is_dead):
        rebound_ball(ball)


@kernel
def recover(player: Athlete, build: PlayerType, rules: Rules) -> None:
    """Update a player's stamina at the end of a cycle."""
    if player.stamina <= rules.recover_dec_thr * rules.stamina_max:
        player.recovery = max(rules.recover_min, player.recovery - rules.recover_dec)
    if player.stamina <= rules.effort_dec_thr * rules.stamina_max:
        player.effort = max(build.effort_min, player.effort - rules.effort_dec)
    elif player.stamina >= rules.effort_inc_thr * rules.stamina_max:
        player.effort = lesser(build.effort_max, player.effort + rules.effort_inc)
    gain = lesser(player.recovery * build.stamina_inc_max, rules.stamina_max - player.stamina)
    if rules.stamina_capacity >= 0:
        gain = lesser(gain, player.capacity)
        player.capacity -= gain
    player.stamina += gain
