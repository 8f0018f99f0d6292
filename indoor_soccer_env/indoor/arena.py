"""A batch of matches and their policies: the one owner of state under every interface."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.statistics import new_tallies
from indoor_soccer_env.indoor import match
from indoor_soccer_env.indoor.inputs import CODINGS, input_names
from indoor_soccer_env.indoor.lineup import Member, line_up, pack
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.indoor.scenarios import Placement
from indoor_soccer_env.indoor.state import (
    AWAY,
    BALL_FIELDS,
    HOME,
    Work,
    World,
    new_sheet,
    new_work,
    new_world,
)
from indoor_soccer_env.jit import Array, compiled, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.threads import MAX_THREADS, share

MAX_MATCHES = 10_000_000
_FIRST = np.zeros(1, np.intp)
# Waking a thread takes about as long as stepping a few thousand players.
_PLAYERS_PER_THREAD = 8192


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that decides how a game goes on. Treat it as opaque; it pickles."""

    game: dict[str, Any]
    matches: Array
    players: Array
    memory: Array
    lineups: list[list[Member]]
    states: dict[Member, Any]
    form: Any = None
    """What the environment around the arena adds."""


class Arena:
    """Matches in which the caller plays the first ``agents`` players, and policies the rest.

    Args:
        options: The game's.
        num_matches: How many run side by side.
        agents: How many players the caller plays, counted from ``home_0``.
        sides: Who plays home's and away's other players; None where there are none.
        threads: The most that may work at once.
    """

    def __init__(
        self,
        options: Options,
        num_matches: int,
        agents: int,
        sides: tuple["Side | None", "Side | None"],
        threads: int = 1,
    ) -> None:
        self.options = options
        self.num_matches = checks.whole("num_matches", num_matches, 1, MAX_MATCHES)
        self.threads = checks.whole("threads", threads, 1, MAX_THREADS)
        self.agents = agents
        self.coding = CODINGS.index(options.observation)
        self.input_size = len(input_names(options.observation, options.team_size))
        self.action_count = len(ACTION_SETS[options.action_set])
        self.started = False
        self.world = new_world(options, self.num_matches, agents)
        self.tallies = new_tallies(0)
        """With one for each match, ``play`` counts statistics, and fills ``goal_log``."""
        self.goal_log = [np.zeros((0, 3), np.int32)]
        self.lineups = [self._line_up(side, policy) for side, policy in enumerate(sides)]
        self._names = [[member.name for member in lineup] for lineup in self.lineups]
        self._states: dict[Member, Any] = {}
        self._works: list[Work] = []
        self._pack()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"first_actions": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Arrays may arrive read-only, mapped from a file by joblib; and addresses are per process.
        self.world = World(*map(np.array, self.world))
        self._pack()

    @property
    def work(self) -> Work:
        """The calling thread's scratch space."""
        return self._works[0]

    def _line_up(self, side: int, policy: "Side | None") -> list[Member]:
        first, last = match.seated(self.world.setup[0], side)
        if first == last:
            return []
        return line_up(policy, self.options, side, int(last - first))  # type: ignore[arg-type]

    def _pack(self) -> None:
        everyone = self.lineups[HOME] + self.lineups[AWAY]
        members, parameters = pack(self.lineups)
        memory = self.world.memory
        rows = max([memory.shape[2], *(member.memory_size for member in everyone)])
        if rows > memory.shape[2]:
            memory = np.pad(memory, ((0, 0), (0, 0), (0, rows - memory.shape[2])))
        self.world = self.world._replace(members=members, parameters=parameters, memory=memory)
        self.world.setup["lineups"] = 0, len(self.lineups[HOME]), len(everyone)
        self._sheet_rows = (
            max([self.input_size, *(member.input_size for member in everyone)]),
            rows,
            max([0, *(member.scratch_size for member in everyone)]),
        )
        earlier, self._works = self._works, []
        self._hire(1)
        if earlier:
            self.work.turns[:] = earlier[0].turns
        self.first_actions = self.world.actions[0].data
        """The first match's row of the action table, which takes bytes without NumPy's overhead."""
        self.has_visitors = any(member.visitor for member in everyone)
        players = self.num_matches * sum(self.options.team_size)
        self._step_threads = max(1, min(self.threads, players // _PLAYERS_PER_THREAD))

    def _hire(self, threads: int) -> None:
        while len(self._works) < threads:
            self._works.append(new_work(sum(self.options.team_size), new_sheet(*self._sheet_rows)))

    def seat(self, side: int, policy: Side) -> None:
        """Let another policy play a side, from each match's next episode."""
        lineup = self._line_up(side, policy)
        if not lineup:
            raise ValueError(
                "this environment has no opponent to replace; create it with opponent="
            )
        playing = self.world.matches["member"][:, side]
        if self.started:
            kept, playing[:] = np.unique(playing, return_inverse=True)
            playing += len(lineup)
            for old in (self.lineups[side][index] for index in kept):
                lineup.append(replace(old, weight=0.0))
                self._states[lineup[-1]] = self._states.get(old)
        self.lineups[side] = lineup
        self._states = {m: self._states.get(m) for members in self.lineups for m in members}
        self._pack()

    def require_started(self, call: str) -> None:
        """Refuse a call that needs a game before there is one."""
        checks.started(self.started, call)

    def reset(
        self, seed: Any = None, mask: Array | None = None, start: Placement | None = None
    ) -> None:
        """Start new episodes in all matches, or where ``mask`` is true.

        Match i takes ``seed + i``, or its entry of a list. With None, a match goes on with its
        own stream, which is random if it never had a seed. ``start`` replaces the usual
        starting position.
        """
        if mask is not None and not mask.all():
            self.require_started("a reset of only some matches")
        chosen = np.arange(self.num_matches) if mask is None else np.flatnonzero(mask)
        rng.reseed(self.world.matches["stream"], seed, mask, self.started)
        if len(chosen) == self.num_matches:
            self._states = {}
        self.restart(chosen)
        if start is not None:
            self.place(chosen, start)
        self.started = True

    def restart(self, chosen: Array) -> None:
        """Start new episodes in the matches with these numbers, on their own streams."""
        run(match.restart_matches, self.world, chosen)

    def place(self, chosen: Array | slice, position: Placement) -> None:
        """Put the chosen matches in a position, or each in its own if the arrays have rows."""
        self.world.players[:-1][chosen, :, : sum(self.options.team_size)] = position.players
        self.world.matches["holder"][chosen] = position.holder
        for name, values in zip(BALL_FIELDS, position.ball.T, strict=True):
            self.world.matches[name][chosen] = values

    def new_observations(self) -> Array:
        """Allocate the agents' observations."""
        return np.empty((self.num_matches, self.agents, self.input_size), np.float32)

    def observe(self, out: Array | None = None, chosen: Array | None = None) -> Array:
        """Return the agents' inputs, or update the ``chosen`` matches' in ``out``."""
        out = self.new_observations() if out is None else out
        self._observe(chosen, 0, self.agents, self.coding, out)
        return out

    def observe_one(self, player: int) -> Array:
        """Return one player's inputs in the first match."""
        out = np.empty((1, 1, self.input_size), np.float32)
        self._observe(_FIRST, player, player + 1, self.coding, out)
        return out[0, 0]  # type: ignore[no-any-return]

    def _observe(
        self, chosen: Array | None, first: int, last: int, coding: int, out: Array
    ) -> None:
        chosen = np.arange(self.num_matches) if chosen is None else chosen
        rows = out.reshape(-1, out.shape[-1])
        run(match.observe_matches, self.world, self.work, chosen, first, last, coding, rows)

    def consult_visitors(self) -> None:
        """Put the actions of the policies that Python calls into the world's table."""
        matches, states = self.world.matches, {}
        for side, lineup in enumerate(self.lineups):
            first, last = map(int, match.seated(self.world.setup[0], side))
            for number, member in enumerate(lineup):
                playing = matches["member"][:, side] == number
                if member.visitor is None or not playing.any():
                    continue
                draws = np.empty((self.num_matches, last - first), np.float32)
                inputs = np.empty((*draws.shape, member.input_size), np.float32)
                self._observe(None, first, last, member.coding, inputs)
                run(match.policy_draws, self.world, first, draws)
                actions, states[member] = member.visitor.choose(
                    inputs, draws, self._states.get(member), matches["tick"] == 0, member.greedy
                )
                self.world.actions[playing, first:last] = actions[playing]
        self._states = states

    def submit(self, actions: Array) -> bool:
        """Take the agents' int64 actions for the next step, if all are in the action set."""
        table = self.world.actions
        if actions.shape == table.shape:  # One long row vectorises.
            actions, table = actions.reshape(1, -1), table.reshape(1, -1)
        return bool(compiled(match.submit_actions)(actions, table, self.action_count))

    def step(self, observations: Array, rewards: Array) -> int:
        """Play a tick with the submitted actions; count the matches with a reward or an ending."""
        if self.has_visitors:
            self.consult_visitors()
        observations = observations.reshape(-1, self.input_size)
        if self._step_threads == 1:
            outputs = observations, rewards, 0, self.num_matches
            events: int = run(match.step_matches, self.world, self._works[0], *outputs)
            return events
        counts = []

        def job(thread: int, start: int, stop: int) -> None:
            outputs = observations, rewards, start, stop
            counts.append(run(match.step_matches, self.world, self._works[thread], *outputs))

        self._share(job, -(-self.num_matches // (4 * self._step_threads)), self._step_threads)
        return sum(counts)

    def play(self, ticks: int, done: Callable[[int], object] = lambda ticks: None) -> None:
        """Let the policies play up to ``ticks`` ticks, reporting match ticks to ``done``."""

        def job(thread: int, start: int, stop: int) -> None:
            stretch = 1 if self.has_visitors else ticks
            goals = np.empty(((stop - start) * stretch if len(self.tallies) else 0, 3), np.int32)
            outputs = self.tallies, goals, start, stop
            if scored := run(
                match.play_matches, self.world, self._works[thread], stretch, *outputs
            ):
                self.goal_log.append(goals[:scored].copy())
            done((stop - start) * stretch)

        if self.has_visitors:
            for _ in range(ticks):
                if self.over().all():
                    break
                self.consult_visitors()
                job(0, 0, self.num_matches)
            return
        # Short slices keep the threads evenly loaded, and let Ctrl-C through.
        size = min(len(self.work.group), -(-self.num_matches // self.threads))
        self._share(job, size, min(self.threads, -(-self.num_matches // size)))

    def _share(self, job: Callable[[int, int, int], None], size: int, threads: int) -> None:
        self._hire(threads)
        share(job, self.num_matches, size, threads)

    def over(self) -> Array:
        """Tell for each match whether its episode has ended."""
        matches = self.world.matches
        return matches["terminated"] | matches["truncated"]  # type: ignore[no-any-return]

    def game(self) -> dict[str, Any]:
        """Return the arguments that a snapshot must share with it."""
        teammates, opponent = self._names
        size = {"num_matches": self.num_matches, "agents": self.agents}
        return self.options.keywords() | size | {"teammates": teammates, "opponent": opponent}

    def snapshot(self, form: Any = None) -> Snapshot:
        """Copy the state of every match and policy."""
        self.require_started("snapshot()")
        world = self.world
        arrays = world.matches.copy(), world.players.copy(), world.memory.copy()
        lineups = [list(lineup) for lineup in self.lineups]
        return Snapshot(self.game(), *arrays, lineups, _copy_states(self._states), form)

    def restore(self, saved: Snapshot) -> None:
        """Return to a snapshot of an arena that was made with the same arguments."""
        self.world.matches[:], self.world.players[:] = saved.matches, saved.players
        self._states = _copy_states(saved.states)
        if saved.lineups != self.lineups or saved.memory.shape != self.world.memory.shape:
            self.lineups = [list(lineup) for lineup in saved.lineups]
            self.world = self.world._replace(memory=saved.memory.copy())
            self._pack()
        self.world.memory[:] = saved.memory
        self.started = True


def _copy_states(states: dict[Member, Any]) -> dict[Member, Any]:
    return {member: copy.deepcopy(state) for member, state in states.items()}
