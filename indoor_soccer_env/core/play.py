"""Whole games between two policies, and the recording of one."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar, Unpack

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.progress import progress_bar
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.opinions import thoughts_of
from indoor_soccer_env.core.replay import Replay, Tape
from indoor_soccer_env.core.results import MAX_GAMES, Results, one_seed, results_of, series_seeds
from indoor_soccer_env.core.spec import GameOptions, GameSpec
from indoor_soccer_env.core.statistics import MAX_TICKS, new_tallies
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.rng import game_seeds
from indoor_soccer_env.kernels.threads import cores
from indoor_soccer_env.policies.opponents import Side
from indoor_soccer_env.viewing.recording import name_of

SIDE_BY_SIDE = 16_384
"""The most games that are played at a time."""
_STATISTICS_BYTES = 2000  # Of one game, with its goals' times
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def for_game(
    function: Callable[Concatenate[type[GameSpec], Arguments], Result], game: type[GameSpec]
) -> Callable[Arguments, Result]:
    """Return ``play`` or ``record`` for one game."""
    bound: Any = functools.partial(function, game)
    bound.__doc__, bound.__name__ = function.__doc__, function.__name__
    return bound  # type: ignore[no-any-return]


def play(
    rulebook: type[GameSpec] | GameSpec,
    /,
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
    start: Mapping[str, Any] | None = None,
    **options: Unpack[GameOptions],
) -> Results:
    """Play a series of games, inside compiled code where both policies allow it.

    Args:
        home: A bot's name, a policy, a mixture, or any object with SB3's ``predict``.
        away: Who plays the other side, in any of those forms.
        games: How many to play.
        seed: Decides every random draw. Each game gets its own seed, derived from this one.
            None draws one.
        seeds: Each game's own seed, in place of ``games`` and ``seed``.
        statistics: Also count shots, passes, possession and more, and note the goals' times.
        threads: How many to use; all cores by default. The games do not depend on it.
        deterministic: Let both sides take their likeliest actions.
        progress: Show a progress bar on a terminal.
        start: A position of your own, in which every game starts.
        **options: The options of the game, such as ``team_size``.

    Returns:
        Each game's goals and seed.
    """
    spec, every = _spec(rulebook, dict(options)), series_seeds(games, seed, seeds)
    placement = spec.placement(start) if start else None
    how = cores() if threads is None else threads, checks.flag("deterministic", deterministic)
    if checks.flag("statistics", statistics):
        checks.whole("max_cycles, with statistics,", spec.max_cycles, 1, MAX_TICKS)
        checks.memory(f"the statistics of {len(every):,} games", len(every) * _STATISTICS_BYTES)
    goals, tallies, log = [], new_tallies(len(every) * statistics), []
    with progress_bar(len(every) * spec.max_cycles, "tick", progress) as done:
        for first in range(0, len(every), SIDE_BY_SIDE):
            part = slice(first, first + SIDE_BY_SIDE)
            arena = Arena(spec, len(every[part]), (home, away), (), *how)
            arena.tallies = tallies[part]
            arena.reset(every[part], placement=placement)
            arena.play(done)
            goals.append(arena.matches["goals"].copy())
            log.append(np.concatenate(arena.goal_log) + np.array([first, 0, 0]))
    return results_of(every, np.concatenate(goals), tallies, log, spec)


def record(
    rulebook: type[GameSpec] | GameSpec,
    /,
    home: Side,
    away: Side = "bro",
    *,
    seed: int = 0,
    game: int = 0,
    game_seed: int | None = None,
    deterministic: bool = False,
    names: tuple[str, str] | None = None,
    start: Mapping[str, Any] | None = None,
    **options: Unpack[GameOptions],
) -> Replay:
    """Record one game of the series that ``play`` gives for the same arguments.

    Args:
        home: A bot's name, a policy, a mixture, or any object with SB3's ``predict``.
        away: Who plays the other side, in any of those forms.
        seed: The seed of the series.
        game: The game's number in the series, from 0.
        game_seed: In place of those two, the game's entry of ``Results.seeds``.
        deterministic: Let both sides take their likeliest actions.
        names: What the scoreboard calls home and away.
        start: A position of your own, in which the game starts.
        **options: The options of the game, such as ``team_size``.
    """
    spec, greedy = _spec(rulebook, dict(options)), checks.flag("deterministic", deterministic)
    arena, game_seed = Arena(spec, 1, (home, away), greedy=greedy), one_seed(seed, game, game_seed)
    arena.reset(game_seed, placement=spec.placement(start) if start else None)
    tape = Tape(arena)
    while tape.step():
        pass
    replay = tape.replay(game_seed, names or (name_of(home), name_of(away)), start)
    replay.keep_policies(functools.partial(thoughts_of, arena, (home, away)))
    return replay


def final_info(
    spec: GameSpec, policy: Side, episodes: int, seed: int, first: int = 0
) -> dict[str, Array]:
    """Let a policy play a drill greedily, and return each episode's last info and ``terminated``.

    The episodes are those of a series from number ``first`` on.
    """
    count, parts = checks.whole("episodes", episodes, 1, MAX_GAMES), []
    seeds = game_seeds(checks.whole("seed", seed, 0), count, first)
    for part in np.split(seeds, range(SIDE_BY_SIDE, count, SIDE_BY_SIDE)):
        arena = Arena(spec, len(part), (policy, None), threads=cores(), greedy=True)
        arena.reset(part)
        arena.play()
        parts.append(arena.simulator.info() | {"terminated": arena.matches["terminated"].copy()})
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _spec(rulebook: type[GameSpec] | GameSpec, options: dict[str, Any]) -> GameSpec:
    if (mode := options.pop("render_mode", None)) is not None:
        raise ValueError(
            f"whole games draw nothing, got render_mode={mode!r}; "
            "use record(home, away).watch() or .save_gif(path)"
        )
    return rulebook.of(**options if isinstance(rulebook, type) else rulebook.keywords() | options)
