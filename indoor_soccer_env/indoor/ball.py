"""The ball, held or free."""

import numpy as np

from indoor_soccer_env.indoor.state import (
    ZERO,
    Match,
    Setup,
    X,
    Y,
)
from indoor_soccer_env.jit import Array, kernel


@kernel
def hold(match: Match, players: Array, player: int) -> None:
    """Put the ball at a player's centre."""
    match.holder = player
    match.ball_x, match.ball_y = players[X, player], players[Y, player]
    stop_ball(match)


@kernel
def stop_ball(match: Match) -> None:
    """Leave the ball with no speed and no direction."""
    match.ball_dx, match.ball_dy, match.ball_speed = ZERO, ZERO, ZERO


@kernel
def roll(setup: Setup, match: Match) -> None:
    """Move a free ball, with friction and rebounds."""
    match.ball_x += match.ball_speed * match.ball_dx
    match.ball_y += match.ball_speed * match.ball_dy
    match.ball_speed -= setup.friction
    if abs(match.ball_x) > setup.half_length and abs(match.ball_y) >= setup.goal_half_width:
        match.ball_x, match.ball_dx = mirror(match.ball_x, setup.half_length), -match.ball_dx
        match.ball_speed -= setup.bounce_loss
    if abs(match.ball_y) > setup.half_width:
        match.ball_y, match.ball_dy = mirror(match.ball_y, setup.half_width), -match.ball_dy
        match.ball_speed -= setup.bounce_loss
    if match.ball_speed < setup.rest_speed or match.ball_speed == ZERO:
        stop_ball(match)


@kernel
def mirror(position: np.float32, limit: np.float32) -> np.float32:
    """Reflect a position in the wall that it has passed."""
    wall = limit if position > ZERO else -limit
    return wall + wall - position


@kernel
def is_on_target(setup: Setup, match: Match, player: int) -> bool:
    """Tell whether the ball, left alone, rolls straight into the goal that a player attacks."""
    line = setup.half_length if player < setup.home else -setup.half_length
    way, speed = (line - match.ball_x) / match.ball_dx, match.ball_speed
    in_range = (way + way) * setup.friction < speed * (speed + setup.friction)
    inside = abs(match.ball_y + way * match.ball_dy) < setup.goal_half_width
    return bool((match.ball_dx * line > ZERO) & in_range & inside)
