"""PIPE's update rules against arithmetic, and its evaluator against a recursive one."""

import math

import numpy as np
import pytest

import indoor_soccer_env as soccer
from indoor_soccer_agents import PIPE
from indoor_soccer_agents.learners.learner import TrainingGame
from indoor_soccer_agents.learners.pipe import programs
from indoor_soccer_agents.learners.pipe.learner import Scored
from indoor_soccer_agents.learners.pipe.programs import (
    ADD,
    CONSTANT,
    COS,
    DIVIDE,
    EXP,
    FIRST_INPUT,
    LOG,
    MULTIPLY,
    SIN,
    SUBTRACT,
    Node,
)
from indoor_soccer_agents.learners.pipe.prototype import Prototype
from indoor_soccer_agents.learners.pipe.settings import Settings
from indoor_soccer_env.jit import compiled

X, Y = Node(FIRST_INPUT), Node(FIRST_INPUT + 1)
TERMINAL, FUNCTION = 0.8 / 15, 0.2 / 8


class Draws:
    """A generator whose draws are given."""

    def __init__(self, *values):
        self.values = iter(values)

    def random(self, size=None):
        return next(self.values)


def tree(*places, **settings):
    prototype = Prototype(14, Settings(**settings))
    for place in places:
        prototype.probabilities[place], prototype.constants[place] = prototype.initial.copy(), 0.5
    return prototype


def test_the_defaults_are_the_papers():
    assert tuple(vars(Settings()).values()) == (10, 0.8, 0.2, 1, 0, 0.1, 0.2, 0.3, 0.999999)
    assert tree().initial == pytest.approx([FUNCTION] * 8 + [TERMINAL] * 15)


def test_sampling_walks_depth_first_and_makes_nodes_as_needed():
    prototype = tree()

    # Each new node draws its constant, then its instruction. R then draws a fresh value.
    program = prototype.sample(Draws(0.1, 0.03, 0.2, 0.21, 0.77, 0.3, 0.26))

    assert program == (Node(SUBTRACT), Node(CONSTANT, 0.77), X)
    assert prototype.constants == {1: 0.1, 2: 0.2, 3: 0.3}


@pytest.mark.parametrize(("chance", "value"), [(0.31, 0.5), (0.3, 0.9)])
def test_r_is_the_stored_constant_only_above_the_threshold(chance, value):
    prototype = tree(1)
    prototype.probabilities[1][:] = 0
    prototype.probabilities[1][[CONSTANT, FIRST_INPUT]] = chance, 1 - chance

    assert prototype.sample(Draws(0.1, 0.9)) == (Node(CONSTANT, value),)


@pytest.mark.parametrize(("fitness", "rounds"), [(99, 12), (199, 6)])
def test_learning_one_node(fitness, rounds):
    # 1 − p shrinks by 0.98 a round. It must shrink by 0.8 (0.98^11 = 0.8007), or with half the
    # ratio (1 + 99)/(1 + 199) by 0.9 (0.98^5 = 0.904).
    prototype = tree(1)

    prototype.learn((X,), fitness, 99)

    left = 0.98**rounds
    expected = np.array([FUNCTION] * 8 + [TERMINAL] * 15) * left
    expected[FIRST_INPUT] = 1 - (1 - TERMINAL) * left
    assert prototype.probabilities[1] == pytest.approx(expected)


def test_learning_aims_at_the_product_and_stores_constants():
    # The target is 0.2011. After 27 rounds the product is 0.1963, and after 28 it is 0.2063.
    prototype = tree(1, 2, 3)

    prototype.learn((Node(SIN), Node(CONSTANT, 0.25)), 90, 90)

    assert prototype.probabilities[1][SIN] == pytest.approx(1 - (1 - FUNCTION) * 0.98**28)
    assert prototype.probabilities[2][CONSTANT] == pytest.approx(1 - (1 - TERMINAL) * 0.98**28)
    assert prototype.constants == {1: 0.5, 2: 0.25, 3: 0.5}
    assert prototype.probabilities[3] == pytest.approx(prototype.initial)


