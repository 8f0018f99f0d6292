"""Calling the policies that run in Python: once a tick, on the matches in which they play."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from indoor_soccer_env.core.action_sets import NO_NUMBER
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.policies.lineup import Seated
from indoor_soccer_env.policies.player import Query, respond

if TYPE_CHECKING:
    from indoor_soccer_env.core.arena import Arena


class Kept(NamedTuple):
    """A policy's state, and the matches that it belongs to."""

    matches: Array
    state: Any
    is_movable: bool = True
    """If not, the policy is called on every match, so that its rows stay the same."""


def consult(arena: "Arena", side: int, seated: Seated, playing: Array, kept: Kept | None) -> Kept:
    """Put a policy's actions in the matches with these numbers into their table."""
    bench, own = arena.benches[side], arena.spec.action_sets[seated.coding.action_set]
    players = np.array(arena.spec.team(side) if seated.whole_team else bench)
    if (per_row := getattr(seated.policy, "players_per_row", 1)) not in (1, len(players)):
        raise ValueError(f"{seated.name} plays {per_row} players at once, not {len(players)}")
    rows, (matches, state, is_movable) = len(players) // per_row, kept or Kept(playing, None)
    if is_movable and not np.array_equal(matches, playing):
        matches, state = playing, _moved(state, matches, playing, rows)
    given, after = respond(
        seated.policy, _query(arena, side, seated, matches, players, rows), state
    )
    if state is None and is_movable:
        try:
            _moved(after, matches, matches, rows)
        except TypeError:
            is_movable = False
        if not is_movable and len(matches) < arena.num_matches:
            return consult(
                arena, side, seated, playing, Kept(np.arange(arena.num_matches), None, False)
            )
    count = len(matches) * len(players)
    try:
        actions = own.checked(np.ravel(given) if own.is_numbered else given, (count,))
    except ValueError as error:
        wanted = f"integers from 0 to {own.count - 1}" if own.is_numbered else own.table
        raise ValueError(f"{seated.name}.predict must return {count} {wanted}: {error}") from None
    actions = actions.reshape(len(matches), -1)[slice(None) if is_movable else playing]
    arena.seats.numbers[playing[:, None], bench] = NO_NUMBER
    arena.arrays[own.table][playing[:, None], bench] = actions[:, players.searchsorted(bench)]
    return Kept(matches, after, is_movable)


def _query(
    arena: "Arena", side: int, seated: Seated, matches: Array, players: Any, rows: int
) -> Query:
    slots, count = arena.spec.slots, len(matches) * rows
    streams: Any = arena.matches["stream"][matches]
    team_slot: Any = np.array([slots.teams + side])  # As a scalar, it would warn of its overflow.
    return Query(
        arena.inputs(players, seated.coding, matches).reshape(count, -1),
        rng.uniform(streams[:, None], players + slots.policies).ravel(),
        np.repeat(arena.matches["tick"][matches] == 0, rows),
        seated.greedy,
        lambda: arena.masks(seated.coding.action_set)[matches[:, None], players].reshape(count, -1),
        rng.random_bits(streams, team_slot),
    )


def _moved(state: Any, before: Array, after: Array, rows_per_match: int) -> Any:
    """Return a state for other matches, with zeros for those that are new.

    It raises TypeError unless the state is made of tuples, dicts, scalars and NumPy arrays with an
    entry for each row or each match: on their first axis or, like an LSTM's, on their second.
    """
    if state is None or np.isscalar(state):
        return state
    if type(state) is tuple:
        return tuple(_moved(part, before, after, rows_per_match) for part in state)
    if type(state) is dict:
        return {key: _moved(part, before, after, rows_per_match) for key, part in state.items()}
    shape, rows = (
        list(state.shape) if type(state) is np.ndarray else [],
        len(before) * rows_per_match,
    )
    axis = int(len(shape) == 3 and shape[1] == rows)
    if not shape or shape[axis] not in (rows, len(before)):
        raise TypeError("the state has no entry for each row")
    by_match = state.swapaxes(0, axis).reshape(len(before), -1, *state.swapaxes(0, axis).shape[1:])
    places = np.searchsorted(before, after).clip(max=len(before) - 1)
    taken = by_match[places]
    taken[before[places] != after] = 0
    return np.ascontiguousarray(taken.reshape(-1, *taken.shape[2:]).swapaxes(0, axis))
