"""RoboCup's options and specification, its goalie drill, and their simulator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core import starts
from indoor_soccer_env.core.seats import Sheet, new_group
from indoor_soccer_env.core.simulator import CompiledSimulator, Frames
from indoor_soccer_env.core.spec import AWAY, Bounds, Coding, GameSpec, Sizes, Slots
from indoor_soccer_env.core.statistics import new_tallies
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.robocup import match
from indoor_soccer_env.robocup.actions import ACTION_SETS
from indoor_soccer_env.robocup.commentary import commentary
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import unit, units
from indoor_soccer_env.robocup.model.state import COMMAND, CONTACT, MATCH, PLAYER, SETUP, forwards
from indoor_soccer_env.robocup.model.transitions import checked_server
from indoor_soccer_env.robocup.observations import inputs
from indoor_soccer_env.robocup.rules.restarts import kick_off_spot
from indoor_soccer_env.robocup.scenarios import goalie
from indoor_soccer_env.viewing.commentary import Commentary
from indoor_soccer_env.viewing.scene import Pitch

_AT_THE_FEET = 0.6  # Metres ahead of a player who starts with the ball


@dataclass(frozen=True)
class RoboCup(GameSpec):
    """A RoboCup 2D match with a referee. Number 0 of each side is its goalie.

    - **Actions:** the server's "commands", each a dict of ``kind``, ``power``, ``direction``,
      ``neck_turn`` and ``view``, or an array of ``COMMAND``. All but ``kind`` may be left out, and
      are clamped. "discrete" numbers 49 of them, and scales each input into [−1, 1].
    - **Observations:** a float32 vector named in ``input_names``, in a frame in which the
      player's team attacks +x: the full "state", or the "vision" of the server's view cone.
    - **Rewards:** +1 to every player of a side that scores, −1 to every player of the other.
    - **Start:** home's kick-off. Away kicks off the second half.
    - **End:** truncated after ``max_cycles``; with ``end_on_goal``, terminated by a goal.
    - **Info:** ``goals_for`` and ``goals_against`` in this episode.
    - **State:** the ball's x, y, vx and vy, and then the same and the body of each player.
    """

    kind, title, environment = "robocup", "RoboCup matches", f"RoboCup-v{p.VERSION}"
    bot: ClassVar[str | None] = "random"
    observations, action_sets = ("state", "vision"), ACTION_SETS
    longest, stretch = 1_000_000, 250
    slots = Slots(members=204, teams=202, policies=176, slips=224)

    team_size: Sizes = (11, 11)
    max_cycles: int = 6000
    observation: str = "state"
    action_set: str = "commands"
    server: int = 19
    """The version whose rules hold, 16 to 19."""
    noise: bool = True
    """Whether to add the server's noise."""

    def _checked(self) -> dict[str, Any]:
        own = {"server": checked_server(self.server), "noise": checks.flag("noise", self.noise)}
        return super()._checked() | own

    @property
    def opponents_coding(self) -> Coding:
        """A team that declares nothing gives commands, whatever the agents do."""
        return Coding(self.observation, "commands")

    def coding_number(self, coding: Coding) -> int:
        """Return what the kernels call a coding."""
        is_vision, is_scaled = coding.observation == "vision", coding.action_set == "discrete"
        return inputs.VISION * is_vision + inputs.SCALED * is_scaled

    def inputs(self, coding: Coding, sizes: Sizes) -> Bounds:
        """Return a player's inputs. ``sizes`` has the player's own team first."""
        raw = inputs.bounds(coding.observation, sizes)
        return dict.fromkeys(raw, (-1, 1)) if coding.action_set == "discrete" else raw

    @classmethod
    def mismatch(cls, row: list[float], coding: Coding, sizes: Sizes | None) -> str | None:
        """Say what a row of inputs is, if it shows that it is not of this coding and sizes."""
        own, is_scaled = (
            dict(zip(inputs.OWN_NAMES, row, strict=False)),
            coding.action_set == "discrete",
        )
        if is_scaled and own["server"] in p.SERVERS:
            return "unscaled ones; make the environment with action_set='discrete'"
        found = own["team_size"] * p.MAX_TEAM_SIZE, own["opponents"] * p.MAX_TEAM_SIZE
        is_real = is_scaled and np.allclose(found, np.rint(found)) and own["server"] > 0.8
        if is_real and sizes and coding.observation == "state" and not np.allclose(found, sizes):
            return "those of {:.0f}v{:.0f}, where it learned at {}v{}".format(*found, *sizes)
        return None

    def state_bounds(self) -> Sequence[tuple[float, float]]:
        """Return the least and the greatest value of each entry of the global state."""
        return list(inputs.bounds("state", self.team_size).values())[inputs.STATE_BALL :]

    def placement(self, start: Mapping[str, Any]) -> tuple[Array, Array]:
        """Return each player's x, y and body, and the ball's place and velocity, for open play."""
        moved, ball, velocity = starts.read_start(start, self.players, (0, 0), "degrees")
        poses = [
            [*np.multiply(forwards(side), kick_off_spot(number, size)), 180.0 * side]
            for side, size in enumerate(self.team_size)
            for number in range(size)
        ]
        for player, pose in moved.items():
            poses[player][: len(pose)] = pose
            starts.check_inside(self.players[player], pose, p.LIMIT_X, p.LIMIT_Y)
        starts.check_apart(self.players, np.array(poses)[:, :2], 2 * p.PLAYER_SIZE)
        if isinstance(ball, int):
            ball = list(np.multiply(_AT_THE_FEET, unit(poses[ball][2])) + poses[ball][:2])
        starts.check_inside("the ball", ball, p.HALF_LENGTH, p.HALF_WIDTH)
        starts.check_speed(velocity, p.BALL_SPEED_MAX, False)
        return np.array(poses), np.array([*ball, *velocity])

    @property
    def pitch(self) -> Pitch:
        """What pictures show of the game."""
        return p.pitch(self.team_size, self.max_cycles)

    def commentary(self, replay: Any) -> Commentary:
        """Return what the viewer says about a replay, beyond its positions."""
        return commentary(replay)

    def simulator(self, count: int) -> "RoboCupSimulator":
        """Allocate so many matches."""
        return RoboCupSimulator(self, count)

    def setup(self) -> Array:
        """Return the options as kernels read them."""
        packed, sizes = (
            np.zeros(1, SETUP),
            {"home": self.team_size[0], "total": sum(self.team_size)},
        )
        for name, value in (vars(self) | sizes | {"aim_x": p.HALF_LENGTH}).items():
            if name in (SETUP.names or ()):
                packed[name] = value
        return packed


