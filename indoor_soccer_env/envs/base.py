"""What every form of environment has in common."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

import numpy as np
from gymnasium.spaces import Box, Space

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Arena, Snapshot
from indoor_soccer_env.core.spec import (
    AWAY,
    HOME,
    GameOptions,
    GameSpec,
    box,
    game_class,
    input_bounds,
)
from indoor_soccer_env.core.starts import START_OPTIONS
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.fitting import stamped
from indoor_soccer_env.policies.opponents import Side
from indoor_soccer_env.viewing.display import RENDER_MODES, Display
from indoor_soccer_env.viewing.scene import Pitch, Scene

METADATA: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": 60}
_OTHER_SIDE = {"goals_for": "goals_against", "goals_against": "goals_for"}


class EnvOptions(GameOptions, total=False):
    """What every form of environment takes, besides the options of its game."""

    game: str | type[GameSpec]
    """The game, if not the one that the form is named for."""
    opponent: "Side | None"
    """Who plays away. With None, away's players are agents too."""
    learners: Sequence[int] | None
    """The numbers of those of home's players who are agents; by default all."""
    teammates: "Side | None"
    """Who plays home's other players."""
    start: Mapping[str, Any] | None
    """A position of your own, in which every episode starts."""
    render_mode: Literal["human", "rgb_array"] | None
    threads: int
    """The most that may work at once. Small batches use one."""


class Form(Display):
    """Options, spaces, the global state, snapshots and pictures, on top of an arena.

    Args:
        num_matches: How many run side by side.
        **options: Those of ``EnvOptions``, and the game's.
    """

    game = "indoor"
    _usual: tuple[str, ...] = ()
    """The roles that the game's bot takes unless the user names somebody."""

    def __init__(self, num_matches: int = 1, **options: Unpack[EnvOptions]) -> None:
        given: dict[str, Any] = dict(options)
        game = game_class(given.pop("game", self.game))
        own = [
            name for name in EnvOptions.__annotations__ if name not in GameOptions.__annotations__
        ]
        checks.known_options(given, [*game.option_names(), *own])
        given = dict.fromkeys(self._usual, game.bot) | given
        chosen = {name: given.pop(name, None) for name in own}
        spec = game.of(**given)
        checks.one_of("render_mode", chosen["render_mode"], (None, *RENDER_MODES))
        self.render_mode = chosen["render_mode"]
        self.metadata = METADATA | {"name": spec.environment, "render_fps": spec.pitch.rate}
        agents = _agents(spec, chosen["learners"], chosen["teammates"], chosen["opponent"])
        threads = 1 if chosen["threads"] is None else chosen["threads"]
        self.arena = Arena(
            spec, num_matches, (chosen["teammates"], chosen["opponent"]), agents, threads
        )
        self._starts: list[tuple[Array, Any]] = []
        if chosen["start"]:
            self._starts = [(np.ones(num_matches, bool), spec.placement(chosen["start"]))]
        self.arena.keep_starts(self._starts)
        self._names = [spec.players[player] for player in agents]
        self._sides = [int(player >= spec.team_size[HOME]) for player in agents]
        self.state_space = box(np.transpose(spec.state_bounds()))
        self.input_names = self.input_names_of(self._names[0])
        """What each entry of the first agent's observation means."""
        self.action_names = self.arena.action_set.names

    @property
    def options(self) -> GameSpec:
        """The game with its options."""
        return self.arena.spec

    @property
    def max_cycles(self) -> int:
        """Ticks until full time. It is the one option that can be assigned."""
        return self.options.max_cycles

    @max_cycles.setter
    def max_cycles(self, value: int) -> None:
        self.arena.change(max_cycles=checks.whole("max_cycles", value, 1))

    def input_names_of(self, agent: str) -> tuple[str, ...]:
        """Return what each entry of an agent's observation means. Unequal sides differ in it."""
        side = self._sides[self._names.index(checks.agent(agent, self._names))]
        return input_bounds(self.options, self.options.coding, self.options.sizes_for(side))[0]

    def _spaces(self, side: int) -> tuple[Box, Space[Any]]:
        """Return new spaces for the observation and the action of one of a side's players."""
        spec = self.options
        seen = box(input_bounds(spec, spec.coding, spec.sizes_for(side))[1])
        return stamped(seen, spec, side), stamped(self.arena.action_set.space(), spec, side)

    def last_actions(self) -> Array:
        """Return what every player did in the last tick, bots included: (matches, players)."""
        checks.started(self.arena.started, "last_actions()")
        table = self.arena.arrays[list(self.options.action_sets.values())[-1].table]
        return table.copy() if table.dtype.names else table.astype(np.int64)

    def action_masks(self) -> Array:
        """Tell which numbered actions are possible: (matches, agents, actions) booleans."""
        checks.started(self.arena.started, "action_masks()")
        if not self.arena.action_set.is_numbered:
            raise ValueError(
                f"{self.options.action_set} have no masks; choose a numbered action_set"
            )
        return self.arena.masks(self.options.action_set)[:, self.arena.agents]

    def set_opponent(self, opponent: Side) -> None:
        """Let another policy or mixture play away, from each match's next episode."""
        self.arena.seat(AWAY, opponent)

    def state(self, side: int = HOME, out: Array | None = None) -> Array:
        """Return each match's global state, for centralised critics.

        Args:
            side: 1 gives away's view: its players come first, and it attacks +x.
            out: A C-ordered float32 array to fill, in place of a new one.
        """
        checks.started(self.arena.started, "state()")
        return self.arena.state(side, out)

    def snapshot(self) -> Snapshot:
        """Save the game, with its random state and its opponents, for ``restore``."""
        return self.arena.snapshot()

    def _placement(self, options: Mapping[str, Any] | None) -> Any:
        own = checks.reset_options(options, START_OPTIONS)
        return self.options.placement(own) if own else None

    def _start(
        self, seed: Any, options: Mapping[str, Any] | None, mask: Array | None = None
    ) -> None:
        self.arena.reset(seed, mask, self._placement(options))
        self._show()

    def _scene(self, index: int) -> tuple[Pitch, Scene]:
        checks.started(self.arena.started, "render()")
        return self.options.pitch, self.arena.scene(index)


