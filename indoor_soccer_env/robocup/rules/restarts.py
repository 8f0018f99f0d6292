"""Stopping play: where the ball goes, and where players may stand until it is played."""

import math

import numpy as np

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, length
from indoor_soccer_env.robocup.model.movement import recover
from indoor_soccer_env.robocup.model.state import (
    NOBODY,
    Ball,
    MatchState,
    Motion,
    forwards,
    side_of,
    team_of,
)

KICK_OFF_SPOTS = np.array(
    [
        *((-50, 0), (-10, 0), (-28, -6), (-19, 0), (-28, 6), (-3, -19)),
        *((-3, 19), (-14, -11), (-14, 11), (-26, -18), (-26, 18)),
    ],
    np.float64,
)
"""For the team that attacks +x. A team of n takes the first n, and a lone player the second."""
_CLEAR = p.CLEARANCE + p.PLAYER_SIZE + 1e-5


@kernel
def kick_off_spot(number: int, team_size: int) -> tuple[float, float]:
    """Return where a player lines up, in its team's frame."""
    spot = KICK_OFF_SPOTS[number + (team_size == 1 and number == 0)]
    return spot[0], spot[1]


@kernel
def in_penalty_area(x: float, y: float, end: float, margin: float) -> bool:
    """Tell whether a point is in the area at the end with this sign, widened by a margin."""
    return x * end >= p.PENALTY_X - margin and abs(y) <= p.PENALTY_Y + margin


@kernel
def outside_area(x: float, y: float, end: float) -> tuple[float, float]:
    """Return the nearest point of the pitch or, if that is in this area, the area's corner."""
    x, y = clamp(x, p.HALF_LENGTH), clamp(y, p.HALF_WIDTH)
    if in_penalty_area(x, y, end, 0.0):
        return end * (p.PENALTY_X - 1e-10), math.copysign(p.PENALTY_Y + 1e-10, y)
    return x, y


@kernel
def _is_empty(game: MatchState, side: int) -> bool:
    first, last = team_of(game.setup, side)
    return first == last


@routine
def award(game: MatchState, mode: int, side: int, x: float, y: float) -> None:
    """Give a side a restart at a point. If it has no players, the ball is dropped there."""
    _place_ball(game, mode, side, x, y)
    if mode != p.PLAY_ON and _is_empty(game, side):
        drop_ball(game)


@routine
def _place_ball(game: MatchState, mode: int, side: int, x: float, y: float) -> None:
    """Place the ball, and forget the play before it."""
    match = game.match
    match.mode, match.side, match.mode_time = mode, side, 0
    match.ball_x, match.ball_y, match.ball_vx, match.ball_vy = x, y, 0.0, 0.0
    match.anchor_x, match.anchor_y, match.indirect = x, y, False
    match.holder, match.toucher, match.taker, match.offender = NOBODY, NOBODY, NOBODY, NOBODY
    match.kicker, match.earlier_kicker = NOBODY, NOBODY
    for player in game.players:
        player.offside = False


@routine
def pause(game: MatchState, cycles: int) -> None:
    """Let players rest for as long as the server would stop the clock."""
    for player in game.players:
        player.player_vx, player.player_vy, player.tackle_ban, player.catch_ban = 0.0, 0.0, 0, 0
        for _ in range(cycles):
            recover(player)


@routine
def kick_off(game: MatchState, side: int) -> None:
    """Line both teams up, facing the goal that they attack. An empty side never kicks off."""
    _place_ball(game, as_int(p.KICK_OFF), 1 - side if _is_empty(game, side) else side, 0.0, 0.0)
    for number, player in enumerate(game.players):
        own = side_of(game.setup, number)
        first, last = team_of(game.setup, own)
        spot = kick_off_spot(number - first, last - first)
        player.player_x, player.player_y = forwards(own) * spot[0], forwards(own) * spot[1]
        player.player_vx, player.player_vy, player.body, player.neck = 0.0, 0.0, 180.0 * own, 0.0
        player.tackle_ban, player.catch_ban = 0, 0


@routine
def drop_ball(game: MatchState) -> None:
    """Resume play with everyone cleared from the ball."""
    match = game.match
    x, y = outside_area(match.ball_x, match.ball_y, math.copysign(1.0, match.ball_x))
    _place_ball(game, as_int(p.PLAY_ON), as_int(0), x, y)
    for player in game.players:
        _clear(player, match)


@routine
def _clear(player: Motion, ball: Ball) -> None:
    dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
    if length(dx, dy) >= _CLEAR - 1e-5:
        return
    dx, dy = (dx, dy) if dx or dy else (-math.copysign(1.0, ball.ball_x), 0.0)
    dx, dy = dx * _CLEAR / length(dx, dy), dy * _CLEAR / length(dx, dy)
    # Where there is no room, it goes to the ball's other side.
    player.player_x = ball.ball_x + (dx if abs(ball.ball_x + dx) <= p.LIMIT_X else -dx)
    player.player_y = ball.ball_y + (dy if abs(ball.ball_y + dy) <= p.LIMIT_Y else -dy)
    player.player_vx, player.player_vy = 0.0, 0.0


@kernel
def _leave_area(player: Motion, end: float) -> None:
    edge_x, edge_y = p.PENALTY_X - p.PLAYER_SIZE, p.PENALTY_Y + p.PLAYER_SIZE
    if in_penalty_area(player.player_x, player.player_y, end, p.PLAYER_SIZE):
        if player.player_x * end - edge_x < edge_y - abs(player.player_y):
            player.player_x = end * edge_x
        else:
            player.player_y = math.copysign(edge_y, player.player_y)


@routine
def keep_clear(game: MatchState) -> None:
    """Hold players where the restart allows them."""
    match = game.match
    for number, player in enumerate(game.players):
        side = side_of(game.setup, number)
        if side != match.side and match.mode == p.GOAL_KICK:
            _leave_area(player, forwards(side))
        elif side != match.side:
            _clear(player, match)
        if match.mode == p.KICK_OFF and player.player_x * forwards(side) > 0:
            player.player_x = -forwards(side) * p.PLAYER_SIZE
