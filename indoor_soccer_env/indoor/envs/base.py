"""What every form of the environment has in common."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.arena import Arena, Snapshot
from indoor_soccer_env.indoor.inputs import input_names, observation_space
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import MAX_CYCLES, NAME, Options
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.indoor.scenarios import PLACEMENT_OPTIONS
from indoor_soccer_env.indoor.scene import global_state, scene_of, state_space
from indoor_soccer_env.indoor.state import AWAY
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.display import RENDER_MODES, Display
from indoor_soccer_env.viewing.scene import Pitch, Scene

METADATA: dict[str, Any] = {"name": NAME, "render_modes": list(RENDER_MODES), "render_fps": 60}


class Soccer(Display):
    """Options, global state, snapshots and pictures, on top of an arena.

    Args:
        options: The game's.
        opponent: Who plays away. With None, away's players are agents too.
        num_matches: How many run side by side.
        teammates: Who plays all of home but ``home_0``. With None, they are agents.
        threads: The most that may work at once.
    """

    def __init__(
        self,
        options: Options,
        opponent: "Side | None",
        num_matches: int = 1,
        teammates: "Side | None" = None,
        threads: int = 1,
    ) -> None:
        home, away = options.team_size
        agents = home + away if opponent is None else home if teammates is None else 1
        self.arena = Arena(options, num_matches, agents, (teammates, opponent), threads)
        self.render_mode = options.render_mode
        self.state_space = state_space(options)
        self.input_names = input_names(options.observation, options.team_size)
        """What each entry of a home player's observation means."""
        self.action_names = ACTION_SETS[options.action_set]

    @property
    def options(self) -> Options:
        """The options of the game."""
        return self.arena.options

    @property
    def max_cycles(self) -> int:
        """Ticks until full time. It can be assigned."""
        return self.options.max_cycles

    @max_cycles.setter
    def max_cycles(self, value: int) -> None:
        value = checks.whole("max_cycles", value, 1, MAX_CYCLES)
        self.arena.options = replace(self.options, max_cycles=value)
        self.arena.world.setup["max_cycles"] = value

    def player_space(self) -> Box:
        """Return a new space for one player's observation."""
        return observation_space(
            self.options.observation, self.options.team_size, self.options.rules
        )

    def last_actions(self) -> Array:
        """Return what every player did in the last tick, bots included: (matches, players)."""
        self.arena.require_started("last_actions()")
        return self.arena.world.actions.astype(np.int64)

    def set_opponent(self, opponent: Side) -> None:
        """Let another policy or mixture play away, from each match's next episode."""
        self.arena.seat(AWAY, opponent)

    def state(self) -> Array:
        """Return every player's and the ball's position and direction, for centralised critics."""
        self.arena.require_started("state()")
        return global_state(self.arena.world)

    def snapshot(self) -> Snapshot:
        """Save the game, with its random state and its opponents, for ``restore``."""
        return self.arena.snapshot()

    def _restore(self, saved: Snapshot, turn_based: bool = False) -> None:
        checks.snapshot(saved, Snapshot, self.arena.game())
        if (saved.form is not None) != turn_based:
            raise ValueError(
                "the turn-based form stops inside a tick, so it shares no snapshots with the others"
            )
        self.arena.restore(saved)

    def _start(
        self, seed: Any, options: Mapping[str, Any] | None, mask: Array | None = None
    ) -> None:
        own = checks.reset_options(options, PLACEMENT_OPTIONS)
        self.arena.reset(seed, mask, self.options.start(own) if own else None)
        self._show()

    def _scene(self, index: int) -> tuple[Pitch, Scene]:
        self.arena.require_started("render()")
        return self.options.pitch, scene_of(self.arena.world, index)


class OneMatch(Soccer):
    """A single match, stepped with little overhead."""

    def __init__(
        self, options: Options, opponent: "Side | None", teammates: "Side | None" = None
    ) -> None:
        super().__init__(options, opponent, 1, teammates)
        self._names = options.players[: self.arena.agents]
        self._allowed = bytes(range(self.arena.action_count))
        self._observations = self.arena.new_observations()
        self._rewards = np.zeros((1, self.arena.agents), np.float32)
        self._running = False
        self._terminated = self._truncated = False
        self._scores = [{"goals_for": 0, "goals_against": 0}] * self.arena.agents

    def state(self) -> Array:
        """Return every player's and the ball's position and direction, for centralised critics."""
        return super().state()[0]  # type: ignore[no-any-return]

    def render(self) -> Any:
        """Return the picture as an array, or show it in a window."""
        return self._picture(0)

    def _read_match(self) -> None:
        """Copy the score and the flags, which few ticks change, into plain Python values."""
        match = self.arena.world.matches[0]
        home, away = match["goals"].tolist()
        self._terminated, self._truncated = bool(match["terminated"]), bool(match["truncated"])
        self._running = not (self._terminated or self._truncated)
        scores = [{"goals_for": home, "goals_against": away}] * self.options.team_size[0]
        scores += [{"goals_for": away, "goals_against": home}] * self.options.team_size[1]
        self._scores = scores[: self.arena.agents]

    def _require_running(self) -> None:
        self.arena.require_started("step()")
        checks.running(self._running)

    def _check_action(self, agent: str, action: Any) -> int:
        try:
            if bytes([action]) in self._allowed:
                return int(action)
        except (TypeError, ValueError):
            pass
        raise ValueError(
            f"{agent}'s action must be an integer from 0 to {len(self._allowed) - 1} "
            f"({', '.join(self.action_names)}), got {action!r}"
        )

    def _tick(self, actions: Any) -> bool:
        """Play a tick with one action for each agent, and tell whether it had a reward or ended."""
        try:
            packed = bytes(actions)
        except (TypeError, ValueError):
            packed = b"\xff"
        if packed.translate(None, self._allowed) or not self._running:
            self._require_running()
            for agent, action in zip(self._names, actions, strict=True):
                self._check_action(agent, action)
        arena = self.arena
        arena.first_actions[: len(packed)] = packed
        eventful = arena.step(self._observations, self._rewards)
        if eventful:
            self._read_match()
        if self.render_mode == "human":
            self._show()
        return eventful > 0
