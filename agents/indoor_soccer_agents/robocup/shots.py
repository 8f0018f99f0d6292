"""Testing a goalie on ``RoboCupGoalie-v0``."""

from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.play import final_info
from indoor_soccer_env.robocup import Goalie


def goals_per_shot(goalie: Any, shots: int = 10_000, server: int = 19, seed: int = 0) -> float:
    """Return the share of shots that beat a goalie, who takes its likeliest actions.

    Args:
        goalie: A team, or any policy for a 1v1 match.
        shots: How many it faces. Episodes that end without a shot do not count.
        server: The version whose rules hold, 16 to 19.
        seed: Decides every random draw.
    """
    spec, goals, played = Goalie.of(server=server, action_set="commands"), np.zeros(0), 0
    while missing := checks.whole("shots", shots, 1, 10**7) - len(goals):
        if played > 20 * shots:
            raise ValueError(f"the goalie faced only {len(goals)} shots in {played:,} episodes")
        info = final_info(spec, goalie, max(missing, 20), seed, played)
        goals = np.append(goals, info["goals_against"][info["shots"] > 0])[:shots]
        played += len(info["shots"])
    return float(goals.mean())
