"""RoboCup's options and specification, its goalie drill, and their simulator."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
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
from indoor_soccer_env.robocup.actions import ACTION_SETS, Commands
from indoor_soccer_env.robocup.commentary import commentary
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import unit, units
from indoor_soccer_env.robocup.model.settings import (
    RULE_NAMES,
    SERVERS,
    Changes,
    Rules,
    checked_changes,
    checked_server,
    rules_of,
)
from indoor_soccer_env.robocup.model.state import (
    CONTACT,
    MATCH,
    MATCH_COMMAND,
    PLAYER,
    SETUP,
    forwards,
)
from indoor_soccer_env.robocup.observations import inputs
from indoor_soccer_env.robocup.rules.placing import kick_off_spot
from indoor_soccer_env.robocup.scenarios import goalie
from indoor_soccer_env.robocup.squads import Assigned, Squads, Types, checked_types
from indoor_soccer_env.viewing.commentary import Commentary
from indoor_soccer_env.viewing.scene import Pitch

_AT_THE_FEET = 0.6  # Metres ahead of a player who starts with the ball


@dataclass(frozen=True)
class RoboCup(GameSpec):
    """A RoboCup 2D match with a referee. Number 0 of each side is its goalie.

    - **Actions:** the server's "commands", each a dict of ``kind``, ``power``, ``direction``,
      ``neck_turn``, ``view``, ``attention`` and ``say``, or an array of ``COMMAND`` or
      ``MATCH_COMMAND``. All but ``kind`` may be left out. "discrete" numbers 49 of them, and
      scales each input into [−1, 1].
    - **Observations:** a float32 vector named in ``input_names``, in a frame in which the
      player's team attacks +x: the full "state", or "vision": what the server lets it see and hear.
    - **Rewards:** +1 to every player of a side that scores, −1 to every player of the other.
    - **Start:** the kick-off of whoever wins the toss. The other side has the second half's.
    - **End:** truncated when the clock reaches ``max_cycles``; with ``end_on_goal``, terminated by
      a goal.
    - **Info:** ``goals_for`` and ``goals_against`` in this episode.
    - **State:** the ball's x, y, vx and vy, and then the same and the body of each player.
    """

    kind, title, environment = "robocup", "RoboCup matches", f"RoboCup-v{p.VERSION}"
    bot: ClassVar[str | None] = "random"
    observations, action_sets = ("state", "vision"), ACTION_SETS
    is_drill: ClassVar[bool] = False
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
    stoppages: bool = False
    """Whether the cycles in which the clock stands are steps. If not, players idle through them."""
    rules: Changes = ()
    """A dict of the server's parameters that differ from its defaults."""
    player_types: Types = "drawn"
    """Either "drawn" anew for each match, or "default" for type 0 alone, or a list of dicts."""
    assigned_types: Assigned = (None, None)
    """For home and for away, the number of each player's type. None gives player n type n."""

    def _checked(self) -> dict[str, Any]:
        found: dict[str, Any] = super()._checked() | {"server": checked_server(self.server)}
        found |= {name: checks.flag(name, getattr(self, name)) for name in ("noise", "stoppages")}
        found["rules"] = checked_changes("rules", self.rules, RULE_NAMES)
        found["player_types"] = checked_types(self.player_types)
        squad = Squads(rules_of(found["server"], found["rules"]), found["player_types"])
        return found | {"assigned_types": squad.assigned(self.assigned_types, found["team_size"])}

    def to_json(self) -> dict[str, Any]:
        """Return the options as plain values."""
        types = self.player_types
        own = {"rules": dict(self.rules)}
        own |= {"player_types": types if isinstance(types, str) else list(map(dict, types))}  # type: ignore[dict-item]
        return {name: own.get(name, value) for name, value in self.keywords().items()}

    def squads(self) -> Squads:
        """Return the rules and the player types as arrays."""
        return Squads(rules_of(self.server, self.rules), self.player_types)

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
        raw = inputs.bounds(coding.observation, sizes, self.is_drill)
        return dict.fromkeys(raw, (-1, 1)) if coding.action_set == "discrete" else raw

    @classmethod
    def mismatch(cls, row: list[float], coding: Coding, sizes: Sizes | None) -> str | None:
        """Say what a row of inputs is, if it shows that it is not of this coding and sizes."""
        own, is_scaled = (
            dict(zip(inputs.OWN_NAMES, row, strict=False)),
            coding.action_set == "discrete",
        )
        if is_scaled and own["server"] in SERVERS:
            return "unscaled ones; make the environment with action_set='discrete'"
        found = own["team_size"] * p.MAX_TEAM_SIZE, own["opponents"] * p.MAX_TEAM_SIZE
        is_real = is_scaled and np.allclose(found, np.rint(found)) and own["server"] > 0.8
        if is_real and sizes and coding.observation == "state" and not np.allclose(found, sizes):
            return "those of {:.0f}v{:.0f}, where it learned at {}v{}".format(*found, *sizes)
        return None

    def state_bounds(self) -> Sequence[tuple[float, float]]:
        """Return the least and the greatest value of each entry of the global state."""
        return list(inputs.state_bounds(self.team_size, self.is_drill).values())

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
        halves = dict(self.rules).get("nr_normal_halfs", Rules.nr_normal_halfs)
        own = {"home": self.team_size[0], "total": sum(self.team_size), "aim_x": p.HALF_LENGTH}
        own["half_time"], packed = self.max_cycles // max(1, halves), np.zeros(1, SETUP)
        for name, value in (vars(self) | own).items():
            if name in (SETUP.names or ()):
                packed[name] = value
        return packed


