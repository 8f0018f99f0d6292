"""The scores of a series of games."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from indoor_soccer_env.jit import Array

PAPER_GAMES = 20
"""The 1997 paper reports goals summed over this many games."""


@dataclass(frozen=True, eq=False)
class Results:
    """What ``play`` returns. Each array has one entry per game."""

    home_goals: Array
    away_goals: Array
    seeds: Array
    """Game i is the single environment reset with ``seeds[i]``."""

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
