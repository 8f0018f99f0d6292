"""The loops that run matches: policies decide, the physics ticks, agents observe.

Each loop takes a slice of the world's matches, so that threads can share one world, and works
through it a block at a time, so that inputs and policies fill whole vectors.
"""

import numpy as np

from indoor_soccer_env.indoor.inputs import BLIND
from indoor_soccer_env.indoor.observation import observe_group, sense
from indoor_soccer_env.indoor.physics import (
    ACTION,
    act,
    begin_tick,
    collect,
    end_tick,
    finish_turning,
    kick_off,
    tick,
)
from indoor_soccer_env.indoor.state import (
    AWAY,
    HOME,
    MEMBER_SLOTS,
    NOBODY,
    POLICY_SLOTS,
    RANDOMNESS_SLOTS,
    START_SLOT,
    Work,
    World,
    X,
    Y,
)
from indoor_soccer_env.indoor.statistics import count_events, count_kick_off
from indoor_soccer_env.jit import Array, Record, as_int, call, kernel
from indoor_soccer_env.kernels.rng import advanced, uniform


@kernel
def is_over(match: Record) -> bool:
    """Tell whether a match's episode has ended."""
    return match.terminated or match.truncated  # type: ignore[no-any-return]


@kernel
def seated(setup: Record, side: int) -> tuple[int, int]:
    """Return the range of a side's players whom a policy plays."""
    if side == HOME:
        return min(setup.agents, setup.home), setup.home
    return max(setup.agents, setup.home), setup.total


@kernel
def decide(world: World, work: Work, side: int, start: int, stop: int) -> None:
    """Let a side's policies choose their actions in one block of matches."""
    setup = world.setup[0]
    for member in range(setup.lineups[side + 1] - setup.lineups[side]):
        count = 0
        for index in range(start, stop):
            match = world.matches[index]
            if match.member[side] == member and not is_over(match):
                work.group[count] = index
                count += 1
        if count:
            first, last = seated(setup, side)
            consult(world, work, world.members[setup.lineups[side] + member], count, first, last)


