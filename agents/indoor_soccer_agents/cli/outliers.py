"""``indoor-soccer outliers``."""

from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common


@click.command(epilog="Example: indoor-soccer outliers league.csv --home-goals hg --away-goals ag")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--top", type=common.COUNT, default=10, help="How many to show.")
@click.option("--home-goals", default="home_goals", help="The column of one side's goals.")
@click.option("--away-goals", default="away_goals", help="The column of the other side's goals.")
@click.option("--by", multiple=True, help="A column that tells pairings apart; repeatable.")
@common.decimal_option
@click.option("--csv", type=common.FILE, help="Write every match, strangest first.")
@common.force_option
@common.seed_option
@common.json_option
def outliers(
    files: tuple[Path, ...],
    top: int,
    home_goals: str,
    away_goals: str,
    by: tuple[str, ...],
    decimal: str | None,
    csv: Path | None,
    force: bool,
    seed: int,
    as_json: bool,
) -> None:
    """List the matches whose result or course is furthest from the usual.

    FILES are the RoboCup server's game logs, or folders of them; or else the store of tournament
    and compare (the default), or one CSV file with a row for each match.
    If its score columns have other names, give them with --home-goals and --away-goals.
    """
    files = files or (Path(common.STORE),)
    for file in files:
        common.refuse_existing(force, csv, keep=file)
    from indoor_soccer_env import evaluation
    from indoor_soccer_env.evaluation.features import is_identifier
    from indoor_soccer_env.robocup.server.log_files import is_log

    home_goals, away_goals, *pairing = (n.strip().lower() for n in (home_goals, away_goals, *by))
    if len(files) > 1 or file.is_dir() or is_log(file):
        matches = evaluation.read_logs(files)
    elif _is_store(file):
        with evaluation.Store(file) as store:
            matches = store.matches()
    else:
        matches = evaluation.read_matches(file, home_goals, away_goals, decimal)
    ranked = evaluation.find_outliers(
        matches, home_goals, away_goals, by=pairing or None, seed=seed
    )
    ranked = ranked.drop(columns="row", errors="ignore").rename_axis("row").reset_index()
    ranked["row"] += 1
    labels = [name for name in ranked if is_identifier(name) and name != "series"]

    def describe(match: dict[str, Any]) -> str:
        goals = (
            "?" if match[name] is None else f"{match[name]:g}" for name in (home_goals, away_goals)
        )
        score = f"{match.get('home', '')} {' : '.join(goals)} {match.get('away', '')}".strip()
        where = ", ".join(f"{name} {match[name]}" for name in labels)
        lines = [f"{score} ({where}), strangeness {match['strangeness']:.1f}"]
        return "\n    ".join(
            filter(None, [*lines, match["reasons"], str(match.get("replay") or "")])
        )

    shown = common.records(ranked.head(top))
    text = "\n".join(f"{place + 1:2}. {describe(match)}" for place, match in enumerate(shown))
    result = {"matches": len(ranked), "outliers": shown}
    common.report(as_json, result, f"The strangest of {len(ranked):,} matches\n{text}")
    if csv:
        evaluation.save_csv(ranked, csv)


def _is_store(file: Path) -> bool:
    with file.open("rb") as start:
        return start.read(6) == b"SQLite"
