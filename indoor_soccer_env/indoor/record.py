"""Recording one game of a series."""

from collections.abc import Mapping
from typing import Any

from indoor_soccer_env.core.results import one_seed
from indoor_soccer_env.indoor.arena import Arena
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.play import fielded
from indoor_soccer_env.indoor.replay import Replay, Tape
from indoor_soccer_env.viewing.recording import name_of


def record(
    home: Side,
    away: Side = "bro",
    *,
    seed: int = 0,
    game: int = 0,
    game_seed: int | None = None,
    deterministic: bool = False,
    names: tuple[str, str] | None = None,
    start: Mapping[str, Any] | None = None,
    **options: Any,
) -> Replay:
    """Record one game of the series that ``play`` gives for the same arguments.

    Args:
        game: Its number in the series, from 0.
        game_seed: In place of those two, its entry of ``Results.seeds``.
        names: For the scoreboard.
        start: A position of your own, as in ``reset(options=...)``.
    """
    checked = Options.of(**options)
    game_seed = one_seed(seed, game, game_seed)
    arena = Arena(checked, 1, 0, fielded(home, away, deterministic))
    arena.reset(game_seed, start=checked.start(start) if start else None)
    tape = Tape(arena)
    while tape.step():
        pass
    return tape.replay(game_seed, names or (name_of(home), name_of(away)))
