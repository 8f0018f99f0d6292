"""The runs of the paper's experiment and of the benchmark, on many cores and resumably."""

import functools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from indoor_soccer_agents.experiments.runs import Run, Score
from indoor_soccer_agents.learners.learner import Learner
from indoor_soccer_agents.learners.pipe.learner import PIPE
from indoor_soccer_agents.learners.tdq.learner import TDQ
from indoor_soccer_agents.learners.team_ppo.learner import TeamPPO
from indoor_soccer_env.common.files import atomic_write
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.common.tables import Row, read_rows, write_table
from indoor_soccer_env.common.workers import run_all
from indoor_soccer_env.core.spec import game_class

LEARNERS: dict[str, type[Learner]] = {"pipe": PIPE, "tdq": TDQ}
GAME_TICKS = 5000
_LONGER = (1, 1.25, 1.5, 2, 3, 4)  # TeamPPO is also tested at these multiples of the budget.
DATA = Path(__file__).with_name("data")
"""The scores of this project's own runs of both protocols."""


class Protocol(NamedTuple):
    """What makes runs comparable: their budgets and their tests."""

    games: int = 3300
    """Training games of PIPE and TD-Q."""
    test_every: int = 100
    """Training games between their tests."""
    ticks: int = 0
    """Match ticks for the SB3 baselines; TeamPPO goes on to four times as many. All methods are
    also tested at each tenth of it."""
    opponents: tuple[str, ...] = ("bro",)
    test_games: int = 20
    game: str = "indoor"


class Job(NamedTuple):
    """One run."""

    method: str
    team_size: int
    seed: int

    def path(self, folder: Path) -> Path:
        """Return where its scores are kept."""
        return folder / f"{self.method}-{self.team_size}v{self.team_size}-seed{self.seed}.csv"


PAPER = Protocol(game="indoor-v0")
BENCHMARK = Protocol(test_every=300, ticks=1_000_000, opponents=("bro", "chaser"))


def learn_and_test(learner: Learner, run: Run, tests: Sequence[int]) -> None:
    """Train a learner, testing it when it has played each of these numbers of games."""
    for games in tests:
        learner.learn(games - learner.games, progress=False)
        run.test(learner, games * GAME_TICKS, rules=learner.options.keywords()["rules"])


def learn_and_test_ticks(team: TeamPPO, run: Run, tests: Sequence[int]) -> Iterator[list[Score]]:
    """Train a TeamPPO, and give the scores of a test after each of these numbers of ticks."""
    for ticks in tests:
        yield run.test(team.learn(ticks - team.asked, progress=False), ticks)


def run_job(protocol: Protocol, job: Job) -> list[Score]:
    """Train and test one run."""
    new_run = functools.partial(Run, *job, protocol.opponents, protocol.test_games)
    tenth = max(1, protocol.ticks // 10)
    if job.method in LEARNERS:
        make: Any = LEARNERS[job.method]
        settings = {"total_games": protocol.games} if make is TDQ else {}
        settings["rules"] = game_class(protocol.game).of().keywords()["rules"]
        make().learn(1, progress=False)  # Compiles before the run's clock starts.
        early = {ticks // GAME_TICKS for ticks in range(0, protocol.ticks + 1, tenth)}
        tests = {*early, *range(0, protocol.games, protocol.test_every), protocol.games}
        run = new_run()
        learner = make(job.team_size, job.seed, **settings)
        learn_and_test(learner, run, sorted(games for games in tests if games <= protocol.games))
    elif job.method == "team-ppo":
        TeamPPO().learn(1, progress=False)  # Compiles before the run's clock starts.
        tests = {*range(0, protocol.ticks, tenth), *(int(protocol.ticks * n) for n in _LONGER)}
        run = new_run()
        list(learn_and_test_ticks(TeamPPO(job.team_size, job.seed), run, sorted(tests)))
    else:
        from indoor_soccer_agents.baselines.training import train

        train(job.method, 1, progress=False)  # Compiles and imports before the clock starts.
        run = new_run()
        game = {"team_size": job.team_size, "seed": job.seed, "progress": False}
        train(job.method, protocol.ticks, run=run, test_every=tenth, **game)  # type: ignore[arg-type]
    return run.scores


def run_jobs(
    protocol: Protocol, jobs: Sequence[Job], folder: Path, cores: int | None, scheduler: str | None
) -> list[Score]:
    """Carry out the jobs that have no file in ``folder`` yet, and return all the jobs' scores."""
    calls = {job.path(folder): functools.partial(run_job, protocol, job) for job in jobs}
    record = {"environment": game_class(protocol.game).environment, **protocol._asdict()}
    del record["game"]
    # The longest first, so that no core is left with one at the end.
    order = [job.path(folder) for job in sorted(jobs, key=lambda job: -job.team_size)]
    return run_missing(folder, record, calls, Score, cores, scheduler, order)


def run_missing(
    folder: Path,
    protocol: dict[str, Any],
    calls: Mapping[Path, Callable[[], list[Row]]],
    kind: type[Row],
    cores: int | None,
    scheduler: str | None,
    order: Sequence[Path] = (),
) -> list[Row]:
    """Make the calls whose files do not exist, and return the rows of all the files.

    Args:
        folder: Where the files are. It must hold no runs of another protocol.
        protocol: What all its runs have in common.
        calls: For each file, the function that gives its rows.
        kind: The named tuple of a row.
        cores: How many local cores to use; all by default.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        order: The files in the order in which to make them, if not that of ``calls``.
    """
    record, text = folder / "protocol.json", json.dumps(protocol)
    if not record.exists():
        if stray := next(folder.glob("*-seed*.csv"), None):
            raise ValueError(f"{stray} was not written by reproduce; choose another folder")
        with atomic_write(record) as file:
            file.write(text.encode())
    elif (found := record.read_text(errors="replace")) != text:
        raise ValueError(f"{folder} holds runs of {found:.300}, not {text}; choose another folder")
    try:
        rows = {path: read_rows(path, kind) for path in calls if path.exists()}
    except ValueError as error:
        raise ValueError(f"{error}; delete the file to run it again") from None
    missing = [path for path in order or calls if path not in rows]
    with progress_bar(len(missing), "run", True) as done:
        for number, result in run_all([calls[path] for path in missing], cores, scheduler):
            write_table(missing[number], list(kind.__annotations__), result)
            rows[missing[number]] = result
            done(1)
    return [row for path in calls for row in rows[path]]
