"""Options and output that the subcommands share."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _team_size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(\d+)(?:[v,](\d+))?", text.strip().lower())):
        raise click.BadParameter(
            f"expected a number such as 11, or a pair such as 3v1, got {text!r}"
        )
    return int(found[1]), int(found[2] or found[1])


FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
COUNT = click.IntRange(1)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="Decides every random draw."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
force_option = click.option("--force", is_flag=True, help="Replace output files that exist.")


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the game's options. Those left out arrive as None, which asks for the default."""
    options = [
        click.option(
            "--team-size",
            callback=_team_size,
            metavar="N|NvM",
            help="Players a side, 1 to 11.  [default: 1]",
        ),
        click.option("--max-cycles", type=COUNT, help="Ticks in a game.  [default: 5000]"),
        click.option(
            "--observation", help="scaled, polar, full or full_padded.  [default: scaled]"
        ),
        click.option("--action-set", help="paper, or extended.  [default: paper]"),
        click.option(
            "--scenario", help="empty_goal, against_keeper, 3v1, defend_1v2 or random_starts."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def refuse_existing(force: bool, *paths: Path | None) -> None:
    """Stop before any work if an output would replace a file, or has nowhere to go."""
    for path in filter(None, paths):
        if path.exists() and not force:
            raise click.ClickException(
                f"{path} exists; choose another name, or pass --force to replace it"
            )
        path.parent.mkdir(parents=True, exist_ok=True)


def report(as_json: bool, result: dict[str, Any], text: str) -> None:
    """Print a result for a script or for a person."""
    click.echo(json.dumps(result, default=str) if as_json else text)


def score_lines(home: str, away: str, summary: dict[str, Any]) -> str:
    """Describe what ``Results.summary`` gave."""
    games = summary["games"]
    return (
        f"{home} {sum(summary['home_goals'])} : {sum(summary['away_goals'])} {away} "
        f"in {games} game{'s' * (games != 1)} "
        f"({summary['home_wins']} won, {summary['draws']} drawn, {summary['away_wins']} lost)"
        + (
            "\nper 20 games: {:.1f} : {:.1f}".format(*summary["per_20_games"])
            if games != 20
            else ""
        )
    )
