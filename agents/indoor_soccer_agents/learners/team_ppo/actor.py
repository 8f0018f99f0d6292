"""What TeamPPO has learned, as a policy that plays the same game on every CPU."""

import itertools
import math
from typing import Any

import numpy as np

from indoor_soccer_agents.learners.network import Network
from indoor_soccer_agents.learners.team_ppo.arithmetic.distributions import (
    MASKED,
    Heads,
    sample,
    softmax,
)
from indoor_soccer_agents.learners.team_ppo.shape import Shape
from indoor_soccer_env.common import checks
from indoor_soccer_env.core.spec import Coding, GameSpec, Sizes
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.elementary import cos, log
from indoor_soccer_env.kernels.lanes import LANES, load, maximum, padded, sqrt, store
from indoor_soccer_env.kernels.perceptron import Perceptron, forward
from indoor_soccer_env.policies.player import Player, Program, Query


class Actor(Player):
    """A frozen perceptron for any kind of action, with masks.

    Args:
        perceptron: Its outputs are those that ``distributions`` describes.
        shape: What it reads and does.
        spec: Its game, or None for an outside environment.
    """

    def __init__(self, perceptron: Perceptron, shape: Shape, spec: GameSpec | None) -> None:
        super().__init__()
        if (perceptron.inputs, perceptron.outputs) != (shape.inputs, shape.actions.outputs):
            raise ValueError("the network does not fit the game's inputs and actions")
        self.perceptron, self.shape, self.input_size = perceptron, shape, shape.inputs
        self.network: Network | None = None
        """The same as a compiled policy, which takes numbered actions without masks."""
        if spec is None:
            return
        self.plays, self.team_size = spec.title, spec.team_size
        self.observation, self.action_set = spec.coding
        if spec.action_sets[spec.action_set].is_numbered and not shape.masked:
            self.network = Network(perceptron.layers, game=spec.kind, **spec.keywords())

    def program(self, coding: Coding | None = None, sizes: Sizes | None = None) -> Program | None:
        """Return how a compiled game can run it, or None if Python must call it."""
        return self.network.program() if self.network else None

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return an action for each row. It has no memory."""
        masks = None if self.shape.actions.numbers else query.masks()
        if self.network and (masks is None or np.all(masks)):
            return self.network.respond(query, state)
        self.check_inputs(query.rows)
        return self.choose(query.rows, query.draws, masks, query.greedy), None

    def choose(self, rows: Array, draws: Array, masks: Any, greedy: bool) -> Any:
        """Return a batch of actions, which follow from each row's inputs and its one draw."""
        if not np.isfinite(rows).all():
            raise ValueError("observations must be finite, got NaN or infinity")
        actions, count, width = self.shape.actions, len(rows), padded(len(rows))
        checks.memory(f"{count:,} observations", 4 * width * self.perceptron.scratch_size)
        inputs = np.zeros((self.shape.inputs, width), np.float32)
        inputs[:, :count] = rows.T
        scratch = np.zeros((self.perceptron.scratch_size, width), np.float32)
        outputs = np.empty((actions.outputs, width), np.float32)
        run(_evaluate, self.perceptron.packed, inputs, scratch, outputs)
        if masks is not None:
            allowed = np.asarray(masks, bool)
            if allowed.size != count * actions.logits:
                raise ValueError(
                    f"action_masks needs {actions.logits} booleans for each of {count} players, "
                    f"got the shape {allowed.shape}"
                )
            outputs[: actions.logits, :count][~allowed.reshape(count, actions.logits).T] = MASKED
        if greedy:
            spans = itertools.pairwise(actions.heads.edges)
            best = [outputs[first:last].argmax(axis=0) for first, last in spans]
            chosen = np.array([*best, *outputs[actions.logits :][: actions.numbers]], np.float32)
        else:
            streams = rng.mix(np.resize(draws, width).view(np.uint32).astype(np.uint64))
            slots: Any = np.arange(1, actions.width + actions.numbers + 1)[:, None]
            chosen = rng.uniform(streams, slots)
            run(_sample, actions.heads, outputs, np.empty_like(outputs), chosen)
        return actions.decode(chosen[: actions.width, :count].T)


@kernel
def _evaluate(packed: Array, inputs: Array, scratch: Array, outputs: Array) -> None:
    found, rows = forward(packed, inputs, scratch, inputs.shape[1])
    for row in range(rows):
        for column in range(0, inputs.shape[1], LANES):
            store(outputs, row, column, load(found, row, column))


@kernel
def _sample(heads: Heads, outputs: Array, chances: Array, uniform: Array) -> None:
    """Turn rows of uniform draws, one for each choice and two for each number, into actions."""
    choices, numbers = len(heads.edges) - 1, len(heads.owners)
    for column in range(0, outputs.shape[1], LANES):
        for row in range(choices, choices + numbers):  # Box and Muller's normal draws
            length = sqrt(maximum(-2.0 * log(1.0 - load(uniform, row, column)), 0.0))
            angle = 2 * math.pi * load(uniform, row + numbers, column)
            store(uniform, row, column, length * cos(angle))
        softmax(heads, outputs, chances, column)
        sample(heads, outputs, chances, uniform, column)
