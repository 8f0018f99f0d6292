"""Who plays which player, as kernels see it, and the kernels that ask policies for actions."""

from typing import Annotated, NamedTuple

import numpy as np

from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.calls import call
from indoor_soccer_env.kernels.lanes import LANES, aligned_zeros, splat, store
from indoor_soccer_env.kernels.pinning import pinned
from indoor_soccer_env.kernels.records import Float32, Int32, Record, Records, Size
from indoor_soccer_env.kernels.rng import uniform

SHEET_PLAYERS = LANES * 22
SHEET_WIDTH = SHEET_PLAYERS + LANES
BLIND = -1
"""The coding of a policy that reads no inputs."""


class Episode(Record):
    """What the matches of every game have."""

    stream: np.uint64
    tick: Int32
    goals: Annotated[Array, "i4", 2]
    terminated: bool
    truncated: bool


class Bench(Record):
    """The players of one side whom policies play, and those policies."""

    first: int  # The least range that has all of these players
    last: int
    players: int  # One bit for each of them
    start: Size  # The side's slice of Seats.members
    stop: Size
    member_slot: int
    policy_slots: int
    slip_slots: int


class Member(Record):
    """One policy of a side's line-up."""

    address: int  # Of its kernel; 0 if Python has already chosen its actions
    start: Size  # Its slice of Seats.parameters
    stop: Size
    input_size: Size
    memory_size: Size  # Rows for each player, or bytes for a whole team
    scratch_size: Size
    action_count: int
    greedy: bool
    whole_team: bool
    coding: int
    threshold: Float32  # The running sum of the line-up's weights
    randomness: Float32


class Seats(NamedTuple):
    """The agents and the policies of a batch of matches."""

    agents: Array  # The numbers of the players whom the caller plays, in order
    benches: Records[Bench]  # Home's and away's
    members: Records[Member]
    parameters: Array  # float32
    numbers: Array  # (matches, players) int16: each player's numbered action
    playing: Array  # (matches, 2) int16: which of each side's line-up plays this episode
    memory: Array  # (matches, 2, size) float32: what that policy keeps from tick to tick


class Sheet(NamedTuple):
    """What a policy's kernel works on: float32 matrices with a column for each player."""

    inputs: Array
    draws: Array
    """One row, uniform in [0, 1)."""
    actions: Array
    """One row, which the kernel fills."""
    memory: Array
    """Kept from tick to tick for each match and player, and zero when an episode starts."""
    scratch: Array


def new_sheet(inputs: int = 0, memory: int = 0, scratch: int = 0) -> Sheet:
    """Allocate a sheet with so many rows of each kind."""
    rows = aligned_zeros(2 + inputs + memory + scratch, SHEET_WIDTH)
    rest = rows[2 + inputs :]
    return Sheet(rows[2 : 2 + inputs], rows[:1], rows[1:2], rest[:memory], rest[memory:])


