"""Matches to and from CSV files, as spreadsheets write and read them."""

import csv
import io
from pathlib import Path

import pandas as pd

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath, as_text, atomic_write
from indoor_soccer_env.evaluation.features import is_identifier

MAX_BYTES = 2**31
_NAMES = ("home", "away", "setting", "home_fingerprint", "away_fingerprint")
_TITLE_LINES = 50
_NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:\{}\d{{3}})+(?:\{}\d+)?"
_EMPTY = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")


def save_csv(matches: pd.DataFrame, path: StrPath) -> None:
    """Write matches. An apostrophe keeps a name like ``=1+1`` or ``007`` as text."""
    names = {name: matches[name].map(as_text) for name in _NAMES if name in matches}
    with atomic_write(path) as file:
        matches.assign(**names).to_csv(file, index=False, encoding="utf-8-sig")


def read_matches(
    path: StrPath,
    home_goals: str = "home_goals",
    away_goals: str = "away_goals",
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a CSV file with a row for each match, for ``find_outliers``.

    The header is the first line that has both score columns, in any letter case, between commas,
    semicolons or tabs. Column names come back in lower case.

    Args:
        decimal: "." or ",", for a file whose numbers could be read both ways.
    """
    checks.one_of("decimal", decimal, (None, ".", ","))
    checks.whole(f"the bytes of {path}", Path(path).stat().st_size, 0, MAX_BYTES)
    try:
        text = Path(path).read_text("utf-8-sig")
        line, separator = _header(text, {home_goals.strip().lower(), away_goals.strip().lower()})
        plain = {"header": None, "dtype": str, "na_filter": False, "skip_blank_lines": False}
        cells = pd.read_csv(io.StringIO(text), sep=separator, skiprows=line, **plain)
        cells = cells.set_axis(cells.index + line + 1).apply(lambda column: column.str.strip())
        return _table(cells.loc[(cells != "").any(axis=1), (cells != "").any()], separator, decimal)
    except UnicodeDecodeError as error:
        raise ValueError(f'{path} is not UTF-8 text; save it as "CSV UTF-8" ({error})') from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {str(error).strip()}") from None


def _header(text: str, wanted: set[str]) -> tuple[int, str]:
    lines = text.split("\n", _TITLE_LINES)[:_TITLE_LINES]
    for number, line in enumerate(lines):
        for separator in ",;\t":
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if wanted <= {name.strip().lower() for name in names}:
                return number, separator
    raise ValueError(
        f"no line has the score columns {' and '.join(sorted(wanted))} between commas, semicolons "
        f"or tabs; name them with --home-goals and --away-goals. It starts with {text[:200]!r}"
    )


def _table(cells: pd.DataFrame, separator: str, decimal: str | None) -> pd.DataFrame:
    """Turn cells, indexed by their lines, into numbers and names."""
    names = [name.lower() or f"unnamed: {place}" for place, name in cells.iloc[0].items()]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two columns are named {twice[0]!r}")
    table, numbers = cells.iloc[1:].set_axis(names, axis=1), {}
    for name, column in table.items():
        filled = column[~column.str.lower().isin(_EMPTY)].str.replace("−", "-").str.rstrip("% ")
        is_number = filled.str.fullmatch(_NUMBER)
        is_label = name in _NAMES or name.endswith("_goal_times")
        if is_label or is_number.mean() < 0.5 or (is_identifier(name) and not is_number.all()):
            table[name] = column.str.removeprefix("'")
        elif not is_number.all():
            raise ValueError(f"{_first(filled[~is_number], name)}, which is not a number")
        else:
            numbers[name] = filled
    point = decimal or _decimal_mark(numbers, separator)
    other = "," if point == "." else "."
    for name, filled in numbers.items():
        grouped = filled.str.fullmatch(_GROUPED.format(other, point))
        plain = filled.mask(grouped, filled.str.replace(other, "")).str.replace(point, ".")
        values = pd.to_numeric(plain, errors="coerce")
        if (wrong := values.isna() | (filled.str.contains(other, regex=False) & ~grouped)).any():
            raise ValueError(f"{_first(filled[wrong], name)}, but the decimal mark is {point!r}")
        table[name] = values
    _refuse_totals(table[[name for name in numbers if not is_identifier(name)]])
    return table.reset_index(drop=True).copy()


def _refuse_totals(numbers: pd.DataFrame) -> None:
    """A spreadsheet's closing row of sums would pass for the strangest match."""
    if len(numbers) > 5:
        last, rest = numbers.iloc[-1].dropna(), numbers.iloc[:-1]
        gaps = (last - rest[last.index].sum()).abs()
        is_beyond_all = (last > rest[last.index].max()).sum() > 1
        if is_beyond_all and (gaps <= 0.001 * last.abs()).all():
            raise ValueError(f"line {numbers.index[-1]} is the total of the others; delete it")


def _decimal_mark(numbers: dict[str, pd.Series], separator: str) -> str:
    """Return the mark of a number that can be read only one way."""
    doubtful = []
    for mark, other in [(",", "."), (".", ",")]:
        for name, filled in numbers.items():
            marked = filled[filled.str.contains(mark, regex=False)]
            if not marked.str.fullmatch(_GROUPED.format(mark, other)).all():
                return mark
            if len(marked) and (mark, separator) != (".", ","):
                doubtful.append(_first(marked, name))
    if doubtful:
        raise ValueError(
            f"{doubtful[0]}, which may be a fraction or thousands; say which mark is the decimal "
            "one with --decimal"
        )
    return "."


def _first(cells: pd.Series, name: str) -> str:
    return f"line {cells.index[0]} has {cells.iloc[0]!r} under {name}"
