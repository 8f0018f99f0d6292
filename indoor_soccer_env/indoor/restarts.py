"""How play starts: at first, after a goal, and after a stall."""

import math

import numpy as np

from indoor_soccer_env.core.statistics import LOOK_EVERY
from indoor_soccer_env.indoor.ball import hold, stop_ball
from indoor_soccer_env.indoor.space import clamp, within
from indoor_soccer_env.indoor.state import (
    DROP_SLOT,
    FAR_AWAY,
    HEADING_X,
    HEADING_Y,
    LONG_AGO,
    MAX_WIDTH,
    NOBODY,
    ZERO,
    Match,
    Setup,
    X,
    Y,
)
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.elementary import cos, sin
from indoor_soccer_env.kernels.lanes import (
    LANES,
    first_lane,
    load,
    splat,
    store,
)
from indoor_soccer_env.kernels.rng import advanced, random_bits, signed_uniform


@kernel
def kick_off(setup: Setup, match: Match, players: Array, slot: int) -> None:
    """Return the players and the ball to their starting spots; random ones come from ``slot``."""
    for row in range(4):
        for lane in range(0, players.shape[1], LANES):
            store(players, row, lane, load(setup.kick_off, row, lane))
    match.ball_x, match.ball_y, match.holder = ZERO, ZERO, NOBODY
    match.won_at, match.stalled, match.spot_x = LONG_AGO, 0, FAR_AWAY
    stop_ball(match)
    if setup.random_starts:
        scatter(setup, match, players, random_bits(match.stream, slot))
    elif setup.start_spread > 0:
        spread_out(setup, match, players, random_bits(match.stream, slot))
    if setup.first_holder != NOBODY:
        hold(match, players, as_int(setup.first_holder))


@kernel
def spread_out(setup: Setup, match: Match, players: Array, stream: np.uint64) -> None:
    """Move each player a random way from its spot, unless that would be onto another.

    At a kick-off, the ball moves along the halfway line too, and away's players mirror home's in
    that line, so that neither side starts ahead.
    """
    if setup.is_kick_off:
        match.ball_y = on_halfway_line(setup, stream, as_int(2 * MAX_WIDTH))
    for player in range(setup.total):
        is_twin = setup.is_kick_off and player >= setup.home
        slot, side = 2 * (player - setup.home * is_twin), np.float32(1 - 2 * is_twin)
        x = players[X, player] + side * setup.start_spread * signed_uniform(stream, slot)
        y = players[Y, player] + setup.start_spread * signed_uniform(stream, slot + 1)
        x = clamp(x, setup.half_length - setup.player_radius)
        y = clamp(y, setup.half_width - setup.player_radius)
        if not within(players, x, y, setup.collision_distance) & ~(1 << player):
            players[X, player], players[Y, player] = x, y


@kernel
def scatter(setup: Setup, match: Match, players: Array, stream: np.uint64) -> None:
    """Put the players and the ball on uniformly random free spots, facing anywhere."""
    reach_x, reach_y = (
        setup.half_length - setup.player_radius,
        setup.half_width - setup.player_radius,
    )
    player = 0
    while player <= setup.total:
        stream = advanced(stream)
        x, y = signed_uniform(stream, 0) * reach_x, signed_uniform(stream, 1) * reach_y
        if player == setup.total:
            match.ball_x, match.ball_y = x, y
        elif within(players, x, y, setup.collision_distance) & ((1 << player) - 1):
            continue
        else:
            angle = splat(signed_uniform(stream, 2)) * math.pi
            along, across = first_lane(cos(angle)), first_lane(sin(angle))
            length = np.sqrt(along * along + across * across)
            players[X, player], players[Y, player] = x, y
            players[HEADING_X, player], players[HEADING_Y, player] = along / length, across / length
        player += 1


@kernel
def end_any_stall(setup: Setup, match: Match, players: Array) -> bool:
    """Drop a ball that has stayed too long on one spot, and tell whether it has."""
    dx, dy, radius = match.ball_x - match.spot_x, match.ball_y - match.spot_y, 6 * setup.reach
    is_attended = within(players, match.ball_x, match.ball_y, setup.reach + setup.reach) != 0
    if not (is_attended and dx * dx + dy * dy < radius * radius):
        match.stalled, match.spot_x, match.spot_y = 0, match.ball_x, match.ball_y
        return False
    match.stalled += LOOK_EVERY
    if match.stalled < setup.stall_ticks:
        return False
    match.ball_x, match.ball_y = ZERO, on_halfway_line(setup, match.stream, as_int(DROP_SLOT))
    match.holder, match.stalled = NOBODY, 0
    stop_ball(match)
    return True


@kernel
def on_halfway_line(setup: Setup, stream: np.uint64, slot: int) -> np.float32:
    """Draw a y for the ball, among all those that a player can stand on."""
    return np.float32(signed_uniform(stream, slot) * (setup.half_width - setup.player_radius))
