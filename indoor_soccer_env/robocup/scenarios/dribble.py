"""``RoboCupDribble-v0``: its specification and its simulator."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.core.simulator import Frames, Simulator
from indoor_soccer_env.core.spec import Bounds, Coding, GameSpec, Sizes, Slots
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.robocup import dribbling
from indoor_soccer_env.robocup.actions import names_of
from indoor_soccer_env.robocup.model.geometry import rotate, units
from indoor_soccer_env.robocup.model.parameters import pitch
from indoor_soccer_env.viewing.scene import Pitch

_LIMITS = (6, 6, 3, 3, 0.5, 0.5, math.pi)
_START_X = -47.0  # Where pictures show the start, so that a whole run fits on the pitch


@dataclass(frozen=True)
class Dribble(GameSpec):
    """Run as far as possible in one direction, with the ball always within kicking range.

    - **Actions:** 576, listed in ``robocup.dribbling.ACTIONS``: 16 dashes, 48 turns, 512 kicks.
    - **Observations:** the ball's position and velocity, the player's velocity and the angle to
      the target, all in the body's frame, and named in ``input_names``. They are the state too.
    - **Reward:** the metres gained along the target direction in this cycle.
    - **Start:** at rest with full stamina, with the ball anywhere within kicking range and a
      uniformly random target.
    - **End:** terminated when the ball is out of kicking range; truncated after 100 cycles.
    - **Info:** ``distance``, the metres so far.
    """

    kind, title, environment = "dribble", "RoboCupDribble-v0", "RoboCupDribble-v0"
    observations, reward_type = ("dribble",), np.float64
    action_sets = {"dribble": ActionSet(names_of(dribbling.ACTIONS))}  # noqa: RUF012
    fixed, slots = tuple(GameSpec.option_names()), Slots(204, 202, 176, 224)

    team_size: Sizes = (1, 0)
    max_cycles: int = dribbling.CYCLES
    observation: str = "dribble"
    action_set: str = "dribble"
    noise: bool = False
    """Whether to add the server's noise. It is off by default, as in the paper."""

    def _checked(self) -> dict[str, Any]:
        return {"noise": checks.flag("noise", self.noise)}

    def inputs(self, coding: Coding, sizes: Sizes) -> Bounds:
        """Return the player's inputs."""
        return dict(zip(dribbling.INPUT_NAMES, self.state_bounds(), strict=True))

    def state_bounds(self) -> Sequence[tuple[float, float]]:
        """Return the least and the greatest value of each input."""
        return [(-limit, limit) for limit in _LIMITS]

    @property
    def pitch(self) -> Pitch:
        """What pictures show of the task."""
        return pitch(self.team_size, self.max_cycles)

    def simulator(self, count: int) -> "DribbleSimulator":
        """Allocate so many episodes."""
        return DribbleSimulator(self, count)


class DribbleSimulator(Simulator):
    """A batch of dribbling episodes."""

    def __init__(self, spec: Dribble, count: int) -> None:
        self.spec, self._runs = spec, np.zeros(count, dribbling.Run.dtype)
        self.arrays = {"matches": self._runs}

    def reset(self, chosen: Array) -> None:
        """Start the chosen episodes."""
        run(dribbling.restart, self._runs, chosen)

    def step(self, observations: Array, rewards: Array, span: range, thread: int) -> int:
        """Play one cycle of each running episode of a span."""
        outputs = observations, rewards, span.start, span.stop
        run(dribbling.step, self._runs, self.seats.numbers, self.spec.noise, *outputs)
        return 1

    def observe(self, chosen: Array, players: range, coding: int, out: Array) -> None:
        """Write the chosen episodes' inputs."""
        run(dribbling.observe, self._runs, chosen, out)

    def state(self, side: int, out: Array) -> None:
        """Write every episode's inputs."""
        self.observe(np.arange(len(out)), range(1), 0, out.reshape(len(out), 1, -1))

    def info(self) -> dict[str, Array]:
        """Return the metres so far."""
        return {"distance": self._runs["distance"].copy()}

    def frames(self, arrays: Mapping[str, Array]) -> Frames:
        """Return the scenes, turned so that the target is to the right."""
        runs: Any = arrays["matches"]
        spot, (cosine, sine) = [_START_X + runs["distance"], runs["drift"]], units(runs["target"])
        player = np.column_stack([*spot, *units(runs["body"] - runs["target"])])[:, None]
        ball = np.zeros((len(runs), 5), np.float32)
        ball[:, :2] = np.add(spot, rotate(runs["ball_x"], runs["ball_y"], cosine, -sine)).T
        return Frames(player.astype(np.float32), ball, np.full(len(runs), -1, np.int8))
