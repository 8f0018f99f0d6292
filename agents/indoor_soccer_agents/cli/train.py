"""``indoor-soccer train``."""

import contextlib
import shlex
from pathlib import Path
from typing import Any

import click

from indoor_soccer_agents.cli import common, dribble

_CHECKPOINT_GAMES = 100
_PAPER_LEARNERS = ("pipe", "tdq")
_SB3 = ("ppo", "dqn", "a2c")
_ONLY_FOR = {
    "games": _PAPER_LEARNERS,
    "resume": (*_PAPER_LEARNERS, "team-ppo"),
    "threads": ("team-ppo",),
    **dict.fromkeys(["ticks", "opponent"], (*_PAPER_LEARNERS, "team-ppo", *_SB3)),
    **dict.fromkeys(["ramp", "self_play", "shaping", "start"], ("team-ppo", *_SB3)),
    **dict.fromkeys(["matches", "magnify", "caution"], _SB3),
}
_NOT_IN_COMMAND = ("out", "force", "as_json", "resume")


@click.command(
    epilog="Example: indoor-soccer train team-ppo --team-size 3 --ticks 2000000 --out team.npz"
)
@click.argument("method", type=click.Choice(["team-ppo", *_PAPER_LEARNERS, *_SB3, "dribble"]))
@common.any_game_options
@click.option(
    "--shaping", type=click.FloatRange(0), help="TeamPPO and SB3: the weight of the shaped reward."
)
@click.option(
    "--games", type=common.COUNT, help="PIPE and TD-Q: training games in all.  [default: 3300]"
)
@click.option(
    "--ticks",
    type=common.COUNT,
    help="The budget in match ticks.  [default for TeamPPO and SB3: 1000000]",
)
@click.option(
    "--opponent",
    multiple=True,
    help="As for play. Repeat it for a mixture.  [default: bro, or chasers]",
)
@click.option(
    "--ramp",
    type=common.COUNT,
    help="TeamPPO and SB3: opponents go from random to full strength over so many ticks.",
)
@click.option(
    "--self-play",
    type=click.FloatRange(0, 1),
    help="TeamPPO and SB3: the share of play against itself.",
)
@click.option("--magnify", is_flag=True, help="SB3: centre and magnify the distances and speed.")
@click.option(
    "--caution", type=click.FloatRange(0), help="SB3: what a goal against costs.  [default: 1]"
)
@click.option(
    "--start", type=common.FILE, help="Start from the weights in TeamPPO's .npz, or in SB3's .zip."
)
@click.option("--matches", type=common.COUNT, help="SB3: matches side by side.  [default: 100]")
@click.option("--threads", type=common.COUNT, help="TeamPPO: how many to use.  [default: 1]")
@common.assignment_option("--set", "settings", help="A setting of the learner; repeatable.")
@click.option(
    "--out", type=common.FILE, help="The policy's file.  [default: runs/METHOD-SIZE-seedSEED.npz]"
)
@click.option(
    "--resume", is_flag=True, help="TeamPPO, PIPE and TD-Q: go on from the checkpoint at --out."
)
@common.force_option
@common.seed_option
@common.json_option
def train(
    method: str,
    games: int | None,
    ticks: int | None,
    opponent: tuple[str, ...],
    ramp: int | None,
    self_play: float | None,
    matches: int | None,
    magnify: bool,
    caution: float | None,
    start: Path | None,
    threads: int | None,
    settings: dict[str, Any],
    out: Path | None,
    resume: bool,
    force: bool,
    seed: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Train one policy for the home team, or a dribbler, and save it.

    `team-ppo` is the quickest learner. Its file is a checkpoint too, written after each tenth of
    the budget and every 30 seconds, and its tests (.csv) lie beside it. PIPE and TD-Q write a
    checkpoint every 100 games. PPO, DQN and A2C need the sb3 extra, and leave the SB3 model (.zip),
    their tests and TensorBoard logs beside the policy. All but PIPE and TD-Q also take --game
    robocup, with discrete actions; `team-ppo` learns with --action-set commands too.

    `dribble` is fitted value iteration on the RoboCup dribble task. It needs the sb3 extra too,
    and takes only --set, as in `--set noise=True --set iterations=50`.
    """
    given = click.get_current_context().params
    for name, methods in _ONLY_FOR.items():
        if method not in methods:
            common.refuse_unused(method, {f"--{name.replace('_', '-')}": given[name]})
    if method == "dribble":
        common.refuse_unused(method, {f"--{k.replace('_', '-')}": v for k, v in options.items()})
        common.refuse_existing(force, out := out or Path("runs", f"dribble-seed{seed}.npz"))
        dribble.train(settings, out, _command(), seed, as_json)
        return
    is_robocup = options["game"] == "robocup"
    common.refuse_unused(method, {"--game robocup": is_robocup and method in _PAPER_LEARNERS})
    opponent = opponent or ("chasers" if is_robocup else "bro",)
    if games and ticks:
        raise click.UsageError("give --games or --ticks, not both")
    import indoor_soccer_env as soccer
    from indoor_soccer_agents.cli import team_ppo
    from indoor_soccer_agents.experiments.protocols import LEARNERS
    from indoor_soccer_agents.learners.team_ppo.learner import TeamPPO
    from indoor_soccer_agents.loading import load, load_stored
    from indoor_soccer_env.core.play import play

    game = common.game_of(options, {"action_set": "discrete"} if is_robocup else {})
    # Only what was asked for, since the learners have defaults of their own.
    asked = {name for name, value in options.items() if value is not None} | {*options["others"]}
    options = {k: v for k, v in game.keywords().items() if k in asked | {"action_set", "team_size"}}
    home, away = game.team_size
    out = out or Path("runs", f"{method}-{home}v{away}-seed{seed}.npz")
    opponents = [load(name, (away, home)) for name in opponent]
    rivals = opponents[0] if len(opponents) == 1 else soccer.Mixture(opponents)
    if method in _PAPER_LEARNERS:
        games = games or (-(-ticks // game.max_cycles) if ticks else 3300)
        common.check_settings(method, settings, LEARNERS[method].Settings)
        policy: Any = LEARNERS[method](seed=seed, **settings, **options)
        common.refuse_existing(force or resume, out)
        policy = _resumed(out) if resume and out.exists() else policy
        game = policy.options
        if policy.games > games:
            click.echo(f"{out} has played {policy.games} games already.", err=True)

        def save(learner: Any) -> None:
            if learner.games % _CHECKPOINT_GAMES == 0 or learner.games == games:
                learner.command = _command(games=learner.games, ticks=None)
                learner.save(out)

        policy.learn(max(0, games - policy.games), opponent=rivals, callback=save)
    elif method == "team-ppo":
        common.check_settings(method, settings, TeamPPO.Settings)
        flags = {"ramp": ramp, "self_play": self_play, "threads": threads}
        settings = settings | {name: value for name, value in flags.items() if value is not None}
        options["game"], ticks = game.kind, ticks or 1_000_000
        common.refuse_existing(force or resume, out)
        is_resumed = resume and out.exists()
        common.refuse_existing(force or is_resumed, *_beside(out, ".csv"))
        if is_resumed:
            policy = _resumed(out)
            before = _split_last(policy.command)[0]
        else:
            earlier = load_stored(start) if start else None
            if start and not isinstance(earlier, TeamPPO):
                raise ValueError(f"--start needs a file of TeamPPO's, and {start} is not one")
            policy = TeamPPO(seed=seed, opponent=opponent, start=earlier, **settings, **options)
            before = _first_making(earlier, start) if start else ""
        if policy.asked > ticks:
            click.echo(f"{out} has played {policy.asked} ticks already.", err=True)
        run = _run(method, options, seed)
        team_ppo.train(
            policy, ticks, out, run, lambda done: before + _command(ticks=done), opponent
        )
    else:
        ladder = {"opponents": opponents, "ramp": ramp or 0, "self_play": self_play or 0.0}
        ladder |= {
            "magnify": magnify,
            "start": start,
            "caution": 1.0 if caution is None else caution,
        }
        ladder |= {"matches": matches} if matches else {}
        policy = _baseline(
            method,
            ticks or 1_000_000,
            out,
            force,
            seed,
            settings,
            ladder,
            options | {"game": game.kind},
        )
    summary = play(game, policy, rivals, seed=seed).summary()
    text = f"{common.score_lines(method, '/'.join(opponent), summary)}\nWrote {out}"
    common.report(
        as_json, {"policy": out, **summary}, f"{policy}\n\n{text}" if method == "pipe" else text
    )


def _resumed(out: Path) -> Any:
    """Return the learner in a checkpoint, if this command made it."""
    from indoor_soccer_agents.loading import load_stored

    learner, given = load_stored(out), click.get_current_context().params
    is_same = _without_budget(learner.command or "") == _without_budget(_command(game=None))
    if is_same and learner.environment == "IndoorSoccer-v0" and given["game"] != "robocup":
        given["game"] = "indoor-v0"  # The same command meant that game to release 0.1.0.
    elif _without_budget(learner.command or "") != _without_budget(_command()):
        made = f"`{learner.command}`" if learner.command else "another program"
        raise ValueError(
            f"{out} was made by {made}; --resume needs the same options, but for the budget"
        )
    return learner


def _run(method: str, options: dict[str, Any], seed: int) -> Any:
    """Return what plays a run's tests. RoboCup's are fewer, since they take longer."""
    from indoor_soccer_agents.experiments.runs import Run

    tests: Any = {"opponents": ["chasers"], "games": 4} if options["game"] == "robocup" else {}
    return Run(method, options["team_size"][0], seed, **tests)


def _beside(out: Path, *suffixes: str) -> list[Path]:
    """Return the other files of a run."""
    if out.suffix in suffixes:
        raise ValueError(f"--out names the policy, so it cannot end in {out.suffix}; use .npz")
    return [out.with_suffix(suffix) for suffix in suffixes]


def _baseline(
    method: str,
    ticks: int,
    out: Path,
    force: bool,
    seed: int,
    settings: dict[str, Any],
    ladder: dict[str, Any],
    options: dict[str, Any],
) -> Any:
    from indoor_soccer_agents.baselines.models import ALGORITHMS, MATCHES, make_model
    from indoor_soccer_agents.baselines.training import train
    from indoor_soccer_agents.learners.export import export
    from indoor_soccer_agents.loading import load, load_stored
    from indoor_soccer_env.common.files import atomic_write
    from indoor_soccer_env.sb3 import SoccerVecEnv

    fixed = ("policy", "env", "seed", "_init_setup_model")
    common.check_settings(method, settings, ALGORITHMS[method], fixed)
    archive, tests = _beside(out, ".zip", ".csv")
    common.refuse_existing(force, out, archive, tests)
    # Settings that export refuses must not cost a whole training.
    export(make_model(method, SoccerVecEnv(ladder.get("matches", MATCHES), **options), **settings))
    command = _command()
    if start := ladder["start"]:
        with contextlib.suppress(ValueError, OSError):  # The file beside it may be anything.
            earlier = load_stored(file := start.with_suffix(".npz"))
            weights = export(load(start), **options).parameters().tobytes()
            if earlier.kind == "network" and weights == earlier.parameters().tobytes():
                command = _first_making(earlier, file) + command
    run = _run(method, options, seed)
    settings = {"tensorboard_log": str(out.with_name(f"{out.stem}-tensorboard"))} | settings
    model = train(
        method,
        ticks,
        seed=seed,
        run=run,
        test_every=max(1, ticks // 10),
        settings=settings,
        **ladder,
        **options,
    )
    with atomic_write(archive) as zip_file:
        model.save(zip_file)  # type: ignore[arg-type]
    run.save(tests)
    policy = export(model)
    policy.command = command
    policy.save(out)
    return policy


def _command(**changes: Any) -> str:
    """Rebuild this command line with its options in a fixed order, and without its output."""
    context = click.get_current_context()
    words = ["indoor-soccer", "train", context.params["method"]]
    for parameter in context.command.params[1:]:
        value = (context.params | changes).get(parameter.name or "")
        if value is None or value is False or parameter.name in _NOT_IN_COMMAND:
            continue
        if parameter.name == "team_size":
            value = "{}v{}".format(*value)
        elif isinstance(value, dict):
            value = tuple(f"{name}={setting!r}" for name, setting in sorted(value.items()))
        for one in value if isinstance(value, tuple) else [value]:
            words += [parameter.opts[0]] if one is True else [parameter.opts[0], str(one)]
    return shlex.join(words)


def _first_making(earlier: Any, file: Path) -> str:
    """Return the start of a command line that first makes an earlier policy's file."""
    return f"{earlier.command} --out {shlex.quote(str(file))} && " if earlier.command else ""


def _split_last(line: str) -> tuple[str, str]:
    """Split a command line before its last command."""
    before, found, last = line.rpartition("&& indoor-soccer train ")
    return (f"{before}&& ", f"indoor-soccer train {last}") if found else ("", line)


def _without_budget(command: str) -> list[str]:
    words = shlex.split(_split_last(command)[1])
    pairs = zip(words[3::2], words[4::2], strict=False)
    return words[:3] + [
        f"{name} {value}" for name, value in pairs if name not in ("--games", "--ticks")
    ]
