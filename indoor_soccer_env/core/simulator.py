"""What a game gives the arena: a batch of matches, with no policies, frameworks or pictures."""

import functools
import operator
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from indoor_soccer_env.core.seats import Seats, Sheet, new_sheet
from indoor_soccer_env.core.spec import GameSpec, input_bounds
from indoor_soccer_env.jit import Array, bind, run
from indoor_soccer_env.kernels.pinning import pinned

_SHEET_ROWS = ("memory_size", "scratch_size")


class Frames(NamedTuple):
    """What can be seen of some moments. ``Recording`` describes the arrays."""

    players: Array
    ball: Array
    holder: Array


class Simulator(Protocol):
    """Matches side by side. A game subclasses it, and gives the methods that have no body.

    The arena checks every argument, and all arrays that it passes are C-ordered.
    """

    spec: Any
    """The game's ``GameSpec``."""
    arrays: dict[str, Array]
    """The whole state, with a row for each match. ``matches`` has ``Episode`` records."""
    seats: Seats
    """Says who the agents are, and holds every player's numbered action."""
    runs_policies: ClassVar[bool] = False
    """Whether it runs compiled policies itself. Otherwise the arena calls them, once a tick."""

    def reset(self, chosen: Array) -> None:
        """Start new episodes in the matches with these numbers, and advance their streams."""

    def step(self, observations: Array, rewards: Array, span: range, thread: int) -> int:
        """Play a tick of each running match of a span, and write its agents' results.

        Args:
            observations: For the inputs of every player from the first agent to the last.
            rewards: For each agent's reward, which is 0 in a match that had ended.
            span: The numbers of the matches.
            thread: Tells apart the calls that may run at the same time, from 0 on.

        Returns:
            0 only if no match has a reward, a change in its info, or an ending.
        """

    def observe(self, chosen: Array, players: range, coding: int, out: Array) -> None:
        """Write some players' inputs into the chosen matches' rows of ``out``."""

    def state(self, side: int, out: Array) -> None:
        """Write each match's global state, in a frame in which this side comes first."""

    def frames(self, arrays: Mapping[str, Array]) -> Frames:
        """Return what can be seen in some rows of ``arrays``."""

    def configure(self, spec: GameSpec, seats: Seats) -> None:
        """Take note of new seats, or of a changed ``max_cycles``."""
        self.spec, self.seats = spec, seats

    def place(self, chosen: Array, placement: Any) -> None:
        """Put the chosen matches in the position that ``GameSpec.placement`` gave."""
        raise TypeError(f"{self.spec.environment} takes no starting position")

    def coach(self, index: int, side: int, choose: Callable[..., Any]) -> None:
        """Let a policy's ``choose_types`` pick its players for a match that is about to begin."""
        return

    def recorded_spec(self) -> GameSpec:
        """Return the options that, with the seed and the actions, give the first match again."""
        return self.spec  # type: ignore[no-any-return]

    def take_frames(self, frames: Frames) -> bool:
        """Put each match in the position of its frame, and tell whether frames suffice for that."""
        return False

    def info(self) -> dict[str, Array]:
        """Return new arrays with a number for each match, from home's side."""
        home, away = self.arrays["matches"]["goals"].T.astype(np.int64, order="C")
        return {"goals_for": home, "goals_against": away}

    def masks(self, action_set: str, out: Array) -> None:
        """Set to False, in (matches, players, actions), each action that is impossible."""
        return

    def stepper(self, observations: Array, rewards: Array) -> Callable[[], int]:
        """Return a call of ``step`` on all matches, with these buffers."""
        return functools.partial(self.step, observations, rewards, range(len(rewards)), 0)

    def play(self, ticks: int, tallies: Array, goals: Array, span: range, thread: int) -> int:
        """Play up to so many ticks without agents: only one, unless it runs policies.

        If there are ``tallies``, count the statistics, log each goal as a row of (match, tick,
        side) in ``goals``, and return how many there are.
        """
        if len(tallies):
            raise ValueError(f"{self.spec.environment} keeps no statistics")
        rewards: Array = np.empty((len(self.seats.numbers), 0), self.spec.reward_type)
        self.step(np.empty((*rewards.shape, 0), np.float32), rewards, span, thread)
        return 0


class CompiledSimulator(Simulator):
    """A simulator whose methods are kernels, in which compiled policies run too."""

    runs_policies = True
    loops: ModuleType
    """Has the kernels that the methods call. Each starts with the arguments of ``context``."""
    world: Any
    """A named tuple of arrays, with the one ``setup`` record and the state."""
    _configured: Any = None

    def new_work(self, sheet: Sheet) -> tuple[Any, ...]:
        """Allocate one thread's scratch space, as a named tuple of arrays."""
        raise NotImplementedError

    def configure(self, spec: Any, seats: Seats) -> None:
        """Take note of new seats, or of a changed ``max_cycles``."""
        if spec is not self._configured:
            self.world.setup[:], self._configured = spec.setup(), spec
            self._spaces: dict[int, tuple[Any, ...]] = {}  # They outlast a change of policies.
        self.spec, self.seats, self._coding = spec, seats, spec.coding_number(spec.coding)
        self._contexts: dict[int, tuple[Any, ...]] = {}

    def context(self, thread: int = 0) -> tuple[Any, ...]:
        """Return the world, the seats and a thread's scratch space, for a kernel."""
        if thread not in self._contexts:
            members: Any = self.seats.members
            sizes = (members[name][~members["whole_team"]] for name in _SHEET_ROWS)
            rows = [max(one.tolist(), default=0) for one in sizes]
            of_teams = members["scratch_size"][members["whole_team"]]
            needs = [*rows, max(of_teams.tolist(), default=0)]
            world, work, has = self._spaces.get(thread, (None, None, (-1, -1, -1)))
            if any(map(operator.gt, needs, has)):
                spec = self.spec
                codings = (spec.coding._replace(observation=one) for one in spec.observations)
                inputs = max(len(input_bounds(spec, one, spec.team_size)[0]) for one in codings)
                world, work = pinned(self.world), pinned(self.new_work(new_sheet(inputs, *rows)))
                self._spaces[thread] = world, work, needs
            self._contexts[thread] = world, pinned(self.seats), work
        return self._contexts[thread]

    def reset(self, chosen: Array) -> None:
        """Start new episodes in the matches with these numbers."""
        run(self.loops.restart_matches, *self.context(), chosen)

    def step(self, observations: Array, rewards: Array, span: range, thread: int) -> int:
        """Play a tick of each running match of a span."""
        outputs = self._coding, observations, rewards, span.start, span.stop
        return int(run(self.loops.step_matches, *self.context(thread), *outputs))

    def stepper(self, observations: Array, rewards: Array) -> Callable[[], int]:
        """Return a call of ``step`` on all matches, with no Python in between."""
        outputs = self._coding, observations, rewards, 0, len(rewards)
        return bind(self.loops.step_matches, *self.context(), *outputs)

    def play(self, ticks: int, tallies: Array, goals: Array, span: range, thread: int) -> int:
        """Let the policies play up to so many ticks."""
        outputs = ticks, tallies, goals, span.start, span.stop
        return int(run(self.loops.play_matches, *self.context(thread), *outputs))

    def observe(self, chosen: Array, players: range, coding: int, out: Array) -> None:
        """Write some players' inputs into the chosen matches' rows of ``out``."""
        which = chosen, players.start, players.stop, coding
        run(self.loops.observe_matches, *self.context(), *which, out)

    def state(self, side: int, out: Array) -> None:
        """Write each match's global state."""
        run(self.loops.write_states, *self.context(), side, out)
