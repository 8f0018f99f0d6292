"""Fast multi-agent soccer for PettingZoo, Gymnasium and Stable-Baselines3."""

import gymnasium
import pettingzoo

from indoor_soccer_env import robocup
from indoor_soccer_env.core import play as _whole_games
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.core.replay import Replay
from indoor_soccer_env.core.results import Results
from indoor_soccer_env.envs.batch import BatchEnv
from indoor_soccer_env.envs.parallel import ParallelSoccer as parallel_env
from indoor_soccer_env.indoor.bots import BRO, Chaser, Idle, Policy
from indoor_soccer_env.indoor.game import Indoor, PaperGame
from indoor_soccer_env.indoor.inputs import INPUT_NAMES
from indoor_soccer_env.indoor.rules import PAPER_RULES, VERSION, Action, Rules
from indoor_soccer_env.indoor.scenarios import SCENARIOS
from indoor_soccer_env.indoor.turn_based import TurnBasedSoccer as env
from indoor_soccer_env.kernels.cache import source_digest
from indoor_soccer_env.policies.models import SB3Policy
from indoor_soccer_env.policies.opponents import Graded, Greedy, Mixture

__all__ = [
    "BRO",
    "INPUT_NAMES",
    "PAPER_RULES",
    "SCENARIOS",
    "VERSION",
    "Action",
    "BatchEnv",
    "Chaser",
    "Graded",
    "Greedy",
    "Idle",
    "Indoor",
    "Mixture",
    "Policy",
    "Replay",
    "Results",
    "Rules",
    "SB3Policy",
    "Snapshot",
    "env",
    "parallel_env",
    "play",
    "record",
]

source_digest(__name__)
play = _whole_games.for_game(_whole_games.play, Indoor)
record = _whole_games.for_game(_whole_games.record, Indoor)

for _version in (Indoor, PaperGame):
    for _api, _form in [("parallel", "parallel_env"), ("aec", "env")]:
        pettingzoo.register(
            _api, _version.environment, f"{__name__}:{_form}", kwargs={"game": _version.kind}
        )
pettingzoo.register("parallel", robocup.RoboCup.environment, f"{__name__}.robocup:parallel_env")
for _game in (Indoor, PaperGame, robocup.RoboCup, robocup.Dribble, robocup.Goalie):
    for _form, _suffix in [("Player", "-v"), ("Team", "Team-v")][: 1 if _game.fixed else 2]:
        gymnasium.register(
            _game.environment.replace("-v", _suffix),
            entry_point=f"{__name__}.envs.single:{_form}Env",
            vector_entry_point=f"{__name__}.envs.vector:{_form}VectorEnv",
            kwargs={"game": _game.kind},
            # The environments check both themselves. Gymnasium's wrappers would hide snapshot()
            # and restore(), and cost more than a step.
            order_enforce=False,
            disable_env_checker=True,
        )
