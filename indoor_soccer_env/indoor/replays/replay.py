"""One game, tick by tick."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from indoor_soccer_env import checks
from indoor_soccer_env.archive import checked_array, read_archive, write_archive
from indoor_soccer_env.files import StrPath
from indoor_soccer_env.indoor.arena import Arena
from indoor_soccer_env.indoor.envs.base import NAME
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.rules import Action
from indoor_soccer_env.indoor.scenarios import Placement
from indoor_soccer_env.indoor.scene import Scene
from indoor_soccer_env.indoor.state import BALL_FIELDS
from indoor_soccer_env.jit import Array

MAX_TICKS = 1_000_000
_STATES = ("players", "ball", "holder", "score")


@dataclass(frozen=True, eq=False)
class Replay:
    """A recorded game. Entry t of each array is the state after t ticks, from the start on."""

    options: Options
    seed: int
    """Of the single environment."""
    names: tuple[str, str]
    actions: Array
    """(ticks, players) uint8: what was played from state t."""
    players: Array
    """(ticks + 1, players, 4) float32: x, y and the heading's x and y."""
    ball: Array
    """(ticks + 1, 5) float32: x, y, the direction's x and y, and speed."""
    holder: Array
    """(ticks + 1,) int8: a player's number, or −1."""
    score: Array
    """(ticks + 1, 2) int32."""
    environment: str = NAME

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def goals(self) -> list[tuple[int, int]]:
        """Each goal's tick, and who scored: 0 for home and 1 for away."""
        return [
            (tick + 1, side) for tick, side in np.argwhere(np.diff(self.score, axis=0)).tolist()
        ]

    def scene(self, tick: int) -> Scene:
        """Return the state after so many ticks."""
        score = tuple(self.score[tick].tolist())
        return Scene(self.players[tick], self.ball[tick, :2], int(self.holder[tick]), score, tick)

    def _position(self, ticks: Any) -> Placement:
        return Placement(self.players[ticks].swapaxes(-1, -2), self.ball[ticks], self.holder[ticks])

    def transitions(self, observation: str | None = None) -> tuple[Array, Array]:
        """Return what every player saw and then did, for imitation learning.

        Args:
            observation: Any coding; by default the game's.

        Returns:
            Observations, (ticks, players, inputs), and actions, (ticks, players), home first.
        """
        coding = {"observation": observation or self.options.observation}
        options = Options.of(**self.options.keywords() | coding)
        arena = Arena(options, len(self), self.actions.shape[1], (None, None))
        arena.place(slice(None), self._position(slice(-1)))
        return arena.observe(), self.actions.astype(np.int64)

    def replayed(self) -> "Replay":
        """Play the recorded actions again from the seed, under this release's rules."""
        arena = Arena(self.options, 1, self.actions.shape[1], (None, None))
        arena.reset(self.seed, start=self._position(0))
        tape = Tape(arena)
        for actions in self.actions:
            arena.world.actions[0] = actions
            if not tape.step():
                break
        return tape.replay(self.seed, self.names)

    def reproduces(self) -> bool:
        """Tell whether the recorded actions give the recorded game, bit for bit."""
        again = self.replayed()
        return all(np.array_equal(getattr(self, name), getattr(again, name)) for name in _STATES)

    def save(self, path: StrPath) -> None:
        """Write the replay to exactly this path, without pickle and without loss."""
        header: dict[str, Any] = {
            "environment": self.environment,
            "options": self.options.to_json(),
        }
        header |= {"seed": self.seed, "names": self.names}
        arrays = {"actions": self.actions.T, "holder": self.holder, "score": self.score}
        arrays |= {"players": _differences(self.players), "ball": _differences(self.ball)}
        write_archive(path, "replay", header, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what ``save`` wrote."""
        with read_archive(path, "replay") as (header, arrays):
            options = Options.from_json(header["options"])
            total = sum(options.team_size)
            actions = checked_array(arrays["actions"], "actions", np.uint8, (total, None)).T
            states = checks.whole("the number of ticks", len(actions), 1, MAX_TICKS) + 1
            holder = checked_array(arrays["holder"], "holder", np.int8, (states,))
            if actions.max() >= len(Action) or holder.min() < -1 or holder.max() >= total:
                raise ValueError("an action or a holder is out of range")
            home, away = map(str, header["names"])
            return cls(
                options=options,
                seed=checks.whole("seed", header["seed"], 0),
                names=(home, away),
                actions=actions,
                players=checked_array(
                    _sums(arrays["players"]), "players", np.float32, (states, total, 4)
                ),
                ball=checked_array(_sums(arrays["ball"]), "ball", np.float32, (states, 5)),
                holder=holder,
                score=checked_array(arrays["score"], "score", np.int32, (states, 2)),
                environment=str(header["environment"]),
            )

    def watch(self, speed: float = 1.0) -> None:
        """Show the game in a window, at 60 ticks a second times ``speed``, until it is closed."""
        from indoor_soccer_env.indoor.replays import animation

        animation.watch(self, speed)

    def save_gif(self, path: StrPath, start: int = 0, ticks: int = 900, every: int = 2) -> None:
        """Write an animation of ``ticks`` ticks from ``start``, showing one in ``every``."""
        from indoor_soccer_env.indoor.replays import animation

        animation.save_gif(self, path, start, ticks, every)

    def save_heat_map(self, path: StrPath) -> None:
        """Write a PNG of where each team and the ball spent the game."""
        from indoor_soccer_env.indoor.replays import heat_map

        heat_map.save(self, path)

    def save_html(self, path: StrPath) -> None:
        """Write a viewer that needs no other file and no network."""
        from indoor_soccer_env.indoor.replays import viewer

        viewer.save(self, path)


def _differences(values: Array) -> Array:
    """Difference the floats' bits over time. Steady motion then compresses, and nothing is lost."""
    return np.ascontiguousarray(np.diff(values.view(np.int32), axis=0, prepend=np.int32(0)).T)


def _sums(differences: Array) -> Array:
    return np.ascontiguousarray(differences.T.cumsum(axis=0, dtype=np.int32)).view(np.float32)


class Tape:
    """Records the only match of an arena, from where it stands."""

    def __init__(self, arena: Arena) -> None:
        checks.whole("max_cycles of a recording", arena.options.max_cycles, 1, MAX_TICKS)
        self.arena = arena
        self._outputs = arena.new_observations(), np.empty((1, arena.agents), np.float32)
        self._matches, self._players, self._actions = bytearray(), bytearray(), bytearray()
        self._note_state()

    def _note_state(self) -> None:
        self._matches += self.arena.world.matches.tobytes()
        self._players += self.arena.world.players[0].tobytes()

    def step(self) -> bool:
        """Play and record a tick, and tell whether the game goes on."""
        eventful = self.arena.step(*self._outputs)
        self._actions += self.arena.first_actions
        self._note_state()
        return not (eventful and self.arena.over()[0])

    def replay(self, seed: int, names: tuple[str, str]) -> Replay:
        """Return what has been recorded."""
        world, total = self.arena.world, sum(self.arena.options.team_size)
        matches = np.frombuffer(self._matches, world.matches.dtype)
        players = np.frombuffer(self._players, np.float32).reshape(len(matches), 4, -1)
        return Replay(
            options=self.arena.options,
            seed=seed,
            names=names,
            actions=np.array(self._actions, np.uint8).reshape(-1, total),
            players=players[:, :, :total].transpose(0, 2, 1).copy(),
            ball=np.stack([matches[name] for name in BALL_FIELDS], axis=1),
            holder=matches["holder"].copy(),
            score=matches["goals"].copy(),
        )
