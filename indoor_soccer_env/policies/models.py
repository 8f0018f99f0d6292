"""Stable-Baselines3's and sb3-contrib's models as policies."""

import copy
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.sampling import sample, softmax
from indoor_soccer_env.policies.player import Opinion, Player, Query

DECLARED = ("plays", "observation", "action_set", "team_size")
"""The attributes in which a policy says what it was made for."""
# Torch's matrix products take other paths, and round differently, for other numbers of rows.
_ROW_MULTIPLE = 16


def is_sb3(thing: Any, module: str, name: str) -> bool:
    """Tell whether something is of a Stable-Baselines3 class, without importing that."""
    return isinstance(thing, getattr(sys.modules.get(f"stable_baselines3.{module}"), name, ()))


def as_policy(thing: Any) -> Any:
    """Return an SB3 model or network as an ``SB3Policy``, and anything else as it is."""
    is_model = is_sb3(thing, "common.base_class", "BaseAlgorithm")
    return SB3Policy(thing) if is_model or is_sb3(thing, "common.policies", "BasePolicy") else thing


class SB3Policy(Player):
    """A frozen copy of an SB3 model, with the preprocessing that it learned under.

    Games make one of any model that they are given. It reads the model's probabilities and
    samples with the match's draws, where SB3 would use torch's generator. Q-learners play greedily.

    Args:
        model: An algorithm such as ``PPO``, or its ``policy``.
        normalize: The ``VecNormalize`` that it learned under, or the file that its ``save``
            wrote, which **runs code**. False says that there was none. By default it is the one
            in the model's environment.
        frames: How many observations ``VecFrameStack`` gave it at a time.
        seed: For ``act`` and ``predict``.
    """

    def __init__(
        self, model: Any, *, normalize: Any = None, frames: int = 1, seed: int | None = None
    ) -> None:
        super().__init__(seed)
        self.name, self.frames = type(model).__name__, checks.whole("frames", frames, 1, 1000)
        network = getattr(model, "policy", model)
        # Torch cannot copy the last batch's distribution, and the optimiser is of no use here.
        spare = vars(getattr(network, "action_dist", network))
        left_out = [getattr(network, "optimizer", None)]
        left_out += [spare.get("distribution"), spare.get("distributions")]
        self.network = copy.deepcopy(network, dict.fromkeys(map(id, left_out)))
        self.network.set_training_mode(False)
        self.observation_space, self.action_space = model.observation_space, model.action_space
        if frames > 1:
            stacked = self.observation_space
            self.observation_space = Box(stacked.low[::frames], stacked.high[::frames])
        self.players_per_row = len(getattr(self.action_space, "nvec", [0]))
        self.scaling = _scaling(model, normalize)
        """None, or the mean, the deviation and the limit with which inputs are normalised."""
        self.fingerprint = getattr(self.network, "fingerprint", None)
        claims = getattr(self.action_space, "made_for", {})
        vars(self).update({name: getattr(model, name, None) for name in DECLARED})
        self._checker = Player()
        vars(self._checker).update(claims, input_size=self.observation_space.shape[-1])

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return an action for each row. The state has the stacked frames and any LSTM's."""
        rows, (stack, *hidden) = query.rows, state or [None]
        if self.players_per_row == 1:
            self._checker.check_inputs(rows)
        rows, stack = self._preprocessed(rows, query.starts, stack)
        logits, hidden = self.logits(rows, query.starts, hidden)
        if (
            hasattr(getattr(self.network, "action_dist", None), "apply_masking")
            and (masks := query.masks()) is not None
        ):
            logits[~np.reshape(masks, logits.shape).astype(bool)] = -np.inf
        actions = sample(logits, query.draws, query.greedy or self.is_greedy)
        has_state = stack is not None or hidden
        return actions.reshape(-1, *self.action_space.shape), (
            stack,
            *hidden,
        ) if has_state else None

    def explain(self, observations: Array) -> Opinion:
        """Return the actions' probabilities, and the critic's value or the largest Q-value."""
        import torch

        ticks, players, width = observations.shape
        is_recurrent, stack = hasattr(self.network, "lstm_actor"), None
        steps = ticks if is_recurrent or self.frames > 1 else 1  # Otherwise all ticks go at once.
        hidden: list[Array] = []
        outputs, seen = [], []
        for rows in observations.reshape(steps, -1, self.players_per_row * width):
            rows, stack = self._preprocessed(rows, starts := np.zeros(len(rows), bool), stack)
            logits, hidden = self.logits(rows, starts, hidden)
            outputs.append(logits)
            seen.append(rows)
        scores = np.reshape(outputs, (ticks, players, -1))
        if self.is_greedy:
            return Opinion(values=scores.max(axis=2))
        if is_recurrent:  # Its critic has a memory of its own.
            return Opinion(softmax(scores))
        with torch.no_grad():
            inputs = torch.as_tensor(np.concatenate(seen), device=self.network.device)
            values = self.network.predict_values(inputs).numpy(force=True)
        return Opinion(softmax(scores), values.repeat(self.players_per_row).reshape(ticks, -1))

    def _preprocessed(self, rows: Array, starts: Array, stack: Any) -> tuple[Array, Any]:
        """Return rows as the network reads them, and the new stack of frames."""
        is_early = self.scaling is not None and len(self.scaling[0]) == rows.shape[1]
        rows = self.normalised(rows) if is_early else rows
        if self.frames > 1:
            older = np.zeros((len(rows), (self.frames - 1) * rows.shape[1]), np.float32)
            if stack is not None:
                older[~starts] = stack[~starts, rows.shape[1] :]
            rows = stack = np.hstack([older, rows])
        return rows if is_early else self.normalised(rows), stack

    def normalised(self, rows: Array) -> Array:
        """Return rows as any ``VecNormalize`` gave them."""
        if self.scaling is None:
            return rows
        mean, deviation, limit = self.scaling
        return np.array(np.clip((rows - mean) / deviation, -limit, limit), np.float32)

    @property
    def is_greedy(self) -> bool:
        """Whether its outputs are values, and not the logits of probabilities."""
        return not hasattr(self.network, "get_distribution")

    def logits(self, rows: Array, starts: Array, hidden: list[Array]) -> tuple[Array, list[Array]]:
        """Return a row of outputs for each action to choose, and any LSTM's new state."""
        import torch

        network, spare = self.network, -len(rows) % _ROW_MULTIPLE

        def tensor(array: Array, axis: int = 0) -> Any:
            widths = [(0, spare * (one == axis)) for one in range(array.ndim)]
            return torch.as_tensor(
                np.pad(array, widths), dtype=torch.float32, device=network.device
            )

        with torch.no_grad():
            if hasattr(network, "lstm_actor"):
                layers, _, units = network.lstm_hidden_state_shape
                kept = [one * ~starts[:, None] for one in hidden]
                before = [tensor(one, 1) for one in kept or np.zeros((2, layers, len(rows), units))]
                # Told of a start, SB3 would take another path, which rounds differently.
                found, after = network.get_distribution(tensor(rows), before, 0 * tensor(starts))
                hidden = [one[:, : len(rows)].numpy(force=True) for one in after]
            elif not self.is_greedy:
                found = network.get_distribution(tensor(rows))
            elif hasattr(network, "quantile_net"):
                return network.quantile_net(tensor(rows)).mean(1)[: len(rows)].numpy(force=True), []
            else:
                outputs = getattr(network, "q_net", None) or network.action_net
                return outputs(tensor(rows))[: len(rows)].numpy(force=True), []
        parts = getattr(found, "distributions", None) or found.distribution
        logits = torch.stack(
            [one.logits for one in parts] if type(parts) is list else [parts.logits]
        )
        return logits.transpose(0, 1)[: len(rows)].flatten(0, 1).numpy(force=True), hidden


