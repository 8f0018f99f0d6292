"""Computing players' inputs, eight players at a time and across matches."""

import numpy as np

from indoor_soccer_env.indoor import full_view as view
from indoor_soccer_env.indoor.full_view import GOALS, OTHERS, Pair, for_players, pair_at, relative
from indoor_soccer_env.indoor.inputs import ANGLE_SHARPNESS, DISTANCE_SCALE, FULL, POLAR
from indoor_soccer_env.indoor.rules import MAX_TEAM_SIZE
from indoor_soccer_env.indoor.state import HEADING_X, HEADING_Y, NOBODY, Work, World, X, Y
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


@kernel
def sense(world: World, work: Work, count: int, first: int, last: int, coding: int) -> None:
    """Put the inputs of players ``first`` to ``last`` on the sheet, match after match.

    The matches are the first ``count`` of ``work.group``.
    """
    _sense_ball(world, work, count, first, last, coding)
    if coding < FULL:
        return
    columns, total = count * (last - first), world.setup[0].total
    for column in range(columns + LANES):
        work.rows[column] = column
    view.see_others(world, work, count, last - first, coding, work.others)
    end = OTHERS + (4 * (total - 1) if coding == FULL else 5 * (2 * MAX_TEAM_SIZE - 1))
    for column in range(0, columns, LANES):
        for top in range(OTHERS, end, LANES):
            tile = load_columns(work.others, column, top)
            for row in range(LANES):
                if top + row < end:
                    store(work.sheet.inputs, top + row, column, tile[row])


@kernel
def _sense_ball(world: World, work: Work, count: int, first: int, last: int, coding: int) -> None:
    """Put the inputs about the ball and the goals on the sheet: all those before ``OTHERS``."""
    home, aim = splat(world.setup[0].home), splat(world.setup[0].aim_x)
    spots, balls, inputs = work.spots, work.balls, work.sheet.inputs
    size, raw = last - first, coding == POLAR
    for i in range(count):
        match = world.matches[work.group[i]]
        balls[X, i], balls[Y, i] = match.ball_x, match.ball_y
        balls[HEADING_X, i], balls[HEADING_Y, i] = match.ball_dx, match.ball_dy
        balls[view.HOLDER, i], balls[view.SPEED, i] = match.holder, match.ball_speed
    for column in range(0, count, LANES):
        locate_goals(balls, balls, GOALS, column, aim, work.ahead)
    finish_polar(balls, GOALS, GOALS + 4, count, work.ahead, raw)

    # Each player gets a column. A match's last lanes spill into the next's, so they go first.
    for offset in range((size - 1) // LANES * LANES, -1, -LANES):
        for i in range(count):
            players, column = world.players[work.group[i]], i * size + offset
            for row in range(4):
                store(spots, row, column, load(players, row, first + offset))
            store(spots, view.NUMBER, column, load(view.COUNTING, 0, first + offset))

    for column in range(0, count * size, LANES):
        matches, number = view.matches_at(column, size), load(spots, view.NUMBER, column)
        holder, speed = for_players(balls, view.HOLDER, matches)
        east, west = for_players(balls, GOALS, matches), for_players(balls, GOALS + 2, matches)
        side = where(number < home, 1.0, -1.0)
        ours = side * where(holder == NOBODY, 0.0, where(holder < home, 1.0, -1.0))
        false = 0.0 if raw else -1.0
        store(inputs, 0, column, where(holder == number, 1.0, false))
        store(inputs, 1, column, where(holder == number, false, where(ours > 0.0, 1.0, false)))
        store(inputs, 2, column, where(ours < 0.0, 1.0, false))
        locate_goals(spots, inputs, 3, column, side * aim, work.ahead)
        locate(spots, inputs, 7, column, for_players(balls, X, matches), work.ahead)
        for part in range(2):
            store(inputs, 9 + part, column, where(number < home, east[part], west[part]))
            store(inputs, 11 + part, column, where(number < home, west[part], east[part]))
        store(inputs, 13, column, speed)
        if coding >= FULL:  # The located rows still hold the signed positions.
            for thing, row in enumerate((7, 3, 5)):  # The ball, the goal and the own goal
                place = view.LANDMARKS + 2 * thing
                store(inputs, place, column, load(work.ahead, row, column))
                store(inputs, place + 1, column, load(inputs, row + 1, column))
    finish_polar(inputs, 3, 9, count * size, work.ahead, raw)


@kernel
def locate_goals(poses: Array, out: Array, row: int, column: int, aim: Lanes, ahead: Array) -> None:
    """Locate the goal at x = ``aim``, and then the other one."""
    locate(poses, out, row, column, (aim, splat(0.0)), ahead)
    locate(poses, out, row + 2, column, (-aim, splat(0.0)), ahead)


@kernel
def locate(poses: Array, out: Array, row: int, column: int, target: Pair, ahead: Array) -> None:
    """Write a target's distance, and the two sides from which ``finish_polar`` gets its angle."""
    dx, dy = target[0] - load(poses, X, column), target[1] - load(poses, Y, column)
    forward, left = relative(dx, dy, pair_at(poses, HEADING_X, column))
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
    _sense_ball(world, work, count, first, last, coding)
    size, width = last - first, min(observations.shape[1], OTHERS)
    for i in range(count):
        for player in range(size):
            work.rows[np.uintp(i * size + player)] = work.group[i] * size + player
    # Spare columns go to the last player's row, before that player's own does.
    for spare in range(count * size, count * size + LANES):
        work.rows[spare] = work.rows[count * size - 1]
    if coding >= FULL:
        view.see_others(world, work, count, size, coding, observations)
    for column in range(0, count * size, LANES):
        rows = view.rows_at(work, column)
        for row in range(0, width, LANES):
            top = min(row, width - LANES)
            tile = load_columns(work.sheet.inputs, top, column)
            for lane in range(LANES - 1, -1, -1):
                store(observations, rows[lane], top, tile[lane])
