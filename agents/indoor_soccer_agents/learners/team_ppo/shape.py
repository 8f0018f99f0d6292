"""What a player reads and does, and its Gymnasium actions as a row of choices and numbers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiDiscrete, Space, Tuple
from gymnasium.vector.utils import batch_space, iterate

from indoor_soccer_agents.learners.team_ppo.arithmetic.distributions import EVERY_OPTION, Heads
from indoor_soccer_env.jit import Array


class Actions:
    """One player's actions, as a network sees them: a row of choices and then numbers.

    Numbers from −1 to 1 span a bounded ``Box``, and are clipped to it.

    Args:
        space: ``Discrete``, ``MultiDiscrete``, ``Box``, or a ``Tuple`` or ``Dict`` of them. In
            ``Tuple(Discrete(n), Tuple(n boxes))``, each box holds the parameters of one option.
    """

    def __init__(self, space: Space[Any]) -> None:
        self.space, self._batch_space = space, batch_space(space)
        leaves = list(_leaves(space))
        boxes = [leaf for leaf in leaves if isinstance(leaf, Box)]
        options = [n for leaf in leaves if not isinstance(leaf, Box) for n in _options(leaf)]
        owned = _options_with_parameters(space)
        owners = [*range(owned), *[EVERY_OPTION] * (len(boxes) - owned)]
        self.heads = Heads(
            np.cumsum([0, *options], dtype=np.int64),
            np.repeat(np.array(owners, np.int64), [box.low.size for box in boxes]),
        )
        self.choices, self.numbers, self.logits = len(options), len(self.heads.owners), sum(options)
        self.width = self.choices + self.numbers
        """The length of a row."""
        self.outputs = self.logits + 2 * self.numbers
        """How many outputs a network needs for them."""

    def noise(self, generator: np.random.Generator, out: Array) -> None:
        """Fill rows with the noise that ``distributions.sample`` turns into actions."""
        out[:, : self.choices] = generator.random((len(out), self.choices), np.float32)
        out[:, self.choices :] = generator.standard_normal((len(out), self.numbers), np.float32)

    def decode(self, rows: Array) -> Any:
        """Return rows as a batch of the space's members, the form of a vector environment."""
        return self._decode(self.space, rows, [0, self.choices])

    def split(self, batch: Any) -> list[Any]:
        """Return what ``decode`` gave as a member of the space for each row."""
        return list(iterate(self._batch_space, batch))

    def _decode(self, space: Any, rows: Array, columns: list[int]) -> Any:
        """Use up columns from ``columns[0]`` on for choices, and ``columns[1]`` for numbers."""
        if isinstance(space, Discrete):
            columns[0] += 1
            return rows[:, columns[0] - 1].astype(space.dtype) + space.start
        if isinstance(space, Tuple):
            return tuple(self._decode(part, rows, columns) for part in space)
        if isinstance(space, Dict):
            return {name: self._decode(part, rows, columns) for name, part in space.items()}
        kind, size = int(isinstance(space, Box)), int(np.prod(space.shape))
        columns[kind] += size
        values = rows[:, columns[kind] - size : columns[kind]].reshape(len(rows), *space.shape)
        if isinstance(space, MultiDiscrete):
            return values.astype(space.dtype) + space.start
        bounded = space.bounded_below & space.bounded_above
        low, high = np.where(bounded, space.low, -1), np.where(bounded, space.high, 1)
        spread = (low / 2 + high / 2) + values * (high / 2 - low / 2)
        return np.clip(spread, space.low, space.high).astype(space.dtype)


class Shape(NamedTuple):
    """What one player reads and does."""

    inputs: int
    states: int
    """The size of the global state, or 0 if the critic does not read it."""
    actions: Actions
    masked: bool


def _leaves(space: Any) -> Iterator[Any]:
    if isinstance(space, Tuple | Dict):
        for part in space.values() if isinstance(space, Dict) else space:
            yield from _leaves(part)
    elif isinstance(space, Discrete | MultiDiscrete) or (
        isinstance(space, Box) and np.issubdtype(space.dtype, np.floating)
    ):
        yield space
    else:
        raise ValueError(
            "actions must be Discrete, MultiDiscrete, a Box of floats, or a Tuple or Dict of "
            f"those, got {space}"
        )


def _options(leaf: Any) -> list[int]:
    return [int(leaf.n)] if isinstance(leaf, Discrete) else leaf.nvec.ravel().tolist()


def _options_with_parameters(space: Any) -> int:
    """Return n if a space is, or starts with, a choice of n followed by a box for each. Else 0."""
    match space.spaces if isinstance(space, Tuple) else ():
        case (Discrete() as choice, Tuple() as boxes) if len(boxes) == choice.n:
            return len(boxes) if all(isinstance(box, Box) for box in boxes) else 0
        case (first, *_):
            return _options_with_parameters(first)
    return 0


def space_to_json(space: Any) -> list[Any]:
    """Return an action space as plain values. Bounds are text, since JSON has no infinity."""
    if isinstance(space, Tuple):
        return ["Tuple", [space_to_json(part) for part in space]]
    if isinstance(space, Dict):
        return ["Dict", [[name, space_to_json(part)] for name, part in space.items()]]
    if isinstance(space, Box):
        return [
            "Box",
            space.dtype.name,
            *(one.astype(str).tolist() for one in (space.low, space.high)),
        ]
    sizes = space.n if isinstance(space, Discrete) else space.nvec
    return ["Choices", space.dtype.name, sizes.tolist(), space.start.tolist()]


def space_from_json(stored: list[Any]) -> Space[Any]:
    """Rebuild what ``space_to_json`` gave."""
    match stored:
        case ["Tuple", parts]:
            return Tuple(map(space_from_json, parts))
        case ["Dict", parts]:
            return Dict([(name, space_from_json(part)) for name, part in parts])
        case ["Box", dtype, low, high]:
            return Box(np.array(low).astype(dtype), np.array(high).astype(dtype), dtype=dtype)
        case ["Choices", _, int(size), start]:
            return Discrete(size, start=start)
        case ["Choices", dtype, sizes, start]:
            return MultiDiscrete(sizes, dtype, start=start)
    raise ValueError(f"{stored!r:.80} is no action space")
