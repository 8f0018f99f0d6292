"""``indoor-soccer play``."""

from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common


@click.command(epilog="Example: indoor-soccer play champion chaser --team-size 3 --gif match.gif")
@click.argument("home")
@click.argument("away")
@common.game_options
@click.option("--games", type=common.COUNT, default=20, help="How many to play.")
@click.option("--threads", type=common.COUNT, help="How many to use.  [default: all cores]")
@click.option("--deterministic", is_flag=True, help="Take the likeliest actions.")
@click.option("--gif", type=common.FILE, help="Animate the start of the first game.")
@click.option("--watch", is_flag=True, help="Show the first game in a window.")
@common.force_option
@common.seed_option
@common.json_option
def play(
    home: str,
    away: str,
    games: int,
    threads: int | None,
    gif: Path | None,
    watch: bool,
    force: bool,
    as_json: bool,
    **series: Any,
) -> None:
    """Play games between two policies, and sum up the score.

    HOME and AWAY are each a bot (bro, idle, chaser), a shipped policy (pipe, tdq, ppo,
    champion), a policy file, an SB3 .zip or module:object. The last two run code. Add @0.3 for
    a 30% chance of acting at random.
    """
    common.refuse_existing(force, gif)
    import indoor_soccer_env as soccer
    from indoor_soccer_agents.loading import load
    from indoor_soccer_env.indoor.options import Options

    game = {name: value for name, value in series.items() if name not in ("seed", "deterministic")}
    sizes = Options.of(**game).team_size
    sides = load(home, sizes[0]), load(away, sizes[1])
    summary = soccer.play(*sides, games=games, threads=threads, progress=True, **series).summary()
    result = {"home": home, "away": away, "team_size": sizes, "seed": series["seed"], **summary}
    common.report(as_json, result, common.score_lines(home, away, summary))
    if gif or watch:
        replay = soccer.record(*sides, names=(Path(home).name, Path(away).name), **series)
        if gif:
            replay.save_gif(gif)
        if watch:
            replay.watch()
