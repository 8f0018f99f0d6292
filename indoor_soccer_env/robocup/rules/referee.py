"""The referee's pass at the end of each cycle. Its checks come in the server's order."""

import math

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp
from indoor_soccer_env.robocup.model.state import NOBODY, Ball, MatchState, refresh, side_of
from indoor_soccer_env.robocup.rules import placing
from indoor_soccer_env.robocup.rules.restarts import (
    award,
    award_goal_kick,
    call_fault,
    drop_ball,
    play_on,
    stop_clock,
)

GOAL_PAUSE, FAULT_PAUSE = 51, 31
"""The passes for which the clock stands."""
_CLEARING = 6  # The last passes of a fault's pause, in which the offenders are cleared


@routine
def call_half(game: MatchState) -> None:
    """Stop the clock before a half."""
    match = game.match
    stop_clock(game, as_int(p.BEFORE_KICK_OFF), (match.first_side + match.half) & 1, 0.0, 0.0)
    placing.keep_in_halves(game)


@routine
def wait_for_half(game: MatchState) -> None:
    """Count a cycle before a half, and then let it begin with everyone fresh."""
    game.match.pause_time += 1
    if game.match.pause_time >= game.rules.kick_off_wait or not game.setup.stoppages:
        award(game, as_int(p.KICK_OFF), game.match.side, 0.0, 0.0)
        for player in game.players:
            refresh(player, player, game.rules)


@kernel
def _judge_time(game: MatchState) -> None:
    setup, match = game.setup, game.match
    has_next = match.half + 1 < game.rules.nr_normal_halfs and setup.half_time > 0
    if match.clock >= setup.max_cycles:
        match.truncated = True
    elif has_next and match.clock >= setup.half_time * (match.half + 1):
        match.half += 1
        match.clock = setup.half_time * match.half if setup.stoppages else match.clock
        call_half(game)


@kernel
def _judge_stuck_ball(game: MatchState) -> None:
    match, area, limit = game.match, game.rules.ball_stuck_area, game.rules.drop_ball_time
    dx, dy = match.ball_x - match.anchor_x, match.ball_y - match.anchor_y
    is_stuck = match.mode == p.PLAY_ON and dx * dx + dy * dy <= area * area and area > 0
    match.stuck_time += 1
    is_due = is_stuck and match.stuck_time == limit
    if is_due or not is_stuck:
        match.anchor_x, match.anchor_y, match.stuck_time = match.ball_x, match.ball_y, 0
    if is_due:
        drop_ball(game)


@routine
def _sit_out_fault(game: MatchState) -> None:
    """Count a cycle of a fault's pause, and then give the free kick."""
    match, offenders = game.match, 1 - game.match.side
    match.pause_time += 1
    if match.pause_time > FAULT_PAUSE - _CLEARING:
        placing.clear_from_ball(game, offenders)
    if match.pause == p.OFFSIDE:
        placing.keep_onside(game)
    if match.pause_time >= FAULT_PAUSE:
        is_near_goal = match.pause == p.FOUL_CHARGE and placing.is_ball_in_area(game, offenders)
        mode = as_int(p.INDIRECT_FREE_KICK if is_near_goal else match.mode)
        award(game, mode, match.side, match.ball_x, match.ball_y)


@routine
def _judge_restart(game: MatchState) -> None:
    """Keep opponents away from a restart, and drop the ball if it is not taken in time."""
    match = game.match
    if match.mode == p.GOAL_KICK:
        placing.keep_out_of_area(game)
        if not placing.is_ball_in_area(game, match.side):
            play_on(match)
            return
    elif match.pause <= p.GOAL:
        placing.keep_within_limits(game)
        placing.clear_from_ball(game, 1 - match.side)
    match.mode_time += not match.pause
    if match.mode_time == game.rules.drop_ball_time and match.mode_time:
        drop_ball(game)


