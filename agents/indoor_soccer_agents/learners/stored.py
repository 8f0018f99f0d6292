"""What every stored policy has in common."""

from typing import Any, ClassVar, Self

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import write_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.spec import GAMES, GameSpec
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.cache import source_digest
from indoor_soccer_env.policies.compiled import CompiledPolicy
from indoor_soccer_env.policies.fitting import warn_of_version

source_digest(__name__)

FOREIGN = "another environment's"
"""The coding and the action set of a policy that learned on some other game."""


class StoredPolicy(CompiledPolicy):
    """A policy that saves without pickle. ``indoor_soccer_agents.load`` reads it back."""

    kind: ClassVar[str]
    options: GameSpec
    """The game that it learned on."""
    command: str | None = None
    """The command line that made it, if one did."""

    def made_for(self, spec: GameSpec) -> None:
        """Take note of the game that it learns on, and so of what it reads and does."""
        self.options, self.plays, self.team_size = spec, spec.title, spec.team_size
        (self.observation, self.action_set), self.environment = spec.coding, spec.environment

    def save(self, path: StrPath) -> None:
        """Write the policy to exactly this path. An old file stays whole until the new one is."""
        header, arrays = self.contents()
        common = {"environment": self.options.environment, "options": self.options.to_json()}
        reads = {name: getattr(self, name) for name in ("command", "observation", "action_set")}
        write_archive(path, self.kind, common | reads | header, arrays)

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the header entries and the arrays that are particular to this kind."""
        raise NotImplementedError

    @classmethod
    def from_contents(
        cls, options: GameSpec, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        raise NotImplementedError

    @classmethod
    def from_archive(cls, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """Check and rebuild what ``save`` wrote."""
        game = game_of_environment(header["environment"])
        checks.one_of("observation", header["observation"], (*game.observations, FOREIGN))
        checks.one_of("action_set", header["action_set"], (*game.action_sets, FOREIGN))
        policy = cls.from_contents(game.from_json(header["options"]), header, arrays)
        policy.observation, policy.action_set = header["observation"], header["action_set"]
        policy.command = header["command"]
        warn_of_version(header["environment"], policy.options)
        return policy


def game_of_environment(environment: str) -> type[GameSpec]:
    """Return the game that has this name, or else its newest version."""
    games = {game.environment.rpartition("-v")[0]: game for game in reversed(GAMES.values())}
    checks.one_of("the environment", name := environment.rpartition("-v")[0], games)
    return next((game for game in GAMES.values() if game.environment == environment), games[name])
