"""Figure 2 of the 2023 paper: pure batches against a growing batch."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_agents.experiments.figures import new_grid, save_figure
from indoor_soccer_agents.experiments.protocols import run_missing
from indoor_soccer_agents.robocup.dribble.policy import score_dribbler
from indoor_soccer_env.robocup import Dribble

BATCHES = {
    "pure 200,000": (200_000, 0),
    "growing": (20_000, 100_000),
    "pure 20,000": (20_000, 0),
    "pure 2,000": (2000, 0),
}
"""The first and the final number of states, with the longest run first."""
ITERATIONS, _TESTS, _EPISODES, _PAPERS_BEST = 80, 20, 100, 82.41


class Test(NamedTuple):
    """One test of one run: a row of the CSV files."""

    batch: str
    seed: int
    iteration: int
    distance: float


def run_one(batch: str, seed: int, iterations: int, scale: float) -> list[Test]:
    """Train with the paper's settings, testing on new episodes as it goes."""
    from indoor_soccer_agents.robocup.dribble.fvi import FittedValueIteration, Settings

    sizes = (max(1, round(scale * size)) for size in (*BATCHES[batch], Settings.growth))
    settings = dict(zip(("states", "grow_to", "growth"), sizes, strict=True))
    learner, tests = FittedValueIteration(seed, 1, iterations=iterations, **settings), []
    for iteration in np.unique(np.linspace(0, iterations, _TESTS + 1).round()).astype(int).tolist():
        learner.learn(iteration - learner.iteration, progress=False)
        score = score_dribbler(learner.policy, _EPISODES, seed=(seed + 1) * 10**9 + iteration)
        tests.append(Test(batch, seed, iteration, round(score.distance, 3)))
    return tests


def run_all(
    seeds: Sequence[int], iterations: int, scale: float, folder: Path, *workers: Any
) -> list[Test]:
    """Carry out the runs that have no file in ``folder`` yet, and return all their tests."""
    jobs = {
        folder / f"{batch.replace(',', '').replace(' ', '-')}-seed{seed}.csv": functools.partial(
            run_one, batch, seed, iterations, scale
        )
        for batch in BATCHES
        for seed in seeds
    }
    protocol = {"environment": Dribble.environment, "iterations": iterations, "scale": scale}
    return run_missing(folder, protocol, jobs, Test, *workers)


def _curves(tests: list[Test]) -> dict[str, tuple[list[int], Any]]:
    """Return each batch's iterations, and its distances by seed and test."""
    curves = {}
    for batch in sorted(BATCHES, key=lambda name: BATCHES[name][::-1]):
        own = sorted(test for test in tests if test.batch == batch)
        steps = sorted({test.iteration for test in own})
        curves[batch] = steps, np.reshape([test.distance for test in own], (-1, len(steps)))
    return curves


def table(tests: list[Test]) -> str:
    """Give each seed's last test, and the mean and spread of the last quarter, as Markdown."""
    lines = [
        "| Batch | Last test, each seed | Last quarter: mean | Lowest to highest |",
        "|---" * 4 + "|",
    ]
    for batch, (steps, metres) in _curves(tests).items():
        late, last = metres[:, 3 * len(steps) // 4 :], ", ".join(f"{m:.1f}" for m in metres[:, -1])
        lines.append(
            f"| {batch} | {last} | {late.mean():.1f} | {late.min():.1f} to {late.max():.1f} |"
        )
    return "\n".join(lines) + "\n"


def draw(tests: list[Test], path: Path) -> None:
    """Draw each seed thinly and their mean boldly."""
    figure, grid = new_grid(1, 1)
    figure.set_size_inches(8, 4.5)
    axes = grid[0, 0]
    for number, (batch, (steps, metres)) in enumerate(_curves(tests).items()):
        axes.plot(steps, metres.T, f"C{number}", linewidth=0.6, alpha=0.4)
        axes.plot(steps, metres.mean(axis=0), f"C{number}", linewidth=2.2, label=batch)
    axes.axhline(_PAPERS_BEST, color="0.3", linestyle="--", linewidth=1, label="the paper's best")
    axes.set(xlabel="Iterations", ylabel="Metres in 100 cycles")
    figure.legend(frameon=False, loc="outside lower center", ncols=5)
    save_figure(figure, path)
