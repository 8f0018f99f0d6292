"""The statistics of a match, counted inside the compiled loop of either game."""

from typing import Annotated

import numpy as np

from indoor_soccer_env.core.spec import SIDES
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.lanes import aligned_zeros
from indoor_soccer_env.kernels.records import Int32, Record


class Tally(Record):
    """The counts of one match so far."""

    runs: Annotated[Array, "f4", (2, 24)]  # Ticks that each player ran, in each half of the game
    shots: Annotated[Array, "i4", 2]
    shots_on_target: Annotated[Array, "i4", 2]
    passes: Annotated[Array, "i4", 2]
    turnovers: Annotated[Array, "i4", 2]
    # Ticks with the ball last held by home, away or neither, and in the half that home attacks,
    # the half that away attacks, or on the line between
    ticks: Annotated[Array, "i4", (3, 3)]
    owner: Int32  # Who last had the ball in this spell of play, or −1
    side: Int32  # That player's side, or 2
    standstill: Int32  # Ticks in spells in which play stood still
    stayed: Int32  # For how many ticks the ball has stayed around this spot
    spot: Annotated[Array, "f4", 2]
    spare: Int32  # Keeps the runs of every tally on a vector's boundary


_COUNTS = ("shots", "shots_on_target", "passes", "turnovers")
MAX_TICKS = 2**25
"""The longest game whose runs float32 counts exactly."""
_NEITHER = 2
LOOK_EVERY = 8
"""Ticks between two looks at whether the ball has moved."""
_STILL_TICKS, _STILL_RADIUS = 80, 0.0375  # The radius is a share of the field's half length.
_OF_A_SIDE = (*_COUNTS, "possession", "territory", "running", "least_running", "late_running")
STATISTICS = (*(f"{side}_{name}" for name in _OF_A_SIDE for side in SIDES), "standstill")
"""The names of ``Results.statistics``."""


def new_tallies(matches: int) -> Array:
    """Allocate counts for so many matches."""
    tallies = aligned_zeros(matches * Tally.dtype.itemsize // 4).view(Tally.dtype)
    tallies["owner"], tallies["side"] = -1, _NEITHER
    return tallies


@kernel
def count_touch(tally: Tally, player: int, side: int, was_free: bool = True) -> None:
    """Note that a player has got the ball. Only a ball that was free can be a pass."""
    if tally.side == side:
        tally.passes[side] += was_free and tally.owner != player
    elif tally.side != _NEITHER:
        tally.turnovers[1 - side] += 1
    tally.owner, tally.side = player, side


@kernel
def count_shot(tally: Tally, side: int, on_target: bool) -> None:
    """Note a shot."""
    tally.shots[side] += 1
    tally.shots_on_target[side] += on_target


@kernel
def count_stoppage(tally: Tally) -> None:
    """Note that play restarts, so that the next touch is neither a pass nor a turnover."""
    tally.owner, tally.side = -1, _NEITHER


@kernel
def count_tick(tally: Tally, tick: int, x: float, y: float, half_length: float) -> None:
    """Note a tick that ended with the ball here. Home attacks +x."""
    tally.ticks[np.uint32(tally.side), np.uint32(2 * (x == 0) + (x < 0))] += 1
    if tick % LOOK_EVERY == 0:
        _count_standstill(tally, x, y, half_length)


@kernel
def _count_standstill(tally: Tally, x: float, y: float, half_length: float) -> None:
    """Look whether the ball has moved. A spell that gets long enough counts whole."""
    dx, dy, radius = x - tally.spot[0], y - tally.spot[1], _STILL_RADIUS * half_length
    if dx * dx + dy * dy > radius * radius:
        tally.stayed, tally.spot[0], tally.spot[1] = 0, x, y
        return
    tally.stayed += LOOK_EVERY
    if tally.stayed >= _STILL_TICKS:
        tally.standstill += _STILL_TICKS if tally.stayed == _STILL_TICKS else LOOK_EVERY


def statistics_of(tallies: Array, team_size: tuple[int, int], length: int) -> dict[str, Array]:
    """Turn counts into the named statistics, for games of at most ``length`` ticks."""
    ticks = np.maximum(tallies["ticks"].sum(axis=(1, 2)), 1)
    found: dict[str, Array] = {"standstill": tallies["standstill"] / ticks}
    players = slice(team_size[0]), slice(team_size[0], sum(team_size))
    for number, side in enumerate(SIDES):
        runs = tallies["runs"][:, :, players[number]].astype(np.float64)
        runs = runs if runs.size else np.zeros((len(runs), 2, 1))  # An empty side never runs.
        own = {name: tallies[name][:, number].astype(np.int64) for name in _COUNTS}
        own["possession"] = tallies["ticks"][:, number].sum(axis=1) / ticks
        own["territory"] = tallies["ticks"][:, :, number].sum(axis=1) / ticks
        own["running"] = runs.sum(axis=1).mean(axis=1) / ticks
        own["least_running"] = runs.sum(axis=1).min(axis=1) / ticks
        own["late_running"] = runs[:, 1].mean(axis=1) / np.maximum(ticks - length // 2, 1)
        found |= {f"{side}_{name}": values for name, values in own.items()}
    return {name: found[name] for name in STATISTICS}


def goal_times(log: Array, matches: int) -> list[tuple[list[int], list[int]]]:
    """Sort rows of (match, tick, side) into each match's ticks of home's and away's goals."""
    lists = 2 * log[:, 0] + log[:, 2]
    ticks = log[np.lexsort((log[:, 1], lists)), 1].tolist()
    ends = np.cumsum(np.bincount(lists, minlength=2 * matches)).tolist()
    times = [ticks[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return list(zip(times[::2], times[1::2], strict=True))