def new_group(players: int) -> Array:
    """Allocate room for the numbers of as many matches as fit on a sheet."""
    return np.zeros(SHEET_PLAYERS // (LANES * players) * LANES, np.uint32)


@kernel
def is_over(match: Episode) -> bool:
    """Tell whether a match's episode has ended."""
    return match.terminated or match.truncated


@kernel
def gather(
    seats: Seats, matches: Records[Episode], side: int, member: int, span: range, group: Array
) -> int:
    """List in ``group`` the running matches of a span in which a member plays, and count them."""
    count = 0
    for index in span:
        at = np.uintp(index)
        if seats.playing[at, np.uintp(side)] == member and not is_over(matches[at]):
            group[np.uintp(count)] = index
            count += 1
    return count


@kernel
def choose_on(sheet: Sheet, member: Member, parameters: Array, count: int) -> None:
    """Run a policy's kernel on so many columns. ``action_at`` reads its choices."""
    for column in range(0, count, LANES):
        store(sheet.actions, 0, column, splat(-1.0))
    # It sees only the rows that it asked for, so that a bounds check notices any other.
    inputs, memory = sheet.inputs[: member.input_size], sheet.memory[: member.memory_size]
    own = Sheet(inputs, sheet.draws, sheet.actions, memory, sheet.scratch[: member.scratch_size])
    call(
        member.address, (parameters[member.start : member.stop], pinned(own), count, member.greedy)
    )


@kernel
def action_at(sheet: Sheet, column: int, choices: Float32) -> np.int32:
    """Return what a policy has chosen for one player, if it is in its action set."""
    chosen = sheet.actions[0, np.uintp(column)]
    if not 0 <= chosen < choices:
        raise ValueError("a policy's kernel must give each player an action of its action set")
    return np.int32(chosen)


@kernel
def ask(
    seats: Seats, matches: Records[Episode], side: int, member: Member, group: Array, sheet: Sheet
) -> None:
    """Let a policy choose for its bench in a group of matches, whose inputs are on the sheet."""
    bench = seats.benches[side]
    first, size, rows = bench.first, bench.last - bench.first, as_int(member.memory_size)
    slot, players, count = bench.policy_slots + first, bench.players >> first, len(group) * size
    for i, index in enumerate(group):
        stream = matches[index].stream
        for player in range(size):
            sheet.draws[0, np.uintp(i * size + player)] = uniform(stream, slot + player)
    for row in range(rows):
        for column in range(count):
            index, place = group[column // size], row * size + column % size
            sheet.memory[row, column] = seats.memory[index, side, place]
    choose_on(sheet, member, seats.parameters, count)
    for row in range(rows):
        for column in range(count):
            index, place = group[column // size], row * size + column % size
            seats.memory[index, side, place] = sheet.memory[row, column]
    choices = np.float32(member.action_count)
    for i, index in enumerate(group):
        for player in range(size):
            if players >> player & 1:
                chosen = action_at(sheet, i * size + player, choices)
                seats.numbers[index, np.uintp(first + player)] = chosen


@kernel
def slip(seats: Seats, matches: Records[Episode], side: int, member: Member, group: Array) -> None:
    """Replace each of a graded policy's actions, with its chance, by a random one."""
    if member.randomness == 0:
        return
    bench = seats.benches[side]
    for index in group:
        for player in range(bench.first, bench.last):
            draw = uniform(matches[index].stream, bench.slip_slots + player)
            if draw < member.randomness and bench.players >> player & 1:
                # A draw below the chance is still uniform there, so it also picks the action.
                share = np.float64(draw) / member.randomness
                seats.numbers[index, player] = int(share * member.action_count)


@kernel
def draw_members(seats: Seats, matches: Records[Episode], chosen: Array) -> None:
    """Draw each side's policy for the new episodes of the chosen matches, and clear its memory."""
    for index in chosen:
        for side, bench in enumerate(seats.benches):
            draw, member = uniform(matches[index].stream, bench.member_slot), as_int(bench.start)
            while member < bench.stop - 1 and draw >= seats.members[member].threshold:
                member += 1
            seats.playing[index, side] = member - bench.start
            for place in range(seats.memory.shape[2]):
                seats.memory[index, side, place] = 0.0


@kernel
def submit(seats: Seats, actions: Array, count: int) -> bool:
    """Take the agents' (matches, agents) int64 actions, if all are from 0 to ``count`` − 1."""
    given, table, strays = actions.reshape(-1), seats.numbers.reshape(-1), 0
    for place in range(len(given)):
        strays |= given[place] | (count - 1 - given[place])
    if strays < 0:
        return False
    if len(given) == len(table):  # One long row vectorises.
        for place in range(len(given)):
            table[place] = given[place]
        return True
    for index in range(len(actions)):
        for agent, player in enumerate(seats.agents):
            seats.numbers[index, np.uintp(player)] = actions[index, agent]
    return True


@kernel
def observed(seats: Seats) -> tuple[int, int]:
    """Return the least range that has all the agents."""
    return (seats.agents[0], seats.agents[-1] + 1) if len(seats.agents) else (as_int(0), as_int(0))
