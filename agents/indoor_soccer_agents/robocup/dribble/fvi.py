"""Fitted value iteration, as in section 2.2 of the 2023 paper. It needs the ``sb3`` extra."""

import dataclasses
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from indoor_soccer_agents.learners.torch_threads import one_thread
from indoor_soccer_agents.robocup.dribble.batch import keeps_ball, random_states, visited_states
from indoor_soccer_agents.robocup.dribble.policy import Dribbler
from indoor_soccer_agents.robocup.dribble.search import INPUTS
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.perceptron import MAX_UNITS, torch_layers

with needs_extra("sb3"):
    import torch

_STATE_BYTES, _WEIGHT_BYTES, _UNIT_BYTES = 500, 64, 65_536
"""Bounds on the memory that learning takes for each state, weight and hidden unit."""
_GAINS = np.array([2, 2, 2, 4, 4, 4, 1], np.float32)  # Bring the inputs to like sizes.
_MIRRORED = np.array([1, -1, 1, -1, 1, -1, -1], np.float32)
_ADAM_ROWS, _ADAM_RATE, _RPROP_ROWS = 512, 0.003, 4096


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's growing batch. Those from ``growth`` on are our choice."""

    states: int = 20_000
    """Random states in the first batch."""
    grow_to: int = 100_000
    """The batch grows to so many. With no more than ``states`` it is a pure batch."""
    discount: float = 0.9
    """γ, by which a reward counts less for each cycle that it lies ahead."""
    optimiser: str = "rprop"
    """Use "rprop" on the whole batch, or "adam" on parts, at a rate that falls to zero in time."""
    epochs: int = 5
    """Passes over the batch in each iteration. The network is never initialised again."""
    noise: bool = False
    """Whether it learns under the server's noise."""
    growth: int = 2000
    """States that the greedy policy adds in each iteration."""
    iterations: int = 100
    """How many times ``learn`` computes new targets and fits V to them."""
    hidden: tuple[int, ...] = (32, 32)
    """The sizes of V's hidden layers."""
    activation: str = "tanh"
    """The hidden layers' activation, "tanh" or "relu"."""
    renew: bool = False
    """Once the batch is full, new states replace the oldest that the policy added."""
    exploration: float = 0.0
    """The chance of a slightly wrong action while it adds states."""
    margin: float | None = None
    """How far inside kicking range it keeps the ball: 0.17 m with noise, else 0.1 mm, if None."""
    mirror: bool = False
    """Whether V sees every state as if the ball were on the right."""
    run_on: int = 0
    """A successor is followed for up to so many full dashes before V judges it."""

    def __post_init__(self) -> None:
        for name in ("states", "grow_to", "growth", "epochs", "iterations"):
            checks.whole(name, getattr(self, name), 0 if name == "grow_to" else 1)
        if not isinstance(self.hidden, tuple | list):
            raise ValueError(f"hidden must be a tuple of layer sizes, got {self.hidden!r}")
        for units in self.hidden:
            checks.whole("a hidden layer's size", units, 1, MAX_UNITS)
        weights = sum(a * b for a, b in itertools.pairwise(map(int, (INPUTS, *self.hidden, 1))))
        needed = _STATE_BYTES * (states := int(max(self.states, self.grow_to)))
        needed += _WEIGHT_BYTES * weights + _UNIT_BYTES * sum(map(int, self.hidden))
        checks.memory(f"{states:,} states and {weights:,} weights", needed)
        checks.number("discount", self.discount, 0, 0.999)
        checks.number("exploration", self.exploration, 0, 1)
        checks.one_of("optimiser", self.optimiser, ("rprop", "adam"))
        checks.one_of("activation", self.activation, ("tanh", "relu"))
        checks.flag("noise", self.noise)
        checks.flag("renew", self.renew)


