"""Choosing numbered actions with draws from the match, also for Stable-Baselines3's models."""

import sys
from typing import Any

import numpy as np

from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.elementary import exp
from indoor_soccer_env.kernels.lanes import LANES, load, maximum, padded, splat, store, where

# Torch's matrix products take other paths, and round differently, for other numbers of rows.
_ROW_MULTIPLE = 16


def is_sb3(thing: Any, module: str, name: str) -> bool:
    """Tell whether something is of a Stable-Baselines3 class, without importing that."""
    return isinstance(thing, getattr(sys.modules.get(f"stable_baselines3.{module}"), name, ()))


def logits_of(model: Any, rows: Array) -> Array | None:
    """Return an SB3 actor's logits, a row for each action to choose, or None for anything else.

    SB3 itself would sample from torch's generator, and a game would depend on its batch.
    """
    policy = model.policy if is_sb3(model, "common.base_class", "BaseAlgorithm") else model
    if not is_sb3(policy, "common.policies", "ActorCriticPolicy") or hasattr(policy, "lstm_actor"):
        return None
    import torch

    filled = np.pad(rows, ((0, -len(rows) % _ROW_MULTIPLE), (0, 0)))
    policy.set_training_mode(False)
    with torch.no_grad():
        found = policy.get_distribution(torch.as_tensor(filled, device=policy.device)).distribution
        parts = found if isinstance(found, list) else [found]
        logits = torch.stack([one.logits for one in parts], 1)
    return logits[: len(rows)].flatten(0, 1).cpu().numpy()


def choose_by_model(
    model: Any, rows: Array, draws: Array, state: Any, starts: Array, greedy: bool
) -> tuple[Any, Any]:
    """Return the actions for rows of inputs, and the model's new state. DQN plays greedily."""
    logits = logits_of(model, rows)
    if logits is not None:
        table = np.pad(logits.T, ((0, 0), (0, padded(len(logits)) - len(logits))))
        chances = np.resize(draws, (1, table.shape[1]))
        actions = np.empty_like(chances)
        if not np.isfinite(table).all():
            raise ValueError("the model's action probabilities must be finite, got NaN")
        run(
            boltzmann,
            np.ascontiguousarray(table),
            len(table),
            chances,
            actions,
            len(logits),
            greedy,
        )
        return actions[0, : len(logits)].astype(np.int64), None
    greedy = greedy or is_sb3(getattr(model, "policy", model), "dqn.policies", "DQNPolicy")
    return model.predict(rows, state=state, episode_start=starts, deterministic=greedy)  # type: ignore[no-any-return]


@kernel
def boltzmann(
    scores: Array, choices: int, draws: Array, actions: Array, count: int, greedy: bool
) -> None:
    """Choose each action with a probability proportional to e to its score (equation 1).

    The first ``choices`` rows of ``scores`` are overwritten. ``greedy`` takes the best.
    """
    for column in range(0, count, LANES):
        best, action = load(scores, 0, column), splat(0.0)
        for row in range(1, choices):
            action = where(load(scores, row, column) > best, splat(row), action)
            best = maximum(load(scores, row, column), best)
        if not greedy:
            total, action = splat(0.0), splat(0.0)
            for row in range(choices):
                total = total + exp(load(scores, row, column) - best)
                store(scores, row, column, total)
            drawn = total * load(draws, 0, column)
            for row in range(choices - 1):
                action = action + where(load(scores, row, column) <= drawn, 1.0, 0.0)
        store(actions, 0, column, action)
