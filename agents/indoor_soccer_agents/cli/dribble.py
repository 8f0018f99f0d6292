"""``indoor-soccer train dribble``."""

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
