"""The two RoboCup teams."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from indoor_soccer_agents.loading import load
from indoor_soccer_agents.robocup import overrides, team_cycle
from indoor_soccer_agents.robocup.dribble.search import search_bytes
from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.cache import source_digest
from indoor_soccer_env.robocup import Team


class United(Team):
    """A team after FRA-UNited's design: a world model, and behaviours that call one another.

    Args:
        passing: Whether players pass.
        learned_dribble: Whether they dribble with ``dribble-noisy``, or push the ball and run.
        set_pieces: Whether restarts have their own play, or are kicked at the goal.
        goalie: "new", built for server 17 and later, or "old", which relies on server 16.
        replace: Functions in plain Python, by the name of the behaviour or condition that each
            stands in for.
        observation: "state" or "vision", if it is to read that whatever the game's is.
        seed: For ``act`` and ``predict``.
    """

    _chasing = False

    def __init__(
        self,
        *,
        passing: bool = True,
        learned_dribble: bool = True,
        set_pieces: bool = True,
        goalie: str = "new",
        replace: Mapping[str, Callable[..., Any]] | None = None,
        observation: str | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(seed)
        checks.one_of("observation", observation, (None, "state", "vision"))
        self.observation = observation
        checks.one_of("goalie", goalie, ("new", "old"))
        flags = {"passing": passing, "learned_dribble": learned_dribble, "set_pieces": set_pieces}
        settings = [*(checks.flag(*flag) for flag in flags.items()), goalie == "old", self._chasing]
        dribbler = load("dribble-noisy")
        self._parameters = np.append(np.array(settings, np.float32), dribbler.parameters)
        self.scratch_size = search_bytes(dribbler.perceptron.scratch_size)
        self._replacements = overrides.checked(replace or {}, team_cycle.choose_by_vision)
        self._choosers: dict[bool, Callable[..., None]] = {}
        self.is_compiled = not replace

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_choosers": {}}

    def chooser(self, vision: bool) -> Callable[..., None]:
        """Return the kernel for one kind of observation, with any replacements."""
        own = team_cycle.choose_by_vision if vision else team_cycle.choose_by_state
        if not self.is_compiled and vision not in self._choosers:
            self._choosers[vision] = overrides.with_replacements(own, self._replacements)
        return self._choosers.get(vision, own)

    def parameters(self) -> Array:
        """Return the settings and the dribbler."""
        return np.array(self._parameters)  # A copy, since joblib may have made them read-only.

    def memory_size(self, players: int, vision: bool) -> int:
        """Return the bytes of its world models."""
        return team_cycle.memory_size(players, vision)

    def fingerprint(self) -> str | None:
        """Return a digest of its code and settings, or None if some of the code is a user's."""
        if self._replacements or type(self).__module__ != __name__:
            return None
        return source_digest(__name__) + hashlib.sha256(self._parameters.tobytes()).hexdigest()


class Chasers(United):
    """United's goalie, formation and intercept. The nearest player kicks the ball at the goal.

    Its arguments mean what they do for ``United``.
    """

    _chasing = True

    def __init__(
        self,
        *,
        goalie: str = "new",
        replace: Mapping[str, Callable[..., Any]] | None = None,
        observation: str | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(
            set_pieces=False, goalie=goalie, replace=replace, observation=observation, seed=seed
        )
