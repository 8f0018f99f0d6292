"""A dribbler that has learned nothing."""

import math

import numpy as np

from indoor_soccer_agents.robocup.dribble.policy import DribblePolicy, checked_inputs
from indoor_soccer_agents.robocup.dribble.search import (
    INPUTS,
    Search,
    dash_on,
    least_risky,
    new_search,
    spread,
)
from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.robocup.dribbling import ACTIONS, has_ball
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import to_ball
from indoor_soccer_env.robocup.model.geometry import length, wrap

_OFF_COURSE, _SIDE, _LEAD = 10.0, 0.58, 0.55
"""The degrees from which it turns, and how far aside and ahead it wants the ball, in metres."""
_ROLLED, _COASTED = (1 + decay + decay**2 for decay in (p.BALL_DECAY, p.PLAYER_DECAY))
_DASHED = p.MAX_POWER * p.DASH_POWER_RATE * (3 + 2 * p.PLAYER_DECAY + p.PLAYER_DECAY**2)
"""How far three cycles carry the ball and a player for each unit of speed, and three dashes."""


@kernel
def _mismatch(search: Search, action: int, target: float, turning: bool) -> float:
    """Return how far an action is from the one that the rules ask for."""
    state = search.states[action]
    if ACTIONS[action].kind == p.TURN:
        return abs(wrap(target - state.body)) / 180 if turning else np.inf
    if ACTIONS[action].kind == p.DASH:
        return np.inf
    x, y = to_ball(state, state)
    if turning:  # Stop the ball, so that the next turn keeps it.
        return 10 + length(state.ball_vx, state.ball_vy)  # Worse than any turn
    # Three cycles later the ball should be ahead and to one side.
    ahead = x + _ROLLED * state.ball_vx - (_DASHED + state.player_vx * _COASTED)
    return length(ahead - _LEAD, y + _ROLLED * state.ball_vy - math.copysign(_SIDE, y))


@kernel
def _choose(search: Search, rows: Array, margin: float, actions: Array) -> None:
    for row in range(len(rows)):
        target = spread(search, rows[row])
        turning, best, least = abs(target) > _OFF_COURSE, least_risky(search), np.inf
        for action in range(len(ACTIONS)):
            if has_ball(search.states[action], margin):
                mismatch = _mismatch(search, action, target, turning)
                if mismatch < least:
                    best, least = action, mismatch
        actions[row] = 0 if not turning and dash_on(search, len(ACTIONS), margin, 0) else best


class HandCodedDribbler(DribblePolicy):
    """Turns to the target, dashes while that keeps the ball, and else kicks it ahead and aside.

    Args:
        margin: The metres by which it keeps the ball inside kicking range. Noise needs 0.17.
    """

    def __init__(self, margin: float = 0.001) -> None:
        super().__init__()
        self.margin = checks.number("margin", margin, 0, 0.5)

    def choose(self, rows: Array) -> Array:
        """Return the number of an action for each row of seven inputs."""
        rows, margin = checked_inputs(rows).reshape(-1, INPUTS), float(self.margin)
        run(_choose, new_search(), rows, margin, actions := np.empty(len(rows), np.int64))
        return actions
