"""Results in SQLite, keyed by what was played."""

import contextlib
import datetime
import sqlite3
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

from indoor_soccer_env.common.archive import BadFileError
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.results import Results
from indoor_soccer_env.core.statistics import STATISTICS

FORMAT = 1
_APPLICATION = int.from_bytes(b"Socc")
_COMMIT_SECONDS = 0.5
_COLUMNS = ("seed", "home_goals", "away_goals", *STATISTICS, "home_goal_times", "away_goal_times")
_TABLES = (
    """series (series INTEGER PRIMARY KEY, key UNIQUE, environment, options, home, away,
        home_fingerprint, away_fingerprint, replay)""",
    f"games (series, {', '.join(_COLUMNS)}, PRIMARY KEY (series, seed))",
    """history (time, "commit", environment, setting, candidate, baseline, opponents, games,
        candidate_margin, baseline_margin, difference, low, high, verdict)""",
)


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
        except sqlite3.DatabaseError as error:
            raise BadFileError(f"{self.path} is damaged or holds no results: {error}") from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._faults(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def _read(self, query: str, *values: Any) -> pd.DataFrame:
        with self._faults():
            cursor = self._db.execute(query, values)
            names = [column[0] for column in cursor.description]
            return pd.DataFrame.from_records(cursor.fetchall(), columns=names)

    def _open(self) -> None:
        if self._read("SELECT name FROM sqlite_master").empty:
            with self._writing() as db:
                for table in _TABLES:
                    db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
        if self._read("PRAGMA application_id").iat[0, 0] != _APPLICATION:
            raise BadFileError(f"{self.path} is another program's database")
        if (found := self._read("PRAGMA user_version").iat[0, 0]) != FORMAT:
            raise BadFileError(
                f"{self.path} has format {found}, and this release reads format {FORMAT}; "
                "upgrade indoor-soccer-env"
            )

    def enter(self, series: list[dict[str, Any]]) -> list[int]:
        """Return the number of each series, adding new ones. A known one takes the new names."""
        with self._writing() as db:
            for row in series:
                db.execute(
                    f"INSERT INTO series ({', '.join(row)}) VALUES (:{', :'.join(row)}) "
                    "ON CONFLICT (key) DO UPDATE SET home = :home, away = :away, replay = :replay",
                    row,
                )
            query = "SELECT series FROM series WHERE key = :key"
            return [db.execute(query, row).fetchone()[0] for row in series]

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
            with self._writing() as db:
                blanks = ", ?" * len(_COLUMNS)
                db.executemany(f"INSERT OR IGNORE INTO games VALUES (?{blanks})", self._rows)
            self._rows, self._written = [], time.monotonic()

    def games(self, series: int) -> pd.DataFrame:
        """Return a series' games."""
        self.commit()
        return self._read(f"SELECT {', '.join(_COLUMNS)} FROM games WHERE series = ?", series)

    def matches(self) -> pd.DataFrame:
        """Return every stored game, with who played it and the command that replays it."""
        self.commit()
        return self._read(
            f"SELECT home, away, {', '.join(_COLUMNS)}, series, environment, home_fingerprint, "
            "away_fingerprint, replay || seed AS replay FROM games JOIN series USING (series) "
            "ORDER BY series, seed"
        )

    def remember(self, comparison: Mapping[str, Any]) -> None:
        """Add a comparison to the history."""
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        row = {"time": now, **comparison}
        with self._writing() as db:
            names = ", ".join(f'"{name}"' for name in row)
            db.execute(f"INSERT INTO history ({names}) VALUES (:{', :'.join(row)})", row)

    def history(self) -> pd.DataFrame:
        """Return every comparison, oldest first."""
        return self._read("SELECT * FROM history ORDER BY rowid")
