"""Recording one match of a series."""

from typing import Any

from indoor_soccer_env.core.results import one_seed
from indoor_soccer_env.robocup.arena import Arena
from indoor_soccer_env.robocup.options import Options
from indoor_soccer_env.robocup.replay import Replay, Tape
from indoor_soccer_env.robocup.teams import checked_team
from indoor_soccer_env.viewing.recording import name_of


def record(
    home: Any,
    away: Any,
    *,
    seed: int = 0,
    game: int = 0,
    game_seed: int | None = None,
    deterministic: bool = False,
    names: tuple[str, str] | None = None,
    **options: Any,
) -> Replay:
    """Record one match of the series that ``play`` gives for the same arguments.

    Args:
        game: Its number in the series, from 0.
        game_seed: In place of those two, its entry of ``Results.seeds``.
        names: For the scoreboard.
    """
    arena = Arena(Options.of(**options), 1, (checked_team(home), checked_team(away)), deterministic)
    tape = Tape(arena, one_seed(seed, game, game_seed))
    while tape.step():
        pass
    return tape.replay(names or (name_of(home), name_of(away)))
