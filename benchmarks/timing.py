"""Measuring rates, here and in the peers' interpreter."""

import itertools
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

SIZES = (1, 3, 11)
BATCHES = (256, 1024, 4096, 16384)
ONE_THREAD = {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def peer_rate(interpreter: str, name: str, size: int) -> float:
    """Return a peer's ticks a second, measured in its own interpreter."""
    words = [interpreter, Path(__file__).with_name("peers.py"), name, str(size)]
    return float(subprocess.check_output(words, env=os.environ | ONE_THREAD))


def rate(call: Callable[[], object], seconds: float = 0.25, repeats: int = 3) -> float:
    """Return calls a second: the best of a few timed stretches, after one call to warm up."""
    call()
    best = 0.0
    for _ in range(repeats):
        calls, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            call()
            calls += 1
        best = max(best, calls / elapsed)
    return best


def batch_rate(step: Callable[[Any], object], actions: Sequence[Any], warm_up: int = 0) -> float:
    """Return match ticks a second for a batched ``step``, on actions drawn beforehand."""
    upcoming = itertools.cycle(actions)
    for _ in range(warm_up):
        step(next(upcoming))
    return len(actions[0]) * rate(lambda: step(next(upcoming)))


def parallel_rate(env: Any) -> float:
    """Return ticks a second for a PettingZoo parallel environment, on random actions."""
    env.reset(seed=0)
    actions = [
        {agent: env.action_space(agent).sample() for agent in env.agents} for _ in range(2000)
    ]

    def stretch() -> None:
        for action in actions:
            env.step(action)
            if not env.agents:
                env.reset()

    return len(actions) * rate(stretch)


def in_turns(*measures: Callable[[], float], rounds: int = 5) -> list[float]:
    """Return each one's best rate. They take turns, so that all meet the machine's slow spells."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [max(rates) for rates in zip(*results, strict=True)]


def ratio(first: Callable[[], float], second: Callable[[], float]) -> float:
    """Return one rate divided by another, measured in turns."""
    ours, theirs = in_turns(first, second)
    return ours / theirs
