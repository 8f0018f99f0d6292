"""Copying a Stable-Baselines3 model into a ``Network``."""

from typing import Any

import numpy as np

from indoor_soccer_agents.learners.network import Network
from indoor_soccer_agents.learners.stored import game_of_environment
from indoor_soccer_env import SB3Policy
from indoor_soccer_env.core.spec import HOME, game_class
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.perceptron import Layers, outputs_of, torch_layers
from indoor_soccer_env.policies.fitting import fit

_TOLERANCE, _PROBES = 1e-4, 512


def export(model: Any, game: str | None = None, **options: Any) -> Network:
    """Copy an SB3 PPO, A2C or DQN model with an ``MlpPolicy`` into a ``Network``.

    Any ``VecNormalize`` is folded in. The copy is checked against the model, and refused if it
    differs.

    Args:
        model: The model, with one player's observations and actions, or an ``SB3Policy``.
        game: "indoor" or "robocup". It is needed only for a model that release 0.1.0 saved.
        **options: Of the game that it learned on, where neither its environment nor its spaces
            say.
    """
    frozen = model if isinstance(model, SB3Policy) else SB3Policy(model)
    told = getattr(frozen.action_space, "made_for", {"environment": "IndoorSoccer-v0"})
    batch = getattr(getattr(getattr(model, "env", None), "unwrapped", None), "batch", None)
    rules = game_class(game) if game else game_of_environment(told["environment"])
    known = {name: told[name] for name in rules.option_names() if name in told}
    spec = rules.of(**(batch.options.keywords() if batch else known) | options)
    coding, layers = fit(frozen, spec, HOME, spec.coding), _layers(frozen)
    rows = np.random.default_rng(0).uniform(size=(_PROBES, *frozen.observation_space.shape))
    low, high = frozen.observation_space.low, frozen.observation_space.high
    rows, limit = (low + rows * (high - low)).astype(np.float32), np.inf
    if frozen.scaling:
        mean, deviation, limit = frozen.scaling
        rows = (mean + (rows - (low + high) / 2) / (high - low) * 3 * deviation).astype(np.float32)
        layers = _normalising(layers, mean, deviation, limit)
    reads = {
        name: value for name, value in coding._asdict().items() if name in rules.option_names()
    }
    network = Network(layers, frozen.is_greedy, game=spec.kind, **spec.keywords() | reads)
    wanted = frozen.logits(frozen.normalised(rows), np.zeros(_PROBES, bool), [])[0]
    gap = np.ptp(outputs_of(network.layers, rows) - wanted, axis=1).max()
    if not gap <= _TOLERANCE * (1 + np.ptp(wanted)):
        raise ValueError(
            f"the copy's outputs differ from the model's by {gap:.2g}, so the model does more than "
            "its layers say; it can still play as it is"
        )
    return network


def _layers(frozen: SB3Policy) -> Layers:
    policy: Any = getattr(frozen.network, "q_net", frozen.network)
    features = getattr(policy, "features_extractor", None)
    extractor, is_plain = (
        type(features).__name__,
        not hasattr(policy, "lstm_actor") and frozen.frames == 1,
    )
    if not (
        extractor in ("FlattenExtractor", "Magnified")
        and is_plain
        and hasattr(frozen.action_space, "n")
    ):
        raise ValueError(
            f"export takes an MlpPolicy with Discrete actions and single frames, got a "
            f"{type(frozen.network).__name__} with a {extractor} and {frozen.action_space}; such a "
            "model can still play as it is"
        )
    modules = (
        policy.q_net if frozen.is_greedy else [*policy.mlp_extractor.policy_net, policy.action_net]
    )
    layers = torch_layers(modules)
    if extractor == "Magnified":
        weights, biases, activation = layers[0]
        weights = weights * policy.features_extractor.gain.numpy(force=True).astype(np.float64)
        centre = policy.features_extractor.centre.numpy(force=True)
        layers[0] = weights, biases - weights @ centre, activation
    return layers


def _normalising(layers: Layers, mean: Array, deviation: Array, limit: float) -> Layers:
    """Put layers in front that clip (x − mean) / deviation, as relu(z + c) − relu(z − c) − c."""
    (weights, biases, activation), ones = layers[0], np.ones(len(mean))
    centring = np.diag(ones), -mean, "none"  # On its own, since a tiny deviation magnifies rounding
    clipping = np.vstack([np.diag(1 / deviation)] * 2), limit * np.hstack([ones, -ones]), "relu"
    first = (
        np.hstack([weights, -weights]),
        biases - limit * weights.sum(axis=1, dtype=float),
        activation,
    )
    return [centring, clipping, first, *layers[1:]]
