"""One game, tick by tick: recording it, storing it and playing it again."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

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


class LogFormat(NamedTuple):
    """How another program stores the matches of one of the games."""

    is_named: Callable[[StrPath], bool]
    """Whether a path asks for this format."""
    is_in: Callable[[StrPath], bool]
    """Whether a file that is no archive has it."""
    read: "Callable[[StrPath], Replay]"
    write: "Callable[[Replay, StrPath], None]"
    kind: str
    """What such a match is called in an archive."""
    from_archive: "Callable[[dict[str, Any], dict[str, Array]], Replay]"


LOG_FORMATS: list[LogFormat] = []


class Replay(Recording):
    """A recorded game, with the seed and the actions that play it again.

    Its ``actions`` are (ticks, players) numbers indoors, and in RoboCup (cycles, players, 9): the
    fields of each command, with its message in three parts.
    """

    options: GameSpec

    def replayed(self) -> "Replay":
        """Play the recorded actions again from the seed, under this release's rules."""
        return self._again().replay(self._seed(), self.names, self.start)

    def reproduces(self) -> bool:
        """Tell whether the recorded actions give the recorded game, bit for bit."""
        return self.seed is not None and self._is_like(self.replayed())

    def states(self) -> dict[str, Array] | None:
        """Return the game's whole state at each tick, or None if it would be another game now."""
        tape = self._again()
        return tape.states() if self._is_like(tape.replay(self._seed(), self.names)) else None

    def _seed(self) -> int:
        if self.seed is None:
            raise ValueError("a match from a log has no seed, so it cannot be played again")
        return self.seed

    def _is_like(self, other: "Replay") -> bool:
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in _STATES)

    def _frames(self, ticks: slice) -> Frames:
        return Frames(self.players[ticks], self.ball[ticks], self.holder[ticks])

    def _again(self) -> "Tape":
        spec, own = self.options, _recorded_set(self.options)
        arena = Arena(spec, 1, agents=[*spec.team(HOME), *spec.team(AWAY)])
        arena.reset(self._seed(), placement=spec.placement(self.start) if self.start else None)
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
        self._load_states(arena)
        codings = [Coding(*one) for one in self.codings] if self.codings else [spec.coding] * 2
        codings = [spec.coding._replace(observation=observation)] * 2 if observation else codings
        seen = [arena.inputs(spec.team(one), codings[one]) for one in sides if spec.team(one)]
        width = max(one.shape[2] for one in seen)
        seen = [np.pad(one, ((0, 0), (0, 0), (0, width - one.shape[2]))) for one in seen]
        actions = self.actions[:, [player for one in sides for player in spec.team(one)]]
        return np.hstack(seen), actions.astype(np.int64) if actions.ndim == 2 else actions

    def _load_states(self, arena: Arena) -> None:
        """Put each match of an arena in the state from which one tick was played."""
        if arena.simulator.take_frames(self._frames(slice(-1))):
            return
        if (states := self.states()) is None:
            raise ValueError("under this release's rules, the replay's actions give another game")
        arena.load({name: array[:-1] for name, array in states.items()})

    def save(self, path: StrPath) -> None:
        """Write the replay to exactly this path, without pickle and without loss.

        A name that ends in ``.rcg`` or ``.rcg.gz`` gives the RoboCup server's game log instead.
        """
        for one in LOG_FORMATS:
            if one.is_named(path):
                return one.write(self, path)
        return self._write(path)

    def _write(self, path: StrPath) -> None:
        header = {"environment": self.environment, "options": self.options.to_json()}
        header |= {name: getattr(self, name) for name in ("seed", "names", "codings", "start")}
        arrays = {"actions": self.actions.T, "holder": self.holder, "score": self.score}
        arrays |= {"players": _differences(self.players), "ball": _differences(self.ball)}
        write_archive(path, _file_kind(self.options.kind), header, arrays)

    @staticmethod
    def load(path: StrPath) -> "Replay":
        """Read what ``save`` wrote, of any game, or a game log of the RoboCup server."""
        with Path(path).open("rb") as file:
            is_archive = file.read(2) == b"PK"
        for one in LOG_FORMATS:
            if not is_archive and one.is_in(path):
                return one.read(path)
        games = {_file_kind(kind): game for kind, game in GAMES.items()}
        logs = {one.kind: one for one in LOG_FORMATS}
        with read_archive(path, *sorted(games, key=len), *logs) as (header, arrays):
            if header["kind"] in logs:
                return logs[header["kind"]].from_archive(header, arrays)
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
            return Replay(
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
        arena, states, spec = self.arena, self.states(), self.arena.simulator.recorded_spec()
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
