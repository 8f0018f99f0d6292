"""``indoor-soccer compare``."""

from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common


@click.command(epilog="Example: indoor-soccer compare 'new/*.npz' 'old/*.npz' --team-size 3")
@click.argument("candidate")
@click.argument("baseline")
@click.option(
    "--opponent",
    "opponents",
    multiple=True,
    help="One of the pool; repeatable.  [default: bro, chaser@0.3, chaser; or chasers, united]",
)
@common.any_game_options
@click.option("--games", type=common.COUNT, default=200, help="For each policy and opponent.")
@click.option("--alpha", default=0.05, help="The chance of a false alarm.")
@click.option("--commit", help="What the history calls this version.  [default: git's HEAD]")
@common.evaluation_options
@common.seed_option
@common.json_option
def compare(
    candidate: str,
    baseline: str,
    opponents: tuple[str, ...],
    csv: Path | None,
    report: Path | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Tell whether CANDIDATE is worse than BASELINE against a pool of opponents.

    Each is as for play, or several training seeds of one method: a pattern in quotes, or names
    between commas. The exit code is 1 if the candidate is clearly worse, overall or against one
    opponent, 2 after an error, and otherwise 0.
    """
    common.refuse_existing(force, csv, report, keep=options["store"])
    from indoor_soccer_agents import tournaments

    own = ("games", "alpha", "commit", "store", "cores", "scheduler", "seed")
    series = {name: options.pop(name) for name in own}
    game = common.game_of(options)
    series |= {"game": game.kind, "progress": True, **game.keywords()}
    found = tournaments.compare(candidate, baseline, opponents, **series)
    table = found.by_opponent.copy()
    table.loc["(overall)"] = found.overall
    table = table.rename(columns=lambda name: name.removesuffix("_margin")).rename_axis(None)
    result: dict[str, Any] = {"verdict": found.verdict, "overall": found.overall}
    result |= {"by_opponent": common.records(found.by_opponent.reset_index())}
    text = f"Goal difference in a game\n{table.to_string(float_format='{:+.2f}'.format)}"
    common.report(as_json, result, f"{text}\nVerdict on {candidate}: {found.verdict}")
    common.save_evaluation([found.tournament], csv, report)
    if found.regressed:
        click.get_current_context().exit(1)
