"""``indoor-soccer tournament``."""

import math
from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common


@click.command(epilog="Example: indoor-soccer tournament champion ppo chaser --report report.html")
@click.argument("entrants", nargs=-1)
@click.option("--config", type=common.FILE, help="A TOML grid of entrants and game options.")
@common.any_game_options
@click.option("--games", type=common.COUNT, help="For each pairing.  [default: 100]")
@click.option("--anchor", help="The entrant rated 0.  [default: bro, or chasers]")
@common.evaluation_options
@click.option("--seed", type=click.IntRange(0), help="Decides every game.  [default: 0]")
@common.json_option
def tournament(
    entrants: tuple[str, ...],
    config: Path | None,
    games: int | None,
    anchor: str | None,
    seed: int | None,
    store: Path,
    csv: Path | None,
    report: Path | None,
    cores: int | None,
    scheduler: str | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Let every entrant play every other, and rate them.

    ENTRANTS are as for play. Games that the store has are not played again, so the same command
    goes on after an interruption. The command line wins over the TOML file.
    """
    common.refuse_existing(force, csv, report, keep=store)
    from indoor_soccer_agents import tournaments
    from indoor_soccer_env.evaluation.schedule import check_memory

    grid = tournaments.read_grid(config) if config else tournaments.Grid({}, [{}], {})
    field = grid.entrants | {name: name for name in entrants}
    if not field:
        raise click.UsageError("name some entrants, here or in --config")
    given = {"games": games, "seed": seed, "anchor": anchor}
    series: dict[str, Any] = grid.series | {k: v for k, v in given.items() if v is not None}
    series |= {"store": store, "cores": cores, "scheduler": scheduler, "progress": True}
    # Checked before the first game; options on the command line may make two settings one.
    chosen = dict.fromkeys(common.game_of(options, setting) for setting in grid.settings)
    check_memory(chosen, math.comb(len(field), 2) * series.get("games", 100))
    held = [tournaments.tournament(field, game=g.kind, **series, **g.keywords()) for g in chosen]
    results = [
        {
            "setting": one.game.flags(),
            "matches": len(one.matches),
            "played": one.played,
            "ratings": common.records(one.ratings.reset_index()),
            "cross_table": common.records(one.cross_table),
        }
        for one in held
    ]
    common.report(as_json, {"tournaments": results}, "\n\n".join(map(_describe, held)))
    common.save_evaluation(held, csv, report)


def _describe(held: Any) -> str:
    cells, order = held.cross_table, held.ratings.index
    cells["cell"] = [
        f"{margin:+.2f}" + f" ±{high - margin:.2f}" * math.isfinite(high)
        for margin, high in cells[["margin", "high"]].values
    ]
    table = cells.pivot(index="entrant", columns="opponent", values="cell").loc[order, order]
    table = table.set_axis([f"v {place + 1}" for place in range(len(order))], axis=1).fillna("")
    ratings = held.ratings.itertuples(index=False)
    table.insert(0, "rating", [f"{rating:.0f} ±{high - rating:.0f}" for rating, _, high in ratings])
    table.index = [f"{place + 1} {name}" for place, name in enumerate(order)]
    return (
        f"{held.game.environment} {held.game.flags()}: {len(held.matches):,} matches, "
        f"{held.played:,} of them new\n{table.to_string()}\n"
        "Cells are goal differences in a game; ± is a 95% interval, which needs three games."
    )