@dataclass(frozen=True)
class Goalie(RoboCup):
    """Keep goal against one attacker, who runs in with the ball and shoots once.

    - **Actions:** ``robocup.DISCRETE_ACTIONS``, or the "commands" of the full game.
    - **Observations:** those of a 1v1 match with the full state, up to the players' places,
      and named in ``input_names``. With discrete actions they are scaled into [−1, 1].
    - **Reward:** −1 for a goal.
    - **Start:** the attacker is 26 to 34 m from the goal, within 45° of straight on. It shoots as
      hard as it can from 12 to 22 m, at a point 2 to 6.5 m from the goal's middle.
    - **End:** terminated by a goal, a catch, any other stoppage, or 30 cycles after the shot;
      truncated after 150 cycles.
    - **Info:** ``shots`` and ``goals_against``, each 0 or 1.
    - **Options:** ``action_set``, ``server`` and ``noise``.
    """

    kind, environment, bot = "goalie", "RoboCupGoalie-v0", None
    action_sets, is_drill = ACTION_SETS | {"commands": Commands(is_drill=True)}, True
    fixed = tuple(set(RoboCup.option_names()) - {"action_set", "server", "noise"})

    team_size: Sizes = (1, 1)
    max_cycles: int = goalie.CYCLES
    action_set: str = "discrete"
    end_on_goal: bool = True
    player_types: Types = "default"

    def team(self, side: int) -> range:
        """Return only the goalie: the attacker is part of the drill."""
        return range(0 if side == AWAY else 1)

    def setup(self) -> Array:
        """Return the options as kernels read them. Its clock runs a third of the way."""
        packed = super().setup()
        packed["max_cycles"] *= 3
        return packed


class RoboCupSimulator(CompiledSimulator):
    """A batch of full matches, or of episodes of the goalie drill."""

    loops = match

    def __init__(self, spec: RoboCup, count: int) -> None:
        self.spec, table = spec, (count, sum(spec.team_size))
        own: Any = [np.zeros(count, MATCH), np.zeros(table, PLAYER), np.zeros(table, MATCH_COMMAND)]
        own.append(np.zeros(count * spec.is_drill, goalie.Plan.dtype))
        both = (inputs.bounds(one, spec.team_size, spec.is_drill) for one in spec.observations)
        scales: Any = [np.abs([list(one.values())]).max(axis=2).astype(np.float32) for one in both]
        self.squads = squad = spec.squads()
        numbers = squad.numbers(spec.assigned_types, spec.team_size)
        fixed = np.zeros(1, SETUP), squad.rules, squad.listed, numbers
        self.world = match.World._make([*own, *fixed, *scales])
        self.arrays = {
            name: one for name, one in zip(match.World._fields, own, strict=False) if len(one)
        }

    def new_work(self, sheet: Sheet) -> match.Work:
        """Allocate one thread's scratch space."""
        total = sum(self.spec.team_size)
        size = max((one.scratch_size for one in self.seats.members if one.whole_team), default=0)
        rows = np.zeros(total * self.world.vision_scale.size, np.float32)
        shared = new_group(total), np.zeros(total + 1, CONTACT), new_tallies(1)
        return match.Work(
            *shared, rows, np.zeros(total, MATCH_COMMAND), np.zeros(size, np.uint8), sheet
        )

    def coach(self, index: int, side: int, choose: Callable[..., Any]) -> None:
        """Let a side choose its players' types in a match that is about to begin."""
        if self.spec.player_types == "default":
            return
        types, team = (
            self.squads.types(self.world.matches[index].types_stream),
            self.spec.team(side),
        )
        numbers = self.world.players["type_number"][index].astype(np.int64)
        chosen = choose(types, len(team))
        numbers[team] = self.squads.checked("what choose_types returns", chosen, len(team))
        run(match.retype_match, *self.context(), index, numbers)

    def recorded_spec(self) -> RoboCup:
        """Return the options with the types that the teams chose in the first match."""
        numbers, spec = self.world.players["type_number"][0], self.spec
        if np.array_equal(numbers, self.world.type_numbers):
            return spec  # type: ignore[no-any-return]
        both = np.split(numbers, [spec.team_size[0]])
        return replace(spec, assigned_types=tuple(tuple(one.tolist()) for one in both))  # type: ignore[no-any-return]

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
