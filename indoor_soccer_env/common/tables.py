"""CSV files, as people and spreadsheets write and read them."""

import csv
import io
import itertools
import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO, TypeVar

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import MAX_BYTES
from indoor_soccer_env.common.files import StrPath, atomic_write

Row = TypeVar("Row", bound=tuple[Any, ...])
MAX_CELLS = 25_000_000
_TITLE_LINES = 50
_EMPTY = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "null", "none"])
_SPACES = " \xa0\u2009\u202f'\u2019"  # These stand between thousands, whatever the decimal mark.
_THOUSANDS = {".": "," + _SPACES, ",": "." + _SPACES}
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?=\{mark}?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{between}]\d{{3}})+)"
        rf"(?:\{mark}\d*)?(?:[eE][-+]?\d+)?\s*%?"
    )
    for mark, between in _THOUSANDS.items()
}
_FIELDS: dict[type, tuple[str, Callable[[Any], bool]]] = {
    str: ("a name", bool),
    int: ("a whole number", lambda cell: cell >= 0 and cell % 1 == 0),
    float: ("a number", math.isfinite),
}


def write_table(
    path: StrPath,
    headings: Sequence[Any],
    rows: Iterable[Iterable[Any]],
    as_they_are: Collection[Any] = (),
    encoding: str = "utf-8",
) -> None:
    """Write CSV, with an apostrophe before text that a spreadsheet would run or take for a number.

    Args:
        path: The file, which is replaced in one piece, unless ``read_table`` would refuse its size.
        headings: The columns' names.
        rows: Their values. None is an empty cell.
        as_they_are: The columns whose text is known to be harmless.
        encoding: With "utf-8-sig", Excel recognises UTF-8.
    """
    is_known = [name in as_they_are for name in headings]
    with atomic_write(path) as file:
        writer = csv.writer(text := io.TextIOWrapper(file, encoding, newline=""))
        writer.writerow(map(_guarded, headings))
        for count, row in enumerate(rows, 1):
            if count * len(headings) > MAX_CELLS:
                raise ValueError(f"{path} would have more cells than the limit of {MAX_CELLS:,}")
            cells = zip(row, is_known, strict=True)
            writer.writerow([cell if known else _guarded(cell) for cell, known in cells])
        checks.whole(f"the bytes of {path}", text.detach().tell(), 0, MAX_BYTES)


def _guarded(cell: Any) -> Any:
    if not isinstance(cell, str) or not cell:
        return cell
    return cell if cell[0].isalpha() and cell.upper() not in ("TRUE", "FALSE") else f"'{cell}"


def read_table(
    path: StrPath,
    required: Collection[str],
    is_text: Callable[[str], bool],
    decimal: str | None = None,
) -> tuple[list[int], dict[str, list[Any]]]:
    """Read a UTF-8 file with commas, semicolons or tabs between its cells.

    Args:
        path: The file.
        required: Names in lower case. The header is the first line that has them all.
        is_text: Tells by its name that a column is text. Any other is a column of numbers if
            it is required or holds mostly numbers, and its empty cells become NaN.
        decimal: "." or ",", for a file whose numbers could be read both ways.

    Returns:
        Each row's line in the file, and the columns by their names in lower case.
    """
    checks.one_of("decimal", decimal, (None, *_NUMBER))
    checks.whole(f"the bytes of {path}", Path(path).stat().st_size, 0, MAX_BYTES)
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            separator, lines, columns = _split(file, set(required))
        return lines, _typed(lines, columns, required, is_text, separator, decimal)
    except UnicodeDecodeError as error:
        raise ValueError(f'{path} is not UTF-8 text; save it as "CSV UTF-8" ({error})') from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def read_rows(path: StrPath, kind: type[Row], decimal: str | None = None) -> list[Row]:
    """Read a table as named tuples, whose fields are names, counts and other numbers."""
    fields = kind.__annotations__
    lines, columns = read_table(path, fields, lambda name: fields.get(name, str) is str, decimal)
    if not lines:
        raise ValueError(f"{path} has no scores below its header")
    for name, wanted in fields.items():
        what, fits = _FIELDS[wanted]
        for line, cell in zip(lines, columns[name], strict=True):
            if not fits(cell):
                found = "" if cell != cell else cell
                raise ValueError(f"{path}, line {line}: {name} must be {what}, got {found!r}")
    return list(map(kind, *(map(wanted, columns[name]) for name, wanted in fields.items())))


