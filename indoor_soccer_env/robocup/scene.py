"""Matches as pictures and replays show them."""

import numpy as np

from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model.geometry import units
from indoor_soccer_env.viewing.scene import Scene


def bodies(players: Array) -> Array:
    """Return each player's x, y, and the x and y of its body's direction."""
    columns = players["player_x"], players["player_y"], *units(players["body"])
    return np.stack(columns, axis=-1).astype(np.float32)


def scene_of(matches: Array, players: Array, index: int) -> Scene:
    """Copy what can be seen of one match."""
    match = matches[index]
    ball, score = np.array([match.ball_x, match.ball_y]), tuple(match.goals.tolist())
    return Scene(bodies(players[index]), ball, int(match.holder), score, int(match.tick))
