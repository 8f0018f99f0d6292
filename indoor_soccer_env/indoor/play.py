"""Whole games between two policies."""

from collections.abc import Callable, Sequence
from typing import Any

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.core.results import Results, results_of, series_seeds
from indoor_soccer_env.core.statistics import MAX_TICKS, new_tallies
from indoor_soccer_env.indoor.arena import Arena
from indoor_soccer_env.indoor.opponents import Greedy, Mixture, Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.threads import cores

_STRETCH = 5000  # Ticks between chances to interrupt


def play(
    home: Side,
    away: Side = "bro",
    *,
    games: int = 20,
    seed: int | None = 0,
    seeds: Sequence[int] | Array | None = None,
    statistics: bool = False,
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
        seeds: Each game's own seed, in place of ``games`` and ``seed``.
        statistics: Also count shots, passes, possession and more, and note the goals' times.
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
    seeds = series_seeds(games, seed, seeds)
    games = len(seeds)
    sides = fielded(home, away, deterministic)
    arena = Arena(checked, games, 0, sides, cores() if threads is None else threads)
    arena.reset(seeds)
    if checks.flag("statistics", statistics):
        checks.whole("max_cycles, with statistics,", checked.max_cycles, 1, MAX_TICKS)
        arena.tallies = new_tallies(games)
    with progress_bar(games * checked.max_cycles, "tick", progress) as done:
        play_out(arena, done)
    goals = arena.world.matches["goals"]
    return results_of(seeds, goals, arena.tallies, arena.goal_log, checked)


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
