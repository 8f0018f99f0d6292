"""What a recorded game holds, and the ways to look at it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.commentary import Commentary, Thoughts
from indoor_soccer_env.viewing.endings import with_endings
from indoor_soccer_env.viewing.scene import Pitch, Scene


@dataclass(frozen=True, eq=False)
class Recording:
    """A recorded game. Entry t of each array is the state after t ticks, from the start on."""

    options: Any
    seed: int | None
    """Resetting a single environment with it gives this game's random numbers. A log has none."""
    names: tuple[str, str]
    actions: Array
    """(ticks, players, ...): what was played from state t."""
    players: Array
    """(ticks + 1, players, 4) float32: x, y and the heading's x and y."""
    ball: Array
    """(ticks + 1, 5) float32: x, y, the direction's x and y, and speed."""
    holder: Array
    """(ticks + 1,) int8: a player's number, or −1."""
    score: Array
    """(ticks + 1, 2) int32."""
    environment: str
    codings: list[list[str]] | None = None
    """The observation and the action set that home's and away's policies acted on."""
    start: dict[str, Any] | None = None
    """The user's own starting position, if there was one."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_ask"}

    def __post_init__(self) -> None:
        if isinstance(self.names, str) or [type(name) for name in self.names] != [str, str]:
            raise ValueError(f"names must be two strings, home's and away's, got {self.names!r}")

    def __len__(self) -> int:
        return len(self.score) - 1

    @property
    def pitch(self) -> Pitch:
        """The field and the teams' sizes."""
        pitch: Pitch = self.options.pitch
        return pitch._replace(max_cycles=max(pitch.max_cycles, len(self)))  # With any stoppages

    @property
    def goals(self) -> list[tuple[int, int]]:
        """Each goal's tick, and who scored: 0 for home and 1 for away."""
        changes = np.argwhere(np.diff(self.score, axis=0)).tolist()
        return [(tick + 1, side) for tick, side in changes]

    def keep_policies(self, ask: Callable[[Any, int], Thoughts]) -> None:
        """Take a function of this game and a side, for ``thoughts``. Files and copies drop it."""
        vars(self)["_ask"] = ask

    def thoughts(self, side: int) -> Thoughts:
        """Return what a side's policy made of each moment, as far as it can still be asked."""
        return self._ask(self, side) if hasattr(self, "_ask") else Thoughts()

    @functools.cached_property
    def commentary(self) -> Commentary:
        """The actions in words, and what else the game knows."""
        return self.options.commentary(self)  # type: ignore[no-any-return]

    @functools.cached_property
    def shown(self) -> tuple[Array, Array, Array]:
        """The players, the ball's place and the holder, with each goal's ball in the net."""
        return with_endings(self)

    def scene(self, tick: int) -> Scene:
        """Return what pictures show after so many ticks."""
        players, ball, holder = (array[tick] for array in self.shown)
        return Scene(players, ball, int(holder), tuple(self.score[tick].tolist()), tick)

    def watch(self, speed: float = 1.0) -> None:
        """Show the game in a window, until it ends or the window is closed."""
        from indoor_soccer_env.viewing import animation

        animation.watch(self, speed)

    def save_gif(self, path: StrPath, start: int = 0, ticks: int = 900, every: int = 2) -> None:
        """Write an animation of ``ticks`` ticks from ``start``, showing one in ``every``."""
        from indoor_soccer_env.viewing import animation

        animation.save_gif(self, path, start, ticks, every)

    def save_heat_map(self, path: StrPath) -> None:
        """Write a PNG of where each team and the ball spent the game."""
        from indoor_soccer_env.viewing import heat_map

        heat_map.save(self, path)

    def save_html(self, path: StrPath) -> None:
        """Write a viewer that needs no other file and no network."""
        from indoor_soccer_env.viewing import viewer

        viewer.save(self, path)


def name_of(side: Any) -> str:
    """Return what a scoreboard calls a side."""
    is_model = type(side).__name__ == "SB3Policy"
    return side if isinstance(side, str) else side.name if is_model else type(side).__name__
