"""Asking the policies that played a recorded game what they made of each moment."""

import numpy as np

from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.replay import Replay
from indoor_soccer_env.policies.lineup import unwrapped
from indoor_soccer_env.policies.opponents import Mixture, Side, resolve
from indoor_soccer_env.policies.player import Player, is_plain
from indoor_soccer_env.viewing.commentary import Thoughts


def thoughts_of(arena: Arena, sides: tuple[Side, Side], replay: Replay, side: int) -> Thoughts:
    """Return a side's probabilities and values, in the game that an arena has played."""
    if not arena.lineups[side]:
        return Thoughts()
    number, given = arena.seats.playing[0, side], sides[side]
    seated = arena.lineups[side][number]
    names, policy = arena.spec.action_sets[seated.coding.action_set].names, seated.policy
    if seated.program:
        drawn = given.policies[number] if isinstance(given, Mixture) else resolve(given)
        policy = unwrapped(drawn)[0]
        now = policy.program(seated.coding, arena.spec.sizes_for(side))
        if not np.array_equal(now.parameters, seated.program.parameters):
            return Thoughts()  # It has learned on, so it is no longer the policy that played.
    # One of ours with a ``predict`` of its own does not play as its inherited ``explain`` says.
    is_misleading = isinstance(policy, Player) and not is_plain(policy)
    has_choices = seated.input_size and not seated.whole_team
    if is_misleading or not (has_choices and hasattr(policy, "explain")):
        return Thoughts()
    seen = replay.transitions(side=side)[0]
    chances, values = policy.explain(seen)
    for name, found, last in [("probabilities", chances, [len(names)]), ("values", values, [])]:
        if found is not None and np.shape(found) != (shape := (*seen.shape[:2], *last)):
            raise ValueError(f"{seated.name}.explain must give {name} of shape {shape}")
    if chances is not None:
        chances = (1 - seated.randomness) * np.asarray(chances) + seated.randomness / len(names)
    return Thoughts(names, chances, values)
