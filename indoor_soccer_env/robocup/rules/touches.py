"""Judging each kick, tackle, collision and catch as it happens."""

from indoor_soccer_env.jit import as_bool, as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, length
from indoor_soccer_env.robocup.model.state import NOBODY, Match, MatchState, Setup, side_of
from indoor_soccer_env.robocup.rules.offside import judge_offside
from indoor_soccer_env.robocup.rules.placing import is_ball_in_area, outside_goal_area, separate
from indoor_soccer_env.robocup.rules.restarts import (
    award,
    award_goal_kick,
    call_fault,
    play_on,
    stop_clock,
)

_BOTH_SIDES = 0b11


@kernel
def is_back_pass(setup: Setup, match: Match, goalie: int) -> bool:
    """Tell whether a goalie's own side kicked last, other than the goalie itself in a save."""
    saved = match.kicker == goalie and match.earlier_kicker != NOBODY
    kicker = match.earlier_kicker if saved else match.kicker
    return kicker != NOBODY and side_of(setup, kicker) == side_of(setup, goalie)


@kernel
def note_kicker(match: Match, number: int) -> None:
    """Remember the last two different players who kicked or tackled the ball."""
    if number != match.kicker:
        match.kicker, match.earlier_kicker = number, match.kicker
    match.kicked_at = match.clock


@kernel
def _judge_taker(game: MatchState, number: int, is_kick: bool) -> None:
    """A kick takes a restart, and its taker must leave the ball alone once it has dashed."""
    match, side = game.match, side_of(game.setup, number)
    is_goal_kick = match.mode == p.GOAL_KICK
    if is_goal_kick and side != match.side:
        award_goal_kick(game, match.side)
    elif number == match.taker and game.rules.free_kick_faults:
        if match.taker_dashed:
            call_fault(game, as_int(p.FREE_KICK_FAULT), side)
    elif is_kick and match.mode != p.PLAY_ON and match.pause != p.OFFSIDE:
        match.taker, match.taker_dashed = number, False
        if not is_goal_kick:
            play_on(match)
    else:
        match.taker = NOBODY


@routine
def note_touch(game: MatchState, number: int, is_kick: bool, strength: float) -> None:
    """Take note of a kick or a tackle of some strength, or of a collision."""
    match = game.match
    judge_offside(game, number, strength)
    _judge_taker(game, number, is_kick)
    if abs(match.ball_x) <= p.HALF_LENGTH + game.rules.ball_size:
        if match.mode == p.PLAY_ON and match.indirect_taker not in (NOBODY, number):
            match.indirect = False
        match.indirect_taker = number if match.indirect else NOBODY
        if strength >= match.strongest:
            match.toucher, match.strongest = number, strength
    match.sides_touched |= 1 << side_of(game.setup, number)
    if match.sides_touched == _BOTH_SIDES:
        match.kicker, match.earlier_kicker = NOBODY, NOBODY
    elif is_kick:
        note_kicker(match, number)


@kernel
def note_kick(game: MatchState, number: int, x: float, y: float) -> None:
    """Give the ball the acceleration of a kick or a tackle, unless the referee takes it back."""
    match = game.match
    match.push_x, match.push_y, match.holder = match.push_x + x, match.push_y + y, NOBODY
    note_touch(game, number, as_bool(True), length(x, y))


@routine
def note_hands(game: MatchState, goalie: int, is_held: bool) -> None:
    """Judge a goalie who has caught the ball, or has had it bounce off its hands."""
    match, side = game.match, side_of(game.setup, goalie)
    if is_held:
        match.holder = goalie
        separate(game, as_bool(False))
    note_touch(game, goalie, as_bool(False), 0.0)
    is_blamed = game.rules.back_passes and is_back_pass(game.setup, match, goalie)
    if is_blamed and match.kicked_at == match.clock:  # The goalie could not know of that kick.
        earlier = match.earlier_kicker
        is_blamed = is_held and earlier != NOBODY and side_of(game.setup, earlier) == side
    if not is_ball_in_area(game, side):
        call_fault(game, as_int(p.CATCH_FAULT), side)
    elif is_blamed:
        x, y = outside_goal_area(match.ball_x, match.ball_y)
        stop_clock(game, as_int(p.BACK_PASS), 1 - side, x, y)
    elif is_held:
        x = clamp(match.ball_x, p.HALF_LENGTH)
        award(game, as_int(p.GOALIE_HOLDS), side, x, match.ball_y)
        match.holder, match.goalie_moves = goalie, 0
    else:
        match.kicker, match.earlier_kicker = NOBODY, NOBODY
