"""Teams that play inside compiled matches, and those that Python calls."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, address_of, call, kernel, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.sampling import choose_by_model
from indoor_soccer_env.robocup.actions import (
    DISCRETE_ACTIONS,
    as_dicts,
    commands_of,
    is_numbered,
    scaled,
)
from indoor_soccer_env.robocup.model.state import COMMAND
from indoor_soccer_env.robocup.observations import inputs
from indoor_soccer_env.robocup.options import Options

_NUMBER, _SIZE, _OPPONENTS = map(inputs.OWN_NAMES.index, ["number", "team_size", "opponents"])


class Team:
    """A team whose choice is a kernel.

    ``choose(parameters, memory, scratch, observations, commands, stream)`` writes a command for
    each row of observations. ``memory`` is bytes, zero when a match starts. ``scratch`` is bytes
    that hold nothing between calls, and ``stream`` is this cycle's random numbers.
    """

    is_compiled = True
    """If not, ``choose`` is called as Python."""
    scratch_size = 0
    plays = "RoboCup matches"

    def __init__(self, seed: int | None = None) -> None:
        self.generator = np.random.default_rng(seed)
        """Feeds ``act`` and ``predict``. Inside a match, draws come from the match instead."""
        self._state: Any = None

    def chooser(self, vision: bool) -> Callable[..., None]:
        """Return ``choose``, for one kind of observation."""
        raise NotImplementedError

    def parameters(self) -> Array:
        """Return the float32 vector that ``choose`` is given."""
        return np.zeros(0, np.float32)

    def memory_size(self, players: int, vision: bool) -> int:
        """Return the bytes of memory that it needs for a match."""
        return 0

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Array, Any]:
        """Return a ``COMMAND`` for each row, and the state for the next call.

        The rows are whole teams, each in the order of its numbers.
        """
        given = np.array(observation, np.float32, order="C", ndmin=1)
        teams, vision = _teams_of(given.reshape(-1, given.shape[-1]))
        memory = np.zeros((len(teams), self.memory_size(teams.shape[1], vision)), np.uint8)
        if state is not None:
            memory[:] = state[0]
            if episode_start is not None:
                memory[np.reshape(episode_start, (len(teams), -1)).any(axis=1)] = 0
        commands = np.zeros(teams.shape[:2], COMMAND)
        streams = self.generator.integers(2**64, size=len(teams), dtype=np.uint64)
        own = self.parameters(), np.empty(self.scratch_size, np.uint8)
        if self.is_compiled:
            run(
                _choose_all,
                kernel_address(self.chooser(vision)),
                *own,
                memory,
                teams,
                commands,
                streams,
            )
        else:
            for index, rows in enumerate(teams):
                self.chooser(vision)(
                    own[0], memory[index], own[1], rows, commands[index], streams[index]
                )
        return commands.reshape(given.shape[:-1]), (memory,)

    def act(self, observations: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        """Return an action for each agent of one team of ``robocup.parallel_env``."""
        if not observations:
            return {}
        agents = sorted(observations, key=lambda agent: observations[agent][_NUMBER])
        rows = np.array([observations[agent] for agent in agents])
        commands, self._state = self.predict(rows, self._state if rows[0, 0] else None)
        return dict(zip(agents, as_dicts(commands), strict=True))


@kernel
def _choose_all(
    address: int,
    parameters: Array,
    scratch: Array,
    memory: Array,
    teams: Array,
    commands: Array,
    streams: Array,
) -> None:
    for index in range(len(teams)):
        own = parameters, memory[index], scratch
        call(address, (*own, teams[index], commands[index], streams[index]))


def _teams_of(rows: Array) -> tuple[Array, bool]:
    """Group rows by team, and tell if they are vision. Kernels trust what passes."""
    if rows.shape[1] > inputs.OWN and len(rows) and np.isfinite(rows).all():
        sizes = checks.team_sizes((int(rows[0, _SIZE]), int(rows[0, _OPPONENTS])))
        is_whole = len(rows) % sizes[0] == 0 and (rows[:, [_SIZE, _OPPONENTS]] == sizes).all()
        if is_whole and (rows[:, _NUMBER] == np.arange(len(rows)) % sizes[0]).all():
            for kind in ("state", "vision"):
                space = _space(kind, sizes)
                if (
                    rows.shape[1:] == space.shape
                    and ((space.low <= rows) & (rows <= space.high)).all()
                ):
                    return rows.reshape(-1, sizes[0], rows.shape[1]), kind == "vision"
    raise ValueError(
        "a RoboCup team reads unscaled observations of robocup.parallel_env, with a row for each "
        f"of its players in order; got others, of shape {rows.shape}"
    )


_space = functools.cache(inputs.observation_space)


@functools.cache
def kernel_address(choose: Callable[..., None]) -> int:
    """Compile a team's kernel, and return its address."""
    octets, rows = np.zeros(0, np.uint8), np.zeros((0, 0), np.float32)
    return address_of(
        choose, rows.ravel(), octets, octets, rows, np.zeros(0, COMMAND), np.uint64(0)
    )


def checked_team(team: Any) -> Any:
    """Refuse anything that cannot play."""
    if isinstance(team, type) or not callable(getattr(team, "predict", None)):
        raise ValueError(
            f"a RoboCup team must be an object with a predict method, got {team!r}; "
            'indoor_soccer_agents.load gives "united" and "chasers"'
        )
    if getattr(team, "plays", Team.plays) != Team.plays:
        raise ValueError(f"{type(team).__name__} plays {team.plays}, not {Team.plays}")
    return team


def consult(
    team: Any,
    options: Options,
    seen: Array,
    state: Any,
    starting: Array,
    streams: Array,
    greedy: bool,
) -> tuple[Array, Any]:
    """Return the commands of an object with ``predict``, (matches, players), and its new state.

    One with a ``Discrete`` action space is taken to have learned under ``DiscreteActions``.
    """
    rows, starts = seen.reshape(-1, seen.shape[2]).copy(), np.repeat(starting, seen.shape[1])
    if is_numbered(team):
        rows = scaled(rows, _space(options.observation, options.team_size))
        bits = rng.mix(streams[:, None] + np.arange(seen.shape[1], dtype=np.uint64)).ravel()
        draws = (bits >> np.uint64(40)).astype(np.float32) * np.float32(2.0**-24)
        numbers, state = choose_by_model(team, rows, draws, state, starts, greedy)
        commands = DISCRETE_ACTIONS[checks.actions(numbers, (len(rows),), len(DISCRETE_ACTIONS))]
    else:
        given, state = team.predict(rows, state=state, episode_start=starts, deterministic=greedy)
        commands = commands_of(given, len(rows))
    return commands.reshape(seen.shape[:2]), state
