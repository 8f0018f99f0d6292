"""Matches to and from CSV files."""

import itertools

import pandas as pd

from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.common.tables import read_table, write_table
from indoor_soccer_env.evaluation.features import is_identifier

_NAMES = ("home", "away", "setting", "pairing", "home_fingerprint", "away_fingerprint", "replay")
_TIMES = r"(?:\d[\d ./:-]*)?"


def save_csv(matches: pd.DataFrame, path: StrPath) -> None:
    """Write matches. An apostrophe keeps a name like ``=1+1`` or ``007`` as text."""
    dates_and_ticks = [
        name
        for name, column in matches.select_dtypes(exclude="number").items()
        if name not in _NAMES and column.dropna().map(str).astype(str).str.fullmatch(_TIMES).all()
    ]
    rows = (
        [None if cell is pd.NA or cell != cell else cell for cell in row]
        for row in matches.itertuples(index=False, name=None)
    )
    write_table(path, list(matches), rows, dates_and_ticks, "utf-8-sig")


def read_matches(
    path: StrPath,
    home_goals: str = "home_goals",
    away_goals: str = "away_goals",
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a CSV file with a row for each match, for ``find_outliers``.

    Args:
        path: The file. Its header is the first line that has both score columns, in any letter
            case, between commas, semicolons or tabs.
        home_goals: The column of one side's goals.
        away_goals: The column of the other side's goals.
        decimal: "." or ",", for a file whose numbers could be read both ways.

    Returns:
        The matches, with the columns' names in lower case.
    """
    scores = [name.strip().lower() for name in (home_goals, away_goals)]

    def is_text(name: str) -> bool:
        is_times = name.endswith(("_goal_times", " goal times"))
        return (name in _NAMES or is_times or is_identifier(name)) and name not in scores

    lines, columns = read_table(path, scores, is_text, decimal)
    # A row without any number is no match, but units, a footnote or a fixture yet to be played.
    kept = pd.DataFrame(columns).select_dtypes("number").notna().any(axis=1).tolist()
    columns = {name: list(itertools.compress(column, kept)) for name, column in columns.items()}
    matches, lines = pd.DataFrame(columns), list(itertools.compress(lines, kept))
    if _ends_in_totals(matches.select_dtypes("number")):
        raise ValueError(f"{path}: line {lines[-1]} is the total of the others; delete it")
    for name in filter(is_identifier, columns):
        if all(str(cell).isdecimal() for cell in columns[name]):
            matches[name] = list(map(int, columns[name]))
    return matches


def _ends_in_totals(numbers: pd.DataFrame) -> bool:
    """A spreadsheet's closing row of sums would pass for the strangest match."""
    if len(numbers) <= 5:
        return False
    last, rest = numbers.iloc[-1].dropna(), numbers.iloc[:-1]
    gaps = (last - rest[last.index].sum()).abs()
    return bool((last > rest[last.index].max()).sum() > 1 and (gaps <= 0.001 * last.abs()).all())
