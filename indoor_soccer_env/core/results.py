"""The scores and statistics of a series of games."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.core.statistics import goal_times, statistics_of
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels import rng

if TYPE_CHECKING:
    import pandas as pd

PAPER_GAMES = 20
"""The 1997 paper reports goals summed over this many games."""
MAX_GAMES = 10_000_000


@dataclass(frozen=True, eq=False)
class Results:
    """What ``play`` returns. Each array has one entry per game."""

    home_goals: Array
    away_goals: Array
    seeds: Array
    """Game i is the single environment reset with ``seeds[i]``."""
    statistics: dict[str, Array] = field(default_factory=dict)
    """Shots, passes, possession and more, if ``play`` was asked for them."""
    goal_times: list[tuple[list[int], list[int]]] = field(default_factory=list)
    """With statistics, the ticks of home's goals and those of away's."""

    def __len__(self) -> int:
        return len(self.seeds)

    @property
    def per_20_games(self) -> tuple[float, float]:
        """Home's and away's mean goals in 20 games, the paper's unit."""
        return (
            PAPER_GAMES * float(self.home_goals.mean()),
            PAPER_GAMES * float(self.away_goals.mean()),
        )

    def summary(self) -> dict[str, Any]:
        """Return totals and per-game lists as plain numbers, ready for JSON."""
        margin = self.home_goals - self.away_goals
        return {
            "games": len(self),
            "home_wins": int(np.sum(margin > 0)),
            "draws": int(np.sum(margin == 0)),
            "away_wins": int(np.sum(margin < 0)),
            "per_20_games": list(self.per_20_games),
            "home_goals": self.home_goals.tolist(),
            "away_goals": self.away_goals.tolist(),
            "seeds": self.seeds.tolist(),
        }

    def columns(self) -> dict[str, Any]:
        """Return everything by name. Goal times are text, with a space between two ticks."""
        found: dict[str, Any] = {"seed": self.seeds, "home_goals": self.home_goals}
        found |= {"away_goals": self.away_goals, **self.statistics}
        sides = zip(("home", "away"), zip(*self.goal_times, strict=True), strict=False)
        return found | {
            f"{side}_goal_times": [" ".join(map(str, ticks)) for ticks in times]
            for side, times in sides
        }

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each game, as ``find_outliers`` takes it."""
        with needs_extra("evaluation"):
            import pandas as pd

        return pd.DataFrame(self.columns())


def results_of(
    seeds: Array, goals: Array, tallies: Array, goal_log: list[Array], options: Any
) -> Results:
    """Gather what a series left behind. Without tallies, there are no statistics."""
    home_goals, away_goals = goals.T.astype(np.int64, order="C")
    if not len(tallies):
        return Results(home_goals, away_goals, seeds)
    times = goal_times(np.concatenate(goal_log), len(seeds))
    return Results(
        home_goals,
        away_goals,
        seeds,
        statistics_of(tallies, options.team_size, options.max_cycles),
        times,
    )


def series_seeds(games: int, seed: int | None, seeds: Sequence[int] | Array | None) -> Array:
    """Return each game's seed: the given ones, or else so many hashed from one."""
    if seeds is not None:
        checks.whole("the number of seeds", len(seeds), 1, MAX_GAMES)
        return np.array([checks.whole("a seed", one, 0, 2**63 - 1) for one in seeds], np.int64)
    seed = int(np.random.default_rng().integers(2**63)) if seed is None else seed
    return rng.game_seeds(checks.whole("seed", seed, 0), checks.whole("games", games, 1, MAX_GAMES))


def one_seed(seed: int, game: int, game_seed: int | None) -> int:
    """Return ``game_seed`` if it is given, or else that of game number ``game`` of a series."""
    if game_seed is not None:
        return checks.whole("game_seed", game_seed, 0, 2**63 - 1)
    number = checks.whole("game", game, 0, 2**48)
    return int(rng.game_seeds(checks.whole("seed", seed, 0), 1, number)[0])
