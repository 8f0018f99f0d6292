"""What PIPE and TD-Q share: the game, the learning loop and checkpoints."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from tqdm import tqdm

from indoor_soccer_agents.learners.episodes import Episodes
from indoor_soccer_agents.learners.stored import FOREIGN, StoredPolicy
from indoor_soccer_env import Indoor
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.spec import GameSpec, input_bounds
from indoor_soccer_env.jit import Array
from indoor_soccer_env.policies.opponents import BOTS

MAX_INPUTS = 100_000
MAX_ACTIONS = 4096


class TrainingGame(NamedTuple):
    """One training game. On another environment it is an episode, with no goals."""

    goals_for: int
    goals_against: int
    reward: float
    """A player's return, averaged over the team."""


class Learner(StoredPolicy):
    """A policy, shared by a team, that learns from whole games.

    Args:
        team_size: Of the compiled games.
        seed: Decides the whole run; None draws one.
        opponent: Any policy or mixture.
        env: A PettingZoo parallel environment to learn on, in place of compiled games.
        **keywords: The learner's ``Settings``, and the game's options.
    """

    Settings: ClassVar[Any]

    def __init__(
        self,
        team_size: int | tuple[int, int] | None = None,
        seed: int | None = None,
        *,
        opponent: Any = "bro",
        env: Any = None,
        **keywords: Any,
    ) -> None:
        sequence = np.random.SeedSequence(None if seed is None else checks.whole("seed", seed, 0))
        super().__init__(int(sequence.generate_state(1)[0]))
        own = [field.name for field in dataclasses.fields(self.Settings)]
        self.settings = self.Settings(
            **{name: keywords.pop(name) for name in own if name in keywords}
        )
        try:
            self.made_for(game := Indoor.of(team_size=team_size, **keywords))
        except TypeError as error:
            raise TypeError(f"{error}; the settings are {', '.join(own)}") from None
        self.history: list[TrainingGame] = []
        """Every training game so far."""
        self.random = np.random.default_rng(sequence)
        """Feeds learning alone, so that playing in between does not change a run."""
        self.opponent, self.env, self._uses_env = opponent, env, env is not None
        self._seed = sequence.entropy
        names = input_bounds(game, game.coding, game.team_size)[0]
        self._start(names, game.action_sets[game.action_set].count)
        if env is not None:
            self._fit(Episodes(env, opponent))

    @property
    def games(self) -> int:
        """How many training games it has played."""
        return len(self.history)

    @property
    def action_count(self) -> int:
        """How many actions it chooses among."""
        return self._choices

    def learn(
        self,
        games: int = 3300,
        *,
        opponent: Any = None,
        env: Any = None,
        callback: Callable[[Self], object] | None = None,
        progress: bool = True,
    ) -> Self:
        """Play and learn from so many more games. Several calls equal one.

        Args:
            games: How many.
            opponent: Replaces the opponent from now on.
            env: Replaces the environment from now on.
            callback: Called with the learner after each game. Returning False stops learning.
            progress: Show a progress bar on a terminal.

        Returns:
            The learner.
        """
        games = checks.whole("games", games, 0)
        opponent = self.opponent if opponent is None else opponent
        env = self.env if env is None else env
        if opponent is None or (env is None and self._uses_env):
            missing = "opponent" if opponent is None else "env"
            raise ValueError(
                f"a file does not hold the {missing} that it learned with; "
                f"pass {missing}= to learn()"
            )
        field = Arena(self.options, 1, (self, opponent)) if env is None else Episodes(env, opponent)
        if isinstance(field, Episodes):
            self._fit(field)
        self.opponent, self.env, self._uses_env = opponent, env, env is not None
        name = type(self).__name__
        for _ in tqdm(
            range(games), name, unit="game", disable=None if progress else True, leave=False
        ):
            self._learn_game(field)
            if callback is not None and (verdict := callback(self)) is not None and not verdict:
                break
        return self

    def _learn_game(self, field: Arena | Episodes) -> None:
        """Learn from one game or, after Ctrl-C or an error, from none of it."""
        before = self.random.bit_generator.state, self._mark()
        try:
            if isinstance(field, Episodes):
                reward = self._play_episode(field)
                game = TrainingGame(*field.score, reward)
            else:
                self._play_game(field, int(self.random.integers(2**48)))
                scored, conceded = field.matches["goals"][0].tolist()
                game = TrainingGame(scored, conceded, float(scored - conceded))
        except BaseException:
            self.random.bit_generator.state = before[0]
            self._undo(before[1])
            raise
        self._after_game(game)
        self.history.append(game)

    def _fit(self, episodes: Episodes) -> None:
        wanted = (
            episodes.observation,
            len(episodes.input_names),
            episodes.action_set,
            episodes.choices,
        )
        own = self.observation, self.input_size, self.action_set, self.action_count
        if wanted != own and self.games:
            describe = "{1} {0} inputs and {3} {2} actions".format
            raise ValueError(f"it has learned on {describe(*own)}, but env has {describe(*wanted)}")
        if episodes.game and FOREIGN not in wanted:
            self.made_for(episodes.game.options)
        if wanted != own:
            self.observation, self.action_set = episodes.observation, episodes.action_set
            self.random = np.random.default_rng(self._seed)
            self._start(episodes.input_names, episodes.choices)

    def _start(self, names: Sequence[str], choices: int) -> None:
        """Begin from nothing, with these inputs and so many actions."""
        self.input_names = tuple(map(str, names))
        self.input_size = checks.whole("the number of inputs", len(names), 1, MAX_INPUTS)
        self._choices = checks.whole("the number of actions", choices, 1, MAX_ACTIONS)

    def _play_game(self, arena: Arena, seed: int) -> None:
        """Play one compiled game as home."""
        raise NotImplementedError

    def _play_episode(self, episodes: Episodes) -> float:
        """Play one episode, and return the team's mean return."""
        raise NotImplementedError

    def _after_game(self, game: TrainingGame) -> None:
        """Take note of a finished game."""

    def _mark(self) -> Any:
        """Return what ``_undo`` needs to take back a game in progress."""

    def _undo(self, mark: Any) -> None:
        """Take back a game in progress."""

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what ``save`` stores: all that a run needs to go on."""
        bots = {bot: name for name, bot in BOTS.items()}
        header = {
            "settings": dataclasses.asdict(self.settings),
            "input_names": self.input_names,
            "action_count": self.action_count,
            "opponent": self.opponent
            if isinstance(self.opponent, str)
            else bots.get(type(self.opponent)),
            "uses_env": self._uses_env,
            "seed": self._seed,
            "random": self.random.bit_generator.state,
        }
        return header, {"history": np.array(self.history, np.float64).reshape(-1, 3)}

    @classmethod
    def from_contents(
        cls, options: GameSpec, header: dict[str, Any], arrays: dict[str, Array]
    ) -> Self:
        """Check and rebuild what ``contents`` gave."""
        checks.one_of("opponent", header["opponent"], (*BOTS, None))
        settings = dataclasses.asdict(cls.Settings(**header["settings"]))
        learner = cls(
            seed=header["seed"], opponent=header["opponent"], **settings, **options.keywords()
        )
        learner._start(header["input_names"], header["action_count"])
        learner._uses_env = checks.flag("uses_env", header["uses_env"])
        learner.random.bit_generator.state = header["random"]
        history = checked_array(arrays["history"], "history", np.float64, (None, 3)).tolist()
        learner.history = [
            TrainingGame(int(scored), int(conceded), reward) for scored, conceded, reward in history
        ]
        return learner
