"""Running statistics, by which inputs and values are brought to a size near 1."""

import numpy as np

from indoor_soccer_env.jit import Array, kernel

COUNT, SUM, SQUARES, LEAST, MOST = range(5)
"""The rows of a table of statistics, which has a column for each quantity."""
_FURTHEST = 10.0
_HUGE = float(np.finfo(np.float32).max)
_FLOAT32_NOISE = 1e-4


def no_statistics(columns: int) -> Array:
    """Return the table of no samples."""
    return np.repeat([[0.0], [0.0], [0.0], [_HUGE], [-_HUGE]], columns, axis=1)


@kernel
def measure(values: Array, table: Array, first: int) -> None:
    """Add values shaped (steps, players, columns) to a table, from its column ``first`` on."""
    for rows in values:
        for column in range(values.shape[2]):
            own = table[:, first + column]
            total, squares, least, most = 0.0, 0.0, own[LEAST], own[MOST]
            for player in range(len(rows)):
                value = np.float64(rows[player, column])
                total, squares = total + value, squares + value * value
                least, most = value if value < least else least, value if value > most else most
            own[COUNT] += len(rows)
            own[SUM] += total
            own[SQUARES] += squares
            own[LEAST], own[MOST] = least, most


def centres_and_gains(table: Array) -> tuple[Array, Array]:
    """Return what to subtract from each input, and what to multiply it by then.

    The gain is one over the standard deviation. Clipping could not be folded into a layer, so
    the gain of a rarely changing input is lowered instead, until no value seen is beyond ±10. An
    input that never changed has taught the network nothing, and gets a gain of 0.
    """
    mean = table[SUM] / table[COUNT]
    deviation = np.sqrt(np.maximum(table[SQUARES] / table[COUNT] - mean**2, 0))
    furthest = np.maximum(table[MOST] - mean, mean - table[LEAST])
    size = np.maximum.reduce([deviation, furthest / _FURTHEST, _FLOAT32_NOISE * abs(mean)])
    return mean, (table[MOST] > table[LEAST]) / np.maximum(size, 1e-8)
