"""Keeping one player's world model up to date from its view cone."""

import math
from typing import Any

import numpy as np

from indoor_soccer_agents.robocup.perception import particles as filtering
from indoor_soccer_agents.robocup.perception.particles import Particles
from indoor_soccer_agents.robocup.perception.world import (
    NEVER,
    OPPONENTS,
    World,
    read_own,
    rules_for,
)
from indoor_soccer_env.jit import Array, as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, kick, stance_of, to_ball
from indoor_soccer_env.robocup.model.geometry import cap, clamp, length, rotate, seen_from, unit
from indoor_soccer_env.robocup.model.movement import move_ball
from indoor_soccer_env.robocup.observations import inputs as at
from indoor_soccer_env.robocup.observations.landmarks import MOVER_EDGES, true_range
from indoor_soccer_env.robocup.rules.placing import kick_off_spot


@kernel
def _carry_on(world: World, particles: Particles, stream: Any) -> None:
    """Move everything through the last cycle, as far as the model knows it."""
    ax, ay, still = 0.0, 0.0, Chance(False, stream, as_int(0))
    rules = rules_for(world.server)
    if world.kind == p.KICK:
        _, ax, ay = kick(world, world, world, stance_of(world, world), world, rules, still)
    move_ball(world, ax, ay, rules, still)
    filtering.predict(particles, world, world.effort, world, rules, stream)
    world.ball_age += 1
    for slot in range(2 * OPPONENTS):
        world.x[slot] += world.vx[slot]
        world.y[slot] += world.vy[slot]
        # Slower than a player's decay, since one who was running probably goes on.
        world.vx[slot], world.vy[slot] = 0.8 * world.vx[slot], 0.8 * world.vy[slot]
        world.age[slot] += 1


@kernel
def _line_up(world: World, particles: Particles) -> None:
    """At a kick-off, everyone's place is known."""
    for slot in range(2 * OPPONENTS):
        sign, size = (1.0, world.team_size) if slot < OPPONENTS else (-1.0, world.opponents)
        x, y = kick_off_spot(slot % OPPONENTS, size)
        world.x[slot], world.y[slot], world.vx[slot], world.vy[slot] = sign * x, sign * y, 0.0, 0.0
        world.facing_x[slot], world.facing_y[slot], world.age[slot] = sign, 0.0, 0
    for one in particles:
        one.player_x, one.player_y = world.x[world.number], world.y[world.number]
        one.player_vx, one.player_vy, one.body, one.spread = 0.0, 0.0, 0.0, 0.01
    world.ball_x, world.ball_y, world.ball_age, world.is_located = 0.0, 0.0, 0, True


@kernel
def _place(world: World, sighting: Array, x: float, y: float) -> tuple[float, float]:
    """Return the point that fits a sighting and is nearest to where it was expected."""
    least, most = true_range(MOVER_EDGES, np.float64(sighting[at.DISTANCE]))
    cosine, sine = unit(world.body + world.neck + sighting[at.DIRECTION])
    expected = (x - world.player_x) * cosine + (y - world.player_y) * sine
    middle = (least + most) / 2  # The expectation moves it at most 70% of the way to an end.
    way = middle + clamp(0.7 * (expected - middle), 0.35 * (most - least))
    return world.player_x + way * cosine, world.player_y + way * sine


@kernel
def _velocity(world: World, sighting: Array, x: float, y: float) -> tuple[float, float]:
    way = length(x - world.player_x, y - world.player_y)
    away = sighting[at.DISTANCE_CHANGE] * way / max(0.1, sighting[at.DISTANCE])
    around = math.radians(sighting[at.DIRECTION_CHANGE]) * way
    vx, vy = rotate(away, around, *unit(world.body + world.neck + sighting[at.DIRECTION]))
    return vx + world.player_vx, vy + world.player_vy


@kernel
def _should_show(world: World, x: float, y: float, view: float) -> bool:
    ahead, aside = seen_from(x - world.player_x, y - world.player_y, world.body + world.neck)
    return ahead > length(ahead, aside) * unit(30.0 * view - 8)[0]  # Well inside the cone


@kernel
def _see_ball(world: World, sighting: Array, view: float) -> None:
    if sighting[at.DISTANCE] < 0:
        x, y = to_ball(world, world)
        if _should_show(world, world.ball_x, world.ball_y, view) or length(x, y) < 2.5:
            # Within 3 m it would have been sensed outside the cone too.
            world.ball_age = NEVER
        return
    x, y = _place(world, sighting, world.ball_x, world.ball_y)
    dx, dy = x - world.ball_x, y - world.ball_y
    if sighting[at.DETAILED]:
        world.ball_vx, world.ball_vy = _velocity(world, sighting, x, y)
    elif world.ball_age < 5:  # The last sighting is recent enough to give a velocity.
        # A small miss is mostly rounding. A large one means that somebody has kicked it.
        was_kicked = length(dx, dy) > 0.25 + 0.06 * sighting[at.DISTANCE]
        gain = (0.9 if was_kicked else 0.3) / max(1, world.ball_age)
        vx, vy = world.ball_vx + gain * dx, world.ball_vy + gain * dy
        world.ball_vx, world.ball_vy = cap(vx, vy, p.BALL_SPEED_MAX)
    else:
        world.ball_vx, world.ball_vy = 0.0, 0.0
    world.ball_x, world.ball_y, world.ball_age = x, y, 0


