"""Programs: their instructions, their compiled evaluation and their formulas."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from indoor_soccer_env.core.seats import Sheet
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.elementary import cos, exp, log, sin
from indoor_soccer_env.kernels.lanes import (
    LANES,
    Lanes,
    load,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from indoor_soccer_env.kernels.sampling import boltzmann

FUNCTIONS = ("+", "-", "*", "%", "sin", "cos", "exp", "rlog")
ADD, SUBTRACT, MULTIPLY, DIVIDE, SIN, COS, EXP, LOG, CONSTANT, FIRST_INPUT = range(10)
"""Instructions are numbered so: the functions, the random constant R, then the inputs."""
LIMIT = 1e30
"""Every value saturates here, so no program yields infinity or NaN."""
MAX_DEPTH = 32


class Node(NamedTuple):
    """One instruction of a program."""

    instruction: int
    constant: float = 0.0


Program = tuple[Node, ...]
"""A tree, depth first from left to right."""


def arity(instruction: int) -> int:
    """Return how many arguments an instruction takes."""
    return 2 if instruction < SIN else 1 if instruction < CONSTANT else 0


def places(program: Program) -> list[int]:
    """Number each node's place in the tree: the root is 1, and p has 2p and 2p + 1 below it."""
    found, waiting = [], [1]
    for node in program:
        if not waiting or waiting[-1] >> MAX_DEPTH:
            raise ValueError(f"a program must be one tree, at most {MAX_DEPTH} deep")
        found.append(place := waiting.pop())
        waiting += [2 * place + child for child in reversed(range(arity(node.instruction)))]
    if waiting:
        raise ValueError("a program lacks an argument")
    return found


def pack(programs: Sequence[Program]) -> Array:
    """Lay programs out back to front, so that one pass leaves their values in order on a stack."""
    nodes = [node for program in programs for node in reversed(program)]
    return np.array(nodes, np.float32).ravel()


@kernel
def _saturated(value: Lanes) -> Lanes:
    return minimum(maximum(value, -LIMIT), LIMIT)


@kernel
def _unary(instruction: int, x: Lanes) -> Lanes:
    if instruction == SIN:
        return sin(x)
    if instruction == COS:
        return cos(x)
    if instruction == EXP:
        return exp(x)
    return where(x == 0.0, 0.0, log(abs(x)))


@kernel
def _binary(instruction: int, left: Lanes, right: Lanes) -> Lanes:
    if instruction == ADD:
        return left + right
    if instruction == SUBTRACT:
        return left - right
    if instruction == MULTIPLY:
        return left * right
    return where(right == 0.0, 1.0, left / right)


@kernel
def evaluate(packed: Array, inputs: Array, stack: Array, count: int) -> int:
    """Write each program's values into a row of ``stack``, and count the programs."""
    height = 0
    for at in range(0, len(packed), 2):
        instruction = int(packed[at])
        height += 1 if instruction >= CONSTANT else 0 if instruction >= SIN else -1
        for column in range(0, count, LANES):
            if instruction >= FIRST_INPUT:
                value = load(inputs, instruction - FIRST_INPUT, column)
            elif instruction == CONSTANT:
                value = splat(packed[at + 1])
            elif instruction >= SIN:
                value = _unary(instruction, load(stack, height - 1, column))
            else:
                value = _binary(
                    instruction, load(stack, height, column), load(stack, height - 1, column)
                )
            store(stack, height - 1, column, _saturated(value))
    return height


@kernel
def choose_by_programs(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    """Equation 1. The last program gives the greediness, and the others the actions' values."""
    values = sheet.scratch
    choices = evaluate(parameters, sheet.inputs, values, count) - 1
    if not greedy:
        for column in range(0, count, LANES):
            greediness = abs(load(values, choices, column))
            for row in range(choices):
                store(values, row, column, _saturated(greediness * load(values, row, column)))
    boltzmann(values, choices, sheet.draws, sheet.actions, count, greedy)


def formula(program: Program, input_names: Sequence[str]) -> str:
    """Write a program in infix form. ``%`` is protected division, and ``rlog`` protected log."""

    def write(nodes: Iterator[Node], bare: bool) -> str:
        instruction, constant = next(nodes)
        if instruction >= FIRST_INPUT:
            return input_names[instruction - FIRST_INPUT]
        if instruction == CONSTANT:
            return f"{constant:.4g}"
        if arity(instruction) == 1:
            return f"{FUNCTIONS[instruction]}({write(nodes, True)})"
        text = f"{write(nodes, False)} {FUNCTIONS[instruction]} {write(nodes, False)}"
        return text if bare else f"({text})"

    return write(iter(program), True)
