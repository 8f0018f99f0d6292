"""Goals as rewards, with optional potential-based shaping (Ng, Harada and Russell, 1999)."""

import numpy as np

from indoor_soccer_env.core.seats import Episode, Seats, is_over
from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.kernels.records import Float32, Record

Spot = tuple[Float32, Float32]


class Contest(Record):
    """What the setup of every compiled game has."""

    home: int  # Players of the home team
    total: int  # Players of both
    max_cycles: int
    aim_x: Float32  # Where the goal that home attacks is
    shaping: Float32
    shaping_discount: Float32
    end_on_goal: bool


@kernel
def potential(setup: Contest, ball: Spot) -> np.float32:
    """Return home's potential for a ball here: from −1 at its own goal to 1 at the other."""
    behind, ahead, y = ball[0] + setup.aim_x, ball[0] - setup.aim_x, ball[1]
    lead = np.sqrt(behind * behind + y * y) - np.sqrt(ahead * ahead + y * y)
    return np.float32(lead / (setup.aim_x + setup.aim_x))


@kernel
def home_reward(setup: Contest, match: Episode, goal: int, before: Spot, after: Spot) -> Float32:
    """Return the goal of a tick in which the ball went between two spots, plus any shaping."""
    reward = np.float32(goal)
    if setup.shaping > 0:
        reached = np.float32(0) if match.terminated else potential(setup, after)
        reward += setup.shaping * (setup.shaping_discount * reached - potential(setup, before))
    return reward


@kernel
def reward_agents(
    setup: Contest, seats: Seats, match: Episode, reward: Float32, out: Array
) -> bool:
    """Share out home's reward, and tell whether the tick may have changed the score or ended."""
    for agent in range(len(seats.agents)):
        out[agent] = reward if seats.agents[agent] < setup.home else np.float32(0) - reward
    return bool(reward != 0 or setup.shaping > 0 or is_over(match))