class FittedValueIteration:
    """Learns the value function of a ``Dribbler`` from a batch of states and the model.

    Args:
        seed: Decides every random draw of the run. With None, each run is different.
        threads: How many threads compute the targets; one for each core by default. The result
            does not depend on it.
        **settings: Any fields of ``Settings``, such as ``states`` or ``noise``.
    """

    def __init__(
        self, seed: int | None = None, threads: int | None = None, **settings: Any
    ) -> None:
        checks.known_options(settings, [field.name for field in dataclasses.fields(Settings)])
        own = self.settings = Settings(**settings)
        self.threads = None if threads is None else checks.whole("threads", threads, 1, 1024)
        self.random = np.random.default_rng(None if seed is None else checks.whole("seed", seed, 0))
        self.iteration = 0
        self.batch = random_states(own.states, own.noise, self.random)
        activation = torch.nn.Tanh if own.activation == "tanh" else torch.nn.ReLU
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(int(self.random.integers(2**63)))
            sizes = itertools.pairwise((INPUTS, *own.hidden, 1))
            parts = [part for size in sizes for part in (torch.nn.Linear(*size), activation())]
        self.network = torch.nn.Sequential(*parts[:-1])
        for tensor in self.network[-1].parameters():  # V starts at zero.
            torch.nn.init.zeros_(tensor)
        optimiser = torch.optim.Rprop if own.optimiser == "rprop" else torch.optim.Adam
        self.optimiser = optimiser(self.network.parameters())
        self.policy = self._policy()
        """The greedy policy of the latest V."""

    def learn(
        self,
        iterations: int | None = None,
        *,
        callback: Callable[[Self], object] | None = None,
        progress: bool = True,
    ) -> Self:
        """Improve ``policy``, and return the learner.

        Args:
            iterations: How many more to run. By default, those that the settings have left.
            callback: Is called with the learner after each iteration.
            progress: Whether to show a progress bar.
        """
        if iterations is None:
            iterations = max(0, self.settings.iterations - self.iteration)
        with progress_bar(checks.whole("iterations", iterations, 0), "iteration", progress) as done:
            for _ in range(iterations):
                planned, actual = self.batch[:, 0], self.batch[:, 1]
                with one_thread():
                    self._fit(planned, self.policy.backups(actual)[1] * keeps_ball(actual))
                self.policy, self.iteration = self._policy(), self.iteration + 1
                self._grow()
                done(1)
                if callback is not None:
                    callback(self)
        return self

    def _fit(self, rows: Array, values: Array) -> None:
        own = self.settings
        if own.mirror:
            rows = np.where(rows[:, 1:2] < 0, rows * _MIRRORED, rows)
        table = np.column_stack([rows * _GAINS, values * self._scale]).astype(np.float32)
        is_adam = own.optimiser == "adam"
        size = _ADAM_ROWS if is_adam else _RPROP_ROWS
        if is_adam:
            left = max(1 - self.iteration / own.iterations, 1 / own.iterations)
            self.optimiser.param_groups[0]["lr"] = _ADAM_RATE * left
        for _ in range(own.epochs):
            shuffled = table[self.random.permutation(len(table))] if is_adam else table
            # Rprop sums the whole batch's gradient, in parts that fit the CPU's cache.
            for part in torch.split(torch.from_numpy(shuffled), size):
                (self.network(part[:, :-1]) - part[:, -1:]).square().sum().backward()
                if is_adam:
                    self._step()
            if not is_adam:
                self._step()

    def _step(self) -> None:
        self.optimiser.step()
        self.optimiser.zero_grad()

    @property
    def _scale(self) -> float:
        """Keeps the network's outputs between 0 and about 3."""
        return 3 * (1 - self.settings.discount)

    def _policy(self) -> Dribbler:
        own, layers = self.settings, torch_layers(self.network)
        layers[0] = layers[0][0] * _GAINS, *layers[0][1:]
        layers[-1] = layers[-1][0] / self._scale, layers[-1][1] / self._scale, "none"
        margin = (0.17 if own.noise else 1e-4) if own.margin is None else own.margin
        policy = Dribbler(layers, own.discount, margin, own.mirror, own.run_on)
        policy.threads = self.threads
        return policy

    def _grow(self) -> None:
        own = self.settings
        room = own.grow_to - (own.states if own.renew else len(self.batch))
        if room > 0:
            count = min(own.growth, room)
            new = visited_states(self.policy, count, own.noise, own.exploration, self.random)
            added = np.concatenate([self.batch[own.states :], new])[own.states - own.grow_to :]
            self.batch = np.concatenate([self.batch[: own.states], added])
