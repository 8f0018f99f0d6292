"""Stable-Baselines3 on both games. It needs the ``sb3`` extra."""

from indoor_soccer_agents.baselines.callbacks import Ladder, MatchEvaluation
from indoor_soccer_agents.baselines.models import make_model
from indoor_soccer_agents.baselines.training import train

__all__ = ["Ladder", "MatchEvaluation", "make_model", "train"]
