"""The probabilistic prototype tree, from which programs are drawn."""

import math

import numpy as np

from indoor_soccer_agents.learners.pipe.programs import (
    CONSTANT,
    FIRST_INPUT,
    MAX_DEPTH,
    Node,
    Program,
    arity,
    places,
)
from indoor_soccer_agents.learners.pipe.settings import Settings
from indoor_soccer_env.jit import Array

MAX_SIZE = 1000
"""Past this many nodes, or at the greatest depth, a program gets only terminals. Our choice."""
_STEP = 0.1
"""Each round of learning moves a probability by this share of the learning rate."""


class Prototype:
    """A distribution over programs. Its nodes are keyed by place, and made when first needed."""

    def __init__(self, inputs: int, settings: Settings) -> None:
        self.settings = settings
        self.probabilities: dict[int, Array] = {}
        self.constants: dict[int, float] = {}
        self.initial = np.full(FIRST_INPUT + inputs, settings.terminal_probability / (inputs + 1))
        self.initial[:CONSTANT] = (1 - settings.terminal_probability) / CONSTANT

    def sample(self, random: np.random.Generator) -> Program:
        """Draw a program, depth first."""
        program: list[Node] = []
        waiting = [1]
        while waiting:
            place = waiting.pop()
            if place not in self.probabilities:
                self.probabilities[place], self.constants[place] = (
                    self.initial.copy(),
                    random.random(),
                )
            chances = self.probabilities[place]
            first = CONSTANT if place.bit_length() == MAX_DEPTH or len(program) >= MAX_SIZE else 0
            sums = chances[first:].cumsum()
            instruction = first + int(sums[:-1].searchsorted(random.random() * sums[-1], "right"))
            constant = 0.0
            if instruction == CONSTANT:
                settled = chances[CONSTANT] > self.settings.constant_threshold
                constant = self.constants[place] if settled else random.random()
            program.append(Node(instruction, constant))
            waiting += [2 * place + child for child in reversed(range(arity(instruction)))]
        return tuple(program)

    def learn(self, program: Program, fitness: float, elite_fitness: float) -> None:
        """Make a program likelier, the more so the closer its fitness is to the best so far."""
        rate, epsilon, used = self.settings.learning_rate, self.settings.epsilon, places(program)
        for place in used:  # The best so far may use nodes that have since been pruned.
            self.probabilities.setdefault(place, self.initial.copy())
            self.constants.setdefault(place, 0.0)
        pairs = list(zip(used, program, strict=True))
        chances = [float(self.probabilities[place][node.instruction]) for place, node in pairs]
        likelihood = math.prod(chances)
        target = likelihood + (1 - likelihood) * rate * (epsilon + elite_fitness) / (
            epsilon + fitness
        )
        while math.prod(chances) < target:
            raised = [chance + _STEP * rate * (1 - chance) for chance in chances]
            if raised == chances:  # Within rounding of 1
                break
            chances = raised
        for (place, node), chance in zip(pairs, chances, strict=True):
            entries = self.probabilities[place]
            entries[node.instruction] = 0.0
            if (others := entries.sum()) > 0:
                entries *= (1 - chance) / others
            entries[node.instruction] = chance
            if node.instruction == CONSTANT:
                self.constants[place] = node.constant

    def mutate(self, program: Program, random: np.random.Generator) -> None:
        """Raise a few random entries of the nodes that a program used."""
        chance = self.settings.mutation_probability / (len(self.initial) * math.sqrt(len(program)))
        for place in places(program):
            entries = self.probabilities[place]
            chosen = random.random(len(entries)) < chance
            entries[chosen] += self.settings.mutation_rate * (1 - entries[chosen])
            entries /= entries.sum()

    def prune(self) -> None:
        """Drop the subtrees that a nearly certain instruction cannot use."""
        for place in sorted(self.probabilities)[1:]:
            parent = self.probabilities.get(place // 2)
            settled = parent is not None and parent.max() > self.settings.prune_threshold
            if parent is None or (settled and place % 2 >= arity(int(parent.argmax()))):
                del self.probabilities[place], self.constants[place]
