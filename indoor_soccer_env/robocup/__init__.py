"""The RoboCup 2D Soccer Server's dynamics, its drills and full matches."""

from indoor_soccer_env.robocup.actions import DISCRETE_ACTIONS
from indoor_soccer_env.robocup.envs.discrete import DiscreteActions
from indoor_soccer_env.robocup.envs.parallel import ParallelRoboCup as parallel_env
from indoor_soccer_env.robocup.model.parameters import Command, Mode, View
from indoor_soccer_env.robocup.model.state import COMMAND, STATE, fresh_states
from indoor_soccer_env.robocup.model.transitions import expand, joint_transition, transition
from indoor_soccer_env.robocup.play import play
from indoor_soccer_env.robocup.record import record
from indoor_soccer_env.robocup.replay import Replay
from indoor_soccer_env.robocup.teams import Team

__all__ = [
    "COMMAND",
    "DISCRETE_ACTIONS",
    "STATE",
    "Command",
    "DiscreteActions",
    "Mode",
    "Replay",
    "Team",
    "View",
    "expand",
    "fresh_states",
    "joint_transition",
    "parallel_env",
    "play",
    "record",
    "transition",
]
