"""``indoor-soccer replay``."""

from pathlib import Path

import click

from indoor_soccer_agents.cli import common


@click.command(
    epilog="Example: indoor-soccer replay match.npz --html match.html --heat-map heat.png"
)
@click.argument("file", type=common.FILE)
@click.option("--watch", is_flag=True, help="Show it in a window.")
@click.option("--gif", type=common.FILE, help="Animate a stretch of it.")
@click.option("--start", type=click.IntRange(0), default=0, help="The GIF's first tick.")
@click.option("--ticks", type=common.COUNT, default=900, help="The GIF's length.")
@click.option("--html", type=common.FILE, help="Write a viewer for the browser.")
@click.option(
    "--heat-map", type=common.FILE, help="Draw where the teams and the ball were, as a PNG."
)
@click.option("--arrays", type=common.FILE, help="Write observations and actions, as an .npz.")
@click.option("--observation", help="The coding of those observations.  [default: each side's own]")
@click.option(
    "--save", type=common.FILE, help="Convert it: to a game log if named .rcg or .rcg.gz."
)
@common.force_option
@common.json_option
def replay(
    file: Path,
    watch: bool,
    gif: Path | None,
    start: int,
    ticks: int,
    html: Path | None,
    heat_map: Path | None,
    arrays: Path | None,
    observation: str | None,
    save: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Describe, show or convert what `play --replay` wrote, or a RoboCup server's game log."""
    common.refuse_existing(force, gif, html, heat_map, arrays, save, keep=file)
    import numpy as np

    from indoor_soccer_env.common.files import atomic_write
    from indoor_soccer_env.core.replay import Replay
    from indoor_soccer_env.robocup import LoggedMatch

    game = Replay.load(file)
    # These three check their arguments, so they come before anything is written.
    transitions = game.transitions(observation) if arrays else None
    if gif:
        game.save_gif(gif, start, ticks)
    if save:
        game.save(save)
    if arrays and transitions:
        with atomic_write(arrays) as out:
            np.savez_compressed(out, observations=transitions[0], actions=transitions[1])
    if html:
        game.save_html(html)
    if heat_map:
        game.save_heat_map(heat_map)
    score, exact = game.score[-1].tolist(), game.reproduces()
    result = {"names": game.names, "score": score, "ticks": len(game), "goals": game.goals}
    result |= {"seed": game.seed, "environment": game.environment, "reproduces": exact}
    text = f"{game.names[0]} {score[0]} : {score[1]} {game.names[1]} in {len(game)} ticks"
    caveat = f"\nRecorded on {game.environment}; under today's rules its actions give another game."
    if isinstance(game, LoggedMatch):
        result |= {"complete": game.is_complete, "statistics": (counts := game.statistics())}
        caveat = "" if game.is_complete else "\nThe log ends before the final whistle."
        for name in (name.removeprefix("home_") for name in counts if name.startswith("home_")):
            home, away = counts[f"home_{name}"], counts[f"away_{name}"]
            caveat += f"\n{name.replace('_', ' '):16}{home:7.3g} :{away:7.3g}"
    common.report(as_json, result, text if exact else text + caveat)
    if watch:
        game.watch()
