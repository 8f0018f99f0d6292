"""TeamPPO as users meet it: a policy that learns, and its files. ``ppo`` has the algorithm."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from indoor_soccer_agents.learners.network import Network
from indoor_soccer_agents.learners.stored import FOREIGN, StoredPolicy
from indoor_soccer_agents.learners.team_ppo.actor import Actor
from indoor_soccer_agents.learners.team_ppo.arithmetic.model import policy_layers, values_of
from indoor_soccer_agents.learners.team_ppo.fields.league import League, Stored
from indoor_soccer_agents.learners.team_ppo.fields.matches import shape_of
from indoor_soccer_agents.learners.team_ppo.fields.outside import Outside, Spaces, outside_field
from indoor_soccer_agents.learners.team_ppo.ppo import PPO, Report
from indoor_soccer_agents.learners.team_ppo.settings import FOR_OUTSIDE, PATIENT, Settings
from indoor_soccer_agents.loading import is_built_in, load
from indoor_soccer_env import Indoor, Mixture
from indoor_soccer_env.common import checks
from indoor_soccer_env.core.spec import (
    AWAY,
    HOME,
    Coding,
    GameSpec,
    Sizes,
    game_class,
    input_bounds,
)
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.perceptron import Perceptron
from indoor_soccer_env.policies.player import Opinion, Program, Query
from indoor_soccer_env.viewing.recording import name_of

_EPISODES = 2**31  # Keeps the seeds of episodes apart from those of ``PPO``'s draws.


class TeamPPO(StoredPolicy):
    """PPO with one network for all the players of a team. It is a policy at every moment.

    Args:
        team_size: Players on each side, or a pair for its own side and the other.
        seed: Decides the whole run. None draws one.
        game: "indoor", "robocup", or RoboCup's drills "dribble" and "goalie".
        opponent: A policy or any name that ``load`` takes, a list of them, or a ``Mixture``. By
            default it is the game's random bot.
        learners: The numbers of the players who learn, if not all do.
        teammates: The policy or name that plays the rest of its side.
        env: An environment to learn on in place of the game: Gymnasium's, single or vector, or
            a PettingZoo parallel one, all of whose agents then share the network.
        start: A learner with the same observation, actions and layers, whose networks it starts
            from. If that learned at another team size, inputs are matched by their names.
            It may have learned at another team size, or against others.
        **keywords: Any ``Settings``, and the game's options. Unless you say otherwise, episodes
            end at goals, shaping uses ``gamma``, and RoboCup's actions are "discrete".
    """

    kind = "team-ppo"
    choose = Network.choose
    Settings = Settings

    def __init__(
        self,
        team_size: int | tuple[int, int] | None = None,
        seed: int | None = None,
        *,
        game: str = "indoor",
        opponent: Any = None,
        learners: Sequence[int] | None = None,
        teammates: Any = None,
        env: Any = None,
        start: "TeamPPO | None" = None,
        **keywords: Any,
    ) -> None:
        kind, own = game_class(game), [field.name for field in dataclasses.fields(Settings)]
        checks.known_options(keywords, [*own, *kind.option_names()])
        chosen = {name: keywords.pop(name) for name in own if name in keywords}
        is_long = chosen.get("self_play") or chosen.get("ramp")
        preset = FOR_OUTSIDE if env is not None else PATIENT if is_long else {}
        settings = Settings(**preset | chosen)
        options = _given(keywords | {"team_size": team_size})
        if env is None:
            usual = {"end_on_goal": True, "shaping_discount": settings.gamma}
            usual = {name: value for name, value in usual.items() if name not in kind.fixed}
            discrete = {"action_set": "discrete"} if game == "robocup" else {}
            self._begin(kind.of(**usual | discrete | options), None, settings, seed)
            self._join(kind.bot if opponent is None else opponent, teammates, learners)
        else:
            sides = _given({"opponent": opponent, "learners": learners, "teammates": teammates})
            of_games = [*options, *sides, *(chosen.keys() & {"players", "ramp", "self_play"})]
            for name in of_games + ["game"] * (game != "indoor"):
                raise ValueError(f"{name}= is for this project's games, so it cannot go with env=")
            field = outside_field(env, settings.critic == "central")
            self._begin(Indoor(), field.spaces, settings, seed)
            self._enter(field)
        if start is not None:
            self._start_from(start)

    def _begin(
        self, spec: GameSpec, spaces: Spaces | None, settings: Any, seed: int | None
    ) -> None:
        """Make new networks for a game, or for the spaces of an outside environment."""
        sequence = np.random.SeedSequence(None if seed is None else checks.whole("seed", seed, 0))
        StoredPolicy.__init__(self, int(sequence.generate_state(1)[0]))
        self.made_for(spec)
        if spaces:
            self.observation = self.action_set = FOREIGN
            vars(self).update(predict=self._predict_outside, act=self._act_outside)
        shape = spaces.shape() if spaces else shape_of(spec, settings.critic == "central")
        entropy: Any = sequence.entropy
        self.settings: Settings = settings
        self.report: Report | None = None
        """What the last update measured."""
        self.asked = 0
        """The ticks that ``learn`` has been asked for and has played."""
        self._ppo = PPO(shape, settings, entropy)
        self._spaces, self.input_size = spaces, shape.inputs
        self._actor: Actor | None = None
        self._field: Outside | None = None
        self._league: League | None = None
        self._stored: Stored | None = None
        self._sides: dict[str, Any] = {}
        self._names: dict[str, Any] = {"opponent": [], "teammates": [], "learners": None}

    def _start_from(self, other: Any) -> None:
        if not isinstance(other, TeamPPO):
            raise TypeError(f"start must be a TeamPPO, got {name_of(other)}")
        if other._layout() != self._layout():
            raise ValueError(f"start has {other._layout()}, but this learner has {self._layout()}")
        shared = np.intersect1d(self._input_names(), other._input_names(), return_indices=True)
        self._ppo.start_from(other._ppo, *shared[1:])
        self._actor = None

    def _input_names(self) -> list[str]:
        shape, spec = self._ppo.shape, self.options
        own = () if self._spaces else input_bounds(spec, spec.coding, spec.team_size)[0]
        return [*own, *map(str, range(len(own), shape.inputs + shape.states))]

    def _layout(self) -> str:
        """Describe all that gives the networks' weights their meaning."""
        shape, settings = self._ppo.shape, self.settings
        return (
            f"{shape.inputs} "
            * bool(self._spaces or shape.states)
            + f"{self.observation} inputs, {shape.actions.outputs} outputs for "
            f"{self.action_set} actions, hidden={settings.hidden} and a {settings.critic} critic"
            + f" on {shape.states} more inputs"
            * bool(shape.states)
        )

    @property
    def ticks(self) -> int:
        """Ticks of training so far, summed over the matches. Updates take whole rollouts."""
        return int(self._ppo.clock["ticks"])

    @property
    def steps(self) -> int:
        """Steps of single players in training so far, which SB3 calls timesteps."""
        return int(self._ppo.clock["samples"])

    def learn(
        self,
        ticks: int = 1_000_000,
        *,
        opponent: Any = None,
        teammates: Any = None,
        env: Any = None,
        callback: Callable[[Self], object] | None = None,
        progress: bool = True,
    ) -> Self:
        """Play and learn for so many more ticks.

        In this project's games, several calls equal one, also with ``save`` and ``load`` in
        between. On an outside environment, each call starts new episodes.

        Args:
            ticks: How many. On an outside environment, a tick is a step of one of its copies.
            opponent: Replaces the opponents. A file holds only the names of this project's own
                policies, so pass any others again after ``load``.
            teammates: Likewise, for the players who do not learn.
            env: Replaces the outside environment by one with the same spaces.
            callback: Called with the learner after each update. Returning False stops learning.
            progress: Show a progress bar on a terminal.

        Returns:
            The learner.

        Raises:
            FloatingPointError: If the loss turns NaN. The learner is as before that update.
        """
        target = self.asked + checks.whole("ticks", ticks, 0)
        if target > (total := self.settings.total_ticks or math.inf):
            raise ValueError(
                f"nothing is learned after total_ticks={total:,}; asked for {target:,}"
            )
        self._prepare(opponent, teammates, env)
        start, hidden = self.asked, None if progress else True
        with tqdm(
            None, "TeamPPO", ticks, False, unit="tick", unit_scale=True, disable=hidden
        ) as bar:
            while self.ticks < target:
                self._update()
                self.asked = min(self.ticks, target)
                bar.update(self.asked - start - bar.n)
                if callback is not None and (verdict := callback(self)) is not None and not verdict:
                    return self
        self.asked = target
        return self

    def _update(self) -> None:
        if self._league is None:
            self.report = self._ppo.update()
        else:
            with self._league.playing(self.ticks, self.actor):
                self.report = self._ppo.update()
        self._actor = None

    # Where it plays

    def _prepare(self, opponent: Any, teammates: Any, env: Any) -> None:
        if self._spaces is None:
            if env is not None:
                raise ValueError("it was made for a game, so it cannot learn on env=")
            if self._league is None or opponent is not None or teammates is not None:
                sides = self._side("opponent", opponent), self._side("teammates", teammates)
                self._join(*sides, self._names["learners"])
            return
        if opponent is not None or teammates is not None:
            raise ValueError("it learns on env=, which has its own opponents and teammates")
        if env is not None:
            self._enter(outside_field(env, self.settings.critic == "central"))
        if self._field is None:
            raise ValueError("a file does not hold its environment; pass env= to learn()")
        self._field.reset(int(self._episode_seeds().integers(2**31)))

    def _episode_seeds(self) -> np.random.Generator:
        return np.random.default_rng([self._ppo.seed, self.ticks, _EPISODES])

    def _enter(self, field: Outside) -> None:
        if self._spaces and field.spaces.to_json() != self._spaces.to_json():
            raise ValueError(f"it has learned on {self._spaces}, but env has {field.spaces}")
        self._ppo.attach([field])
        self._field = field

    def _side(self, role: str, given: Any) -> Any:
        """Return who takes a role: the newly given, or else those who had it."""
        if given is not None or role in self._sides:
            return self._sides[role] if given is None else given
        if not all(map(is_built_in, names := self._names[role])):
            raise ValueError(f"a file does not hold {', '.join(names)}; pass {role}= to learn()")
        return names or None

    def _join(self, opponent: Any, teammates: Any, learners: Any) -> None:
        """Set up matches with these players. If they are the same as before, the matches go on."""
        spec, sides = self.options, {"opponent": opponent, "teammates": teammates}
        rivals, rivals_names = _policies(opponent, spec.team_size[AWAY])
        mates, mates_names = _policies(teammates, spec.team_size[HOME])
        lineup = {"learners": learners, "teammates": mates}
        self._ppo.check_size(self.settings.players * self.settings.threads)
        league = League(spec, self._ppo.shape, self.settings, rivals, lineup)
        numbers = None if learners is None else list(map(int, learners))
        names = {"opponent": rivals_names, "teammates": mates_names, "learners": numbers}
        stored = self._league.contents() if self._league else self._stored
        if stored and names == self._names:
            league.restore(*stored)
        else:
            league.reset(self._episode_seeds())
        self._ppo.attach(league.fields)
        self._league, self._stored, self._sides, self._names = league, None, sides, names

    # As a policy

    def actor(self) -> Actor:
        """Return the policy as it is now, which further learning does not change."""
        if self._actor is None:
            layers = policy_layers(self._ppo.model, self._ppo.shape.actions.outputs)
            spec = None if self._spaces else self.options
            self._actor = Actor(Perceptron(layers), self._ppo.shape, spec)
        return self._actor

    def network(self) -> Network:
        """Return a policy with numbered actions as a ``Network``, whose file is small."""
        spec = self.options
        if self._spaces or not spec.action_sets[spec.action_set].is_numbered:
            raise ValueError(f"a Network takes a game's numbered actions, not {self.action_set}")
        network = Network(self.actor().perceptron.layers, game=spec.kind, **spec.keywords())
        network.command = self.command
        return network

    def parameters(self) -> Array:
        """Return the layers as one vector."""
        return self.actor().perceptron.packed

    def program(self, coding: Coding | None = None, sizes: Sizes | None = None) -> Program | None:  # type: ignore[override]
        """Return how a compiled game can run it, or None if Python must call it."""
        return self.actor().program()

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return an action for each row."""
        return self.actor().respond(query, state)

    def explain(self, observations: Array) -> Opinion:
        """Return the probabilities of unmasked actions, and the values unless they need a state."""
        if (network := self.actor().network) is None:
            return Opinion()
        found, ppo = network.explain(observations), self._ppo
        if ppo.shape.states:
            return found
        return found._replace(values=values_of(ppo.model, observations) * ppo.value_scale)

    def _predict_outside(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Any, None]:
        """Return an action for one observation, or a batch of them for a batch."""
        assert self._spaces
        rows, masks, is_batch = self._spaces.rows(observation)
        draws = self.generator.random(len(rows), np.float32)
        masks = masks if action_masks is None else action_masks
        actions = self.actor().choose(rows, draws, masks, deterministic)
        return actions if is_batch else self._ppo.shape.actions.split(actions)[0], None

    def _act_outside(self, observations: Mapping[Any, Any], deterministic: bool = False) -> Any:
        return {
            agent: self.predict(seen, deterministic=deterministic)[0]
            for agent, seen in observations.items()
        }

    # Its file

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores: the networks, and all that the run needs to go on."""
        league, arrays = self._league.contents() if self._league else self._stored or (None, {})
        header = {
            "settings": dataclasses.asdict(self.settings),
            "spaces": self._spaces.to_json() if self._spaces else None,
            "seed": self._ppo.seed,
            "asked": self.asked,
            "players": self._names,
            "league": league,
        }
        return header, arrays | {name: one.copy() for name, one in self._ppo.arrays.items()}

    @classmethod
    def from_contents(
        cls, options: GameSpec, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave. The matches wait until it learns again."""
        team = cls.__new__(cls)
        spaces = Spaces.from_json(header["spaces"]) if header["spaces"] else None
        team._begin(options, spaces, Settings(**header["settings"]), header["seed"])
        team._ppo.restore(arrays)
        team.asked = checks.whole("asked", header["asked"], 0, team.ticks)
        team._names = {role: header["players"][role] for role in team._names}
        if header["league"]:
            own = {name: one for name, one in arrays.items() if name not in team._ppo.arrays}
            team._stored = header["league"], own
        return team

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and copy it as its file would hold it, since its working arrays are views."""
        kept = {"command": self.command, "generator": self.generator}
        return self.from_contents, (self.options, *self.contents()), kept


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _policies(given: Any, team_size: int) -> tuple[Mixture | None, list[str]]:
    """Return a policy, a name or several as a mixture, with a name for each in a file."""
    if given is None:
        return None, []
    if isinstance(given, Mixture):
        return given, [f"<{name_of(one)}>" for one in given.policies]
    many = given if isinstance(given, list | tuple) else [given]
    policies = [load(one, max(1, team_size)) if isinstance(one, str) else one for one in many]
    return Mixture(policies), [one if isinstance(one, str) else f"<{name_of(one)}>" for one in many]
