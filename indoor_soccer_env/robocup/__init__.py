"""The RoboCup 2D Soccer Server's dynamics, its drills and full matches."""

from indoor_soccer_env.robocup.parameters import Command, Mode, View
from indoor_soccer_env.robocup.state import COMMAND, STATE, fresh_states
from indoor_soccer_env.robocup.transitions import expand, joint_transition, transition
