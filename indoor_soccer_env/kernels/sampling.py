"""Choosing numbered actions from their scores, with draws that the caller supplies."""

import numpy as np

from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.elementary import exp
from indoor_soccer_env.kernels.lanes import LANES, load, maximum, padded, splat, store, where


def sample(logits: Array, draws: Array, greedy: bool) -> Array:
    """Return an action for each row of logits, as a compiled policy would choose it."""
    if np.isnan(logits).any():
        raise ValueError("the model's action probabilities must be finite, got NaN")
    count, choices = logits.shape
    table = np.zeros((choices + 2, padded(count)), np.float32)
    table[:choices, :count], table[-2, :count] = logits.T, draws
    run(boltzmann, table, choices, table[-2:], table[-1:], count, bool(greedy))
    return table[-1, :count].astype(np.int64)


def softmax(logits: Array) -> Array:
    """Return the probabilities with which ``sample`` chooses, along the last axis."""
    weights: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]


@kernel
def boltzmann(
    scores: Array, choices: int, draws: Array, actions: Array, count: int, greedy: bool
) -> None:
    """Choose each action with a probability proportional to e to its score (equation 1).

    The first ``choices`` rows of ``scores`` are overwritten. ``greedy`` takes the best.
    """
    for column in range(0, count, LANES):
        best, action = load(scores, 0, column), splat(0.0)
        for row in range(1, choices):
            action = where(load(scores, row, column) > best, splat(row), action)
            best = maximum(load(scores, row, column), best)
        if not greedy:
            total, action = splat(0.0), splat(0.0)
            for row in range(choices):
                total = total + exp(load(scores, row, column) - best)
                store(scores, row, column, total)
            drawn = total * load(draws, 0, column)
            for row in range(choices - 1):
                action = action + where(load(scores, row, column) <= drawn, 1.0, 0.0)
        store(actions, 0, column, action)
