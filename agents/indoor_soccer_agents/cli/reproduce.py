"""``indoor-soccer reproduce``."""

import importlib
import itertools
from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common

_METHODS = ("pipe", "tdq", "ppo", "dqn", "a2c", "team-ppo")
_RUNS = {"paper": 10, "benchmark": 5, "dribble": 3}


@click.command(epilog="Example: indoor-soccer reproduce benchmark --shipped --add my-runs")
@click.argument("experiment", type=click.Choice(list(_RUNS)), default="paper")
@click.option(
    "--shipped", is_flag=True, help="Train nothing: use the runs that ship with the package."
)
@click.option(
    "--add",
    multiple=True,
    type=click.Path(exists=True),
    help="Your own runs: a CSV file or a folder of them.",
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(_METHODS),
    help="Only this one; repeatable.",
)
@click.option(
    "--team-size",
    "sizes",
    multiple=True,
    type=click.IntRange(1, 11),
    help="Only this one; repeatable.",
)
@click.option(
    "--runs",
    type=click.IntRange(1, 1000),
    help="Seeds, counted from --seed.  [default: paper 10, benchmark 5, dribble 3]",
)
@click.option(
    "--games", type=common.COUNT, help="Training games of PIPE and TD-Q.  [default: 3300]"
)
@click.option(
    "--ticks",
    type=common.COUNT,
    help="Match ticks of the SB3 baselines; TeamPPO takes 4 times as many.  [default: 1000000]",
)
@click.option("--iterations", type=common.COUNT, help="Of each dribbling run.  [default: 80]")
@click.option(
    "--scale", type=click.FloatRange(0.001, 10), help="Multiplies the dribbling batches' sizes."
)
@common.cores_options
@click.option(
    "--out",
    type=common.FOLDER,
    help="For the runs, the table and the figure.  [default: runs/EXPERIMENT]",
)
@common.decimal_option
@common.force_option
@common.seed_option
@common.json_option
def reproduce(
    experiment: str,
    shipped: bool,
    add: tuple[str, ...],
    methods: tuple[str, ...],
    sizes: tuple[int, ...],
    runs: int | None,
    games: int | None,
    ticks: int | None,
    iterations: int | None,
    scale: float | None,
    cores: int | None,
    scheduler: str | None,
    out: Path | None,
    decimal: str | None,
    force: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Run the 1997 experiment, the benchmark of all learners, or the 2023 dribbling experiment.

    Each finished run is kept as a CSV file, so the same command goes on after an interruption.
    The table (EXPERIMENT.md) and the figure (EXPERIMENT.png) are rebuilt each time. Other
    files of those names are replaced only with --force.
    """
    if shipped and (runs or games or ticks or seed or iterations or scale):
        raise click.UsageError("--shipped trains nothing, so it takes no --runs, --seed or budget")
    out = out or Path("runs", experiment)
    is_paper, workers = experiment == "paper", (cores, scheduler)
    seeds = range(seed, seed + (runs or _RUNS[experiment]))
    if experiment == "dribble":
        others = {"--add": add, "--method": methods, "--team-size": sizes}
        common.refuse_unused(experiment, others | {"--games": games, "--ticks": ticks})
    else:
        common.refuse_unused(experiment, {"--iterations": iterations, "--scale": scale})
    if is_paper and (ticks or not set(methods) <= set(_METHODS[:2])):
        raise click.UsageError(
            "the paper has only pipe and tdq; the other learners are in `reproduce benchmark`"
        )
    table, figure = common.experiment_files(out, experiment, force)
    from indoor_soccer_agents.experiments import curves, figures, protocols, tables
    from indoor_soccer_agents.experiments.runs import read_scores
    from indoor_soccer_env.common.files import atomic_write
    from indoor_soccer_env.common.tables import read_rows

    def finish(rows: list[dict[str, Any]], text: str, draw: Any, data: Any) -> None:
        with atomic_write(table) as file:  # First, since it marks the figure as this command's.
            file.write(text.encode())
        draw(data, figure)
        result = {"rows": rows, "table": table, "figure": figure}
        common.report(as_json, result, f"{text}\nWrote {table} and {figure}")

    shipped_runs = protocols.DATA / f"{experiment}.csv"
    if experiment == "dribble":
        from indoor_soccer_agents.experiments import dribbling

        if shipped:
            tests = read_rows(shipped_runs, dribbling.Test)
        else:
            size = iterations or dribbling.ITERATIONS, scale or 1.0
            tests = dribbling.run_all(seeds, *size, out, *workers)
        finish([test._asdict() for test in tests], dribbling.table(tests), dribbling.draw, tests)
        return
    protocol = protocols.PAPER if is_paper else protocols.BENCHMARK
    protocol = protocol._replace(games=games or protocol.games, ticks=ticks or protocol.ticks)
    methods = tuple(dict.fromkeys(methods)) or (_METHODS[:2] if is_paper else _METHODS)
    sizes = tuple(dict.fromkeys(sizes)) or ((1, 11) if is_paper else (1, 3, 11))
    added = [score for path in add for score in read_scores(path, decimal)]
    added = [score for score in added if score.opponent in protocol.opponents or not is_paper]
    if add and not added:
        raise ValueError("the paper tests against bro, and the added runs have no such test")
    curves.curves_of(added)  # Finds any fault in them before the long part.
    if clashes := {score.method for score in added} & set(methods):
        raise ValueError(
            f"the added runs are named {min(clashes)!r}, like a built-in method; rename them"
        )
    if shipped:
        known = read_scores(shipped_runs)
        scores = [score for score in known if score.method in methods and score.team_size in sizes]
        if not scores:
            have = sorted({score.team_size for score in known})
            raise ValueError(f"the shipped runs have the sizes {have}, got {list(sizes)}")
    else:
        if set(methods) - {*protocols.LEARNERS, "team-ppo"} and not scheduler:
            importlib.import_module("indoor_soccer_agents.baselines.models")  # Needs an extra.
        jobs = [protocols.Job(*job) for job in itertools.product(methods, sizes, seeds)]
        scores = protocols.run_jobs(protocol, jobs, out, *workers)
    scores += added
    statistic = curves.mean if is_paper else curves.interquartile_mean
    rows = tables.summarise(scores, statistic, protocol.ticks)
    draw = figures.draw_goals if is_paper else figures.draw_margins
    finish(rows, tables.markdown(rows), draw, scores)
