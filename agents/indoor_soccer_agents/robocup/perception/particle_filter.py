"""Self-localisation from the server's sightings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from indoor_soccer_agents.robocup.perception import particles as kernels
from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import run
from indoor_soccer_env.robocup.actions import COMMANDS
from indoor_soccer_env.robocup.model.commands import turned_neck
from indoor_soccer_env.robocup.model.settings import (
    RULE_NAMES,
    checked_changes,
    checked_server,
    rules_of,
)
from indoor_soccer_env.robocup.observations import landmarks
from indoor_soccer_env.robocup.observations.inputs import UNSEEN

_SLOTS = {name: slot for slot, name in enumerate(landmarks.NAMES[: landmarks.FIRST_UNNAMED])}


class ParticleFilter:
    """Tracks one player's pose from its commands and views, from an unknown start.

    Call ``predict`` once for each cycle, and ``update`` whenever a view arrives. If the player is
    moved, the filter starts again from the first view that contradicts it.

    Args:
        seed: Decides every random draw. With None, each filter draws differently.
        particles: How many poses it keeps, up to a million. More are slower and more exact.
        server: The version of the server whose dynamics it follows, 16 to 19.
        rules: The parameters that differ from that server's defaults, such as a player type's.
    """

    def __init__(
        self,
        seed: int | None = None,
        particles: int = 2000,
        server: int = 19,
        rules: Mapping[str, float] | None = None,
    ) -> None:
        self._random = np.random.default_rng(
            None if seed is None else checks.whole("seed", seed, 0)
        )
        count = checks.whole("particles", particles, 1, 1_000_000)
        self._both, self._count = np.zeros(2 * count, kernels.PARTICLE), count
        self.server, self._is_located = checked_server(server), False
        self._changes = () if rules is None else checked_changes("rules", rules, RULE_NAMES)
        self.neck = 0.0
        """The neck's angle from the body. Assign it if it does not start at 0."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # joblib hands its workers read-only arrays, and the kernels write to this one.
        vars(self).update(state, _both=np.array(state["_both"], kernels.PARTICLE))

    def predict(
        self,
        command: int,
        power: float = 0.0,
        direction: float = 0.0,
        neck_turn: float = 0.0,
        effort: float = 1.0,
    ) -> None:
        """Follow the player through one cycle.

        Args:
            command: The ``Command`` that it sent. Only a dash or a turn changes its course.
            power: The power of a dash, from −100 to 100.
            direction: The direction of a dash from the body, or the moment of a turn, in degrees.
            neck_turn: The degrees by which it turned its neck.
            effort: Its effort as the server last reported it, from 0 to 1.
        """
        fields = {"kind": command, "power": power, "direction": direction, "neck_turn": neck_turn}
        order, effort = COMMANDS.checked(fields, (1,))[0], checks.number("effort", effort, 0, 1)
        rules = rules_of(self.server, self._changes)[0]
        run(kernels.predict, self._both[: self._count], order, effort, rules, rules, self._stream())
        self.neck = turned_neck(self.neck, float(order.neck_turn), rules)

    def update(self, sightings: Iterable[Sequence[Any]]) -> None:
        """Take in one view.

        Args:
            sightings: The name, distance and direction of each flag, goal and line, such as
                ``("f c", 20.1, 0)``. ``F`` and ``G`` are unnamed landmarks. The ball and players
                are passed over.
        """
        view, unnamed = np.full((landmarks.SLOTS, 2), UNSEEN, np.float32), landmarks.FIRST_UNNAMED
        for sighting in sightings:
            if isinstance(sighting, str) or len(sighting) < 3:
                raise ValueError(f"a sighting is (name, distance, direction), got {sighting!r}")
            name = " ".join(str(sighting[0]).strip("() ").split())
            if name.partition(" ")[0] in ("b", "B", "p", "P"):
                continue
            if name not in _SLOTS and name not in ("F", "G"):
                raise ValueError(
                    f"{name!r} is no flag, goal or line; names are like 'f c' or 'g l'"
                )
            slot, unnamed = _SLOTS.get(name, unnamed), unnamed + (name not in _SLOTS)
            view[min(slot, landmarks.SLOTS - 1)] = (
                checks.number(f"the distance of {name}", sighting[1], 0, landmarks.MAX_DISTANCE),
                checks.number(f"the direction of {name}", sighting[2], -180, 180),
            )
        known = checks.number("neck", self.neck, -90, 90), view.ravel(), self._is_located
        self._is_located = run(kernels.update, self._both, *known, self._stream())

    @property
    def position(self) -> tuple[float, float]:
        """The mean x and y. They are NaN until a view has had a named flag."""
        return self._pose()[:2]

    @property
    def body(self) -> float:
        """The mean direction of the body, in degrees."""
        return self._pose()[2]

    def _pose(self) -> tuple[float, float, float]:
        if not self._is_located:
            return math.nan, math.nan, math.nan
        return run(kernels.estimate, self._both[: self._count])  # type: ignore[no-any-return]

    def _stream(self) -> np.uint64:
        return self._random.integers(2**64, dtype=np.uint64)
