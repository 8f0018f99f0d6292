"""One cycle of a full match: commands, movement, collisions, the referee and the statistics."""

from typing import Any

import numpy as np

from indoor_soccer_env.core.statistics import count_shot, count_stoppage, count_tick, count_touch
from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, obey, stance_for, turned_neck
from indoor_soccer_env.robocup.model.geometry import clamp, length
from indoor_soccer_env.robocup.model.movement import collide, move_ball, move_player, recover
from indoor_soccer_env.robocup.model.state import (
    NOBODY,
    PLAYER_SLOTS,
    MatchState,
    Order,
    forwards,
    refresh,
    side_of,
    team_of,
)
from indoor_soccer_env.robocup.rules.referee import judge, note_catch, note_touch
from indoor_soccer_env.robocup.rules.restarts import kick_off


@routine
def start(game: MatchState) -> None:
    """Begin a match, on its own stream."""
    match = game.match
    match.tick, match.goals[0], match.goals[1] = 0, 0, 0
    match.terminated, match.truncated, match.stream = False, False, rng.advanced(match.stream)
    kick_off(game, as_int(0))
    for player in game.players:
        refresh(player)
        player.view_width, player.since_view = p.NORMAL, 0


@kernel
def _narrowed(value: float, limit: float) -> float:
    """Round to float32, which is what a replay stores."""
    return float(np.float32(clamp(value, limit)))


@kernel
def _admit(game: MatchState, number: int, command: Order) -> bool:
    """Turn the neck, change the view, and tell whether the body may carry out the command."""
    player = game.players[number]
    command.power = _narrowed(command.power, p.MAX_POWER)
    command.direction = _narrowed(command.direction, p.MAX_MOMENT)
    command.neck_turn = _narrowed(command.neck_turn, p.MAX_MOMENT)
    player.neck = turned_neck(player.neck, command.neck_turn)
    player.view_width = command["view"] or player.view_width
    player.since_view = (player.since_view + 1) * (player.since_view + 1 < player.view_width)
    player.tackle_ban = max(0, player.tackle_ban - 1)
    player.catch_ban = max(0, player.catch_ban - 1)
    if player.tackle_ban:
        return False
    if command.kind == p.CATCH:
        is_goalie = number == team_of(game.setup, side_of(game.setup, number))[0]
        if player.catch_ban or not is_goalie or game.match.mode != p.PLAY_ON:
            return False
        player.catch_ban = p.CATCH_BAN_CYCLE
    elif command.kind == p.TACKLE:
        player.tackle_ban = p.TACKLE_CYCLES
    return True


@kernel
def _act(game: MatchState, commands: Records[Order], tally: Any) -> tuple[float, float, int]:
    """Carry out all commands. Return the ball's acceleration, and how many players gave it."""
    setup, match = game.setup, game.match
    ax, ay, strongest, catcher, kickers = 0.0, 0.0, 0.0, NOBODY, 0
    for number, player in enumerate(game.players):
        command = commands[number]
        if not _admit(game, number, command):
            continue
        stance = stance_for(player, match, command)
        chance = Chance(setup.noise, match.stream, PLAYER_SLOTS * number)
        touched, x, y = obey(player, match, command, stance, setup.server, chance)
        if command.kind == p.DASH:
            match.taker_dashed |= number == match.taker
            tally.runs[as_int(2 * match.tick >= setup.max_cycles), number] += 1
        elif command.kind == p.CATCH:
            catcher = number if touched else catcher
        elif touched:
            ax, ay, kickers = ax + x, ay + y, kickers | 1 << number
            if length(x, y) >= strongest:
                strongest, match.toucher = length(x, y), number
        elif player.offside and 0 < stance[0] < p.OFFSIDE_ACTIVE_AREA_SIZE:
            match.offender = number
    if catcher != NOBODY:
        count_touch(tally, catcher, side_of(setup, catcher))
        note_catch(game, catcher)
        return 0.0, 0.0, 0
    touches = 0
    for number in range(setup.total if kickers else 0):
        if kickers >> number & 1:
            note_touch(game, number, True, touches == 0)
            touches += 1
    return ax, ay, touches


@kernel
def _count_kick(game: MatchState, tally: Any) -> None:
    """A shot is a hard kick that would cross the goal line within 14 m of the goal's middle."""
    match, side = game.match, side_of(game.setup, game.match.toucher)
    count_touch(tally, match.toucher, side)
    way, speed = p.HALF_LENGTH - forwards(side) * match.ball_x, forwards(side) * match.ball_vx
    if way < speed / (1 - p.BALL_DECAY) and length(speed, match.ball_vy) > 1.5:
        wide = abs(match.ball_y + match.ball_vy * way / speed)
        if wide < 2 * p.GOAL_HALF_WIDTH:
            count_shot(tally, side, wide < p.GOAL_HALF_WIDTH)


@routine
def play_cycle(game: MatchState, commands: Records[Order], tally: Any) -> int:
    """Play one cycle. Return 1 if home scored, −1 if away did, and otherwise 0."""
    setup, match = game.setup, game.match
    ax, ay, touches = _act(game, commands, tally)
    from_x, from_y = match.ball_x, match.ball_y
    for number, player in enumerate(game.players):
        move_player(player, Chance(setup.noise, match.stream, PLAYER_SLOTS * number))
        recover(player)
    move_ball(match, ax, ay, Chance(setup.noise, match.stream, as_int(0)))
    if touches:
        _count_kick(game, tally)
    collide(game.players, match, game.contacts, match.holder, match.mode != p.PLAY_ON, match.stream)
    kicked = touches > 0
    for number in range(setup.total if match.mode == p.PLAY_ON else 0):
        if game.contacts[number].hit_ball:
            match.toucher = match.toucher if kicked else number
            note_touch(game, number, False, touches == 0)
            touches += 1
    goal = judge(game, from_x, from_y)
    count_tick(tally, match.tick, match.ball_x, match.ball_y, p.HALF_LENGTH)
    if match.toucher == NOBODY and match.holder == NOBODY:
        count_stoppage(tally)
    match.stream = rng.advanced(match.stream)
    return goal
