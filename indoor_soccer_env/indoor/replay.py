"""One game, tick by tick."""

from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.indoor.arena import Arena
from indoor_soccer_env.indoor.options import NAME, Options
from indoor_soccer_env.indoor.rules import Action
from indoor_soccer_env.indoor.scenarios import Placement
from indoor_soccer_env.indoor.state import BALL_FIELDS
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.recording import MAX_TICKS, Recording


class Replay(Recording):
    """A recorded indoor game. Its actions are (ticks, players) uint8."""

    kind = "replay"
    options: Options

    @classmethod
    def _checked(cls, options: dict[str, Any], actions: Array) -> tuple[Options, Array]:
        game = Options.from_json(options)
        actions = checked_array(actions, "actions", np.uint8, (None, sum(game.team_size)))
        if actions.max(initial=0) >= len(Action):
            raise ValueError("an action is out of range")
        return game, actions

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
            environment=NAME,
        )
