"""Recording one game of a series."""

from collections.abc import Mapping
from typing import Any

from indoor_soccer_env import checks, rng
from indoor_soccer_env.indoor.arena import Arena
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.play import fielded
from indoor_soccer_env.indoor.replays.replay import Replay, Tape


def record(
    home: Side,
    away: Side = "bro",
    *,
    seed: int = 0,
    game: int = 0,
    deterministic: bool = False,
    names: tuple[str, str] | None = None,
    start: Mapping[str, Any] | None = None,
    **options: Any,
) -> Replay:
    """Record one game of the series that ``play`` gives for the same arguments.

    Args:
        game: Its number in the series, from 0.
        names: For the scoreboard.
        start: A position of your own, as in ``reset(options=...)``.
    """
    checked = Options.of(**options)
    number = checks.whole("game", game, 0, 2**48)
    game_seed = int(rng.game_seeds(checks.whole("seed", seed, 0), 1, number)[0])
    arena = Arena(checked, 1, 0, fielded(home, away, deterministic))
    arena.reset(game_seed, start=checked.start(start) if start else None)
    tape = Tape(arena)
    while tape.step():
        pass
    return tape.replay(game_seed, names or (name_of(home), name_of(away)))


def name_of(side: Side) -> str:
    """Return what a scoreboard calls a side."""
    return side if isinstance(side, str) else type(side).__name__
