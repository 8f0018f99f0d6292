"""Batches of matches in compiled code, with the teams that play in it."""

from typing import Any, NamedTuple

from indoor_soccer_env.jit import Array, as_int, call, inlined, kernel, routine
from indoor_soccer_env.kernels.rng import random_bits
from indoor_soccer_env.robocup.model.state import TEAM_SLOTS, MatchState, team_of
from indoor_soccer_env.robocup.observations.observation import observe
from indoor_soccer_env.robocup.rules import cycle


class Batch(NamedTuple):
    """The arrays of some matches. Those before ``setup`` are their whole state."""

    matches: Array
    players: Array  # (matches, players)
    observations: Array  # (matches, players, inputs)
    memory: Array  # (matches, 2, bytes), each compiled team's own
    setup: Array
    commands: Array  # (matches, players)
    tallies: Array
    contacts: Array
    addresses: Array  # Of each side's kernel; 0 if Python gives its commands
    parameters: Array  # (2, numbers)
    scratch: Array


STATE_ARRAYS = Batch._fields.index("setup")


@inlined
def game_of(batch: Batch, index: int) -> MatchState:
    """Return one match."""
    return MatchState(batch.setup[0], batch.matches[index], batch.players[index], batch.contacts)


@kernel
def team_seed(stream: Any, side: int) -> Any:
    """Return a side's own random numbers for this cycle."""
    return random_bits(stream, TEAM_SLOTS + side)


@routine
def play(batch: Batch, cycles: int, goals: Array) -> None:
    """Play up to so many cycles of each running match. A match stops at a goal, and notes it."""
    for index in range(len(goals)):
        game, seen, commands = (
            game_of(batch, index),
            batch.observations[index],
            batch.commands[index],
        )
        goals[index] = 0
        for _ in range(cycles):
            if goals[index] or game.match.terminated or game.match.truncated:
                break
            for side in range(2):
                first, last = team_of(game.setup, side)
                if batch.addresses[side]:
                    own = batch.parameters[side], batch.memory[index, side], batch.scratch
                    rows = (
                        seen[first:last],
                        commands[first:last],
                        team_seed(game.match.stream, side),
                    )
                    call(batch.addresses[side], own + rows)
            goals[index] = cycle.play_cycle(game, commands, batch.tallies[index])
            observe(game, seen)


@kernel
def start(batch: Batch, chosen: Array) -> None:
    """Begin the chosen matches."""
    for index in chosen:
        cycle.start(game_of(batch, as_int(index)))
        observe(game_of(batch, as_int(index)), batch.observations[index])
