"""Networks that play inside compiled indoor games, and their export from SB3."""

from typing import Any, Self

import numpy as np

from indoor_soccer_agents.learners.stored import StoredPolicy
from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.indoor.state import Sheet
from indoor_soccer_env.indoor.visitor import action_set_of, coding_of
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.perceptron import (
    Layers,
    Perceptron,
    forward,
    stored_layers,
    torch_layers,
)
from indoor_soccer_env.kernels.sampling import boltzmann


@kernel
def _choose(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    logits, choices = forward(parameters[1:], sheet.inputs, sheet.scratch, count)
    boltzmann(logits, choices, sheet.draws, sheet.actions, count, greedy or parameters[0] > 0)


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
    choose = _choose

    def __init__(
        self,
        layers: Layers,
        greedy: bool = False,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(seed)
        self.options = Options.of(**options)
        self.observation, self.action_set = self.options.observation, self.options.action_set
        self.greedy = checks.flag("greedy", greedy)
        self.perceptron = Perceptron(layers)
        self.layers, outputs = self.perceptron.layers, self.perceptron.outputs
        if outputs != len(ACTION_SETS[self.action_set]):
            raise ValueError(
                f"the last layer has {outputs} outputs, but the {self.action_set!r} action set "
                f"has {len(ACTION_SETS[self.action_set])} actions"
            )
        self._packed: Array = np.insert(self.perceptron.packed, 0, greedy)
        self.input_size, self.scratch_size = self.perceptron.inputs, self.perceptron.scratch_size

    def parameters(self) -> Array:
        """Return the layers, packed for the kernel."""
        return self._packed

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores."""
        header, arrays = self.perceptron.contents()
        return {"greedy": self.greedy} | header, arrays

    @classmethod
    def from_contents(
        cls, options: Options, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        return cls(stored_layers(header, arrays), header["greedy"], **options.keywords())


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
    layers = torch_layers(modules)
    if extractor == "Magnified":
        weights, biases, activation = layers[0]
        weights = weights * features.gain.numpy(force=True).astype(np.float64)
        layers[0] = weights, biases - weights @ features.centre.numpy(force=True), activation
    reads: dict[str, Any] = {
        "observation": coding_of(model.observation_space, game, game.team_size),
        "action_set": action_set_of(model.action_space, game),
    }
    return Network(layers, is_dqn, **game.keywords() | reads)