def test_mutation():
    prototype, program = tree(1, 2, 3, 4), (Node(ADD), Node(SIN), X, Y)
    chance, none = 0.1 / (23 * 2), np.ones(23)
    some = np.concatenate([[chance * 0.999, chance * 1.001], none[2:]])

    prototype.mutate(program, Draws(some, none, none, none))

    raised = 0.2 * (1 - FUNCTION)
    assert prototype.probabilities[1][:2] == pytest.approx(
        np.divide([FUNCTION + raised, FUNCTION], 1 + raised)
    )
    assert prototype.probabilities[2] == pytest.approx(prototype.initial)


@pytest.mark.parametrize(
    ("instruction", "chance", "kept"),
    [
        (FIRST_INPUT, 1, [1]),
        (SIN, 1, [1, 2, 4]),
        (ADD, 1, [1, 2, 3, 4, 7]),
        (SIN, 0.999999, [1, 2, 3, 4, 7]),
    ],
)
def test_pruning(instruction, chance, kept):
    prototype = tree(1, 2, 3, 4, 7)
    prototype.probabilities[1] = np.eye(23)[instruction] * chance

    prototype.prune()

    assert sorted(prototype.probabilities) == sorted(prototype.constants) == kept


def test_programs_stay_bounded_even_when_terminals_are_rare():
    program = tree(terminal_probability=1e-6).sample(np.random.default_rng(0))

    assert len(program) <= 1000 + programs.MAX_DEPTH
    assert max(programs.places(program)).bit_length() == programs.MAX_DEPTH


def test_fitness_is_the_papers_and_never_negative():
    pipe = PIPE(seed=0)
    assert pipe.fitness(12 - 5) == 93
    assert PIPE(seed=0, max_cycles=50_000).fitness(300) == 700

    pipe.elite = Scored(pipe.programs, 250.0)

    assert (pipe.fitness(250), pipe.fitness(240)) == (0, 10)


def finish(pipe, candidates, rewards):
    for candidate, reward in zip(candidates, rewards, strict=True):
        pipe._candidate, game = candidate, TrainingGame(0, 0, reward)
        pipe._after_game(game)
        pipe.history.append(game)


def test_it_plays_its_generations_best_and_the_smaller_wins_a_tie():
    pipe = PIPE(seed=0, population_size=3, mutation_probability=0)
    large, small, other = ((Node(SIN), X),) * 5, ((X,),) * 5, ((Y,),) * 5

    finish(pipe, [other, large, small], [1, 2, 2])
    assert pipe.programs == small
    finish(pipe, [other, large, small], [1, 0, 0])

    assert (pipe.programs, pipe.elite) == (other, Scored(small, 2))
    assert pipe.trees[4].probabilities[1].argmax() == Y.instruction


def test_elitist_learning_repeats_towards_the_best_so_far():
    pipe = PIPE(seed=0, population_size=1, elitist_probability=0.5, mutation_probability=0)
    pipe.random = Draws(*[np.ones(23)] * 5, 0.4, 0.6)
    pipe._finish_generation(Scored(((X,),) * 5, 3))

    assert pipe.trees[0].probabilities[1][FIRST_INPUT] == pytest.approx(
        1 - (1 - TERMINAL) * 0.98**24
    )


def run(program, inputs):
    stack = np.zeros((40, inputs.shape[1]), np.float32)
    compiled(programs.evaluate)(programs.pack([program]), inputs, stack, inputs.shape[1])
    return stack[0]


def recursive(nodes, inputs, random=None):
    """The paper's definitions. With ``random``, each step errs as much as the kernel may."""
    instruction, constant = next(nodes)
    if instruction >= CONSTANT:
        return float(
            np.float32(constant) if instruction == CONSTANT else inputs[instruction - FIRST_INPUT]
        )
    a = recursive(nodes, inputs, random)
    if instruction < SIN:
        b = recursive(nodes, inputs, random)
        value = {ADD: a + b, SUBTRACT: a - b, MULTIPLY: a * b, DIVIDE: a / b if b else 1}[
            instruction
        ]
    else:
        grown = math.exp(min(a, 100)) if a >= -69 else 0
        value = {
            SIN: math.sin(a),
            COS: math.cos(a),
            EXP: grown,
            LOG: math.log(max(abs(a), 2.0**-126)) if a else 0,
        }[instruction]
    if random is not None and instruction >= SIN:
        value += random.choice([-1e-6, 1e-6]) * (
            value if instruction == EXP else max(1, abs(value))
        )
    return float(np.float32(max(-1e30, min(1e30, value))))


