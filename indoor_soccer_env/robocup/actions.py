"""The two forms of an action, a command and a number, and the checks of both."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import COMMAND
from indoor_soccer_env.robocup.model.transitions import check_commands

FIELDS: tuple[str, ...] = COMMAND.names or ()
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


def command_space() -> Dict:
    """Return the space of one player's command."""
    numbers = {name: Box(-limit, limit, ()) for name, limit in _LIMITS.items()}
    return Dict({"kind": Discrete(len(p.Command)), **numbers, "view": Discrete(len(p.View))})


def commands_of(given: Any, count: int) -> Array:
    """Return so many commands, from an array of them or a dict in which only ``kind`` is needed."""
    if type(given) is np.ndarray and given.dtype is COMMAND and given.size == count:
        check_commands(commands := given.flatten())
        return commands
    if getattr(getattr(given, "dtype", None), "names", None) == FIELDS:
        given = {name: given[name] for name in FIELDS}
    if not isinstance(given, Mapping) or "kind" not in given or not set(given) <= set(FIELDS):
        raise ValueError(
            f"an action must be a robocup.COMMAND, or a dict with 'kind' and any of "
            f"{', '.join(FIELDS[1:])}, got {given!r:.120}"
        )
    commands = np.zeros(count, COMMAND)
    for name, value in given.items():
        values, is_whole = np.asarray(value), COMMAND[name].kind == "i"
        if values.dtype.kind not in ("iu" if is_whole else "iuf") or values.size != count:
            wanted = f"{count} {'integer' if is_whole else 'number'}{'s' * (count != 1)}"
            raise ValueError(f"a command's {name} must be {wanted}, got {value!r:.80}")
        commands[name] = values.ravel()
    check_commands(commands)
    return commands


def as_dicts(commands: Array) -> list[dict[str, Any]]:
    """Return commands as members of ``command_space``."""
    columns = [commands[name].tolist() for name in FIELDS]
    for name, limit in _LIMITS.items():
        values = commands[name].clip(-limit, limit).astype(np.float32)
        columns[FIELDS.index(name)] = list(map(np.array, values))
    return [dict(zip(FIELDS, values, strict=True)) for values in zip(*columns, strict=True)]


def scaled(observations: Array, space: Box) -> Array:
    """Divide each input by its greatest size, as networks need."""
    return observations / np.maximum(-space.low, space.high)


def is_numbered(policy: Any) -> bool:
    """Tell whether a policy has ``Discrete`` actions, and so reads scaled inputs."""
    return hasattr(getattr(policy, "action_space", None), "n")
