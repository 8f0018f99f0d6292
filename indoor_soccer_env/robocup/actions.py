"""The two forms of an action, a command and a number, and the checks of both."""

import contextlib
from collections.abc import Mapping, Sequence
from operator import index
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.jit import Array, kernel, run
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model import speech
from indoor_soccer_env.robocup.model.state import COMMAND, MATCH_COMMAND, MatchOrder
from indoor_soccer_env.robocup.model.transitions import check_commands

FIELDS: tuple[str, ...] = MATCH_COMMAND.names or ()
_UNSPOKEN: tuple[str, ...] = COMMAND.names or ()
_LISTENERS = 2 * p.MAX_TEAM_SIZE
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


def widened(commands: Array) -> Array:
    """Return an array of ``COMMAND`` as one of ``MATCH_COMMAND``, in which nobody speaks."""
    out = np.zeros(commands.shape, MATCH_COMMAND)
    out[list(_UNSPOKEN)] = commands
    return out


NUMBERED = widened(DISCRETE_ACTIONS)


@kernel
def is_spoken_well(commands: Records[MatchOrder]) -> bool:
    """Tell whether every ``attention`` and ``say`` is in range."""
    fits = True
    for command in commands:
        fits &= -1 <= command.attention <= _LISTENERS and 0 <= command.say < speech.MESSAGES
    return fits


def check_match_commands(commands: Array) -> None:
    """Refuse anything in an array of ``MATCH_COMMAND`` that is NaN or has no meaning."""
    check_commands(commands)
    if not run(is_spoken_well, commands.ravel()):
        for value in commands["attention"].min(), commands["attention"].max():
            checks.whole("a command's attention", value, -1, _LISTENERS)
        for value in commands["say"].min(), commands["say"].max():
            checks.whole("a command's say", value, 0, speech.MESSAGES - 1)


def names_of(commands: Array) -> list[str]:
    """Return a name for each command, such as ``dash(100, 45)``."""
    rows = commands[["kind", "power", "direction"]].tolist()
    return [f"{p.Command(kind).name.lower()}({power:g}, {angle:g})" for kind, power, angle in rows]


class Commands(ActionSet):
    """The server's commands: an array of either kind, or a dict in which ``kind`` is enough.

    Args:
        is_drill: If so, its space has no moves or fouls, and its replays keep no speech.
    """

    table = "commands"

    def __init__(self, is_drill: bool = False) -> None:
        super().__init__(names_of(DISCRETE_ACTIONS))
        self.is_drill = is_drill

    def space(self) -> Dict:
        """Return a new space for one player's command.

        It leaves out ``attention`` and ``say``, since no learner has a head for 10**18 messages.
        """
        numbers = {name: Box(-limit, limit, ()) for name, limit in _LIMITS.items()}
        kinds = Discrete(p.MOVE if self.is_drill else len(p.Command))
        return Dict({"kind": kinds, **numbers, "view": Discrete(len(p.View))})

    def checked(self, given: Any, shape: tuple[int, ...]) -> Array:
        """Return commands of this shape as an array, or say what is wrong with them."""
        is_array = type(given) is np.ndarray and given.shape == shape
        if is_array and given.dtype is MATCH_COMMAND:
            commands: Array = given.copy()
        elif is_array and given.dtype is COMMAND:
            commands = widened(given)
        else:
            commands = _from_fields(given, shape)
        check_match_commands(commands)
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
                    index(one.get("attention", 0)),
                    index(one.get("say", 0)),
                )
                for one in actions
                if one.keys() <= _KNOWN
            ]
            if len(rows) == len(actions):
                return np.array(rows, MATCH_COMMAND)
        return np.concatenate([self.checked(one, (1,)) for one in actions])

    def split(self, actions: Array) -> list[Any]:
        """Return an array of commands as members of ``space``, with any speech added."""
        columns = [actions[name].tolist() for name in _UNSPOKEN]
        for name, limit in _LIMITS.items():
            values = actions[name].clip(-limit, limit).astype(np.float32)
            columns[_UNSPOKEN.index(name)] = list(map(np.array, values))
        found = [dict(zip(_UNSPOKEN, values, strict=True)) for values in zip(*columns, strict=True)]
        for name in (actions.dtype.names or ())[len(_UNSPOKEN) :]:
            for place in np.flatnonzero(actions[name]):
                found[place][name] = int(actions[name][place])
        return found

    def from_numbers(self, numbers: Array) -> Array:
        """Return the commands of these discrete actions."""
        return NUMBERED[numbers]

    def stored(self, actions: Array) -> Array:
        """Return commands as float32, with an axis added for their fields and a message's parts."""
        columns = [actions[name] for name in (_UNSPOKEN if self.is_drill else FIELDS[:-1])]
        parts = range(0 if self.is_drill else speech.PARTS)
        columns += [speech.part_of(actions["say"], part) for part in parts]  # type: ignore[arg-type, misc]
        return np.stack(columns, -1, dtype=np.float32)

    def from_stored(self, stored: Array, players: int) -> Array:
        """Check and rebuild what ``stored`` gave, with or without speech."""
        is_spoken = stored.shape[-1:] != (len(_UNSPOKEN),)
        names = FIELDS[:-1] if is_spoken else _UNSPOKEN
        width = len(names) + speech.PARTS * is_spoken
        checked_array(stored, "actions", np.float32, (None, players, width))
        columns = {name: stored[..., n].astype(MATCH_COMMAND[name]) for n, name in enumerate(names)}
        if is_spoken:
            parts = stored[..., len(names) :].astype(np.int64)
            columns["say"] = (parts << speech.PART_BITS * np.arange(speech.PARTS)).sum(axis=-1)
        return self.checked(columns, stored.shape[:2])


def _from_fields(given: Any, shape: tuple[int, ...]) -> Array:
    if (names := getattr(getattr(given, "dtype", None), "names", None)) in (FIELDS, _UNSPOKEN):
        given = {name: given[name] for name in names}
    if not isinstance(given, Mapping) or "kind" not in given or not set(given) <= _KNOWN:
        raise ValueError(
            f"an action must be a robocup.COMMAND, or a dict with 'kind' and any of "
            f"{', '.join(FIELDS[1:])}, got {given!r:.120}"
        )
    commands = np.zeros(shape, MATCH_COMMAND)
    for name, value in given.items():
        values, is_whole = np.asarray(value), MATCH_COMMAND[name].kind == "i"
        if name == "say" and values.dtype.kind == "U":
            values = np.vectorize(speech.message_number, [np.int64])(values)
        fits = values.squeeze().shape == commands.squeeze().shape
        if values.dtype.kind not in ("iu" if is_whole else "iuf") or not fits:
            count = " × ".join(map(str, shape or [1]))
            wanted = f"{count} {'integer' if is_whole else 'number'}{'s' * (count != '1')}"
            raise ValueError(f"a command's {name} must be {wanted}, got {value!r:.80}")
        commands[name] = values.reshape(shape)
    return commands


COMMANDS = Commands()
ACTION_SETS = {"discrete": ActionSet(COMMANDS.names), "commands": COMMANDS}
