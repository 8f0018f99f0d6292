"""The dribbling halves of ``indoor-soccer train`` and ``indoor-soccer reproduce``."""

from pathlib import Path
from typing import Any

from indoor_soccer_agents.cli import common


def train(settings: dict[str, Any], out: Path, command: str, seed: int, as_json: bool) -> None:
    """Run fitted value iteration, save the policy and test it."""
    from indoor_soccer_agents.robocup.dribble.fvi import FittedValueIteration
    from indoor_soccer_agents.robocup.dribble.policy import score_dribbler

    try:
        learner = FittedValueIteration(seed, None, **settings)
    except TypeError as error:
        raise ValueError(error) from None
    policy = learner.learn().policy
    policy.command = command
    policy.save(out)
    score = score_dribbler(policy, noise=learner.settings.noise, seed=seed)
    text = f"{score.distance:.2f} m in 1,000 episodes, and the ball lost in {score.lost:.1%}"
    common.report(as_json, {"policy": out, **score._asdict()}, f"{text}\nWrote {out}")


def reproduce(
    shipped: bool,
    seeds: range,
    iterations: int | None,
    scale: float | None,
    out: Path,
    as_json: bool,
    *workers: Any,
) -> None:
    """Run the experiment or read the shipped runs, and write its table and figure."""
    from indoor_soccer_agents.experiments import dribbling, protocols
    from indoor_soccer_env.common.files import atomic_write

    if shipped:
        tests = dribbling.read_tests(protocols.DATA / "dribble.csv")
    else:
        size = iterations or dribbling.ITERATIONS, scale or 1.0
        tests = dribbling.run_all(seeds, *size, out, *workers)
    figure, table, text = out / "dribble.png", out / "dribble.md", dribbling.table(tests)
    dribbling.draw(tests, figure)
    with atomic_write(table) as file:
        file.write(text.encode())
    result = {"rows": [test._asdict() for test in tests], "table": table, "figure": figure}
    common.report(as_json, result, f"{text}\nWrote {table} and {figure}")
