"""Checking what a policy was made for against a game, wherever the two meet.

A policy declares that in its attributes. A model learns it from its environment's spaces, which
carry a ``made_for`` dict that SB3 saves with them.
"""

import dataclasses
import warnings
from typing import Any, TypeVar

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.spec import Coding, GameSpec, Sizes, input_bounds
from indoor_soccer_env.policies.models import DECLARED
from indoor_soccer_env.viewing.recording import name_of

Space = TypeVar("Space")


def stamped(space: Space, spec: GameSpec, side: int) -> Space:
    """Write on an agent's space what its inputs and actions mean."""
    claims = spec.title, spec.observation, spec.action_set, spec.sizes_for(side), spec.environment
    vars(space)["made_for"] = dict(zip((*DECLARED, "environment"), claims, strict=True))
    return space


def fit(policy: Any, spec: GameSpec, side: int, usual: Coding) -> Coding:
    """Return what a policy reads and does on a side, unless the game cannot give it that.

    Args:
        policy: Any object with ``predict``.
        spec: The game.
        side: 0 for home, or 1 for away.
        usual: What it gets if it says nothing.
    """
    name, sizes = name_of(policy), spec.sizes_for(side)
    seen, done = (getattr(policy, f"{kind}_space", None) for kind in ("observation", "action"))
    declared = {key: value for key in DECLARED if (value := getattr(policy, key, None)) is not None}
    claims = getattr(seen, "made_for", getattr(done, "made_for", {})) | declared
    if claims.get("plays", spec.title) != spec.title:
        raise ValueError(f"{name} plays {claims['plays']}, not {spec.title}")
    warn_of_version(claims.get("environment", getattr(policy, "environment", None)), spec)
    action_set = claims.get("action_set") or _action_set_of(done, spec) or usual.action_set
    observation = claims.get("observation", usual.observation)
    checks.one_of(f"{name}'s action set", action_set, spec.action_sets)
    checks.one_of(f"{name}'s observation", observation, spec.observations)
    coding, trained = (
        Coding(observation, action_set),
        checks.team_sizes(claims.get("team_size", sizes)),
    )
    if hasattr(seen, "low"):
        allowed = [observation] if "observation" in claims else spec.observations
        is_told = hasattr(seen, "made_for") or "observation" in declared
        coding = _coding_of(
            policy, spec, sizes, [Coding(one, action_set) for one in allowed], is_told
        )
    names, own = (input_bounds(spec, coding, one)[0] for one in (sizes, trained))
    size = getattr(policy, "input_size", None) if "observation" in claims else None
    if size not in (None, len(own)):
        raise ValueError(
            f"{name} reads {size} inputs, but {coding.observation!r} observations have {len(own)} "
            "at {}v{}; give it the observation= and team_size= that it learned with".format(
                *trained
            )
        )
    if names != own:
        raise ValueError(
            f"{name} reads the {coding.observation} observation of team_size={trained}, but plays "
            f"at {sizes}" + "; 'full_padded' gives a policy for any size" * (observation == "full")
        )
    return coding


def warn_of_version(learned_on: Any, spec: GameSpec) -> None:
    """Warn of a policy from another version of the same environment."""
    now = spec.environment
    if learned_on != now and str(learned_on).rpartition("-v")[0] == now.rpartition("-v")[0]:
        warnings.warn(f"the policy learned on {learned_on}, and this is {now}", stacklevel=4)


def _action_set_of(space: Any, spec: GameSpec) -> str | None:
    if space is None or callable(space) or hasattr(space, "spaces"):
        return None
    count = space.nvec[0] if hasattr(space, "nvec") else getattr(space, "n", None)
    counts = {one.count: name for name, one in spec.action_sets.items() if one.is_numbered}
    if count not in counts:
        sizes = ", ".join(f"{name} has {count}" for count, name in counts.items())
        raise ValueError(f"the policy's actions are {space}, which is no action set: {sizes}")
    return counts[count]


def _coding_of(
    policy: Any, spec: GameSpec, sizes: Sizes, among: list[Coding], is_told: bool
) -> Coding:
    """Return the coding whose shape and, unless the policy has told it, bounds its space has."""
    space, players = policy.observation_space, getattr(policy, "players_per_row", 1)
    widths = {one: players * len(input_bounds(spec, one, sizes)[0]) for one in among}
    fitting = [one for one, width in widths.items() if (width,) == space.shape]
    for coding in fitting:
        # It may have learned under other rules, so only the bounds that they leave alone count.
        own, other = (
            np.tile(input_bounds(one, coding, sizes)[1], players)
            for one in (spec, dataclasses.replace(spec, **spec.other_bounds))
        )
        if is_told or (np.isclose(own, [space.low, space.high]) | (own != other)).all():
            return coding
    cause = "with bounds that no coding has" if fitting else "which no coding gives"
    listed = ", ".join(f"{one.observation} has {width}" for one, width in widths.items())
    raise ValueError(
        f"{name_of(policy)} reads observations of shape {space.shape}, {cause} at {sizes[0]}v"
        f"{sizes[1]} ({listed}). It learned at another team_size or under a wrapper. For stacked "
        "frames, pass SB3Policy(model, frames=N); if it does read a coding, set its observation"
    )
