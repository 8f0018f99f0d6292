"""The full match as a PettingZoo parallel environment."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from operator import index
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Space
from pettingzoo import ParallelEnv

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.statistics import SIDES
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.actions import FIELDS, command_space, commands_of
from indoor_soccer_env.robocup.arena import Arena
from indoor_soccer_env.robocup.envs.drill import METADATA
from indoor_soccer_env.robocup.model.state import BALL, COMMAND, MOTION, Snapshot
from indoor_soccer_env.robocup.observations import inputs
from indoor_soccer_env.robocup.options import NAME, Options
from indoor_soccer_env.robocup.scene import scene_of
from indoor_soccer_env.viewing.display import Display
from indoor_soccer_env.viewing.scene import Pitch, Scene

Infos = dict[str, dict[str, int]]
Step = tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], Infos]
_KNOWN = frozenset(FIELDS)


class ParallelRoboCup(Display, ParallelEnv):  # type: ignore[misc]
    """A RoboCup 2D match with a referee.

    Agents are ``home_0`` … and ``away_0`` …, and number 0 is the goalie. With an ``opponent``,
    only home's players are agents.

    - **Actions:** the server's commands, as a dict of ``kind``, ``power``, ``direction``,
      ``neck_turn`` and ``view``. All but ``kind`` may be left out, and are clamped.
    - **Observations:** a float32 vector named in ``input_names``, in a frame in which the
      player's team attacks +x: the full state, or what the server's view cone shows.
    - **Rewards:** +1 to every player of a side that scores, −1 to every player of the other.
    - **Start:** home's kick-off. Away kicks off the second half.
    - **End:** truncated after ``max_cycles``; with ``end_on_goal``, terminated by a goal.
    - **Info:** ``goals_for`` and ``goals_against``.

    Args:
        opponent: A team that plays away.
        **options: ``team_size``, ``max_cycles``, ``observation``, ``server``, ``noise``,
            ``end_on_goal`` and ``render_mode``.
    """

    metadata: ClassVar[dict[str, Any]] = METADATA | {"name": NAME, "is_parallelizable": True}

    def __init__(self, *, opponent: Any = None, **options: Any) -> None:
        self.arena = Arena(game := Options.of(**options), 1, (None, opponent))
        self.render_mode = game.render_mode
        playing = range(2 if opponent is None else 1)
        self._sides = {f"{SIDES[s]}_{n}": s for s in playing for n in range(game.team_size[s])}
        self.possible_agents = list(self._sides)
        self.agents: list[str] = []
        self.input_names = inputs.input_names(game.observation, game.team_size)
        """What each entry of a home player's observation means."""
        shape = game.observation, game.team_size
        self.observation_spaces = {name: inputs.observation_space(*shape) for name in self._sides}
        self.action_spaces = {name: command_space() for name in self._sides}
        whole = inputs.observation_space("state", game.team_size)
        self.state_space = Box(whole.low[inputs.STATE_BALL :], whole.high[inputs.STATE_BALL :])

    @property
    def options(self) -> Options:
        """The options of the game."""
        return self.arena.options

    @property
    def max_cycles(self) -> int:
        """Cycles until full time. It can be assigned."""
        return self.options.max_cycles

    @max_cycles.setter
    def max_cycles(self, value: int) -> None:
        self.arena.options = replace(
            self.options, max_cycles=Options.of(max_cycles=value).max_cycles
        )
        self.arena.batch.setup[:] = self.options.setup()

    def observation_space(self, agent: str) -> Box:
        """Return the bounds of an agent's inputs."""
        return self.observation_spaces[checks.agent(agent, self._sides)]

    def action_space(self, agent: str) -> Space[Any]:
        """Return an agent's commands."""
        return self.action_spaces[checks.agent(agent, self._sides)]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Array], Infos]:
        """Start a match, and return each agent's observation and info."""
        checks.reset_options(options)
        self.arena.reset(seed)
        return self._resume(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> Step:
        """Play one cycle with a command for every agent."""
        checks.started(self.arena.started, "step()")
        checks.running(bool(self.agents))
        checks.action_for_each(actions, self._sides)
        return self.step_all(_gathered([actions[agent] for agent in self._sides]))

    def step_all(self, commands: Array) -> Step:
        """Like ``step``, but faster, with an array of ``COMMAND`` in the order of the agents."""
        checks.started(self.arena.started, "step()")
        checks.running(bool(self.agents))
        batch = self.arena.batch
        batch.commands[0, : len(self._sides)] = commands_of(commands, len(self._sides))
        goal = self.arena.play().item()
        rewards = float(goal), float(-goal)
        return (
            self._resume(),
            {agent: rewards[side] for agent, side in self._sides.items()},
            dict.fromkeys(self._sides, batch.matches["terminated"].item()),
            dict.fromkeys(self._sides, batch.matches["truncated"].item()),
            self._infos(),
        )

    def _resume(self) -> dict[str, Array]:
        self.agents = [] if self.arena.over().item() else list(self._sides)
        self._show()
        rows = self.arena.batch.observations[0, : len(self._sides)].copy()
        return dict(zip(self._sides, rows, strict=True))

    def _infos(self) -> Infos:
        goals = self.arena.batch.matches["goals"][0].tolist()
        return {
            agent: {"goals_for": goals[side], "goals_against": goals[1 - side]}
            for agent, side in self._sides.items()
        }

    def state(self) -> Array:
        """Return the ball's x, y, vx and vy, and then the same and the body of each player."""
        checks.started(self.arena.started, "state()")
        match, players = self.arena.batch.matches[0], self.arena.batch.players[0]
        rows = np.column_stack([players[name] for name in MOTION])
        return np.concatenate([[match[name] for name in BALL], rows.ravel()], dtype=np.float32)

    def snapshot(self) -> Snapshot:
        """Save the match, with its random state and the opponent's memory, for ``restore``."""
        return self.arena.snapshot()

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give the observations there."""
        self.arena.restore(saved)
        return self._resume()

    def render(self) -> Any:
        """Return the picture as an array, or show it in a window."""
        return self._picture(0)

    def _scene(self, number: int) -> tuple[Pitch, Scene]:
        checks.started(self.arena.started, "render()")
        return self.options.pitch, scene_of(self.arena.batch.matches, self.arena.batch.players, 0)


def _gathered(actions: list[Any]) -> Array:
    """Join the agents' commands: at once if all are plain dicts, or else one by one."""
    with contextlib.suppress(TypeError, ValueError, KeyError, AttributeError, OverflowError):
        rows = [
            (
                index(one["kind"]),
                one.get("power", 0) + 0.0,
                one.get("direction", 0) + 0.0,
                one.get("neck_turn", 0) + 0.0,
                index(one.get("view", 0)),
            )
            for one in actions
            if one.keys() <= _KNOWN
        ]
        if len(rows) == len(actions):
            return np.array(rows, COMMAND)
    return np.concatenate([commands_of(one, 1) for one in actions])
