"""Learning curves as pictures."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from indoor_soccer_agents.experiments.curves import curves_of, interquartile_mean, interval, mean
from indoor_soccer_agents.experiments.protocols import GAME_TICKS
from indoor_soccer_agents.experiments.runs import Score
from indoor_soccer_agents.experiments.tables import LABELS
from indoor_soccer_env.common.files import StrPath, atomic_write


def new_grid(rows: int, columns: int, **sharing: Any) -> tuple[Figure, Any]:
    """Return a figure and its table of axes."""
    figure = Figure((1.6 + 3.8 * columns, 1.0 + 2.8 * rows), dpi=100, layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, **sharing)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    return figure, grid


def _label(method: str) -> str:
    return LABELS.get(method, method).replace("$", r"\$")


def save_figure(figure: Figure, path: StrPath) -> None:
    """Write a PNG."""
    with atomic_write(path) as file:
        figure.savefig(file, format="png")


def draw_goals(scores: Iterable[Score], path: StrPath) -> None:
    """Draw the paper's Figure 2: mean goals for and against, with 95% bands over the runs."""
    curves = curves_of(scores)
    methods = list(dict.fromkeys(method for method, _, _ in curves))
    sizes = sorted({size for _, size, _ in curves})
    figure, grid = new_grid(len(methods), len(sizes), sharex=True, sharey="row")
    for (method, size, opponent), curve in curves.items():
        axes, games = (
            grid[methods.index(method), sizes.index(size)],
            np.array(curve.ticks) / GAME_TICKS,
        )
        for goals, label in [(curve.goals_for, "learner"), (curve.goals_against, opponent)]:
            axes.plot(games, mean(goals), label=label)
            axes.fill_between(games, *interval(goals, mean), alpha=0.2)
        axes.set_title(f"{_label(method)}, {size}v{size}")
    for axes in grid[:, 0]:
        axes.set(ylabel="Goals in 20 test games", ylim=(0, None))
    for axes in grid[-1]:
        axes.set_xlabel("Training games")
    grid[0, 0].legend(frameon=False)
    save_figure(figure, path)


def draw_margins(scores: Iterable[Score], path: StrPath) -> None:
    """Draw each seed's goal difference thinly, and each method's interquartile mean boldly."""
    curves = curves_of(scores)
    methods, sizes, opponents = (
        list(dict.fromkeys(values)) for values in zip(*curves, strict=True)
    )
    sizes.sort()
    figure, grid = new_grid(len(opponents), len(sizes), sharex=True, sharey="row")
    handles = {}
    for (method, size, opponent), curve in curves.items():
        axes, colour = (
            grid[opponents.index(opponent), sizes.index(size)],
            f"C{methods.index(method)}",
        )
        trained = np.array(curve.ticks) > 0  # A logarithmic axis has no place for the start.
        ticks, margins = (
            np.array(curve.ticks)[trained],
            (curve.goals_for - curve.goals_against)[trained],
        )
        axes.plot(ticks, margins, colour, linewidth=0.6, alpha=0.4)
        (handles[method],) = axes.plot(
            ticks, interquartile_mean(margins), colour, linewidth=2.2, marker="."
        )
        axes.set(title=f"{size}v{size} against {_label(opponent)}", xscale="log")
    for axes in grid[:, 0]:
        axes.set_ylabel("Goal difference in 20 games")
    for axes in grid[-1]:
        axes.set_xlabel("Match ticks of training")
    labels = [f" {_label(method)}" for method in handles]  # A leading underscore would hide one.
    figure.legend(
        handles.values(),
        labels,
        loc="outside lower center",
        ncols=min(6, len(labels)),
        frameon=False,
    )
    save_figure(figure, path)