@kernel
def consult(world: World, work: Work, member: Record, count: int, first: int, last: int) -> None:
    """Ask one policy for the actions of players ``first`` to ``last`` in the group's matches."""
    sheet, size = work.sheet, last - first
    if member.address:
        if member.coding != BLIND:
            sense(world, work, count, first, last, member.coding)
        for i in range(count):
            stream = world.matches[work.group[i]].stream
            for player in range(size):
                draw = uniform(stream, POLICY_SLOTS + first + player)
                sheet.draws[0, np.uintp(i * size + player)] = draw
        for row in range(member.memory_size):
            for column in range(count * size):
                index = work.group[column // size]
                sheet.memory[row, column] = world.memory[index, first + column % size, row]
        parameters = world.parameters[member.start : member.stop]
        call(member.address, (parameters, sheet, count * size, member.greedy))
        for row in range(member.memory_size):
            for column in range(count * size):
                index = work.group[column // size]
                world.memory[index, first + column % size, row] = sheet.memory[row, column]
        for i in range(count):
            actions = world.actions[work.group[i]]
            for player in range(size):
                chosen = sheet.actions[0, np.uintp(i * size + player)]
                actions[np.uintp(first + player)] = np.int32(chosen)
    if member.randomness > 0:
        for i in range(count):
            stream = world.matches[work.group[i]].stream
            for player in range(first, last):
                draw = uniform(stream, RANDOMNESS_SLOTS + player)
                if draw < member.randomness:
                    # A draw below the chance is still uniform there, so it also picks the action.
                    share = np.float64(draw) / member.randomness
                    world.actions[work.group[i], player] = int(share * member.action_count)


@kernel
def play_tick(world: World, work: Work, index: int) -> int:
    """Play one tick of one match with the actions in the world's table."""
    match, players = world.matches[index], world.players[index]
    return tick(world.setup[0], match, players, work.turns[0], world.actions[index])


@kernel
def play_matches(
    world: World, work: Work, ticks: int, tallies: Array, goals: Array, start: int, stop: int
) -> int:
    """Let the policies play up to ``ticks`` ticks.

    If there are ``tallies``, count the statistics, log each goal as a row of (match, tick, side)
    in ``goals``, and return how many there are.
    """
    setup, turns, logged = world.setup[0], work.turns[0], 0
    for low in range(start, stop, len(work.group)):
        high = min(low + len(work.group), stop)
        for index in range(low, min(high, len(tallies))):
            if world.matches[index].tick == 0:
                count_kick_off(setup, tallies[index])
        for _ in range(ticks):
            for side in range(2):
                decide(world, work, side, low, high)
            playing = False
            for index in range(low, high):
                match = world.matches[index]
                if is_over(match):
                    continue
                goal, playing = play_tick(world, work, index), True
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
def potential(setup: Record, x: np.float32, y: np.float32) -> np.float32:
    """Return home's potential for a ball here: from −1 at its own goal to 1 at the other."""
    behind, ahead = x + setup.aim_x, x - setup.aim_x
    lead = np.sqrt(behind * behind + y * y) - np.sqrt(ahead * ahead + y * y)
    return np.float32(lead / (setup.aim_x + setup.aim_x))


@kernel
def home_reward(setup: Record, match: Record, turns: Record, goal: int) -> np.float32:
    """Return the goal of the tick just played, plus any shaping (Ng, Harada and Russell, 1999)."""
    reward = np.float32(goal)
    if setup.shaping > 0:
        after = np.float32(0) if match.terminated else potential(setup, match.ball_x, match.ball_y)
        before = potential(setup, turns.ball[X], turns.ball[Y])
        reward += setup.shaping * (setup.shaping_discount * after - before)
    return reward


@kernel
def reward_agents(setup: Record, match: Record, reward: np.float32, rewards: Array) -> bool:
    """Share out home's reward, and tell whether the tick may have changed the score or ended."""
    for agent in range(setup.agents):
        rewards[agent] = reward if agent < setup.home else np.float32(0) - reward
    return bool(reward != 0 or setup.shaping > 0 or is_over(match))


@kernel
def step_matches(
    world: World, work: Work, observations: Array, rewards: Array, start: int, stop: int
) -> int:
    """Play one tick of each running match, and count those with a reward or an ending."""
    setup = world.setup[0]
    events = 0
    for low in range(start, stop, len(work.group)):
        high = min(low + len(work.group), stop)
        for side in range(2):
            decide(world, work, side, low, high)
        for index in range(low, high):
            match = world.matches[index]
            reward = np.float32(0)
            if not is_over(match):
                reward = home_reward(setup, match, work.turns[0], play_tick(world, work, index))
            events += reward_agents(setup, match, reward, rewards[index])
            work.group[index - low] = index
        if setup.agents:
            observe_group(
                world, work, high - low, as_int(0), setup.agents, setup.coding, observations
            )
    return events


@kernel
def observe_matches(
    world: World, work: Work, chosen: Array, first: int, last: int, coding: int, out: Array
) -> None:
    """Write some players' inputs in the matches whose numbers are ``chosen``."""
    for low in range(0, len(chosen), len(work.group)):
        count = min(len(work.group), len(chosen) - low)
        for i in range(count):
            work.group[i] = chosen[low + i]
        observe_group(world, work, count, first, last, coding, out)


@kernel
def restart_matches(world: World, chosen: Array) -> None:
    """Start a new episode in the matches whose numbers are ``chosen``, on their own streams."""
    setup = world.setup[0]
    for index in chosen:
        match = world.matches[index]
        match.stream = advanced(match.stream)  # Or an episode that was never stepped would recur.
        match.tick, match.goals[HOME], match.goals[AWAY] = 0, 0, 0
        match.terminated, match.truncated = False, False
        kick_off(setup, match, world.players[index], as_int(START_SLOT))
        for side in range(2):
            draw = uniform(match.stream, MEMBER_SLOTS + side)
            member = setup.lineups[side]
            while member < setup.lineups[side + 1] - 1 and draw >= world.members[member].threshold:
                member += 1
            match.member[side] = member - setup.lineups[side]
        for player in range(setup.total):
            for row in range(world.memory.shape[2]):
                world.memory[index, player, row] = 0.0


@kernel
def policy_draws(world: World, first: int, draws: Array) -> None:
    """Write the draws that a compiled policy would get, shaped (matches, players)."""
    for index in range(draws.shape[0]):
        for player in range(draws.shape[1]):
            stream = world.matches[index].stream
            draws[index, player] = uniform(stream, POLICY_SLOTS + first + player)


@kernel
def submit_actions(actions: Array, table: Array, allowed: int) -> bool:
    """Copy the agents' actions into the world's table, and tell whether all are allowed.

    ``allowed`` is a power of two, so any other action leaves a bit that no allowed one has.
    """
    seen = np.uint64(0)
    for index in range(actions.shape[0]):
        for agent in range(actions.shape[1]):
            seen |= np.uint64(actions[index, agent])
            table[index, agent] = np.uint8(actions[index, agent] & 255)
    return bool(seen < np.uint64(allowed))


@kernel
def take_turns(world: World, work: Work, rewards: Array, opening: bool) -> tuple[int, bool]:
    """Play the first match until an agent must act; return it, and whether there was an event.

    The agent has made its first attempt to collect. Unless the tick is ``opening``, the agent
    that was last returned acts first. At the end of the tick, the agent is NOBODY.
    """
    setup, match, players, turns = world.setup[0], world.matches[0], world.players[0], work.turns[0]
    if opening:
        for side in range(2):
            decide(world, work, side, as_int(0), as_int(1))
        begin_tick(setup, match, players, turns)
        turns.next = 0
        for player in range(setup.total):
            turns.noted[ACTION, player] = NOBODY
    waiting = not opening
    while turns.next < setup.total:
        player = as_int(turns.order[turns.next])
        if not waiting:
            collect(setup, match, players, turns, player)
            if player < setup.agents:
                return player, False
        act(setup, match, players, turns, player, world.actions[0, player])
        finish_turning(setup, players, turns)
        waiting = False
        turns.next += 1
    reward = home_reward(setup, match, turns, end_tick(setup, match, players))
    return NOBODY, reward_agents(setup, match, reward, rewards[0])
