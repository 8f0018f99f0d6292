"""A batch of matches and their policies: the one owner of state under every interface."""

import copy
import functools
import itertools
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.action_sets import NO_NUMBER
from indoor_soccer_env.core.python_policies import Kept, consult
from indoor_soccer_env.core.seats import Bench, Seats, draw_members, new_group, slip, submit
from indoor_soccer_env.core.spec import AWAY, HOME, Coding, GameSpec, input_bounds
from indoor_soccer_env.core.statistics import new_tallies
from indoor_soccer_env.jit import Array, bind, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.pinning import pinned
from indoor_soccer_env.kernels.threads import MAX_THREADS, share
from indoor_soccer_env.policies.lineup import Seated, line_up, pack
from indoor_soccer_env.policies.opponents import Side
from indoor_soccer_env.viewing.scene import Scene

MAX_MATCHES = 10_000_000
# Waking a thread takes about as long as stepping matches with so many bytes of state.
_BYTES_PER_THREAD = 160_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that decides how a game goes on. Treat it as opaque; it pickles."""

    game: dict[str, Any]
    arrays: dict[str, Array]
    lineups: list[list[Seated]]
    states: dict[Seated, Kept]
    form: Any = None
    """What the environment around the arena adds."""


class OneStep(NamedTuple):
    """The quickest way to step an arena of one match, on buffers that it reuses."""

    write: Callable[..., None]  # Takes each agent's numbered action
    submit: Callable[[], bool]
    step: Callable[[], int]
    observations: Array
    rewards: Array
    calls: dict[Any, Callable[[], Any]]
    """Where a form may keep bound calls of its own, for as long as they are valid."""


class Arena:
    """Matches in which the caller plays some players, and policies the rest.

    Args:
        spec: The game.
        num_matches: How many run side by side.
        sides: Who plays those of home's and of away's players who are no agents.
        agents: The numbers of the caller's players, in rising order, with home's first.
        threads: The most that may work at once.
        greedy: Whether all policies take their likeliest actions.
    """

    def __init__(
        self,
        spec: GameSpec,
        num_matches: int,
        sides: "Sequence[Side | None]" = (None, None),
        agents: Sequence[int] = (),
        threads: int = 1,
        greedy: bool = False,
    ) -> None:
        self.spec, self.agents, self.greedy = spec, np.array(agents, np.intp), greedy
        self.num_matches = checks.whole("num_matches", num_matches, 1, MAX_MATCHES)
        self.threads = checks.whole("threads", threads, 1, MAX_THREADS)
        self.action_set = spec.action_sets[spec.action_set]
        self.input_size = len(input_bounds(spec, spec.coding, spec.team_size)[0])
        self._span, self._coding = _span(agents), spec.coding_number(spec.coding)
        self._has_gaps = len(self._span) > len(agents)
        self.started = False
        self.tallies = new_tallies(0)
        """With one for each match, ``play`` counts statistics, and fills ``goal_log``."""
        self.goal_log = [np.zeros((0, 3), np.int32)]
        self.benches = [
            [one for one in spec.team(side) if one not in agents] for side in (HOME, AWAY)
        ]
        self._starts: list[tuple[Array, Any]] = []
        self._states: dict[Seated, Kept] = {}
        self.simulator = spec.simulator(1)
        self._bytes = sum(array.nbytes for array in self.simulator.arrays.values())
        self.lineups = [self._line_up(side, policy) for side, policy in enumerate(sides)]
        self._names = [[one.name for one in lineup] for lineup in self.lineups]
        self._memory_size(self.lineups)
        self._allocate()

    def _allocate(self) -> None:
        count, players = self.num_matches, sum(self.spec.team_size)
        self.simulator = self.spec.simulator(count)
        self.arrays: dict[str, Array] = self.simulator.arrays | {
            "numbers": np.full((count, players), NO_NUMBER, np.int16),
            "playing": np.zeros((count, 2), np.int16),
            "memory": np.zeros((count, 2, 0), np.float32),
        }
        """The whole state, with a row for each match."""
        self.matches = self.arrays["matches"]
        self._pack()

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("simulator", "matches", "seats", "_pinned", "_bytes_of", "one_step")
        return {name: value for name, value in vars(self).items() if name not in rebuilt}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Arrays may arrive read-only, mapped from a file by joblib; and addresses are per process.
        vars(self).update(state, agents=np.array(state["agents"]))
        self._states = _copied(self._states)
        self._allocate()
        self.load(state["arrays"])

    def _line_up(self, side: int, policy: Any) -> list[Seated]:
        if not self.benches[side]:
            return []
        usual = self.spec.opponents_coding if len(self.agents) else self.spec.coding
        return line_up(policy, self.spec, side, usual, self.greedy, self.simulator.runs_policies)

    def _memory_size(self, lineups: list[list[Seated]]) -> int:
        """Return the floats that a side's policy may keep, unless the batch would be too large."""
        size, inputs = 0, len(self.agents) * self.input_size
        for side, lineup in enumerate(lineups):
            for one in lineup:
                needed = one.program.memory_size if one.program else 0
                players = len(self.spec.team(side))
                size = max(size, -(-needed // 4) if one.whole_team else needed * players)
                inputs = max(inputs, 0 if one.program else players * one.input_size)
        # A step's results and states, those before a restart, and those that the caller still has
        outputs = 16 * (inputs + self.state_size * bool(inputs))
        checks.memory(
            f"{self.num_matches:,} matches", self.num_matches * (self._bytes + 8 * size + outputs)
        )
        return size + size % 2  # A team's records start on eight bytes.

    def _pack(self) -> None:
        arrays, slots = self.arrays, self.spec.slots
        if (more := self._memory_size(self.lineups) - arrays["memory"].shape[2]) > 0:
            arrays["memory"] = np.pad(arrays["memory"], ((0, 0), (0, 0), (0, more)))
        benches = []
        for side, players in enumerate(self.benches):
            start, span = side * len(self.lineups[HOME]), _span(players)
            who = span.start, span.stop, sum(1 << player for player in players)
            draws = slots.members + side, slots.policies, slots.slips
            benches.append((*who, start, start + len(self.lineups[side]), *draws))
        policies: Any = np.array(benches, Bench.dtype), *pack(self.lineups, self.spec)
        self.seats = Seats(self.agents, *policies, *(arrays[name] for name in Seats._fields[-3:]))
        self._pinned = pinned(self.seats)
        self._bytes_of = {name: _bytes(array) for name, array in arrays.items()}
        self.simulator.configure(self.spec, self.seats)
        self.calls_python = any(one.policy is not None for lineup in self.lineups for one in lineup)
        work = self.num_matches * self._bytes // _BYTES_PER_THREAD
        self._step_threads = max(1, min(self.threads, work))
        vars(self).pop("one_step", None)

    @functools.cached_property
    def _game(self) -> dict[str, Any]:
        """What a snapshot must have been made with."""
        size = {"num_matches": self.num_matches, "agents": len(self.agents)}
        roles = dict(zip(("teammates", "opponent"), self._names, strict=True))
        options = {"environment": self.spec.environment} | self.spec.keywords()
        return options | size | {"learners": self.agents.tolist()} | roles

    def change(self, **options: Any) -> None:
        """Go on with other options, which must leave every array as it is."""
        self.spec = self.spec.of(**self.spec.keywords() | options)
        vars(self).pop("_game", None)
        self._pack()

    def seat(self, side: int, policy: Side) -> None:
        """Let another policy play a side, from each match's next episode."""
        lineup, playing = self._line_up(side, policy), self.seats.playing[:, side]
        if not lineup:
            raise ValueError("this environment has no opponent to replace; make it with opponent=")
        self._memory_size([[], lineup] if side else [lineup])
        if self.started:
            in_use = np.bincount(playing) > 0
            playing[:] = (in_use.cumsum() + (len(lineup) - 1))[playing]
            for old in itertools.compress(self.lineups[side], in_use):
                lineup.append(replace(old, weight=0.0))
                self._states |= {lineup[-1]: self._states.pop(old)} if old in self._states else {}
        self.lineups[side] = lineup
        self._pack()

    def keep_starts(self, starts: list[tuple[Array, Any]]) -> None:
        """Start every later episode of some matches in a position: give (mask, placement) pairs."""
        self._starts = starts

    def reset(self, seed: Any = None, mask: Array | None = None, placement: Any = None) -> None:
        """Start new episodes in all matches, or where ``mask`` is true.

        Match i takes ``seed + i``, or its entry of a list. With None, a match goes on with its
        own stream, which is random if it never had a seed. A ``placement`` holds for these
        episodes alone.
        """
        chosen = np.arange(self.num_matches) if mask is None else np.flatnonzero(mask)
        is_all = len(chosen) == self.num_matches
        checks.started(self.started or is_all, "a reset of only some matches")
        rng.reseed(self.matches["stream"], seed, mask, self.started)
        self._states = {} if is_all else self._states
        self.restart(chosen)
        if placement is not None:
            self.simulator.place(chosen, placement)
        self.started = True

    def restart(self, chosen: Array) -> None:
        """Start new episodes in the matches with these numbers, on their own streams."""
        self.simulator.reset(chosen)
        if len(self.seats.members):
            run(draw_members, self._pinned, self.matches, chosen)
        for side, lineup in enumerate(self.lineups):
            for number, seated in enumerate(lineup):
                for index in (
                    chosen[self.seats.playing[chosen, side] == number] if seated.coach else ()
                ):
                    self.simulator.coach(int(index), side, seated.coach)
        for mask, placement in self._starts:
            self.simulator.place(chosen[mask[chosen]], placement)

    def over(self) -> Array:
        """Tell for each match whether its episode has ended."""
        return self.matches["terminated"] | self.matches["truncated"]  # type: ignore[no-any-return]

    def inputs(self, players: Any, coding: Coding, chosen: Array | None = None) -> Array:
        """Return what some players read, (matches, players, inputs), in all or some matches."""
        width = len(input_bounds(self.spec, coding, self.spec.team_size)[0])
        return self._inputs(players, _span(players), self.spec.coding_number(coding), width, chosen)

    def observe(self, chosen: Array | None = None) -> Array:
        """Return the agents' inputs, in all or the chosen matches."""
        return self._inputs(self.agents, self._span, self._coding, self.input_size, chosen)

    def _inputs(self, players: Any, span: range, coding: int, width: int, chosen: Any) -> Array:
        out = np.empty((self.num_matches, len(span), width), np.float32)
        which = np.arange(self.num_matches) if chosen is None else chosen
        self.simulator.observe(which, span, coding, out)
        out = out if len(which) == len(out) else out[which]
        return out if len(span) == len(players) else out.take(np.subtract(players, span.start), 1)

    def state(self, side: int = HOME, out: Array | None = None) -> Array:
        """Return each match's global state, from a side's view."""
        out = checks.buffer("out", out, (self.num_matches, self.state_size), np.float32)
        self.simulator.state(checks.whole("side", side, HOME, AWAY), out)
        return out

    @functools.cached_property
    def state_size(self) -> int:
        """The length of a match's global state."""
        return len(self.spec.state_bounds())

    def masks(self, action_set: str) -> Array:
        """Tell which numbered actions are possible: (matches, players, actions)."""
        out = np.ones((*self.seats.numbers.shape, self.spec.action_sets[action_set].count), bool)
        self.simulator.masks(action_set, out)
        return out

    def scene(self, index: int) -> Scene:
        """Copy what can be seen of one match."""
        rows = {name: array[[index]] for name, array in self.simulator.arrays.items()}
        (players, ball, holder), match = self.simulator.frames(rows), self.matches[index]
        score = tuple(match.goals.tolist())
        return Scene(players[0], ball[0, :2], int(holder[0]), score, int(match.tick))

    def submit(self, actions: Any, shape: tuple[int, ...]) -> None:
        """Take the agents' actions for the next step, in an array of this shape, or refuse them."""
        own, table = self.action_set, (self.num_matches, len(self.agents))
        if not own.is_numbered:
            self.arrays[own.table][:, self.agents] = own.checked(actions, shape).reshape(table)
            return
        given = np.asarray(actions)
        fits = given.shape == shape and given.dtype.kind in "iu"
        if not (
            fits
            and run(
                submit,
                self._pinned,
                np.ascontiguousarray(given, np.int64).reshape(table),
                own.count,
            )
        ):
            own.checked(given, shape)

    def consult_python(self) -> None:
        """Put the actions of the policies that Python calls into their tables."""
        states = {}
        for side, lineup in enumerate(self.lineups):
            for number, seated in enumerate(lineup):
                if seated.policy is None:
                    continue
                if len(playing := np.flatnonzero(self.seats.playing[:, side] == number)):
                    states[seated] = consult(self, side, seated, playing, self._states.get(seated))
                    if seated.randomness:
                        member = self.seats.members[self.seats.benches[side].start + number]
                        run(slip, self._pinned, self.matches, side, member, playing)
        self._states = states

    def step(self, observations: Array, rewards: Array) -> int:
        """Play a tick with the submitted actions, and return 0 if nothing came of it."""
        if self.calls_python:
            self.consult_python()
        wide, span, counts = observations, self._span, []
        if self._has_gaps:
            wide = np.empty((self.num_matches, len(span), self.input_size), np.float32)

        def job(thread: int, start: int, stop: int) -> None:
            counts.append(self.simulator.step(wide, rewards, range(start, stop), thread))

        if self._step_threads == 1:
            job(0, 0, self.num_matches)
        else:
            size = -(-self.num_matches // (4 * self._step_threads))
            share(job, self.num_matches, size, self._step_threads)
        if self._has_gaps:
            wide.take(self.agents - span.start, 1, observations)
        return sum(counts)

    @functools.cached_property
    def one_step(self) -> OneStep:
        """The calls that step the only match."""
        count = len(self.agents)
        given = np.zeros((1, count), np.int64)
        rewards: Array = np.zeros((1, count), self.spec.reward_type)
        outputs = np.empty((1, count, self.input_size), np.float32), rewards
        is_direct = not (self.calls_python or self._has_gaps)
        return OneStep(
            functools.partial(struct.Struct(f"{count}q").pack_into, given.data, 0),
            bind(submit, self._pinned, given, self.action_set.count),
            self.simulator.stepper(*outputs)
            if is_direct
            else functools.partial(self.step, *outputs),
            outputs[0][0],
            rewards[0],
            {},
        )

    def play(self, done: Callable[[int], object] = lambda ticks: None) -> None:
        """Let the policies play every match to its end, and report match ticks to ``done``."""
        is_compiled = self.simulator.runs_policies and not self.calls_python
        ticks = min(self.spec.stretch, self.spec.max_cycles) if is_compiled else 1

        def job(thread: int, start: int, stop: int) -> None:
            goals = np.empty(((stop - start) * ticks if len(self.tallies) else 0, 3), np.int32)
            if scored := self.simulator.play(
                ticks, self.tallies, goals, range(start, stop), thread
            ):
                self.goal_log.append(goals[:scored].copy())
            done((stop - start) * ticks)

        # Short slices keep the threads evenly loaded, and let Ctrl-C through.
        size = min(len(new_group(sum(self.spec.team_size))), -(-self.num_matches // self.threads))
        size = size if is_compiled else self.num_matches
        while not self.over().all():
            if self.calls_python:
                self.consult_python()
            share(job, self.num_matches, size, min(self.threads, -(-self.num_matches // size)))

    def snapshot(self, form: Any = None) -> Snapshot:
        """Copy the state of every match and policy."""
        checks.started(self.started, "snapshot()")
        arrays = {name: one.copy() for name, one in self._bytes_of.items()}
        return Snapshot(
            self._game, arrays, list(map(list, self.lineups)), _copied(self._states), form
        )

    def restore(self, saved: Snapshot, has_form: bool = False) -> None:
        """Return to a snapshot of an arena that was made with the same arguments."""
        if not isinstance(saved, Snapshot):
            raise TypeError(f"restore takes what snapshot() returned, got {saved!r:.80}")
        if saved.game != self._game:
            name = next(name for name in self._game if saved.game.get(name) != self._game[name])
            raise ValueError(
                f"the snapshot has {name}={saved.game.get(name)!r}, but this environment has "
                f"{self._game[name]!r}"
            )
        if (saved.form is not None) != has_form:
            raise ValueError(
                "the turn-based form stops inside a tick, so it shares no snapshots with the others"
            )
        self._states, self.started = _copied(saved.states), True
        if saved.lineups != self.lineups:
            self.lineups = list(map(list, saved.lineups))
            self._pack()
        self.load(saved.arrays)

    def load(self, arrays: dict[str, Array]) -> None:
        """Take over a copy of ``arrays``, or of some of them."""
        for name, values in arrays.items():
            if name == "memory" and values.shape != self.arrays[name].shape:
                self.arrays[name] = np.array(values)
                self._pack()
            else:
                self._bytes_of[name][...] = _bytes(np.ascontiguousarray(values))


def _span(players: Any) -> range:
    return range(players[0], players[-1] + 1) if len(players) else range(0)


def _bytes(array: Array) -> Array:
    """NumPy would copy records field by field, which is several times slower."""
    return array.view(np.uint8) if array.dtype.names else array


def _copied(states: dict[Seated, Kept]) -> dict[Seated, Kept]:
    return {seated: copy.deepcopy(kept) for seated, kept in states.items()}
