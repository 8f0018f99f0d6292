"""The loops that run matches: policies and teams decide, the cycle is played, agents observe."""

from typing import NamedTuple

import numpy as np

from indoor_soccer_env.core.action_sets import NO_NUMBER
from indoor_soccer_env.core.rewards import home_reward, reward_agents
from indoor_soccer_env.core.seats import (
    BLIND,
    Member,
    Seats,
    Sheet,
    ask,
    gather,
    is_over,
    observed,
    slip,
)
from indoor_soccer_env.core.statistics import Tally
from indoor_soccer_env.jit import Array, as_int, inlined, kernel, routine
from indoor_soccer_env.kernels.calls import call
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.kernels.rng import random_bits
from indoor_soccer_env.robocup.actions import NUMBERED, is_spoken_well
from indoor_soccer_env.robocup.model.geometry import wrap
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules
from indoor_soccer_env.robocup.model.state import (
    TEAM_SLOTS,
    Contact,
    Match,
    MatchState,
    Setup,
    team_of,
)
from indoor_soccer_env.robocup.model.transitions import all_sound
from indoor_soccer_env.robocup.observations.inputs import VISION
from indoor_soccer_env.robocup.observations.observation import observe, write_state
from indoor_soccer_env.robocup.rules import cycle
from indoor_soccer_env.robocup.rules.orders import narrow
from indoor_soccer_env.robocup.rules.restarts import open_play
from indoor_soccer_env.robocup.scenarios import duel, goalie


class World(NamedTuple):
    """A batch of matches."""

    matches: Records[Match]
    players: Array  # (matches, players) Player
    commands: Array  # (matches, players) MATCH_COMMAND: those of the last cycle, or of the next
    plans: Records[goalie.Plan]  # Empty, except in the goalie drill
    setup: Records[Setup]
    rules: Records[Rules]
    types: Records[PlayerType]  # Empty if each match draws its own
    type_numbers: Array  # Each player's, unless its team chooses
    state_scale: Array  # One row: what each input is divided by under discrete actions
    vision_scale: Array


class Work(NamedTuple):
    """One thread's scratch space."""

    group: Array  # The matches in which one policy is choosing
    contacts: Records[Contact]
    tallies: Records[Tally]  # One, for the counts that nobody has asked for
    rows: Array  # One side's inputs, its commands, and bytes for its team's kernel
    commands: Array
    scratch: Array
    sheet: Sheet


@inlined
def game_of(world: World, work: Work, index: int) -> MatchState:
    """Return one match."""
    return MatchState(
        world.setup[0], world.rules[0], world.matches[index], world.players[index], work.contacts
    )


@kernel
def _observe(world: World, work: Work, index: int, first: int, coding: int, out: Array) -> None:
    scale = world.vision_scale if coding & VISION else world.state_scale
    observe(game_of(world, work, index), first, coding, scale, out)


@kernel
def _ask_team(
    world: World, seats: Seats, work: Work, side: int, member: Member, index: int
) -> None:
    first, last = team_of(world.setup[0], side)
    rows = work.rows[: (last - first) * member.input_size].reshape(last - first, member.input_size)
    _observe(world, work, index, first, member.coding, rows)
    memory = seats.memory[index, side].view(np.uint8)[: member.memory_size]
    own = seats.parameters[member.start : member.stop], memory, work.scratch[: member.scratch_size]
    commands, stream = work.commands[: last - first], world.matches[index].stream
    commands.view(np.int64)[:] = 0
    call(member.address, (*own, rows, commands, random_bits(stream, TEAM_SLOTS + side)))
    if not (all_sound(commands) and is_spoken_well(commands)):
        raise ValueError(
            "a team's kernel must give commands of known kinds and views, without NaN, "
            "and with attention and say in range"
        )
    for player in range(first, last):
        if seats.benches[side].players >> player & 1:
            world.commands[index, player], seats.numbers[index, player] = (
                commands[player - first],
                NO_NUMBER,
            )


@kernel
def _fill_sheet(
    world: World, work: Work, first: int, size: int, member: Member, group: Array
) -> None:
    rows = work.rows[: size * member.input_size].reshape(size, member.input_size)
    for i, index in enumerate(group):
        _observe(world, work, as_int(index), first, member.coding, rows)
        for row in range(member.input_size):
            for player in range(size):
                work.sheet.inputs[row, np.uintp(i * size + player)] = rows[player, row]


