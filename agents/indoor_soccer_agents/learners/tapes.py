"""Blind play in the indoor game: tapes of actions, and the search for one that beats a team.

A team that such a tape beats is predictable, however strong it is against teams that can see.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from indoor_soccer_env import Action, Policy
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.seats import Sheet
from indoor_soccer_env.core.spec import HOME, GameSpec
from indoor_soccer_env.jit import Array, kernel

TICKS = 200
"""The length of a tape, and of the episodes that judge it."""
_TICK, _TAPE = range(2)
_POPULATION, _PARENTS, _TRIES = 128, 12, 16
_RUN, _TO_BALL, _TO_GOAL, _SHOOT = list(Action)[:4]
_PHRASES = ([_RUN], [_TO_BALL], [_TO_BALL, *[_RUN] * 5], [_TO_BALL, _RUN, _RUN, _TO_GOAL, _SHOOT])
"""A mutation repeats one of these: run, wait, chase, or chase and shoot."""


@kernel
def _play_tapes(parameters: Array, sheet: Sheet, count: int, greedy: bool) -> None:
    tapes, size, memory = parameters[0], int(parameters[1]), sheet.memory
    for column in range(count):
        player = column % size
        if memory[_TAPE, column] == 0:  # The first player's draw picks its whole team's tape.
            memory[_TAPE, column] = 1 + int(sheet.draws[0, column - player] * np.float64(tapes))
        row = (int(memory[_TAPE, column]) - 1) * TICKS + int(memory[_TICK, column]) % TICKS
        sheet.actions[0, column] = parameters[2 + row * size + player]
        memory[_TICK, column] += 1


class Tapes(Policy):
    """A whole side that plays one of some tapes in each episode, inside a compiled game.

    Args:
        tapes: Extended actions, shaped (tapes, ``TICKS``, players).
    """

    observation, action_set, memory_size = None, "extended", 2
    choose = _play_tapes

    def __init__(self, tapes: Array) -> None:
        super().__init__()
        self.tapes = tapes

    def parameters(self) -> Array:
        """Return the two sizes, and the tapes."""
        return np.concatenate([self.tapes.shape[::2], self.tapes.ravel()], dtype=np.float32)


class TapeSearch:
    """An evolutionary search for tapes that score first against a team.

    Args:
        spec: The game, in which the tapes play home.
        team: Who plays away.
        generator: Decides every draw.
    """

    def __init__(self, spec: GameSpec, team: Any, generator: np.random.Generator) -> None:
        self.spec = spec.of(**spec.keywords() | {"max_cycles": TICKS, "end_on_goal": True})
        self.team, self.generator, self._size = team, generator, spec.team_size[HOME]

    def lessons(self, teachers: Sequence[Any]) -> Array:
        """Return what each teacher does in some episodes against the team, as tapes."""
        tapes = np.zeros((len(teachers), _POPULATION, TICKS, self._size), np.int8)
        for own, teacher in zip(tapes, teachers, strict=True):
            arena = Arena(self.spec, _POPULATION, (teacher, self.team))
            arena.reset(int(self.generator.integers(2**62)))
            for tick in range(TICKS):
                arena.step(*(np.empty((_POPULATION, 0, 0)[:n], np.float32) for n in (3, 2)))
                own[:, tick] = arena.seats.numbers[:, : self._size]
        return np.concatenate(tapes)

    def outcomes(self, tapes: Array, tries: int) -> Array:
        """Play each tape on the same new seeds. Return (tapes, tries) records of the matches."""
        arena = Arena(self.spec, len(tapes) * tries, (Tapes(tapes), self.team))
        arena.reset(np.tile(self.generator.integers(2**62, size=tries), len(tapes)))
        chosen = arena.seats.memory[:, HOME, _TAPE * self._size : (_TAPE + 1) * self._size]
        chosen[:] = 1 + np.arange(len(tapes)).repeat(tries)[:, None]
        arena.play()
        return arena.matches.reshape(len(tapes), tries)

    def best(self, tapes: Array, tries: int = _TRIES) -> Array:
        """Return the few tapes that do best, with the best last."""
        ends = self.outcomes(tapes, tries)
        # Until any tape scores, those that hold out and gain ground lead the way.
        gained = ends["ball_x"] / self.spec.pitch.half_length
        fitness = ends["goals"] @ (1, -0.1) + 0.1 * gained
        return tapes[np.argsort(fitness.mean(axis=1), kind="stable")[-_PARENTS:]]

    def improve(self, parents: Array, generations: int) -> Array:
        """Breed from some tapes, and return what ``best`` keeps of the last generation."""
        for _ in range(generations):
            children = parents[self.generator.integers(len(parents), size=_POPULATION)]
            for child in children[len(parents) :]:
                for player in self.generator.integers(self._size, size=1 + self._size // 4):
                    self._mutate(child[:, player], parents[:, :, player])
            children[: len(parents)] = parents
            parents = self.best(children)
        return parents

    def _mutate(self, actions: Array, others: Array) -> None:
        """Change one player's actions from a random tick on."""
        draw = self.generator.integers
        rest = actions[(cut := draw(TICKS - 4)) :]
        match draw(5):
            case 0:
                rest[: draw(1, 5)] = draw(len(Action))
            case 1:
                rest[:] = np.roll(rest, draw(-4, 5))
            case 2:
                rest[:] = others[draw(len(others)), cut:]
            case 3:
                rest[:3] = _TO_GOAL, (_SHOOT, _RUN)[draw(2)], _RUN
            case 4:
                part = rest[: draw(5, 60)]
                part[:] = np.resize(_PHRASES[draw(len(_PHRASES))], len(part))
