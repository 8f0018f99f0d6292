"""Networks that play inside compiled games."""

from typing import Any, Self

import numpy as np

from indoor_soccer_agents.learners.stored import StoredPolicy
from indoor_soccer_env.common import checks
from indoor_soccer_env.core.seats import Sheet
from indoor_soccer_env.core.spec import GameSpec, game_class
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.perceptron import (
    Layers,
    Perceptron,
    forward,
    outputs_of,
    stored_layers,
)
from indoor_soccer_env.kernels.sampling import boltzmann, softmax
from indoor_soccer_env.policies.player import Opinion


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
        game: "indoor" or "robocup".
        **options: Of the game that it learned on. ``observation`` and ``action_set`` say what
            it reads and does. Inputs that list the other players need ``team_size`` too.
    """

    kind = "network"
    choose = _choose

    def __init__(
        self,
        layers: Layers,
        greedy: bool = False,
        seed: int | None = None,
        *,
        game: str = "indoor",
        **options: Any,
    ) -> None:
        super().__init__(seed)
        usual = {"action_set": "discrete"} if game == "robocup" else {}
        self.made_for(game_class(game).of(**usual | options))
        self.greedy = checks.flag("greedy", greedy)
        self.perceptron = Perceptron(layers)
        self.layers, outputs = self.perceptron.layers, self.perceptron.outputs
        if outputs != self.action_count:
            raise ValueError(
                f"the last layer has {outputs} outputs, but the {self.action_set!r} action set "
                f"has {self.action_count} actions"
            )
        self._packed: Array = np.insert(self.perceptron.packed, 0, greedy)
        self.input_size, self.scratch_size = self.perceptron.inputs, self.perceptron.scratch_size

    def parameters(self) -> Array:
        """Return the layers, packed for the kernel."""
        return self._packed

    def explain(self, observations: Array) -> Opinion:
        """Return the actions' probabilities or, if its outputs are Q-values, the largest."""
        outputs = np.array([outputs_of(self.layers, rows) for rows in observations.swapaxes(0, 1)])
        outputs = outputs.swapaxes(0, 1)  # One player at a time keeps the hidden layers small.
        return Opinion(values=outputs.max(axis=2)) if self.greedy else Opinion(softmax(outputs))

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores."""
        header, arrays = self.perceptron.contents()
        return {"greedy": self.greedy} | header, arrays

    @classmethod
    def from_contents(
        cls, options: GameSpec, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        return cls(
            stored_layers(header, arrays), header["greedy"], game=options.kind, **options.keywords()
        )
