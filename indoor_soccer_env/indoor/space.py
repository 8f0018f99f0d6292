"""Which players are where."""

import numpy as np

from indoor_soccer_env.indoor.state import (
    Turns,
    X,
    Y,
)
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.lanes import (
    LANES,
    bits,
    load,
    lowest_bit,
)


@kernel
def within(players: Array, x: np.float32, y: np.float32, distance: np.float32) -> int:
    """Return one bit for each player who is closer to a point than a distance."""
    touched = 0
    for lane in range(0, players.shape[1], LANES):
        dx, dy = load(players, X, lane) - x, load(players, Y, lane) - y
        close = dx * dx + dy * dy < distance * distance
        touched |= bits(close) << lane
    return touched


@kernel
def clamp(value: np.float32, limit: np.float32) -> np.float32:
    """Bring a value into [−limit, limit]."""
    value = value if value < limit else limit
    return value if value > -limit else -limit


@kernel
def nearest(players: Array, turns: Turns, among: int, x: np.float32, y: np.float32) -> int:
    """Return the player nearest to a point, among a set of bits.

    A tie goes to the earlier in this tick's order: the lowest number would favour one side.
    """
    best, least = 0, np.float32(np.inf)
    while among:
        player = lowest_bit(among)
        among &= among - 1
        dx, dy = players[X, player] - x, players[Y, player] - y
        squared = dx * dx + dy * dy
        if squared == least:
            best = earlier(turns, best, player)
        best, least = (player if squared < least else best), min(squared, least)
    return best


@kernel
def earlier(turns: Turns, one: int, other: int) -> int:
    """Return whichever of two players acts first in this tick."""
    turn = 0
    while turns.order[turn] != one and turns.order[turn] != other:
        turn += 1
    return as_int(turns.order[turn])
