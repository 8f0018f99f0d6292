"""PPO's loss, its gradient, and the steps of Adam, on any number of threads."""

import math
from typing import NamedTuple

import numpy as np

from indoor_soccer_agents.learners.team_ppo.arithmetic.atomics import fetch_add, give_way
from indoor_soccer_agents.learners.team_ppo.arithmetic.distributions import (
    differentiate,
    log_probability,
    softmax,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.layers import BLOCK, TARGET, backward
from indoor_soccer_agents.learners.team_ppo.arithmetic.model import (
    Model,
    Scratch,
    run_networks,
    value_row,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import Rollout
from indoor_soccer_agents.learners.team_ppo.arithmetic.strips import (
    STRIP,
    multiply_add,
    read,
    repeat,
    total,
    write,
)
from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.kernels.elementary import exp
from indoor_soccer_env.kernels.lanes import LANES, Lanes, load, maximum, minimum, sqrt, store, where

_OLD_LOG_PROBABILITY, _ADVANTAGE, _RETURN, _WEIGHT = range(4)
TALLIES = ("policy_loss", "value_loss", "entropy", "kl", "clipped")
"""What an update measures. The last two are the approximate KL divergence from the policy that
played, and the share of ratios outside the clipping range."""
_BETA_1, _BETA_2, _EPSILON = 0.9, 0.99, 1e-6
_NEGLIGIBLE = 1e-15  # Adam's moments are kept above denormal numbers, which are slow.
_CLAIMED, _FINISHED, _STEPPED = range(3)


class Loss(NamedTuple):
    """The constants of one update's loss."""

    clip: float
    entropy: float
    value_weight: float
    advantage_mean: float
    advantage_gain: float
    value_gain: float
    """Takes the rollout's values to the critic's present scale."""


class Plan(NamedTuple):
    """One update's steps of Adam, and what its threads share."""

    samples: Array
    """(steps, parts, draws): each minibatch, in parts that threads can take."""
    rates: Array
    """The step size of each."""
    earlier_steps: int
    max_gradient: float
    moments: Array
    """(2, parameters): Adam's running means of the gradient and of its square."""
    gradients: Array
    """(parts, parameters)"""
    tallies: Array
    """(parts, ``TALLIES``, lanes): sums over the steps."""
    counters: Array
    """Three zeros, to count the parts claimed, the parts finished and the steps taken."""


@kernel
def _tally(tallies: Array, terms: tuple[Lanes, ...], weight: Lanes) -> None:
    for row in range(len(terms)):
        store(tallies, row, 0, load(tallies, row, 0) + weight * terms[row])


@kernel
def _loss_slopes(model: Model, loss: Loss, scratch: Scratch, column: int, tallies: Array) -> None:
    """Write the slopes of the loss (Schulman et al., 2017, equations 7 and 9) for 8 samples."""
    top, facts, heads = model.actor[-1, TARGET], scratch.facts, model.heads
    outputs, slopes = scratch.units[top:], scratch.slopes[top:]
    weight = load(facts, _WEIGHT, column)
    advantage = (load(facts, _ADVANTAGE, column) - loss.advantage_mean) * loss.advantage_gain

    softmax(heads, outputs, slopes, column)
    new = log_probability(heads, outputs, scratch.actions, column)
    log_ratio = minimum(new - load(facts, _OLD_LOG_PROBABILITY, column), 20.0)
    ratio = exp(log_ratio)
    free = ratio * advantage
    clipped = minimum(maximum(ratio, 1 - loss.clip), 1 + loss.clip) * advantage
    slope = where(clipped < free, 0.0, -free * weight)
    bonus = -loss.entropy * weight
    entropy = differentiate(heads, outputs, slopes, scratch.actions, column, slope, bonus)

    error = load(scratch.units, value_row(model), column) - load(facts, _RETURN, column)
    store(scratch.slopes, value_row(model), column, loss.value_weight * weight * error)

    is_clipped = where(abs(ratio - 1.0) > loss.clip, 1.0, 0.0)
    losses = -minimum(clipped, free), 0.5 * error * error, entropy
    _tally(tallies, (*losses, ratio - 1.0 - log_ratio, is_clipped), weight)


@routine
def add_gradient(
    model: Model,
    rollout: Rollout,
    loss: Loss,
    samples: Array,
    scratch: Scratch,
    gradient: Array,
    tallies: Array,
) -> None:
    """Add the gradient of the weighted sum of these samples' losses, in whole blocks."""
    facts, units, slopes = scratch.facts, scratch.units, scratch.slopes
    for start in range(0, len(samples), BLOCK):
        block = samples[start : start + BLOCK]
        for column in range(BLOCK):
            at = np.uintp(block[column])
            facts[_OLD_LOG_PROBABILITY, column] = rollout.log_probabilities[at]
            facts[_ADVANTAGE, column] = rollout.advantages[at]
            facts[_RETURN, column] = (rollout.values[at] + rollout.advantages[at]) * loss.value_gain
            facts[_WEIGHT, column] = rollout.weights[at]
        run_networks(model, rollout, block, scratch)
        for column in range(0, BLOCK, LANES):
            _loss_slopes(model, loss, scratch, column, tallies)
        backward(model.parameters, model.actor, units, slopes, scratch.turned, gradient)
        backward(model.parameters, model.critic, units, slopes, scratch.turned, gradient)


@routine
def adam(parameters: Array, plan: Plan, step: int) -> None:
    """Take a step of Adam (Kingma and Ba, 2015) along the parts' mean gradient."""
    gradients, moments, weights = plan.gradients, plan.moments, parameters.reshape(1, -1)
    share, squares = repeat(1 / plan.samples[step].size), repeat(0.0)
    for at in range(0, len(parameters), STRIP):
        mean_of_parts = repeat(0.0)
        for part in range(len(gradients)):
            mean_of_parts = multiply_add(share, read(gradients, part, at), mean_of_parts)
        write(gradients, 0, at, mean_of_parts)
        squares = multiply_add(mean_of_parts, mean_of_parts, squares)
    shrink = min(1.0, plan.max_gradient / (math.sqrt(total(squares)) + 1e-6))

    steps = plan.earlier_steps + step + 1.0
    rate, unbias = plan.rates[step] / (1 - _BETA_1**steps), 1 / (1 - _BETA_2**steps)
    for at in range(0, len(parameters), LANES):
        gradient = load(gradients, 0, at) * shrink
        mean = _BETA_1 * load(moments, 0, at) + (1 - _BETA_1) * gradient
        square = _BETA_2 * load(moments, 1, at) + (1 - _BETA_2) * gradient * gradient
        store(moments, 0, at, where(abs(mean) < _NEGLIGIBLE, 0.0, mean))
        store(moments, 1, at, square + _NEGLIGIBLE**2)
        change = rate * mean / (sqrt(square * unbias) + _EPSILON)
        store(weights, 0, at, load(weights, 0, at) - change)


@kernel
def optimise(model: Model, rollout: Rollout, scratch: Scratch, loss: Loss, plan: Plan) -> None:
    """Work through a plan. Any number of threads may call this at once, or late, or never.

    A thread claims the next part of a minibatch, and whichever finishes its last part takes the
    step. Each part has its own gradient, so the result does not depend on who took which.
    """
    steps, parts, _ = plan.samples.shape
    while True:
        step, part = divmod(fetch_add(plan.counters, _CLAIMED, 1), parts)
        if step >= steps:
            return
        while fetch_add(plan.counters, _STEPPED, 0) < step:
            give_way()
        samples, gradient = plan.samples[step, part], plan.gradients[part]
        gradient[:] = 0
        add_gradient(model, rollout, loss, samples, scratch, gradient, plan.tallies[part])
        if fetch_add(plan.counters, _FINISHED, 1) % parts == parts - 1:
            adam(model.parameters, plan, step)
            fetch_add(plan.counters, _STEPPED, 1)