@kernel
def _exists(world: World, slot: int) -> bool:
    return slot % OPPONENTS < (world.team_size if slot < OPPONENTS else world.opponents)


@kernel
def _likeliest(world: World, sighting: Array) -> int:
    """Return the slot of the player who is most likely meant, among those not yet seen, or −1."""
    x, y = _place(world, sighting, world.player_x, world.player_y)
    best, least = -1, np.inf
    team = sighting[at.TEAM]  # 1 for a teammate, −1 for an opponent, and 0 if it cannot tell
    for slot in range(OPPONENTS * (team < 0), OPPONENTS * (1 + (team <= 0))):
        if _exists(world, slot) and world.age[slot] and slot != world.number:
            # A player may have strayed by 0.1 m in each cycle since it was seen.
            cost = length(world.x[slot] - x, world.y[slot] - y) - 0.1 * min(world.age[slot], NEVER)
            if cost < least:
                best, least = slot, cost
    return best


@kernel
def _see_players(world: World, rows: Array, view: float) -> None:
    for is_named in (True, False):
        for start in range(0, len(rows), at.PLAYER_SIGHTING):
            sighting = rows[start:]
            if sighting[at.DISTANCE] < 0 or (sighting[at.NUMBER] >= 0) != is_named:
                continue
            slot = int(sighting[at.NUMBER]) + OPPONENTS * (sighting[at.TEAM] < 0)
            slot = slot if is_named else _likeliest(world, sighting)
            if slot >= 0:
                x, y = _place(world, sighting, world.x[slot], world.y[slot])
                world.x[slot], world.y[slot], world.age[slot] = x, y, 0
            if is_named:
                vx, vy = _velocity(world, sighting, x, y)
                world.vx[slot], world.vy[slot] = cap(vx, vy, p.PLAYER_DECAY)
                facing = unit(world.body + world.neck + sighting[at.BODY])
                world.facing_x[slot], world.facing_y[slot] = facing
    for slot in range(2 * OPPONENTS):
        if world.age[slot] and _should_show(world, world.x[slot], world.y[slot], view):
            world.age[slot] += 10  # It is not where it was thought to be.


@kernel
def _guess_referee(world: World) -> None:
    """Work out what the server does not say: who took the restart, and who kicked last."""
    has_kicked = (
        world.kind == p.KICK and world.was_restart and world.mode in (p.PLAY_ON, p.GOAL_KICK)
    )
    is_stopped = world.mode not in (p.PLAY_ON, p.GOAL_KICK)
    # Whoever else had the ball in the last cycle has probably played it.
    mate_had, opponent_had = False, False
    for slot in range(2 * OPPONENTS):
        if world.reach[slot] == 0 and _exists(world, slot) and slot != world.number:
            mate_had, opponent_had = mate_had or slot < OPPONENTS, opponent_had or slot >= OPPONENTS
    is_forgotten = is_stopped or mate_had or opponent_had
    world.took_restart = has_kicked or (world.took_restart and not is_forgotten)
    world.back_pass = (world.back_pass or mate_had or has_kicked) and not (
        is_stopped or opponent_had
    )
    world.was_restart = world.mode != p.PLAY_ON


@routine
def track(world: World, both: Particles, row: Array, stream: Any) -> None:
    """Take in one cycle's observation. ``both`` is the particles, and as many for scratch."""
    particles = both[: len(both) // 2]
    if world.server:  # It is 0 until the first row has been read.
        _carry_on(world, particles, stream)
    read_own(world, row)
    if world.mode == p.KICK_OFF and world.restart_time == 0 and not world.pause:
        _line_up(world, particles)
    if row[at.SAW]:
        seen, luck = row[at.SEEN_LANDMARKS : at.SEEN_BALL], rng.mix(stream)
        world.is_located = filtering.update(both, world.neck, seen, world.is_located, luck)
    world.player_x, world.player_y, world.body = filtering.estimate(particles)
    course = unit(world.body + world.neck + row[at.SPEED + 1])
    world.player_vx, world.player_vy = row[at.SPEED] * course[0], row[at.SPEED] * course[1]
    if row[at.SAW]:
        _see_ball(world, row[at.SEEN_BALL :], at.own_of(row)["view"])
        _see_players(world, row[at.SEEN_PLAYERS : len(row) - at.STATUS], at.own_of(row)["view"])
    if world.mode != p.PLAY_ON and world.mode != p.GOAL_KICK:
        world.ball_vx, world.ball_vy = 0.0, 0.0
    _guess_referee(world)
    me = world.number
    world.x[me], world.y[me], world.age[me] = world.player_x, world.player_y, 0
    world.vx[me], world.vy[me] = world.player_vx, world.player_vy
    world.facing_x[me], world.facing_y[me] = unit(world.body)
