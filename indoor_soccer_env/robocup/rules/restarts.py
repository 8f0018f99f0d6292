"""The referee's whistle: stopping the clock, and giving and ending restarts."""

import math

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import NOBODY, Match, MatchState, forwards, team_of
from indoor_soccer_env.robocup.rules.placing import (
    BOTH,
    clear_from_ball,
    flank,
    line_up,
    outside_area,
)


@kernel
def place_ball(match: Match, x: float, y: float) -> None:
    """Put the ball at rest at a point."""
    match.ball_x, match.ball_y, match.ball_vx, match.ball_vy = x, y, 0.0, 0.0
    match.push_x, match.push_y, match.holder = 0.0, 0.0, NOBODY


@routine
def set_mode(game: MatchState, mode: int, side: int, pause: int) -> None:
    """Break off play, and forget all that led up to it."""
    match = game.match
    match.mode, match.side, match.pause = mode, side, pause
    match.mode_time, match.pause_time = 0, 0
    match.toucher, match.taker, match.kicker, match.earlier_kicker = NOBODY, NOBODY, NOBODY, NOBODY
    if mode != p.PLAY_ON:  # A dropped ball is as indirect as the kick that was not taken.
        match.indirect, match.indirect_taker = mode == p.INDIRECT_FREE_KICK and not pause, NOBODY
    for player in game.players:
        player.offside = False


@kernel
def play_on(match: Match) -> None:
    """End a restart."""
    match.mode, match.mode_time, match.pause = p.PLAY_ON, 0, 0


@routine
def open_play(game: MatchState, x: float, y: float) -> None:
    """Begin play with the ball at rest at a point, wherever the players are."""
    match = game.match
    place_ball(match, x, y)
    set_mode(game, as_int(p.PLAY_ON), as_int(0), as_int(0))
    match.anchor_x, match.anchor_y, match.stuck_time, match.indirect = x, y, 0, False


@routine
def drop_ball(game: MatchState) -> None:
    """Resume play with everyone cleared from the ball."""
    match = game.match
    x, y = outside_area(match.ball_x, match.ball_y, math.copysign(1.0, match.ball_x))
    place_ball(match, x, y)
    set_mode(game, as_int(p.PLAY_ON), as_int(0), as_int(0))
    clear_from_ball(game, as_int(BOTH))


@routine
def award(game: MatchState, mode: int, side: int, x: float, y: float) -> None:
    """Give a side a restart at a point. One without players has its ball dropped instead."""
    place_ball(game.match, x, y)
    first, last = team_of(game.setup, side)
    if mode == p.KICK_OFF:
        side = 1 - side if first == last else side
        if not game.setup.stoppages:  # Nobody has had the time to move.
            line_up(game)
    elif first == last:
        drop_ball(game)
        return
    set_mode(game, mode, side, as_int(0))
    clear_from_ball(game, 1 - side)


@routine
def award_goal_kick(game: MatchState, side: int) -> None:
    """Give a side a goal kick, on the flank where the ball is."""
    x, y = -forwards(side) * p.GOAL_AREA_X, flank(game.match.ball_y) * p.GOAL_AREA_Y
    award(game, as_int(p.GOAL_KICK), side, x, y)


@routine
def stop_clock(game: MatchState, pause: int, side: int, x: float, y: float) -> None:
    """Stop the clock, with the ball at a point. The restart afterwards is this side's."""
    mode = p.INDIRECT_FREE_KICK if pause == p.BACK_PASS else p.FREE_KICK
    place_ball(game.match, x, y)
    set_mode(game, as_int(p.KICK_OFF if pause <= p.GOAL else mode), side, pause)


@routine
def call_fault(game: MatchState, pause: int, side: int) -> None:
    """Whistle against a side for a second touch, or for hands outside the area."""
    x, y = outside_area(game.match.ball_x, game.match.ball_y, -forwards(side))
    stop_clock(game, pause, 1 - side, x, y)
