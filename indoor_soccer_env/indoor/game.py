"""The indoor game's options and specification, and its simulator."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.core.seats import Sheet
from indoor_soccer_env.core.simulator import CompiledSimulator, Frames
from indoor_soccer_env.core.spec import Bounds, Coding, GameSpec, Sizes
from indoor_soccer_env.indoor import inputs, match
from indoor_soccer_env.indoor.rules import (
    ACTION_SETS,
    PAPER_RULES,
    PAPERS,
    VERSION,
    Rules,
    as_in_paper,
    checked,
)
from indoor_soccer_env.indoor.scenarios import (
    RANDOM_STARTS,
    SCENARIOS,
    Placement,
    placement,
    scenario_defaults,
)
from indoor_soccer_env.indoor.state import (
    BALL_FIELDS,
    FAR_AWAY,
    Match,
    Setup,
    Work,
    World,
    Y,
    new_work,
)
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.lanes import aligned_zeros, padded
from indoor_soccer_env.viewing.commentary import Commentary, Event
from indoor_soccer_env.viewing.scene import Pitch


@dataclass(frozen=True)
class Indoor(GameSpec):
    """Indoor soccer, after *On Learning Soccer Strategies* (1997).

    - **Actions:** 0 go forward, 1 turn to the ball, 2 turn to the goal, 3 shoot. The "extended"
      set adds four more turns.
    - **Observations:** float32 inputs from the player's own view, named in ``input_names``: the
      paper's 14 as "scaled" or "polar", or also every other player as "full" or "full_padded".
    - **Rewards:** +1 to every player of a side that scores, −1 to every player of the other.
    - **Start:** the formation of ``rules``, varied at random, with the ball at rest on the centre
      spot. Play restarts so after a goal.
    - **End:** truncated after ``max_cycles`` ticks; with ``end_on_goal``, terminated by a goal.
    - **Info:** ``goals_for`` and ``goals_against`` in this episode.
    - **State:** x, y, heading x, heading y and "holds the ball" for each player, and then the
      ball's x, y, direction x, direction y and speed.
    """

    kind, title, environment, bot = "indoor", "indoor soccer", f"IndoorSoccer-v{VERSION}", "bro"
    observations = inputs.CODINGS
    other_bounds = {"rules": Rules(half_length=999.0, shot_speed=0.999)}  # noqa: RUF012
    action_sets = {name: ActionSet(names) for name, names in ACTION_SETS.items()}  # noqa: RUF012

    observation: str = "scaled"
    action_set: str = "paper"
    scenario: str | None = None
    """One of ``SCENARIOS``: where play starts, in place of the kick-off."""
    rules: Rules = Rules()  # noqa: RUF009

    def __post_init__(self) -> None:
        if isinstance(self.rules, Rules) and self.rules == as_in_paper(self.rules):
            vars(self)["environment"] = PaperGame.environment

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check a user's keyword arguments and fill in the defaults, also a scenario's."""
        checks.one_of("scenario", given.get("scenario"), (None, *SCENARIOS))
        usual = scenario_defaults(given.get("scenario"))
        spec = super().of(
            **given | {name: usual[name] for name in usual if given.get(name) is None}
        )
        spec.placement({})  # Refuses rules that leave the players no room.
        return spec

    def _checked(self) -> dict[str, Any]:
        return super()._checked() | {"rules": checked(self.rules)}

    def to_json(self) -> dict[str, Any]:
        """Return the options as plain values."""
        return self.keywords() | {"rules": self.rules._asdict()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Check and rebuild what ``to_json`` gave, or any part of it."""
        if isinstance(rules := stored.get("rules"), dict):
            checks.known_options(rules, Rules._fields)
            is_old = rules.keys() == set(PAPERS)  # As release 0.1.0 stored them
            rules = (PAPER_RULES if is_old else Rules())._replace(**rules)
        return cls.of(**{**stored, "rules": rules})

    def inputs(self, coding: Coding, sizes: Sizes) -> Bounds:
        """Return a player's inputs. ``sizes`` has the player's own team first."""
        return inputs.bounds(coding.observation, sizes, self.rules)

    @classmethod
    def mismatch(cls, row: list[float], coding: Coding, sizes: Sizes | None) -> str | None:
        """Say what a row of inputs is, if it shows that it is not of this coding and sizes."""
        return inputs.mismatch(row, coding.observation, sizes)

    def state_bounds(self) -> Sequence[tuple[float, float]]:
        """Return the least and the greatest value of each entry of the global state."""
        x, y = self.rules.half_length + inputs.overshoot(self.rules), self.rules.half_width
        pose = [(-x, x), (-y, y), (-1, 1), (-1, 1)]
        return [*pose, (0, 1)] * sum(self.team_size) + [
            *pose,
            (0, max(self.rules.shot_speed, 1e-6)),
        ]

    def placement(self, start: Mapping[str, Any]) -> Placement:
        """Return the fixed starting position, with a user's changes to it."""
        return placement(self.rules, self.team_size, self.players, self.scenario, start)

    @property
    def pitch(self) -> Pitch:
        """What pictures show of the game."""
        sizes = ("half_length", "half_width", "goal_half_width", "player_radius", "ball_radius")
        return Pitch(self.team_size, self.max_cycles, *(getattr(self.rules, n) for n in sizes))

    def commentary(self, replay: Any) -> Commentary:
        """Return what the viewer says about a replay, beyond its positions."""
        speed, friction = replay.ball[:, 4], max(self.rules.friction, 1e-9)
        roll = speed * (speed + friction) / (2 * friction)
        # Only a kick-off or the end of a stall puts a ball at rest exactly on the halfway line.
        is_placed = (replay.ball[:, 0] == 0) & (speed == 0) & (replay.holder < 0)
        has_moved = np.diff(replay.ball[:, :2], axis=0).any(axis=1)
        has_scored = np.diff(replay.score, axis=0).any(axis=1)
        drops = np.flatnonzero(is_placed[1:] & has_moved & ~has_scored) + 1
        calls = [Event(tick, "restart", None, "Dropped ball") for tick in drops.tolist()]
        return super().commentary(replay)._replace(reach=self.rules.reach, roll=roll, calls=calls)

    def simulator(self, count: int) -> "IndoorSimulator":
        """Allocate so many matches."""
        return IndoorSimulator(self, count)

    def setup(self) -> Array:
        """Return the options as kernels read them."""
        packed, rules, start = np.zeros(1, Setup.dtype), self.rules, self.placement({})
        for name, value in (self.keywords() | rules._asdict()).items():
            if name in Setup.fields:
                packed[name] = value
        setup: Setup = packed[0]
        setup.home, setup.total = self.team_size[0], sum(self.team_size)
        setup.aim_x, turn = rules.half_length + rules.aim_depth, math.radians(rules.turn_angle)
        setup.aims[0, : setup.home], setup.aims[0, setup.home :] = setup.aim_x, -setup.aim_x
        # A wall can push a player by its radius. The last term covers rounding.
        near = rules.reach + rules.run_speed + rules.player_radius
        setup.near_squared = (near + 1e-4 * max(rules.half_length, rules.half_width)) ** 2
        setup.shot_radians = math.radians(rules.shot_noise)
        setup.turn_cos, setup.turn_sin = math.cos(turn), math.sin(turn)
        setup.kick_off[: Y + 1] = FAR_AWAY
        setup.kick_off[:, : setup.total], setup.first_holder = start.players, start.holder
        setup.random_starts = self.scenario == RANDOM_STARTS
        setup.is_kick_off = self.scenario is None
        if setup.is_kick_off and rules.start_spread:  # Mirrored in the line, not the centre spot
            setup.kick_off[Y, setup.home : setup.total] *= -1
        return packed


class PaperGame(Indoor):
    """Version 0 by name: ``Indoor`` with the paper's rules alone, whatever their constants."""

    kind, environment = "indoor-v0", "IndoorSoccer-v0"

    @classmethod
    def of(cls, **given: Any) -> Any:
        """Check a user's keyword arguments, and return an ``Indoor`` that plays version 0."""
        rules = Indoor.of(**given).rules
        for name in Rules._fields[len(PAPERS) :]:
            if getattr(rules, name) not in (0, getattr(Rules(), name)):
                raise ValueError(f"version 0 has no rules.{name}; use {Indoor.environment}")
        return Indoor.of(**given | {"rules": as_in_paper(rules)})


class IndoorSimulator(CompiledSimulator):
    """A batch of indoor matches."""

    loops = match

    def __init__(self, spec: Indoor, count: int) -> None:
        self.spec, self._total = spec, sum(spec.team_size)
        players, matches = (
            aligned_zeros(count + 1, 4, padded(self._total)),
            np.zeros(count, Match.dtype),
        )
        self.world = World(np.zeros(1, Setup.dtype), matches, players)
        self.arrays = {"matches": matches, "players": players[:-1]}

    def new_work(self, sheet: Sheet) -> Work:
        """Allocate one thread's scratch space."""
        return new_work(self._total, sheet)

    def place(self, chosen: Any, placement: Placement) -> None:
        """Put the chosen matches in a position."""
        self.arrays["players"][chosen, :, : self._total] = placement.players
        for name, value in zip(
            (*BALL_FIELDS, "holder"), (*placement.ball.T, placement.holder), strict=True
        ):
            self.arrays["matches"][name][chosen] = value

    def take_frames(self, frames: Frames) -> bool:
        """Put each match in the position of its frame."""
        self.place(slice(None), Placement(frames.players.swapaxes(1, 2), *frames[1:]))
        return True

    def frames(self, arrays: Mapping[str, Array]) -> Frames:
        """Return what can be seen in some rows of ``arrays``."""
        matches, players = arrays["matches"], arrays["players"][:, :, : self._total]
        ball = np.stack([matches[name] for name in BALL_FIELDS], axis=1)
        return Frames(players.transpose(0, 2, 1).copy(), ball, matches["holder"].copy())
