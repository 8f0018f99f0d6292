"""TD-Q's games and trials."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from indoor_soccer_agents.learners.episodes import Episodes
from indoor_soccer_agents.learners.learner import Learner
from indoor_soccer_agents.learners.tdq.trials import (
    Trial,
    choose_by_q_values,
    learn_from_trial,
    new_trial,
    play_trial,
)
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.spec import GameSpec
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.kernels.sampling import softmax
from indoor_soccer_env.policies.player import Opinion

_DIVERGED = 1e30


@dataclass(frozen=True)
class Settings:
    """The defaults are those of section 5 of the paper, whose symbol each entry names."""

    discount: float = 0.99
    """γ."""
    trace_decay: float = 0.9
    """λ."""
    learning_rate: float = 0.0001
    """Lr^N."""
    history_length: int = 100
    """H_max: a trial teaches only its last so many steps."""
    initial_weight: float = 0.01
    """Weights start uniform within this of zero."""
    final_greediness: float = 60.0
    """g rises linearly from 0 to this over ``total_games``, and then stays."""
    total_games: int = 3300

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in ("history_length", "total_games"):
                value = checks.whole(name, value, 1, 10**6 if name == "history_length" else 10**12)
            else:
                value = checks.number(name, value, 0, 1e6 if name == "final_greediness" else 1)
            object.__setattr__(self, name, value)


class TDQ(Learner):
    """Lin's TD(λ) Q-learning with linear networks (Sałustowicz, Wiering and Schmidhuber, 1997).

    All players share one linear network for each action, and choose by the Boltzmann rule. A
    trial ends with a goal or the game, and is then learned from. The arguments are those of
    ``Learner``.
    """

    kind = "tdq"
    choose = choose_by_q_values
    Settings = Settings

    def _start(self, names: Any, choices: int) -> None:
        super()._start(names, choices)
        self.scratch_size = choices
        bound = self.settings.initial_weight
        self.weights: Array = self.random.uniform(-bound, bound, (choices, len(names) + 1))
        """A row for each action: the inputs' weights, and last the bias."""

    @property
    def greediness(self) -> float:
        """The Boltzmann rule's g after the games so far."""
        return float(
            self.settings.final_greediness * min(1, self.games / self.settings.total_games)
        )

    def parameters(self) -> Array:
        """Return the greediness and the weights, packed for the kernel."""
        sizes = [self.greediness, self.action_count, self.input_size]
        if np.shape(self.weights) != (shape := (self.action_count, self.input_size + 1)):
            raise ValueError(f"weights must have shape {shape}, got {np.shape(self.weights)}")
        return np.concatenate([sizes, self.weights.ravel()], dtype=np.float32)

    def explain(self, observations: Array) -> Opinion:
        """Return the actions' probabilities, and the largest Q-value."""
        values = observations @ self.weights[:, :-1].T + self.weights[:, -1]
        return Opinion(softmax(self.greediness * values), values.max(axis=2))

    def learn_from(self, trial: Trial) -> None:
        """Update the weights from a finished trial."""
        shape = self.action_count, self.input_size + 1
        self.weights = checked_array(self.weights, "weights", np.float64, shape)
        rates = self.settings.discount, self.settings.trace_decay, self.settings.learning_rate
        run(learn_from_trial, self.weights, trial, *rates)
        if not np.abs(self.weights).max() < _DIVERGED:
            raise FloatingPointError(
                f"the weights diverged with learning_rate={self.settings.learning_rate:g}; "
                "lower it, or scale the inputs"
            )

    def _end_trial(self, trial: Trial) -> None:
        self.learn_from(trial)
        trial.steps[:] = 0

    def _play_game(self, arena: Arena, seed: int) -> None:
        trial = new_trial(self.settings.history_length, self.input_size, self.options.team_size[0])
        arena.reset(seed)
        simulator: Any = arena.simulator
        while not arena.over()[0]:
            parameters = self.parameters()
            arena.seats.parameters[: len(parameters)] = parameters  # Home's come first.
            ended = False
            while not ended:
                if arena.calls_python:
                    arena.consult_python()
                ticks = 1 if arena.calls_python else 100_000
                ended = run(play_trial, *simulator.context(), trial, ticks)
            self._end_trial(trial)

    def _play_episode(self, episodes: Episodes) -> float:
        slots, total = self.settings.history_length, 0.0
        trial = new_trial(slots, self.input_size, len(episodes.team))
        inputs = trial.inputs.reshape(slots, self.input_size, -1)
        for step in episodes.play(self, self.random):
            players = np.array(step.players)
            slot = trial.steps[players] % slots
            inputs[slot, :, players] = step.inputs
            trial.actions[slot, players], trial.rewards[slot, players] = step.actions, step.rewards
            trial.steps[players] += 1
            total += float(step.rewards.sum())
            if step.goal:
                self._end_trial(trial)
        if trial.steps.any():
            self._end_trial(trial)
        return total / len(episodes.team)

    def _mark(self) -> Any:
        return self.weights.copy()

    def _undo(self, mark: Any) -> None:
        self.weights = mark

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores: all that a run needs to go on."""
        header, arrays = super().contents()
        return header, arrays | {"weights": self.weights}

    @classmethod
    def from_contents(
        cls, options: GameSpec, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        tdq = super().from_contents(options, header, arrays)
        tdq.weights = checked_array(arrays["weights"], "weights", np.float64, tdq.weights.shape)
        return tdq
