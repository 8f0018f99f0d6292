"""A whole game in NumPy. It gets every interface from the core, with no adapter."""

from dataclasses import dataclass

import numpy as np

from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.core.seats import Episode
from indoor_soccer_env.core.simulator import Frames, Simulator
from indoor_soccer_env.core.spec import GameSpec
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.viewing.scene import Pitch

LINE = 5


class Rope(Episode):
    x: int
    rested: bool


@dataclass(frozen=True)
class Tug(GameSpec):
    """Both sides pull a ball along a line, in a random wind. Heaving needs a rest before it."""

    kind, title, environment = "tug", "tug of war", "Tug-v0"
    observations = ("line",)
    action_sets = {"pulls": ActionSet(["rest", "pull", "heave"])}  # noqa: RUF012

    observation: str = "line"
    action_set: str = "pulls"

    def inputs(self, coding, sizes):
        return {"lead": (-LINE, LINE), "rested": (0, 1)}

    def state_bounds(self):
        return [(-LINE, LINE)]

    @property
    def pitch(self):
        return Pitch(self.team_size, self.max_cycles, LINE + 1, 2, 1, 0.3, 0.2)

    def simulator(self, count):
        return Ropes(self, count)


class Ropes(Simulator):
    def __init__(self, spec, count):
        self.spec, self.ropes = spec, np.zeros(count, Rope.dtype)
        self.arrays, self.signs = {"matches": self.ropes}, np.repeat([1, -1], spec.team_size)

    def reset(self, chosen):
        streams = rng.advanced(self.ropes["stream"][chosen])
        self.ropes[chosen] = 0
        self.ropes["stream"][chosen] = streams

    def step(self, observations, rewards, span, thread):
        live = np.flatnonzero(~(self.ropes["terminated"] | self.ropes["truncated"]))
        live = live[np.isin(live, span)]
        ropes, pulls, agents = self.ropes[live], self.seats.numbers[live], self.seats.agents
        wind = (3 * rng.uniform(ropes["stream"], 0)).astype(int) - 1
        ropes["x"] += np.minimum(pulls, 1 + ropes["rested"][:, None]) @ self.signs + wind
        goal = np.sign(ropes["x"]) * (abs(ropes["x"]) > LINE)
        ropes["goals"] += np.column_stack([goal > 0, goal < 0])
        ropes["x"], ropes["rested"] = ropes["x"] * (goal == 0), (pulls == 0).any(axis=1)
        ropes["tick"], ropes["stream"] = ropes["tick"] + 1, rng.advanced(ropes["stream"])
        ropes["terminated"] = (goal != 0) & self.spec.end_on_goal
        ropes["truncated"] = ropes["tick"] >= self.spec.max_cycles
        self.ropes[live], rewards[span] = ropes, 0
        rewards[live] = goal[:, None] * self.signs[agents]
        if len(agents):
            self.observe(span, range(agents[0], agents[-1] + 1), 0, observations)
        return 1

    def observe(self, chosen, players, coding, out):
        out[chosen, :, 0] = self.ropes["x"][chosen, None] * self.signs[players]
        out[chosen, :, 1] = self.ropes["rested"][chosen, None]

    def masks(self, action_set, out):
        out[:, :, 2] = self.ropes["rested"][:, None]

    def state(self, side, out):
        out[:, 0] = self.ropes["x"] * (1 - 2 * side)

    def frames(self, arrays):
        x = arrays["matches"]["x"]
        players = np.zeros((len(x), len(self.signs), 4), np.float32)
        players[..., 0], players[..., 2] = x[:, None] + self.signs, -self.signs
        ball = np.outer(x, [1, 0, 0, 0, 0]).astype(np.float32)
        return Frames(players, ball, np.full(len(x), -1, np.int8))
