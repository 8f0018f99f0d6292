"""The RoboCup 2D Soccer Server's dynamics, its drills and full matches."""

from indoor_soccer_env.core import play as _whole_games
from indoor_soccer_env.core.replay import Replay
from indoor_soccer_env.robocup.actions import DISCRETE_ACTIONS
from indoor_soccer_env.robocup.envs import BatchEnv, DiscreteActions
from indoor_soccer_env.robocup.envs import ParallelRoboCup as parallel_env
from indoor_soccer_env.robocup.game import Goalie, RoboCup
from indoor_soccer_env.robocup.model.parameters import Command, Event, Mode, Pause, View
from indoor_soccer_env.robocup.model.settings import PLAYER_TYPE
from indoor_soccer_env.robocup.model.speech import message_number, message_text
from indoor_soccer_env.robocup.model.state import COMMAND, MATCH_COMMAND, STATE, fresh_states
from indoor_soccer_env.robocup.model.transitions import expand, joint_transition, transition
from indoor_soccer_env.robocup.scenarios.dribble import Dribble
from indoor_soccer_env.robocup.server.messages import server_options
from indoor_soccer_env.robocup.server.replays import LoggedMatch, log_of, read_log
from indoor_soccer_env.robocup.teams import Policy, Team

__all__ = [
    "COMMAND",
    "DISCRETE_ACTIONS",
    "MATCH_COMMAND",
    "PLAYER_TYPE",
    "STATE",
    "BatchEnv",
    "Command",
    "DiscreteActions",
    "Dribble",
    "Event",
    "Goalie",
    "LoggedMatch",
    "Mode",
    "Pause",
    "Policy",
    "Replay",
    "RoboCup",
    "Team",
    "View",
    "expand",
    "fresh_states",
    "joint_transition",
    "log_of",
    "message_number",
    "message_text",
    "parallel_env",
    "play",
    "read_log",
    "record",
    "server_options",
    "transition",
]

play = _whole_games.for_game(_whole_games.play, RoboCup)
record = _whole_games.for_game(_whole_games.record, RoboCup)
