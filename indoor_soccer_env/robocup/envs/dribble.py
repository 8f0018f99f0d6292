"""``RoboCupDribble-v0``."""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.robocup import dribbling
from indoor_soccer_env.robocup.envs.drill import METADATA, Drill, ManyEpisodes, OneEpisode
from indoor_soccer_env.robocup.model.geometry import seen_from, unit
from indoor_soccer_env.robocup.model.parameters import pitch
from indoor_soccer_env.viewing.scene import Pitch, Scene

NAME = "RoboCupDribble-v0"
_BOUNDS = np.array([6, 6, 3, 3, 0.5, 0.5, math.pi], np.float32)
_START_X = -47.0


class _Dribbling(Drill):
    metadata = METADATA | {"name": NAME}
    input_names = dribbling.INPUT_NAMES
    _defaults = {"noise": False}  # noqa: RUF012

    def _allocate(self, count: int, **options: Any) -> "tuple[Box, Discrete[Any]]":
        self.noise = checks.flag("noise", options["noise"])
        self._arrays = [np.zeros(count, dribbling.EPISODE)]
        return Box(-_BOUNDS, _BOUNDS), Discrete(len(dribbling.ACTIONS))

    def _begin(self, chosen: Array) -> None:
        run(dribbling.restart, self._arrays[0], chosen)

    def _new_observations(self) -> Array:
        return np.empty((len(self._arrays[0]), len(_BOUNDS)), np.float32)

    def _observe(self) -> Array:
        run(dribbling.observe, self._arrays[0], out := self._new_observations())
        return out

    def _info(self) -> dict[str, Array]:
        return {"distance": self._arrays[0]["distance"].copy()}

    def _play(self, actions: Any, shape: tuple[int, ...], rewards: Array) -> Array:
        chosen = checks.actions(actions, shape, len(dribbling.ACTIONS)).astype(np.int64).ravel()
        out = self._new_observations()
        run(dribbling.step, self._arrays[0], chosen, self.noise, out, rewards)
        return out

    def _scene(self, index: int) -> tuple[Pitch, Scene]:
        """Turn the picture so that the target is to the right."""
        checks.started(self._started, "render()")
        episode = self._arrays[0][index]
        spot = np.array([_START_X + episode.distance, episode.drift])
        player = np.array([[*spot, *unit(episode.body - episode.target)]])
        ball = spot + seen_from(episode.ball_x, episode.ball_y, episode.target)
        return pitch((1, 0), dribbling.CYCLES), Scene(player, ball, -1, (0, 0), int(episode.tick))


class DribbleEnv(_Dribbling, OneEpisode):
    """Run as far as possible in one direction, with the ball always within kicking range.

    - **Actions:** 576, listed in ``robocup.dribbling.ACTIONS``: 16 dashes, 48 turns, 512 kicks.
    - **Observations:** the ball's position and velocity, the player's velocity and the angle to
      the target, all in the body's frame, and named in ``input_names``.
    - **Reward:** the metres gained along the target direction in this cycle.
    - **Start:** at rest with full stamina, with the ball anywhere within kicking range and a
      uniformly random target.
    - **End:** terminated when the ball is out of kicking range; truncated after 100 cycles.
    - **Info:** ``distance``, the metres so far.

    Args:
        noise: Add the server's noise. It is off by default, as in the paper.
        render_mode: "human" or "rgb_array".
    """


class DribbleVectorEnv(_Dribbling, ManyEpisodes):
    """``num_envs`` of ``RoboCupDribble-v0``, plus ``autoreset_mode``."""
