"""Training an SB3 baseline for a budget of match ticks."""

import os
from collections.abc import Sequence
from typing import Any

from tqdm import tqdm

from indoor_soccer_agents.baselines.callbacks import EveryTicks, Ladder, MatchEvaluation
from indoor_soccer_agents.baselines.models import DISCOUNT, MATCHES, make_model
from indoor_soccer_agents.experiments.runs import Run
from indoor_soccer_agents.learners.torch_threads import one_thread
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.sb3 import SoccerVecEnv

with needs_extra("sb3"):
    from stable_baselines3.common.base_class import BaseAlgorithm
    from stable_baselines3.common.vec_env import VecEnvWrapper

    from indoor_soccer_agents.baselines.inputs import Magnified

_NOT_FOR_TESTS = ("end_on_goal", "max_cycles")


class _Progress(EveryTicks):
    def __init__(self, bar: Any) -> None:
        super().__init__(1000)
        self.bar = bar

    def on_interval(self, ticks: int) -> None:
        self.bar.update(ticks - self.bar.n)


class _Cautious(VecEnvWrapper):
    def __init__(self, env: SoccerVecEnv, caution: float) -> None:
        super().__init__(env)
        self.extra = checks.number("caution", caution, 0, 100) - 1

    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        observations, rewards, dones, infos = self.venv.step_wait()
        for slot in dones.nonzero()[0]:  # Episodes end at goals.
            rewards[slot] -= self.extra * infos[slot]["goals_against"]
        return observations, rewards, dones, infos


def train(
    algorithm: str,
    ticks: int = 1_000_000,
    *,
    seed: int = 0,
    opponents: Sequence[Any] | None = None,
    ramp: int = 0,
    self_play: float = 0.0,
    matches: int = MATCHES,
    magnify: bool = False,
    caution: float = 1.0,
    start: StrPath | None = None,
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
        opponents: Bots' names and policies, with equal chances; by default the random bot.
        ramp: Over so many match ticks, their chance of acting at random falls from 1 to 0.
        self_play: The share of episodes against frozen copies of the model.
        matches: How many run side by side.
        magnify: Read the inputs through ``Magnified``.
        caution: How many goals scored it takes to make up for one conceded.
        start: An SB3 zip of the same shape, whose weights it starts from.
        run: If given, it is tested every ``test_every`` ticks, in whole games.
        settings: Keyword arguments for SB3, over the tuned defaults.
        progress: Show a progress bar on a terminal.
        **options: The options of the game, such as ``team_size`` or ``game="robocup"``.

    Returns:
        The SB3 model.
    """
    ticks = checks.whole("ticks", ticks, 1)
    options.setdefault("end_on_goal", True)
    options.setdefault("shaping_discount", (settings or {}).get("gamma", DISCOUNT))
    if options.get("game") == "robocup":
        options.setdefault("action_set", "discrete")
        if magnify:
            raise ValueError("magnify is for the indoor game's inputs")
    env = SoccerVecEnv(matches, **options)
    ladder = Ladder(opponents or [env.batch.options.bot], ramp, self_play)
    bar = tqdm(
        None,
        algorithm,
        ticks,
        False,
        unit="tick",
        unit_scale=True,
        disable=None if progress else True,
    )
    settings = dict(settings or {})
    if magnify:
        reader = {"features_extractor_class": Magnified}
        settings["policy_kwargs"] = settings.get("policy_kwargs", {}) | reader
    with bar, one_thread():
        model = make_model(
            algorithm, _Cautious(env, caution), checks.whole("seed", seed, 0, 2**32 - 1), **settings
        )
        if start is not None:
            try:
                model.set_parameters(os.fspath(start), device="cpu")
            except (RuntimeError, KeyError) as error:
                raise ValueError(f"{start} does not fit this {algorithm}: {error}") from error
        # Before SB3's reset, so that the first episodes meet these opponents too.
        env.set_opponent(ladder.mixture(0))
        callbacks: list[Any] = [ladder, _Progress(bar)]
        if run is not None:
            game = {name: value for name, value in options.items() if name not in _NOT_FOR_TESTS}
            callbacks.append(MatchEvaluation(run, test_every, **game))
        return model.learn(ticks * env.players, callbacks, tb_log_name=algorithm)
