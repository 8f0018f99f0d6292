"""``indoor-soccer train team-ppo``."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tqdm import tqdm

from indoor_soccer_agents.experiments.runs import Run, Score, read_scores
from indoor_soccer_agents.learners.team_ppo.learner import TeamPPO

_CHECKPOINT_SECONDS = 30


def train(
    team: TeamPPO,
    ticks: int,
    out: Path,
    run: Run,
    command: Callable[[int], str],
    opponents: Sequence[str],
) -> None:
    """Train up to so many ticks in all, and keep a checkpoint and the tests' CSV up to date.

    Args:
        team: A new learner, or one from the checkpoint.
        ticks: The whole budget. The team is tested at each tenth of it.
        out: The checkpoint's file.
        run: Plays the tests.
        command: Gives the command line that trains for so many ticks.
        opponents: Their names. A checkpoint holds only those of built-in policies.
    """
    tests, saved = out.with_suffix(".csv"), time.monotonic()
    own = {"game": team.options.kind, "end_on_goal": None, "max_cycles": None}
    options = team.options.keywords() | own  # The tests are whole games.
    if team.ticks and tests.exists():
        run.go_on_from([score for score in read_scores(tests) if score.ticks <= team.asked])
    marks = {ticks * tenth // 10 for tenth in range(11)} - {score.ticks for score in run.scores}
    waiting = sorted(mark for mark in marks if mark >= team.asked)

    def checkpoint(team: TeamPPO) -> None:
        nonlocal saved
        is_due = time.monotonic() - saved > _CHECKPOINT_SECONDS
        while waiting and waiting[0] <= team.asked:
            tqdm.write(progress_line(run.test(team, waiting.pop(0), **options)), sys.stderr)
            is_due = team.ticks > 0
        if is_due:
            run.save(tests)
            team.command, saved = command(team.asked), time.monotonic()
            team.save(out)

    checkpoint(team)
    team.learn(max(0, ticks - team.asked), opponent=opponents, callback=checkpoint)
    checkpoint(team)  # If an earlier update had already played these ticks, there was no call.


def progress_line(scores: Sequence[Score]) -> str:
    """Describe one test."""
    results = (f"{one.goals_for:4} : {one.goals_against:<4} {one.opponent}" for one in scores)
    return f"{scores[0].ticks:13,} ticks {scores[0].cpu_seconds:7.1f} s  {'  '.join(results)}"
