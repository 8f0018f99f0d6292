"""The options that every form of the game takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.inputs import CODINGS
from indoor_soccer_env.indoor.rules import ACTION_SETS, VERSION, Rules, checked
from indoor_soccer_env.indoor.scenarios import (
    SCENARIOS,
    Placement,
    placement,
    player_names,
    scenario_defaults,
)
from indoor_soccer_env.viewing.display import RENDER_MODES
from indoor_soccer_env.viewing.scene import Pitch

NAME = f"IndoorSoccer-v{VERSION}"
MAX_CYCLES = 2**31 - 1
DEFAULTS: dict[str, Any] = {
    "team_size": 1,
    "max_cycles": 5000,
    "observation": "scaled",
    "action_set": "paper",
    "end_on_goal": False,
    "scenario": None,
    "shaping": 0.0,
    "shaping_discount": 0.99,
    "rules": Rules(),
    "render_mode": None,
}


@dataclass(frozen=True)
class Options:
    """A game's options, checked."""

    team_size: tuple[int, int]
    """Home's and away's players, 1 to 11. One number stands for both."""
    max_cycles: int
    """Ticks until full time."""
    observation: str
    """The coding of the agents' inputs."""
    action_set: str
    end_on_goal: bool
    """Whether a goal terminates the episode, or play goes on from kick-off."""
    scenario: str | None
    """Where play starts, in place of the kick-off."""
    shaping: float
    """The weight of the potential-based reward for bringing the ball towards the goal."""
    shaping_discount: float
    """The learner's discount, with which shaping leaves the best policy as it is."""
    rules: Rules
    render_mode: str | None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check a user's keyword arguments and fill in the defaults. None asks for the default."""
        checks.known_options(given, DEFAULTS)
        given = {name: value for name, value in given.items() if value is not None}
        checks.one_of("scenario", given.get("scenario"), (None, *SCENARIOS))
        chosen = DEFAULTS | scenario_defaults(given.get("scenario")) | given
        weight = (
            float(chosen["shaping"]) if isinstance(chosen["shaping"], bool) else chosen["shaping"]
        )
        checks.one_of("observation", chosen["observation"], CODINGS)
        checks.one_of("action_set", chosen["action_set"], ACTION_SETS)
        checks.one_of("render_mode", chosen["render_mode"], (None, *RENDER_MODES))
        chosen |= {
            "team_size": checks.team_sizes(chosen["team_size"]),
            "max_cycles": checks.whole("max_cycles", chosen["max_cycles"], 1, MAX_CYCLES),
            "end_on_goal": checks.flag("end_on_goal", chosen["end_on_goal"]),
            "shaping": checks.number("shaping", weight, 0, 1000),
            "shaping_discount": checks.number("shaping_discount", chosen["shaping_discount"], 0, 1),
            "rules": checked(chosen["rules"]),
        }
        options = cls(**chosen)
        options.start()  # Refuses rules that leave the players no room.
        return options

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Check and rebuild what ``to_json`` gave."""
        return cls.of(**stored | {"rules": Rules(**stored["rules"])})

    def to_json(self) -> dict[str, Any]:
        """Return the options that shape a game as plain values."""
        return self.keywords() | {"rules": self.rules._asdict()}

    def keywords(self) -> dict[str, Any]:
        """Return the options that shape a game as keyword arguments."""
        return {name: getattr(self, name) for name in DEFAULTS if name != "render_mode"}

    @property
    def players(self) -> list[str]:
        """Every player's name, home first."""
        return player_names(self.team_size)

    @property
    def pitch(self) -> Pitch:
        """What pictures show of these options."""
        sizes = ("half_length", "half_width", "goal_half_width", "player_radius", "ball_radius")
        return Pitch(self.team_size, self.max_cycles, *(getattr(self.rules, n) for n in sizes))

    def start(self, own: Mapping[str, Any] | None = None) -> Placement:
        """Return the fixed starting position, with a user's changes to it."""
        return placement(self.rules, self.team_size, self.scenario, own)
