"""Playing those games of some pairings that a store does not have yet."""

import functools
import json
import secrets
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.common.workers import run_all
from indoor_soccer_env.core.results import MAX_GAMES, Results, series_seeds
from indoor_soccer_env.evaluation.entrants import Entrant, digest, is_compiled, portable
from indoor_soccer_env.evaluation.store import Store
from indoor_soccer_env.games import Game
from indoor_soccer_env.jit import Array, source_digest

# A job has so many ticks of one player. Its size never depends on the cores, so that a policy
# with a state of its own meets the same batches everywhere.
_PLAYER_TICKS = {"indoor": 8_800_000, "robocup": 1_100_000}
_MAX_JOB_GAMES = 4400


def play_pairings(
    game: Game,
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
    checks.whole("the number of matches", games * len(pairings), 2, MAX_GAMES)
    seeds = series_seeds(-(-games // 2), checks.whole("seed", seed, 0), None)
    legs = [
        leg
        for one, other in pairings
        for leg in [(one, other, seeds), (other, one, seeds[: games // 2])]
    ]
    entrants = dict.fromkeys(entrant for pairing in pairings for entrant in pairing)
    on_threads = all(is_compiled(entrant.policy) for entrant in entrants)
    parcels = {one: _parcel(one, as_it_is=on_threads and not scheduler) for one in entrants}
    # Nothing that is stored under a random print is ever found again.
    prints = {one: one.fingerprint() or f"unknown-{secrets.token_hex(8)}" for one in entrants}
    flags = game.flags()
    rows = [_describe(game, flags, home, away, prints) for home, away, _ in legs]
    numbers = store.enter(rows)

    ticks = game.options.max_cycles * sum(game.options.team_size)
    size = min(max(1, _PLAYER_TICKS[game.kind] // ticks), _MAX_JOB_GAMES)
    jobs: list[Callable[[], Results]] = []
    job_series, planned = [], {number: store.seeds(number) for number in numbers}
    for number, (home, away, wanted) in zip(numbers, legs, strict=True):
        missing = wanted[~np.isin(wanted, planned[number])]
        planned[number] += missing.tolist()
        for start in range(0, len(missing), size):
            job = game, parcels[home], parcels[away], missing[start : start + size]
            jobs.append(functools.partial(_play, *job, source_digest(__name__), str(Path.cwd())))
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
    matches["replay"] = leg["replay"] + matches["seed"].astype(str)
    return leg[["home", "away"]].join(matches), played


def _describe(
    game: Game, flags: str, home: Entrant, away: Entrant, prints: dict[Entrant, str]
) -> dict[str, Any]:
    options = json.dumps(game.options.to_json(), sort_keys=True)
    # The sources count too: an edit to the physics does not raise the environment's version.
    what = game.environment, source_digest(__name__), options, prints[home], prints[away]
    sides = shlex.join(entrant.source or entrant.name for entrant in (home, away))
    return {
        "key": digest(*what),
        "environment": game.environment,
        "options": options,
        "home": home.name,
        "away": away.name,
        "home_fingerprint": prints[home],
        "away_fingerprint": prints[away],
        "replay": f"indoor-soccer play {sides} {flags} --watch --game-seed ",
    }


def _parcel(entrant: Entrant, as_it_is: bool) -> Any:
    """Pickle a policy, so that every job starts from a copy in the same state."""
    if as_it_is:
        return entrant.policy
    try:
        return cloudpickle.dumps(portable(entrant.policy))
    except Exception as error:
        raise ValueError(f"{entrant.name} cannot be copied to the workers: {error}") from error


def _play(game: Game, home: Any, away: Any, seeds: Array, sources: str, folder: str) -> Results:
    if sources != source_digest(__name__):
        raise ValueError("a worker has another version of indoor-soccer-env; install the same one")
    sides = []
    for number, side in enumerate((home, away)):
        if isinstance(side, bytes):
            sys.path += [] if folder in sys.path else [folder]  # For a user's module:object
            side = cloudpickle.loads(side)
            if isinstance(getattr(side, "generator", None), np.random.Generator):
                side.generator = np.random.default_rng([seeds[0], number])
        sides.append(side)
    return game.play(*sides, seeds=seeds, statistics=True, threads=1)
