"""Options and output that the subcommands share."""

import ast
import functools
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from indoor_soccer_env.core.spec import GameSpec

Command = Callable[..., None]
STORE = "runs/results.db"


def _team_size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(\d+)(?:[v,](\d+))?", text.strip().lower())):
        raise click.BadParameter(
            f"expected a number such as 11, or a pair such as 3v1, got {text!r}"
        )
    return int(found[1]), int(found[2] or found[1])


def assignments(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    """Read NAME=VALUE pairs, in which a value is a Python literal or a bare word."""
    found = {}
    for pair in pairs:
        name, _equals, value = (part.strip() for part in pair.partition("="))
        word = {"true": "True", "false": "False", "none": "None"}.get(value.lower())
        try:
            found[name] = (
                value if value.isidentifier() and not word else ast.literal_eval(word or value)
            )
        except (ValueError, SyntaxError):
            raise click.BadParameter(f"expected NAME=VALUE, got {pair!r}") from None
    return found


def assignment_option(*names: str, help: str) -> Callable[[Command], Command]:
    """Return a repeatable NAME=VALUE option."""
    return click.option(
        *names, multiple=True, callback=assignments, metavar="NAME=VALUE", help=help
    )


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda done, add: add(done), options[::-1], command)


FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
COUNT = click.IntRange(1)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="Decides every random draw."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
force_option = click.option("--force", is_flag=True, help="Replace output files that exist.")
decimal_option = click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark of your CSV files."
)
cores_options = _together(
    click.option("--cores", type=click.IntRange(1, 1024), help="How many to use.  [default: all]"),
    click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead."),
)
# Options that are left out arrive as None, which asks for the default.
game_options = _together(
    click.option(
        "--team-size",
        callback=_team_size,
        metavar="N|NvM",
        help="Players a side, up to 11.  [default: 1; RoboCup 11]",
    ),
    click.option(
        "--max-cycles", type=COUNT, help="Ticks in a game.  [default: 5000; RoboCup 6000]"
    ),
    click.option(
        "--observation", help="scaled, polar, full or full_padded; RoboCup state or vision."
    ),
    click.option("--action-set", help="paper or extended; RoboCup commands or discrete."),
    click.option(
        "--scenario", help="empty_goal, against_keeper, 3v1, defend_1v2 or random_starts."
    ),
    assignment_option("--rule", "rules", help="Change a constant of the indoor rules; repeatable."),
)
any_game_options = _together(
    click.option(
        "--game",
        type=click.Choice(["indoor", "indoor-v0", "robocup"]),
        help="indoor-v0 is the 1997 paper's game.  [default: indoor]",
    ),
    game_options,
    assignment_option("--option", "others", help="Any other option of the game; repeatable."),
)
evaluation_options = _together(
    click.option(
        "--store", type=FILE, default=STORE, help="The SQLite file that keeps every game."
    ),
    click.option("--csv", type=FILE, help="Write a row for each match."),
    click.option("--report", type=FILE, help="Write the HTML report."),
    cores_options,
    force_option,
)


def game_of(options: dict[str, Any], beneath: dict[str, Any] | None = None) -> "GameSpec":
    """Return the game that the options ask for, over those of a file."""
    from indoor_soccer_env.core.spec import game_class

    beneath = beneath or {}
    given = {name: value for name, value in options.items() if value not in (None, {})}
    chosen = beneath | given.pop("others", {}) | given
    if "rules" in given:
        chosen["rules"] = beneath.get("rules", {}) | given["rules"]
    try:
        return game_class(chosen.pop("game", "indoor")).from_json(chosen)
    except TypeError as error:
        raise ValueError(error) from None


def refuse_existing(force: bool, *paths: Path | None, keep: Path | None = None) -> None:
    """Stop before any work if an output would replace a file, or has nowhere to go."""
    from indoor_soccer_env.common.files import check_writable

    taken = [keep.resolve()] if keep else []
    for path in filter(None, paths):
        if path.resolve() in taken:
            raise ValueError(f"{path} is named twice; give each file its own name")
        if path.exists() and not force:
            raise ValueError(f"{path} exists; choose another name, or pass --force to replace it")
        taken.append(path.resolve())
        check_writable(path)


def experiment_files(folder: Path, experiment: str, force: bool) -> tuple[Path, Path]:
    """Return where ``reproduce`` puts its table and figure, if it replaces none but its own."""
    table, figure = folder / f"{experiment}.md", folder / f"{experiment}.png"
    own = rb"\| (Size \| Method \| Ticks|Batch \| Last test).*\n(\|.*\|\r?\n)+"
    is_own = table.is_file() and bool(re.fullmatch(own, table.read_bytes()))
    refuse_existing(force or is_own, table)
    is_own = is_own and figure.is_file() and b"Matplotlib" in figure.read_bytes()[:200]
    refuse_existing(force or is_own, figure)
    return table, figure


def refuse_unused(choice: str, given: dict[str, Any]) -> None:
    """Stop if any of these options was given."""
    if refused := [name for name, value in given.items() if value]:
        raise click.UsageError(f"{refused[0]} does not apply to {choice}")


def check_settings(
    method: str, given: dict[str, Any], maker: Any, fixed: Sequence[str] = ()
) -> None:
    """Stop if ``--set`` names anything but an argument of ``maker`` that is not ``fixed``."""
    import inspect

    known = [name for name in inspect.signature(maker).parameters if name not in fixed]
    if unknown := [name for name in given if name not in known]:
        raise ValueError(f"{method} has no setting {unknown[0]!r}; it has {', '.join(known)}")


def save_evaluation(tournaments: list[Any], csv: Path | None, report: Path | None) -> None:
    """Write the matches and the report, where they are wanted."""
    import pandas as pd

    from indoor_soccer_env import evaluation

    if csv:
        tables = [one.matches.assign(setting=one.game.flags()) for one in tournaments]
        evaluation.save_csv(pd.concat(tables), csv)
    if report:
        evaluation.save_report(tournaments, report)


def records(frame: Any) -> list[dict[str, Any]]:
    """Return a pandas table's rows as JSON's values."""
    return json.loads(frame.to_json(orient="records"))  # type: ignore[no-any-return]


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
