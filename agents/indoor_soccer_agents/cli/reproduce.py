"""``indoor-soccer reproduce``."""

import itertools
from pathlib import Path

import click

from indoor_soccer_agents.cli import common, dribble

_METHODS = ("pipe", "tdq", "ppo", "dqn", "a2c")


@click.command(epilog="Example: indoor-soccer reproduce benchmark --shipped --add my-runs")
@click.argument("experiment", type=click.Choice(["paper", "benchmark", "dribble"]), default="paper")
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
    "--ticks", type=common.COUNT, help="Match ticks of the SB3 baselines.  [default: 1000000]"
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
    seed: int,
    as_json: bool,
) -> None:
    """Run the 1997 experiment, the benchmark of all learners, or the 2023 dribbling experiment.

    Each finished run is kept as a CSV file, so the same command goes on after an interruption.
    The table (EXPERIMENT.md) and the figure (EXPERIMENT.png) are rebuilt each time.
    """
    if shipped and (runs or games or ticks or seed or iterations or scale):
        raise click.UsageError("--shipped trains nothing, so it takes no --runs, --seed or budget")
    out = out or Path("runs", experiment)
    if experiment == "dribble":
        others = {"--add": add, "--method": methods, "--team-size": sizes}
        common.refuse_unused(experiment, others | {"--games": games, "--ticks": ticks})
        seeds = range(seed, seed + (runs or 3))
        dribble.reproduce(shipped, seeds, iterations, scale, out, as_json, cores, scheduler)
        return
    common.refuse_unused(experiment, {"--iterations": iterations, "--scale": scale})
    is_paper = experiment == "paper"
    if is_paper and (ticks or not set(methods) <= set(_METHODS[:2])):
        raise click.UsageError(
            "the paper has only pipe and tdq; the SB3 baselines are in `reproduce benchmark`"
        )
    from indoor_soccer_agents.experiments import curves, figures, protocols, tables
    from indoor_soccer_agents.experiments.runs import read_scores
    from indoor_soccer_env.common.files import atomic_write

    protocol = protocols.PAPER if is_paper else protocols.BENCHMARK
    protocol = protocol._replace(games=games or protocol.games, ticks=ticks or protocol.ticks)
    methods = tuple(dict.fromkeys(methods)) or (_METHODS[:2] if is_paper else _METHODS)
    sizes = tuple(dict.fromkeys(sizes)) or ((1, 11) if is_paper else (1, 3, 11))
    added = [
        score
        for path in add
        for score in read_scores(path)
        if score.opponent in protocol.opponents or not is_paper
    ]
    curves.curves_of(added)  # Finds any fault in them before the long part.
    if shipped:
        known = read_scores(protocols.DATA / f"{experiment}.csv")
        scores = [score for score in known if score.method in methods and score.team_size in sizes]
        if not scores:
            have = sorted({score.team_size for score in known})
            raise ValueError(f"the shipped runs have the sizes {have}, got {list(sizes)}")
    else:
        seeds = range(seed, seed + (runs or (10 if is_paper else 5)))
        jobs = [protocols.Job(*job) for job in itertools.product(methods, sizes, seeds)]
        scores = protocols.run_jobs(protocol, jobs, out, cores, scheduler)
    if clashes := {score.method for score in added} & {score.method for score in scores}:
        raise ValueError(
            f"the added runs are named {min(clashes)!r}, like a built-in method; rename them"
        )
    scores += added
    rows = tables.summarise(
        scores, curves.mean if is_paper else curves.interquartile_mean, protocol.ticks
    )
    figure, table = out / f"{experiment}.png", out / f"{experiment}.md"
    (figures.draw_goals if is_paper else figures.draw_margins)(scores, figure)
    with atomic_write(table) as file:
        file.write(tables.markdown(rows).encode())
    text = f"{tables.markdown(rows)}\nWrote {table} and {figure}"
    common.report(as_json, {"rows": rows, "table": table, "figure": figure}, text)
