"""A training run's test scores, and their CSV files."""

import csv
import io
import math
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import indoor_soccer_env as soccer
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath, as_text, atomic_write


class Score(NamedTuple):
    """One test of one run against one opponent: a row of the CSV files."""

    method: str
    team_size: int
    seed: int
    ticks: int
    """Match ticks of training so far."""
    opponent: str
    games: int
    goals_for: int
    """Summed over the test games."""
    goals_against: int
    cpu_seconds: float
    """Of training so far, without the tests."""


class Run:
    """The learning curve of one method, at one team size, from one seed.

    Make it when training starts, since that starts its CPU clock, and call ``test`` along the way.

    Args:
        method: Its name in tables and figures.
        team_size: Players on each side.
        seed: The training seed. The test games follow from it, and are the same for all methods.
        opponents: The bots to test against.
        games: Test games against each.
    """

    def __init__(
        self,
        method: str,
        team_size: int,
        seed: int,
        opponents: Sequence[str] = ("bro", "chaser"),
        games: int = 20,
    ) -> None:
        self.method, self.opponents, self.games = method, opponents, games
        self.team_size = checks.whole("team_size", team_size, 1, 11)
        self.seed = checks.whole("seed", seed, 0)
        self.scores: list[Score] = []
        self._start = time.process_time()

    def test(self, policy: Any, ticks: int, **options: Any) -> list[Score]:
        """Play the test games of a policy that has trained for ``ticks`` match ticks."""
        paused, ticks = time.process_time(), checks.whole("ticks", ticks, 0)
        seconds = round(paused - self._start, 2)
        # play hashes this, so no training game, and no other test, has the same seed.
        series: dict[str, Any] = {"team_size": self.team_size, "games": self.games, "threads": 1}
        series["seed"] = (self.seed + 1) * 10**12 + ticks
        scores = []
        for opponent in self.opponents:
            results = soccer.play(policy, opponent, **series | options)
            goals = int(results.home_goals.sum()), int(results.away_goals.sum())
            scores.append(
                Score(
                    self.method,
                    self.team_size,
                    self.seed,
                    ticks,
                    opponent,
                    self.games,
                    *goals,
                    seconds,
                )
            )
        self.scores += scores
        self._start += time.process_time() - paused
        return scores

    def save(self, path: StrPath) -> None:
        """Write the scores as CSV."""
        write_scores(path, self.scores)


def write_scores(path: StrPath, scores: Iterable[Score]) -> None:
    """Write scores as CSV, with an apostrophe before any name that a spreadsheet would run."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(Score._fields)
    for score in scores:
        writer.writerow(as_text(v) if isinstance(v, str) else v for v in score)
    with atomic_write(path) as file:
        file.write(text.getvalue().encode())


def read_scores(path: StrPath) -> list[Score]:
    """Read a CSV file of scores, or all those in a folder."""
    if Path(path).is_dir():
        files = sorted(Path(path).glob("*.csv"))
        if not files:
            raise ValueError(f"{path} holds no .csv file")
        return [score for file in files for score in read_scores(file)]
    try:
        reader = csv.reader(io.StringIO(Path(path).read_text("utf-8-sig")))
        rows = [
            (reader.line_num, [cell.strip() for cell in row])
            for row in reader
            if "".join(row).strip()
        ]
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"{path} is not a CSV file in UTF-8: {error}") from None
    header = [name.lower() for name in rows[0][1]] if rows else []
    if any(header.count(name) != 1 for name in Score._fields):
        raise ValueError(
            f"{path} must start with a line that has each of {','.join(Score._fields)} once, "
            f"separated by commas; it starts with {','.join(header)[:120]!r}"
        )
    if len(rows) == 1:
        raise ValueError(f"{path} has no scores below its first line")
    return [_score(header, row, f"{path}, line {line}") for line, row in rows[1:]]


def _score(header: list[str], row: list[str], place: str) -> Score:
    if len(row) < len(header) or any(row[len(header) :]):
        raise ValueError(f"{place}: {len(row)} cells under {len(header)} columns")
    cells = dict(zip(header, row, strict=False))
    values: list[Any] = []
    for name, kind in Score.__annotations__.items():
        cell = cells[name]
        try:
            value = cell.removeprefix("'") if kind is str else float(cell)
        except ValueError:
            value = math.nan
        if isinstance(value, float):
            fits = (name == "games") <= value < math.inf and (kind is float or value.is_integer())
        else:
            fits = bool(value)
        if not fits:
            wanted = {str: "a name", int: "a whole number", float: "a number"}[kind]
            raise ValueError(f"{place}: {name} must be {wanted}, got {cell!r}")
        values.append(
            value.lower() if name == "opponent" and isinstance(value, str) else kind(value)
        )
    return Score(*values)
