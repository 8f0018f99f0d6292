"""The states that fitted value iteration learns from.

Each is a pair of inputs: as the noise-free model planned them, and as they came out. V learns at
the first what the second is worth, so under noise it is the expected value of a plan.
"""

import math

import gymnasium
import numpy as np

from indoor_soccer_agents.robocup.dribble.policy import Dribbler
from indoor_soccer_agents.robocup.dribble.search import INPUTS
from indoor_soccer_env import robocup
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.dribbling import ACTIONS, inputs_of, pose
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import State

_BALL_SPEED = 1.5  # A faster ball cannot be kept.
_STRETCH = 25  # Short episodes, so that their starts are not rare in the batch


@kernel
def _pose_all(states: Records[State], rows: Array, targets: Array) -> None:
    for row in range(len(rows)):
        targets[row] = pose(states[row], rows[row])


@kernel
def _read_all(states: Records[State], targets: Array, rows: Array) -> None:
    for row in range(len(rows)):
        for place, value in enumerate(inputs_of(states[row], targets[row])):
            rows[row, place] = value


def _after(rows: Array, actions: Array, noise: bool = False, seed: int = 0) -> Array:
    states, targets = np.zeros(len(rows), robocup.STATE), np.empty(len(rows))
    run(_pose_all, states, rows, targets)
    states = robocup.transition(states, ACTIONS[actions], noise=noise, seed=seed)
    run(_read_all, states, targets, after := np.empty_like(rows))
    return after


def keeps_ball(rows: Array) -> Array:
    """Tell for each row of inputs whether the ball is within kicking range."""
    return np.hypot(rows[:, 0], rows[:, 1]) <= p.KICKABLE


def random_states(count: int, noise: bool, random: np.random.Generator) -> Array:
    """Return (count, 2, 7) inputs from all over the state space."""

    def within(least: float, most: float) -> list[Array]:
        size = np.sqrt(random.uniform(least**2, most**2, count))
        angle = random.uniform(-math.pi, math.pi, count)
        return [size * np.cos(angle), size * np.sin(angle)]

    columns = [*within(p.TOUCHING, p.KICKABLE), *within(0, _BALL_SPEED)]
    columns += [*within(0, p.PLAYER_DECAY), random.uniform(-math.pi, math.pi, count)]
    rows = np.column_stack(columns).astype(np.float32)
    if not noise:
        return np.stack([rows, rows], axis=1)
    # Noise belongs to a move, so these are the ends of random moves.
    actions, seed = random.integers(len(ACTIONS), size=count), int(random.integers(2**63))
    pairs = np.stack([_after(rows, actions), _after(rows, actions, True, seed)], axis=1)
    pairs = pairs[keeps_ball(pairs[:, 0])]
    rest = [random_states(count - len(pairs), noise, random)] if len(pairs) < count else []
    return np.concatenate([pairs, *rest])


def visited_states(
    policy: Dribbler, count: int, noise: bool, exploration: float, random: np.random.Generator
) -> Array:
    """Return up to (count, 2, 7) inputs from the policy's episodes.

    With the chance ``exploration``, it chooses as if its inputs were off by about 0.05.
    """
    env = gymnasium.make_vec(
        robocup.Dribble.environment, -(-count // _STRETCH), noise=noise, autoreset_mode="Disabled"
    )
    rows, pairs = env.reset(seed=int(random.integers(2**63)))[0], []
    for _ in range(_STRETCH):
        slips = random.random((len(rows), 1)) < exploration
        actions = policy.predict(rows + slips * random.normal(0, 0.05, rows.shape))[0]
        planned, (rows, _, lost, _, _) = _after(rows, actions), env.step(actions)
        pairs.append(np.stack([planned, rows], axis=1)[keeps_ball(planned)])
        if lost.any():
            rows = env.reset(options={"reset_mask": lost})[0]
    return np.concatenate(pairs).reshape(-1, 2, INPUTS)[:count]
