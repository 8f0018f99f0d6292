"""The dribble task of section 2.2 of the 2023 paper: its actions, inputs and episodes."""

import itertools
import math
from typing import Any

import numpy as np

from indoor_soccer_env.core.seats import Episode, is_over
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, is_within, stance_for, to_ball
from indoor_soccer_env.robocup.model.geometry import rotate, unit, wrap
from indoor_soccer_env.robocup.model.settings import LATEST, STANDARD
from indoor_soccer_env.robocup.model.state import (
    COMMAND,
    START_SLOTS,
    State,
    refresh,
)
from indoor_soccer_env.robocup.model.transitions import advance

CYCLES = 100
INPUT_NAMES = (
    "ball_ahead",
    "ball_right",
    "ball_speed_ahead",
    "ball_speed_right",
    "speed_ahead",
    "speed_right",
    "target_angle",
)
"""In the frame of the body, in metres, cycles and radians."""


class Run(State, Episode):
    """One episode. The pitch has no end and no posts: each cycle starts from the origin."""

    target: float  # The direction to run in
    distance: float  # The metres so far along that direction, and across it
    drift: float


def _actions() -> Array:
    """The paper gives only the total. Kicks need most: a long run turns on half a degree."""

    def both_ways(*angles: float) -> list[float]:
        return [sign * angle for angle in angles for sign in (1, -1)]

    dashes = [(100, angle) for angle in (0, *both_ways(2, 5, 10, 20, 45, 90))]
    dashes += [(power, 0) for power in (90, 70, 40)]
    turns = both_ways(1, 2, 4, 6, *range(9, 181, 9))
    fine = itertools.product(range(18, 65, 2), (0, *both_ways(0.6, 1.3, 2.1, 3, 4.2, 5.8)))
    wide = both_ways(8, 11, 15, 21, 30, 42, 57, 75, 95, 115, 137, 159)
    coarse = itertools.product((8, 16, 24, 32, 39, 46, 55, 70), (180, *wide))
    kinds = {p.DASH: dashes, p.TURN: [(0, turn) for turn in turns], p.KICK: [*fine, *coarse]}
    return np.array([(kind, *one, 0, 0) for kind, some in kinds.items() for one in some], COMMAND)


ACTIONS = _actions()
"""16 dashes, of which the first is straight ahead at full power, 48 turns and 512 kicks."""


@kernel
def inputs_of(state: State, target: float) -> tuple[float, ...]:
    """Return the seven inputs, for a target direction in degrees."""
    cosine, sine = unit(state.body)
    x, y = to_ball(state, state)
    return (
        rotate(x, y, cosine, -sine)
        + rotate(state.ball_vx, state.ball_vy, cosine, -sine)
        + rotate(state.player_vx, state.player_vy, cosine, -sine)
        + (wrap(target - state.body) * (math.pi / 180),)
    )


@kernel
def pose(state: State, inputs: Any) -> float:
    """Put a fresh player on the origin, facing +x, so that it has these inputs; give the target."""
    state.player_x, state.player_y, state.body = 0.0, 0.0, 0.0
    state.ball_x, state.ball_y, state.ball_vx, state.ball_vy = (
        inputs[0],
        inputs[1],
        inputs[2],
        inputs[3],
    )
    state.player_vx, state.player_vy = inputs[4], inputs[5]
    refresh(state, STANDARD[LATEST], STANDARD[LATEST])
    return float(np.float64(inputs[6]) * (180 / math.pi))


@kernel
def has_ball(state: State, margin: float) -> bool:
    """Tell whether the ball is within kicking range, with so much to spare."""
    return is_within(state, state, p.KICKABLE - margin)


@kernel
def restart(episodes: Records[Run], chosen: Array) -> None:
    """Start the chosen episodes: at rest, with the ball spread evenly over the kicking range."""
    for index in chosen:
        episode = episodes[index]
        share, turn = rng.fractions(episode.stream, START_SLOTS)
        reach = math.sqrt(p.TOUCHING**2 + share * (p.KICKABLE**2 - p.TOUCHING**2))
        x, y = unit(360.0 * turn)
        pose(episode, (reach * x, reach * y, 0.0, 0.0, 0.0, 0.0, 0.0))
        episode.target = 360.0 * rng.fractions(episode.stream, START_SLOTS + 1)[0] - 180.0
        episode.distance, episode.drift, episode.tick = 0.0, 0.0, 0
        episode.terminated, episode.truncated = False, False
        episode.stream = rng.advanced(episode.stream)


@kernel
def _write_inputs(episode: Run, out: Array) -> None:
    for row in out:
        for place, value in enumerate(inputs_of(episode, episode.target)):
            row[place] = value


@kernel
def observe(episodes: Records[Run], chosen: Array, out: Array) -> None:
    """Write the chosen episodes' inputs."""
    for index in chosen:
        _write_inputs(episodes[index], out[index])


@kernel
def step(
    episodes: Records[Run],
    actions: Array,
    noise: bool,
    out: Array,
    rewards: Array,
    start: int,
    stop: int,
) -> None:
    """Play one cycle of each running episode from ``start`` to ``stop``."""
    for index in range(start, stop):
        episode, command, rewards[index] = episodes[index], ACTIONS[actions[index, 0]], 0.0
        if is_over(episode):
            continue
        stance, rules = stance_for(episode, episode, command), STANDARD[LATEST]
        advance(episode, command, stance, rules, rules, Chance(noise, episode.stream, as_int(0)))
        cosine, sine = unit(episode.target)
        gain, drift = rotate(episode.player_x, episode.player_y, cosine, -sine)
        episode.distance, episode.drift = episode.distance + gain, episode.drift + drift
        episode.ball_x, episode.ball_y = to_ball(episode, episode)
        episode.player_x, episode.player_y, rewards[index] = 0.0, 0.0, gain
        episode.tick, episode.stream = episode.tick + 1, rng.advanced(episode.stream)
        episode.terminated = not has_ball(episode, 0.0)
        episode.truncated = episode.tick == CYCLES and not episode.terminated
    for index in range(start, stop):
        _write_inputs(episodes[index], out[index])