def test_the_kernel_agrees_with_a_recursive_evaluator_on_generated_programs():
    random = np.random.default_rng(0)
    inputs = random.choice([0, 1, -1, 0.3, -2.5, 80, 1e-20, 1e25], (14, 8)).astype(np.float32)
    compared = saturated = total = 0

    for _ in range(600):
        program = tree(terminal_probability=0.45).sample(random)
        for found, row in zip(run(program, inputs), inputs.T, strict=True):
            expected, total = recursive(iter(program), row), total + 1
            assert abs(found) <= np.float32(1e30)
            # No evaluator can be checked where the last digit of a step decides the result.
            close = pytest.approx(expected, rel=1e-4, abs=1e-4)
            if all(recursive(iter(program), row, random) == close for _ in range(6)):
                huge = any(node.instruction in (SIN, COS) for node in program) and found != close
                if huge and phase_is_lost(program, row):
                    continue
                assert found == pytest.approx(expected, rel=1e-3, abs=1e-3), program
                compared, saturated = compared + 1, saturated + (abs(expected) > 9e29)

    assert compared > 0.85 * total
    assert saturated > 50


def phase_is_lost(program, row):
    """Beyond 1e9, float32 values are many turns apart, and a sine is only bounded."""
    waves = (at for at, node in enumerate(program) if node.instruction in (SIN, COS))
    return any(abs(recursive(iter(program[at + 1 :]), row)) > 1e9 for at in waves)


@pytest.mark.parametrize(
    ("program", "x", "y", "value"),
    [
        ((Node(DIVIDE), X, Y), 3, 0, 1),
        ((Node(DIVIDE), X, Y), 3, -2, -1.5),
        ((Node(DIVIDE), X, Y), -1e20, 1e-20, -1e30),
        ((Node(SUBTRACT), X, Y), 3, 1, 2),
        ((Node(LOG), X), 0, 0, 0),
        ((Node(LOG), X), -math.e, 0, 1),
        ((Node(SUBTRACT), Node(EXP), X, Node(EXP), Y), 1000, 2000, 0),
        ((Node(MULTIPLY), Node(MULTIPLY), X, X, Y), 1e30, 0, 0),
    ],
)
def test_protected_and_saturating_arithmetic(program, x, y, value):
    assert run(program, np.repeat(np.float32([[x], [y]]), 8, axis=1))[0] == pytest.approx(
        value, rel=1e-6
    )


def test_actions_follow_the_boltzmann_rule_with_the_absolute_greediness():
    pipe = PIPE(seed=0)
    pipe.programs = (*((Node(CONSTANT, value),) for value in (0.0, 0.5, 0.25, 0.0)), (X,))
    inputs = np.zeros((40_000, 14))
    inputs[:, 0] = -4 * math.log(2)

    shares = np.bincount(pipe.predict(inputs)[0]) / len(inputs)

    assert shares == pytest.approx([1 / 8, 4 / 8, 2 / 8, 1 / 8], abs=0.01)
    assert (
        set(pipe.predict(inputs * 1e30)[0])
        == set(pipe.predict(inputs, deterministic=True)[0])
        == {1}
    )


def test_formulas_name_the_actions_and_the_inputs():
    pipe = PIPE(seed=0)
    pipe.programs = (
        (Node(DIVIDE), Node(SUBTRACT), X, Node(CONSTANT, 0.25), Node(LOG), Y),
        *((X,),) * 4,
    )

    assert str(pipe).splitlines()[::4] == [
        "go_forward = (i_have_ball - 0.25) % rlog(teammate_has_ball)",
        "greediness = i_have_ball",
    ]


def test_pipe_learns_to_beat_bro():
    scored, conceded = soccer.play(PIPE(seed=0).learn(600), seed=1).per_20_games

    assert scored > 4 * 28.7  # What bro scores against itself
    assert conceded < 40
