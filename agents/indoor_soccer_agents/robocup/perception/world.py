"""The world model: all that behaviours know, in a frame in which their team attacks +x.

It has the fields of a player, its type and the ball, so the model's kernels take it as any of them.
"""

from typing import Annotated, TypeAlias

import numpy as np

from indoor_soccer_env.jit import Array, inlined, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import kickable, to_ball
from indoor_soccer_env.robocup.model.geometry import length, rotate, unit
from indoor_soccer_env.robocup.model.player_types import copy_type
from indoor_soccer_env.robocup.model.settings import SERVERS, STANDARD, Rules
from indoor_soccer_env.robocup.model.state import BodyOrder, State, Typed
from indoor_soccer_env.robocup.model.state import Order as Order  # For the behaviours
from indoor_soccer_env.robocup.observations import inputs as at
from indoor_soccer_env.robocup.rules.placing import in_penalty_area

OPPONENTS, GOALIE = p.MAX_TEAM_SIZE, 0
"""Teammate n has slot n of the arrays, and opponent n has slot ``OPPONENTS + n``."""
NEVER = 60
"""Cycles beyond which nothing is foreseen, or remembered."""
SETTINGS = ("passing", "learned_dribble", "set_pieces", "old_goalie", "chasing")
Floats: TypeAlias = Annotated[Array, "f8", 2 * OPPONENTS]
Counts: TypeAlias = Annotated[Array, "i8", 2 * OPPONENTS]


class World(BodyOrder, Typed, State):
    """What one player believes. Its ``BodyOrder`` is its last command."""

    # The player's own inputs
    clock: float
    mode: int
    pause: int
    our_restart: int
    restart_time: int
    number: int
    team_size: int
    opponents: int
    server: int
    neck: float
    tackle_ban: int
    catch_ban: int
    is_out_of_play: bool  # Fouled, tackling or sent off
    took_restart: bool  # Under vision, this and the next are the player's own guesses.
    back_pass: bool
    # The team's settings
    vision: bool
    passing: bool
    learned_dribble: bool
    set_pieces: bool
    old_goalie: bool
    chasing: bool
    # Every player, by slot
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    facing_x: Floats
    facing_y: Floats
    age: Counts  # Cycles since each was seen
    ball_age: int
    cycle: int
    was_restart: bool
    is_located: bool
    # What ``foresee`` works out
    reach: Counts  # The cycles that each needs to get the ball
    first_mate: int
    first_opponent: int
    play_x: float
    play_y: float
    offside_x: float
    dribbling: bool  # A wish for the learned dribble, in the command's direction


WORLD = World.dtype


def _sums(decay: float) -> Array:
    return np.append(0, np.cumsum(np.cumprod([1.0] + [decay] * (NEVER - 1))))


ROLLED, COASTED = _sums(p.BALL_DECAY), _sums(p.PLAYER_DECAY)
"""How far the ball and a player go in so many cycles, for each unit of speed."""
RUN = p.MAX_POWER * p.DASH_POWER_RATE * np.cumsum(COASTED)
"""How far so many full dashes carry a player from rest."""
Flight = tuple[float, float, float, float]
"""A ball's position and velocity."""


@inlined
def rules_for(server: int) -> Rules:
    """Return the default rules of a version of the server."""
    return STANDARD[max(0, server - SERVERS[0])]  # type: ignore[no-any-return]


@kernel
def read_own(world: World, row: Array) -> None:
    """Take in what a player knows of itself and of the referee's decisions."""
    own = at.own_of(row)
    world.clock, world.mode, world.our_restart = own.clock, int(own.mode), int(own.our_restart)
    world.restart_time, world.server = int(own.restart_time), int(own.server)
    world.team_size, world.opponents = int(own.team_size), int(own.opponents)
    world.stamina, world.effort, world.recovery = own.stamina, own.effort, own.recovery
    world.capacity, world.neck, world.number = own.capacity, own.neck, int(own.number)
    world.tackle_ban, world.catch_ban = int(own.tackle_ban), int(own.catch_ban)
    world.is_out_of_play = world.tackle_ban > 0
    copy_type(rules_for(world.server), world)
    if at.has_status(row, world.team_size + world.opponents):
        status = at.status_of(row)
        world.pause = int(status.pause)
        world.is_out_of_play |= status.foul_ban > 0 or status.cards > 1
        world.player_decay, world.inertia_moment = status.player_decay, status.inertia_moment
        world.dash_power_rate, world.effort_max = status.dash_power_rate, status.effort_max
        world.kickable_margin = status.kickable_margin
        world.catchable_area_l_stretch = status.catchable_area_l_stretch


@routine
def read_state(world: World, row: Array) -> None:
    """Take in the ball and all players from the full state."""
    read_own(world, row)
    world.ball_x, world.ball_y = row[at.STATE_BALL], row[at.STATE_BALL + 1]
    world.ball_vx, world.ball_vy = row[at.STATE_BALL + 2], row[at.STATE_BALL + 3]
    for index in range(world.team_size + world.opponents):
        slot = index + (OPPONENTS - world.team_size) * (index >= world.team_size)
        own = row[at.STATE_PLAYERS + at.PLAYER_STATE * index :]
        world.x[slot], world.y[slot] = own[0], own[1]
        world.vx[slot], world.vy[slot] = own[2], own[3]
        world.facing_x[slot], world.facing_y[slot] = unit(np.float64(own[4]))


