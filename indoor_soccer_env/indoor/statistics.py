"""Counting what happened in a tick of the indoor game."""

from indoor_soccer_env.core.spec import AWAY, HOME
from indoor_soccer_env.core.statistics import (
    Tally,
    count_shot,
    count_stoppage,
    count_tick,
    count_touch,
)
from indoor_soccer_env.indoor.physics import ACTION, GO_FORWARD
from indoor_soccer_env.indoor.state import (
    BUMP,
    DROP,
    NOBODY,
    SHOT_ON_TARGET,
    TOUCH,
    Match,
    Setup,
    Turns,
)
from indoor_soccer_env.jit import as_int, kernel
from indoor_soccer_env.kernels.lanes import LANES, load, store, where


@kernel
def side_of(setup: Setup, player: int) -> int:
    """Return a player's side."""
    return as_int(HOME if player < setup.home else AWAY)


@kernel
def count_kick_off(setup: Setup, match: Match, tally: Tally) -> None:
    """Note that play starts, with the ball wherever the start puts it."""
    count_stoppage(tally)
    if match.holder != NOBODY:
        count_touch(tally, as_int(match.holder), side_of(setup, match.holder))


@kernel
def count_runs(turns: Turns, tally: Tally, half: int, lane: int) -> None:
    """Note which of eight players ran."""
    running = where(load(turns.noted, ACTION, lane) == GO_FORWARD, 1.0, 0.0)
    store(tally.runs, half, lane, load(tally.runs, half, lane) + running)


@kernel
def count_events(setup: Setup, match: Match, turns: Turns, goal: int, tally: Tally) -> None:
    """Add the tick just played to a match's tally."""
    event = 0
    while event < turns.event_count:
        player, kind = as_int(turns.events[event, 0]), turns.events[event, 1]
        if kind <= BUMP:
            count_touch(tally, player, side_of(setup, player), kind == TOUCH)
        elif kind == DROP:
            count_stoppage(tally)
        else:
            count_shot(tally, side_of(setup, player), kind == SHOT_ON_TARGET)
        event += 1
    half = as_int(2 * as_int(match.tick) > setup.max_cycles)
    count_runs(turns, tally, half, as_int(0))
    if setup.total > LANES:  # A loop would cost a 1v1 game more than all the rest.
        count_runs(turns, tally, half, as_int(LANES))
        count_runs(turns, tally, half, as_int(2 * LANES))
    count_tick(tally, match.tick, match.ball_x, match.ball_y, setup.half_length)
    if goal:
        count_kick_off(setup, match, tally)
