"""Multi-layer perceptrons in compiled code, without torch."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import MAX_BYTES, checked_array
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.elementary import tanh
from indoor_soccer_env.kernels.lanes import LANES, load, maximum, padded, splat, store

Layers = Sequence[tuple[Any, Any, str]]
"""Weights shaped (outputs, inputs) as in ``torch.nn.Linear``, biases, and an activation."""
ACTIVATIONS = ("none", "tanh", "relu")
_TANH, _RELU = 1, 2
MAX_UNITS = 4096


@kernel
def _dense(
    weights: Array, inputs: int, outputs: int, source: Array, target: Array, count: int
) -> None:
    """Apply a layer, eight units at a time so that their sums stay in registers."""
    for unit in range(0, outputs, 8):
        w = weights[unit * (inputs + 1) :]
        for column in range(0, count, LANES):
            a, b, c, d = splat(w[0]), splat(w[1]), splat(w[2]), splat(w[3])
            e, f, g, h = splat(w[4]), splat(w[5]), splat(w[6]), splat(w[7])
            for row in range(inputs):
                x, v = load(source, row, column), w[8 * row + 8 :]
                a, b, c, d = a + v[0] * x, b + v[1] * x, c + v[2] * x, d + v[3] * x
                e, f, g, h = e + v[4] * x, f + v[5] * x, g + v[6] * x, h + v[7] * x
            for offset, total in enumerate((a, b, c, d, e, f, g, h)):
                store(target, unit + offset, column, total)


@kernel
def forward(packed: Array, source: Array, scratch: Array, count: int) -> tuple[Array, int]:
    """Return the outputs for ``count`` columns of inputs, and how many rows they fill."""
    half, at, outputs = len(scratch) // 2, 1, 0
    for layer in range(int(packed[0])):
        inputs, outputs, activation = int(packed[at]), int(packed[at + 1]), packed[at + 2]
        target = scratch[layer % 2 * half :]
        _dense(packed[at + 3 :], inputs, outputs, source, target, count)
        for row in range(outputs):
            for column in range(0, count, LANES):
                if activation == _TANH:
                    store(target, row, column, tanh(load(target, row, column)))
                elif activation == _RELU:
                    store(target, row, column, maximum(load(target, row, column), 0.0))
        source, at = target, at + 3 + (outputs + 7) // 8 * 8 * (inputs + 1)
    return source, outputs


class Perceptron:
    """Checked layers, and what ``forward`` needs to run them."""

    def __init__(self, layers: Layers) -> None:
        self.layers: list[tuple[Array, Array, str]] = []
        packed: list[Any] = [[checks.whole("the number of layers", len(layers), 1, 100)]]
        outputs, size = None, sum(4 * math.prod(np.shape(layer[0])) for layer in layers)
        checks.whole("the bytes of a network's weights", size, 0, MAX_BYTES)
        for number, (weights, biases, activation) in enumerate(layers):
            name = f"layer {number}"
            weights = checked_array(
                np.array(weights, np.float32), name, np.float32, (None, outputs)
            )
            outputs, inputs = (
                checks.whole(f"{name}'s size", n, 1, MAX_UNITS) for n in weights.shape
            )
            biases = checked_array(
                np.array(biases, np.float32), f"{name}'s bias", np.float32, (outputs,)
            )
            checks.one_of(f"{name}'s activation", activation, ACTIVATIONS)
            self.layers.append((weights, biases, activation))
            units = np.pad(
                np.column_stack([biases, weights]), ((0, padded(outputs) - outputs), (0, 0))
            )
            packed += [[inputs, outputs, ACTIVATIONS.index(activation)]]
            packed += [units.reshape(-1, 8, inputs + 1).transpose(0, 2, 1).ravel()]
        self.packed: Array = np.concatenate(packed, dtype=np.float32)
        self.inputs, self.outputs = self.layers[0][0].shape[1], outputs
        self.scratch_size = 2 * padded(max(len(biases) for _, biases, _ in self.layers))

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the header entries and the arrays that store it."""
        arrays: dict[str, Array] = {}
        for number, (weights, biases, _) in enumerate(self.layers):
            arrays |= {f"weights_{number}": weights, f"biases_{number}": biases}
        return {"activations": [layer[2] for layer in self.layers]}, arrays


def outputs_of(layers: Layers, rows: Array) -> Array:
    """Run layers in NumPy, on rows with any leading axes. Its rounding may differ between CPUs."""
    for weights, biases, activation in layers:
        rows = rows.astype(float) @ weights.T + biases
        rows = np.tanh(rows) if activation == "tanh" else rows
        rows = rows.clip(0) if activation == "relu" else rows
    return rows


def stored_layers(header: dict[str, Any], arrays: dict[str, Array]) -> Layers:
    """Return the layers that ``Perceptron.contents`` stored."""
    return [
        (arrays[f"weights_{number}"], arrays[f"biases_{number}"], activation)
        for number, activation in enumerate(header["activations"])
    ]


def torch_layers(modules: Any) -> list[tuple[Any, Any, str]]:
    """Copy a sequence of torch's linear layers and activations."""
    layers: list[tuple[Any, Any, str]] = []
    for module in modules:
        name = type(module).__name__.lower()
        if name == "linear":
            layers.append((module.weight.numpy(force=True), module.bias.numpy(force=True), "none"))
        elif name not in ("dropout", "identity"):
            checks.one_of("a layer after a linear one", name, ACTIVATIONS[1:])
            layers[-1] = (*layers[-1][:2], name)
    return layers