@kernel
def become(world: World, row: Array) -> None:
    """Turn a team's model of the full state into that of one of its players."""
    read_own(world, row)
    world.took_restart, world.back_pass = row[at.TOOK_RESTART] > 0, row[at.BACK_PASS] > 0
    own = row[at.STATE_PLAYERS + at.PLAYER_STATE * world.number :]
    world.player_x, world.player_y, world.body = own[0], own[1], own[4]
    world.player_vx, world.player_vy = own[2], own[3]


@kernel
def flight_of(world: World) -> Flight:
    """Return the ball's position and velocity."""
    return world.ball_x, world.ball_y, world.ball_vx, world.ball_vy


@kernel
def after(flight: Flight, cycles: int) -> tuple[float, float]:
    """Return where a ball is after so many cycles."""
    return flight[0] + flight[2] * ROLLED[cycles], flight[1] + flight[3] * ROLLED[cycles]


@kernel
def shortfall(world: World, slot: int, flight: Flight, cycles: int) -> float:
    """Return the metres by which a player misses having the ball after so many cycles."""
    x, y = after(flight, cycles)
    x -= world.x[slot] + world.vx[slot] * COASTED[cycles]
    y -= world.y[slot] + world.vy[slot] * COASTED[cycles]
    ahead, aside = rotate(x, y, world.facing_x[slot], -world.facing_y[slot])
    run = RUN[cycles]
    # It need not turn within a corridor of 0.7 m, which widens by 15% of the way.
    if cycles and (ahead < 0 or abs(aside) > 0.7 + 0.15 * ahead):
        run = max(RUN[cycles - 1], p.SIDE_DASH_RATE * run)  # It turns first, or dashes sideways.
    return float(length(x, y) - run - (p.KICKABLE - 0.1 * (cycles > 0)))  # 0.1 m for noise


@routine
def cycles_to(world: World, slot: int, flight: Flight, limit: int) -> int:
    """Return how many cycles a player needs to reach a ball, or the limit."""
    # No gap closes faster than the ball's speed and a player's, so those cycles are skipped.
    cycles, closing = 0, 1 / (1.1 + length(flight[2], flight[3]))
    while cycles < limit:
        gap = shortfall(world, slot, flight, cycles)
        if gap <= 0:
            return cycles
        cycles += max(1, int(gap * closing))
    return limit


@kernel
def is_goalie(world: World, number: int) -> bool:
    """Tell whether a teammate keeps goal. A lone player does while it and the ball are near."""
    is_at_home = world.x[GOALIE] < -p.PENALTY_X and world.ball_x < -10  # Well in its half
    return bool(number == GOALIE and (world.team_size > 1 or is_at_home))


@routine
def foresee(world: World, barred: int) -> None:
    """Work out who gets to the ball first and where, and the offside line.

    ``barred`` is a teammate who must not touch the ball again, or −1.
    """
    flight, ours, theirs = flight_of(world), np.inf, np.inf
    deepest, line = -np.inf, -np.inf
    world.first_opponent, world.reach[OPPONENTS] = OPPONENTS, NEVER  # If there is none
    for slot in range(OPPONENTS, OPPONENTS + world.opponents):
        is_known = world.age[slot] < NEVER
        world.reach[slot] = cycles_to(world, slot, flight, NEVER) if is_known else NEVER
        if world.reach[slot] < theirs:
            world.first_opponent, theirs = slot, world.reach[slot]
        deepest, line = max(deepest, world.x[slot]), max(line, min(deepest, world.x[slot]))
    world.offside_x, world.first_mate = max(0.0, world.ball_x, line), -1
    for slot in range(world.team_size):
        cycles = world.reach[slot] = cycles_to(world, slot, flight, NEVER)
        x, y = after(flight, cycles)
        # Distance settles ties, and an old sighting is not relied on.
        time = cycles + world.age[slot] / 4 + 0.01 * length(x - world.x[slot], y - world.y[slot])
        # The goalie comes out only for a ball that it gets first, 1 m inside its area.
        is_safe = cycles + 1 < theirs and in_penalty_area(x, y, -1.0, -1.0)
        if time < ours and slot != barred and (is_safe or not is_goalie(world, slot)):
            world.first_mate, ours = slot, time
    world.play_x, world.play_y = after(flight, int(min(ours, theirs, NEVER)))


@kernel
def can_kick(world: World) -> bool:
    """Tell whether the ball is surely within kicking range."""
    x, y = to_ball(world, world)
    # The margin covers the rounding of a sighting, or of float32. An old sighting is no use.
    reach = kickable(world, rules_for(world.server)) - (0.06 if world.vision else 1e-4)
    return length(x, y) <= reach and world.ball_age < 3


@kernel
def is_ours(world: World) -> bool:
    """Tell whether a teammate gets to the ball before any opponent."""
    mate = world.first_mate
    return bool(mate >= 0 and world.reach[mate] <= world.reach[world.first_opponent])


@routine
def room_at(world: World, x: float, y: float) -> float:
    """Return the distance from a point to the nearest opponent."""
    least = 1e4
    for slot in range(OPPONENTS, OPPONENTS + world.opponents):
        if world.age[slot] < NEVER:
            least = min(least, (world.x[slot] - x) ** 2 + (world.y[slot] - y) ** 2)
    return float(np.sqrt(least))
