"""The inputs that the full observations add: everything on the field, in the observer's frame."""

import numpy as np

from indoor_soccer_env.indoor.inputs import INPUT_NAMES
from indoor_soccer_env.indoor.rules import MAX_TEAM_SIZE
from indoor_soccer_env.indoor.state import HEADING_X, HEADING_Y, Work, X, Y
from indoor_soccer_env.jit import Array, Record, kernel
from indoor_soccer_env.kernels.lanes import (
    LANES,
    Lanes,
    bits,
    count_bits,
    load,
    maximum,
    minimum,
    splat,
    store,
)

Pair = tuple[Lanes, Lanes]
LANDMARKS = len(INPUT_NAMES)
"""The row of the ball's position, after which come the two goals', and then the other players."""
_OTHERS = LANDMARKS + 6
_SQUARED = 4


@kernel
def relative(dx: Lanes, dy: Lanes, heading: Pair) -> Pair:
    """Return how far an offset lies ahead along a heading, and how far to its left."""
    return heading[0] * dx + heading[1] * dy, heading[0] * dy - heading[1] * dx


@kernel
def see_others(
    setup: Record, players: Array, observer: int, work: Work, column: int, padded: bool
) -> None:
    """Write the teammates and then the opponents of one player, nearest first."""
    seen, inputs = work.others, work.sheet.inputs
    heading = splat(players[HEADING_X, observer]), splat(players[HEADING_Y, observer])
    for lane in range(0, players.shape[1], LANES):
        dx = load(players, X, lane) - players[X, observer]
        dy = load(players, Y, lane) - players[Y, observer]
        ahead, left = relative(dx, dy, heading)
        store(seen, X, lane, ahead)
        store(seen, Y, lane, left)
        ahead, left = relative(
            load(players, HEADING_X, lane), load(players, HEADING_Y, lane), heading
        )
        store(seen, HEADING_X, lane, maximum(minimum(ahead, 1.0), -1.0))
        store(seen, HEADING_Y, lane, maximum(minimum(left, 1.0), -1.0))
        store(seen, _SQUARED, lane, dx * dx + dy * dy)

    top, width = _OTHERS, 5 if padded else 4
    for opponents in range(2):
        at_home = (observer < setup.home) != opponents
        first, last = (0, setup.home) if at_home else (setup.home, setup.total)
        team = ((1 << last) - (1 << first)) & ~(1 << observer)
        for other in range(first, last):
            if other == observer:
                continue
            # A player's rank is how many of its team are nearer, or as near with a lower number.
            nearer, level, own = 0, 0, seen[_SQUARED, np.uintp(other)]
            for lane in range(first, last, LANES):
                nearer |= bits(load(seen, _SQUARED, lane) < own) << lane
                level |= bits(load(seen, _SQUARED, lane) == own) << lane
            row = top + width * count_bits(team & (nearer | level & ((1 << other) - 1)))
            for entry in range(4):
                inputs[np.uintp(row + entry), np.uintp(column)] = seen[entry, np.uintp(other)]
            if padded:
                inputs[np.uintp(row + 4), np.uintp(column)] = 1.0
        top += width * (MAX_TEAM_SIZE - 1 if padded else count_bits(team))


@kernel
def clear_others(inputs: Array, count: int) -> None:
    """Mark every place of the padded observation as absent."""
    for row in range(_OTHERS, _OTHERS + 5 * (2 * MAX_TEAM_SIZE - 1)):
        for column in range(0, count, LANES):
            store(inputs, row, column, splat(0.0))
