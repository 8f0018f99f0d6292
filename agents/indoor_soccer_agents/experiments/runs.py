"""A training run's test scores, and their CSV files."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from indoor_soccer_agents.loading import load
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.common.tables import read_rows, write_table
from indoor_soccer_env.core.play import play
from indoor_soccer_env.core.spec import game_class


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
        opponents: The names of the policies to test against.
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
        """Play the test games, and return the score against each opponent.

        Args:
            policy: The policy as it is now.
            ticks: The match ticks for which it has trained.
            **options: The game's options, such as ``observation``.
        """
        paused, ticks = time.process_time(), checks.whole("ticks", ticks, 0)
        seconds = round(paused - self._start, 2)
        # play hashes this, so no training game, and no other test, has the same seed.
        series: dict[str, Any] = {"team_size": self.team_size, "games": self.games, "threads": 1}
        series["seed"] = (self.seed + 1) * 10**12 + ticks
        scores, game = [], game_class(options.pop("game", "indoor"))
        for opponent in self.opponents:
            results = play(game, policy, load(opponent, self.team_size), **series | options)
            goals = int(results.home_goals.sum()), int(results.away_goals.sum())
            test = self.method, self.team_size, self.seed, ticks, opponent
            scores.append(Score(*test, len(results), *goals, seconds))
        self.scores += scores
        self._start += time.process_time() - paused
        return scores

    def go_on_from(self, scores: Sequence[Score]) -> None:
        """Take over the tests of an interrupted run, and its CPU time up to the last of them."""
        self.scores = list(scores)
        self._start = time.process_time() - (scores[-1].cpu_seconds if scores else 0.0)

    def save(self, path: StrPath) -> None:
        """Write the scores as CSV."""
        write_scores(path, self.scores)


def write_scores(path: StrPath, scores: Iterable[Score]) -> None:
    """Write scores as CSV, with an apostrophe before any name that a spreadsheet would run."""
    write_table(path, Score._fields, scores)


def read_scores(path: StrPath, decimal: str | None = None) -> list[Score]:
    """Read a CSV file of scores, or all those in a folder, with any given decimal mark."""
    files = [Path(path)]
    if files[0].is_dir():
        files = sorted(file for file in files[0].iterdir() if file.suffix.lower() == ".csv")
    scores = [score for file in files for score in read_rows(file, Score, decimal)]
    if not scores:
        raise ValueError(f"{path} holds no .csv file")
    if empty := [score for score in scores if not score.games]:
        raise ValueError(f"{path}: games must be at least 1, got {empty[0]}")
    return [score._replace(opponent=score.opponent.lower()) for score in scores]
