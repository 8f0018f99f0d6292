"""The cross-table of a set of matches, and Bradley-Terry ratings from it."""

import math

import numpy as np
import pandas as pd
from scipy import special

_ELO = 400 / math.log(10)
_Z = float(special.ndtri(0.975))


def by_entrant(matches: pd.DataFrame) -> pd.DataFrame:
    """Return each match twice, from the side of each entrant."""
    names = ["entrant", "opponent", "goals_for", "goals_against", "seed"]
    views = (
        matches[[own, other, f"{own}_goals", f"{other}_goals", "seed"]].set_axis(names, axis=1)
        for own, other in [("home", "away"), ("away", "home")]
    )
    both = pd.concat(views, ignore_index=True)
    return both.assign(margin=both["goals_for"] - both["goals_against"])


def cross_table(matches: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each entrant and opponent, with a 95% interval of the goal difference."""
    games, pair = by_entrant(matches), ["entrant", "opponent"]
    margin = games["margin"]
    games = games.assign(wins=margin > 0, draws=margin == 0, losses=margin < 0)
    table = games.groupby(pair, sort=False).agg(
        games=("seed", "size"),
        **{name: (name, "sum") for name in ("wins", "draws", "losses")},
        **{name: (name, "mean") for name in ("goals_for", "goals_against", "margin")},
    )
    # The two games of a seed share their random numbers, so they count as one sample.
    samples = games.groupby([*pair, "seed"], sort=False)["margin"].mean().groupby(pair)
    reach = (samples.sem() * special.stdtrit(samples.size() - 1, 0.975)).fillna(math.inf)
    return table.assign(low=table["margin"] - reach, high=table["margin"] + reach).reset_index()


def ratings(table: pd.DataFrame, anchor: str) -> pd.DataFrame:
    """Fit Bradley and Terry's model (1952) to a cross-table, on the Elo scale, best first.

    A draw is half a win. Each pairing gets one more draw than it had, which keeps the ratings
    finite when one side wins everything. The anchor has 0.
    """
    names = pd.Index(table["entrant"].unique(), name="entrant")
    cells = names.get_indexer(table["entrant"]), names.get_indexer(table["opponent"])
    points = np.zeros((len(names), len(names)))
    points[cells] = table["wins"] + (table["draws"] + 1) / 2
    games, free, strength = points + points.T, names != anchor, np.zeros(len(names))
    for _ in range(500):  # Newton's method, with short steps while it is far off
        chance = special.expit(strength[:, None] - strength)
        weights = games * chance * chance.T
        information = (np.diag(weights.sum(axis=1)) - weights)[np.ix_(free, free)]
        step = np.linalg.solve(information, (points - games * chance).sum(axis=1)[free])
        strength[free] += step / max(1.0, abs(step).max())
        if abs(step).max() < 1e-9:
            break
    reach = np.zeros(len(names))
    reach[free] = _Z * np.sqrt(np.diag(np.linalg.inv(information)))
    found = {"rating": strength, "low": strength - reach, "high": strength + reach}
    return (_ELO * pd.DataFrame(found, names)).sort_values("rating", ascending=False, kind="stable")
