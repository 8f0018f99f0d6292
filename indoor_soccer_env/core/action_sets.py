"""What players can do, and the checks of what callers pass for it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space

from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.jit import Array

NO_NUMBER = -1
"""In the table of numbers, for a player whose action is in its game's own table."""


class ActionSet:
    """Numbered actions, which a game turns into its own inside compiled code.

    A subclass may take anything else, such as commands, into an array of the simulator's. It still
    has ``names``: the numbered actions among which a ``Graded`` policy slips.

    Args:
        names: One for each action, in the order of their numbers.
    """

    table = "numbers"
    """The array of the arena that holds such actions."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.count = tuple(names), len(names)
        self.is_numbered = self.table == ActionSet.table

    def space(self) -> Space[Any]:
        """Return a new space for one player's action."""
        return Discrete(self.count)

    def checked(self, given: Any, shape: tuple[int, ...]) -> Array:
        """Return actions of this shape as an array, or say what is wrong with them."""
        actions = np.asarray(given)
        if actions.shape != shape:
            raise ValueError(f"actions must have shape {shape}, got {actions.shape}")
        if actions.dtype.kind in "iu" and actions.min() >= 0 and actions.max() < self.count:
            return actions
        strays = [one for one in actions.ravel().tolist() if one not in range(self.count)]
        listed = f" ({', '.join(self.names)})" if self.count <= 8 else ""
        raise ValueError(
            f"actions must be integers from 0 to {self.count - 1}{listed}, "
            + (f"got {strays[0]!r}" if strays else f"got an array of {actions.dtype}")
        )

    def joined(self, actions: Sequence[Any]) -> Array:
        """Check one member of ``space`` for each player, and return them as one array."""
        return np.array([self.checked(action, ()) for action in actions])

    def split(self, actions: Array) -> list[Any]:
        """Return an array of actions as members of ``space``."""
        return list(actions.tolist())

    def from_numbers(self, numbers: Array) -> Array:
        """Return the actions with these numbers."""
        return numbers

    def stored(self, actions: Array) -> Array:
        """Return (ticks, players) actions as a replay holds them."""
        return actions.astype(np.min_scalar_type(self.count - 1))

    def from_stored(self, stored: Array, players: int) -> Array:
        """Check and rebuild what ``stored`` gave."""
        checked_array(stored, "actions", np.min_scalar_type(self.count - 1), (None, players))
        return self.checked(stored, stored.shape)
