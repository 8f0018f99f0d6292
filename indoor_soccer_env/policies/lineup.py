"""Who plays for a side: policies checked against a game, and packed for kernels."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.seats import BLIND, Member
from indoor_soccer_env.core.spec import Coding, GameSpec, input_bounds
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.compiled import CompiledPolicy, member_row
from indoor_soccer_env.policies.fitting import fit
from indoor_soccer_env.policies.models import as_policy
from indoor_soccer_env.policies.opponents import Graded, Mixture, Side, resolve
from indoor_soccer_env.policies.player import Program, is_plain
from indoor_soccer_env.viewing.recording import name_of


@dataclass(frozen=True, eq=False)
class Seated:
    """One policy of a line-up. A compiled one or an SB3 model stays as it was when seated."""

    name: str
    weight: float
    randomness: float
    greedy: bool
    coding: Coding
    input_size: int
    """0 for a policy that reads nothing."""
    whole_team: bool
    program: Program | None
    policy: Any
    """What Python calls, if there is no program."""
    coach: Any = None
    """Its ``choose_types``, if it has one."""


def unwrapped(policy: Any) -> tuple[Any, float, bool]:
    """Return the policy inside any ``Graded`` or ``Greedy``, its randomness, and its greed."""
    randomness, greedy = 0.0, False
    while is_plain(policy, Graded):
        randomness = 1 - (1 - randomness) * (1 - policy.randomness)
        policy, greedy = policy.policy, greedy or policy.greedy
    return as_policy(policy), randomness, greedy


def line_up(
    team: Side, spec: GameSpec, side: int, usual: Coding, greedy: bool, can_compile: bool
) -> list[Seated]:
    """Seat a policy or a mixture for one side.

    Args:
        team: Who plays.
        spec: The game.
        side: 0 for home, or 1 for away.
        usual: What a policy that declares nothing reads and does.
        greedy: Whether every policy takes its likeliest actions.
        can_compile: Whether the game's simulator runs compiled policies.
    """
    mixture, lineup = team if isinstance(team, Mixture) else Mixture([resolve(team)]), []
    size = 0
    for given, weight in zip(mixture.policies, mixture.weights, strict=True):
        policy, randomness, is_greedy = unwrapped(given)
        is_blind = is_plain(policy, CompiledPolicy) and policy.observation is None
        coding, sizes = fit(policy, spec, side, usual), spec.sizes_for(side)
        program = policy.program(coding, sizes) if can_compile and is_plain(policy) else None
        size += program.parameters.nbytes if program else 0
        checks.memory("the policies of a mixture", 2 * size)
        inputs = 0 if is_blind and program else len(input_bounds(spec, coding, sizes)[0])
        chances = weight, randomness, greedy or is_greedy
        how = bool(getattr(policy, "whole_team", False)), program, None if program else policy
        coach = getattr(policy, "choose_types", None)
        lineup.append(Seated(name_of(policy), *chances, coding, inputs, *how, coach))
    return lineup


def pack(lineups: list[list[Seated]], spec: GameSpec) -> tuple[Array, Array]:
    """Return both sides' ``Member`` records, and all their parameters in one vector."""
    rows, parameters, start = [], [np.zeros(0, np.float32)], 0
    for lineup in lineups:
        sums = list(itertools.accumulate(one.weight for one in lineup))
        for one, reached in zip(lineup, sums, strict=True):
            count = spec.action_sets[one.coding.action_set].count
            row = member_row(one.program, start, one.input_size, count, one.greedy)
            coding = spec.coding_number(one.coding) if one.input_size else BLIND
            rows.append((*row[:-4], one.whole_team, coding, reached / sums[-1], one.randomness))
            parameters += [one.program.parameters] if one.program else []
            start = row[2]
    return np.array(rows, Member.dtype), np.concatenate(parameters)
