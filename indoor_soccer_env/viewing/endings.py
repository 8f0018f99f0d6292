"""Showing how a spell of play ended.

In the tick of a goal, a game already lines up for the kick-off, so the ball in the net is never
among its states. Pictures show that moment instead, from the state before it.
"""

from typing import TYPE_CHECKING

import numpy as np

from indoor_soccer_env.jit import Array

if TYPE_CHECKING:
    from indoor_soccer_env.viewing.recording import Recording

_JUMP = 0.1  # No ball moves so many half lengths in a tick.
_NET = 0.02  # How many half lengths behind the line a goal's ball lies


def with_endings(replay: "Recording") -> tuple[Array, Array, Array]:
    """Return the players, the ball's place and the holder, as pictures show them."""
    pitch = replay.pitch
    players, ball, holder = replay.players.copy(), replay.ball[:, :2].copy(), replay.holder.copy()
    if np.linalg.norm(ball[-1] - ball[-2]) > _JUMP * pitch.half_length:  # A restart, never played
        players[-1], holder[-1] = players[-2], -1
        ball[-1] = ball[-2] + replay.ball[-2, 4] * replay.ball[-2, 2:4]
    for tick, side in replay.goals:
        sign, (x, y, along, across, speed) = 1 - 2 * side, replay.ball[tick - 1]
        if sign * replay.ball[tick, 0] > pitch.half_length:
            ball[tick], players[tick] = replay.ball[tick, :2], replay.players[tick]
            continue
        if (carrier := replay.holder[tick - 1]) >= 0:
            along, across = replay.players[tick - 1, carrier, 2:]
        is_bound = sign * along > 0 and (speed or carrier >= 0)
        y += across * (sign * pitch.half_length - x) / along if is_bound else 0
        mouth = 0.95 * pitch.goal_half_width
        ball[tick] = sign * pitch.half_length * (1 + _NET), np.clip(y, -mouth, mouth)
        players[tick], holder[tick] = replay.players[tick - 1], -1
    return players, ball, holder
