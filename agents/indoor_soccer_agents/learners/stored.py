"""What every stored policy has in common."""

import warnings
from typing import Any, ClassVar, Self

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import write_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.indoor.inputs import CODINGS
from indoor_soccer_env.indoor.options import NAME, Options
from indoor_soccer_env.indoor.policy import Policy
from indoor_soccer_env.indoor.rules import ACTION_SETS
from indoor_soccer_env.jit import Array, watch_sources

watch_sources(__name__)

FOREIGN = "another environment's"
"""The coding and the action set of a policy that learned on some other game."""


class StoredPolicy(Policy):
    """A policy that saves without pickle. ``indoor_soccer_agents.load`` reads it back."""

    kind: ClassVar[str]
    options: Options
    """Of the game that it learned on."""
    command: str | None = None
    """The command line that made it, if one did."""

    @property
    def team_size(self) -> tuple[int, int]:  # type: ignore[override]
        """Its own and the other team's size in the game that it learned on."""
        return self.options.team_size

    def save(self, path: StrPath) -> None:
        """Write the policy to exactly this path. An old file stays whole until the new one is."""
        header, arrays = self.contents()
        common = {"environment": NAME, "options": self.options.to_json(), "command": self.command}
        reads = {"observation": self.observation, "action_set": self.action_set}
        write_archive(path, self.kind, common | reads | header, arrays)

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the header entries and the arrays that are particular to this kind."""
        raise NotImplementedError

    @classmethod
    def from_contents(
        cls, options: Options, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        raise NotImplementedError

    @classmethod
    def from_archive(cls, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """Check and rebuild what ``save`` wrote."""
        checks.one_of("observation", header["observation"], (*CODINGS, FOREIGN))
        checks.one_of("action_set", header["action_set"], (*ACTION_SETS, FOREIGN))
        policy = cls.from_contents(Options.from_json(header["options"]), header, arrays)
        policy.observation, policy.action_set = header["observation"], header["action_set"]
        policy.command = header["command"]
        if header["environment"] != NAME:
            warnings.warn(
                f"the policy learned on {header['environment']}, and this is {NAME}", stacklevel=3
            )
        return policy
