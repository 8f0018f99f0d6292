"""The loops that run matches: policies decide, the physics ticks, agents observe.

Each loop takes a slice of the world's matches, so that threads can share one world, and works
through it a block at a time, so that inputs and policies fill whole vectors.
"""

import numpy as np

from indoor_soccer_env.core.rewards import home_reward, reward_agents
from indoor_soccer_env.core.seats import BLIND, Seats, ask, gather, is_over, observed, slip
from indoor_soccer_env.core.statistics import Tally
from indoor_soccer_env.indoor import physics
from indoor_soccer_env.indoor.full_view import COUNTING, pair_at
from indoor_soccer_env.indoor.observation import observe_group, sense
from indoor_soccer_env.indoor.restarts import kick_off
from indoor_soccer_env.indoor.state import (
    HEADING_X,
    NOBODY,
    START_SLOT,
    Match,
    Setup,
    Turns,
    Work,
    World,
    X,
    Y,
)
from indoor_soccer_env.indoor.statistics import count_events, count_kick_off
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.lanes import LANES, load, scatter, where
from indoor_soccer_env.kernels.records import Float32, Records
from indoor_soccer_env.kernels.rng import advanced


@kernel
def decide(world: World, seats: Seats, work: Work, side: int, span: range) -> None:
    """Let a side's compiled policies choose their actions in one block of matches."""
    bench = seats.benches[side]
    for number, member in enumerate(seats.members[bench.start : bench.stop]):
        count = gather(seats, world.matches, side, number, span, work.group)
        if member.address and count:
            if member.coding != BLIND:
                sense(world, work, count, bench.first, bench.last, member.coding)
            ask(seats, world.matches, side, member, work.group[:count], work.sheet)
            slip(seats, world.matches, side, member, work.group[:count])


@kernel
def play_tick(world: World, seats: Seats, work: Work, index: int) -> int:
    """Play one tick of one match with the actions in the table."""
    at = np.uintp(index)
    match, players = world.matches[at], world.players[at]
    return physics.tick(world.setup[0], match, players, work.turns[0], seats.numbers[at])


@kernel
def play_matches(
    world: World,
    seats: Seats,
    work: Work,
    ticks: int,
    tallies: Records[Tally],
    goals: Array,
    start: int,
    stop: int,
) -> int:
    """Let the policies play, as ``Simulator.play`` says."""
    setup, turns, logged = world.setup[0], work.turns[0], 0
    for low in range(start, stop, len(work.group)):
        high = min(low + len(work.group), stop)
        for index in range(low, min(high, len(tallies))):
            if world.matches[index].tick == 0:
                count_kick_off(setup, world.matches[index], tallies[index])
        for _ in range(ticks):
            for side in range(2):
                decide(world, seats, work, side, range(low, high))
            playing = False
            for index in range(low, high):
                match = world.matches[index]
                if is_over(match):
                    continue
                goal, playing = play_tick(world, seats, work, index), True
                if len(tallies):
                    count_events(setup, match, turns, goal, tallies[np.uintp(index)])
                    if goal:
                        row = goals[logged]
                        row[0], row[1], row[2] = index, match.tick, goal < 0
                        logged += 1
            if not playing:
                break
    return logged


@kernel
def _reward(setup: Setup, match: Match, turns: Turns, goal: int) -> Float32:
    before = turns.ball[X], turns.ball[Y]
    return home_reward(setup, match, goal, before, (match.ball_x, match.ball_y))


@kernel
def step_matches(
    world: World,
    seats: Seats,
    work: Work,
    coding: int,
    observations: Array,
    rewards: Array,
    start: int,
    stop: int,
) -> int:
    """Play one tick of each running match, and count those with a reward or an ending."""
    setup, (first, last), events = world.setup[0], observed(seats), 0
    rows = observations.reshape(len(observations) * (last - first), observations.shape[2])
    for low in range(start, stop, len(work.group)):
        high = min(low + len(work.group), stop)
        for side in range(2):
            decide(world, seats, work, side, range(low, high))
        for index in range(low, high):
            match, reward = world.matches[index], np.float32(0)
            if not is_over(match):
                reward = _reward(setup, match, work.turns[0], play_tick(world, seats, work, index))
            events += reward_agents(setup, seats, match, reward, rewards[index])
            work.group[index - low] = index
        if last:
            observe_group(world, work, high - low, first, last, coding, rows)
    return events


