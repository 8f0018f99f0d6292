"""What the replays of both games hold, and the ways to look at it."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array, read_archive, write_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.scene import Pitch, Scene

MAX_TICKS = 1_000_000
_STATES = ("players", "ball", "holder", "score")


@dataclass(frozen=True, eq=False)
class Recording:
    """A recorded game. Entry t of each array is the state after t ticks, from the start on."""

    kind: ClassVar[str]
    """What its files say that they hold."""

    options: Any
    seed: int
    """Of the single environment."""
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

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def pitch(self) -> Pitch:
        """The field and the teams' sizes."""
        return self.options.pitch  # type: ignore[no-any-return]

    @property
    def goals(self) -> list[tuple[int, int]]:
        """Each goal's tick, and who scored: 0 for home and 1 for away."""
        changes = np.argwhere(np.diff(self.score, axis=0)).tolist()
        return [(tick + 1, side) for tick, side in changes]

    def scene(self, tick: int) -> Scene:
        """Return the state after so many ticks."""
        score = tuple(self.score[tick].tolist())
        return Scene(self.players[tick], self.ball[tick, :2], int(self.holder[tick]), score, tick)

    def replayed(self) -> "Recording":
        """Play the recorded actions again from the seed, under this release's rules."""
        raise NotImplementedError

    def reproduces(self) -> bool:
        """Tell whether the recorded actions give the recorded game, bit for bit."""
        again = self.replayed()
        return all(np.array_equal(getattr(self, name), getattr(again, name)) for name in _STATES)

    def save(self, path: StrPath) -> None:
        """Write the replay to exactly this path, without pickle and without loss."""
        header = {"environment": self.environment, "options": self.options.to_json()}
        header |= {"seed": self.seed, "names": self.names}
        arrays = {"actions": self.actions.T, "holder": self.holder, "score": self.score}
        arrays |= {"players": _differences(self.players), "ball": _differences(self.ball)}
        write_archive(path, self.kind, header, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what ``save`` wrote."""
        with read_archive(path, cls.kind) as (header, arrays):
            return cls.from_archive(header, arrays)

    @classmethod
    def from_archive(cls, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """Check and rebuild the contents of a file."""
        options, actions = cls._checked(header["options"], arrays["actions"].T)
        total = sum(options.team_size)
        states = checks.whole("the number of ticks", len(actions), 1, MAX_TICKS) + 1
        holder = checked_array(arrays["holder"], "holder", np.int8, (states,))
        if holder.min() < -1 or holder.max() >= total:
            raise ValueError("a holder is out of range")
        home, away = map(str, header["names"])
        players, ball = _sums(arrays["players"]), _sums(arrays["ball"])
        return cls(
            options=options,
            seed=checks.whole("seed", header["seed"], 0),
            names=(home, away),
            actions=actions,
            players=checked_array(players, "players", np.float32, (states, total, 4)),
            ball=checked_array(ball, "ball", np.float32, (states, 5)),
            holder=holder,
            score=checked_array(arrays["score"], "score", np.int32, (states, 2)),
            environment=str(header["environment"]),
        )

    @classmethod
    def _checked(cls, options: dict[str, Any], actions: Array) -> tuple[Any, Array]:
        """Check and rebuild the stored options and actions."""
        raise NotImplementedError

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
    return side if isinstance(side, str) else type(side).__name__


def _differences(values: Array) -> Array:
    """Difference the floats' bits over time. Steady motion then compresses, and nothing is lost."""
    return np.ascontiguousarray(np.diff(values.view(np.int32), axis=0, prepend=np.int32(0)).T)


def _sums(differences: Array) -> Array:
    return np.ascontiguousarray(differences.T.cumsum(axis=0, dtype=np.int32)).view(np.float32)
