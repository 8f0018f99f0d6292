"""The options of a full match."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model.parameters import VERSION, pitch
from indoor_soccer_env.robocup.model.state import SETUP
from indoor_soccer_env.robocup.model.transitions import checked_server
from indoor_soccer_env.viewing.display import RENDER_MODES
from indoor_soccer_env.viewing.scene import Pitch

NAME = f"RoboCup-v{VERSION}"
MAX_CYCLES = 1_000_000
DEFAULTS: dict[str, Any] = {
    "team_size": 11,
    "max_cycles": 6000,
    "observation": "state",
    "server": 19,
    "noise": True,
    "end_on_goal": False,
    "render_mode": None,
}


@dataclass(frozen=True)
class Options:
    """A match's options, checked."""

    team_size: tuple[int, int]
    max_cycles: int
    """Of both halves together."""
    observation: str
    """"state", or "vision" for the server's view cone. It holds for both teams."""
    server: int
    noise: bool
    end_on_goal: bool
    render_mode: str | None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check a user's keyword arguments and fill in the defaults. None asks for the default."""
        checks.known_options(given, DEFAULTS)
        chosen = DEFAULTS | {name: value for name, value in given.items() if value is not None}
        checks.one_of("observation", chosen["observation"], ("state", "vision"))
        checks.one_of("render_mode", chosen["render_mode"], (None, *RENDER_MODES))
        chosen |= {name: checks.flag(name, chosen[name]) for name in ("noise", "end_on_goal")}
        chosen["team_size"] = checks.team_sizes(chosen["team_size"])
        chosen["max_cycles"] = checks.whole("max_cycles", chosen["max_cycles"], 1, MAX_CYCLES)
        chosen["server"] = checked_server(chosen["server"])
        return cls(**chosen)

    def keywords(self) -> dict[str, Any]:
        """Return the options that shape a game as keyword arguments."""
        return {name: getattr(self, name) for name in DEFAULTS if name != "render_mode"}

    to_json = keywords

    @property
    def pitch(self) -> Pitch:
        """What pictures show of these options."""
        return pitch(self.team_size, self.max_cycles)

    def setup(self) -> Array:
        """Return them as kernels read them."""
        numbers = self.team_size[0], sum(self.team_size), self.server, self.max_cycles
        flags = self.noise, self.observation == "vision", self.end_on_goal
        return np.array([(*numbers, *flags, 0.0, 0.0, 0.0)], SETUP)
