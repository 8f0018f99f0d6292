"""``indoor-soccer demo``."""

import itertools
from pathlib import Path

import click

from indoor_soccer_agents.cli import common


@click.command(epilog="Example: indoor-soccer demo --team-size 3 --out first-try")
@click.option("--team-size", type=click.IntRange(1, 11), default=11, help="Players a side.")
@click.option("--games", type=common.COUNT, default=1000, help="Training games.")
@click.option("--out", type=common.FOLDER, help="Where the files go.  [default: demo, demo-2, ...]")
@common.force_option
@common.seed_option
@common.json_option
def demo(
    team_size: int, games: int, out: Path | None, force: bool, seed: int, as_json: bool
) -> None:
    """Train PIPE, play it against bro, and leave a GIF and a learning curve."""
    folders = (Path(f"demo-{number}" if number > 1 else "demo") for number in itertools.count(1))
    out = out or next(folder for folder in folders if not folder.exists())
    files = {
        "gif": out / "match.gif",
        "curve": out / "learning-curve.png",
        "policy": out / "pipe.npz",
    }
    common.refuse_existing(force, *files.values())
    click.echo("Training PIPE. The first run also compiles the game.", err=True)
    import indoor_soccer_env as soccer
    from indoor_soccer_agents.experiments.figures import draw_goals
    from indoor_soccer_agents.experiments.protocols import GAME_TICKS
    from indoor_soccer_agents.experiments.runs import Run
    from indoor_soccer_agents.learners.pipe.learner import PIPE

    pipe, run = PIPE(team_size, seed), Run("pipe", team_size, seed, ["bro"])

    def test(pipe: PIPE) -> None:
        if pipe.games % max(1, games // 20) == 0:
            run.test(pipe, pipe.games * GAME_TICKS)

    test(pipe)
    pipe.learn(games, callback=test).save(files["policy"])
    draw_goals(run.scores, files["curve"])
    summary = soccer.play(pipe, "bro", team_size=team_size, seed=seed).summary()
    soccer.record(pipe, "bro", team_size=team_size, seed=seed).save_gif(files["gif"])
    score, written = common.score_lines("PIPE", "bro", summary), ", ".join(map(str, files.values()))
    text = f"{pipe}\n\n{score}\nWrote {written}"
    common.report(as_json, {"programs": pipe.formulas(), **summary, **files}, text)
