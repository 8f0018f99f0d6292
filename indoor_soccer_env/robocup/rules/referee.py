"""Judging touches, catches, goals and the clock."""

import math

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, length, unit
from indoor_soccer_env.robocup.model.state import (
    NOBODY,
    Match,
    MatchState,
    Setup,
    forwards,
    refresh,
    side_of,
    team_of,
)
from indoor_soccer_env.robocup.rules.restarts import (
    award,
    drop_ball,
    in_penalty_area,
    keep_clear,
    kick_off,
    outside_area,
    pause,
)

_GOAL_PAUSE, _FAULT_PAUSE = 51, 31
_OUT_X, _OUT_Y = p.HALF_LENGTH + p.BALL_SIZE, p.HALF_WIDTH + p.BALL_SIZE
_CORNER_X, _CORNER_Y = p.HALF_LENGTH - 1, p.HALF_WIDTH - 1


@kernel
def is_back_pass(setup: Setup, match: Match, goalie: int) -> bool:
    """Tell whether a goalie's own side kicked last, other than the goalie itself in a save."""
    saved = match.kicker == goalie and match.earlier_kicker != NOBODY
    kicker = match.earlier_kicker if saved else match.kicker
    return kicker != NOBODY and side_of(setup, kicker) == side_of(setup, goalie)


@routine
def note_touch(game: MatchState, number: int, is_kick: bool, is_first: bool) -> None:
    """Take note of a kick, a tackle or a collision. ``is_first`` says so of its cycle."""
    match = game.match
    if match.mode == p.GOAL_KICK or (match.mode != p.PLAY_ON and is_kick):
        if number != match.taker:
            match.taker, match.taker_dashed = number, False
    elif number != match.taker:
        match.taker, match.indirect = NOBODY, False
    if game.players[number].offside or (number == match.taker and match.taker_dashed):
        match.offender = number
    elif match.offender == NOBODY:
        exempt = p.KICK_IN <= match.mode <= p.GOAL_KICK
        _mark_offside(game, number, is_first and not exempt)
    if is_kick and number != match.kicker:
        match.kicker, match.earlier_kicker = number, match.kicker
    if is_kick and match.mode != p.PLAY_ON and match.mode != p.GOAL_KICK:
        match.indirect = match.mode == p.INDIRECT_FREE_KICK
        match.mode, match.mode_time, match.holder = p.PLAY_ON, 0, NOBODY


@kernel
def _mark_offside(game: MatchState, toucher: int, applies: bool) -> None:
    side = side_of(game.setup, toucher)
    sign, deepest, line = forwards(side), -math.inf, -math.inf
    first, last = team_of(game.setup, 1 - side)
    for opponent in game.players[first:last]:
        depth = sign * opponent.player_x
        deepest, line = max(deepest, depth), max(line, min(deepest, depth))
    line = max(0.0, sign * game.match.ball_x, line)
    game.match.offside_x = sign * line
    for number, player in enumerate(game.players):
        is_teammate = side_of(game.setup, number) == side and number != toucher
        player.offside = applies and is_teammate and sign * player.player_x > line
        player.offside_y = player.player_y


@routine
def _call_fault(game: MatchState, side: int) -> None:
    """Give the other side a free kick for a second touch, or for hands outside the area."""
    x, y = outside_area(game.match.ball_x, game.match.ball_y, -forwards(side))
    award(game, as_int(p.FREE_KICK), 1 - side, x, y)
    pause(game, as_int(_FAULT_PAUSE))


@kernel
def _call_offside(game: MatchState, offender: int) -> None:
    side, line = side_of(game.setup, offender), game.match.offside_x
    x, y, sign = line, game.players[offender].offside_y, forwards(side)
    if abs(x) > p.HALF_LENGTH or (abs(x) >= p.GOAL_AREA_X and abs(y) <= p.GOAL_AREA_Y):
        x, y = math.copysign(p.GOAL_AREA_X, x), math.copysign(p.GOAL_AREA_Y, y)
    award(game, as_int(p.FREE_KICK), 1 - side, clamp(x, _CORNER_X), clamp(y, _CORNER_Y))
    pause(game, as_int(_FAULT_PAUSE))
    first, last = team_of(game.setup, side)
    for player in game.players[first:last]:
        if sign * player.player_x > sign * line:
            player.player_x = line - sign * p.CLEARANCE


