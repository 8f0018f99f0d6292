"""Ways to field a policy: weakened, greedy, or as one of a mixture."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.bots import BOTS
from indoor_soccer_env.indoor.policy import Player, Predictor

MAX_MIXTURE = 1000
Side: TypeAlias = "str | Predictor | Mixture"
"""What can play for a side: a bot's name, anything with ``predict``, or a mixture."""


def resolve(policy: Any) -> Predictor:
    """Return a policy object as it is, or the bot that a string names."""
    if isinstance(policy, str) and policy in BOTS:
        return BOTS[policy]()
    if isinstance(policy, type) or not callable(getattr(policy, "predict", None)):
        raise ValueError(
            f"a policy must be one of {', '.join(map(repr, BOTS))} or an object with a predict "
            f"method, got {policy!r}; indoor_soccer_agents.load gives shipped and saved policies"
        )
    if getattr(policy, "plays", "indoor soccer") != "indoor soccer":
        raise ValueError(f"{type(policy).__name__} plays {policy.plays}, not indoor soccer")
    return policy  # type: ignore[no-any-return]


class Graded(Player):
    """A policy whose players each act at random with some chance, tick by tick.

    Args:
        policy: A bot's name or a policy.
        randomness: From 0, the policy itself, to 1, which plays like ``bro``.
        seed: For ``act`` and ``predict``.
    """

    def __init__(self, policy: str | Predictor, randomness: float, seed: int | None = None) -> None:
        super().__init__(seed)
        self.policy = resolve(policy)
        self.randomness = checks.number("randomness", randomness, 0, 1)
        self.observation = getattr(self.policy, "observation", None)
        self.action_set = getattr(self.policy, "action_set", "paper")

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Any, Any]:
        """Return the policy's actions, some of them replaced by random ones."""
        actions, state = self.policy.predict(observation, state, episode_start, deterministic)
        slips = self.generator.random(np.shape(actions)) < self.randomness
        instead = self.generator.integers(self.action_count, size=np.shape(actions))
        return np.where(slips, instead, actions), state


class Greedy(Graded):
    """A policy that always takes its likeliest action."""

    def __init__(self, policy: str | Predictor) -> None:
        super().__init__(policy, 0.0)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Any, Any]:
        """Return the policy's deterministic actions."""
        return self.policy.predict(observation, state, episode_start, True)


class Mixture:
    """Policies of which each match draws one for each episode.

    Args:
        policies: Bots' names and policies.
        weights: Their relative chances; equal by default.
    """

    def __init__(
        self, policies: Sequence[str | Predictor], weights: Sequence[float] | None = None
    ) -> None:
        if isinstance(policies, str) or not 1 <= len(policies) <= MAX_MIXTURE:
            raise ValueError(
                f"a mixture needs a list of 1 to {MAX_MIXTURE} policies, got {policies!r:.80}"
            )
        self.policies = [resolve(policy) for policy in policies]
        given = [1.0] * len(policies) if weights is None else weights
        self.weights = [checks.number("a weight", weight, 0) for weight in given]
        if len(self.weights) != len(policies) or not sum(self.weights) > 0:
            raise ValueError(
                f"weights must be {len(policies)} numbers, not all zero, got {weights!r}"
            )
