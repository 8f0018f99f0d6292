"""The cycle of the goalie drill, whose episode ends at the first whistle.

Its referee is simpler than a match's: it knows no fouls, never stops the clock, and only sets the
scene for the restart that would follow.
"""

import math

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, is_tackle, obey, stance_for
from indoor_soccer_env.robocup.model.geometry import clamp, length
from indoor_soccer_env.robocup.model.movement import move_ball, move_player, recover
from indoor_soccer_env.robocup.model.state import NOBODY, Ball, MatchOrder, MatchState, Motion
from indoor_soccer_env.robocup.rules import placing
from indoor_soccer_env.robocup.rules.cycle import carry_ball
from indoor_soccer_env.robocup.rules.orders import chance_of, count_down, move_head
from indoor_soccer_env.robocup.rules.referee import FAULT_PAUSE, crosses_goal_mouth
from indoor_soccer_env.robocup.rules.restarts import open_play
from indoor_soccer_env.robocup.rules.touches import is_back_pass, note_kicker

_GOALIE, _ATTACKER = 0, 1  # Each player's number is also its side's.
_CLEAR = p.CLEARANCE + p.PLAYER_SIZE + 1e-5


@kernel
def _whistle(game: MatchState, mode: int, side: int, spot: tuple[float, float]) -> None:
    open_play(game, spot[0], spot[1])
    game.match.mode, game.match.side = mode, side


@routine
def _judge_hands(game: MatchState) -> None:
    """Let the goalie hold the ball, or else rest both players for the length of its fault."""
    match, x, y = game.match, game.match.ball_x, game.match.ball_y
    if not placing.in_penalty_area(x, y, -1.0, p.BALL_SIZE):
        _whistle(game, p.FREE_KICK, _ATTACKER, placing.outside_area(x, y, -1.0))
    elif is_back_pass(game.setup, match, _GOALIE):
        _whistle(game, p.INDIRECT_FREE_KICK, _ATTACKER, placing.outside_goal_area(x, y))
    else:
        _whistle(game, p.GOALIE_HOLDS, _GOALIE, (x, y))
        match.holder = _GOALIE
        return
    for player in game.players:
        player.player_vx, player.player_vy, player.tackle_ban, player.catch_ban = 0.0, 0.0, 0, 0
        for _ in range(FAULT_PAUSE):
            recover(player, player, game.rules)


@kernel
def _act(game: MatchState, commands: Records[MatchOrder]) -> tuple[float, float, bool]:
    """Carry out both commands. Return the ball's acceleration, and whether anybody gave it."""
    match, rules = game.match, game.rules
    ax, ay, strongest, is_caught = 0.0, 0.0, -1.0, False
    for number, player in enumerate(game.players):
        command = commands[number]
        move_head(player, command, rules)
        count_down(player)
        if player.tackle_ban or (command.kind == p.CATCH and player.catch_ban):
            continue
        player.catch_ban = rules.catch_ban_cycle if command.kind == p.CATCH else player.catch_ban
        player.tackle_ban = rules.tackle_cycles * is_tackle(command.kind)
        stance, chance = stance_for(player, match, command), chance_of(game, number)
        touched, x, y = obey(player, match, command, stance, player, rules, chance)
        is_caught |= touched and command.kind == p.CATCH
        if touched and not is_caught:
            ax, ay = ax + x, ay + y
            note_kicker(match, number)
            if length(x, y) >= strongest:
                strongest, match.toucher = length(x, y), number
    if is_caught:
        _judge_hands(game)
    return ax, ay, strongest >= 0


@routine
def _step_back(player: Motion, ball: Ball) -> None:
    """Clear a player from the ball: to its other side, where there is no room."""
    dx, dy = player.player_x - ball.ball_x, player.player_y - ball.ball_y
    if length(dx, dy) >= _CLEAR - 1e-5:
        return
    dx, dy = (dx, dy) if dx or dy else (-math.copysign(1.0, ball.ball_x), 0.0)
    dx, dy = dx * _CLEAR / length(dx, dy), dy * _CLEAR / length(dx, dy)
    player.player_x = ball.ball_x + (dx if abs(ball.ball_x + dx) <= p.LIMIT_X else -dx)
    player.player_y = ball.ball_y + (dy if abs(ball.ball_y + dy) <= p.LIMIT_Y else -dy)
    player.player_vx, player.player_vy = 0.0, 0.0


@kernel
def _judge_ball(game: MatchState, from_x: float, from_y: float) -> int:
    match, out_x = game.match, p.HALF_LENGTH + p.BALL_SIZE
    x, y, end = match.ball_x, match.ball_y, math.copysign(1.0, match.ball_x)
    defender, is_wide = as_int(end > 0), abs(y) > p.HALF_WIDTH + p.BALL_SIZE
    if abs(x) > out_x and crosses_goal_mouth(match, from_x, from_y, out_x):
        match.goals[1 - defender] += 1
        match.terminated = True
        return int(end)
    if abs(x) > out_x and match.toucher == defender:
        corner = end * (p.HALF_LENGTH - 1), math.copysign(p.HALF_WIDTH - 1, y)
        _whistle(game, p.CORNER_KICK, 1 - defender, corner)
    elif abs(x) > out_x:
        _whistle(
            game, p.GOAL_KICK, defender, (end * p.GOAL_AREA_X, math.copysign(p.GOAL_AREA_Y, y))
        )
    elif is_wide and match.toucher != NOBODY:
        spot = clamp(x, p.HALF_LENGTH), clamp(y, p.HALF_WIDTH)
        _whistle(game, p.KICK_IN, 1 - match.toucher, spot)
    elif match.holder != NOBODY and not placing.in_penalty_area(x, y, -1.0, p.BALL_SIZE):
        _judge_hands(game)
    elif length(x - match.anchor_x, y - match.anchor_y) > game.rules.ball_stuck_area:
        match.mode_time, match.anchor_x, match.anchor_y = 0, x, y
    elif is_wide or match.mode_time >= p.DROP_BALL_TIME:
        _whistle(game, p.PLAY_ON, _GOALIE, placing.outside_area(x, y, end))
        for player in game.players:
            _step_back(player, match)
    return 0


@routine
def play_cycle(game: MatchState, commands: Records[MatchOrder]) -> int:
    """Play one cycle, and return −1 if the goalie was beaten."""
    match, rules = game.match, game.rules
    ax, ay, was_kicked = _act(game, commands)
    from_x, from_y = match.ball_x, match.ball_y
    for number, player in enumerate(game.players):
        move_player(player, player, rules, chance_of(game, number))
        recover(player, player, rules)
    move_ball(match, ax, ay, rules, Chance(game.setup.noise, match.stream, as_int(0)))
    placing.separate(game, match.mode != p.PLAY_ON)
    for number in (_GOALIE, _ATTACKER):
        if game.contacts[number].ball_hits and match.mode == p.PLAY_ON and not was_kicked:
            match.toucher = number
    match.tick, match.clock, match.mode_time = match.tick + 1, match.tick + 1, match.mode_time + 1
    carry_ball(game)
    goal = _judge_ball(game, from_x, from_y)
    if match.mode == p.GOAL_KICK:
        placing.leave_area(game.players[1 - match.side], 2.0 * match.side - 1, True)
    elif match.mode != p.PLAY_ON:
        _step_back(game.players[1 - match.side], match)
    placing.keep_within_limits(game)
    match.stream = rng.advanced(match.stream)
    return goal
