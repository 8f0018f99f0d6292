"""One bot written twice: with NumPy, and as a kernel that runs inside compiled games."""

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_env.jit import kernel

FORWARD, TO_BALL, TO_GOAL = map(int, list(soccer.Action)[:3])
HOLDING, GOAL, BALL = map(soccer.INPUT_NAMES.index, ["i_have_ball", "goal_angle", "ball_angle"])


class Dribbler:
    """Fetches the ball and carries it in. Python calls it once a tick, for all matches."""

    observation = "polar"

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        holding = observation[:, HOLDING] > 0
        angle = np.where(holding, observation[:, GOAL], observation[:, BALL])
        return np.where(abs(angle) < 0.125, FORWARD, np.where(holding, TO_GOAL, TO_BALL)), None


@kernel
def dribble(parameters, sheet, count, greedy):
    for player in range(count):
        holding = sheet.inputs[HOLDING, player] > 0
        angle = sheet.inputs[GOAL if holding else BALL, player]
        turn = TO_GOAL if holding else TO_BALL
        sheet.actions[0, player] = FORWARD if abs(angle) < 0.125 else turn


class CompiledDribbler(soccer.Policy):
    observation = "polar"
    choose = dribble


for bot in (Dribbler(), CompiledDribbler()):
    print(type(bot).__name__, soccer.play(bot, "bro", team_size=3).per_20_games)
