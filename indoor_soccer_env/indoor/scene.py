"""The global state of matches, as ``state()`` gives it and as pictures show it."""

import numpy as np
from gymnasium.spaces import Box

from indoor_soccer_env.indoor.inputs import overshoot
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.state import BALL_FIELDS, World
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.scene import Scene


def scene_of(world: World, index: int) -> Scene:
    """Copy what can be seen of one match."""
    match = world.matches[index]
    return Scene(
        players=world.players[index, :, : world.setup[0].total].T.copy(),
        ball=np.array([match.ball_x, match.ball_y]),
        holder=int(match.holder),
        score=tuple(match.goals.tolist()),
        tick=int(match.tick),
    )


def global_state(world: World) -> Array:
    """Return a row for each match, in the field's frame.

    It has x, y, heading x, heading y and "holds the ball" for each player, home first, and
    then the ball's x, y, direction x, direction y and speed.
    """
    matches, total = world.matches, int(world.setup["total"][0])
    state = np.empty((len(matches), total + 1, 5), np.float32)
    state[:, :total, :4] = world.players[:-1, :, :total].transpose(0, 2, 1)
    state[:, :total, 4] = matches["holder"][:, None] == np.arange(total)
    for column, name in enumerate(BALL_FIELDS):
        state[:, total, column] = matches[name]
    return state.reshape(len(matches), -1)


def state_space(options: Options) -> Box:
    """Return the bounds of one match's global state."""
    rules, total = options.rules, sum(options.team_size)
    x, y = rules.half_length + overshoot(rules), rules.half_width
    low = [[-x, -y, -1, -1, 0]] * (total + 1)
    high = [[x, y, 1, 1, 1]] * total + [[x, y, 1, 1, max(rules.shot_speed, 1e-6)]]
    return Box(np.array(low, np.float32).ravel(), np.array(high, np.float32).ravel())
