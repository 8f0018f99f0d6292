"""TD-Q's networks, its history lists and its update.

``weights`` has a row for each action: the inputs' weights, and last the bias.
"""

from typing import NamedTuple

import numpy as np

from indoor_soccer_env.core.seats import Seats, Sheet, is_over
from indoor_soccer_env.core.spec import AWAY, HOME
from indoor_soccer_env.indoor.match import decide, play_tick
from indoor_soccer_env.indoor.state import Work, World
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    load,
    maximum,
    padded,
    splat,
    store,
)
from indoor_soccer_env.kernels.sampling import boltzmann


class Trial(NamedTuple):
    """The players' history lists, as rings: a player's step t is in slot t modulo the length."""

    inputs: Array  # (slots × inputs, players) float32
    actions: Array  # (slots, players) float32
    rewards: Array  # (slots, players)
    steps: Array  # (players,): how many each has taken in this trial
    best: Array  # (slots, players) float32: scratch for the highest Q-values
    targets: Array  # (slots, players): scratch for the desired Q-values


def new_trial(slots: int, inputs: int, players: int) -> Trial:
    """Allocate empty history lists."""
    shape = slots, padded(players)
    return Trial(
        inputs=aligned_zeros(slots * inputs, shape[1]),
        actions=aligned_zeros(*shape),
        rewards=np.zeros(shape),
        steps=np.zeros(players, np.int64),
        best=aligned_zeros(*shape),
        targets=np.zeros(shape),
    )


@kernel
def q_value(weights: Array, size: int, inputs: Array, top: int, column: int) -> Lanes:
    """Equation 2, for one action's weights and the ``size`` rows of inputs from ``top``."""
    total = splat(weights[size])
    for row in range(size):
        total = total + weights[row] * load(inputs, top + row, column)
    return total


@kernel
def choose_by_q_values(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    """Equation 1. The parameters are the greediness, the two sizes, and the weights."""
    greediness, choices, size = parameters[0], int(parameters[1]), int(parameters[2])
    for action in range(choices):
        weights = parameters[3 + action * (size + 1) :]
        for column in range(0, count, LANES):
            value = q_value(weights, size, sheet.inputs, 0, column)
            store(sheet.scratch, action, column, value if greedy else greediness * value)
    boltzmann(sheet.scratch, choices, sheet.draws, sheet.actions, count, greedy)


@kernel
def learn_from_trial(
    weights: Array, trial: Trial, discount: float, trace_decay: float, learning_rate: float
) -> None:
    """Compute every target with the old weights, and then apply the delta rule to each entry."""
    slots, size = len(trial.actions), weights.shape[1] - 1
    longest = 0
    for steps in trial.steps:
        longest = max(longest, min(steps, slots))
    for slot in range(longest):
        for column in range(0, len(trial.steps), LANES):
            best = splat(-np.inf)
            for action in range(len(weights)):
                best = maximum(
                    best, q_value(weights[action], size, trial.inputs, slot * size, column)
                )
            store(trial.best, slot, column, best)

    for player, steps in enumerate(trial.steps):
        future = 0.0
        for step in range(steps - 1, max(0, steps - slots) - 1, -1):
            slot = step % slots
            target = trial.rewards[slot, player] + discount * future
            trial.targets[slot, player] = target
            # The step before looks at this one's inputs: Lin's t + 1, where the paper prints t.
            future = trace_decay * target + (1 - trace_decay) * np.float64(trial.best[slot, player])

    for entry in range(longest):
        for player, steps in enumerate(trial.steps):
            if entry < steps:
                slot = (max(0, steps - slots) + entry) % slots
                net, inputs = weights[int(trial.actions[slot, player])], trial.inputs[slot * size :]
                value = net[size]
                for row in range(size):
                    value += net[row] * inputs[row, player]
                change = learning_rate * (trial.targets[slot, player] - value)
                for row in range(size):
                    net[row] += change * inputs[row, player]
                net[size] += change


@kernel
def play_trial(world: World, seats: Seats, work: Work, trial: Trial, ticks: int) -> bool:
    """Play up to ``ticks`` ticks of the first match, and tell whether the trial has ended."""
    slots, players = len(trial.actions), len(trial.steps)
    size = len(trial.inputs) // slots
    for _ in range(ticks):
        # Home decides last, so that its inputs and actions are still on the sheet.
        for side in range(AWAY, HOME - 1, -1):
            decide(world, seats, work, side, range(1))
        slot = trial.steps[0] % slots
        for column in range(0, players, LANES):
            store(trial.actions, slot, column, load(work.sheet.actions, 0, column))
            for row in range(size):
                store(trial.inputs, slot * size + row, column, load(work.sheet.inputs, row, column))
        goal = play_tick(world, seats, work, as_int(0))
        for player in range(players):
            trial.rewards[slot, player] = goal
            trial.steps[player] += 1
        if goal != 0 or is_over(world.matches[0]):
            return True
    return False
