"""Fast multi-agent soccer for PettingZoo, Gymnasium and Stable-Baselines3."""

import gymnasium
import pettingzoo

from indoor_soccer_env.core.results import Results
from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.bots import BRO, Chaser, Idle
from indoor_soccer_env.indoor.envs.batch import BatchEnv
from indoor_soccer_env.indoor.envs.parallel import ParallelSoccer as parallel_env
from indoor_soccer_env.indoor.envs.turn_based import TurnBasedSoccer as env
from indoor_soccer_env.indoor.inputs import INPUT_NAMES
from indoor_soccer_env.indoor.opponents import Graded, Greedy, Mixture
from indoor_soccer_env.indoor.options import NAME
from indoor_soccer_env.indoor.play import play
from indoor_soccer_env.indoor.policy import Policy
from indoor_soccer_env.indoor.record import record
from indoor_soccer_env.indoor.replay import Replay
from indoor_soccer_env.indoor.rules import VERSION, Action, Rules
from indoor_soccer_env.indoor.scenarios import SCENARIOS
from indoor_soccer_env.jit import watch_sources

__all__ = [
    "BRO",
    "INPUT_NAMES",
    "SCENARIOS",
    "Action",
    "BatchEnv",
    "Chaser",
    "Graded",
    "Greedy",
    "Idle",
    "Mixture",
    "Policy",
    "Replay",
    "Results",
    "Rules",
    "Snapshot",
    "env",
    "parallel_env",
    "play",
    "record",
]

watch_sources(__name__)

_ENVS = f"{__name__}.indoor.envs"
pettingzoo.register("parallel", NAME, f"{_ENVS}.parallel:ParallelSoccer")
pettingzoo.register("aec", NAME, f"{_ENVS}.turn_based:TurnBasedSoccer")
_DRILLS = f"{__name__}.robocup.envs"
pettingzoo.register("parallel", "RoboCup-v0", f"{_DRILLS}.parallel:ParallelRoboCup")
for _name, _single, _vector in [
    (NAME, f"{_ENVS}.single:Player", f"{_ENVS}.vector:Player"),
    (f"IndoorSoccerTeam-v{VERSION}", f"{_ENVS}.single:Team", f"{_ENVS}.vector:Team"),
    ("RoboCupDribble-v0", *[f"{_DRILLS}.dribble:Dribble"] * 2),
    ("RoboCupGoalie-v0", *[f"{_DRILLS}.goalie:Goalie"] * 2),
]:
    gymnasium.register(
        _name,
        entry_point=f"{_single}Env",
        vector_entry_point=f"{_vector}VectorEnv",
        # The environments check both themselves. Gymnasium's wrappers would hide snapshot()
        # and restore(), and cost more than a step.
        order_enforce=False,
        disable_env_checker=True,
    )
