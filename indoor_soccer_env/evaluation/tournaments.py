"""Everyone against everyone."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import pandas as pd

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.spec import GameSpec, game_class
from indoor_soccer_env.evaluation import ratings
from indoor_soccer_env.evaluation.entrants import Entrant, Entrants, entrants_of
from indoor_soccer_env.evaluation.schedule import play_pairings
from indoor_soccer_env.evaluation.store import Store


@dataclass(frozen=True, eq=False)
class Tournament:
    """The matches of some entrants in one game."""

    game: GameSpec
    entrants: list[Entrant]
    anchor: str
    """The entrant whose rating is 0."""
    matches: pd.DataFrame
    """A row for each match, with its statistics and any command that replays it."""
    played: int
    """How many of them were not in the store."""
    history: pd.DataFrame
    """The store's comparisons."""
    comparison: dict[str, Any] | None = None
    """If ``compare`` played the matches: its entry in the history, with ``by_opponent``,
    ``alpha``, and the own ``names`` of the first entrants, which play as candidate and baseline."""

    @functools.cached_property
    def cross_table(self) -> pd.DataFrame:
        """A row for each entrant and opponent. ``margin`` is the goal difference in a game."""
        return ratings.cross_table(self.matches)

    @functools.cached_property
    def ratings(self) -> pd.DataFrame:
        """Each entrant's ``rating`` on the Elo scale, with a 95% interval, best first."""
        return ratings.ratings(self.cross_table, self.anchor)


def tournament(
    entrants: Entrants,
    *,
    game: str = "indoor",
    games: int = 100,
    seed: int = 0,
    anchor: str | None = None,
    store: StrPath | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Tournament:
    """Let every entrant play every other, half of the games on each side.

    Args:
        entrants: Policies by name, or a list of bots' names and policies.
        game: "indoor" or "robocup".
        games: How many each pairing plays.
        seed: Decides every game. All pairings play the same seeds, which derive from this one.
        anchor: The entrant rated 0. By default it is ``bro``, which joins an indoor tournament
            if it is missing, and otherwise the first.
        store: An SQLite file. Games that it has are not played again.
        cores: How many local cores to use; all by default. The results do not depend on it.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        progress: Show a progress bar on a terminal.
        **options: The game's options, such as ``team_size``.

    Returns:
        The matches, with their cross-table and ratings.
    """
    chosen, field = game_class(game).from_json(options), entrants_of(entrants)
    names = [entrant.name for entrant in field]
    if anchor is None and game == "indoor":
        anchor = "bro"
        field += [] if anchor in names else [Entrant(anchor, anchor)]
    anchor = names[0] if anchor is None else anchor
    checks.one_of("anchor", anchor, [entrant.name for entrant in field])
    if len(field) < 2:
        raise ValueError(f"a tournament needs two entrants, got only {names[0]!r}")
    with Store(store) as kept:
        pairings = list(itertools.combinations(field, 2))
        matches, played = play_pairings(
            chosen, pairings, games, seed, kept, cores, scheduler, progress
        )
        return Tournament(chosen, field, anchor, matches, played, kept.history())
