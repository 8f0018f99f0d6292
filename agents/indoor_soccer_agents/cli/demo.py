"""``indoor-soccer demo``."""

import itertools
from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common

_TICKS, _GAMES, _TESTS = 16_000_000, 1000, 20


@click.command(epilog="Example: indoor-soccer demo --team-size 1 --out first-try")
@click.option(
    "--learner",
    type=click.Choice(["team-ppo", "pipe"]),
    help="[default: team-ppo, or pipe with --games]",
)
@click.option(
    "--team-size", type=click.IntRange(1, 11), help="Players a side.  [default: 3; PIPE 11]"
)
@click.option("--ticks", type=common.COUNT, help=f"TeamPPO's budget.  [default: {_TICKS}]")
@click.option("--games", type=common.COUNT, help=f"PIPE's training games.  [default: {_GAMES}]")
@click.option("--out", type=common.FOLDER, help="Where the files go.  [default: demo, demo-2, ...]")
@common.force_option
@common.seed_option
@common.json_option
def demo(
    learner: str | None,
    team_size: int | None,
    ticks: int | None,
    games: int | None,
    out: Path | None,
    force: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Train a team from nothing until it beats chaser, and leave a GIF and a learning curve.

    With --learner pipe, the 1997 paper's learner evolves programs against bro instead.
    """
    learner = learner or ("pipe" if games else "team-ppo")
    common.refuse_unused(learner, {"--ticks": ticks} if learner == "pipe" else {"--games": games})
    folders = (Path(f"demo-{number}" if number > 1 else "demo") for number in itertools.count(1))
    out = out or next(folder for folder in folders if not folder.exists())
    files = {
        "gif": out / "match.gif",
        "curve": out / "learning-curve.png",
        "policy": out / f"{learner}.npz",
    }
    common.refuse_existing(force, *files.values())
    name, rival = ("PIPE", "bro") if learner == "pipe" else ("TeamPPO", "chaser")
    click.echo(f"Training {name} against {rival}. The first run also compiles.", err=True)
    import indoor_soccer_env as soccer
    from indoor_soccer_agents.experiments.figures import draw_goals
    from indoor_soccer_agents.experiments.runs import Run

    run = Run(learner, team_size or (11 if learner == "pipe" else 3), seed, [rival])
    team = _pipe(run, games or _GAMES) if learner == "pipe" else _team_ppo(run, ticks or _TICKS)
    team.save(files["policy"])
    draw_goals(run.scores, files["curve"])
    summary = soccer.play(team, rival, team_size=run.team_size, seed=seed).summary()
    soccer.record(team, rival, team_size=run.team_size, seed=seed).save_gif(files["gif"])
    text = (
        f"{common.score_lines(name, rival, summary)}\nWrote {', '.join(map(str, files.values()))}"
    )
    if learner == "pipe":
        summary, text = {"programs": team.formulas(), **summary}, f"{team}\n\n{text}"
    common.report(as_json, summary | files, text)


def _team_ppo(run: Any, ticks: int) -> Any:
    from indoor_soccer_agents.cli.team_ppo import progress_line
    from indoor_soccer_agents.experiments.protocols import learn_and_test_ticks
    from indoor_soccer_agents.learners.team_ppo.learner import TeamPPO

    # The team ends more decisive with half the usual bonus for varied actions.
    settings: Any = {"entropy": 0.005, "ramp": ticks * 2 // 3, "total_ticks": ticks}
    team = TeamPPO(run.team_size, run.seed, opponent="chaser", **settings)
    tests = sorted({ticks * test // _TESTS for test in range(_TESTS + 1)})
    for (score,) in learn_and_test_ticks(team, run, tests):
        bar = "#" * round(30 * score.goals_for / max(1, score.goals_for + score.goals_against))
        click.echo(f"{progress_line([score])} {bar}", err=True)
    return team


def _pipe(run: Any, games: int) -> Any:
    from indoor_soccer_agents.experiments.protocols import GAME_TICKS
    from indoor_soccer_agents.learners.pipe.learner import PIPE

    def test(pipe: PIPE) -> None:
        if pipe.games % max(1, games // _TESTS) == 0:
            run.test(pipe, pipe.games * GAME_TICKS)

    test(pipe := PIPE(run.team_size, run.seed))
    return pipe.learn(games, callback=test)
