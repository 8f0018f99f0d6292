"""Matches of the real RoboCup server as a table."""

import shlex
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.robocup import read_log
from indoor_soccer_env.robocup.server.log_files import has_log_name


def read_logs(paths: Iterable[StrPath]) -> pd.DataFrame:
    """Return a row for each game log, for ``find_outliers``.

    Args:
        paths: Game logs, or folders of them. One that is named twice is read once.

    Returns:
        The teams, the score, the statistics, the share of the match that was played, and the
        command that shows it.
    """
    files: dict[Path, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        found = sorted(filter(has_log_name, path.iterdir())) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} has no game log; their names end in .rcg or .rcg.gz")
        files |= {one.resolve(): one for one in found}
    return pd.DataFrame(map(_row, files.values()))


def _row(path: Path) -> dict[str, object]:
    match = read_log(path)
    row: dict[str, object] = dict(zip(("home", "away"), match.names, strict=True))
    row["home_goals"], row["away_goals"] = match.score[-1].tolist()
    played = min(1.0, match.log.frames["clock"][-1] / match.options.max_cycles)
    shown = shlex.join(["indoor-soccer", "replay", str(path), "--watch"])
    return row | match.statistics() | {"played": played, "replay": shown}
