"""The two forms of an action, a command and a number, and the checks of both."""

import contextlib
from collections.abc import Mapping, Sequence
from operator import index
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import COMMAND
from indoor_soccer_env.robocup.model.transitions import check_commands

FIELDS: tuple[str, ...] = COMMAND.names or ()
_KNOWN = frozenset(FIELDS)
_LIMITS = {"power": p.MAX_POWER, "direction": p.MAX_MOMENT, "neck_turn": p.MAX_MOMENT}
_CHOICES = [
    *((p.DASH, 100, angle) for angle in range(-135, 181, 45)),
    *((p.TURN, 0, moment) for moment in (-90, -30, -10, 10, 30, 90, 180)),
    *((p.KICK, power, angle) for power in (30, 100) for angle in range(-150, 181, 30)),
    *((p.CATCH, 0, angle) for angle in range(-135, 181, 45)),
    (p.TACKLE, 0, 0),
    (p.NONE, 0, 0),
]
DISCRETE_ACTIONS = np.array([(*choice, 0, 0) for choice in _CHOICES], COMMAND)
"""8 dashes, 7 turns, 24 kicks, 8 catches, a tackle, and nothing."""


def names_of(commands: Array) -> list[str]:
    """Return a name for each command, such as ``dash(100, 45)``."""
    rows = commands[["kind", "power", "direction"]].tolist()
    return [f"{p.Command(kind).name.lower()}({power:g}, {angle:g})" for kind, power, angle in rows]


class Commands(ActionSet):
    """The server's commands: an array of ``COMMAND``, or a dict in which ``kind`` is enough."""

    table = "commands"

    def space(self) -> Dict:
        """Return a new space for one player's command."""
        numbers = {name: Box(-limit, limit, ()) for name, limit in _LIMITS.items()}
        return Dict({"kind": Discrete(len(p.Command)), **numbers, "view": Discrete(len(p.View))})

    def checked(self, given: Any, shape: tuple[int, ...]) -> Array:
        """Return commands of this shape as an array, or say what is wrong with them."""
        if type(given) is np.ndarray and given.dtype is COMMAND and given.shape == shape:
            check_commands(commands := given.copy())
            return commands
        if getattr(getattr(given, "dtype", None), "names", None) == FIELDS:
            given = {name: given[name] for name in FIELDS}
        if not isinstance(given, Mapping) or "kind" not in given or not set(given) <= _KNOWN:
            raise ValueError(
                f"an action must be a robocup.COMMAND, or a dict with 'kind' and any of "
                f"{', '.join(FIELDS[1:])}, got {given!r:.120}"
            )
        commands = np.zeros(shape, COMMAND)
        for name, value in given.items():
            values, is_whole = np.asarray(value), COMMAND[name].kind == "i"
            fits = values.squeeze().shape == commands.squeeze().shape
            if values.dtype.kind not in ("iu" if is_whole else "iuf") or not fits:
                count = " × ".join(map(str, shape or [1]))
                wanted = f"{count} {'integer' if is_whole else 'number'}{'s' * (count != '1')}"
                raise ValueError(f"a command's {name} must be {wanted}, got {value!r:.80}")
            commands[name] = values.reshape(shape)
        check_commands(commands)
        return commands

    def joined(self, actions: Sequence[Any]) -> Array:
        """Join the agents' commands: at once if all are plain dicts, or else one by one."""
        with contextlib.suppress(TypeError, ValueError, KeyError, AttributeError, OverflowError):
            rows = [
                (
                    index(one["kind"]),
                    one.get("power", 0) + 0.0,
                    one.get("direction", 0) + 0.0,
                    one.get("neck_turn", 0) + 0.0,
                    index(one.get("view", 0)),
                )
                for one in actions
                if one.keys() <= _KNOWN
            ]
            if len(rows) == len(actions):
                return np.array(rows, COMMAND)
        return np.concatenate([self.checked(one, (1,)) for one in actions])

    def split(self, actions: Array) -> list[Any]:
        """Return an array of commands as members of ``space``."""
        columns = [actions[name].tolist() for name in FIELDS]
        for name, limit in _LIMITS.items():
            values = actions[name].clip(-limit, limit).astype(np.float32)
            columns[FIELDS.index(name)] = list(map(np.array, values))
        return [dict(zip(FIELDS, values, strict=True)) for values in zip(*columns, strict=True)]

    def from_numbers(self, numbers: Array) -> Array:
        """Return the commands of these discrete actions."""
        return DISCRETE_ACTIONS[numbers]

    def stored(self, actions: Array) -> Array:
        """Return commands as float32, with an axis added for their fields."""
        return np.stack([actions[name] for name in FIELDS], -1).astype(np.float32)

    def from_stored(self, stored: Array, players: int) -> Array:
        """Check and rebuild what ``stored`` gave."""
        checked_array(stored, "actions", np.float32, (None, players, len(FIELDS)))
        columns = {name: stored[..., n].astype(COMMAND[name]) for n, name in enumerate(FIELDS)}
        return self.checked(columns, stored.shape[:2])


COMMANDS = Commands(names_of(DISCRETE_ACTIONS))
ACTION_SETS = {"discrete": ActionSet(COMMANDS.names), "commands": COMMANDS}
