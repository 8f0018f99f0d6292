"""SB3 callbacks that count in match ticks and whole games, not in players' steps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from indoor_soccer_agents.experiments.runs import Run
from indoor_soccer_agents.learners.export import export
from indoor_soccer_agents.learners.pool import Entry, Pool, Rival, Roster, mixture
from indoor_soccer_env import Mixture
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.core.results import PAPER_GAMES
from indoor_soccer_env.core.spec import AWAY
from indoor_soccer_env.sb3 import SoccerVecEnv

with needs_extra("sb3"):
    from stable_baselines3.common.callbacks import BaseCallback


class EveryTicks(BaseCallback):
    """Calls ``on_interval`` between rollouts: at the start, and every so many match ticks."""

    def __init__(self, every: int) -> None:
        super().__init__()
        self.every = checks.whole("every", every, 1)
        self._due = 0

    @property
    def soccer(self) -> SoccerVecEnv:
        """The environment that the model learns on."""
        env = self.training_env.unwrapped
        if not isinstance(env, SoccerVecEnv):
            raise TypeError(f"{type(self).__name__} needs a model on a SoccerVecEnv, got {env!r}")
        return env

    @property
    def ticks(self) -> int:
        """Match ticks of training so far."""
        return self.model.num_timesteps // self.soccer.players

    def on_interval(self, ticks: int) -> None:
        """Act after so many match ticks of training."""
        raise NotImplementedError

    def _on_training_start(self) -> None:
        self._due = min(self._due, self.ticks + self.every)

    def _on_rollout_start(self) -> None:
        if self.ticks >= self._due:
            self._due = (self.ticks // self.every + 1) * self.every
            self.on_interval(self.ticks)

    def _on_step(self) -> bool:
        return True


class MatchEvaluation(EveryTicks):
    """Tests the model in whole games, and logs the goals per 20 games under ``test/``.

    The final model is always tested.

    Args:
        run: Says whom to play and how often, and keeps the scores.
        every: Match ticks between tests.
        **options: For the test games, such as ``rules``.
    """

    def __init__(self, run: Run, every: int = 100_000, **options: Any) -> None:
        super().__init__(every)
        self.run, self.options = run, options
        self._tested = -1

    def on_interval(self, ticks: int) -> None:
        """Play the test games."""
        self._tested = self.ticks
        for score in self.run.test(export(self.model), self.ticks, **self.options):
            scale = PAPER_GAMES / score.games
            self.logger.record(f"test/{score.opponent}_goals_for", scale * score.goals_for)
            self.logger.record(f"test/{score.opponent}_goals_against", scale * score.goals_against)
        self.logger.record("time/match_ticks", self.ticks)
        self.logger.dump(self.model.num_timesteps)

    def _on_training_end(self) -> None:
        if self._tested != self.ticks:
            self.on_interval(self.ticks)


class Ladder(EveryTicks):
    """Trains against opponents that grow stronger, and against frozen copies of the model.

    Args:
        opponents: Bots' names and policies, with equal chances. Repeat one to meet it more.
        ramp: Over so many match ticks, their chance of acting at random falls from 1 to 0.
        self_play: The share of episodes against snapshots.
        snapshots: How many of the latest to keep.
        every: Match ticks between changes, each of which takes a snapshot.
        focus: How strongly to favour the opponents that the model does worst against, as in
            ``Pool``. With 0, the chances stay as given.
    """

    def __init__(
        self,
        opponents: Sequence[Any] = ("bro",),
        ramp: int = 0,
        self_play: float = 0.0,
        snapshots: int = 4,
        every: int = 100_000,
        focus: float = 0.0,
    ) -> None:
        super().__init__(every)
        self.pool = Pool(opponents, ramp, self_play, snapshots, focus)
        self._roster: Roster | None = None

    def on_interval(self, ticks: int) -> None:
        """Take a snapshot, and field the next mixture."""
        self.pool.advance(export(self.model) if self.pool.self_play else None)
        batch = self.soccer.batch
        if self._roster is None or self._roster.batch is not batch:
            # Results against those whom the environment was made with count for nobody.
            strangers = [Entry(Rival(None), 0.0, 0.0) for _ in batch.arena.lineups[AWAY]]
            self._roster = Roster(batch, strangers)
        self._roster.field(self.pool.entries(ticks))
        self._playing = self._roster.playing.copy()

    def _on_step(self) -> bool:
        if self._roster and self.pool.focus:
            players, infos = self.soccer.players, self.locals["infos"]
            ended = np.flatnonzero(self.locals["dones"][::players])
            scores = (infos[match * players] for match in ended)
            margins = np.array([score["goals_for"] - score["goals_against"] for score in scores])
            self._roster.record(self._playing[ended], margins)
            self._playing = self._roster.playing.copy()
        return True

    def mixture(self, ticks: int) -> Mixture:
        """Return the opponents after so many match ticks of training."""
        return mixture(self.pool.entries(ticks))
