"""PIPE's generations."""

from typing import Any, NamedTuple, Self

import numpy as np

from indoor_soccer_agents.learners.episodes import Episodes
from indoor_soccer_agents.learners.learner import Learner, TrainingGame
from indoor_soccer_agents.learners.pipe.programs import (
    FIRST_INPUT,
    MAX_DEPTH,
    Node,
    Program,
    choose_by_programs,
    formula,
    pack,
    places,
)
from indoor_soccer_agents.learners.pipe.prototype import Prototype
from indoor_soccer_agents.learners.pipe.settings import Settings
from indoor_soccer_env import Policy
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.spec import HOME, GameSpec
from indoor_soccer_env.jit import Array

Programs = tuple[Program, ...]
"""One for each action, and last the greediness."""


class Scored(NamedTuple):
    """Programs, and the return of the game that they played."""

    programs: Programs
    reward: float

    @property
    def rank(self) -> tuple[float, int]:
        """Lower is better. The smaller programs win a tie."""
        return -self.reward, sum(map(len, self.programs))


class _Candidate(Policy):
    """One member of a generation, as a policy."""

    choose = choose_by_programs

    def __init__(self, learner: "PIPE", programs: Programs) -> None:
        self.observation, self.action_set = learner.observation, learner.action_set
        self.input_size, self.scratch_size = learner.input_size, learner.scratch_size
        self._packed, self._choices = pack(programs), learner.action_count
        self.team_size = learner.team_size

    @property
    def action_count(self) -> int:
        return self._choices

    def parameters(self) -> Array:
        return self._packed


class PIPE(Learner):
    """Probabilistic Incremental Program Evolution (Sałustowicz, Wiering and Schmidhuber, 1997).

    Each generation draws programs from the prototype trees, plays one game with each, and
    moves the trees towards the best. As a policy it plays the best of its last generation, and
    ``print`` shows those programs. The arguments are those of ``Learner``.
    """

    kind = "pipe"
    choose = choose_by_programs
    Settings = Settings

    def _start(self, names: Any, choices: int) -> None:
        super()._start(names, choices)
        self.scratch_size = choices + 1 + MAX_DEPTH
        self.trees = [Prototype(len(names), self.settings) for _ in range(choices + 1)]
        self.programs = self._sample()
        """What it plays: at first random programs."""
        self.elite: Scored | None = None
        """The best so far."""
        self._leader: Scored | None = None
        self._candidate = self._sample()

    def _sample(self) -> Programs:
        return tuple(tree.sample(self.random) for tree in self.trees)

    def parameters(self) -> Array:
        """Return the programs, packed for the kernel."""
        return pack(self.programs)

    def formulas(self) -> dict[str, str]:
        """Return each action's program, and the greediness's, over the named inputs."""
        numbered = [f"action_{number}" for number in range(self.action_count)]
        names = [*(self.actions.names if self.actions else numbered), "greediness"]
        return {
            name: formula(program, self.input_names)
            for name, program in zip(names, self.programs, strict=True)
        }

    def __str__(self) -> str:
        return "\n".join(f"{name} = {text}" for name, text in self.formulas().items())

    def _play_game(self, arena: Arena, seed: int) -> None:
        arena.seat(HOME, _Candidate(self, self._candidate))
        arena.reset(seed)
        arena.play()

    def _play_episode(self, episodes: Episodes) -> float:
        steps = episodes.play(_Candidate(self, self._candidate), self.random)
        return float(sum(step.rewards.sum() for step in steps)) / len(episodes.team)

    def _after_game(self, game: TrainingGame) -> None:
        played = Scored(self._candidate, game.reward)
        if self._leader is None or played.rank < self._leader.rank:
            self._leader = played
        if (self.games + 1) % self.settings.population_size == 0:
            self._finish_generation(self._leader)
            self._leader = None
        self._candidate = self._sample()

    def _finish_generation(self, best: Scored) -> None:
        if self.elite is None or best.rank < self.elite.rank:
            self.elite = best
        self.programs = best.programs
        self._learn_towards(best, self.elite, mutate=True)
        while self.random.random() < self.settings.elitist_probability:
            self._learn_towards(self.elite, self.elite, mutate=False)

    def _learn_towards(self, best: Scored, elite: Scored, mutate: bool) -> None:
        for tree, program in zip(self.trees, best.programs, strict=True):
            tree.learn(program, self.fitness(best.reward), self.fitness(elite.reward))
            if mutate:
                tree.mutate(program, self.random)
            tree.prune()

    def fitness(self, reward: float) -> float:
        """Return 100 − goals for + goals against; lower is better.

        The 100 grows with games longer than the paper's, and to the best return so far, so
        that fitness is never negative.
        """
        best = reward if self.elite is None else max(reward, self.elite.reward)
        return max(100.0, 100 * self.options.max_cycles / 5000, best) - reward

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores: all that a run needs to go on."""
        header, arrays = super().contents()
        header |= {"programs": self.programs, "candidate": self._candidate}
        header |= {"elite": self.elite, "leader": self._leader}
        for number, tree in enumerate(self.trees):
            arrays[f"places_{number}"] = np.array(list(tree.probabilities), np.int64)
            arrays[f"probabilities_{number}"] = np.array(list(tree.probabilities.values()))
            arrays[f"constants_{number}"] = np.array(
                [tree.constants[p] for p in tree.probabilities]
            )
        return header, arrays

    @classmethod
    def from_contents(
        cls, options: GameSpec, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        pipe = super().from_contents(options, header, arrays)
        pipe.programs, pipe._candidate = map(
            pipe._checked, (header["programs"], header["candidate"])
        )
        pipe.elite, pipe._leader = (
            stored and Scored(pipe._checked(stored[0]), checks.number("reward", stored[1], -1e300))
            for stored in (header["elite"], header["leader"])
        )
        for number, tree in enumerate(pipe.trees):
            keys = checked_array(arrays[f"places_{number}"], "places", np.int64, (None,)).tolist()
            shape = len(keys), len(tree.initial)
            chances = checked_array(
                arrays[f"probabilities_{number}"], "probabilities", np.float64, shape
            )
            constants = checked_array(
                arrays[f"constants_{number}"], "constants", np.float64, shape[:1]
            )
            if chances.min() < 0 or not np.allclose(chances.sum(axis=1), 1):
                raise ValueError("a node's probabilities do not sum to one")
            tree.probabilities = dict(zip(keys, chances, strict=True))
            tree.constants = dict(zip(keys, constants.tolist(), strict=True))
        return pipe

    def _checked(self, stored: Any) -> Programs:
        """Rebuild stored programs, which the kernel will run without checking any bounds."""
        last = FIRST_INPUT + self.input_size - 1
        programs = tuple(
            tuple(
                Node(
                    checks.whole("an instruction", instruction, 0, last),
                    checks.number("R", constant, 0, 1),
                )
                for instruction, constant in program
            )
            for program in stored
        )
        checks.whole("the number of programs", len(programs), len(self.trees), len(self.trees))
        for program in programs:
            places(program)
        return programs
