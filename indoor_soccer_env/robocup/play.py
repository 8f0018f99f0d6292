"""Whole matches between two teams."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.core.results import Results, results_of, series_seeds
from indoor_soccer_env.core.statistics import new_tallies
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.threads import MAX_THREADS, cores, share
from indoor_soccer_env.robocup.arena import Arena
from indoor_soccer_env.robocup.options import Options
from indoor_soccer_env.robocup.teams import checked_team

_STRETCH = 2000  # Cycles between chances to interrupt
_SIDE_BY_SIDE = 1024  # Matches for one call of a team in Python


def play(
    home: Any,
    away: Any,
    *,
    games: int = 20,
    seed: int | None = 0,
    seeds: Sequence[int] | Array | None = None,
    statistics: bool = False,
    threads: int | None = None,
    deterministic: bool = False,
    progress: bool = False,
    **options: Any,
) -> Results:
    """Play a series of matches, inside compiled code where both teams allow it.

    A side is a ``Team`` or any object with SB3's ``predict``. The options are those of
    ``parallel_env``, and the other arguments and the results are those of the indoor ``play``.
    """
    checked, teams = Options.of(**options), (checked_team(home), checked_team(away))
    if checked.render_mode is not None:
        raise ValueError("play draws nothing; use record(home, away).watch() or .save_gif(path)")
    every = series_seeds(games, seed, seeds)
    threads = cores() if threads is None else checks.whole("threads", threads, 1, MAX_THREADS)
    greedy, counts = (
        checks.flag("deterministic", deterministic),
        checks.flag("statistics", statistics),
    )
    goals, tallies = np.zeros((len(every), 2), np.int64), new_tallies(len(every) * counts)
    log = [np.zeros((0, 3), np.int64)]

    def job(thread: int, start: int, stop: int) -> None:
        arena = Arena(checked, stop - start, teams, greedy)
        matches = arena.batch.matches
        arena.reset(every[start:stop])
        while not arena.over().all():
            before, scored = matches["tick"].sum(), arena.play(_STRETCH)
            if len(where := np.flatnonzero(scored)):
                log.append(
                    np.column_stack([start + where, matches["tick"][where], scored[where] < 0])
                )
            done(matches["tick"].sum() - before)
        goals[start:stop] = matches["goals"]
        if counts:
            tallies[start:stop] = arena.batch.tallies

    with progress_bar(len(every) * checked.max_cycles, "cycle", progress) as done:
        if Arena(checked, 1, teams).is_compiled:
            # Short matches go in groups, so that setting them up costs little.
            size = max(1, 2**17 // (checked.max_cycles * sum(checked.team_size)))
            size = min(size, _SIDE_BY_SIDE, -(-len(every) // threads))
            share(job, len(every), size, min(threads, len(every)))
        else:
            share(job, len(every), _SIDE_BY_SIDE, 1)
    return results_of(every, goals, tallies, log, checked)
