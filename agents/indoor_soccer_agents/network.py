"""Multi-layer perceptrons that play inside compiled games, and their export from SB3."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from indoor_soccer_agents.stored import StoredPolicy
from indoor_soccer_env import checks
from indoor_soccer_env.archive import checked_array
from indoor_soccer_env.elementary import tanh
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.policy import boltzmann
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.indoor.state import Sheet
from indoor_soccer_env.indoor.visitor import action_set_of, coding_of
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.lanes import LANES, load, maximum, padded, splat, store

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
def _forward(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    layers, half = int(parameters[0]), len(sheet.scratch) // 2
    source, at, outputs = sheet.inputs, 2, 0
    for layer in range(layers):
        inputs, outputs, activation = (
            int(parameters[at]),
            int(parameters[at + 1]),
            parameters[at + 2],
        )
        target = sheet.scratch[layer % 2 * half :]
        _dense(parameters[at + 3 :], inputs, outputs, source, target, count)
        for row in range(outputs):
            for column in range(0, count, LANES):
                if activation == _TANH:
                    store(target, row, column, tanh(load(target, row, column)))
                elif activation == _RELU:
                    store(target, row, column, maximum(load(target, row, column), 0.0))
        source, at = target, at + 3 + (outputs + 7) // 8 * 8 * (inputs + 1)
    boltzmann(source, outputs, sheet, count, greedy or parameters[1] > 0)


class Network(StoredPolicy):
    """A perceptron whose outputs are the logits of the actions. It needs no torch.

    Args:
        layers: Each is (weights, biases, activation), with weights shaped (outputs, inputs) as
            in ``torch.nn.Linear`` and an activation of "tanh", "relu" or "none".
        greedy: Always take the largest output, as for Q-values.
        seed: For ``act`` and ``predict``.
        **options: Of the game that it learned on. ``observation`` and ``action_set`` say what
            it reads and does.
    """

    kind = "network"
    choose = _forward

    def __init__(
        self,
        layers: Sequence[tuple[Any, Any, str]],
        greedy: bool = False,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(seed)
        self.options = Options.of(**options)
        self.observation, self.action_set = self.options.observation, self.options.action_set
        self.greedy = checks.flag("greedy", greedy)
        self.layers: list[tuple[Array, Array, str]] = []
        packed: list[Any] = [[checks.whole("the number of layers", len(layers), 1, 100), greedy]]
        outputs = None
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
        if outputs != len(ACTION_SETS[self.action_set]):
            raise ValueError(
                f"the last layer has {outputs} outputs, but the {self.action_set!r} action set "
                f"has {len(ACTION_SETS[self.action_set])} actions"
            )
        self._packed: Array = np.concatenate(packed, dtype=np.float32)
        self.input_size = self.layers[0][0].shape[1]
        self.scratch_size = 2 * padded(max(len(biases) for _, biases, _ in self.layers))

    def parameters(self) -> Array:
        """Return the layers, packed for the kernel."""
        return self._packed

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores."""
        arrays: dict[str, Array] = {}
        for number, (weights, biases, _) in enumerate(self.layers):
            arrays |= {f"weights_{number}": weights, f"biases_{number}": biases}
        return {"greedy": self.greedy, "activations": [layer[2] for layer in self.layers]}, arrays

    @classmethod
    def from_contents(
        cls, options: Options, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        layers = [
            (arrays[f"weights_{number}"], arrays[f"biases_{number}"], activation)
            for number, activation in enumerate(header["activations"])
        ]
        return cls(layers, header["greedy"], **options.keywords())


def export(model: Any, **options: Any) -> Network:
    """Copy an SB3 PPO, A2C or DQN model with an ``MlpPolicy`` into a ``Network``.

    Args:
        model: The model, with one player's observations and actions.
        **options: Of the game that it learned on, if it is no longer attached to a
            ``SoccerVecEnv``. The coding and the action set are told from its spaces.
    """
    if model.get_vec_normalize_env() is not None and model.get_vec_normalize_env().norm_obs:
        raise ValueError(
            "the model reads observations through VecNormalize, which export does not copy"
        )
    batch = getattr(getattr(model.get_env(), "unwrapped", None), "batch", None)
    game = Options.of(**(batch.options.keywords() if batch else {}) | options)
    policy, is_dqn = model.policy, hasattr(model.policy, "q_net")
    features = (policy.q_net if is_dqn else policy).features_extractor
    extractor = type(features).__name__
    if (
        extractor not in ("FlattenExtractor", "Magnified")
        or hasattr(policy, "lstm_actor")
        or not hasattr(model.action_space, "n")
    ):
        raise ValueError(
            f"export takes an MlpPolicy with Discrete actions, got a {type(policy).__name__} with "
            f"a {extractor} and {model.action_space}; such a model can still play as it is"
        )
    modules = (
        policy.q_net.q_net if is_dqn else [*policy.mlp_extractor.policy_net, policy.action_net]
    )
    layers: list[tuple[Any, Any, str]] = []
    for module in modules:
        name = type(module).__name__.lower()
        if name == "linear":
            layers.append((module.weight.numpy(force=True), module.bias.numpy(force=True), "none"))
        else:
            layers[-1] = (*layers[-1][:2], name)
    if extractor == "Magnified":
        weights, biases, activation = layers[0]
        weights = weights * features.gain.numpy(force=True).astype(np.float64)
        layers[0] = weights, biases - weights @ features.centre.numpy(force=True), activation
    reads: dict[str, Any] = {
        "observation": coding_of(model.observation_space, game, game.team_size),
        "action_set": action_set_of(model.action_space, game),
    }
    return Network(layers, is_dqn, **game.keywords() | reads)
