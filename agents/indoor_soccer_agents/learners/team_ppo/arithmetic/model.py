"""The actor and the critic, and running them on samples of a rollout."""

import math
from typing import NamedTuple

import numpy as np

from indoor_soccer_agents.learners.team_ppo.arithmetic.distributions import (
    FIRST_LOG_DEVIATION,
    MASKED,
    Heads,
    log_probability,
    sample,
    softmax,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.layers import (
    BLOCK,
    END,
    INPUTS,
    OUTPUTS,
    SOURCE,
    TARGET,
    forward,
    lay_out,
    weights_and_biases,
    whole_strips,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import Rollout
from indoor_soccer_agents.learners.team_ppo.settings import Settings
from indoor_soccer_agents.learners.team_ppo.shape import Shape
from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.kernels.lanes import LANES, aligned_zeros, store
from indoor_soccer_env.kernels.perceptron import outputs_of

# Half of what keeps ReLU activations level, so that first policies are all but uniform
_FIRST_GAIN = 0.7
CENTRE, GAIN = range(2)
FACTS = 4
"""Rows of ``Scratch.facts``."""


class Model(NamedTuple):
    """Both networks, as arrays that kernels can read."""

    parameters: Array
    actor: Array
    """Its table of layers. With a shared critic, its last output is the value."""
    critic: Array
    """Its table of layers, which is empty for a shared critic."""
    scaling: Array
    """The centre and the gain of each input: the observation's, and then the state's."""
    heads: Heads


class Scratch(NamedTuple):
    """One thread's working space for a block of samples, with a column for each."""

    units: Array
    slopes: Array
    turned: Array
    actions: Array
    facts: Array


Work = tuple[Model, Rollout, Scratch]
"""The first arguments of the kernels that a thread runs."""


def tables(shape: Shape, settings: Settings) -> tuple[Array, Array]:
    """Return the actor's and the critic's tables of layers."""
    is_shared = settings.critic == "shared"
    actor = lay_out([shape.inputs, *settings.hidden, shape.actions.outputs + is_shared])
    sizes = [] if is_shared else [shape.inputs + shape.states, *settings.hidden, 1]
    return actor, lay_out(sizes, actor[-1, END], _rows(actor))


def _rows(layers: Array) -> int:
    return int(layers[-1, TARGET] + whole_strips(layers[-1, OUTPUTS]))


def new_model(shape: Shape, settings: Settings, generator: np.random.Generator) -> Model:
    """Return networks whose choices start all but uniform, and whose values start at zero."""
    actions, (actor, critic) = shape.actions, tables(shape, settings)
    scaling = np.zeros((2, shape.inputs + shape.states), np.float32)
    parameters = aligned_zeros(np.concatenate([actor, critic])[-1, END])
    for layer in [*actor, *critic[:-1]]:
        weights = weights_and_biases(parameters, layer)[0]
        weights[:] = generator.normal(0, _FIRST_GAIN / math.sqrt(layer[INPUTS]), weights.shape)
    weights, biases = weights_and_biases(parameters, actor[-1])
    weights[actions.logits :] = 0
    biases[actions.outputs - actions.numbers : actions.outputs] = FIRST_LOG_DEVIATION
    return Model(parameters, actor, critic, scaling, actions.heads)


def new_scratch(model: Model, shape: Shape) -> Scratch:
    """Allocate one thread's working space."""
    layers = np.concatenate([model.actor, model.critic])
    widest = whole_strips(layers[:, INPUTS].max())
    shapes = [(_rows(layers), BLOCK)] * 2 + [
        (BLOCK, widest),
        (shape.actions.width, BLOCK),
        (FACTS, BLOCK),
    ]
    return Scratch(*(aligned_zeros(*shape) for shape in shapes))


def value_head(model: Model) -> tuple[Array, Array]:
    """Return views of the weights and the bias that give the value."""
    last = (model.critic if len(model.critic) else model.actor)[-1]
    weights, biases = weights_and_biases(model.parameters, last)
    return weights[-1], biases[-1:]


def copy_weights(source: Model, model: Model, columns: Array, sources: Array) -> None:
    """Give a model another's weights, with those of its inputs ``sources`` at ``columns``."""
    for theirs, ours in (source.actor, model.actor), (source.critic, model.critic):
        for number, (their, our) in enumerate(zip(theirs, ours, strict=True)):
            given, given_biases = weights_and_biases(source.parameters, their)
            weights, biases = weights_and_biases(model.parameters, our)
            weights[:], biases[:] = given if number else 0, given_biases
            if number == 0:
                # The weights of an input that never changed are still random.
                used = (source.scaling[GAIN, sources] != 0) & (columns < weights.shape[1])
                weights[:, columns[used]] = given[:, sources[used]]


def policy_layers(model: Model, outputs: int) -> list[tuple[Array, Array, str]]:
    """Copy the actor as a plain perceptron on raw inputs, with the scaling in its first layer."""
    layers = [(*weights_and_biases(model.parameters, layer), "relu") for layer in model.actor]
    layers[-1] = layers[-1][0][:outputs], layers[-1][1][:outputs], "none"
    weights, biases, activation = layers[0]
    centre, gain = model.scaling[:, : weights.shape[1]].astype(np.float64)
    # Not a BLAS product, whose rounding depends on the CPU: this also runs when a file is loaded.
    layers[0] = weights * gain, biases - (weights * gain * centre).sum(axis=1), activation
    return [(w.astype(np.float32), b.astype(np.float32), name) for w, b, name in layers]


def values_of(model: Model, observations: Array) -> Array:
    """Return the estimates of a critic that reads no state, in units of the returns' size."""
    layers = model.critic if len(model.critic) else model.actor
    hidden = [(*weights_and_biases(model.parameters, layer), "relu") for layer in layers[:-1]]
    scaled = (observations - model.scaling[CENTRE]) * model.scaling[GAIN]
    weights, bias = value_head(model)
    return outputs_of(hidden, scaled) @ weights + bias  # type: ignore[no-any-return]


@kernel
def value_row(model: Model) -> int:
    """Return the row of ``Scratch.units`` that holds the values."""
    last = model.critic[-1] if len(model.critic) else model.actor[-1]
    return last[TARGET] + last[OUTPUTS] - 1  # type: ignore[no-any-return]


@kernel
def _read_inputs(source: Array, samples: Array, scaling: Array, first: int, units: Array) -> None:
    for row in range(source.shape[1]):
        centre, gain = scaling[CENTRE, first + row], scaling[GAIN, first + row]
        target = units[first + row]
        for column in range(len(samples)):
            target[column] = (source[np.uintp(samples[column]), row] - centre) * gain


@routine
def run_networks(model: Model, rollout: Rollout, samples: Array, scratch: Scratch) -> None:
    """Fill ``scratch.units`` and ``scratch.actions`` for up to a block of samples."""
    units, count = scratch.units, len(samples)
    _read_inputs(rollout.observations, samples, model.scaling, 0, units)
    forward(model.parameters, model.actor, units, count)
    if len(model.critic):
        own, seen = units[model.critic[0, SOURCE] :], rollout.observations.shape[1]
        _read_inputs(rollout.observations, samples, model.scaling, 0, own)
        _read_inputs(rollout.states, samples, model.scaling, seen, own)
        forward(model.parameters, model.critic, units, count)
    logits = units[model.actor[-1, TARGET] :]
    for column in range(count):
        at = np.uintp(samples[column])
        for row in range(rollout.masks.shape[1]):
            logits[row, column] = logits[row, column] if rollout.masks[at, row] else MASKED
        for row in range(rollout.actions.shape[1]):
            scratch.actions[row, column] = rollout.actions[at, row]


@kernel
def act(model: Model, rollout: Rollout, scratch: Scratch, samples: Array) -> None:
    """Turn the noise in these samples' actions into actions, and note chances and values."""
    top, values = model.actor[-1, TARGET], scratch.units[value_row(model)]
    outputs, chances = scratch.units[top:], scratch.slopes[top:]
    for start in range(0, len(samples), BLOCK):
        block = samples[start : start + BLOCK]
        run_networks(model, rollout, block, scratch)
        for column in range(0, len(block), LANES):
            softmax(model.heads, outputs, chances, column)
            sample(model.heads, outputs, chances, scratch.actions, column)
            found = log_probability(model.heads, outputs, scratch.actions, column)
            store(scratch.facts, 0, column, found)
        for column in range(len(block)):
            at = np.uintp(block[column])
            rollout.log_probabilities[at] = scratch.facts[0, column]
            rollout.values[at] = values[column]
            for row in range(rollout.actions.shape[1]):
                rollout.actions[at, row] = scratch.actions[row, column]