def _split(file: TextIO, required: set[str]) -> tuple[str, list[int], dict[str, list[str]]]:
    """Return the separator, the rows' lines, and the columns as text."""
    start = list(itertools.islice(file, _TITLE_LINES))
    for (above, line), separator in itertools.product(enumerate(start), ",;\t"):  # noqa: B007
        header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        names = [name.strip().removeprefix("'").lower() for name in header]
        names = [joined if (joined := "_".join(n.split())) in required else n for n in names]
        if required <= set(names):
            break
    else:
        raise ValueError(
            f"no line has the columns {', '.join(sorted(required))} between commas, semicolons or "
            f"tabs. It starts with {''.join(start)[:200]!r}"
        )
    below = itertools.chain(start[above + 1 :], file)
    reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=True)
    width, lines, cells = len(names), [], []
    for row in reader:
        if row == header or not "".join(row).strip():
            continue
        lines.append(above + 1 + reader.line_num)
        if "".join(row[width:]).strip():
            raise ValueError(f"line {lines[-1]} has {len(row)} cells under {width} columns")
        cells += row[:width] + [""] * (width - len(row))
        if len(cells) > MAX_CELLS:
            raise ValueError(f"it has more cells than the limit of {MAX_CELLS:,}")
    columns = {}
    for place, name in enumerate(names):
        column = list(map(str.strip, cells[place::width]))
        if name in columns:
            raise ValueError(f"two columns are named {name!r}")
        if name or any(column):
            columns[name or f"unnamed: {place}"] = column
    return separator, lines, columns


def _typed(
    lines: list[int],
    columns: dict[str, list[str]],
    required: Collection[str],
    is_text: Callable[[str], bool],
    separator: str,
    decimal: str | None,
) -> dict[str, list[Any]]:
    """Turn the columns of numbers into numbers, all with one decimal mark."""

    def first(name: str, cells: set[str]) -> str:
        row = next(row for row, cell in enumerate(columns[name]) if cell in cells)
        return f"line {lines[row]} has {columns[name][row]!r} under {name}"

    # For each column of numbers and each mark, the different cells that the mark can read.
    readable: dict[str, dict[str, set[str]]] = {}
    for name in itertools.filterfalse(is_text, columns):
        filled = {cell for cell in set(columns[name]) if cell.lower() not in _EMPTY}
        by_mark = {mark: set(filter(form.fullmatch, filled)) for mark, form in _NUMBER.items()}
        if not (words := filled - by_mark["."] - by_mark[","]):
            readable[name] = by_mark
        elif name in required or (
            2 * sum(map(words.__contains__, columns[name]))
            <= sum(map(filled.__contains__, columns[name]))
        ):
            raise ValueError(f"{first(name, words)}, which is not a number")
    for mark, other in [(",", "."), (".", ",")]:
        if not decimal and any(found[mark] - found[other] for found in readable.values()):
            decimal = mark
    for name, found in readable.items():
        if decimal and (wrong := (found["."] | found[","]) - found[decimal]):
            raise ValueError(f"{first(name, wrong)}, but the decimal mark is {decimal!r}")
        # Between commas, 1.234 is what every program writes for a fraction.
        marks = {","} if separator == "," else {",", "."}
        if not decimal and (unclear := {cell for cell in found["."] if marks & set(cell)}):
            raise ValueError(
                f"{first(name, unclear)}, which may be a fraction or thousands; say which mark is "
                "the decimal one with --decimal"
            )
    mark = decimal or "."
    plain = str.maketrans(f"−{mark}", "-.", f"%{_THOUSANDS[mark]}")
    table: dict[str, list[Any]] = {}
    for name, column in columns.items():
        if name in readable:
            values = {cell: _number(cell.translate(plain)) for cell in readable[name][mark]}
            table[name] = [values.get(cell, math.nan) for cell in column]
        else:
            table[name] = [cell.removeprefix("'") for cell in column]
    return table


def _number(text: str) -> float:
    return int(text) if len(text) < 20 and text.lstrip("+-").isdecimal() else float(text)
