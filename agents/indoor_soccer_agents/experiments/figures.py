"""Learning curves as pictures."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from indoor_soccer_agents.experiments.curves import (
    Curves,
    curves_of,
    interquartile_mean,
    interval,
    mean,
)
from indoor_soccer_agents.experiments.protocols import GAME_TICKS
from indoor_soccer_agents.experiments.runs import Score
from indoor_soccer_agents.experiments.tables import LABELS
from indoor_soccer_env.common.files import StrPath, atomic_write

_SHADE: dict[str, Any] = {"color": "0.9", "linewidth": 0, "zorder": 0}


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
        axes = grid[methods.index(method), sizes.index(size)]
        games = np.array(curve.ticks) / GAME_TICKS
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
    """Draw goal differences against ticks and against CPU time.

    Each seed is a thin line, and each method's interquartile mean a bold one.
    """
    curves = curves_of(scores)
    methods, sizes, opponents = (
        list(dict.fromkeys(values)) for values in zip(*curves, strict=True)
    )
    sizes.sort()
    figure, grid = new_grid(2 * len(opponents), len(sizes), sharex="row", sharey="row")
    handles = {}
    for (method, size, opponent), curve in curves.items():
        pair = grid[2 * opponents.index(opponent) :, sizes.index(size)][:2]
        colour, trained = f"C{methods.index(method)}", np.array(curve.ticks) > 0
        # Logarithmic axes have no place for the start.
        margins = (curve.goals_for - curve.goals_against)[trained]
        ticks = np.broadcast_to(np.array(curve.ticks)[trained, None], margins.shape)
        seconds = np.maximum(curve.cpu_seconds[trained], 0.01)
        costs = {"Match ticks of training": ticks, "CPU seconds of training": seconds}
        for axes, (label, cost) in zip(pair, costs.items(), strict=True):
            axes.plot(cost, margins, colour, linewidth=0.6, alpha=0.4)
            (handles[method],) = axes.plot(
                mean(cost), interquartile_mean(margins), colour, linewidth=2.2, marker="."
            )
            axes.set(title=f"{size}v{size} against {_label(opponent)}", xlabel=label, xscale="log")
        if method == "team-ppo" and (reference := curves.get(("ppo", size, opponent))):
            _shade_where_ahead(pair[0], reference, curve)
    for axes in grid[:, 0]:
        axes.set_ylabel("Goal difference in 20 games")
    if {"ppo", "team-ppo"} <= set(methods):
        handles["Shaded: SB3's PPO is more sample-efficient than TeamPPO"] = Patch(**_SHADE)
    labels = [f" {_label(method)}" for method in handles]  # A leading underscore would hide one.
    figure.legend(
        handles.values(),
        labels,
        loc="outside lower center",
        ncols=min(3 * len(sizes), len(labels)),
        frameon=False,
    )
    save_figure(figure, path)


def _shade_where_ahead(axes: Any, first: Curves, second: Curves) -> None:
    """Shade around each test at which the first method's interquartile mean is the higher."""
    ticks, *places = np.intersect1d(first.ticks[1:], second.ticks, return_indices=True)
    own = interquartile_mean(first.goals_for - first.goals_against)[1:][places[0]]
    other = interquartile_mean(second.goals_for - second.goals_against)[places[1]]
    edges = np.concatenate([ticks[:1], np.sqrt(ticks[:-1] * 1.0 * ticks[1:]), ticks[-1:]])
    for test in np.flatnonzero(own > other):
        axes.axvspan(edges[test], edges[test + 1], **_SHADE)
