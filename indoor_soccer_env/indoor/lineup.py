"""Who plays for a side: policies checked against a game and packed for kernels."""

import itertools
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.inputs import BLIND, CODINGS, input_names
from indoor_soccer_env.indoor.opponents import Graded, Greedy, Mixture, Side, resolve
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.policy import Choose, Policy, kernel_address
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.indoor.state import HOME, MEMBER
from indoor_soccer_env.indoor.visitor import Visitor
from indoor_soccer_env.jit import Array


@dataclass(frozen=True, eq=False)
class Member:
    """One policy of a line-up. A compiled one is frozen as it was when it was seated."""

    name: str
    weight: float
    randomness: float
    greedy: bool
    coding: int
    input_size: int
    action_count: int
    visitor: Visitor | None = None
    choose: Choose | None = None
    parameters: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    memory_size: int = 0
    scratch_size: int = 0


def line_up(policy: Side, options: Options, side: int, size: int) -> list[Member]:
    """Seat a policy or a mixture for ``size`` players of one side."""
    mixture = policy if isinstance(policy, Mixture) else Mixture([resolve(policy)])
    home, away = options.team_size
    team_size = (home, away) if side == HOME else (away, home)
    return [
        _seat(one, weight, options, team_size, size)
        for one, weight in zip(mixture.policies, mixture.weights, strict=True)
    ]


def is_compiled_as(policy: Any, kind: type[Graded | Policy]) -> bool:
    """Tell whether a policy is of this class, and has no ``predict`` of its own to be obeyed."""
    return isinstance(policy, kind) and getattr(policy.predict, "__func__", None) is kind.predict


def _seat(
    policy: Any, weight: float, options: Options, team_size: tuple[int, int], size: int
) -> Member:
    randomness, greedy = 0.0, False
    while is_compiled_as(policy, Graded) or is_compiled_as(policy, Greedy):
        randomness = 1 - (1 - randomness) * (1 - policy.randomness)
        greedy |= isinstance(policy, Greedy)
        policy = policy.policy
    name = type(policy).__name__
    if not is_compiled_as(policy, Policy):
        policy = Visitor(policy, options, team_size, size)
    checks.one_of(f"{name}'s observation", policy.observation, (*CODINGS, None))
    checks.one_of(f"{name}'s action set", policy.action_set, ACTION_SETS)
    blind = policy.observation is None
    inputs = 0 if blind else len(input_names(policy.observation, team_size))
    coding = BLIND if blind else CODINGS.index(policy.observation)
    member = Member(
        name, weight, randomness, greedy, coding, inputs, len(ACTION_SETS[policy.action_set])
    )
    if isinstance(policy, Visitor):
        return replace(member, visitor=policy)
    if policy.observation == "full" and policy.team_size not in (None, team_size):
        raise ValueError(
            f"{name} reads the full observation of team_size={policy.team_size}, but plays at "
            f"{team_size}; observation='full_padded' gives a policy for any size"
        )
    if not blind and policy.input_size != inputs:
        raise ValueError(
            f"{name} reads {policy.input_size} inputs, but {policy.observation!r} observations "
            f"have {inputs} at {team_size[0]}v{team_size[1]}"
        )
    return replace(
        member,
        choose=type(policy).choose,
        parameters=np.array(policy.parameters(), np.float32).ravel(),
        memory_size=policy.memory_size,
        scratch_size=policy.scratch_size,
    )


def pack(lineups: list[list[Member]]) -> tuple[Array, Array]:
    """Return both sides' members as MEMBER records, and all their parameters in one vector."""
    rows, parameters, start = [], [np.zeros(0, np.float32)], 0
    for lineup in lineups:
        sums = list(itertools.accumulate(member.weight for member in lineup))
        for member, reached in zip(lineup, sums, strict=True):
            address = 0 if member.choose is None else kernel_address(member.choose)
            stop = start + len(member.parameters)
            sizes = (member.coding, member.memory_size, member.action_count)
            chances = (reached / sums[-1], member.randomness)
            rows.append((address, start, stop, *sizes, *chances, member.greedy))
            parameters.append(member.parameters)
            start = stop
    return np.array(rows, MEMBER), np.concatenate(parameters)
