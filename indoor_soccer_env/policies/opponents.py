"""Ways to field a policy: by name, weakened, greedy, or as one of a mixture."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.core.spec import GAMES
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.models import as_policy
from indoor_soccer_env.policies.player import Player, Predictor, Query, respond

MAX_MIXTURE = 1000
BOTS: dict[str, type[Player]] = {}
"""The policies that go by a name. Each game adds its own."""
Side: TypeAlias = "str | Predictor | Mixture"
"""What can play for a side: a bot's name, anything with ``predict``, or a mixture."""


def resolve(policy: Any) -> Predictor:
    """Return a policy object as it is, or the bot that a string names."""
    if isinstance(policy, str) and policy in BOTS:
        return BOTS[policy]()
    if isinstance(policy, type) or not callable(getattr(policy, "predict", None)):
        raise ValueError(
            f"a policy must be one of {', '.join(map(repr, BOTS))} or an object with a predict "
            f'method, got {policy!r}; indoor_soccer_agents.load gives "united" and the other '
            "shipped and saved policies"
        )
    return policy  # type: ignore[no-any-return]


class Graded(Player):
    """A policy whose players each act at random with some chance, tick by tick.

    Args:
        policy: A bot's name or a policy. One that gives commands slips into discrete actions.
        randomness: From 0, the policy itself, to 1, which plays at random.
        seed: For ``act`` and ``predict``.
    """

    greedy = False

    def __init__(self, policy: str | Predictor, randomness: float, seed: int | None = None) -> None:
        super().__init__(seed)
        self.policy = resolve(policy)
        self.randomness = checks.number("randomness", randomness, 0, 1)
        space = getattr(policy, "action_space", None)
        self.players_per_row = len(getattr(space, "nvec", [0]))
        for name in ("plays", "observation", "action_set", "whole_team"):
            told = getattr(space, "made_for", {}).get(name)
            setattr(self, name, getattr(self.policy, name, None) or told)

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return the policy's actions, some of them replaced by random ones."""
        query = query._replace(greedy=query.greedy or self.greedy)
        actions, state = respond(as_policy(self.policy), query, state)
        own = self.actions or _likeliest_set(self.action_set, actions)
        actions = own.checked(actions, np.shape(actions) if own.is_numbered else query.starts.shape)
        slips = self.generator.random(actions.shape) < self.randomness
        instead = own.from_numbers(self.generator.integers(own.count, size=actions.shape))
        return np.where(slips, instead, actions), state


def _likeliest_set(name: str | None, actions: Any) -> ActionSet:
    """Outside a game, a policy that declares nothing has the first set that takes its actions."""
    is_numbered = np.asarray(actions).dtype.kind in "iu"
    games = sorted(GAMES.values(), key=lambda game: game.kind != "indoor")
    sets = (item for game in games for item in game.action_sets.items())
    return next(one for key, one in sets if name in (None, key) and one.is_numbered == is_numbered)


class Greedy(Graded):
    """A policy that always takes its likeliest action.

    Args:
        policy: A bot's name or a policy.
    """

    greedy = True

    def __init__(self, policy: str | Predictor) -> None:
        super().__init__(policy, 0.0)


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
