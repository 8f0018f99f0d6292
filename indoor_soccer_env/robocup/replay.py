"""One full match, cycle by cycle."""

from typing import Any

import numpy as np

from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.actions import FIELDS, commands_of
from indoor_soccer_env.robocup.arena import Arena
from indoor_soccer_env.robocup.model.state import COMMAND, MATCH, PLAYER
from indoor_soccer_env.robocup.options import NAME, Options
from indoor_soccer_env.robocup.scene import bodies
from indoor_soccer_env.viewing.recording import Recording


class Replay(Recording):
    """A recorded RoboCup match. Its actions are (cycles, players, 5): a command's fields."""

    kind = "robocup replay"
    options: Options

    @classmethod
    def _checked(cls, options: dict[str, Any], actions: Array) -> tuple[Options, Array]:
        game = Options.of(**options)
        shape = None, sum(game.team_size), len(FIELDS)
        actions = checked_array(actions, "actions", np.float32, shape)
        _commands(actions)
        return game, actions

    def transitions(self, observation: str | None = None) -> tuple[Array, Array]:
        """Return what every player saw, (cycles, players, inputs), and then did.

        It plays the match again, in either kind of observation; by default the match's own.
        """
        coding = {"observation": observation or self.options.observation}
        again, seen = self._again(Options.of(**self.options.keywords() | coding), [])
        if not np.array_equal(again.ball, self.ball):
            raise ValueError("under this release's rules, the replay's commands give another match")
        return np.array(seen), self.actions

    def replayed(self) -> "Replay":
        """Play the recorded commands again from the seed, under this release's rules."""
        return self._again(self.options, None)[0]

    def _again(self, options: Options, seen: Any) -> tuple["Replay", Any]:
        tape = Tape(Arena(options, 1, (None, None)), self.seed)
        for commands in _commands(self.actions):
            if seen is not None:
                seen.append(tape.arena.batch.observations[0].copy())
            tape.arena.batch.commands[0] = commands
            if not tape.step():
                break
        return tape.replay(self.names), seen


def _commands(actions: Array) -> Array:
    columns = {name: actions[..., n].astype(COMMAND[name]) for n, name in enumerate(FIELDS)}
    return commands_of(columns, actions[..., 0].size).reshape(actions.shape[:2])


class Tape:
    """Records the only match of an arena, from its start."""

    def __init__(self, arena: Arena, seed: int) -> None:
        self.arena, self.seed = arena, seed
        self._matches, self._players, self._commands = bytearray(), bytearray(), bytearray()
        arena.reset(seed)
        self._note_state()

    def _note_state(self) -> None:
        self._matches += self.arena.batch.matches.tobytes()
        self._players += self.arena.batch.players.tobytes()

    def step(self) -> bool:
        """Play and record a cycle, and tell whether the match goes on."""
        self.arena.play()
        self._commands += self.arena.batch.commands.tobytes()
        self._note_state()
        return not self.arena.over()[0]

    def replay(self, names: tuple[str, str]) -> Replay:
        """Return what has been recorded."""
        matches = np.frombuffer(self._matches, MATCH)
        commands = np.frombuffer(self._commands, COMMAND).reshape(len(matches) - 1, -1)
        speed = np.sqrt(matches["ball_vx"] ** 2 + matches["ball_vy"] ** 2)
        course = (matches[name] / np.maximum(speed, 1e-300) for name in ("ball_vx", "ball_vy"))
        return Replay(
            options=self.arena.options,
            seed=self.seed,
            names=names,
            actions=np.stack([commands[name] for name in FIELDS], -1).astype(np.float32),
            players=bodies(np.frombuffer(self._players, PLAYER).reshape(len(matches), -1)),
            ball=np.stack([matches["ball_x"], matches["ball_y"], *course, speed], 1).astype("f4"),
            holder=matches["holder"].astype(np.int8),
            score=matches["goals"].astype(np.int32),
            environment=NAME,
        )