@dataclass(frozen=True)
class Goalie(RoboCup):
    """Keep goal against one attacker, who runs in with the ball and shoots once.

    - **Actions:** ``robocup.DISCRETE_ACTIONS``, or the "commands" of the full game.
    - **Observations:** those of a 1v1 match with the full state, named in ``input_names``. With
      discrete actions they are scaled into [−1, 1].
    - **Reward:** −1 for a goal.
    - **Start:** the attacker is 26 to 34 m from the goal, within 45° of straight on. It shoots as
      hard as it can from 12 to 22 m, at a point 2 to 6.5 m from the goal's middle.
    - **End:** terminated by a goal, a catch, any other stoppage, or 30 cycles after the shot;
      truncated after 150 cycles.
    - **Info:** ``shots`` and ``goals_against``, each 0 or 1.
    - **Options:** ``action_set``, ``server`` and ``noise``.
    """

    kind, environment, bot = "goalie", "RoboCupGoalie-v0", None
    fixed = ("team_size", "max_cycles", "observation", "end_on_goal", "shaping", "shaping_discount")

    team_size: Sizes = (1, 1)
    max_cycles: int = goalie.CYCLES
    action_set: str = "discrete"
    end_on_goal: bool = True

    def team(self, side: int) -> range:
        """Return only the goalie: the attacker is part of the drill."""
        return range(0 if side == AWAY else 1)

    def setup(self) -> Array:
        """Return the options as kernels read them, for a match in which half time never comes."""
        packed = super().setup()
        packed["max_cycles"] *= 3
        return packed


class RoboCupSimulator(CompiledSimulator):
    """A batch of full matches, or of episodes of the goalie drill."""

    loops = match

    def __init__(self, spec: RoboCup, count: int) -> None:
        self.spec, table = spec, (count, sum(spec.team_size))
        own: Any = [np.zeros(count, MATCH), np.zeros(table, PLAYER), np.zeros(table, COMMAND)]
        own.append(np.zeros(count * isinstance(spec, Goalie), goalie.Plan.dtype))
        both = [
            np.abs(list(inputs.bounds(one, spec.team_size).values())) for one in spec.observations
        ]
        scales: Any = [one.max(axis=1).astype(np.float32) for one in both]
        self.world = match.World._make([*own, np.zeros(1, SETUP), *scales])
        self.arrays = {
            name: one for name, one in zip(match.World._fields, own, strict=False) if len(one)
        }

    def new_work(self, sheet: Sheet) -> match.Work:
        """Allocate one thread's scratch space."""
        total = sum(self.spec.team_size)
        size = max((one.scratch_size for one in self.seats.members if one.whole_team), default=0)
        rows = np.zeros(total * len(self.world.vision_scale), np.float32)
        shared = new_group(total), np.zeros(total + 1, CONTACT), new_tallies(1)
        return match.Work(*shared, rows, np.zeros(total, COMMAND), np.zeros(size, np.uint8), sheet)

    def place(self, chosen: Array, placement: tuple[Array, Array]) -> None:
        """Put the chosen matches in a position of open play."""
        run(match.place_matches, *self.context(), chosen, *placement)

    def info(self) -> dict[str, Array]:
        """Return the score or, in the drill, whether there was a shot and a goal."""
        score = super().info()
        if "plans" not in self.arrays:
            return score
        shots = (self.arrays["plans"]["shot_at"] > 0).astype(np.int64)
        return {"shots": shots, "goals_against": score["goals_against"]}

    def frames(self, arrays: Mapping[str, Array]) -> Frames:
        """Return what can be seen in some rows of ``arrays``."""
        matches, players = arrays["matches"], arrays["players"]
        speed = np.sqrt(matches["ball_vx"] ** 2 + matches["ball_vy"] ** 2)
        course = (matches[name] / np.maximum(speed, 1e-300) for name in ("ball_vx", "ball_vy"))
        ball = np.stack([matches["ball_x"], matches["ball_y"], *course, speed], 1, dtype=np.float32)
        poses = players["player_x"], players["player_y"], *units(players["body"])
        return Frames(
            np.stack(poses, -1, dtype=np.float32), ball, matches["holder"].astype(np.int8)
        )