@kernel
def observe_matches(
    world: World,
    seats: Seats,
    work: Work,
    chosen: Array,
    first: int,
    last: int,
    coding: int,
    out: Array,
) -> None:
    """Write some players' inputs in the matches whose numbers are ``chosen``."""
    rows = out.reshape(len(out) * (last - first), out.shape[2])
    for low in range(0, len(chosen), len(work.group)):
        count = min(len(work.group), len(chosen) - low)
        for i in range(count):
            work.group[i] = chosen[low + i]
        observe_group(world, work, count, first, last, coding, rows)


@kernel
def restart_matches(world: World, seats: Seats, work: Work, chosen: Array) -> None:
    """Start a new episode in the matches whose numbers are ``chosen``, on their own streams."""
    for index in chosen:
        match = world.matches[index]
        match.stream = advanced(match.stream)  # Or an episode that was never stepped would recur.
        match.tick, match.goals[0], match.goals[1] = 0, 0, 0
        match.terminated, match.truncated = False, False
        kick_off(world.setup[0], match, world.players[index], as_int(START_SLOT))


@kernel
def write_states(world: World, seats: Seats, work: Work, side: int, out: Array) -> None:
    """Write each match's global state, with this side first and attacking +x."""
    total, first, sign = world.setup[0].total, side * world.setup[0].home, np.float32(1 - 2 * side)
    for lane in range(0, total, LANES):
        number = load(COUNTING, 0, lane)
        # Lanes without a player land on the ball's entries, which are written afterwards.
        places = where(number < total, number - first + where(number < first, total, 0), total)
        for index in range(len(out)):
            players, at = world.players[np.uintp(index)], as_int(index)
            x, y = pair_at(players, X, lane)
            along, across = pair_at(players, HEADING_X, lane)
            pose = sign * x, sign * y, sign * along, sign * across
            scatter(out, (at, at, at, at, at, at, at, at), 5.0 * places, pose)
    for index in range(len(out)):
        match, row, ball = (
            world.matches[np.uintp(index)],
            out[np.uintp(index)],
            np.uint32(5 * total),
        )
        for place in range(total):
            row[np.uintp(5 * place + 4)] = 0.0
        place = match.holder - first + total * (match.holder < first)
        row[np.uintp(5 * (total if match.holder == NOBODY else place) + 4)] = 1.0
        row[ball], row[ball + 1] = sign * match.ball_x, sign * match.ball_y
        row[ball + 2], row[ball + 3] = sign * match.ball_dx, sign * match.ball_dy
        row[ball + 4] = match.ball_speed


@kernel
def take_turns(
    world: World, seats: Seats, work: Work, progress: Records[Turns], rewards: Array, opening: bool
) -> tuple[int, bool]:
    """Play the first match until an agent must act; return it, and whether there was an event.

    The agent has made its first attempt to collect. Unless the tick is ``opening``, the agent
    that was last returned acts first. At the end of the tick, the agent is NOBODY.
    """
    setup, match, players, turns = world.setup[0], world.matches[0], world.players[0], progress[0]
    if opening:
        for side in range(2):
            decide(world, seats, work, side, range(1))
        physics.begin_tick(setup, match, players, turns)
        turns.next = 0
        for player in range(setup.total):
            turns.noted[physics.ACTION, player] = NOBODY
    waiting, benched = not opening, seats.benches[0].players | seats.benches[1].players
    while turns.next < setup.total:
        player = as_int(turns.order[turns.next])
        if not waiting:
            physics.collect(setup, match, players, turns, player)
            if not benched >> player & 1:
                return player, False
        physics.act(setup, match, players, turns, player, seats.numbers[0, player])
        physics.finish_turning(setup, players, turns)
        waiting = False
        turns.next += 1
    reward = _reward(setup, match, turns, physics.end_tick(setup, match, players, turns))
    return NOBODY, reward_agents(setup, seats, match, reward, rewards)
