"""Fouls and cards."""

from indoor_soccer_env.jit import as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import is_within, kickable, to_ball
from indoor_soccer_env.robocup.model.geometry import direction_of, length, seen_from, wrap
from indoor_soccer_env.robocup.model.state import (
    FOUL_SLOT,
    PLAYER_SLOTS,
    Ball,
    MatchState,
    Player,
    forwards,
    side_of,
    team_of,
)
from indoor_soccer_env.robocup.rules.placing import outside_area, outside_goal_area
from indoor_soccer_env.robocup.rules.restarts import stop_clock

YELLOW, RED = 1, 2


@kernel
def _has_ball(game: MatchState, player: Player) -> bool:
    return not player.is_absent and is_within(player, game.match, kickable(player, game.rules))


@kernel
def has_victim(game: MatchState, tackler: int) -> bool:
    """Tell whether an opponent has the ball within kicking range, and so can be fouled."""
    first, last = team_of(game.setup, 1 - side_of(game.setup, tackler))
    found = False
    for opponent in game.players[first:last]:
        found |= _has_ball(game, opponent)
    return found


@kernel
def _is_from_behind(tackler: Player, victim: Player, ball: Ball) -> bool:
    """Tell whether a tackle goes through a running player, who is facing away, to the ball."""
    x, y = to_ball(tackler, ball)
    dx, dy = victim.player_x - tackler.player_x, victim.player_y - tackler.player_y
    ahead, aside = seen_from(dx, dy, direction_of(x, y))
    is_between = ahead >= 0 and length(dx, dy) <= length(x, y)
    is_in_way = is_between and abs(aside) <= victim.player_size + tackler.player_size
    is_running = victim.dashed_before or victim.events & p.DASHED != 0
    return is_running and is_in_way and abs(wrap(victim.faced - direction_of(x, y))) <= 90


@kernel
def bench_spot(number: int, side: int) -> tuple[float, float]:
    """Return where a side's player with this number stands while it is not in the match."""
    return -3.0 * (number + 1) * forwards(side), -p.HALF_WIDTH - 3


@routine
def judge_tackle(game: MatchState, number: int, is_intended: bool) -> None:
    """Judge a tackle that has reached the ball. The referee sees only some fouls."""
    match, tackler, side = game.match, game.players[number], side_of(game.setup, number)
    (first, last), is_called, card = team_of(game.setup, 1 - side), False, 0
    for index in range(first, last):
        victim = game.players[index]
        if not _has_ball(game, victim):
            continue
        if is_intended:
            victim.foul_ban = game.rules.foul_cycles
        luck = rng.random_bits(match.stream, PLAYER_SLOTS * number + FOUL_SLOT)
        sight, severity = rng.fractions(luck, index)
        is_dangerous = _is_from_behind(tackler, victim, match)
        if sight < tackler.foul_detect_probability and (is_intended or is_dangerous):
            is_severe = severity < game.rules.red_card_probability
            is_called, card = True, max(card, is_dangerous * (int(is_intended) + int(is_severe)))
    if not is_called:
        return
    x, y = outside_goal_area(tackler.player_x, tackler.player_y)
    x, y = outside_area(x, y, forwards(side))
    stop_clock(game, as_int(p.FOUL_CHARGE), 1 - side, x, y)
    tackler.cards = min(RED, tackler.cards + card)
    if tackler.cards == RED:
        tackler.player_x, tackler.player_y = bench_spot(number - team_of(game.setup, side)[0], side)
        tackler.player_vx, tackler.player_vy, tackler.is_absent = 0.0, 0.0, True
