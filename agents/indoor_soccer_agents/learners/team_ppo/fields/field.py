"""What PPO needs of an environment."""

from typing import Protocol

from indoor_soccer_agents.learners.team_ppo.arithmetic.model import Work
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import Rollout
from indoor_soccer_env.jit import Array


class Field(Protocol):
    """Running episodes that one thread steps together. Rollouts have a row for each player."""

    players: int
    matches: int
    """How many ticks a step counts for."""
    returns: Array
    """Each player's sum of rewards in its present episode."""

    def observe(self, now: Rollout) -> None:
        """Write the present ``observations``, ``states``, ``masks`` and ``absent``."""

    def step(self, now: Rollout, following: Rollout, final: Rollout) -> bool:
        """Play ``now.actions``, restart the episodes that end, and observe into ``following``.

        It writes ``rewards``, ``terminated`` and ``truncated`` to ``now``, where all start as
        zeros. If any episode was truncated, it writes the last ``observations`` and ``states`` to
        ``final``, and returns True.
        """

    def play_compiled(self, work: Work, table: Rollout, samples: Array) -> bool:
        """Act and step through a whole rollout in one kernel, or return False if it cannot."""
