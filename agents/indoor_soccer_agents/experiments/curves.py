"""Scores gathered into learning curves, and statistics over seeds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from indoor_soccer_agents.experiments.runs import Score
from indoor_soccer_env.core.results import PAPER_GAMES
from indoor_soccer_env.jit import Array

Statistic = Callable[[Array], Array]
"""Reduces the last axis, which is the seeds."""


@dataclass(frozen=True, eq=False)
class Curves:
    """All seeds of one method at one size against one opponent. Arrays are (tests, seeds)."""

    ticks: list[int]
    goals_for: Array
    """Per 20 games."""
    goals_against: Array
    cpu_seconds: Array


def curves_of(scores: Iterable[Score]) -> dict[tuple[str, int, str], Curves]:
    """Group scores by method, team size and opponent."""
    groups: dict[tuple[str, int, str], dict[tuple[int, int], Score]] = defaultdict(dict)
    for score in scores:
        group = groups[score.method, score.team_size, score.opponent]
        if group.setdefault((score.ticks, score.seed), score) != score:
            raise ValueError(
                f"{score.method!r} has two scores against {score.opponent} at size "
                f"{score.team_size}, seed {score.seed} and {score.ticks} ticks; "
                "give each method its own name"
            )
    curves = {}
    for key, group in groups.items():
        ticks, seeds = (sorted(set(values)) for values in zip(*group, strict=True))
        if gaps := [(tick, seed) for tick in ticks for seed in seeds if (tick, seed) not in group]:
            raise ValueError(
                f"{key[0]!r} at size {key[1]} has no test against {key[2]} at {gaps[0][0]} ticks "
                f"for seed {gaps[0][1]}; test all of a method's seeds at the same ticks"
            )
        table = np.array([[group[tick, seed][-4:] for seed in seeds] for tick in ticks], float)
        games, scored, conceded, seconds = table.transpose(2, 0, 1)
        curves[key] = Curves(
            ticks, scored * PAPER_GAMES / games, conceded * PAPER_GAMES / games, seconds
        )
    return curves


def mean(values: Array) -> Array:
    """Return the mean over seeds."""
    return values.mean(axis=-1)  # type: ignore[no-any-return]


def interquartile_mean(values: Array) -> Array:
    """Return the mean without the lowest and the highest quarter of the seeds, rounded down."""
    count = values.shape[-1]
    return mean(np.sort(values)[..., count // 4 : count - count // 4])


def interval(values: Array, statistic: Statistic) -> Array:
    """Return the ends of a 95% percentile bootstrap interval over seeds, stacked."""
    count = values.shape[-1]
    resampled = values[..., np.random.default_rng(0).integers(count, size=(4000, count))]
    return np.quantile(statistic(resampled), [0.025, 0.975], axis=-1)
