"""Matches whose result or course is far from what was expected (section 3 of the 2023 paper)."""

import numpy as np
import pandas as pd

from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.evaluation.features import deviations, features_of, is_timing, other_side
from indoor_soccer_env.evaluation.reasons import in_words
from indoor_soccer_env.jit import Array

MIN_MATCHES = 10
"""Pairings with fewer are judged together or, if that is still too few, among all the matches."""
_BLOCK = 2500  # The local outlier factor takes quadratic time, so larger pairings are split.
_NEIGHBOURS = 35
_ODD_SILENCE = 0.05  # A silence longer than usual by this share of a match adds 1 to its surprise.
_TIMING_WEIGHT = 0.25
_ADDED = ["strangeness", "result_surprise", "course_surprise", "reasons", "oddest", "oddest_usual"]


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
        by: The columns that tell pairings apart. By default they are ``setting`` and ``pairing``,
            or else the two names in ``home`` and ``away``, in either order.
        seed: Decides the isolation forest's random draws.

    Returns:
        Every row with its index, strangest first, and with ``strangeness``, its two parts
        ``result_surprise`` and ``course_surprise``, and ``reasons`` in words. A surprise of 0
        is the median match, and about one match in twenty exceeds 1. ``oddest`` is the column
        that stands out most, if any does, and ``oddest_usual`` is its usual value.
    """
    table = frame.drop(columns=_ADDED, errors="ignore").reset_index(drop=True)
    for name in (home_goals, away_goals, *(by or [])):
        if name not in table:
            known = ", ".join(map(str, table.columns))
            raise ValueError(f"there is no column {name!r}; the columns are {known:.400}")
    if len(table) < 3:
        raise ValueError(f"outliers need at least 3 matches, got {len(table)}")
    labels = [name for name in ("home", "away") if name in table] if by is None else list(by)
    scores, features = features_of(table, [home_goals, away_goals], labels)
    teams = pd.DataFrame({side: table.get(side, side) for side in ("home", "away")}, table.index)
    teams = teams.map(str)
    keys = _pairings(table, teams) if by is None else table[list(by)].assign(_all=0)
    pairing = keys.groupby(list(keys), dropna=False).ngroup()
    size = pairing.map(pairing.value_counts())
    is_rare = (size < MIN_MATCHES) & (size < len(table))
    # In a return leg the teams have changed sides. The store tells them apart by fingerprint.
    at_home = table.get("home_fingerprint", teams["home"])
    is_return = (at_home != at_home.groupby(pairing).transform("first")) & ~is_rare & (by is None)

    def judged(rows: pd.Index, swapped: pd.Series) -> pd.DataFrame:
        both = scores.loc[rows].join(features)
        return _judge(both, teams.loc[rows], swapped[rows], seed)

    groups = table.groupby(pairing.mask(is_rare, -1)).groups.values()
    found = pd.concat(judged(rows, is_return) for rows in groups).sort_index()
    if 0 < is_rare.sum() < min(MIN_MATCHES, len(table)):
        # So few cannot tell what is usual, and one alone would always be.
        found.loc[is_rare] = judged(table.index, is_return & False)[is_rare]
    for row in table.index[is_rare]:
        caveat = f"compared with other pairings, since its own has only {size[row]} of the matches"
        found.loc[row, "reasons"] = "; ".join(filter(None, [found.loc[row, "reasons"], caveat]))
    ranked = table.join(found).set_axis(frame.index)
    return ranked.sort_values("strangeness", ascending=False, kind="stable")


def _pairings(table: pd.DataFrame, teams: pd.DataFrame) -> pd.DataFrame:
    """Return columns in which the matches of one pairing are equal."""
    if "pairing" in table:
        return table.filter(["setting", "pairing"])
    # A setting may treat the sides differently, so its legs stay apart.
    names = teams if "setting" in table else np.sort(teams.to_numpy(), axis=1)
    return table.filter(["series", "setting"]).join(pd.DataFrame(names))


def _judge(both: pd.DataFrame, teams: pd.DataFrame, swapped: pd.Series, seed: int) -> pd.DataFrame:
    """Judge matches by their two scores and their features. ``swapped`` marks return legs."""
    names, flip = [str(name) for name in both], swapped.to_numpy()[:, None]
    partners = [other if (other := other_side(name)) in names[2:] else name for name in names[2:]]
    mirror = [1, 0, *map(names.index, partners)]

    def turned(values: Array) -> Array:
        """Put each team in the columns that it has in the first leg, or put it back."""
        return np.where(flip, values[..., mirror], values)

    aligned = pd.DataFrame(turned(both.to_numpy()), columns=names)
    z, typical = deviations(aligned), np.hstack([aligned.mean()[:2], aligned.median()[2:]])
    # Who won by how much counts twice as much as how many goals fell. The constants are the
    # median and the 95th percentile of this distance for independent normal deviations.
    distance = np.sqrt((z[:, 0] - z[:, 1]) ** 2 / 2 + (z[:, 0] + z[:, 1]) ** 2 / 4)
    result, course = (distance - 1.0) / (2.14 - 1.0), np.zeros(len(z))
    weights = np.where(list(map(is_timing, names)), _TIMING_WEIGHT, 1.0)
    varied = np.flatnonzero(aligned.nunique()[2:] > 1) + 2
    if len(varied) and len(z) > 2:
        shuffled = np.random.default_rng(seed).permutation(len(z))
        for block in np.array_split(shuffled, -(-len(z) // _BLOCK)):
            course[block] = _course_surprise(z[np.ix_(block, varied)], weights[varied], seed)
    for column in (place for place, name in enumerate(names) if name.endswith("_longest_silence")):
        # A player who stops sending commands is a fault, however usual all else in the match is.
        course += (aligned.iloc[:, column] - typical[column]).clip(0).fillna(
            0
        ).to_numpy() / _ODD_SILENCE
    strangeness = np.hypot(result.clip(0), course.clip(0)) + 0.01 * (result + course)
    said = _reasons(both, turned(typical), abs(turned(z)) * weights, result > 1, teams)
    columns = strangeness, result, course, *said
    return pd.DataFrame(dict(zip(_ADDED, columns, strict=True)), both.index)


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


def _reasons(
    table: pd.DataFrame, usual: Array, oddness: Array, is_upset: Array, teams: pd.DataFrame
) -> tuple[list[str], list[str], Array]:
    """Return each match's reasons, its oddest column and that column's usual value.

    The first two columns of ``table`` and of the arrays are the score.
    """
    names, values, sides = list(map(str, table)), table.to_numpy(), teams.to_dict("records")
    said = [["the score is missing"] * bool(gap) for gap in np.isnan(values[:, :2]).any(axis=1)]
    for row in np.flatnonzero(is_upset).tolist():
        score = "it ended {:g} : {:g} (usually {:.1f} : {:.1f})"
        said[row] = said[row] or [score.format(*values[row, :2], *usual[row, :2])]
    three = np.argsort(-oddness[:, 2:], axis=1, kind="stable")[:, :3] + 2
    for row, place in np.argwhere(np.take_along_axis(oddness, three, axis=1) > 2).tolist():
        cell = row, three[row, place]
        said[row].append(in_words(names[cell[1]], values[cell], usual[cell], sides[row]))
    oddest, is_odd = oddness.argmax(axis=1), is_upset | (oddness[:, 2:] > 2).any(axis=1)
    return (
        ["; ".join(reasons) for reasons in said],
        np.where(is_odd, np.array(names)[oddest], "").tolist(),
        np.where(is_odd, usual[np.arange(len(usual)), oddest], np.nan),
    )
