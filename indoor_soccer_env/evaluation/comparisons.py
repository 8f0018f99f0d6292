"""A regression gate: two methods on the same seeds against a pool of opponents."""

import itertools
import math
import subprocess
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from indoor_soccer_env import Graded
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.spec import game_class
from indoor_soccer_env.evaluation.entrants import Entrant, Entrants, entrants_of
from indoor_soccer_env.evaluation.ratings import by_entrant
from indoor_soccer_env.evaluation.schedule import play_pairings
from indoor_soccer_env.evaluation.store import Store
from indoor_soccer_env.evaluation.tournaments import Tournament
from indoor_soccer_env.jit import Array

WORSE, BETTER, UNDECIDED = "worse", "better", "no clear difference"
MIN_GAMES = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """What ``compare`` found. A margin is the mean goal difference in a game."""

    overall: dict[str, float]
    """``candidate_margin``, ``baseline_margin``, their ``difference``, ``low`` and ``high``."""
    by_opponent: pd.DataFrame
    """The same for each opponent. The intervals are wider, so that all hold together."""
    verdict: str
    """"worse" if any interval is below 0, "better" if the overall one is above it."""
    tournament: Tournament
    """The matches behind it."""

    @property
    def regressed(self) -> bool:
        """Whether the candidate is clearly worse, overall or against any one opponent."""
        return self.verdict == WORSE


def compare(
    candidate: Any,
    baseline: Any,
    opponents: Entrants | None = None,
    *,
    game: str = "indoor",
    games: int = 200,
    seed: int = 0,
    alpha: float = 0.05,
    store: StrPath | None = None,
    commit: str | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Tell whether a candidate is worse or better than a baseline.

    Args:
        candidate: A policy, or a list of one method's policies from several training seeds.
            With a list, the verdict is about the method, and allows for their spread.
        baseline: The policy, or the list of policies, that the candidate is measured against.
        opponents: The pool that both play, by name or as a list. Indoors it is bro, chaser@0.3
            and chaser by default.
        game: "indoor" or "robocup".
        games: How many each policy plays against each opponent, at least 10.
        seed: Decides every game. Both sides play the same seeds.
        alpha: The greatest chance that an equally strong candidate is called worse.
        store: An SQLite file, which also keeps the verdict in its history.
        commit: What the history calls this version; by default git's HEAD.
        cores: How many local cores to use; all by default.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        progress: Show a progress bar on a terminal.
        **options: The game's options, such as ``team_size``.

    Returns:
        The verdict, with the margins and the matches behind it.
    """
    chosen, alpha = game_class(game).from_json(options), checks.number("alpha", alpha, 1e-9, 0.5)
    games = checks.whole("games", games, MIN_GAMES)
    if opponents is None and game != "indoor":
        raise ValueError(f"{game} has no default pool; pass opponents=")
    usual = ["bro", Entrant("chaser@0.3", Graded("chaser", 0.3), "chaser@0.3"), "chaser"]
    pool = entrants_of(usual if opponents is None else opponents)
    given = _listed("candidate", candidate), _listed("baseline", baseline)
    sides = _renamed("candidate", given[0]), _renamed("baseline", given[1])
    field = entrants_of([*sides[0], *sides[1], *pool])
    pairings = list(itertools.product([*sides[0], *sides[1]], pool))
    with Store(store) as kept:
        matches, played = play_pairings(
            chosen, pairings, games, seed, kept, cores, scheduler, progress
        )
        new, old = (_margins(matches, side, pool) for side in sides)
        overall = difference(new.mean(axis=1), old.mean(axis=1), alpha)
        rows = [difference(new[:, i], old[:, i], alpha / len(pool)) for i in range(len(pool))]
        names = pd.Index([opponent.name for opponent in pool], name="opponent")
        is_worse = any(row["high"] < 0 for row in [overall, *rows])
        verdict = WORSE if is_worse else BETTER if overall["low"] > 0 else UNDECIDED
        who = [", ".join(one.source or one.name for one in side) for side in (*given, pool)]
        entry: dict[str, Any] = dict(zip(("candidate", "baseline", "opponents"), who, strict=True))
        entry |= {"environment": chosen.environment, "setting": chosen.flags(), "games": games}
        entry["commit"] = str(commit or "") or (_head() if store else "")
        kept.remember(entry := entry | overall | {"verdict": verdict})
        entry["by_opponent"] = pd.DataFrame(rows, names)
        entry["alpha"], entry["names"] = alpha, [one.name for side in given for one in side]
        behind = Tournament(chosen, field, names[0], matches, played, kept.history(), entry)
    return Comparison(overall, entry["by_opponent"], verdict, behind)


def difference(new: Array, old: Array, alpha: float) -> dict[str, float]:
    """Return the difference of two (training seeds, game seeds) tables, with its interval.

    The games vary as in a paired t-test, and the training seeds as in Welch's (1947).
    """
    paired = new.mean(axis=0) - old.mean(axis=0)
    sources = [values for values in (paired, new.mean(axis=1), old.mean(axis=1)) if len(values) > 1]
    variances = np.array([values.var(ddof=1) / len(values) for values in sources])
    reach = 0.0
    if variances.any():
        freedom = variances.sum() ** 2 / np.sum(variances**2 / [len(v) - 1 for v in sources])
        reach = math.sqrt(variances.sum()) * float(special.stdtrit(freedom, 1 - alpha / 2))
    gap = float(paired.mean())
    margins = {"candidate_margin": float(new.mean()), "baseline_margin": float(old.mean())}
    return margins | {"difference": gap, "low": gap - reach, "high": gap + reach}


def _listed(role: str, policies: Any) -> list[Entrant]:
    many = policies if isinstance(policies, list | tuple) else [policies]
    if not many:
        raise ValueError(f"the {role} has no policy")
    return [entrants_of([policy])[0] for policy in many]


def _renamed(role: str, side: list[Entrant]) -> list[Entrant]:
    names = [f"{role} {n + 1}" for n in range(len(side))] if len(side) > 1 else [role]
    return [replace(one, name=name) for name, one in zip(names, side, strict=True)]


def _margins(matches: pd.DataFrame, side: list[Entrant], pool: list[Entrant]) -> Array:
    """Return goal differences by policy, opponent and seed, averaged over the two sides."""
    means = by_entrant(matches).groupby(["entrant", "opponent", "seed"])["margin"].mean()
    return np.array([[means[one.name, other.name] for other in pool] for one in side])


def _head() -> str:
    words = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(words, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""