def _scaling(model: Any, normalize: Any) -> Any:
    if isinstance(normalize, str | os.PathLike):
        normalize = pickle.loads(Path(normalize).read_bytes())
    elif normalize is None:
        normalize = getattr(model, "_vec_normalize_env", None)
        if normalize is None and _was_normalised(model):
            raise ValueError(
                f"this {type(model).__name__} learned under VecNormalize, whose statistics are not "
                "in the model's file; give them as SB3Policy(model, normalize='stats.pkl'), or "
                "name the model as \"model.zip(normalize='stats.pkl')\". If only its rewards were "
                "normalised, give normalize=False"
            )
    if normalize and not is_sb3(normalize, "common.vec_env", "VecNormalize"):
        raise ValueError(f"normalize must be a VecNormalize, its file or False, got {normalize!r}")
    if not normalize or not normalize.norm_obs:
        return None
    moments = normalize.obs_rms
    return moments.mean.copy(), np.sqrt(moments.var + normalize.epsilon), normalize.clip_obs


def _was_normalised(model: Any) -> bool:
    """Tell by the last observations, which SB3 keeps as they came and as the model saw them."""
    if getattr(model, "_last_original_obs", None) is None:
        return False
    seen, space = model._last_obs, model.observation_space
    if seen is None:  # A new environment cleared them. Off-policy learners always keep the others.
        return not hasattr(model, "replay_buffer")
    on_a_bound = (seen == space.low) | (seen == space.high)
    if not (on_a_bound.any() or hasattr(model, "replay_buffer")):
        return True  # Nothing, such as a raw truth value, shows that only rewards were normalised.
    # A stack's bounds are not in the order of its inputs, so only the widest are telling.
    low, high = (
        (space.low, space.high)
        if hasattr(space, "made_for")
        else (space.low.min(), space.high.max())
    )
    return bool(((seen < low - 1e-4) | (seen > high + 1e-4)).any())
