"""Whole games between two policies."""

from collections.abc import Callable
from typing import Any

import numpy as np

from indoor_soccer_env import checks, rng
from indoor_soccer_env.indoor.arena import MAX_MATCHES, Arena
from indoor_soccer_env.indoor.opponents import Greedy, Mixture, Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.results import Results
from indoor_soccer_env.threads import cores

_STRETCH = 5000  # Ticks between chances to interrupt


def play(
    home: Side,
    away: Side = "bro",
    *,
    games: int = 20,
    seed: int | None = 0,
    threads: int | None = None,
    deterministic: bool = False,
    progress: bool = False,
    **options: Any,
) -> Results:
    """Play a series of games, inside compiled code where both policies allow it.

    Args:
        home: A bot's name, a policy, or any object with SB3's ``predict``.
        away: Likewise.
        games: How many to play.
        seed: Hashed into one seed for each game; None draws one.
        threads: How many to use; all cores by default. The games do not depend on it.
        deterministic: Let both sides take their likeliest actions.
        progress: Show a progress bar on a terminal.
        **options: The options of every environment, such as ``team_size``.

    Returns:
        Each game's goals and seed.
    """
    checked = Options.of(**options)
    if checked.render_mode is not None:
        raise ValueError(
            f"play draws nothing, got render_mode={checked.render_mode!r}; "
            "use record(home, away).watch() or .save_gif(path)"
        )
    games = checks.whole("games", games, 1, MAX_MATCHES)
    seed = int(np.random.default_rng().integers(2**63)) if seed is None else seed
    seeds = rng.game_seeds(checks.whole("seed", seed, 0), games)
    sides = fielded(home, away, deterministic)
    arena = Arena(checked, games, 0, sides, cores() if threads is None else threads)
    arena.reset(seeds)
    if progress:
        from tqdm import tqdm

        total = games * checked.max_cycles
        with tqdm(total=total, unit="tick", unit_scale=True, disable=None, leave=False) as bar:
            play_out(arena, bar.update)
    else:
        play_out(arena)
    home_goals, away_goals = arena.world.matches["goals"].T.astype(np.int64, order="C")
    return Results(home_goals, away_goals, seeds)


def play_out(arena: Arena, done: Callable[[int], object] = lambda ticks: None) -> None:
    """Play every match of an arena without agents to its end."""
    while not arena.over().all():
        arena.play(min(_STRETCH, arena.options.max_cycles), done)


def fielded(home: Side, away: Side, deterministic: bool) -> tuple[Side, Side]:
    """Return both sides, made greedy if play is to be deterministic."""

    def greedy(side: Side) -> Side:
        if isinstance(side, Mixture):
            return Mixture([Greedy(policy) for policy in side.policies], side.weights)
        return Greedy(side)

    return (
        (greedy(home), greedy(away))
        if checks.flag("deterministic", deterministic)
        else (home, away)
    )
