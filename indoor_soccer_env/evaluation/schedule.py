"""Playing those games of some pairings that a store does not have yet."""

import functools
import json
import secrets
import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import file_digest
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.common.user_code import Parcel
from indoor_soccer_env.common.workers import run_all
from indoor_soccer_env.core.play import play
from indoor_soccer_env.core.replay import MAX_TICKS
from indoor_soccer_env.core.results import Results, series_seeds
from indoor_soccer_env.core.spec import GameSpec
from indoor_soccer_env.evaluation.entrants import Entrant, is_compiled, portable
from indoor_soccer_env.evaluation.features import pairing_of
from indoor_soccer_env.evaluation.store import Store, series_key, with_seeds
from indoor_soccer_env.jit import Array

# A job has so many ticks of one player. Its size never depends on the cores, so that a policy
# with a state of its own meets the same batches everywhere.
_PLAYER_TICKS = {"indoor": 8_800_000, "robocup": 1_100_000}
_MAX_JOB_GAMES = 4400


def check_memory(settings: Iterable[GameSpec], matches: int) -> None:
    """Refuse so many matches in each setting, if their tables would not fit in memory."""
    # Measured at the peak: a row takes 1.5 kB, and its goals' times grow with the game's length.
    sizes = [1500 + game.max_cycles / 10 for game in settings]
    checks.memory(f"{matches * len(sizes):,} matches", matches * sum(sizes))


def play_pairings(
    game: GameSpec,
    pairings: Sequence[tuple[Entrant, Entrant]],
    games: int,
    seed: int,
    store: Store,
    cores: int | None,
    scheduler: str | None,
    progress: bool,
) -> tuple[pd.DataFrame, int]:
    """Play each seed of each pairing twice, with sides swapped.

    Returns:
        A row for each match, and how many of them were not in the store.
    """
    games = checks.whole("games", games, 2)
    check_memory([game], games * len(pairings))
    seeds = series_seeds(-(-games // 2), checks.whole("seed", seed, 0), None)
    legs = [
        leg
        for one, other in pairings
        for leg in [(one, other, seeds), (other, one, seeds[: games // 2])]
    ]
    entrants = dict.fromkeys(entrant for pairing in pairings for entrant in pairing)
    on_threads = all(is_compiled(entrant.policy) for entrant in entrants)
    parcel, as_they_are = Parcel(), on_threads and not scheduler
    packed = {one: one.policy if as_they_are else _packed(one, parcel) for one in entrants}
    try:
        if scheduler or cores != 1:
            parcel.seal()
    except Exception as error:
        if scheduler:
            raise ValueError(f"an entrant's code cannot be copied to workers: {error}") from error
        cores = 1  # This process has the code, with its locks, sessions and open files.
    # Nothing that is stored under a random print is ever found again.
    prints = {one: one.fingerprint() or f"unknown-{secrets.token_hex(8)}" for one in entrants}
    flags = game.flags()
    files = {one.file: file_digest(one.file) for one in entrants if one.file}
    rows = [_describe(game, flags, (home, away), prints, files) for home, away, _ in legs]
    numbers = store.enter(rows)

    ticks = game.max_cycles * sum(game.team_size)
    size = min(max(1, _PLAYER_TICKS.get(game.kind, 1_000_000) // ticks), _MAX_JOB_GAMES)
    jobs: list[Callable[[], Results]] = []
    job_series, planned = [], {number: store.seeds(number) for number in numbers}
    for number, (home, away, wanted) in zip(numbers, legs, strict=True):
        missing = wanted[~np.isin(wanted, planned[number])]
        planned[number] += missing.tolist()
        for start in range(0, len(missing), size):
            job = game, parcel, (packed[home], packed[away]), missing[start : start + size]
            jobs.append(functools.partial(_play, *job))
            job_series.append((number, len(job[-1])))
    played = sum(count for _, count in job_series)
    with progress_bar(played, "game", progress) as done:
        for job_number, results in run_all(jobs, cores, scheduler, on_threads):
            store.add(job_series[job_number][0], results)
            done(len(results))

    frames = []
    for number, (_, _, wanted) in zip(numbers, legs, strict=True):
        stored = store.games(number)
        frames.append(stored.iloc[pd.Index(stored["seed"]).get_indexer(wanted)])
    matches, leg = pd.concat(frames, ignore_index=True), pd.DataFrame(rows)
    leg = leg.iloc[np.repeat(leg.index, list(map(len, frames)))].reset_index(drop=True)
    matches["replay"] = with_seeds(leg["replay"], matches["seed"])
    return leg[["home", "away"]].join(matches).assign(pairing=leg["pairing"]), played


def _describe(
    game: GameSpec,
    flags: str,
    sides: tuple[Entrant, Entrant],
    prints: dict[Entrant, str],
    files: dict[str, str | None],
) -> dict[str, Any]:
    """Return a series' row in the store."""
    words = [entrant.in_command() or "" for entrant in sides]
    command = f"indoor-soccer play {shlex.join(words)} {flags} --watch --game-seed "
    row = {
        "environment": game.environment,
        "options": json.dumps(game.to_json(), sort_keys=True),
        "home": str(sides[0].name),
        "away": str(sides[1].name),
        "pairing": pairing_of(game.to_json(), str(sides[0].name), str(sides[1].name)),
        "home_fingerprint": prints[sides[0]],
        "away_fingerprint": prints[sides[1]],
        "replay": command if all(words) and game.max_cycles <= MAX_TICKS else "",
        "files": json.dumps({one.file: files[one.file] for one in sides if one.file}),
    }
    return {"key": series_key(row), **row}


def _packed(entrant: Entrant, parcel: Parcel) -> bytes:
    """Pack a policy, so that every job starts from a copy in the same state."""
    try:
        return parcel.pack(portable(entrant.policy))
    except Exception as error:
        raise ValueError(f"{entrant.name} cannot be copied to the workers: {error}") from error


def _play(game: GameSpec, parcel: Parcel, packed: tuple[Any, Any], seeds: Array) -> Results:
    with parcel.opened() as unpack:
        sides = list(packed)
        for number, side in enumerate(packed):
            if isinstance(side, bytes):
                side = sides[number] = unpack(side)
                if isinstance(getattr(side, "generator", None), np.random.Generator):
                    side.generator = np.random.default_rng([seeds[0], number])
        return play(game, *sides, seeds=seeds, statistics=True, threads=1)
