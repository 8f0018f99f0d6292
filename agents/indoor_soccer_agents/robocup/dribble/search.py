"""Choosing a dribbling action by looking ahead through the model."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from indoor_soccer_env.jit import Array, as_int, inlined, kernel, routine
from indoor_soccer_env.kernels.perceptron import forward
from indoor_soccer_env.kernels.records import Record, Records
from indoor_soccer_env.robocup.dribbling import ACTIONS, has_ball, inputs_of, pose
from indoor_soccer_env.robocup.model.commands import Chance, to_ball
from indoor_soccer_env.robocup.model.geometry import length, unit, wrap
from indoor_soccer_env.robocup.model.player_types import copy_type
from indoor_soccer_env.robocup.model.settings import LATEST, PLAYER_TYPE, STANDARD, PlayerType
from indoor_soccer_env.robocup.model.state import STATE, State
from indoor_soccer_env.robocup.model.transitions import advance, expand_one

BLOCK = 64
"""Successors that the network values at a time."""
DISCOUNT, MARGIN, MIRROR, RUN_ON, NETWORK = range(5)
"""The places in a dribbler's parameters."""
INPUTS = 7
_FACING, _SWERVES = 30.0, 6
"""A successor runs on if it faces the target within this angle, and tries so many swerves."""
_COUNT = len(ACTIONS)
_STILL = np.uint64(0)


class Search(NamedTuple):
    """Scratch space for one thread."""

    states: Records[State]  # Each action's successor, then the state itself and one for running on
    notes: Array  # (3, BLOCK): the action, the reward on the way and the discount at its end
    inputs: Array  # (INPUTS, BLOCK)
    scratch: Array
    build: Records[PlayerType]  # One: the dribbler's


class _Tables(Record):
    notes: Annotated[Array, "f8", (3, BLOCK)]
    inputs: Annotated[Array, "f4", (INPUTS, BLOCK)]


_TABLES, _ROW_BYTES, _TYPE_BYTES = _Tables.dtype, 4 * BLOCK, PLAYER_TYPE.itemsize
_TYPE_AT = _TABLES.itemsize
_STATES_AT = _TYPE_AT + 128  # Room for a type, in whole cache lines
_ROWS_AT = _STATES_AT + (_COUNT + 2) * STATE.itemsize


def search_bytes(network_rows: int) -> int:
    """Return the size of a search whose perceptron has this ``scratch_size``."""
    return _ROWS_AT + network_rows * _ROW_BYTES


@inlined
def search_in(scratch: Array) -> Search:
    """Lay a search out in bytes. The network gets all that the rest leaves."""
    tables, rows = scratch[:_TYPE_AT].view(_TABLES)[0], (len(scratch) - _ROWS_AT) // _ROW_BYTES
    network = scratch[_ROWS_AT : _ROWS_AT + rows * _ROW_BYTES].view(np.float32)
    states: Any = scratch[_STATES_AT:_ROWS_AT].view(STATE)
    build: Any = scratch[_TYPE_AT : _TYPE_AT + _TYPE_BYTES].view(PLAYER_TYPE)
    return Search(states, tables.notes[:], tables.inputs[:], network.reshape((rows, BLOCK)), build)


def new_search(network_rows: int = 0) -> Search:
    """Allocate a search whose perceptron has this ``scratch_size``, for a player of type 0."""
    search = search_in(np.zeros(search_bytes(network_rows), np.uint8))
    copy_type(STANDARD[LATEST], search.build[0])
    return search


@kernel
def spread(search: Search, inputs: Array) -> float:
    """Fill in the noise-free successors of the state with these inputs, and give the target."""
    start, build = search.states[_COUNT], search.build[0]
    target = pose(start, inputs)
    start.effort = build.effort_max
    expand_one(start, ACTIONS, search.states, build, STANDARD[LATEST], _STILL)
    return target


@kernel
def least_risky(search: Search) -> int:
    """Return the action that leaves the ball nearest."""
    best, least = 0, np.inf
    for action in range(_COUNT):
        x, y = to_ball(search.states[action], search.states[action])
        if length(x, y) < least:
            best, least = action, length(x, y)
    return best


@routine
def dash_on(search: Search, action: int, margin: float, swerves: int) -> bool:
    """Follow an action with one more full dash, unless that loses the ball or runs into it.

    To pass the ball, it may try the first so many of the dashes that go slightly aside.
    """
    trial, speed = search.states[_COUNT + 1], search.states[action].ball_vx
    for dash in range(1 + swerves):
        search.states[_COUNT + 1] = search.states[action]
        still = Chance(False, _STILL, as_int(0))
        advance(trial, ACTIONS[dash], (0.0, 0.0), search.build[0], STANDARD[LATEST], still)
        if not has_ball(trial, margin):
            return False
        if trial.ball_vx * speed >= 0 and trial.player_vx >= 0:
            search.states[action] = trial
            return True
    return False


@kernel
def note_inputs(state: State, target: float, mirror: bool, inputs: Array, column: int) -> None:
    """Write a state's inputs as a column; if ``mirror``, as if the ball were on the right."""
    x, y, ball_vx, ball_vy, vx, vy, angle = inputs_of(state, target)
    side, out = math.copysign(1.0, y) if mirror else 1.0, inputs[:, column]
    out[0], out[2], out[4] = x, ball_vx, vx
    out[1], out[3], out[5], out[6] = side * y, side * ball_vy, side * vy, side * angle


@kernel
def margin_of(parameters: Array, search: Search) -> float:
    """Return how far inside the kicking range of type 0 the dribbler must keep the ball."""
    shortness = STANDARD[LATEST].kickable_margin - search.build[0].kickable_margin
    return float(np.float64(parameters[MARGIN]) + shortness)


@routine
def best_action(parameters: Array, search: Search, inputs: Any) -> tuple[int, float]:
    """Return the action with the highest reward plus γV, and that sum.

    A successor without the ball is worth nothing, so the network never sees it.
    """
    discount, margin = np.float64(parameters[DISCOUNT]), margin_of(parameters, search)
    target, notes = spread(search, inputs), search.notes
    (x, y), run_on, mirror = unit(target), int(parameters[RUN_ON]), parameters[MIRROR] > 0
    best, highest, count = -1, -np.inf, 0
    for action in range(_COUNT):
        state = search.states[action]
        if has_ball(state, margin):
            reached = state.player_x * x + state.player_y * y
            reward, weight = reached, discount
            for _ in range(run_on if run_on and abs(wrap(target - state.body)) < _FACING else 0):
                if not dash_on(search, action, margin, _SWERVES):
                    break
                before, reached = reached, state.player_x * x + state.player_y * y
                reward, weight = reward + weight * (reached - before), weight * discount
            notes[0, count], notes[1, count], notes[2, count] = action, reward, weight
            note_inputs(state, target, mirror, search.inputs, count)
            count += 1
        if count == BLOCK or action == _COUNT - 1:
            values, _rows = forward(parameters[NETWORK:], search.inputs, search.scratch, count)
            for column in range(count):
                worth = notes[1, column] + notes[2, column] * values[0, column]
                if worth > highest:
                    best, highest = int(notes[0, column]), worth
            count = 0
    return (best, highest) if best >= 0 else (least_risky(search), 0.0)


@kernel
def sweep(parameters: Array, search: Search, inputs: Array, actions: Array, values: Array) -> None:
    """Write each row's best action and its value: one Bellman backup."""
    for row in range(len(inputs)):
        actions[row], values[row] = best_action(parameters, search, inputs[row])
