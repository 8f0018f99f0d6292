"""Offside: noting who stands there when the ball is played, and calling it when they play it."""

import math

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import is_within
from indoor_soccer_env.robocup.model.geometry import clamp
from indoor_soccer_env.robocup.model.state import NOBODY, MatchState, forwards, side_of, team_of
from indoor_soccer_env.robocup.rules.placing import flank
from indoor_soccer_env.robocup.rules.restarts import stop_clock


@kernel
def _mark(game: MatchState, toucher: int, applies: bool) -> None:
    side = side_of(game.setup, toucher)
    sign, deepest, line = forwards(side), 0.0, 0.0
    first, last = team_of(game.setup, 1 - side)
    for opponent in game.players[first:last]:
        depth = 0.0 if opponent.is_absent else sign * opponent.player_x
        deepest, line = max(deepest, depth), max(line, min(deepest, depth))
    line = max(sign * game.match.ball_x, line)
    game.match.offside_x = sign * line
    for number, player in enumerate(game.players):
        is_teammate = side_of(game.setup, number) == side and number != toucher
        player.offside = applies and is_teammate and sign * player.player_x > line
        player.offside_y = player.player_y


@routine
def _call(game: MatchState, offender: int) -> None:
    match, margin = game.match, game.rules.ckick_margin
    if match.kicking_side == NOBODY:
        return
    match.offside_y = game.players[offender].offside_y
    x, y = match.offside_x, match.offside_y
    end_x, end_y = p.HALF_LENGTH - margin, p.HALF_WIDTH - margin
    if abs(x) > p.HALF_LENGTH or (abs(x) >= p.GOAL_AREA_X and abs(y) <= p.GOAL_AREA_Y):
        x, y = math.copysign(p.GOAL_AREA_X, x), flank(y) * p.GOAL_AREA_Y
    elif abs(x) > end_x or abs(y) > end_y:  # It goes to the line that it is nearer to.
        if abs(abs(x) - end_x) < abs(abs(y) - end_y):
            x = math.copysign(end_x, x)
        else:
            y = math.copysign(end_y, y)
    stop_clock(game, as_int(p.OFFSIDE), 1 - match.kicking_side, clamp(x, end_x), clamp(y, end_y))


@routine
def judge_offside(game: MatchState, number: int, strength: float) -> None:
    """Take note of a touch that gave the ball this acceleration."""
    match = game.match
    if match.pause or not game.rules.use_offside:
        return
    match.touches += 1
    if match.touches > 1:  # Nobody can tell who played it.
        match.kicking_side = NOBODY
    elif strength > 0:
        match.kicking_side = side_of(game.setup, number)
    if game.players[number].offside and match.touches == 1:
        _call(game, number)
    else:
        _mark(game, number, match.touches == 1 and not p.KICK_IN <= match.mode <= p.GOAL_KICK)


@kernel
def judge_attempt(game: MatchState, number: int) -> None:
    """Take note of a kick or a tackle that missed."""
    player = game.players[number]
    if player.offside and is_within(player, game.match, game.rules.offside_active_area_size):
        _call(game, number)