@kernel
def crosses_goal_mouth(ball: Ball, from_x: float, from_y: float, out_x: float) -> bool:
    """Tell whether a ball that has gone beyond ``out_x`` passed it between the posts."""
    share = (math.copysign(out_x, ball.ball_x) - from_x) / (ball.ball_x - from_x)
    return abs(from_y + (ball.ball_y - from_y) * share) <= p.POST_Y


@routine
def _judge_end_line(game: MatchState, from_x: float, from_y: float) -> int:
    setup, match, out_x = game.setup, game.match, p.HALF_LENGTH + game.rules.ball_size
    end, defenders = math.copysign(1.0, match.ball_x), as_int(match.ball_x > 0)
    is_from_side = abs(from_x) > p.HALF_LENGTH and abs(from_y) > p.POST_Y
    is_carried_in = match.holder != NOBODY and side_of(setup, match.holder) != defenders
    may_score = abs(from_x) <= out_x and not (is_from_side or is_carried_in or match.indirect)
    if may_score and crosses_goal_mouth(match, from_x, from_y, out_x):
        match.goals[1 - defenders] += 1
        match.terminated = setup.end_on_goal
        if not match.terminated:
            stop_clock(game, as_int(p.GOAL), defenders, match.ball_x, match.ball_y)
        return int(end)
    if match.toucher != NOBODY and side_of(setup, match.toucher) == defenders:
        margin = game.rules.ckick_margin
        x, y = end * (p.HALF_LENGTH - margin), placing.flank(match.ball_y) * (p.HALF_WIDTH - margin)
        award(game, as_int(p.CORNER_KICK), 1 - defenders, x, y)
    elif match.holder == NOBODY:
        award_goal_kick(game, defenders)
    return 0


@kernel
def _judge_ball(game: MatchState, from_x: float, from_y: float) -> int:
    match, size = game.match, game.rules.ball_size
    x, y = match.ball_x, match.ball_y
    if abs(x) > p.HALF_LENGTH + size:
        return _judge_end_line(game, from_x, from_y)
    if abs(y) > p.HALF_WIDTH + size and match.toucher == NOBODY:
        drop_ball(game)
    elif abs(y) > p.HALF_WIDTH + size:
        side = 1 - side_of(game.setup, match.toucher)
        award(game, as_int(p.KICK_IN), side, clamp(x, p.HALF_LENGTH), clamp(y, p.HALF_WIDTH))
    return 0


@routine
def _sit_out_goal(game: MatchState) -> None:
    game.match.pause_time += 1
    if game.match.pause_time >= GOAL_PAUSE:
        award(game, as_int(p.KICK_OFF), game.match.side, 0.0, 0.0)
        placing.keep_in_halves(game)


@kernel
def judge(game: MatchState, from_x: float, from_y: float) -> int:
    """End a cycle in which the ball came from this point; return 1 or −1 if home or away scored."""
    match, goal = game.match, 0
    if not match.pause:
        _judge_time(game)
    if match.truncated:
        placing.keep_within_limits(game)
        return goal
    _judge_stuck_ball(game)
    if match.mode == p.KICK_OFF and match.pause != p.GOAL and game.rules.forbid_kick_off_offside:
        placing.keep_in_halves(game)
    if match.pause == p.OFFSIDE:
        _sit_out_fault(game)
    if match.mode != p.PLAY_ON:
        _judge_restart(game)
    if match.pause == p.GOAL:
        _sit_out_goal(game)
    elif match.pause > p.OFFSIDE:
        _sit_out_fault(game)
    elif match.pause == p.BEFORE_KICK_OFF:
        wait_for_half(game)
    else:
        goal = _judge_ball(game, from_x, from_y)
    is_held = match.holder != NOBODY and not match.terminated
    if is_held and not placing.is_ball_in_area(game, match.side):
        call_fault(game, as_int(p.CATCH_FAULT), match.side)
    placing.keep_within_limits(game)
    return goal
