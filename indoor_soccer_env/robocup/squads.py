"""Which player types a match has, and which player gets which."""

from collections import Counter
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.spec import SIDES, Sizes
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.robocup.model.player_types import draw_types
from indoor_soccer_env.robocup.model.settings import (
    MAX_TYPES,
    PLAYER_TYPE,
    Changes,
    PlayerType,
    checked_changes,
)

Types = str | tuple[Changes, ...]
Assigned = tuple[tuple[int, ...] | None, ...]
_FIELDS = tuple(PlayerType.fields)


def checked_types(given: Any) -> Types:
    """Check the option ``player_types``."""
    if isinstance(given, str) and given in ("drawn", "default"):
        return given
    if not isinstance(given, list | tuple | np.ndarray) or not np.ndim(np.asarray(given, object)):
        raise ValueError(f"player_types must be 'drawn', 'default' or a list, got {given!r:.80}")
    checks.whole("the number of player_types", len(given), 1, MAX_TYPES)
    return tuple(checked_changes("a player type", one, _FIELDS) for one in given)


class Squads:
    """The player types that two teams choose from.

    Args:
        rules: One element of ``RULES``.
        types: The checked option ``player_types``. What a listed type leaves out is as in type 0.
    """

    def __init__(self, rules: Array, types: Types) -> None:
        self.rules, usual = rules, {name: rules[name][0] for name in _FIELDS}
        given = {"drawn": (), "default": [()]}[types] if isinstance(types, str) else types
        self.listed = np.array([tuple((usual | dict(one)).values()) for one in given], PLAYER_TYPE)
        """Empty if each match draws its own."""
        self.count = len(self.listed) or int(rules["player_types"][0])

    def types(self, stream: np.uint64) -> Array:
        """Return the types of the match that draws them from this stream."""
        if len(self.listed):
            return self.listed.copy()
        run(draw_types, self.rules, np.uint64(stream), out := np.zeros(self.count, PLAYER_TYPE))
        return out

    def checked(self, what: str, given: Any, players: int) -> tuple[int, ...]:
        """Return the number of each player's type, if the server would allow that choice."""
        if not isinstance(given, list | tuple | range | np.ndarray) or len(given) != players:
            raise ValueError(
                f"{what} must list a type for each of {players} players, got {given!r:.80}"
            )
        numbers = tuple(checks.whole(f"a type in {what}", one, 0, self.count - 1) for one in given)
        most, may_share_0 = self.rules[["pt_max", "allow_mult_default_type"]][0].tolist()
        for number, count in Counter(numbers).items():
            if count > most >= 0 and not (number == 0 and may_share_0):
                raise ValueError(
                    f"{what} gives type {number} to {count} players, but pt_max is {most}"
                )
        return numbers

    def assigned(self, given: Any, team_size: Sizes) -> Assigned:
        """Check the option ``assigned_types``."""
        if not isinstance(given, list | tuple) or len(given) != len(SIDES):
            raise ValueError(
                f"assigned_types must be a pair: a list or None for each side, got {given!r:.80}"
            )
        return tuple(
            None if own is None else self.checked(f"{side}'s assigned_types", own, size)
            for side, own, size in zip(SIDES, given, team_size, strict=True)
        )

    def numbers(self, assigned: Assigned, team_size: Sizes) -> Array:
        """Return every player's type. By default player n has type n if it exists, or else 0."""
        both = (
            [number * (number < self.count) for number in range(size)] if own is None else own
            for own, size in zip(assigned, team_size, strict=True)
        )
        return np.array([number for side in both for number in side], np.int64)
