"""Taking in the players' commands, in the order in which they reach the server."""

import numpy as np

from indoor_soccer_env.core.statistics import Tally, count_touch
from indoor_soccer_env.jit import as_bool, as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.compiler_hints import rarely
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import commands as model
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, length, seen_from
from indoor_soccer_env.robocup.model.settings import Rules
from indoor_soccer_env.robocup.model.state import (
    ARRIVAL_SLOT,
    NOBODY,
    PLAYER_SLOTS,
    MatchOrder,
    MatchState,
    Order,
    Player,
    forwards,
    side_of,
    team_of,
)
from indoor_soccer_env.robocup.rules import fouls
from indoor_soccer_env.robocup.rules.offside import judge_attempt
from indoor_soccer_env.robocup.rules.placing import separate
from indoor_soccer_env.robocup.rules.touches import note_hands, note_kick

_EVENTS = {p.DASH: p.DASHED, p.TURN: p.TURNED, p.KICK: p.KICKED | p.KICK_MISSED}
_EVENTS[p.CATCH] = p.CAUGHT | p.CATCH_MISSED
_ATTEMPTS = np.array([_EVENTS.get(kind, 0) for kind in p.Command], np.int32)
"""The events of each kind of command, until it turns out to have reached the ball."""


@kernel
def chance_of(game: MatchState, number: int) -> model.Chance:
    """Return a player's share of this cycle's random numbers."""
    return model.Chance(game.setup.noise, game.match.stream, PLAYER_SLOTS * number)


@kernel
def count_down(player: Player) -> None:
    """Let a cycle pass for a player's view and its bans."""
    player.since_view = (player.since_view + 1) * (player.since_view + 1 < player.view_width)
    player.tackle_ban = max(0, player.tackle_ban - 1)
    player.catch_ban = max(0, player.catch_ban - 1)
    player.foul_ban = max(0, player.foul_ban - 1)


@kernel
def _narrowed(value: float, limit: float) -> float:
    """Round to float32, which is what a replay stores."""
    return float(np.float32(clamp(value, limit)))


@kernel
def narrow(command: Order) -> None:
    """Bring a command's numbers into range. Those of a numbered action already are."""
    command.power = _narrowed(command.power, p.MAX_POWER)
    command.direction = _narrowed(command.direction, p.MAX_MOMENT)
    command.neck_turn = _narrowed(command.neck_turn, p.MAX_MOMENT)


@kernel
def move_head(player: Player, command: Order, rules: Rules) -> None:
    """Turn the neck and change the view."""
    if command.neck_turn:
        player.neck = model.turned_neck(player.neck, command.neck_turn, rules)
    player.view_width = command["view"] or player.view_width


@routine
def _talk(game: MatchState, number: int, command: MatchOrder) -> None:
    """Say a message to all who are near enough, and turn an ear to somebody."""
    me = game.players[number]
    if command.say and not me.is_absent:
        me.said, me.earshot = command.say, 0
        for index, other in enumerate(game.players):
            way = length(other.player_x - me.player_x, other.player_y - me.player_y)
            me.earshot |= (way <= game.rules.audio_cut_dist and index != number) << index
    if command.attention < 0:
        me.attention = NOBODY
    elif command.attention:
        is_opponent, place = divmod(command.attention - 1, p.MAX_TEAM_SIZE)
        first, last = team_of(game.setup, side_of(game.setup, number) ^ is_opponent)
        if first + place < last and first + place != number:
            me.attention = first + place


@routine
def _kick(game: MatchState, number: int, command: Order) -> None:
    me, match, rules = game.players[number], game.match, game.rules
    if match.pause or not model.is_within(me, match, model.kickable(me, rules)):
        judge_attempt(game, number)
        return
    stance = model.stance_of(me, match)
    _, x, y = model.kick(me, match, command, stance, me, rules, chance_of(game, number))
    me.events ^= p.KICK_MISSED
    note_kick(game, number, x, y)


