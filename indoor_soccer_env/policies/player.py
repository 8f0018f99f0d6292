"""The one way to call a policy, wherever it is played or scored."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.action_sets import ActionSet
from indoor_soccer_env.core.spec import GAMES, Coding, GameSpec, Sizes
from indoor_soccer_env.jit import Array


class Predictor(Protocol):
    """Anything with Stable-Baselines3's ``predict``."""

    def predict(
        self,
        observation: Any,
        state: Any = ...,
        episode_start: Any = ...,
        deterministic: bool = ...,
    ) -> tuple[Any, Any]:
        """Return actions for a batch of observations, and the state for the next call."""


class Query(NamedTuple):
    """What a policy is given in one tick."""

    rows: Array  # float32 inputs, with a row for each player
    draws: Array  # For each player, a float32 from [0, 1)
    starts: Array  # For each row, whether its episode has just begun
    greedy: bool
    masks: Callable[[], Array | None] = lambda: None  # Gives each row's possible actions
    streams: Array | None = None  # For each match, a whole team's random numbers


class Opinion(NamedTuple):
    """What a policy made of each moment of a game. It may lack either part."""

    probabilities: Array | None = None  # (ticks, players, actions)
    values: Array | None = None  # (ticks, players)


class Program(NamedTuple):
    """A policy as a compiled game runs it."""

    choose: Callable[..., None]
    examples: Callable[[], tuple[Any, ...]]  # Gives arguments of the kernel's types
    check_bounds: bool
    parameters: Array
    memory_size: int
    scratch_size: int


class Player:
    """A policy of this project's. A subclass gives ``respond``; this adds ``predict`` and ``act``.

    Its attributes say what it was made for, and any other policy may declare them too. None
    leaves one open.

    Args:
        seed: Feeds ``act`` and ``predict``. Inside a game, draws come from the match instead.
    """

    plays: str | None = None
    """The title of its game."""
    environment: str | None = None
    """The name and the version of the environment that it learned on."""
    observation: str | None = None
    action_set: str | None = None
    input_size: int | None = None
    team_size: Sizes | None = None
    """Its own and the other team's size. They bind it only if they shape its inputs."""
    whole_team = False
    """Whether it needs the rows of all its team, also of those players whom agents play."""
    players_per_row = 1

    def __init__(self, seed: int | None = None) -> None:
        self.generator = np.random.default_rng(seed)
        self.reset()

    def reset(self) -> None:
        """Clear the memory that ``act`` keeps. Call it when an episode starts."""
        self._memories: dict[frozenset[Any], tuple[list[Any], Any]] = {}

    def respond(self, query: Query, state: Any) -> tuple[Array, Any]:
        """Return an action for each row, and the state for the next call."""
        raise NotImplementedError

    def program(self, coding: Coding, sizes: Sizes) -> Program | None:
        """Return how a compiled game can run it, or None if Python must call it."""
        return None

    def explain(self, observations: Array) -> Opinion:
        """Return its probabilities and values for one episode's (ticks, players, inputs)."""
        return Opinion()

    @property
    def actions(self) -> ActionSet | None:
        """Its action set, if its game is known."""
        game = game_titled(self.plays)
        return game.action_sets.get(str(self.action_set)) if game else None

    def check_inputs(self, rows: Array) -> None:
        """Refuse rows that show that they are not what the policy was made for."""
        name, game = type(self).__name__, game_titled(self.plays)
        if self.observation is None or self.input_size is None:
            return
        if rows.shape[1] != self.input_size:
            raise ValueError(
                f"{name} reads {self.input_size} {self.observation!r} inputs for each player, "
                f"got observations of shape {rows.shape}"
            )
        coding = Coding(self.observation, str(self.action_set))
        if (
            game
            and len(rows)
            and (found := game.mismatch(rows[0].tolist(), coding, self.team_size))
        ):
            raise ValueError(f"{name} reads {self.observation!r} observations, but got {found}")

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Any, Any]:
        """Choose actions, with Stable-Baselines3's signature.

        Args:
            observation: One player's inputs, or an array of them with any leading axes.
            state: What the last call returned, for a policy with memory.
            episode_start: True for each player whose memory is to be cleared.
            deterministic: Take the likeliest action. ``bro`` has none, and still samples.
            action_masks: For each player, which actions are possible, for a policy that asks.

        Returns:
            The actions, shaped like the leading axes, and the state.
        """
        inputs = checks.floats("observations", observation)
        inputs = inputs if inputs.ndim else inputs[None]
        rows = inputs.reshape(-1, inputs.shape[-1])
        starts = np.zeros(len(rows), bool)
        if episode_start is not None:
            starts = np.repeat(np.asarray(episode_start, bool), len(rows) // np.size(episode_start))
        draws = self.generator.random(len(rows) * self.players_per_row, np.float32)
        query = Query(rows, draws, starts, bool(deterministic), lambda: action_masks)
        actions, state = self.respond(query, state)
        return actions.reshape(inputs.shape[:-1] + actions.shape[1:]), state

    def act(self, observations: Mapping[Any, Any], deterministic: bool = False) -> dict[Any, Any]:
        """Return an action for each agent of a PettingZoo parallel environment.

        Args:
            observations: By agent. Each set of agents has a memory of its own.
            deterministic: Take the likeliest actions.
        """
        if not observations:
            return {}
        kept = self._memories and self._memories.get(frozenset(observations))
        agents, state = kept or (list(observations), None)
        if self.whole_team:
            agents.sort(key=lambda agent: (len(agent), agent))
        rows = np.array([observations[agent] for agent in agents]).reshape(len(agents), -1)
        actions, state = self.predict(rows, state, deterministic=deterministic)
        if state is not None:
            self._memories[frozenset(agents)] = agents, state
        own = self.actions
        return dict(zip(agents, own.split(actions) if own else actions.tolist(), strict=True))


@functools.cache
def game_titled(title: str | None) -> type[GameSpec] | None:
    """Return the first game with this title."""
    return next((game for game in GAMES.values() if game.title == title), None)


def is_plain(policy: Any, kind: type[Player] = Player) -> bool:
    """Tell whether a policy is of this class, and has no ``predict`` of its own to be obeyed."""
    return isinstance(policy, kind) and getattr(policy.predict, "__func__", None) is Player.predict


def respond(policy: Any, query: Query, state: Any) -> tuple[Any, Any]:
    """Call any policy. One whose ``predict`` has ``action_masks`` gets them, as in sb3-contrib."""
    if is_plain(policy):
        return policy.respond(query, state)  # type: ignore[no-any-return]
    given = {"state": state, "episode_start": query.starts, "deterministic": query.greedy}
    if _takes_masks(getattr(policy.predict, "__func__", policy.predict)):
        given["action_masks"] = query.masks()
    return policy.predict(query.rows, **given)  # type: ignore[no-any-return]


@functools.lru_cache(maxsize=64)
def _takes_masks(predict: Callable[..., Any]) -> bool:
    return "action_masks" in inspect.signature(predict).parameters
