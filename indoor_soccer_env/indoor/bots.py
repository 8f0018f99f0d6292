"""Compiled policies, and the built-in players. They use only the public inputs and actions."""

import math

from indoor_soccer_env.core.seats import Sheet
from indoor_soccer_env.indoor.game import Indoor
from indoor_soccer_env.indoor.inputs import ANGLE_SHARPNESS, INPUT_NAMES
from indoor_soccer_env.indoor.physics import GO_FORWARD, SHOOT, TURN_TO_BALL, TURN_TO_GOAL
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.lanes import LANES, load, splat, store, where
from indoor_soccer_env.policies.compiled import CompiledPolicy
from indoor_soccer_env.policies.opponents import BOTS

_HOLDING, _GOAL_ANGLE, _BALL_ANGLE = map(
    INPUT_NAMES.index, ("i_have_ball", "goal_angle", "ball_angle")
)
_GOAL_AHEAD = math.exp(-ANGLE_SHARPNESS * math.radians(2.5) ** 2)
_BALL_AHEAD = math.exp(-ANGLE_SHARPNESS * math.radians(14) ** 2)


@kernel
def _act_at_random(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    for column in range(0, count, LANES):
        # The fraction is dropped when the action is read.
        store(sheet.actions, 0, column, 4.0 * load(sheet.draws, 0, column))


@kernel
def _watch_ball(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    for column in range(0, count, LANES):
        store(sheet.actions, 0, column, splat(TURN_TO_BALL))


@kernel
def _chase(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    for column in range(0, count, LANES):
        attack = where(load(sheet.inputs, _GOAL_ANGLE, column) >= _GOAL_AHEAD, SHOOT, TURN_TO_GOAL)
        run = where(
            load(sheet.inputs, _BALL_ANGLE, column) >= _BALL_AHEAD, GO_FORWARD, TURN_TO_BALL
        )
        store(
            sheet.actions, 0, column, where(load(sheet.inputs, _HOLDING, column) > 0, attack, run)
        )


class Policy(CompiledPolicy):
    """A ``CompiledPolicy`` for the indoor game, by default with the paper's inputs and actions."""

    plays, input_size = Indoor.title, len(INPUT_NAMES)
    action_set: str | None = "paper"
    observation: str | None = "scaled"


class BRO(Policy):
    """The paper's biased random opponent: each of its four actions with probability 1/4."""

    observation = None
    choose = _act_at_random


class Idle(Policy):
    """The paper's non-acting opponent. It only turns to the ball, so it blocks and collects."""

    observation = None
    choose = _watch_ball


class Chaser(Policy):
    """Runs at the ball once it is within 14°, and shoots once the goal is within 2.5°."""

    choose = _chase


BOTS.update(bro=BRO, idle=Idle, chaser=Chaser)