@routine
def _tackle(game: MatchState, number: int, command: Order) -> None:
    me, match, rules = game.players[number], game.match, game.rules
    is_foul = command.kind == p.FOUL and fouls.has_victim(game, number)
    exponent = rules.foul_exponent if is_foul else rules.tackle_exponent
    risk, stance = model.tackle_risk(me, match, rules, exponent), model.stance_of(me, match)
    chance, me.tackle_ban = chance_of(game, number), rules.tackle_cycles
    reaches, x, y = model.tackle(me, match, command.direction, stance, risk, me, rules, chance)
    me.events |= p.TACKLED * (risk < 1) | p.TACKLE_MISSED * (not reaches)
    if not reaches:
        x, y = model.to_ball(me, match)
        if seen_from(x, y, me.body)[0] > 0 or rules.tackle_back_dist > 0:
            judge_attempt(game, number)
    elif match.pause in (0, p.CATCH_FAULT):  # The server lets a tackle end that one pause.
        me.tackle_ban *= not is_foul
        note_kick(game, number, x, y)
        fouls.judge_tackle(game, number, is_foul)


@kernel
def _catch(game: MatchState, number: int, command: Order, tally: Tally) -> None:
    me, match, rules = game.players[number], game.match, game.rules
    me.catch_ban = rules.catch_ban_cycle
    if model.catch_chance(me, match, command.direction, me, rules) < 0:
        return
    is_held, x, y = model.catch(me, match, command.direction, me, rules, chance_of(game, number))
    match.push_x, match.push_y = match.push_x + x, match.push_y + y
    if is_held:
        me.events ^= p.CATCH_MISSED
        count_touch(tally, number, side_of(game.setup, number))
    note_hands(game, number, is_held)


@routine
def _move(game: MatchState, number: int, command: Order) -> None:
    """Move before a kick-off, or with a caught ball.

    Where stoppages are skipped, the first cycle of a kick-off stands in for the pause before it.
    """
    me, match, limit = game.players[number], game.match, game.rules.goalie_max_moves
    is_early = match.pause > 0 or (match.mode_time == 0 and not game.setup.stoppages)
    is_lining_up = match.mode == p.KICK_OFF and is_early
    if is_lining_up or (number == match.holder and match.goalie_moves != limit):
        sign, me.events = forwards(side_of(game.setup, number)), me.events | p.MOVED
        me.player_x = sign * clamp(command.power, p.LIMIT_X)
        me.player_y = sign * clamp(command.direction, p.LIMIT_Y)
        match.goalie_moves += not is_lining_up
        if is_lining_up:
            separate(game, as_bool(True))


@kernel
def take_orders(game: MatchState, commands: Records[MatchOrder], tally: Tally) -> None:
    """Carry out all commands but dashes, which are noted and come with the movement."""
    setup, match = game.setup, game.match
    # Commands arrive in the order of the numbers from a random one on, which favours no side.
    first = int(setup.total * rng.fractions(match.stream, ARRIVAL_SLOT)[0])
    for number, player in enumerate(game.players):
        command = commands[number]
        move_head(player, command, game.rules)
        count_down(player)
        player.dashed_before, player.events, player.said = player.events & p.DASHED != 0, 0, 0
        player.faced = player.body
        if command.say or command.attention:
            _talk(game, number, command)
        if not setup.keeps_arrivals:
            player.arrival = first + number - setup.total * (first + number >= setup.total)
    for place in range(setup.total):
        number = as_int(game.players[place].arrival)
        player, command = game.players[number], commands[number]
        kind = p.NONE if player.tackle_ban | player.foul_ban | player.is_absent else command.kind
        player.events |= _ATTEMPTS[np.uintp(kind)]
        # Most kicks and catches have no chance. Telling so without a branch saves wrong guesses.
        is_near = model.is_within(player, match, model.kickable(player, game.rules))
        may_catch = player.is_goalie & (player.catch_ban == 0) & (match.mode == p.PLAY_ON)
        if kind == p.TURN:
            model.turn(player, command.direction, player, game.rules, chance_of(game, number))
        elif rarely((kind == p.KICK) & (is_near | player.offside)):
            _kick(game, number, command)
        elif rarely((kind == p.CATCH) & may_catch):
            _catch(game, number, command, tally)
        elif model.is_tackle(kind):
            _tackle(game, number, command)
        elif kind == p.MOVE:
            _move(game, number, command)