@routine
def note_catch(game: MatchState, goalie: int) -> None:
    """Judge a catch that has reached the ball."""
    match, side = game.match, side_of(game.setup, goalie)
    x, y = match.ball_x, match.ball_y
    if not in_penalty_area(x, y, -forwards(side), p.BALL_SIZE):
        _call_fault(game, side)
    elif is_back_pass(game.setup, match, goalie):
        x = clamp(x, p.GOAL_AREA_X if abs(y) <= p.GOAL_AREA_Y else p.HALF_LENGTH)
        award(game, as_int(p.INDIRECT_FREE_KICK), 1 - side, x, y)
        pause(game, as_int(_FAULT_PAUSE))
    else:
        award(game, as_int(p.GOALIE_HOLDS), side, x, y)
        match.holder = goalie


@kernel
def _judge_end_line(game: MatchState, from_x: float, from_y: float) -> int:
    match = game.match
    x, y, end = match.ball_x, match.ball_y, math.copysign(1.0, match.ball_x)
    crossing = from_y + (y - from_y) * (end * _OUT_X - from_x) / (x - from_x)
    defenders = as_int(end > 0)
    if abs(crossing) <= p.POST_Y and not match.indirect:
        match.goals[1 - defenders] += 1
        match.terminated = game.setup.end_on_goal
        if not match.terminated:
            pause(game, as_int(_GOAL_PAUSE))
            kick_off(game, defenders)
        return int(end)
    if match.toucher != NOBODY and side_of(game.setup, match.toucher) == defenders:
        x, y = end * _CORNER_X, math.copysign(_CORNER_Y, y)
        award(game, as_int(p.CORNER_KICK), 1 - defenders, x, y)
    else:
        x, y = end * p.GOAL_AREA_X, math.copysign(p.GOAL_AREA_Y, y)
        award(game, as_int(p.GOAL_KICK), defenders, x, y)
    return 0


@kernel
def _judge_ball(game: MatchState, from_x: float, from_y: float) -> int:
    match = game.match
    x, y = match.ball_x, match.ball_y
    if abs(x) > _OUT_X:
        return _judge_end_line(game, from_x, from_y)
    is_home = in_penalty_area(x, y, -forwards(match.side), p.BALL_SIZE)
    has_moved = length(x - match.anchor_x, y - match.anchor_y) > p.BALL_STUCK_AREA
    if abs(y) > _OUT_Y and match.toucher != NOBODY:
        side = 1 - side_of(game.setup, match.toucher)
        award(game, as_int(p.KICK_IN), side, clamp(x, p.HALF_LENGTH), clamp(y, p.HALF_WIDTH))
    elif match.mode == p.GOALIE_HOLDS and not is_home:
        _call_fault(game, match.side)
    elif (match.mode == p.GOAL_KICK and not is_home) or (match.mode == p.PLAY_ON and has_moved):
        match.mode, match.mode_time, match.anchor_x, match.anchor_y = p.PLAY_ON, 0, x, y
    elif abs(y) > _OUT_Y or match.mode_time >= p.DROP_BALL_TIME:
        drop_ball(game)
    return 0


@kernel
def judge(game: MatchState, from_x: float, from_y: float) -> int:
    """End a cycle in which the ball came from this point; return 1 or −1 if home or away scored."""
    setup, match, goal = game.setup, game.match, 0
    match.tick, match.mode_time = match.tick + 1, match.mode_time + 1
    if match.holder != NOBODY:
        goalie = game.players[match.holder]
        x, y = unit(goalie.body)
        match.ball_x = goalie.player_x + p.TOUCHING * x
        match.ball_y = goalie.player_y + p.TOUCHING * y
    if match.offender == NOBODY:
        goal = _judge_ball(game, from_x, from_y)
    elif game.players[match.offender].offside:
        _call_offside(game, match.offender)
    else:
        _call_fault(game, side_of(setup, match.offender))
    match.truncated = match.tick >= setup.max_cycles and not match.terminated
    if match.tick == setup.max_cycles // 2 and not match.terminated:
        kick_off(game, as_int(1))
        for player in game.players:
            refresh(player)
    if match.mode != p.PLAY_ON:
        keep_clear(game)
    for player in game.players:
        player.player_x = clamp(player.player_x, p.LIMIT_X)
        player.player_y = clamp(player.player_y, p.LIMIT_Y)
    return goal
