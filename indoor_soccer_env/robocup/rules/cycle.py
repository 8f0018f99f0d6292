"""One cycle of a full match: commands, movement, collisions, the referee and the statistics."""

from indoor_soccer_env.core.statistics import (
    Tally,
    count_shot,
    count_stoppage,
    count_tick,
    count_touch,
)
from indoor_soccer_env.jit import Array, as_bool, as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, dash, touching
from indoor_soccer_env.robocup.model.geometry import length, unit
from indoor_soccer_env.robocup.model.movement import move_ball, move_player, recover
from indoor_soccer_env.robocup.model.player_types import copy_type, draw_type
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules
from indoor_soccer_env.robocup.model.state import (
    NOBODY,
    TOSS_SLOT,
    TYPES_SLOT,
    Ball,
    MatchOrder,
    MatchState,
    forwards,
    refresh,
    side_of,
)
from indoor_soccer_env.robocup.rules import referee
from indoor_soccer_env.robocup.rules.orders import chance_of, count_down, take_orders
from indoor_soccer_env.robocup.rules.placing import line_up, separate
from indoor_soccer_env.robocup.rules.touches import note_touch

_SHOT_SPEED = 1.5


@routine
def give_types(game: MatchState, types: Records[PlayerType], numbers: Array) -> None:
    """Give the players the types with these numbers: of a list or, if it is empty, drawn ones."""
    for index, player in enumerate(game.players):
        player.type_number = numbers[index]
        if len(types):
            copy_type(types[numbers[index]], player)
        else:
            draw_type(game.rules, game.match.types_stream, as_int(numbers[index]), player)
        refresh(player, player, game.rules)


@routine
def start(game: MatchState, types: Records[PlayerType], numbers: Array) -> None:
    """Begin a match, on its own stream. A coin decides who kicks off."""
    match = game.match
    match.tick, match.clock, match.half, match.goals[0], match.goals[1] = 0, 0, 0, 0, 0
    match.terminated, match.truncated, match.stream = False, False, rng.advanced(match.stream)
    match.first_side = as_int(rng.fractions(match.stream, TOSS_SLOT)[0] < 0.5)
    match.types_stream = rng.random_bits(match.stream, TYPES_SLOT)
    match.anchor_x, match.anchor_y, match.stuck_time, match.kicking_side = 0.0, 0.0, 0, NOBODY
    match.touches, match.strongest, match.sides_touched = 0, 0.0, 0
    for number, player in enumerate(game.players):
        player.view_width, player.since_view, player.attention = p.NORMAL, 0, NOBODY
        player.events, player.said, player.cards, player.is_absent = 0, 0, 0, False
        player.is_goalie = number in (0, game.setup.home)
    give_types(game, types, numbers)
    line_up(game)
    referee.call_half(game)
    referee.wait_for_half(game)


@kernel
def count_kick(tally: Tally, number: int, side: int, ball: Ball, rules: Rules) -> None:
    """A shot is a hard kick that would cross the goal line within 14 m of the goal's middle."""
    count_touch(tally, number, side)
    way, speed = p.HALF_LENGTH - forwards(side) * ball.ball_x, forwards(side) * ball.ball_vx
    if 0 < way < speed / (1 - rules.ball_decay) and length(speed, ball.ball_vy) > _SHOT_SPEED:
        wide = abs(ball.ball_y + ball.ball_vy * way / speed)
        if wide < 2 * p.GOAL_HALF_WIDTH:
            count_shot(tally, side, wide < p.GOAL_HALF_WIDTH)


@kernel
def carry_ball(game: MatchState) -> None:
    """Put a held ball in front of its goalie."""
    match = game.match
    if match.holder != NOBODY:
        goalie = game.players[match.holder]
        (x, y), apart = unit(goalie.body), touching(goalie, game.rules)
        match.ball_x, match.ball_y = goalie.player_x + apart * x, goalie.player_y + apart * y


@kernel
def _run(game: MatchState, commands: Records[MatchOrder], tally: Tally) -> None:
    """Carry out the dashes that were let through."""
    match, late = game.match, as_int(2 * game.match.clock >= game.setup.max_cycles)
    for number, player in enumerate(game.players):
        command, chance = commands[number], chance_of(game, number)
        if player.events & p.DASHED:
            dash(player, command.power, command.direction, player, game.rules, chance)
            match.taker_dashed |= number == match.taker
            tally.runs[late, number] += not match.pause


@kernel
def _collide(game: MatchState) -> None:
    separate(game, game.match.mode != p.PLAY_ON)
    for place in range(game.setup.total):
        number = as_int(game.players[place].arrival)
        contact = game.contacts[number]
        if contact.ball_hits or contact.hit_player:
            hits = p.HIT_BALL * (contact.ball_hits > 0) | p.HIT_PLAYER * contact.hit_player
            game.players[number].events |= hits
            for _ in range(contact.ball_hits):  # The referee hears of every pass.
                note_touch(game, number, as_bool(False), 0.0)


@kernel
def _step(game: MatchState, tally: Tally) -> int:
    """Move everything, and let the referee judge it."""
    setup, match, rules = game.setup, game.match, game.rules
    pause, from_x, from_y = match.pause, match.ball_x, match.ball_y
    for number, player in enumerate(game.players):
        if pause == p.BEFORE_KICK_OFF:
            player.player_vx, player.player_vy = 0.0, 0.0
        move_player(player, player, rules, chance_of(game, number))
        recover(player, player, rules)
    chance = Chance(setup.noise, match.stream, as_int(0))
    move_ball(match, match.push_x, match.push_y, rules, chance)
    match.push_x, match.push_y = 0.0, 0.0
    if match.strongest > 0 and match.toucher != NOBODY and not pause:
        count_kick(tally, match.toucher, side_of(setup, match.toucher), match, rules)
    if pause != p.BEFORE_KICK_OFF:
        _collide(game)
    carry_ball(game)
    match.touches, match.strongest, match.sides_touched = 0, 0.0, 0
    match.clock += setup.stoppages and not pause
    goal = referee.judge(game, from_x, from_y)
    # The server's clock gains a cycle when a pause ends, except for that before a half.
    match.clock += setup.stoppages and pause > p.BEFORE_KICK_OFF and not match.pause
    match.stream = rng.advanced(match.stream)
    return goal


@kernel
def play_cycle(game: MatchState, commands: Records[MatchOrder], tally: Tally) -> int:
    """Play one cycle, and any stoppage that is skipped. Return 1 or −1 if home or away scored."""
    setup, match, clock = game.setup, game.match, game.match.clock
    take_orders(game, commands, tally)
    _run(game, commands, tally)
    match.tick, match.clock = match.tick + 1, match.clock + (not setup.stoppages)
    goal = 0
    while True:
        goal += _step(game, tally)
        if setup.stoppages or not match.pause:
            break
        for player in game.players:
            count_down(player)
    if not setup.stoppages and match.clock >= setup.max_cycles:  # The last cycle began a pause.
        match.truncated = not match.terminated
    if match.clock > clock:
        count_tick(tally, match.clock, match.ball_x, match.ball_y, p.HALF_LENGTH)
    if match.mode != p.PLAY_ON and match.taker == NOBODY and match.holder == NOBODY:
        count_stoppage(tally)
    return goal
