"""Computing players' inputs, eight players at a time and across matches."""

import numpy as np

from indoor_soccer_env.indoor.full_view import LANDMARKS, Pair, clear_others, relative, see_others
from indoor_soccer_env.indoor.inputs import (
    ANGLE_SHARPNESS,
    DISTANCE_SCALE,
    FULL,
    FULL_PADDED,
    POLAR,
)
from indoor_soccer_env.indoor.state import (
    HEADING_X,
    HEADING_Y,
    MAX_WIDTH,
    NOBODY,
    Work,
    World,
    X,
    Y,
)
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.elementary import atan2, exp
from indoor_soccer_env.kernels.lanes import (
    LANES,
    Lanes,
    load,
    load_columns,
    splat,
    sqrt,
    store,
    where,
)

# The rows of Work.spots, after the four of the player itself.
BALL_X, BALL_Y, HOLDER, NUMBER = range(4, 8)
GOALS = 4
"""In Work.balls, after the ball's pose: its distance and angle to the east goal, then the west."""
_NUMBERS = np.arange(MAX_WIDTH + LANES, dtype=np.float32).reshape(1, -1)


@kernel
def sense(world: World, work: Work, count: int, first: int, last: int, coding: int) -> None:
    """Put the inputs of players ``first`` to ``last`` on the sheet, match after match.

    The matches are the first ``count`` of ``work.group``.
    """
    setup, size, raw = world.setup[0], last - first, coding == POLAR
    spots, balls, inputs = work.spots, work.balls, work.sheet.inputs
    for i in range(count):
        match = world.matches[work.group[i]]
        balls[X, i], balls[Y, i] = match.ball_x, match.ball_y
        balls[HEADING_X, i], balls[HEADING_Y, i] = match.ball_dx, match.ball_dy
    for column in range(0, count, LANES):
        locate_goals(balls, balls, GOALS, column, splat(setup.aim_x), work.ahead)
    finish_polar(balls, GOALS, GOALS + 4, count, work.ahead, raw)

    for i in range(count):
        match, players = world.matches[work.group[i]], world.players[work.group[i]]
        # Each player gets a column. The next match overwrites the lanes beyond this one's.
        for player in range(first, last, LANES):
            column = i * size + player - first
            for row in range(4):
                store(spots, row, column, load(players, row, player))
            store(spots, BALL_X, column, splat(match.ball_x))
            store(spots, BALL_Y, column, splat(match.ball_y))
            store(spots, HOLDER, column, splat(match.holder))
            store(spots, NUMBER, column, load(_NUMBERS, 0, player))
            at_home = load(_NUMBERS, 0, player) < setup.home
            for row in range(4):
                home_view, away_view = balls[GOALS + row, i], balls[GOALS + (row ^ 2), i]
                store(inputs, 9 + row, column, where(at_home, home_view, away_view))
            store(inputs, 13, column, splat(match.ball_speed))

    for column in range(0, count * size, LANES):
        number, holder = load(spots, NUMBER, column), load(spots, HOLDER, column)
        side = where(number < setup.home, 1.0, -1.0)
        ours = side * where(holder == NOBODY, 0.0, where(holder < setup.home, 1.0, -1.0))
        false = 0.0 if raw else -1.0
        store(inputs, 0, column, where(holder == number, 1.0, false))
        store(inputs, 1, column, where(holder == number, false, where(ours > 0.0, 1.0, false)))
        store(inputs, 2, column, where(ours < 0.0, 1.0, false))
        locate_goals(spots, inputs, 3, column, side * setup.aim_x, work.ahead)
        ball = load(spots, BALL_X, column), load(spots, BALL_Y, column)
        locate(spots, inputs, 7, column, ball, work.ahead)
    if coding >= FULL:
        add_full_view(world, work, count, first, last, coding == FULL_PADDED)
    finish_polar(inputs, 3, 9, count * size, work.ahead, raw)


@kernel
def add_full_view(
    world: World, work: Work, count: int, first: int, last: int, padded: bool
) -> None:
    """Add the signed positions, while the located rows still hold their two sides."""
    inputs, size = work.sheet.inputs, last - first
    for column in range(0, count * size, LANES):
        for number, row in enumerate((7, 3, 5)):  # The ball, the goal and the own goal
            store(inputs, LANDMARKS + 2 * number, column, load(work.ahead, row, column))
            store(inputs, LANDMARKS + 2 * number + 1, column, load(inputs, row + 1, column))
    if padded:
        clear_others(inputs, count * size)
    for i in range(count):
        players = world.players[work.group[i]]
        for player in range(first, last):
            see_others(world.setup[0], players, player, work, i * size + player - first, padded)


@kernel
def locate_goals(poses: Array, out: Array, row: int, column: int, aim: Lanes, ahead: Array) -> None:
    """Locate the goal at x = ``aim``, and then the other one."""
    locate(poses, out, row, column, (aim, splat(0.0)), ahead)
    locate(poses, out, row + 2, column, (-aim, splat(0.0)), ahead)


@kernel
def locate(poses: Array, out: Array, row: int, column: int, target: Pair, ahead: Array) -> None:
    """Write a target's distance, and the two sides from which ``finish_polar`` gets its angle."""
    dx, dy = target[0] - load(poses, X, column), target[1] - load(poses, Y, column)
    forward, left = relative(
        dx, dy, (load(poses, HEADING_X, column), load(poses, HEADING_Y, column))
    )
    store(out, row, column, sqrt(dx * dx + dy * dy))
    store(out, row + 1, column, left)
    store(ahead, row, column, forward)


@kernel
def finish_polar(out: Array, top: int, bottom: int, count: int, ahead: Array, raw: bool) -> None:
    """Turn located rows into distances and angles, raw or scaled."""
    # Short loops keep their constants in registers, and let the CPU overlap several rounds.
    for column in range(0, count, LANES):
        for row in range(top, bottom, 2):
            store(out, row + 1, column, atan2(load(out, row + 1, column), load(ahead, row, column)))
    if not raw:
        for column in range(0, count, LANES):
            for row in range(top, bottom, 2):
                distance, angle = load(out, row, column), load(out, row + 1, column)
                store(out, row, column, 1.0 - distance * (1 / DISTANCE_SCALE))
                store(out, row + 1, column, exp(-ANGLE_SHARPNESS * angle * angle))


@kernel
def observe_group(
    world: World, work: Work, count: int, first: int, last: int, coding: int, observations: Array
) -> None:
    """Write the group's inputs into ``observations``, with a row for each player of each match."""
    sense(world, work, count, first, last, coding)
    size, width = last - first, observations.shape[1]
    for i in range(count):
        for player in range(size):
            work.rows[np.uintp(i * size + player)] = work.group[i] * size + player
    # Spare columns go to the last player's row, before that player's own does.
    for spare in range(count * size, count * size + LANES):
        work.rows[spare] = work.rows[count * size - 1]
    for column in range(0, count * size, LANES):
        for row in range(0, width, LANES):
            top = min(row, width - LANES)
            tile = load_columns(work.sheet.inputs, top, column)
            for lane in range(LANES - 1, -1, -1):
                store(observations, work.rows[np.uintp(column + lane)], top, tile[lane])
