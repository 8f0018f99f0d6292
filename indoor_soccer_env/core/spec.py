"""What a game is: its name, its options, what players observe and what they can do."""

import dataclasses
import functools
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, TypedDict

import numpy as np
from gymnasium.spaces import Box

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.commentary import Commentary
from indoor_soccer_env.viewing.scene import Pitch

if TYPE_CHECKING:
    from indoor_soccer_env.core.simulator import Simulator

HOME, AWAY = 0, 1
SIDES = ("home", "away")
Sizes = tuple[int, int]
Bounds = dict[str, tuple[float, float]]
"""The name of each input, in order, with its least and its greatest value."""
GAMES: "dict[str, type[GameSpec]]" = {}
"""Every game that has been defined, by its ``kind``."""


class GameOptions(TypedDict, total=False):
    """The options of this package's games. Each game's class says what they mean there."""

    team_size: int | Sequence[int] | None
    max_cycles: int | None
    observation: Literal["scaled", "polar", "full", "full_padded", "state", "vision"] | None
    action_set: Literal["paper", "extended", "commands", "discrete"] | None
    end_on_goal: bool | None
    shaping: float | None
    shaping_discount: float | None
    scenario: str | None
    rules: Sequence[Any] | Mapping[str, Any] | None
    server: int | None
    noise: bool | None
    stoppages: bool | None
    player_types: Literal["drawn", "default"] | Sequence[Any] | Array | None
    assigned_types: Sequence[Sequence[int] | None] | None


class Coding(NamedTuple):
    """What a player reads and does. The action set counts, since it may scale the inputs."""

    observation: str
    action_set: str


class Slots(NamedTuple):
    """Where a game leaves room among each tick's random draws for those of its policies."""

    members: int = 8  # One for each side, to draw from a mixture
    teams: int = 10  # One for each side
    policies: int = 64  # One for each player
    slips: int = 96  # One for each player, for ``Graded``


