"""The forward and backward passes of ReLU networks, on a block of samples at a time.

All weights and biases lie in one vector. A block's activations lie in one matrix, with a row for
each unit of each layer and a column for each sample, which is small enough to stay in the cache.
Rows and weights are padded with zeros to whole strips, and the padding stays zero.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from indoor_soccer_agents.learners.team_ppo.arithmetic.strips import (
    STRIP,
    WIDEST_STRIP,
    if_positive,
    multiply_add,
    read,
    repeat,
    total,
    write,
)
from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.kernels.lanes import LANES, load_columns, store

BLOCK = 64
"""Samples in a block."""
INPUTS, OUTPUTS, START, SOURCE, TARGET, END = range(6)
"""The columns of a table of layers: a layer's sizes, where its parameters start, the first rows of
its inputs and of its outputs, and where its parameters end."""
_TILE = 4  # Rows multiplied at once. Their sums fill eight registers, which hides the latency.


@kernel
def whole_strips(count: int) -> int:
    """Round a count up to whole strips of any CPU, so that a checkpoint fits them all."""
    return (count + WIDEST_STRIP - 1) // WIDEST_STRIP * WIDEST_STRIP


def lay_out(sizes: Sequence[int], start: int = 0, row: int = 0) -> Array:
    """Return the table of a network with these sizes, from a parameter and a row onwards."""
    table = []
    for inputs, outputs in itertools.pairwise(sizes):
        end = start + _whole_tiles(outputs) * whole_strips(inputs) + whole_strips(outputs)
        table.append((inputs, outputs, start, row, row + whole_strips(inputs), end))
        start, row = end, row + whole_strips(inputs)
    return np.array(table, np.int64).reshape(-1, 6)


@kernel
def _whole_tiles(count: int) -> int:
    return (count + _TILE - 1) // _TILE * _TILE


@kernel
def _padded_layer(parameters: Array, layer: Array) -> tuple[Array, Array]:
    rows, columns = _whole_tiles(layer[OUTPUTS]), whole_strips(layer[INPUTS])
    middle = layer[START] + rows * columns
    weights = parameters[layer[START] : middle].reshape(rows, columns)
    return weights, parameters[middle : layer[END]]


def weights_and_biases(parameters: Array, layer: Array) -> tuple[Array, Array]:
    """Return views of one layer's weights, shaped (outputs, inputs), and of its biases."""
    weights, biases = _padded_layer(parameters, layer)
    return weights[: layer[OUTPUTS], : layer[INPUTS]], biases[: layer[OUTPUTS]]


@kernel
def _add_product(
    sums: tuple[Array, ...], left: Array, row: int, right: Array, column: int, depth: int
) -> tuple[Array, ...]:
    """Add four rows of ``left`` times one strip of the columns of ``right``."""
    a, b, c, d = sums
    first, second, third, fourth = left[row], left[row + 1], left[row + 2], left[row + 3]
    for k in range(depth):
        strip = read(right, k, column)
        a = multiply_add(repeat(first[k]), strip, a)
        b = multiply_add(repeat(second[k]), strip, b)
        c = multiply_add(repeat(third[k]), strip, c)
        d = multiply_add(repeat(fourth[k]), strip, d)
    return a, b, c, d


@routine
def forward(parameters: Array, layers: Array, units: Array, count: int) -> None:
    """Fill a network's rows of ``units`` from its input rows, in the first ``count`` columns."""
    for number in range(len(layers)):
        layer, is_hidden = layers[number], number < len(layers) - 1
        weights, biases = _padded_layer(parameters, layer)
        source, target = units[layer[SOURCE] :], units[layer[TARGET] :]
        for column in range(0, count, STRIP):
            for row in range(0, len(weights), _TILE):
                bias = biases[row:]
                start = repeat(bias[0]), repeat(bias[1]), repeat(bias[2]), repeat(bias[3])
                sums = _add_product(start, weights, row, source, column, layer[INPUTS])
                for i in range(_TILE):
                    output = if_positive(sums[i], sums[i]) if is_hidden else sums[i]
                    write(target, row + i, column, output)


@routine
def backward(
    parameters: Array, layers: Array, units: Array, slopes: Array, turned: Array, gradient: Array
) -> None:
    """Add a block's share to ``gradient``, given the loss's slopes in the output rows.

    ``slopes`` is laid out like ``units``. ``turned`` is scratch space, with a row for each sample.
    """
    for number in range(len(layers) - 1, -1, -1):
        layer = layers[number]
        source, above = units[layer[SOURCE] :], slopes[layer[TARGET] :]
        of_weights, of_biases = _padded_layer(gradient, layer)
        _transpose(source, of_weights.shape[1], turned)
        _add_weight_gradient(above, turned, of_weights)
        for row in range(layer[OUTPUTS]):
            sums = repeat(0.0)
            for column in range(0, BLOCK, STRIP):
                sums = multiply_add(repeat(1.0), read(above, row, column), sums)
            of_biases[row] += total(sums)
        if number:
            weights = _padded_layer(parameters, layer)[0]
            _pass_down(weights.T, layer, above, source, slopes[layer[SOURCE] :])


@kernel
def _transpose(source: Array, rows: int, turned: Array) -> None:
    for column in range(0, BLOCK, LANES):
        for row in range(0, rows, LANES):
            tile = load_columns(source, row, column)
            for lane in range(LANES):
                store(turned, column + lane, row, tile[lane])


@kernel
def _add_weight_gradient(above: Array, turned: Array, gradient: Array) -> None:
    for column in range(0, gradient.shape[1], STRIP):
        for row in range(0, len(gradient), _TILE):
            old = gradient[row:]
            start = (read(old, 0, column), read(old, 1, column),
                     read(old, 2, column), read(old, 3, column))  # fmt: skip
            sums = _add_product(start, above, row, turned, column, len(turned))
            for i in range(_TILE):
                write(gradient, row + i, column, sums[i])


@kernel
def _pass_down(transposed: Array, layer: Array, above: Array, source: Array, below: Array) -> None:
    zeros = repeat(0.0), repeat(0.0), repeat(0.0), repeat(0.0)
    for column in range(0, BLOCK, STRIP):
        for row in range(0, layer[INPUTS], _TILE):
            sums = _add_product(zeros, transposed, row, above, column, layer[OUTPUTS])
            for i in range(_TILE):
                write(below, row + i, column, if_positive(read(source, row + i, column), sums[i]))
