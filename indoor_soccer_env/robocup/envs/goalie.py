"""``RoboCupGoalie-v0``."""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.robocup import attack
from indoor_soccer_env.robocup.actions import DISCRETE_ACTIONS, command_space, commands_of, scaled
from indoor_soccer_env.robocup.arena import Arena
from indoor_soccer_env.robocup.envs.drill import METADATA, Drill, ManyEpisodes, OneEpisode
from indoor_soccer_env.robocup.match import Batch
from indoor_soccer_env.robocup.model.parameters import pitch
from indoor_soccer_env.robocup.observations import inputs
from indoor_soccer_env.robocup.options import Options
from indoor_soccer_env.robocup.scene import scene_of
from indoor_soccer_env.viewing.scene import Pitch, Scene

NAME = "RoboCupGoalie-v0"


class _Goalkeeping(Drill):
    metadata = METADATA | {"name": NAME}
    input_names = inputs.input_names("state", (1, 1))
    _defaults = {"server": 19, "noise": True, "action_set": "discrete"}  # noqa: RUF012

    def _allocate(self, count: int, **options: Any) -> tuple[Box, Any]:
        checks.one_of(
            "action_set", action_set := options.pop("action_set"), ("discrete", "commands")
        )
        self._discrete = action_set == "discrete"
        # So long a match that half time never comes
        game = Options.of(team_size=1, max_cycles=3 * attack.CYCLES, end_on_goal=True, **options)
        self._arrays = [*Arena(game, count, (None, None)).batch, np.zeros(count, attack.PLAN)]
        self._bounds = inputs.observation_space("state", (1, 1))
        if self._discrete:
            return Box(-1, 1, self._bounds.shape), Discrete(len(DISCRETE_ACTIONS))
        return self._bounds, command_space()

    @property
    def _batch(self) -> Batch:
        return Batch(*self._arrays[:-1])

    def _begin(self, chosen: Array) -> None:
        run(attack.restart, self._batch, self._arrays[-1], chosen)

    def _observe(self) -> Array:
        rows = self._batch.observations[:, 0]
        return scaled(rows, self._bounds) if self._discrete else rows.copy()

    def _info(self) -> dict[str, Array]:
        shots = (self._arrays[-1]["shot_at"] > 0).astype(np.int64)
        return {"shots": shots, "goals_against": self._arrays[0]["goals"][:, 1].copy()}

    def _play(self, actions: Any, shape: tuple[int, ...], rewards: Array) -> Array:
        batch = self._batch
        batch.commands[:, 0] = (
            DISCRETE_ACTIONS[checks.actions(actions, shape, len(DISCRETE_ACTIONS))]
            if self._discrete
            else commands_of(actions, math.prod(shape))
        )
        run(attack.step, batch, self._arrays[-1], rewards)
        return self._observe()

    def _scene(self, index: int) -> tuple[Pitch, Scene]:
        checks.started(self._started, "render()")
        return pitch((1, 1), attack.CYCLES), scene_of(self._arrays[0], self._arrays[1], index)


class GoalieEnv(_Goalkeeping, OneEpisode):
    """Keep goal against one attacker, who runs in with the ball and shoots once.

    - **Actions:** ``robocup.DISCRETE_ACTIONS``, or the commands of the full game.
    - **Observations:** those of a 1v1 match with the full state, named in ``input_names``. With
      discrete actions they are scaled into [−1, 1].
    - **Reward:** −1 for a goal.
    - **Start:** the attacker is 26 to 34 m from the goal, within 45° of straight on. It shoots as
      hard as it can from 12 to 22 m, at a point 2 to 6.5 m from the goal's middle.
    - **End:** terminated by a goal, a catch, any other stoppage, or 30 cycles after the shot;
      truncated after 150 cycles.
    - **Info:** ``shots`` and ``goals_against``, each 0 or 1.

    Args:
        server: The version whose rules hold, 16 to 19.
        noise: Add the server's noise.
        action_set: "discrete" or "commands".
        render_mode: "human" or "rgb_array".
    """


class GoalieVectorEnv(_Goalkeeping, ManyEpisodes):
    """``num_envs`` of ``RoboCupGoalie-v0``, plus ``autoreset_mode``."""
