"""One game, tick by tick: recording it, storing it and playing it again."""

import json
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array, read_archive, write_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.action_sets import NO_NUMBER, ActionSet
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.simulator import Frames
from indoor_soccer_env.core.spec import AWAY, GAMES, HOME, Coding, GameSpec
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.recording import Recording

MAX_TICKS = 1_000_000
_STATES = ("players", "ball", "holder", "score")


class Replay(Recording):
    """A recorded game, with the seed and the actions that play it again.

    Its ``actions`` are (ticks, players) numbers indoors, and in RoboCup (cycles, players, 5): the
    fields of each command.
    """

    options: GameSpec

    def replayed(self) -> "Replay":
        """Play the recorded actions again from the seed, under this release's rules."""
        return self._again().replay(self.seed, self.names, self.start)

    def reproduces(self) -> bool:
        """Tell whether the recorded actions give the recorded game, bit for bit."""
        return self._is_like(self.replayed())

    def states(self) -> dict[str, Array] | None:
        """Return the game's whole state at each tick, or None if it would be another game now."""
        tape = self._again()
        return tape.states() if self._is_like(tape.replay(self.seed, self.names)) else None

    def _is_like(self, other: "Replay") -> bool:
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in _STATES)

    def _frames(self, ticks: slice) -> Frames:
        return Frames(self.players[ticks], self.ball[ticks], self.holder[ticks])

    def _again(self) -> "Tape":
        spec, own = self.options, _recorded_set(self.options)
        arena = Arena(spec, 1, agents=[*spec.team(HOME), *spec.team(AWAY)])
        arena.reset(self.seed, placement=spec.placement(self.start) if self.start else None)
        arena.simulator.take_frames(self._frames(slice(1)))
        arena.seats.numbers[:] = NO_NUMBER
        tape, table = Tape(arena), arena.arrays[own.table]
        for actions in own.from_stored(self.actions, sum(spec.team_size)):
            table[0] = actions
            if not tape.step():
                break
        return tape

    def transitions(
        self, observation: str | None = None, side: int | None = None
    ) -> tuple[Array, Array]:
        """Return what every player saw and then did, for imitation learning.

        Args:
            observation: Any of the game's codings. By default each side has the one that its
                policy acted on, and the narrower of the two is filled up with zeros.
            side: 0 for only home's players, or 1 for only away's.

        Returns:
            Observations, (ticks, players, inputs), and the actions, with home first.
        """
        spec = self.options
        checks.one_of("observation", observation, (None, *spec.observations))
        sides = (HOME, AWAY) if side is None else [checks.whole("side", side, HOME, AWAY)]
        arena = Arena(spec, len(self), agents=[*spec.team(HOME), *spec.team(AWAY)])
        if not arena.simulator.take_frames(self._frames(slice(-1))):
            if (states := self.states()) is None:
                raise ValueError(
                    "under this release's rules, the replay's actions give another game"
                )
            arena.load({name: array[:-1] for name, array in states.items()})
        codings = [Coding(*one) for one in self.codings] if self.codings else [spec.coding] * 2
        codings = [spec.coding._replace(observation=observation)] * 2 if observation else codings
        seen = [arena.inputs(spec.team(one), codings[one]) for one in sides if spec.team(one)]
        width = max(one.shape[2] for one in seen)
        seen = [np.pad(one, ((0, 0), (0, 0), (0, width - one.shape[2]))) for one in seen]
        actions = self.actions[:, [player for one in sides for player in spec.team(one)]]
        return np.hstack(seen), actions.astype(np.int64) if actions.ndim == 2 else actions

    def save(self, path: StrPath) -> None:
        """Write the replay to exactly this path, without pickle and without loss."""
        header = {"environment": self.environment, "options": self.options.to_json()}
        header |= {name: getattr(self, name) for name in ("seed", "names", "codings", "start")}
        arrays = {"actions": self.actions.T, "holder": self.holder, "score": self.score}
        arrays |= {"players": _differences(self.players), "ball": _differences(self.ball)}
        write_archive(path, _file_kind(self.options.kind), header, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what ``save`` wrote, of any game."""
        games = {_file_kind(kind): game for kind, game in GAMES.items()}
        with read_archive(path, *sorted(games, key=len)) as (header, arrays):
            spec = games[header["kind"]].from_json(header["options"])
            total, actions = sum(spec.team_size), np.ascontiguousarray(arrays["actions"].T)
            states = checks.whole("the number of ticks", len(actions), 1, MAX_TICKS) + 1
            _recorded_set(spec).from_stored(actions, total)
            holder = checked_array(arrays["holder"], "holder", np.int8, (states,))
            if holder.min() < -1 or holder.max() >= total:
                raise ValueError("a holder is out of range")
            for observation, action_set in header.get("codings") or []:
                checks.one_of("observation", observation, spec.observations)
                checks.one_of("action_set", action_set, spec.action_sets)
            home, away = map(str, header["names"])
            players, ball = _sums(arrays["players"]), _sums(arrays["ball"])
            return cls(
                options=spec,
                seed=checks.whole("seed", header["seed"], 0),
                names=(home, away),
                actions=actions,
                players=checked_array(players, "players", np.float32, (states, total, 4)),
                ball=checked_array(ball, "ball", np.float32, (states, 5)),
                holder=holder,
                score=checked_array(arrays["score"], "score", np.int32, (states, 2)),
                environment=str(header["environment"]),
                codings=header.get("codings"),
                start=header.get("start"),
            )


class Tape:
    """Records the only match of an arena, from where it stands."""

    def __init__(self, arena: Arena) -> None:
        checks.whole("max_cycles of a recording", arena.spec.max_cycles, 1, MAX_TICKS)
        self.arena, self._table = arena, _recorded_set(arena.spec).table
        arrays = arena.simulator.arrays | {self._table: arena.arrays[self._table]}
        self._tracks = {name: (array, bytearray(array.data)) for name, array in arrays.items()}

    def step(self) -> bool:
        """Play and record a tick, and tell whether the game goes on."""
        eventful = self.arena.one_step.step()
        for array, track in self._tracks.values():
            track.extend(array.tobytes())
        return not (eventful and self.arena.over()[0])

    def states(self) -> dict[str, Array]:
        """Return the arena's arrays, with a row for each moment."""
        return {
            name: np.frombuffer(track, array.dtype).reshape(-1, *array.shape[1:])
            for name, (array, track) in self._tracks.items()
        }

    def replay(
        self, seed: int, names: tuple[str, str], start: Mapping[str, Any] | None = None
    ) -> Replay:
        """Return what has been recorded."""
        arena, states, spec = self.arena, self.states(), self.arena.spec
        drawn = [
            team[n] for team, n in zip(arena.lineups, arena.seats.playing[0], strict=True) if team
        ]
        # A side that reads nothing takes the other's coding.
        codings = [one.coding for one in drawn if one.input_size] or [spec.coding]
        plain = json.dumps(start, default=lambda value: np.asarray(value).tolist())
        actions = _recorded_set(spec).stored(states[self._table][1:])
        seen = *arena.simulator.frames(states), states["matches"]["goals"].astype(np.int32)
        both = [list(codings[0]), list(codings[-1])]
        return Replay(spec, seed, names, actions, *seen, spec.environment, both, json.loads(plain))


def _recorded_set(spec: GameSpec) -> ActionSet:
    return list(spec.action_sets.values())[-1]


def _file_kind(game: str) -> str:
    return "replay" if game == "indoor" else f"{game} replay"


def _differences(values: Array) -> Array:
    """Difference the floats' bits over time. Steady motion then compresses, and nothing is lost."""
    return np.ascontiguousarray(np.diff(values.view(np.int32), axis=0, prepend=np.int32(0)).T)


def _sums(differences: Array) -> Array:
    return np.ascontiguousarray(differences.T.cumsum(axis=0, dtype=np.int32)).view(np.float32)
