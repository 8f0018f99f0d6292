"""Results in SQLite, keyed by what was played."""

import contextlib
import datetime
import functools
import json
import marshal
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd

from indoor_soccer_env.common.archive import BadFileError
from indoor_soccer_env.common.files import StrPath, file_digest
from indoor_soccer_env.core.results import Results
from indoor_soccer_env.core.statistics import STATISTICS
from indoor_soccer_env.evaluation.entrants import digest
from indoor_soccer_env.evaluation.features import pairing_of
from indoor_soccer_env.kernels.cache import source_digest

FORMAT = 2
_APPLICATION = int.from_bytes(b"Socc")
_COMMIT_SECONDS = 0.5
_TIMES = ("home_goal_times", "away_goal_times")
_COLUMNS = ("seed", "home_goals", "away_goals", *STATISTICS[:-1], *_TIMES, STATISTICS[-1])
_SINCE_2 = {"series": "files", "games": "standstill"}
"""The columns that format 1 lacks. Each is the last of its table."""
_SERIES = ("key", "environment", "options", "home", "away", "home_fingerprint", "away_fingerprint")
_HISTORY = ("time", "commit", "environment", "setting", "candidate", "baseline", "opponents")
_HISTORY_NUMBERS = ("games", "candidate_margin", "baseline_margin", "difference", "low", "high")
_TABLES = {
    "series": ("series", *_SERIES, "replay", "files"),
    "games": ("series", *_COLUMNS),
    "history": (*_HISTORY, *_HISTORY_NUMBERS, "verdict"),
}
"""Each row also has a checksum of these columns, unless it was written in format 1."""
_KEYS = {"series": ", UNIQUE (series), UNIQUE (key)", "games": ", PRIMARY KEY (series, seed)"}


def series_key(series: Mapping[str, Any]) -> str:
    """Hash all that decides a series' games, as this release would play them."""
    names = "environment", "options", "home_fingerprint", "away_fingerprint"
    # The sources count too: an edit to the physics does not raise the environment's version.
    return digest(source_digest(__name__), *(series[name] for name in names))


def with_seeds(commands: pd.Series, seeds: pd.Series) -> pd.Series:
    """Complete each replay command with its game's seed. An empty one stays empty."""
    return (commands.astype(str) + seeds.astype(str)).where(commands != "", "")


