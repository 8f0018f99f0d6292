"""The other players in the full observations: nearest first, in the observer's frame.

Each lane is one observer. Nothing is sorted: comparing distances pair by pair gives each player's
rank, and so its place in each observer's row of inputs.
"""

import numpy as np

from indoor_soccer_env.core.seats import SHEET_WIDTH
from indoor_soccer_env.indoor.inputs import FULL_PADDED, INPUT_NAMES
from indoor_soccer_env.indoor.rules import MAX_TEAM_SIZE
from indoor_soccer_env.indoor.state import HEADING_X, Work, World, X
from indoor_soccer_env.jit import Array, as_int, kernel, routine
from indoor_soccer_env.kernels import lanes
from indoor_soccer_env.kernels.lanes import LANES, Lanes, load, scatter, splat, store, where

Pair = tuple[Lanes, Lanes]
Matches = tuple[int, Lanes]
"""The first match that eight players belong to, and how many after it each player's is."""
LANDMARKS, OTHERS = len(INPUT_NAMES), len(INPUT_NAMES) + 6
"""Where the positions of the ball and the two goals start among the inputs, and the players'."""
NUMBER, _DX, _DY, _SQUARED, _PLACE = range(4, 9)
"""The rows of ``Work.spots`` after the player's pose. The last four have eight columns for each
player, which say where it is for the eight observers at hand."""
GOALS, HOLDER, SPEED, _POSES = 4, 8, 9, 10
"""The rows of ``Work.balls`` after the ball's pose. ``GOALS`` has its distance and angle to the
east goal, then the west, and from ``_POSES`` on each player has four."""
COUNTING = np.arange(SHEET_WIDTH, dtype=np.float32).reshape(1, -1)


@kernel
def relative(dx: Lanes, dy: Lanes, heading: Pair) -> Pair:
    """Return how far an offset lies ahead along a heading, and how far to its left."""
    return heading[0] * dx + heading[1] * dy, heading[0] * dy - heading[1] * dx


@kernel
def pair_at(matrix: Array, row: int, column: int) -> Pair:
    """Read an x from one row, and a y from the next."""
    return load(matrix, row, column), load(matrix, row + 1, column)


@kernel
def matches_at(column: int, size: int) -> Matches:
    """Return the matches of eight columns of the sheet, where each match has ``size`` columns."""
    places = (load(COUNTING, 0, column) + 0.5) * (1 / size)  # The half outweighs any rounding.
    first = int(lanes.first_lane(places))
    return first, places - first


@kernel
def for_players(table: Array, row: int, matches: Matches) -> Pair:
    """Give eight players their entries in two rows of a table that has a column for each match."""
    upper, lower = pair_at(table, row, matches[0])
    return lanes.permute(upper, matches[1]), lanes.permute(lower, matches[1])


@kernel
def rows_at(work: Work, column: int) -> tuple[int, ...]:
    """Return the rows that eight columns of the sheet go to, as a tuple that stays in registers."""
    rows = work.rows[np.uintp(column) :]
    return rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]


@kernel
def _rank(spots: Array, first: int, last: int, start: Lanes, step: Lanes) -> None:
    """Give a team places, ``step`` apart from ``start`` on. A tie goes to the lower number."""
    for other in range(first, last):
        # It begins behind all higher numbers, and moves up as each of them turns out further.
        own, place = load(spots, _SQUARED, LANES * other), start + step * (last - 1 - other)
        for rival in range(first, other):
            behind = where(load(spots, _SQUARED, LANES * rival) <= own, step, 0.0)
            place = place + behind
            store(spots, _PLACE, LANES * rival, load(spots, _PLACE, LANES * rival) - behind)
        store(spots, _PLACE, LANES * other, place)


@kernel
def _clipped(cosine: Lanes) -> Lanes:
    return lanes.maximum(lanes.minimum(cosine, 1.0), -1.0)


@routine
def see_others(world: World, work: Work, count: int, size: int, coding: int, out: Array) -> None:
    """Write the teammates and opponents of those in ``work.spots``, in ``work.rows`` of ``out``.

    What is not wanted lands on the five inputs before ``OTHERS``, so write those afterwards.
    """
    home, total, padded = world.setup[0].home, world.setup[0].total, coding == FULL_PADDED
    balls, spots, width = work.balls, work.spots, 5 if padded else 4
    for other in range(total):
        for i in range(count):
            for row in range(4):
                pose = world.players[work.group[i], row, other]
                balls[np.uintp(_POSES + 4 * other + row), i] = pose
    for column in range(0, count * size, LANES):
        matches, number = matches_at(column, size), load(spots, NUMBER, column)
        (x, y), heading = pair_at(spots, X, column), pair_at(spots, HEADING_X, column)
        for other in range(total):
            other_x, other_y = for_players(balls, _POSES + 4 * other + X, matches)
            dx, dy = other_x - x, other_y - y
            store(spots, _DX, LANES * other, dx)
            store(spots, _DY, LANES * other, dy)
            store(spots, _SQUARED, LANES * other, where(number == other, -1.0, dx * dx + dy * dy))
        step = where(load(COUNTING, 0, column) < count * size, width, 0.0)  # 0 in spare lanes
        for first, last in ((as_int(0), home), (home, total)):
            # An observer ranks first in its own team, which therefore starts one place early.
            skipped = MAX_TEAM_SIZE if padded else total - (last - first)
            start = where((number >= first) & (number < last), 0.0, step * skipped)
            _rank(spots, first, last, start + (OTHERS - width), step)
        rows = rows_at(work, column)
        for lane in range(LANES * padded):
            for place in range(OTHERS, out.shape[1], LANES):
                store(out, work.rows[column + lane], min(place, out.shape[1] - LANES), splat(0.0))
        for other in range(total):
            ahead, left = relative(
                load(spots, _DX, LANES * other), load(spots, _DY, LANES * other), heading
            )
            facing_x, facing_y = for_players(balls, _POSES + 4 * other + HEADING_X, matches)
            cosine, sine = relative(facing_x, facing_y, heading)
            cosine, sine, places = (
                _clipped(cosine),
                _clipped(sine),
                load(spots, _PLACE, LANES * other),
            )
            scatter(out, rows, places, (ahead, left, cosine, sine))
            if padded:
                scatter(out, rows, places + 1.0, (left, cosine, sine, splat(1.0)))
