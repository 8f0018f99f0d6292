"""``indoor-soccer play``."""

from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common


@click.command(epilog="Example: indoor-soccer play champion chaser --team-size 3 --gif match.gif")
@click.argument("home")
@click.argument("away")
@common.any_game_options
@click.option("--games", type=common.COUNT, default=20, help="How many to play.")
@click.option("--threads", type=common.COUNT, help="How many to use.  [default: all cores]")
@click.option("--deterministic", is_flag=True, help="Take the likeliest actions.")
@click.option(
    "--show", type=click.IntRange(0), default=0, help="Which game to show or save, from 0."
)
@click.option("--game-seed", type=click.IntRange(0), help="Play only the game with this own seed.")
@click.option("--watch", is_flag=True, help="Show that game in a window.")
@click.option("--gif", type=common.FILE, help="Animate its start.")
@click.option("--html", type=common.FILE, help="Write a viewer of it for the browser.")
@click.option("--replay", type=common.FILE, help="Save it, for the replay command.")
@click.option("--teammates", default="chaser", help="Who plays beside the keyboard.")
@common.force_option
@common.seed_option
@common.json_option
def play(
    home: str,
    away: str,
    games: int,
    threads: int | None,
    deterministic: bool,
    show: int,
    game_seed: int | None,
    watch: bool,
    gif: Path | None,
    html: Path | None,
    replay: Path | None,
    teammates: str,
    force: bool,
    seed: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Play games between two policies, and sum up the score.

    HOME and AWAY are each a bot (bro, idle, chaser), a shipped policy (pipe, tdq, ppo,
    champion, playmaker), a policy file, an SB3 .zip or module:object. The last two run code.
    Add @0.3 for a 30% chance of acting at random. With --game robocup, the shipped teams are
    united and chasers.

    With HOME as `keyboard` you play one game yourself. Up runs, left and right turn, and space
    shoots. B, G, O and T turn to the ball, the goal, your own goal and a teammate.
    """
    common.refuse_existing(force, gif, html, replay)
    import numpy as np

    import indoor_soccer_env as soccer
    from indoor_soccer_agents.loading import load
    from indoor_soccer_env.common import checks
    from indoor_soccer_env.core import play as whole_games
    from indoor_soccer_env.core.replay import MAX_TICKS

    game = common.game_of(options)
    shown: Any = None
    checks.whole("--show", show, 0, games - 1 if game_seed is None else 0)
    if is_shown := watch or gif or html or replay:
        checks.whole("max_cycles of a recording", game.max_cycles, 1, MAX_TICKS)
    sizes = game.team_size
    if home == "keyboard" and game.kind == "indoor":
        from indoor_soccer_env.indoor.keyboard import play_by_keyboard

        mates, opponent = load(teammates, sizes), load(away, sizes[::-1])
        shown = play_by_keyboard(opponent, teammates=mates, seed=seed, **game.keywords())
        results = soccer.Results(shown.score[-1:, 0], shown.score[-1:, 1], np.array([shown.seed]))
    else:
        sides = load(home, sizes), load(away, sizes[::-1])
        series: dict[str, Any] = {"seed": seed, "deterministic": deterministic}
        seeds = None if game_seed is None else [game_seed]
        results = whole_games.play(
            game, *sides, games=games, seeds=seeds, threads=threads, progress=True, **series
        )
        if is_shown:
            names = Path(home).name, Path(away).name
            shown = whole_games.record(
                game, *sides, game=show, game_seed=game_seed, names=names, **series
            )
            # A bot with a generator of its own plays differently each time. The shown game counts.
            results.home_goals[show], results.away_goals[show] = shown.score[-1]
    summary = results.summary()
    result = {"home": home, "away": away, "team_size": sizes, "seed": seed, **summary}
    common.report(as_json, result, common.score_lines(home, away, summary))
    if shown is not None:
        for path, write in [(replay, shown.save), (html, shown.save_html), (gif, shown.save_gif)]:
            if path:
                write(path)
        if watch:
            shown.watch()
