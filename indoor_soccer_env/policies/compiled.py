"""One player's policy as a kernel, which runs inside compiled games."""

import functools
import threading
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.seats import (
    SHEET_PLAYERS,
    Member,
    Sheet,
    action_at,
    choose_on,
    new_sheet,
)
from indoor_soccer_env.core.spec import Coding, Sizes
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.calls import address_of
from indoor_soccer_env.kernels.pinning import pinned
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.policies.player import Opinion, Player, Program, Query

MAX_ROWS = 100_000


class CompiledPolicy(Player):
    """A policy whose choice is a kernel, shared by all the players of its team.

    ``choose(parameters, sheet, count, greedy)`` fills the first ``count`` columns of
    ``sheet.actions``. It may work on whole vectors beyond them. With an ``observation`` of None,
    it reads no inputs.
    """

    choose: ClassVar[Callable[[Array, Sheet, int, bool], None]]
    input_size: int
    memory_size = 0
    """Rows of ``sheet.memory`` that it uses."""
    scratch_size = 0
    """Rows of ``sheet.scratch`` that it uses."""
    check_bounds = True
    """If False, the kernel is a little faster, and an index out of range corrupts memory."""

    @property
    def action_count(self) -> int:
        """How many actions it chooses among."""
        if (own := self.actions) is None or not own.is_numbered:
            raise ValueError(f"{self.plays} has no numbered action set {self.action_set!r}")
        return own.count

    def parameters(self) -> Array:
        """Return the numbers that ``choose`` is given, as a float32 vector."""
        return np.zeros(0, np.float32)

    def program(self, coding: Coding | None = None, sizes: Sizes | None = None) -> Program:
        """Return how a compiled game runs it, as it is now."""
        parameters = checks.floats("parameters()", self.parameters()).ravel()
        memory = checks.whole("memory_size", self.memory_size, 0, MAX_ROWS)
        scratch = checks.whole("scratch_size", self.scratch_size, 0, MAX_ROWS)
        return Program(type(self).choose, _examples, self.check_bounds, parameters, memory, scratch)

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return an action for each row, and the memory as the state."""
        memory = np.zeros((len(query.rows), self.memory_size), np.float32)
        if self.memory_size and state is not None:
            memory[:] = state[0]
            memory[query.starts] = 0
        actions = self.decide(query.rows, query.draws, memory, query.greedy)
        return actions, (memory,) if self.memory_size else None

    def explain(self, observations: Array) -> Opinion:
        """Return the probabilities to about 1%, by trying the kernel with evenly spread draws."""
        if self.memory_size:
            return Opinion()
        rows = observations.reshape(-1, observations.shape[2])
        counts, memory = np.zeros((len(rows), self.action_count)), np.zeros((len(rows), 0), "f4")
        for draw in np.arange(0.005, 1, 0.01):
            actions = self.decide(rows, np.full(len(rows), draw), memory, False)
            counts[np.arange(len(rows)), actions] += 1
        return Opinion(counts.reshape(*observations.shape[:2], -1) / 100)

    def decide(self, inputs: Array, draws: Array, memory: Array, greedy: bool) -> Array:
        """Run the kernel on rows of inputs.

        Args:
            inputs: A row for each player.
            draws: For each, a number from [0, 1).
            memory: For each, a float32 row of ``memory_size``. It is updated in place.
            greedy: Take the likeliest actions.
        """
        inputs, draws = checks.floats("inputs", inputs), checks.floats("draws", draws)
        if inputs.ndim != 2 or draws.shape != inputs.shape[:1]:
            raise ValueError(f"each row needs one draw, got {inputs.shape} and {draws.shape}")
        self.check_inputs(inputs)
        own, size = self.program(), 0 if self.observation is None else self.input_size
        memory = checks.buffer("memory", memory, (len(inputs), own.memory_size), np.float32)
        member = np.array([member_row(own, 0, size, self.action_count, greedy)], Member.dtype)
        sheet, actions = _sheet(threading.get_ident(), size, *own[-2:]), np.empty(len(inputs), int)
        run(_decide_rows, member, own.parameters, sheet, inputs, draws, memory, actions)
        return actions


def member_row(
    program: Program | None, start: int, inputs: int, actions: int, greedy: bool
) -> tuple[Any, ...]:
    """Return a ``Member`` for a policy whose parameters begin at ``start``, yet to be seated."""
    address = address_of(*program[:3]) if program else 0
    count, *sizes = (len(program.parameters), *program[-2:]) if program else (0, 0, 0)
    return address, start, start + count, inputs, *sizes, actions, greedy, False, 0, 1.0, 0.0


@functools.lru_cache(maxsize=8)
def _sheet(thread: int, *rows: int) -> Sheet:
    """Keep a sheet for each thread: making and passing one costs more than a team's choice."""
    return pinned(new_sheet(*rows))


def _examples() -> tuple[Any, ...]:
    return np.zeros(0, np.float32), pinned(new_sheet()), 0, False


@kernel
def _decide_rows(
    member: Records[Member],
    parameters: Array,
    sheet: Sheet,
    inputs: Array,
    draws: Array,
    memory: Array,
    actions: Array,
) -> None:
    for start in range(0, len(inputs), SHEET_PLAYERS):
        count, finite = min(SHEET_PLAYERS, len(inputs) - start), True
        for column in range(count):
            sheet.draws[0, column] = draws[start + column]
            for row in range(len(sheet.inputs)):
                sheet.inputs[row, column] = inputs[start + column, row]
                finite &= abs(inputs[start + column, row]) < np.inf
            for row in range(memory.shape[1]):
                sheet.memory[row, column] = memory[start + column, row]
        if not finite:
            raise ValueError("observations must be finite, got NaN or infinity")
        choose_on(sheet, member[0], parameters, count)
        for column in range(count):
            actions[start + column] = action_at(sheet, column, member[0].action_count)
            for row in range(memory.shape[1]):
                memory[start + column, row] = sheet.memory[row, column]
