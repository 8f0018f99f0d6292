"""What happened in a recorded game: who was at the ball, who shot, and the events in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from indoor_soccer_env.jit import Array

if TYPE_CHECKING:
    from indoor_soccer_env.viewing.recording import Recording

SIDES = ("home", "away")


class Event(NamedTuple):
    """A moment on the timeline."""

    tick: int
    kind: str  # "goal", "shot", "restart", "foul" or "half"
    side: int | None
    words: str


class Commentary(NamedTuple):
    """What a game knows about a recording, beyond its positions. Only the first two are needed."""

    verbs: Sequence[str]
    """Each kind of action in words, with ``{0}`` and ``{1}`` for any arguments."""
    deeds: Array
    """(ticks, players, 1 to 3): the number of each player's verb, and its arguments."""
    reach: float = 0.0
    """How near the ball a player must be to play it."""
    roll: Array | None = None
    """(ticks + 1,): how far the ball would still roll, or 0 where it is too slow for a shot."""
    goalies: Sequence[int] = ()
    modes: Sequence[str] | None = None
    """The state of play at each tick, in words."""
    calls: Sequence[Event] = ()
    """The referee's restarts, fouls and half time."""
    clock: Array | None = None
    """(ticks + 1,): the game's clock, if it can stand still."""
    bodies: Array | None = None
    """(ticks + 1, players, 3): stamina in percent, and the neck's angle and the cone in degrees."""


class Thoughts(NamedTuple):
    """What one side's policy made of each moment. It may lack either array."""

    actions: Sequence[str] = ()
    probabilities: Array | None = None  # (ticks, players, actions)
    values: Array | None = None  # (ticks, players)


def _gaps(replay: "Recording") -> Array:
    return np.linalg.norm(replay.players[..., :2] - replay.ball[:, None, :2], axis=2)  # type: ignore[no-any-return]


def at_the_ball(replay: "Recording") -> Array:
    """Return for each tick the holder, or else the nearest player within reach, or else −1."""
    gaps = _gaps(replay)
    nearest = np.where(gaps.min(axis=1) <= replay.commentary.reach, gaps.argmin(axis=1), -1)
    return np.where(replay.holder >= 0, replay.holder, nearest)


def shots(replay: "Recording") -> list[tuple[int, int, bool]]:
    """Return each shot's tick, its player, and whether it was on target.

    A shot is a struck ball that would roll over the goal line, at most half a goal's width wide.
    """
    pitch, said = replay.pitch, replay.commentary
    if said.roll is None:
        return []
    x, y, along, across, speed = replay.ball.T.astype(float)
    way = (pitch.half_length - np.sign(along) * x) / np.maximum(abs(along), 1e-9)
    wide = abs(y + way * across) / pitch.goal_half_width
    threat = np.sign(along) * ((way > 0) & (way < said.roll) & (wide < 2) & (replay.holder < 0))
    is_new = (threat[1:] != threat[:-1]) | (speed[1:] > speed[:-1])
    found, gaps, home = [], _gaps(replay), pitch.team_size[0]
    for tick in np.flatnonzero(is_new & (threat[1:] != 0)).tolist():
        first, last = (0, home) if threat[tick + 1] > 0 else (home, gaps.shape[1])
        # A player may run to the ball and strike it within one tick.
        if first < last and gaps[tick, first:last].min() <= 2 * said.reach:
            found.append((tick, first + int(gaps[tick, first:last].argmin()), wide[tick + 1] < 1))
    return found


def events(replay: "Recording") -> list[Event]:
    """Return the goals, the shots and the referee's calls, in order."""
    found, home = list(replay.commentary.calls), replay.pitch.team_size[0]
    for tick, side in replay.goals:
        found.append(Event(tick, "goal", side, f"Goal for {replay.names[side]} ({SIDES[side]})"))
    for tick, player, is_on_target in shots(replay):
        side, aim = int(player >= home), "on target" if is_on_target else "wide"
        found.append(Event(tick, "shot", side, f"Shot {aim}, {SIDES[side]}_{player - side * home}"))
    return sorted(found, key=lambda event: (event.tick, event.kind != "goal"))


def modes(replay: "Recording") -> list[str]:
    """Return the state of play at each tick, in words."""
    said = replay.commentary
    called = {event.tick: event.words.lower() for event in said.calls}
    found = list(said.modes or (called.get(tick, "play on") for tick in range(len(replay) + 1)))
    found[-1] = "the end"
    for tick, side in replay.goals:
        found[tick] = f"goal, {SIDES[side]}"
    return found