class Store:
    """A file of results, which several runs may share. Use it in a ``with`` block.

    Args:
        path: Made if it does not exist. None keeps the results in memory.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = path
        self._rows: list[tuple[Any, ...]] = []
        self._written = time.monotonic()
        if path is not None:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        with self._faults():
            where = ":memory:" if path is None else Path(path).resolve()
            self._db = sqlite3.connect(where, timeout=120, isolation_level=None)
        try:
            self._open()
        except BaseException:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.closing(self._db):
            self.commit()

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(f"{self.path}: {error}") from error
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise BadFileError(f"{self.path} is damaged or holds no results: {error}") from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._faults(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if self._one("PRAGMA user_version") == 1:
                for table, column in _SINCE_2.items():
                    self._db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
                for table in _TABLES:
                    self._db.execute(f"ALTER TABLE {table} ADD COLUMN checksum")
                self._db.execute(f"PRAGMA user_version = {FORMAT}")
            yield self._db

    def _one(self, query: str) -> Any:
        return self._db.execute(query).fetchone()[0]

    def _open(self) -> None:
        with self._faults():
            if not self._one("SELECT count(*) FROM sqlite_master"):
                self._create()
            if self._one("PRAGMA application_id") != _APPLICATION:
                raise BadFileError(f"{self.path} is another program's database")
            if (found := self._one("PRAGMA user_version")) not in range(1, FORMAT + 1):
                raise BadFileError(
                    f"{self.path} has format {found}, and this release reads formats up to "
                    f"{FORMAT}; upgrade indoor-soccer-env"
                )
            with self._db:  # The read lock keeps other runs from growing the file meanwhile.
                self._db.execute("BEGIN")
                if (fault := self._one("PRAGMA integrity_check(1)")) != "ok":
                    raise sqlite3.DatabaseError(fault.splitlines()[-1])
                # SQLite reads the missing end of a page as zeros.
                size = self._one("PRAGMA page_count") * self._one("PRAGMA page_size")
                is_whole = self.path is None or Path(self.path).stat().st_size >= size
                if not is_whole and self._one("PRAGMA journal_mode") != "wal":
                    raise sqlite3.DatabaseError("its end is cut off")

    def _create(self) -> None:
        with self._writing() as db:
            for table, columns in _TABLES.items():
                parts = f"{_quoted(columns)}, checksum{_KEYS.get(table, '')}"
                db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({parts})")
            db.execute(f"PRAGMA application_id = {_APPLICATION}")
            db.execute(f"PRAGMA user_version = {FORMAT}")

    def _insert(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """Write rows with their checksums, in place of any with the same keys."""
        columns = *_TABLES[table], "checksum"
        self._db.executemany(
            f"REPLACE INTO {table} ({_quoted(columns)}) VALUES (?{', ?' * (len(columns) - 1)})",
            ((*row, _checksum(row)) for row in rows),
        )

    def _read(self, table: str, rest: str = "", *values: Any) -> pd.DataFrame:
        """Return a table's rows, if their checksums hold."""
        with self._faults():
            cursor = self._db.execute(f"SELECT * FROM {table} {rest}", values)
            names, rows = [column[0] for column in cursor.description], cursor.fetchall()
            if not set(_TABLES[table]) - {_SINCE_2.get(table)} <= set(names):
                raise sqlite3.DatabaseError(f"the table {table} lacks a column")
            if names[-1] == "checksum" and any(
                row[-1] not in (None, _checksum(row[:-1])) for row in rows
            ):
                raise sqlite3.DatabaseError(f"a checksum in the table {table} is wrong")
        return pd.DataFrame.from_records(rows, columns=names).reindex(columns=_TABLES[table])

    def enter(self, series: list[dict[str, Any]]) -> list[int]:
        """Return the number of each series, adding new ones. A known one takes the new names."""
        numbers = []
        with self._writing() as db:
            for row in series:
                found = "(SELECT series FROM series WHERE key = :key)"
                query = f"SELECT coalesce({found}, (SELECT max(series) FROM series) + 1, 1)"
                numbers += db.execute(query, row).fetchone()
                values = (row[name] for name in _TABLES["series"][1:])
                self._insert("series", [(numbers[-1], *values)])
        return numbers

    def seeds(self, series: int) -> list[int]:
        """Return the seeds that a series has been played with."""
        with self._faults():
            rows = self._db.execute("SELECT seed FROM games WHERE series = ?", [series])
            return [seed for (seed,) in rows]

    def add(self, series: int, results: Results) -> None:
        """Take games with their statistics. They reach the disk within half a second."""
        columns = results.columns()
        values = (pd.Series(columns[name]).tolist() for name in _COLUMNS)
        self._rows += zip([series] * len(results), *values, strict=True)
        if time.monotonic() > self._written + _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """Write the games that are waiting."""
        if self._rows:
            with self._writing():
                self._insert("games", self._rows)
            self._rows, self._written = [], time.monotonic()

    def games(self, series: int) -> pd.DataFrame:
        """Return a series' games."""
        self.commit()
        return self._read("games", "WHERE series = ?", series).drop(columns="series")

    def matches(self) -> pd.DataFrame:
        """Return every stored game, with who played it.

        ``replay`` has the command that plays the game again. It is empty if that would give
        another game now, because a policy's file or this package has changed.
        """
        self.commit()
        games, series = self._read("games", "ORDER BY series, seed"), self._read("series")
        file_now = functools.cache(file_digest)
        series["replay"] = [
            row["replay"]
            if row["key"] == series_key(row)
            and all(file_now(file) == then for file, then in json.loads(row["files"]).items())
            else ""
            for row in series.to_dict("records")
        ]
        series["pairing"] = [_pairing(row) for row in series.to_dict("records")]
        found = games.merge(series, on="series")
        found["replay"] = with_seeds(found["replay"], found["seed"])
        who = "series", "pairing", "environment", "home_fingerprint", "away_fingerprint", "replay"
        return found[["home", "away", *_COLUMNS, *who]]

    def remember(self, comparison: Mapping[str, Any]) -> None:
        """Add a comparison to the history."""
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        row = {"time": now, **comparison}
        with self._writing():
            self._insert("history", [tuple(row[name] for name in _TABLES["history"])])

    def history(self) -> pd.DataFrame:
        """Return every comparison, oldest first."""
        return self._read("history", "ORDER BY rowid")


def _pairing(series: Mapping[str, Any]) -> str:
    """Tell pairings apart by what played, since names change and recur."""
    prints = series["home_fingerprint"], series["away_fingerprint"]
    teams = pairing_of(json.loads(series["options"]), *prints)
    return f"pairing {digest(series['environment'], series['options'], teams)[:12]}"


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _checksum(row: tuple[Any, ...]) -> int:
    # Up to version 2, marshal's bytes depend on the values alone. It is far quicker than repr.
    return zlib.crc32(marshal.dumps(row, 2))
