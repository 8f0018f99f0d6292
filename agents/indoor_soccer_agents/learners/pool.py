"""A pool of opponents for training: named ones, and snapshots of the learner."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from indoor_soccer_env import Graded, Mixture
from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array

_LEAST_HARDNESS = 0.1  # Keeps beaten opponents in play, so that they stay beaten.
_MEMORY = 0.5  # How much of their weight results keep at each change of the pool.


@dataclass(eq=False)
class Rival:
    """An opponent, and the learner's recent results against it."""

    policy: Any
    points: float = 0.0
    """The learner's: 1 for an episode won, and a half for one drawn."""
    episodes: float = 0.0

    @property
    def score(self) -> float:
        """The learner's share of the points, counting one imagined draw."""
        return (self.points + 0.5) / (self.episodes + 1)


class Entry(NamedTuple):
    """A rival, as it is fielded."""

    rival: Rival
    randomness: float
    weight: float


class Pool:
    """Opponents, drawn more often the worse the learner does against them.

    This is prioritised fictitious self-play (Vinyals et al., 2019).

    Args:
        opponents: Bots' names and policies with equal chances, or a ``Mixture`` of them.
        ramp: Over so many ticks, their chance of acting at random falls from 1 to 0.
        self_play: The share of episodes against snapshots, while all results are level.
        snapshots: How many of the latest snapshots to keep.
        focus: Each chance is multiplied by (1.1 − the learner's share of the points) to this
            power. With 0, results do not matter.
        blind: The share of episodes against ``tapes``, once there are any.
    """

    def __init__(
        self,
        opponents: Sequence[Any] | Mixture,
        ramp: int = 0,
        self_play: float = 0.0,
        snapshots: int = 4,
        focus: float = 0.0,
        blind: float = 0.0,
    ) -> None:
        given = opponents if isinstance(opponents, Mixture) else Mixture(opponents)
        self.named = [Rival(policy) for policy in given.policies]
        self._shares = [weight / sum(given.weights) for weight in given.weights]
        self.ramp = checks.whole("ramp", ramp, 0)
        self.self_play = checks.number("self_play", self_play, 0, 1)
        self.snapshots: deque[Rival] = deque(maxlen=checks.whole("snapshots", snapshots, 1, 100))
        self.focus = checks.number("focus", focus, 0, 10)
        self.blind = checks.number("blind", blind, 0, 1)
        self.tapes: list[Rival] = []
        """At most one rival, which plays tapes that were searched against the learner."""

    @property
    def rivals(self) -> list[Rival]:
        """The named opponents, the snapshots from the oldest on, and any tapes."""
        return [*self.named, *self.snapshots, *self.tapes]

    def advance(self, snapshot: Any = None) -> None:
        """Let the results so far fade, and take in a snapshot if one is given."""
        for rival in self.rivals:
            rival.points, rival.episodes = _MEMORY * rival.points, _MEMORY * rival.episodes
        if snapshot is not None:
            self.snapshots.append(Rival(snapshot))

    def entries(self, ticks: int) -> list[Entry]:
        """Return the rivals to field after so many ticks of training."""
        randomness = max(0.0, 1 - ticks / self.ramp) if self.ramp else 0.0
        named = 1 - self.self_play if self.snapshots else 1.0
        shares = [named * share for share in self._shares]
        shares += [self.self_play / len(self.snapshots) for _ in self.snapshots]
        if self.tapes:
            shares = [*(share * (1 - self.blind) for share in shares), self.blind]
        hardness = np.array([1 + _LEAST_HARDNESS - rival.score for rival in self.rivals])
        weights = shares * hardness**self.focus
        return [
            Entry(rival, randomness * (rival in self.named), float(weight / weights.sum()))
            for rival, weight in zip(self.rivals, weights, strict=True)
        ]


def mixture(entries: Sequence[Entry]) -> Mixture:
    """Return entries as an environment takes them."""
    policies = [
        Graded(rival.policy, slips) if slips else rival.policy for rival, slips, _ in entries
    ]
    return Mixture(policies, [entry.weight for entry in entries])


class Roster:
    """Which rival plays in each match of a ``BatchEnv``, so that results reach the right one.

    Args:
        batch: The matches.
        entries: The members of the mixture that it has now.
    """

    def __init__(self, batch: Any, entries: Sequence[Entry]) -> None:
        self.batch, self.entries = batch, list(entries)

    @property
    def playing(self) -> Array:
        """For each match, the place in ``entries`` of its opponent."""
        return self.batch.arena.seats.playing[:, 1]  # type: ignore[no-any-return]

    def field(self, entries: Sequence[Entry]) -> None:
        """Let these entries play from each match's next episode."""
        before = self.playing.tolist()
        self.batch.set_opponent(mixture(entries))
        # The environment lists those who are playing out an episode after the new ones.
        moves = dict(zip(self.playing.tolist(), before, strict=True))
        leaving = [self.entries[moves[new]] for new in sorted(moves) if new >= len(entries)]
        self.entries = [*entries, *(entry._replace(weight=0.0) for entry in leaving)]

    def record(self, places: Array, margins: Array) -> None:
        """Count ended episodes, from what ``playing`` held and the learner's goal difference."""
        episodes = np.bincount(places, minlength=len(self.entries))
        points = np.bincount(places, (np.sign(margins) + 1) / 2, len(self.entries))
        for entry, won, played in zip(
            self.entries, points.tolist(), episodes.tolist(), strict=True
        ):
            entry.rival.points += won
            entry.rival.episodes += played
