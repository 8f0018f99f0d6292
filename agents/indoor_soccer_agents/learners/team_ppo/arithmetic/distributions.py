"""The distribution of a player's action, on eight samples at a time.

An action is some choices, each drawn from a softmax, and some numbers, each drawn from a normal
distribution. Numbered actions are one choice, and continuous ones are only numbers. In a choice
with parameters, each number belongs to one option of the first choice, and counts only when that
option is taken (Fan et al., 2019).

``outputs`` has rows for all the logits, then the means, then the logarithms of the deviations.
``actions`` has a row for each choice and then for each number. Columns are samples.
"""

import math
from typing import NamedTuple

from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.elementary import exp, log
from indoor_soccer_env.kernels.lanes import Lanes, load, maximum, minimum, splat, store, where

EVERY_OPTION = -1
MASKED = -1e30
"""The logit of an option that a mask bars."""
FIRST_LOG_DEVIATION = -0.5
_LEAST_LOG_DEVIATION, _MOST_LOG_DEVIATION = -5.0, 1.0
_LOG_ROOT_2_PI = 0.5 * math.log(2 * math.pi)


class Heads(NamedTuple):
    """What a network's outputs stand for."""

    edges: Array
    """Choice i has the logits from ``edges[i]`` up to ``edges[i + 1]``."""
    owners: Array
    """For each number, the option of the first choice that uses it, or ``EVERY_OPTION``."""


@kernel
def softmax(heads: Heads, outputs: Array, chances: Array, column: int) -> None:
    """Turn logits into log-probabilities in place, and write the probabilities to ``chances``."""
    for choice in range(len(heads.edges) - 1):
        first, last = heads.edges[choice], heads.edges[choice + 1]
        best, total = load(outputs, first, column), splat(0.0)
        for row in range(first + 1, last):
            best = maximum(load(outputs, row, column), best)
        for row in range(first, last):
            store(chances, row, column, exp(load(outputs, row, column) - best))
            total = total + load(chances, row, column)
        log_total, share = log(total), 1.0 / total
        for row in range(first, last):
            store(outputs, row, column, load(outputs, row, column) - best - log_total)
            store(chances, row, column, load(chances, row, column) * share)


@kernel
def _normal(heads: Heads, outputs: Array, number: int, column: int) -> tuple[Lanes, Lanes]:
    """Return a number's mean, and the logarithm of its deviation."""
    row = heads.edges[-1] + number
    raw = load(outputs, row + len(heads.owners), column)
    bounded = minimum(maximum(raw, _LEAST_LOG_DEVIATION), _MOST_LOG_DEVIATION)
    return load(outputs, row, column), bounded


@kernel
def _counts(heads: Heads, actions: Array, number: int, column: int) -> Lanes:
    """Return 1 where the action uses a number, and 0 elsewhere."""
    owner = heads.owners[number]
    if owner == EVERY_OPTION:
        return splat(1.0)
    return where(load(actions, 0, column) == owner, 1.0, 0.0)


@kernel
def sample(heads: Heads, outputs: Array, chances: Array, actions: Array, column: int) -> None:
    """Turn the noise in ``actions`` into actions, after ``softmax``.

    The noise is uniform on [0, 1) for a choice, and standard normal for a number.
    """
    choices = len(heads.edges) - 1
    for choice in range(choices):
        drawn, below, option = load(actions, choice, column), splat(0.0), splat(0.0)
        for row in range(heads.edges[choice], heads.edges[choice + 1]):
            # The last possible option that starts at or below the draw.
            is_candidate = (below <= drawn) & (load(chances, row, column) > 0.0)
            option = where(is_candidate, splat(row - heads.edges[choice]), option)
            below = below + load(chances, row, column)
        store(actions, choice, column, option)
    for number in range(len(heads.owners)):
        mean, log_deviation = _normal(heads, outputs, number, column)
        noise = load(actions, choices + number, column)
        store(actions, choices + number, column, mean + exp(log_deviation) * noise)


@kernel
def log_probability(heads: Heads, outputs: Array, actions: Array, column: int) -> Lanes:
    """Return the logarithm of the actions' probability density, after ``softmax``."""
    choices, total = len(heads.edges) - 1, splat(0.0)
    for choice in range(choices):
        taken = load(actions, choice, column) + heads.edges[choice]
        for row in range(heads.edges[choice], heads.edges[choice + 1]):
            total = total + where(taken == row, load(outputs, row, column), 0.0)
    for number in range(len(heads.owners)):
        mean, log_deviation = _normal(heads, outputs, number, column)
        z = (load(actions, choices + number, column) - mean) * exp(-log_deviation)
        density = -0.5 * z * z - log_deviation - _LOG_ROOT_2_PI
        total = total + _counts(heads, actions, number, column) * density
    return total


@kernel
def differentiate(
    heads: Heads,
    outputs: Array,
    slopes: Array,
    actions: Array,
    column: int,
    by_log_probability: Lanes,
    by_entropy: Lanes,
) -> Lanes:
    """Write a loss's slope for each output, from its slopes for log-probability and entropy.

    ``slopes`` must hold the chances that ``softmax`` wrote. Returns the entropy.
    """
    choices, total = len(heads.edges) - 1, splat(0.0)
    for choice in range(choices):
        first, last = heads.edges[choice], heads.edges[choice + 1]
        taken, entropy = load(actions, choice, column) + first, splat(0.0)
        for row in range(first, last):
            entropy = entropy - load(slopes, row, column) * load(outputs, row, column)
        for row in range(first, last):
            chance = load(slopes, row, column)
            of_log_probability = where(taken == row, 1.0, 0.0) - chance
            of_entropy = -chance * (load(outputs, row, column) + entropy)
            slope = by_log_probability * of_log_probability + by_entropy * of_entropy
            store(slopes, row, column, slope)
        total = total + entropy
    for number in range(len(heads.owners)):
        mean, log_deviation = _normal(heads, outputs, number, column)
        counts, precision = _counts(heads, actions, number, column), exp(-log_deviation)
        z = (load(actions, choices + number, column) - mean) * precision
        row = heads.edges[-1] + number
        store(slopes, row, column, counts * by_log_probability * z * precision)
        row += len(heads.owners)
        slope = counts * (by_log_probability * (z * z - 1.0) + by_entropy)
        store(slopes, row, column, where(load(outputs, row, column) == log_deviation, slope, 0.0))
        total = total + counts * (log_deviation + 0.5 + _LOG_ROOT_2_PI)
    return total
