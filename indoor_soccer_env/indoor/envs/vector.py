"""Gymnasium's vector environments, on one batch of matches."""

from typing import Any

from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode

from indoor_soccer_env.indoor.envs.base import METADATA
from indoor_soccer_env.indoor.envs.batch import ManyMatches
from indoor_soccer_env.indoor.envs.single import required, team_spaces
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.jit import Array
from indoor_soccer_env.vector import Autoresetting


class _HomeSides(ManyMatches, Autoresetting):
    metadata = METADATA

    def _observe(self) -> Array:
        return self.arena.observe()

    def _over(self) -> Array:
        return self.arena.over()


class PlayerVectorEnv(_HomeSides):
    """``num_envs`` of ``IndoorSoccer-v0``, plus ``autoreset_mode`` and ``threads``."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: Side = "bro",
        teammates: Side = "bro",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(
            Options.of(**options), required(opponent), num_envs, required(teammates), threads
        )
        self._declare(
            self.arena.num_matches,
            self.player_space(),
            Discrete(self.arena.action_count),
            autoreset_mode,
        )


class TeamVectorEnv(_HomeSides):
    """``num_envs`` of ``IndoorSoccerTeam-v0``, plus ``autoreset_mode`` and ``threads``."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: Side = "bro",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(Options.of(**options), required(opponent), num_envs, threads=threads)
        spaces = team_spaces(self.player_space(), self.arena.action_count, self.arena.agents)
        self._declare(self.arena.num_matches, *spaces, autoreset_mode)
