"""Matches whose result or course is far from what was expected (section 3 of the 2023 paper)."""

import numpy as np
import pandas as pd

from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.evaluation.features import deviations, features_of, is_timing
from indoor_soccer_env.jit import Array

MIN_MATCHES = 20
"""Pairings with fewer are judged together or, if that is still too few, among all the matches."""
_BLOCK = 2500  # The local outlier factor takes quadratic time, so larger pairings are split.
_NEIGHBOURS = 35
_TIMING_WEIGHT = 0.25
_PAIRING = ("series", "setting", "home", "away")
_ADDED = ["strangeness", "result_surprise", "course_surprise", "reasons"]


def find_outliers(
    frame: pd.DataFrame,
    home_goals: str = "home_goals",
    away_goals: str = "away_goals",
    *,
    by: list[str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Rank matches by how strange they are for their pairing.

    Args:
        frame: A row for each match, with the score and any other numeric columns. Identifiers,
            seeds, text and constant columns are not features. An empty cell counts as typical.
        home_goals: The column of one side's goals.
        away_goals: The column of the other side's goals.
        by: The columns that tell pairings apart; by default those of ``series``,
            ``setting``, ``home`` and ``away`` that exist.
        seed: Decides the isolation forest's random draws.

    Returns:
        Every row with its index, strangest first, and with ``strangeness``, its two parts
        ``result_surprise`` and ``course_surprise``, and ``reasons`` in words. A surprise of 0
        is the median match, and about one match in twenty exceeds 1.
    """
    table = frame.drop(columns=_ADDED, errors="ignore").reset_index(drop=True)
    by = [name for name in _PAIRING if name in table] if by is None else list(by)
    for name in (home_goals, away_goals, *by):
        if name not in table:
            known = ", ".join(map(str, table.columns))
            raise ValueError(f"there is no column {name!r}; the columns are {known:.400}")
    if len(table) < 3:
        raise ValueError(f"outliers need at least 3 matches, got {len(table)}")
    scores, features = features_of(table, [home_goals, away_goals], by)
    pairing = table.groupby(by, dropna=False).ngroup() if by else pd.Series(0, table.index)
    pairing[pairing.map(pairing.value_counts()) < MIN_MATCHES] = -1
    judged = pd.concat(
        _judge(scores.loc[rows], features.loc[rows], seed)
        for rows in table.groupby(pairing).groups.values()
    )
    if 0 < (rare := pairing == -1).sum() < min(MIN_MATCHES, len(table)):
        # So few cannot tell what is usual, and one alone would always be.
        judged.loc[table.index[rare]] = _judge(scores, features, seed)[rare]
    ranked = table.join(judged).set_axis(frame.index)
    return ranked.sort_values("strangeness", ascending=False, kind="stable")


def _judge(scores: pd.DataFrame, features: pd.DataFrame, seed: int) -> pd.DataFrame:
    features = features.loc[:, features.nunique() > 1]
    home, away = deviations(scores).T
    # Who won by how much counts twice as much as how many goals fell. The constants are the
    # median and the 95th percentile of this distance for independent normal deviations.
    distance = np.sqrt((home - away) ** 2 / 2 + (home + away) ** 2 / 4)
    result, course = (distance - 1.0) / (2.14 - 1.0), np.zeros(len(scores))
    z = deviations(features)
    timing = np.array([is_timing(name) for name in features], bool)
    weights = np.where(timing, _TIMING_WEIGHT, 1.0)
    if z.size and len(z) > 2:
        shuffled = np.random.default_rng(seed).permutation(len(z))
        for block in np.array_split(shuffled, -(-len(z) // _BLOCK)):
            course[block] = _course_surprise(z[block], weights, seed)
    parts = np.hypot(result.clip(0), course.clip(0)) + 0.01 * (result + course), result, course
    columns = *parts, _reasons(scores, result, features, z * weights)
    return pd.DataFrame(dict(zip(_ADDED, columns, strict=True)), scores.index)


def _course_surprise(z: Array, weights: Array, seed: int) -> Array:
    with needs_extra("evaluation"):
        from sklearn.ensemble import IsolationForest
        from sklearn.neighbors import LocalOutlierFactor

    # Columns that say the same, such as both sides' possession, share one column's weight.
    centred = z - z.mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    points = z * weights / np.sqrt(np.maximum(((unit.T @ unit) ** 2).sum(axis=0), 1))
    # Identical matches would have an infinite density.
    if len(np.unique(z, axis=0)) < len(z):
        points += np.random.default_rng(seed).normal(0, 0.1, points.shape)
    factor = LocalOutlierFactor(min(_NEIGHBOURS, max(2, len(z) // 3))).fit(points)
    main = z[:, weights == weights.max()]  # A forest takes no weights.
    forest = IsolationForest(random_state=seed).fit(main)
    signals = np.log(-factor.negative_outlier_factor_), -forest.score_samples(main)
    surprise = _scaled(_scaled(signals[0]) + _scaled(signals[1]))
    # The factor has a long tail, which would otherwise always outweigh the result.
    return np.where(surprise > 1, 1 + np.log(surprise.clip(1)), surprise)


def _scaled(values: Array) -> Array:
    """Put the median at 0, and at 1 the 95th percentile that the quartiles would give.

    The real one could lie among the outliers, such as the matches that end in a deadlock.
    """
    median, quartile = np.quantile(values, [0.5, 0.75])
    return (values - median) / max(3 * (quartile - median), 0.01)  # type: ignore[no-any-return]


def _reasons(scores: pd.DataFrame, result: Array, features: pd.DataFrame, z: Array) -> list[str]:
    usual = "{:.1f}:{:.1f}".format(*scores.mean())
    said = [
        ["the score is missing"]
        if np.isnan(home + away)
        else [f"score {home:g}:{away:g} (usually {usual})"] * bool(surprise > 1)
        for (home, away), surprise in zip(scores.to_numpy().tolist(), result, strict=True)
    ]
    names, values, typical = list(features), features.to_numpy(), features.median().to_numpy()
    oddest = np.argsort(-abs(z), axis=1, kind="stable")[:, :3]
    for row, place in np.argwhere(np.take_along_axis(abs(z), oddest, axis=1) > 2).tolist():
        column = oddest[row, place]
        said[row].append(
            f"{names[column]} {values[row, column]:.4g} (usually {typical[column]:.4g})"
        )
    return ["; ".join(reasons) for reasons in said]
