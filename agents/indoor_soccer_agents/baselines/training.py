"""Training an SB3 baseline for a budget of match ticks."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from tqdm import tqdm

from indoor_soccer_agents.baselines.callbacks import EveryTicks, Ladder, MatchEvaluation
from indoor_soccer_agents.baselines.models import DISCOUNT, MATCHES, make_model
from indoor_soccer_agents.experiments.runs import Run
from indoor_soccer_env import checks
from indoor_soccer_env.extras import needs_extra
from indoor_soccer_env.sb3 import SoccerVecEnv

with needs_extra("sb3"):
    import torch
    from stable_baselines3.common.base_class import BaseAlgorithm

_NOT_FOR_TESTS = ("end_on_goal", "max_cycles")


class _Progress(EveryTicks):
    def __init__(self, bar: Any) -> None:
        super().__init__(1000)
        self.bar = bar

    def on_interval(self, ticks: int) -> None:
        self.bar.update(ticks - self.bar.n)


def train(
    algorithm: str,
    ticks: int = 1_000_000,
    *,
    seed: int = 0,
    opponents: Sequence[Any] = ("bro",),
    ramp: int = 0,
    self_play: float = 0.0,
    matches: int = MATCHES,
    run: Run | None = None,
    test_every: int = 100_000,
    settings: dict[str, Any] | None = None,
    progress: bool = True,
    **options: Any,
) -> BaseAlgorithm:
    """Train one policy for the whole home team, on episodes that end at goals.

    Args:
        algorithm: "ppo", "a2c" or "dqn".
        ticks: The budget in match ticks, which SB3 rounds up to whole rollouts.
        seed: Decides the whole run.
        opponents: As for ``Ladder``, like ``ramp`` and ``self_play``.
        matches: How many run side by side.
        run: If given, it is tested every ``test_every`` ticks, in whole games.
        settings: Keyword arguments for SB3, over the tuned defaults.
        progress: Show a progress bar on a terminal.
        **options: The game's.

    Returns:
        The SB3 model.
    """
    ticks = checks.whole("ticks", ticks, 1)
    options.setdefault("end_on_goal", True)
    options.setdefault("shaping_discount", (settings or {}).get("gamma", DISCOUNT))
    env = SoccerVecEnv(matches, **options)
    ladder = Ladder(opponents, ramp, self_play)
    bar = tqdm(
        None,
        algorithm,
        ticks,
        False,
        unit="tick",
        unit_scale=True,
        disable=None if progress else True,
    )
    with bar, _one_thread():
        model = make_model(
            algorithm, env, checks.whole("seed", seed, 0, 2**32 - 1), **settings or {}
        )
        # Before SB3's reset, so that the first episodes meet these opponents too.
        env.set_opponent(ladder.mixture(0))
        callbacks: list[Any] = [ladder, _Progress(bar)]
        if run is not None:
            game = {name: value for name, value in options.items() if name not in _NOT_FOR_TESTS}
            callbacks.append(MatchEvaluation(run, test_every, **game))
        return model.learn(ticks * env.players, callbacks, tb_log_name=algorithm)


@contextlib.contextmanager
def _one_thread() -> Iterator[None]:
    """Small networks gain nothing from more, and the weights would depend on how many."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