def _agents(spec: GameSpec, learners: Any, teammates: Any, opponent: Any) -> list[int]:
    home, away = spec.team(HOME), spec.team(AWAY)
    if opponent is not None and spec.bot is None and not away:
        raise ValueError(f"{spec.environment} takes no opponent")
    if learners is None and teammates is not None:
        raise ValueError("teammates= needs learners=, the numbers of the players who are agents")
    if learners is not None and (np.ndim(learners) != 1 or len(set(learners)) != len(learners)):
        raise ValueError(f"learners must be a list of different players' numbers, got {learners!r}")
    own = (
        home
        if learners is None
        else (checks.whole("a learner", n, 0, len(home) - 1) for n in learners)
    )
    agents = sorted(own)
    if len(agents) < len(home) and teammates is None:
        raise ValueError(f"learners={learners!r} needs teammates=, a policy for the other players")
    if not (agents := agents + list(away if opponent is None else [])):
        raise ValueError("an environment needs at least one agent; play() takes two policies")
    return agents


def _fixed(name: str) -> property:
    """Return an option as an attribute that refuses to be set, since that would change nothing."""

    def refuse(form: Form, value: Any) -> None:
        hint = "call set_opponent()" if name == "opponent" else f"make a new one with {name}="
        raise AttributeError(f"{name} is fixed once an environment is made; {hint}")

    return property(lambda form: getattr(form.options, name), refuse)


for _name in EnvOptions.__annotations__.keys() - {"game", "max_cycles", "render_mode"}:
    setattr(Form, _name, _fixed(_name))


def for_side(info: dict[str, Any], side: int) -> dict[str, Any]:
    """Return home's info as one side sees it."""
    return {name: info[_OTHER_SIDE.get(name, name)] for name in info} if side else info


class OneMatch(Form):
    """A single match, stepped with little overhead."""

    _running = _terminated = _truncated = False

    def state(self, side: int = HOME, out: Array | None = None) -> Array:
        """Return the global state, for centralised critics. ``side=1`` gives away's view."""
        return super().state(side, None if out is None else out[None])[0]  # type: ignore[no-any-return]

    def render(self) -> Any:
        """Return the picture as an array, or show it in a window."""
        return self._picture(0)

    def _read_match(self) -> None:
        """Copy the info and the flags, which few ticks change, into plain Python values."""
        match, info = self.arena.matches, self.arena.simulator.info()
        self._terminated, self._truncated = match["terminated"].item(), match["truncated"].item()
        self._running = not (self._terminated or self._truncated)
        home = {name: values.item() for name, values in info.items()}
        both = home, for_side(home, self._sides[-1])
        self._scores = [both[side] for side in self._sides]

    def _require_running(self) -> None:
        checks.started(self.arena.started, "step()")
        checks.running(self._running)

    def _checked(self, agents: Sequence[str], actions: Sequence[Any]) -> Array:
        """Return one action for each of these agents as an array, or name whose is wrong."""
        try:
            return self.arena.action_set.joined(actions)
        except ValueError as error:
            if len(agents) == 1:
                raise ValueError(f"{agents[0]}'s action is wrong: {error}") from None
        return np.hstack(
            [self._checked([agent], [one]) for agent, one in zip(agents, actions, strict=True)]
        )

    def _tick(self, actions: Any) -> int:
        """Play a tick with one action for each agent, and return 0 if nothing came of it."""
        one = self.arena.one_step
        try:
            is_numbered = self.arena.action_set.is_numbered
            is_taken = self._running and is_numbered and (one.write(*actions) or one.submit())
        except (struct.error, TypeError):
            is_taken = False
        if not is_taken:
            self._require_running()
            self.arena.submit(self._checked(self._names, actions), (len(self._names),))
        return self._play()

    def _play(self) -> int:
        if eventful := self.arena.one_step.step():
            self._read_match()
        if self.render_mode == "human":
            self._show()
        return eventful
