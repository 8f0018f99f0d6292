"""Players and learners for indoor-soccer-env."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indoor_soccer_agents.experiments.runs import Run
    from indoor_soccer_agents.learners.export import export
    from indoor_soccer_agents.learners.network import Network
    from indoor_soccer_agents.learners.pipe.learner import PIPE
    from indoor_soccer_agents.learners.tdq.learner import TDQ
    from indoor_soccer_agents.learners.team_ppo.learner import TeamPPO
    from indoor_soccer_agents.loading import load
    from indoor_soccer_agents.tournaments import compare, tournament
    from indoor_soccer_env import BRO

__all__ = [
    "BRO",
    "PIPE",
    "TDQ",
    "Network",
    "Run",
    "TeamPPO",
    "compare",
    "export",
    "load",
    "tournament",
]

# Imported on first use, so that the command's --help does not wait for numba.
_MODULES = {
    "BRO": "indoor_soccer_env",
    "PIPE": f"{__name__}.learners.pipe.learner",
    "TDQ": f"{__name__}.learners.tdq.learner",
    "TeamPPO": f"{__name__}.learners.team_ppo.learner",
    "Network": f"{__name__}.learners.network",
    "export": f"{__name__}.learners.export",
    "Run": f"{__name__}.experiments.runs",
    "compare": f"{__name__}.tournaments",
    "tournament": f"{__name__}.tournaments",
    "load": f"{__name__}.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)
