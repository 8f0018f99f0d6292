"""The RoboCup players: two teams, their parts, and the dribblers."""

from indoor_soccer_agents.robocup.dribble.hand_coded import HandCodedDribbler
from indoor_soccer_agents.robocup.dribble.policy import Dribbler, score_dribbler
from indoor_soccer_agents.robocup.perception.particle_filter import ParticleFilter
from indoor_soccer_agents.robocup.shots import goals_per_shot
from indoor_soccer_agents.robocup.team import Chasers, United
from indoor_soccer_env.kernels.cache import source_digest

__all__ = [
    "Chasers",
    "Dribbler",
    "HandCodedDribbler",
    "ParticleFilter",
    "United",
    "goals_per_shot",
    "score_dribbler",
]

source_digest(__name__)