@dataclass(frozen=True)
class GameSpec:
    """A game with its checked options. A subclass defines a game; ``of`` makes an instance."""

    kind: ClassVar[str]
    """What ``game=`` and ``--game`` call it."""
    title: ClassVar[str]
    """What messages call it. A policy plays all the games of one title."""
    environment: ClassVar[str]
    """The name with the version, which rises whenever a seed and actions give another game."""
    observations: ClassVar[tuple[str, ...]]
    action_sets: ClassVar[Mapping[str, ActionSet]]
    """The last can express all the others, and is what replays store."""
    bot: ClassVar[str | None] = None
    """Who plays where somebody must and the user has named nobody."""
    fixed: ClassVar[tuple[str, ...]] = ()
    """Fields that are no options in this game."""
    other_bounds: ClassVar[Mapping[str, Any]] = {}
    """Options that move every bound of an input that any options can move."""
    longest: ClassVar[int] = 2**31 - 1
    stretch: ClassVar[int] = 5000
    """Ticks of whole games between two chances to interrupt them."""
    slots: ClassVar[Slots] = Slots()
    reward_type: ClassVar[type] = np.float32

    team_size: Sizes = (1, 1)
    """Home's and away's players, up to 11. One number stands for both, and one side may have 0."""
    max_cycles: int = 5000
    """Ticks until full time, which truncates the episode."""
    observation: str = ""
    """What agents read, and policies that declare nothing."""
    action_set: str = ""
    """What agents choose from."""
    end_on_goal: bool = False
    """Whether a goal terminates the episode, or play goes on from a kick-off."""
    shaping: float = 0.0
    """The weight of the potential-based reward for bringing the ball towards the goal."""
    shaping_discount: float = 0.99
    """The learner's discount, with which shaping leaves the best policy as it is."""

    def __init_subclass__(cls) -> None:
        GAMES[cls.kind] = cls

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check a user's keyword arguments and fill in the defaults. None asks for the default."""
        checks.known_options(given, cls.option_names())
        raw = cls(**{name: value for name, value in given.items() if value is not None})
        return dataclasses.replace(raw, **raw._checked())

    def _checked(self) -> dict[str, Any]:
        """Refuse bad options, and return the others as plain values."""
        checks.one_of("observation", self.observation, self.observations)
        checks.one_of("action_set", self.action_set, self.action_sets)
        weight = float(self.shaping) if isinstance(self.shaping, bool) else self.shaping
        return {
            "team_size": checks.team_sizes(self.team_size),
            "max_cycles": checks.whole("max_cycles", self.max_cycles, 1, self.longest),
            "end_on_goal": checks.flag("end_on_goal", self.end_on_goal),
            "shaping": checks.number("shaping", weight, 0, 1000),
            "shaping_discount": checks.number("shaping_discount", self.shaping_discount, 0, 1),
        }

    @classmethod
    def option_names(cls) -> list[str]:
        """Return the options that ``of`` takes."""
        return [field.name for field in dataclasses.fields(cls) if field.name not in cls.fixed]

    def keywords(self) -> dict[str, Any]:
        """Return the options as keyword arguments."""
        return {name: getattr(self, name) for name in self.option_names()}

    def to_json(self) -> dict[str, Any]:
        """Return the options as plain values."""
        return self.keywords()

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Check and rebuild what ``to_json`` gave, or any part of it."""
        return cls.of(**stored)

    def flags(self) -> str:
        """Return the options of the command line that ask for this game."""
        own, scenario = self.to_json(), getattr(self, "scenario", None)
        usual = self.of(**{"scenario": scenario} if scenario else {}).to_json()
        words = [] if self.kind == "indoor" else ["--game", self.kind]
        words += ["--team-size", "{}v{}".format(*own.pop("team_size"))]
        words += ["--scenario", scenario] if scenario else []
        for flag, chosen, default in [
            ("--rule", own.pop("rules", {}), usual.get("rules", {})),
            ("--option", own, usual),
        ]:
            for name, value in chosen.items():
                words += [flag, f"{name}={value!r}"] if value != default.get(name) else []
        return shlex.join(words)

    @property
    def players(self) -> list[str]:
        """Every player's name, home first."""
        return [f"{SIDES[side]}_{n}" for side in (HOME, AWAY) for n in range(self.team_size[side])]

    def team(self, side: int) -> range:
        """Return the numbers of a side's players whom agents or policies play."""
        return range(side * self.team_size[HOME], sum(self.team_size[: side + 1]))

    def sizes_for(self, side: int) -> Sizes:
        """Return a side's own size, and then the other's."""
        return self.team_size[side], self.team_size[1 - side]

    @property
    def coding(self) -> Coding:
        """What agents read and do."""
        return Coding(self.observation, self.action_set)

    @property
    def opponents_coding(self) -> Coding:
        """What a policy that declares nothing reads and does, when it plays with agents."""
        return self.coding

    def coding_number(self, coding: Coding) -> int:
        """Return what the game's kernels call a coding."""
        return self.observations.index(coding.observation)

    def inputs(self, coding: Coding, sizes: Sizes) -> Bounds:
        """Return a player's inputs. ``sizes`` has the player's own team first."""
        raise NotImplementedError

    @classmethod
    def mismatch(cls, row: list[float], coding: Coding, sizes: Sizes | None) -> str | None:
        """Say what a row of inputs is, if it shows that it is not of this coding and sizes."""
        return None

    def state_bounds(self) -> Sequence[tuple[float, float]]:
        """Return the least and the greatest value of each entry of the global state."""
        raise NotImplementedError

    def placement(self, start: Mapping[str, Any]) -> Any:
        """Check a user's starting position, and return it as ``Simulator.place`` takes it."""
        raise ValueError(f"{self.environment} takes no starting position, got {start!r}")

    @property
    def pitch(self) -> Pitch:
        """What pictures show of the game."""
        raise NotImplementedError

    def commentary(self, replay: Any) -> Commentary:
        """Return what the viewer says about a replay, beyond its positions."""
        names = list(self.action_sets.values())[-1].names
        return Commentary([name.replace("_", " ") for name in names], replay.actions[..., None])

    def simulator(self, count: int) -> "Simulator":
        """Allocate so many matches."""
        raise NotImplementedError


def game_class(game: str | type[GameSpec]) -> type[GameSpec]:
    """Return the game that a ``game=`` argument names."""
    if isinstance(game, type) and issubclass(game, GameSpec):
        return game
    checks.one_of("game", game, GAMES)
    return GAMES[game]


@functools.lru_cache(maxsize=256)
def input_bounds(spec: GameSpec, coding: Coding, sizes: Sizes) -> tuple[tuple[str, ...], Array]:
    """Return the names of a player's inputs, and their lows and highs as two rows."""
    inputs = spec.inputs(coding, sizes)
    return tuple(inputs), np.array(list(inputs.values()), np.float32).T


def box(bounds: Any) -> Box:
    """Return a new space from a row of lows and a row of highs."""
    return Box(*np.array(bounds, np.float32))
