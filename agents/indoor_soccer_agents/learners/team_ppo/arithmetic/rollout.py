"""The samples of one update: their storage, their advantages, and drawing from them."""

from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_agents.learners.team_ppo.shape import Shape
from indoor_soccer_env.jit import Array, kernel


class Rollout(NamedTuple):
    """Arrays with a row for each sample. What is not needed has no columns."""

    observations: Array
    states: Array
    masks: Array
    actions: Array
    log_probabilities: Array
    values: Array
    """In units of the returns' running scale, like ``advantages``."""
    rewards: Array
    terminated: Array
    truncated: Array
    final_values: Array
    """Where an episode was truncated, the value of its last observation."""
    absent: Array
    """True where no player acted, as after an agent has left."""
    advantages: Array
    weights: Array
    """Of each draw of a sample in the loss."""

    def part(self, samples: Array) -> "Rollout":
        """Return views of consecutive samples, whose leading axes are shaped like ``samples``."""
        rows = slice(samples.flat[0], samples.flat[-1] + 1)
        return Rollout(*(array[rows].reshape(samples.shape + array.shape[1:]) for array in self))


def row_types(shape: Shape) -> list[np.dtype[Any]]:
    """Return the type of one row of each of a rollout's arrays."""
    rows: dict[str, np.dtype[Any]] = dict.fromkeys(Rollout._fields, np.dtype("f4"))
    rows |= dict.fromkeys(["terminated", "truncated", "absent"], np.dtype("?"))
    rows["observations"] = np.dtype(("f4", (shape.inputs,)))
    rows["states"] = np.dtype(("f4", (shape.states,)))
    rows["masks"] = np.dtype(("?", (shape.actions.logits * shape.masked,)))
    rows["actions"] = np.dtype(("f4", (shape.actions.width,)))
    return list(rows.values())


def new_rollout(samples: int, shape: Shape) -> Rollout:
    """Allocate a rollout."""
    return Rollout(*(np.zeros((samples, *row.shape), row.base) for row in row_types(shape)))


@kernel
def estimate_advantages(
    table: Rollout, steps: int, gamma: float, gae_lambda: float, scale: float
) -> None:
    """Fill in generalised advantage estimates (Schulman et al., 2016, equation 16).

    The table has a row for each step, and then one with the values that follow. ``scale`` is
    what one unit of value is worth in rewards.
    """
    discount, trace = np.float32(gamma), np.float32(gamma * gae_lambda)
    per_reward, zero = np.float32(1 / scale), np.float32(0)
    for t in range(steps - 1, -1, -1):
        for i in range(table.values.shape[1]):
            following, later = table.values[t + 1, i], table.advantages[t + 1, i]
            if table.terminated[t, i] or table.truncated[t, i]:
                following = zero if table.terminated[t, i] else table.final_values[t, i]
                later = zero
            surprise = table.rewards[t, i] * per_reward + discount * following - table.values[t, i]
            table.advantages[t, i] = zero if table.absent[t, i] else surprise + trace * later


@kernel
def add_up_returns(table: Rollout, steps: int, returns: Array) -> tuple[float, int]:
    """Add rewards to the players' running returns. Give the sum and count of those that ended."""
    total, count = 0.0, 0
    for t in range(steps):
        for i in range(len(returns)):
            returns[i] += table.rewards[t, i]
            if (table.terminated[t, i] or table.truncated[t, i]) and not table.absent[t, i]:
                total, count, returns[i] = total + returns[i], count + 1, 0.0
    return total, count


@kernel
def draw(chances: Array, offset: float, drawn: Array) -> None:
    """Fill ``drawn`` with indices in proportion to ``chances``, by systematic sampling.

    Each index comes up as often as expected, rounded up or down. ``offset`` is from [0, 1).
    """
    total = 0.0
    for chance in chances:
        total += chance
    drawn[:] = 0
    reached, rate, last = offset, len(drawn) / total, 0
    for index in range(len(chances)):
        # An index claims the next free place. If it gets no draw, the next index overwrites it.
        if chances[index] > 0 and reached < len(drawn):
            drawn[int(reached)] = index
        reached += chances[index] * rate
    for place in range(len(drawn)):
        last = drawn[place] = max(last, drawn[place])