@kernel
def decide(world: World, seats: Seats, work: Work, span: range) -> None:
    """Let both sides' compiled policies choose their actions in one block of matches."""
    for side, bench in enumerate(seats.benches):
        for number, member in enumerate(seats.members[bench.start : bench.stop]):
            if not member.address:
                continue
            group = work.group[: gather(seats, world.matches, side, number, span, work.group)]
            if member.whole_team:
                for index in group:
                    _ask_team(world, seats, work, side, member, as_int(index))
            elif len(group):
                if member.coding != BLIND:
                    _fill_sheet(world, work, bench.first, bench.last - bench.first, member, group)
                ask(seats, world.matches, side, member, group, work.sheet)
            slip(seats, world.matches, side, member, group)


@kernel
def play_cycle(world: World, seats: Seats, work: Work, index: int, tally: Tally) -> int:
    """Play one cycle of one match, and return 1 or −1 if home or away scored."""
    game, commands = game_of(world, work, index), world.commands[index]
    for player, number in enumerate(seats.numbers[index]):
        if number != NO_NUMBER:
            commands[player] = NUMBERED[np.uintp(number)]
        else:
            narrow(commands[player])
    if not len(world.plans):
        return cycle.play_cycle(game, commands, tally)
    goalie.attack(game, world.plans[index], commands[1])
    narrow(commands[1])
    goal = duel.play_cycle(game, commands)
    goalie.judge(game.match, world.plans[index])
    return goal


@routine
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
    logged = 0
    for low in range(start, stop, len(work.group)):
        span = range(low, min(low + len(work.group), stop))
        for _ in range(ticks):
            decide(world, seats, work, span)
            for index in span:
                match = world.matches[index]
                if is_over(match):
                    continue
                counts = tallies[index:] if len(tallies) else work.tallies
                goal = play_cycle(world, seats, work, index, counts[0])
                if goal and len(tallies):
                    row = goals[logged]
                    row[0], row[1], row[2] = index, match.tick, goal < 0
                    logged += 1
    return logged


@routine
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
    """Play one cycle of each running match, and count those whose reward or info may be news."""
    setup, first, events = world.setup[0], observed(seats)[0], len(world.plans)
    for low in range(start, stop, len(work.group)):
        span = range(low, min(low + len(work.group), stop))
        decide(world, seats, work, span)
        for index in span:
            match, reward = world.matches[index], np.float32(0)
            if not is_over(match):
                before, goal = (
                    (match.ball_x, match.ball_y),
                    play_cycle(world, seats, work, index, work.tallies[0]),
                )
                reward = home_reward(setup, match, goal, before, (match.ball_x, match.ball_y))
            events += reward_agents(setup, seats, match, reward, rewards[index])
            _observe(world, work, index, first, coding, observations[index])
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
    for index in chosen:
        _observe(world, work, index, first, coding, out[index])


@kernel
def restart_matches(world: World, seats: Seats, work: Work, chosen: Array) -> None:
    """Start a new episode in the matches whose numbers are ``chosen``."""
    for index in chosen:
        cycle.start(game_of(world, work, index), world.types, world.type_numbers)
        if len(world.plans):
            goalie.line_up(game_of(world, work, index), world.plans[index])


@kernel
def retype_match(world: World, seats: Seats, work: Work, index: int, numbers: Array) -> None:
    """Give the players of a match that has not begun the types with these numbers."""
    cycle.give_types(game_of(world, work, index), world.types, numbers)


@kernel
def place_matches(
    world: World, seats: Seats, work: Work, chosen: Array, poses: Array, ball: Array
) -> None:
    """Put the chosen matches in open play, with these poses and this ball."""
    for index in chosen:
        game = game_of(world, work, index)
        open_play(game, ball[0], ball[1])
        game.match.ball_vx, game.match.ball_vy = ball[2], ball[3]
        for number, player in enumerate(game.players):
            player.player_x, player.player_y = poses[number, 0], poses[number, 1]
            player.body = wrap(poses[number, 2])


@kernel
def write_states(world: World, seats: Seats, work: Work, side: int, out: Array) -> None:
    """Write each match's global state, with this side first and attacking +x."""
    for index in range(len(out)):
        write_state(game_of(world, work, index), side, out[index])
