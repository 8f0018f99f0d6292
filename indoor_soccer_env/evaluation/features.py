"""Which columns of a table describe a match, and how far each value is from the usual."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from indoor_soccer_env.jit import Array

_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(ids?|seeds?|index|idx|number|no|nr|uuid|timestamp)\.?$|^(id|seed)[\W_]"
    r"|^(game|match|series|run|row|#|unnamed: \d+)$)|[a-z](Id|ID|Seed)$"
)
SIDE = re.compile(r"(?<![a-z])(home|away)(?![a-z])", re.IGNORECASE)
_MOMENT = re.compile(r"(.+)_(mean|median|var|std|skew|kurtosis)")
_TIMING = " (timing)"
_LEAST_SPREAD = {"standstill": 0.02}  # It is mostly 0, and one short spell is 2% of a game.
_FEWEST_EVENTS = {"mean": 1, "median": 1, "var": 2, "std": 2, "skew": 3, "kurtosis": 4}


def is_identifier(name: Any) -> bool:
    """Tell whether a column's name says that it only labels the match."""
    return bool(_IDENTIFIER.search(str(name)))


def other_side(name: str) -> str:
    """Return the name of a column's counterpart, such as ``away_shots`` for ``home_shots``."""
    swaps = {"home": "away", "Home": "Away", "HOME": "AWAY"}
    swaps |= {away: home for home, away in swaps.items()}
    return SIDE.sub(lambda found: swaps.get(found[0], found[0]), name)


def parts_of(name: str) -> tuple[str, str]:
    """Split a column's name into its side, which may be empty, and its statistic."""
    side, _, statistic = name.partition("_")
    return (side, statistic) if side in ("home", "away") else ("", name)


def pairing_of(options: Mapping[str, Any], home: str, away: str) -> str:
    """Name a pairing. Its two legs share the name, unless the game treats the sides differently."""
    is_even = len(set(options["team_size"])) == 1 and not options.get("scenario")
    return " v ".join(sorted([home, away]) if is_even else [home, away])


def is_timing(name: str) -> bool:
    """Tell whether a feature says when a few events fell, which is mostly chance."""
    return name.endswith(_TIMING)


def features_of(
    table: pd.DataFrame, score_columns: list[str], by: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the scores and the features as floats, with NaN for what is missing."""
    if table.columns.has_duplicates:
        raise ValueError(f"two columns are named {table.columns[table.columns.duplicated()][0]!r}")
    scores = table[score_columns].apply(pd.to_numeric, errors="coerce").astype(float)
    for name in score_columns:
        wrong = table[name].notna() & ~scores[name].between(0, np.inf, "left")
        if wrong.any() or table[name].isna().all():
            value = table[name][wrong].tolist()[0] if wrong.any() else "only empty cells"
            raise ValueError(f"{name} must hold numbers of goals, got {value!r}")
    found = {}
    for name, column in table.drop(columns=[*score_columns, *by]).infer_objects().items():
        if str(name).endswith("_goal_times"):
            ticks = [np.array(str(cell).split(), float) for cell in column.fillna("")]
            found[f"{name}{_TIMING}"] = [
                one.sum() / len(one) if len(one) else None for one in ticks
            ]
        elif pd.api.types.is_numeric_dtype(column) and not is_identifier(name):
            values = column.astype(float).replace([np.inf, -np.inf], np.nan)
            moment = _MOMENT.fullmatch(str(name))
            if moment and (events := f"{moment[1]}_count") in table:
                # With too few events, such a column holds a placeholder.
                found[f"{name}{_TIMING}"] = values.where(table[events] >= _FEWEST_EVENTS[moment[2]])
            elif not _looks_like_labels(values):
                found[str(name)] = values
    return scores, pd.DataFrame(found, table.index, dtype=float)


def _looks_like_labels(values: pd.Series) -> bool:
    """Tell a running number or a hash from a count."""
    if len(values) < 30 or not (values.is_unique and (values % 1 == 0).all()):
        return False
    return bool(values.sort_values().diff().median() == 1 or values.abs().median() > 1e7)


def deviations(table: pd.DataFrame) -> Array:
    """Return how many standard deviations each value is from its column's usual one.

    Small counts get the deviance residual of a quasi-Poisson model, so that one red card in a
    thousand matches is 3.4 deviations and not 32. Empty cells get 0.
    """
    found = np.zeros(table.shape)
    for number, column in enumerate(table.to_numpy().T):
        known = ~np.isnan(column)
        values = column[known]
        if not len(values) or values.min() == values.max():
            continue
        mean = values.mean()
        if mean < 50 and values.min() >= 0 and not (values % 1).any():
            deviance = 2 * special.kl_div(values, mean) / np.clip(values.var() / mean, 0.05, None)
            found[known, number] = np.sign(values - mean) * np.sqrt(deviance.clip(0))
        else:
            low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
            # A few faulty matches must not widen the spread that they are measured by.
            spread = max((high - low) / 1.349, values.std() / 4)
            spread = max(spread, _LEAST_SPREAD.get(table.columns[number], 0))
            found[known, number] = (values - median) / spread
    return found
